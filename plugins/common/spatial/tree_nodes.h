/* A tree's layout, and the walks through it. They are inline, so that each kernel that includes
 * them gets them at its own vector width. */
#ifndef COMMON_SPATIAL_TREE_NODES_H
#define COMMON_SPATIAL_TREE_NODES_H

#include <tenon/tree.h>

#include "common/math/quad.h"
#include "common/math/simd.h"
#include "tree.h"

/* The layout is the ABI's, and the same at every vector width, so that the order of visits is too.
 */
#define TREE_WIDTH TN_TREE_WIDTH
#define TREE_ITEM TN_TREE_ITEM
typedef tn_tree_node tree_node;

#define TREE_STACK_SIZE (TN_TREE_DEPTH * TREE_WIDTH)

/* An item that no tree has. */
#define TREE_DONE UINT32_MAX

struct tree {
    uint32_t node_count;
    _Alignas(TN_ALIGNMENT) tree_node nodes[]; /* the root comes first, even with no items */
};

/* Bit i is set if child i has none of the labels. */
static inline uint32_t tree_children_without(const tree_node *node, wide_mask labels)
{
    uint32_t without = 0;
    for (int lane = 0; lane < TREE_WIDTH; lane += LANES) {
        wide_mask have;
        memcpy(&have, &node->labels[lane], sizeof have);
        without |= wide_bits((have & labels) == 0) << lane;
    }
    return without;
}

/* The lowest of the set bits. */
static inline size_t tree_first(uint32_t children)
{
    return (size_t)__builtin_ctzll(children);
}

/* A box's sides, in the order of a node's rows. */
typedef struct tree_box {
    wide sides[6];
} tree_box;

/* Bit i is set if child i overlaps or touches the box. */
static inline uint32_t tree_children_in(const tree_node *node, const tree_box *box)
{
    uint32_t met = 0;
    for (int lane = 0; lane < TREE_WIDTH; lane += LANES) {
        met |= wide_bits((box->sides[3] >= wide_load(&node->bounds[0][lane])) &
                         (box->sides[4] >= wide_load(&node->bounds[1][lane])) &
                         (box->sides[5] >= wide_load(&node->bounds[2][lane])) &
                         (box->sides[0] <= wide_load(&node->bounds[3][lane])) &
                         (box->sides[1] <= wide_load(&node->bounds[4][lane])) &
                         (box->sides[2] <= wide_load(&node->bounds[5][lane])))
               << lane;
    }
    return met;
}

/* Returns those among some children of a node that are still wanted, a bit for each. */
typedef uint32_t tree_sieve(void *context, const tree_node *node, uint32_t children);

/* Visits the items that overlap or touch a box and have one of the labels, until `visit` returns
 * false. The sieve may be NULL. */
static inline __attribute__((always_inline)) void
tree_search_nodes(const tree_node *nodes, quad least, quad greatest, uint32_t labels,
                  tree_sieve *sieve, bool (*visit)(void *context, uint32_t item), void *context)
{
    const tree_box box = {{wide_splat(least[0]), wide_splat(least[1]), wide_splat(least[2]),
                           wide_splat(greatest[0]), wide_splat(greatest[1]),
                           wide_splat(greatest[2])}};
    const wide_mask wanted = (int32_t)labels + (wide_mask){0};
    uint32_t stack[TREE_STACK_SIZE];
    uint32_t *top = stack;
    uint32_t child = 0;
    for (;;) {
        while (__builtin_expect(!(child & TREE_ITEM), 1)) {
            const tree_node *node = &nodes[child];
            uint32_t met = tree_children_in(node, &box) & ~tree_children_without(node, wanted);
            met = sieve ? sieve(context, node, met) : met;
            if (met) {
                child = node->children[tree_first(met)];
                for (met &= met - 1; met; met &= met - 1) {
                    *top++ = node->children[tree_first(met)];
                }
            } else if (top > stack) {
                child = *--top;
            } else {
                return;
            }
        }
        if (!visit(context, child & ~TREE_ITEM) || top == stack) {
            return;
        }
        child = *--top;
    }
}

static inline __attribute__((always_inline)) void
tree_search(const tree *items, quad least, quad greatest, uint32_t labels, tree_sieve *sieve,
            bool (*visit)(void *context, uint32_t item), void *context)
{
    tree_search_nodes(items->nodes, least, greatest, labels, sieve, visit, context);
}

typedef struct tree_pending {
    float fraction; /* at which the box reaches it */
    uint32_t child;
} tree_pending;

/* Along each axis, the box enters a child when its leading side passes one row of the bounds, and
 * leaves when its trailing side passes the other (Kay and Kajiya's slabs). */
typedef struct tree_slab {
    wide leading, trailing;
    wide per_length_back;   /* the fraction of the move in a unit of length, negated */
    size_t near_at, far_at; /* where the rows are in a node, in bytes */
} tree_slab;

typedef struct tree_slabs {
    tree_slab x, y, z;
} tree_slabs;

static inline tree_slabs tree_slabs_of(quad centre, quad half, quad move)
{
    const quad least_move = {1e-20f, 1e-20f, 1e-20f, 1e-20f}; /* keeps the fractions finite */
    const quad_mask backward = move < 0;
    const quad_mask sign = backward & INT32_MIN;
    const quad ahead = (quad)((quad_mask)half ^ sign);
    const quad leading = centre + ahead;
    const quad trailing = centre - ahead;
    const quad back = -1 / (move + (quad)((quad_mask)least_move ^ sign));
    const int32_t row = sizeof(float[TREE_WIDTH]);
    const quad_mask rows = {0, row, 2 * row, 0};
    const quad_mask near = rows + (backward & (3 * row));
    const quad_mask far = rows + (~backward & (3 * row));
    tree_slab slabs[3];
    for (int axis = 0; axis < 3; axis++) {
        slabs[axis] =
            (tree_slab){wide_splat(leading[axis]), wide_splat(trailing[axis]),
                        wide_splat(back[axis]), (uint32_t)near[axis], (uint32_t)far[axis]};
    }
    return (tree_slabs){slabs[0], slabs[1], slabs[2]};
}

static inline void tree_slab_clip(const tree_slab *slab, const tree_node *node, int lane,
                                  wide *enter, wide *leave)
{
    const char *lanes = (const char *)node + (size_t)lane * sizeof(float);
    wide near, far;
    memcpy(&near, lanes + slab->near_at, sizeof near);
    memcpy(&far, lanes + slab->far_at, sizeof far);
    *enter = wide_max(*enter, (slab->leading - near) * slab->per_length_back);
    *leave = wide_min(*leave, (slab->trailing - far) * slab->per_length_back);
}

/* Bit i is set if the box meets child i within the limit, which it then does at fractions[i]. */
static inline uint32_t tree_children_met(const tree_node *node, const tree_slabs *slabs,
                                         float limit, float fractions[TREE_WIDTH])
{
    uint32_t met = 0;
    for (int lane = 0; lane < TREE_WIDTH; lane += LANES) {
        wide enter = wide_splat(0);
        wide leave = wide_splat(limit);
        tree_slab_clip(&slabs->x, node, lane, &enter, &leave);
        tree_slab_clip(&slabs->y, node, lane, &enter, &leave);
        tree_slab_clip(&slabs->z, node, lane, &enter, &leave);
        wide_store(&fractions[lane], enter);
        met |= wide_bits(enter <= leave) << lane;
    }
    return met;
}

/* Returns the nearest of the children that were met, and keeps the others for later. */
static inline uint32_t tree_descend(const tree_node *node, uint32_t met, const float *fractions,
                                    tree_pending **top)
{
    size_t nearest = tree_first(met);
    for (met &= met - 1; met; met &= met - 1) {
        size_t other = tree_first(met);
        if (fractions[other] < fractions[nearest]) {
            const size_t nearer = other;
            other = nearest;
            nearest = nearer;
        }
        *(*top)++ = (tree_pending){fractions[other], node->children[other]};
    }
    return node->children[nearest];
}

/* The last child that was kept and is still within the limit, or TREE_DONE. */
static inline uint32_t tree_resume(const tree_pending *stack, tree_pending **top, float limit)
{
    while (*top != stack) {
        if ((--*top)->fraction <= limit) {
            return (*top)->child;
        }
    }
    return TREE_DONE;
}

/* Visits the items that a box meets as its centre moves and that have one of the labels, nearer
 * ones mostly first. `visit` returns the fraction of the move that still matters, never below 0.
 * The caller pads `half` for rounding. */
static inline void tree_sweep(const tree *items, quad centre, quad half, quad move, uint32_t labels,
                              float (*visit)(void *context, uint32_t item), void *context)
{
    const tree_slabs slabs = tree_slabs_of(centre, half, move);
    const wide_mask wanted = (int32_t)labels + (wide_mask){0};
    tree_pending stack[TREE_STACK_SIZE];
    tree_pending *top = stack;
    float limit = 1;
    for (uint32_t child = 0;; child = tree_resume(stack, &top, limit)) {
        while (__builtin_expect(!(child & TREE_ITEM), 1)) {
            const tree_node *node = &items->nodes[child];
            float fractions[TREE_WIDTH];
            const uint32_t met = tree_children_met(node, &slabs, limit, fractions) &
                                 ~tree_children_without(node, wanted);
            child =
                met ? tree_descend(node, met, fractions, &top) : tree_resume(stack, &top, limit);
        }
        if (child == TREE_DONE) {
            return;
        }
        limit = visit(context, child & ~TREE_ITEM);
    }
}

#endif

/* The fat bounds of all dynamic bodies, in a complete tree with eight children to a node. Moving a
 * body only refits the nodes above it, and the tree is built anew once the searches have wasted as
 * much time as that takes. No result depends on its shape, so no state holds it. */
#ifndef RIGID_PROP_TREE_H
#define RIGID_PROP_TREE_H

#include <float.h>

#include "../store/store.h"
#include "common/math/simd.h"

#define PROP_TREE_WIDTH 8u
#define PROP_TREE_STACK (12 * PROP_TREE_WIDTH)

/* Rows 0 to 2 are the children's least x, y and z, and rows 3 to 5 their greatest. */
typedef struct prop_node {
    float bounds[6][PROP_TREE_WIDTH];
} prop_node;

typedef struct prop_entry {
    float centre[3];
    uint32_t body;
} prop_entry;

/* Zeroed, it is empty. Node i has the children 8i + 1 to 8i + 8. */
typedef struct prop_tree {
    ARRAY(prop_node) starts, ends; /* where the bounds are as the step begins, and as it ends */
    index_list leaves;             /* their bodies, or NONE */
    index_list leaf_of;            /* by body */
    ARRAY(prop_entry) entries;     /* only while it is built */
    uint32_t first_bottom;         /* of the nodes whose children are leaves */
    uint32_t room;                 /* for leaves, at this depth */
    uint32_t strays;               /* leaves that were added, removed or teleported */
    float usual_visits;            /* of a search when the tree was new; 0 until that is known */
    float wasted_visits;
    bool has_fast; /* some bounds travel, so `ends` counts */
    bool in_doubt; /* the store was replaced */
} prop_tree;

/* For bodies with indices below `count`. Nothing else can then fail. */
bool prop_tree_reserve(const tn_host *host, prop_tree *props, uint32_t count);
void prop_tree_release(const tn_host *host, prop_tree *props);

void prop_tree_remove(prop_tree *props, uint32_t body);

/* Takes in the bounds of these bodies, which include all that are new, changed or fast. */
void prop_tree_update(prop_tree *props, const rigid_store *store, const index_list *changed);

/* Tells it how many nodes some searches have visited. */
void prop_tree_note_searches(prop_tree *props, uint32_t searches, uint64_t visits);

/* A bit for each child that meets the box. */
static inline uint32_t prop_node_meets(const prop_node *node, const wide box[6])
{
    uint32_t met = 0;
    for (uint32_t lane = 0; lane < PROP_TREE_WIDTH; lane += LANES) {
        met |= wide_bits((wide_load(&node->bounds[0][lane]) <= box[3]) &
                         (wide_load(&node->bounds[1][lane]) <= box[4]) &
                         (wide_load(&node->bounds[2][lane]) <= box[5]) &
                         (wide_load(&node->bounds[3][lane]) >= box[0]) &
                         (wide_load(&node->bounds[4][lane]) >= box[1]) &
                         (wide_load(&node->bounds[5][lane]) >= box[2]))
               << lane;
    }
    return met;
}

/* The same for a child and a box that both travel: they miss if one is on the same side of the
 * other at the start and at the end. */
static inline uint32_t prop_node_crosses(const prop_node *start, const prop_node *end,
                                         const wide from[6], const wide to[6])
{
    uint32_t met = 0;
    for (uint32_t lane = 0; lane < PROP_TREE_WIDTH; lane += LANES) {
        wide_mask meets = ~(wide_mask){0};
#pragma GCC unroll 3
        for (uint32_t low = 0; low < 3; low++) {
            const uint32_t high = low + 3;
            meets &= (wide_load(&start->bounds[low][lane]) <= from[high]) |
                     (wide_load(&end->bounds[low][lane]) <= to[high]);
            meets &= (wide_load(&start->bounds[high][lane]) >= from[low]) |
                     (wide_load(&end->bounds[high][lane]) >= to[low]);
        }
        met |= wide_bits(meets) << lane;
    }
    return met;
}

/* An endless box would meet the empty children, which begin at infinity and have no node. */
static inline void prop_box_splat(tn_bounds bounds, wide box[6])
{
    box[0] = wide_splat(bounds.min.x);
    box[1] = wide_splat(bounds.min.y);
    box[2] = wide_splat(bounds.min.z);
    box[3] = wide_splat(tn_min(bounds.max.x, FLT_MAX));
    box[4] = wide_splat(bounds.max.y);
    box[5] = wide_splat(bounds.max.z);
}

/* Visits, in no promised order, the bodies that bounds meet as they travel, and tells of each
 * whether it meets `known` as the step begins. Returns how many nodes that took. */
static inline __attribute__((always_inline)) uint32_t
prop_tree_search(const prop_tree *props, tn_bounds bounds, tn_vec3 shift, const tn_bounds *known,
                 void (*visit)(void *context, uint32_t body, bool is_known), void *context)
{
    wide from[6], to[6], before[6];
    prop_box_splat(bounds, from);
    prop_box_splat(tn_bounds_shift(bounds, shift), to);
    prop_box_splat(known ? *known : bounds, before);
    const bool travels = props->has_fast || length_squared(shift) > 0;
    uint32_t stack[PROP_TREE_STACK];
    uint32_t visits = 0;
    stack[0] = 0;
    for (uint32_t count = props->leaves.count > 0; count > 0; visits++) {
        const uint32_t index = stack[--count];
        const prop_node *node = &props->starts.items[index];
        uint32_t met = travels ? prop_node_crosses(node, &props->ends.items[index], from, to)
                               : prop_node_meets(node, from);
        if (index < props->first_bottom) {
            for (; met; met &= met - 1) {
                stack[count++] = PROP_TREE_WIDTH * index + 1 + (uint32_t)__builtin_ctz(met);
            }
            continue;
        }
        const uint32_t met_before = known ? prop_node_meets(node, before) : 0;
        const uint32_t *leaves =
            props->leaves.items + (size_t)PROP_TREE_WIDTH * (index - props->first_bottom);
        for (; met; met &= met - 1) {
            const uint32_t lane = (uint32_t)__builtin_ctz(met);
            if (leaves[lane] != NONE) {
                visit(context, leaves[lane], met_before >> lane & 1);
            }
        }
    }
    return visits;
}

#endif

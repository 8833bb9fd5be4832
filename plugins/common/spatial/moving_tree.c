#include "moving_tree.h"

#include "common/math/quad.h"

/* A balanced tree of 2^32 nodes is under 47 high, and a walk keeps one node a level. */
enum {
    MOST_DEPTH = 64,
};

bool moving_tree_reserve(const tn_host *host, moving_tree *tree, uint32_t leaf_count)
{
    return ARRAY_RESERVE(host, &tree->nodes, 2 * (uint64_t)leaf_count + 1);
}

static uint32_t take_node(moving_tree *tree)
{
    const uint32_t node = tree->first_free;
    if (node) {
        tree->first_free = tree->nodes.items[node].parent;
        return node;
    }
    tree->nodes.count += tree->nodes.count == 0;
    return tree->nodes.count++;
}

static void give_back_node(moving_tree *tree, uint32_t node)
{
    tree->nodes.items[node].parent = tree->first_free;
    tree->first_free = node;
}

/* Hangs `node` where `old` hangs. */
static void replace(moving_tree *tree, uint32_t old, uint32_t node)
{
    moving_node *nodes = tree->nodes.items;
    const uint32_t parent = nodes[old].parent;
    nodes[node].parent = parent;
    if (parent) {
        nodes[parent].children[nodes[parent].children[1] == old] = node;
    } else {
        tree->root = node;
    }
}

static void join(moving_node *nodes, uint32_t parent, uint32_t a, uint32_t b)
{
    nodes[parent].children[0] = a;
    nodes[parent].children[1] = b;
    nodes[parent].bounds = tn_bounds_merge(nodes[a].bounds, nodes[b].bounds);
    nodes[parent].height =
        1 + (nodes[a].height > nodes[b].height ? nodes[a].height : nodes[b].height);
    nodes[a].parent = nodes[b].parent = parent;
}

static uint32_t child_by_height(const moving_node *nodes, uint32_t parent, bool taller)
{
    const uint32_t *children = nodes[parent].children;
    return children[(nodes[children[1]].height > nodes[children[0]].height) == taller];
}

/* Mends bounds, heights and balance from a branch up to the root. */
static void refit(moving_tree *tree, uint32_t node)
{
    moving_node *nodes = tree->nodes.items;
    for (; node; node = nodes[node].parent) {
        const uint32_t tall = child_by_height(nodes, node, true);
        const uint32_t low = child_by_height(nodes, node, false);
        if (nodes[tall].height <= nodes[low].height + 1) {
            join(nodes, node, tall, low);
            continue;
        }
        /* The tall child's taller half moves up, and the low child moves down to take its place. */
        const uint32_t promoted = child_by_height(nodes, tall, true);
        join(nodes, tall, child_by_height(nodes, tall, false), low);
        join(nodes, node, promoted, tall);
    }
}

static float surface(tn_bounds bounds)
{
    const tn_vec3 size = tn_sub(bounds.max, bounds.min);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

/* The surface that the tree gains at a node when the bounds go down through it. */
static float cost_of_entering(const moving_node *node, tn_bounds bounds)
{
    const float merged = surface(tn_bounds_merge(node->bounds, bounds));
    return node->height ? merged - surface(node->bounds) : merged;
}

uint32_t moving_tree_insert(moving_tree *tree, tn_bounds bounds, uint32_t item)
{
    moving_node *nodes = tree->nodes.items;
    const uint32_t leaf = take_node(tree);
    nodes[leaf] = (moving_node){.bounds = bounds, .children = {item}};
    if (!tree->root) {
        tree->root = leaf;
        return leaf;
    }
    uint32_t sibling = tree->root;
    while (nodes[sibling].height) {
        const uint32_t *children = nodes[sibling].children;
        sibling = children[cost_of_entering(&nodes[children[1]], bounds) <
                           cost_of_entering(&nodes[children[0]], bounds)];
    }
    const uint32_t branch = take_node(tree);
    replace(tree, sibling, branch);
    join(nodes, branch, sibling, leaf);
    refit(tree, nodes[branch].parent);
    return leaf;
}

void moving_tree_remove(moving_tree *tree, uint32_t leaf)
{
    const moving_node *nodes = tree->nodes.items;
    const uint32_t branch = nodes[leaf].parent;
    if (branch) {
        const uint32_t sibling = nodes[branch].children[nodes[branch].children[0] == leaf];
        replace(tree, branch, sibling);
        give_back_node(tree, branch);
        refit(tree, nodes[sibling].parent);
    } else {
        tree->root = 0;
    }
    give_back_node(tree, leaf);
}

void moving_tree_shift(moving_tree *tree, tn_vec3 by)
{
    for (uint32_t i = 1; i < tree->nodes.count; i++) {
        tree->nodes.items[i].bounds = tn_bounds_shift(tree->nodes.items[i].bounds, by);
    }
}

/* Whether an axis across both the move and a side of the bounds separates them from the path. */
static bool path_passes_by(tn_bounds box, tn_vec3 move, tn_bounds bounds)
{
    const float rounding = 1e-6f;
    const tn_vec3 apart = tn_sub(tn_bounds_centre(bounds), tn_bounds_centre(box));
    const tn_vec3 half = tn_add_scaled(tn_add(tn_bounds_half(bounds), tn_bounds_half(box)),
                                       tn_vec_abs(apart), rounding);
    const tn_vec3 span = tn_vec_abs(move);
    const tn_vec3 across = tn_vec_abs(tn_cross(apart, move));
    return across.x > half.y * span.z + half.z * span.y ||
           across.y > half.z * span.x + half.x * span.z ||
           across.z > half.x * span.y + half.y * span.x;
}

static inline void walk(const moving_tree *tree, tn_bounds box, tn_vec3 move, bool travels,
                        void (*visit)(void *context, uint32_t item), void *context)
{
    const quad_box path = quad_box_swept(quad_box_load(&box), (quad){0}, quad_from(move));
    const moving_node *nodes = tree->nodes.items;
    uint32_t stack[MOST_DEPTH];
    uint32_t *top = stack;
    *top++ = 0;
    for (uint32_t next = tree->root; next;) {
        const moving_node *node = &nodes[next];
        if (!quad_box_overlap(quad_box_load(&node->bounds), path) ||
            (travels && path_passes_by(box, move, node->bounds))) {
            next = *--top;
        } else if (node->height) {
            *top++ = node->children[0];
            next = node->children[1];
        } else {
            visit(context, node->children[0]);
            next = *--top;
        }
    }
}

void moving_tree_sweep(const moving_tree *tree, tn_bounds box, tn_vec3 move,
                       void (*visit)(void *context, uint32_t item), void *context)
{
    /* Twice, so that the compiler makes a lean walk for a box that stands still. */
    if (tn_vec_equal(move, tn_vec(0, 0, 0))) {
        walk(tree, box, tn_vec(0, 0, 0), false, visit, context);
    } else {
        walk(tree, box, move, true, visit, context);
    }
}

/* The distance at which a ray comes into bounds, or infinity (Kay and Kajiya's slabs). */
static float entry_into(const tn_bounds *bounds, quad origin, quad per_length)
{
    const quad_box box = quad_box_load(bounds);
    const quad first = (box.min - origin) * per_length, second = (box.max - origin) * per_length;
    const quad near = quad_min(first, second), far = quad_max(first, second);
    const float enter = tn_max(tn_max(near[0], near[1]), tn_max(near[2], 0));
    return enter <= tn_min(tn_min(far[0], far[1]), far[2]) ? enter : INFINITY;
}

void moving_tree_cast(const moving_tree *tree, tn_vec3 origin, tn_vec3 direction, float limit,
                      float (*visit)(void *context, uint32_t item), void *context)
{
    const quad least = {1e-20f, 1e-20f, 1e-20f, 1e-20f}; /* keeps the distances finite */
    const quad from = quad_from(origin), along = quad_from(direction);
    const quad per_length = 1 / (along + quad_where(quad_abs(along) < least, least + least));
    const moving_node *nodes = tree->nodes.items;
    struct {
        float distance;
        uint32_t node;
    } stack[MOST_DEPTH + 1] = {{0, tree->root}};
    for (uint32_t count = tree->root != 0; count > 0;) {
        const moving_node *node = &nodes[stack[--count].node];
        if (stack[count].distance > limit) {
            continue;
        }
        if (!node->height) {
            limit = visit(context, node->children[0]);
            continue;
        }
        const float distances[] = {entry_into(&nodes[node->children[0]].bounds, from, per_length),
                                   entry_into(&nodes[node->children[1]].bounds, from, per_length)};
        for (uint32_t i = 0, child = distances[1] > distances[0]; i < 2; i++, child = !child) {
            stack[count].distance = distances[child];
            stack[count].node = node->children[child];
            count += distances[child] <= limit;
        }
    }
}

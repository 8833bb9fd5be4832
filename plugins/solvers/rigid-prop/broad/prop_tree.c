#include "prop_tree.h"

#include "common/math/quad.h"

#define BUILD_VISITS 12.0f /* building takes as long for each body as visiting so many nodes */

static uint32_t bottom_nodes(uint32_t leaves)
{
    return leaves / PROP_TREE_WIDTH + 1;
}

static void choose_depth(prop_tree *props, uint32_t leaves)
{
    props->first_bottom = 0;
    for (props->room = PROP_TREE_WIDTH; props->room <= leaves; props->room *= PROP_TREE_WIDTH) {
        props->first_bottom = PROP_TREE_WIDTH * props->first_bottom + 1;
    }
}

bool prop_tree_reserve(const tn_host *host, prop_tree *props, uint32_t count)
{
    if (!ARRAY_RESERVE(host, &props->leaf_of, count)) {
        return false;
    }
    /* As many leaves again may be left over from bodies that were removed. */
    const uint32_t leaves = 2 * props->leaf_of.capacity;
    prop_tree deepest;
    choose_depth(&deepest, leaves);
    const uint32_t nodes = deepest.first_bottom + bottom_nodes(leaves);
    if (!ARRAY_RESERVE(host, &props->leaves, leaves) ||
        !ARRAY_RESERVE(host, &props->entries, count) ||
        !ARRAY_RESERVE(host, &props->starts, nodes) || !ARRAY_RESERVE(host, &props->ends, nodes)) {
        return false;
    }
    while (props->leaf_of.count < count) {
        props->leaf_of.items[props->leaf_of.count++] = NONE;
    }
    return true;
}

void prop_tree_release(const tn_host *host, prop_tree *props)
{
    ARRAY_RELEASE(host, &props->starts);
    ARRAY_RELEASE(host, &props->ends);
    ARRAY_RELEASE(host, &props->leaves);
    ARRAY_RELEASE(host, &props->leaf_of);
    ARRAY_RELEASE(host, &props->entries);
}

void prop_tree_remove(prop_tree *props, uint32_t body)
{
    uint32_t *leaf = &props->leaf_of.items[body];
    if (*leaf != NONE) {
        props->leaves.items[*leaf] = NONE;
        *leaf = NONE;
    }
}

static bool is_prop(const rigid_store *store, uint32_t body)
{
    return body < store->bodies.count && store->bodies.items[body].id != TN_ID_NONE &&
           store->bodies.items[body].kind == TN_BODY_DYNAMIC;
}

static void set_child(prop_node *node, uint32_t lane, tn_bounds bounds)
{
    const float sides[] = {bounds.min.x, bounds.min.y, bounds.min.z,
                           bounds.max.x, bounds.max.y, bounds.max.z};
    for (uint32_t i = 0; i < 6; i++) {
        node->bounds[i][lane] = sides[i];
    }
}

static void clear_node(prop_tree *props, uint32_t index)
{
    const tn_bounds nothing = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t lane = 0; lane < PROP_TREE_WIDTH; lane++) {
        set_child(&props->starts.items[index], lane, nothing);
    }
    props->ends.items[index] = props->starts.items[index];
}

static void fit_leaf(prop_tree *props, const rigid_store *store, uint32_t leaf)
{
    const rigid_body *body = &store->bodies.items[props->leaves.items[leaf]];
    const uint32_t node = props->first_bottom + leaf / PROP_TREE_WIDTH;
    set_child(&props->starts.items[node], leaf % PROP_TREE_WIDTH, body->fat_bounds);
    set_child(&props->ends.items[node], leaf % PROP_TREE_WIDTH,
              tn_bounds_shift(body->fat_bounds, body->fat_shift));
    props->has_fast |= length_squared(body->fat_shift) > 0;
}

static void fit_in_parent(prop_node *nodes, uint32_t index)
{
    prop_node *parent = &nodes[(index - 1) / PROP_TREE_WIDTH];
    for (uint32_t row = 0; row < 6; row++) {
        quad halves[2];
        memcpy(halves, nodes[index].bounds[row], sizeof halves);
        parent->bounds[row][(index - 1) % PROP_TREE_WIDTH] =
            row < 3 ? -quad_greatest(-quad_min(halves[0], halves[1]))[0]
                    : quad_greatest(quad_max(halves[0], halves[1]))[0];
    }
}

static void fit_node(prop_tree *props, uint32_t index)
{
    fit_in_parent(props->starts.items, index);
    fit_in_parent(props->ends.items, index);
}

static void fit_all_nodes(prop_tree *props)
{
    uint32_t count = bottom_nodes(props->leaves.count);
    for (uint32_t first = props->first_bottom; first > 0; first = (first - 1) / PROP_TREE_WIDTH) {
        for (uint32_t i = 0; i < count; i++) {
            fit_node(props, first + i);
        }
        count = (count - 1) / PROP_TREE_WIDTH + 1;
    }
}

/* Puts the `wanted` least along an axis first (Hoare's selection). */
static void select_least(prop_entry *entries, int32_t count, int32_t wanted, uint32_t axis)
{
    for (int32_t low = 0, high = count - 1; low < high;) {
        const float a = entries[low].centre[axis], b = entries[high].centre[axis];
        const float pivot =
            tn_clamp(entries[low + (high - low) / 2].centre[axis], tn_min(a, b), tn_max(a, b));
        int32_t i = low, j = high;
        while (i <= j) {
            while (entries[i].centre[axis] < pivot) {
                i++;
            }
            while (entries[j].centre[axis] > pivot) {
                j--;
            }
            if (i <= j) {
                const prop_entry spare = entries[i];
                entries[i++] = entries[j];
                entries[j--] = spare;
            }
        }
        low = wanted > j ? (wanted < i ? high : i) : low;
        high = wanted > j ? high : j;
    }
}

static uint32_t longest_axis(const prop_entry *entries, uint32_t count)
{
    const quad_mask coordinates = {-1, -1, -1, 0};
    quad least = quad_splat(INFINITY), greatest = -least;
    for (uint32_t i = 0; i < count; i++) {
        quad centre;
        memcpy(&centre, &entries[i], sizeof centre);
        least = quad_min(least, quad_where(coordinates, centre));
        greatest = quad_max(greatest, quad_where(coordinates, centre));
    }
    const quad size = greatest - least;
    return size[2] > tn_max(size[0], size[1]) ? 2 : size[1] > size[0];
}

/* Halves every run of a power of two, so that each node gets bodies that lie together. */
static void arrange(prop_entry *entries, uint32_t count, uint32_t room)
{
    for (uint32_t half = room / 2; half >= PROP_TREE_WIDTH; half /= 2) {
        for (uint32_t first = 0; first + half < count; first += 2 * half) {
            const uint32_t run = count - first < 2 * half ? count - first : 2 * half;
            select_least(entries + first, (int32_t)run, (int32_t)half,
                         longest_axis(entries + first, run));
        }
    }
}

static void build(prop_tree *props, const rigid_store *store)
{
    prop_entry *entries = props->entries.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < props->leaf_of.count; i++) {
        props->leaf_of.items[i] = NONE;
        if (is_prop(store, i)) {
            const tn_vec3 centre = store->bodies.items[i].centre;
            entries[count++] = (prop_entry){{centre.x, centre.y, centre.z}, i};
        }
    }
    choose_depth(props, count);
    arrange(entries, count, props->room);
    props->leaves.count = count;
    for (uint32_t i = 0; i < props->first_bottom + bottom_nodes(count); i++) {
        clear_node(props, i);
    }
    for (uint32_t i = 0; i < count; i++) {
        props->leaves.items[i] = entries[i].body;
        props->leaf_of.items[entries[i].body] = i;
        fit_leaf(props, store, i);
    }
    fit_all_nodes(props);
    props->strays = 0;
    props->usual_visits = props->wasted_visits = 0;
    props->in_doubt = false;
}

/* False if the tree has no room for it. */
static bool take_in(prop_tree *props, const rigid_store *store, uint32_t body)
{
    uint32_t *leaf = &props->leaf_of.items[body];
    if (*leaf == NONE) {
        if (props->leaves.count + 1 >= props->room ||
            props->leaves.count + 1 >= 2 * props->leaf_of.count) {
            return false;
        }
        props->leaves.items[ *leaf = props->leaves.count++] = body;
        props->strays++;
        if (props->leaves.count % PROP_TREE_WIDTH == 0) {
            clear_node(props, props->first_bottom + props->leaves.count / PROP_TREE_WIDTH);
        }
    }
    fit_leaf(props, store, *leaf);
    return true;
}

/* A rollback leaves most bodies near their places, so the order of the leaves is kept. */
static bool take_in_all(prop_tree *props, const rigid_store *store)
{
    for (uint32_t i = 0; i < props->leaf_of.count; i++) {
        if (!is_prop(store, i)) {
            prop_tree_remove(props, i);
        } else if (!take_in(props, store, i)) {
            return false;
        }
    }
    return true;
}

void prop_tree_update(prop_tree *props, const rigid_store *store, const index_list *changed)
{
    props->has_fast = false;
    bool fits = !props->in_doubt || take_in_all(props, store);
    for (uint32_t i = 0; i < changed->count && fits; i++) {
        fits = !is_prop(store, changed->items[i]) || take_in(props, store, changed->items[i]);
    }
    /* Each stray can put a node in the way of every search. */
    const float waste = props->wasted_visits + (float)props->strays * (float)changed->count / 8;
    if (!fits || waste > BUILD_VISITS * (float)store->counts.props) {
        build(props, store);
    } else if (props->in_doubt || changed->count > props->leaves.count / 32) {
        fit_all_nodes(props);
    } else {
        for (uint32_t i = 0; i < changed->count; i++) {
            const uint32_t leaf = props->leaf_of.items[changed->items[i]];
            for (uint32_t node = leaf == NONE ? 0 : props->first_bottom + leaf / PROP_TREE_WIDTH;
                 node > 0; node = (node - 1) / PROP_TREE_WIDTH) {
                fit_node(props, node);
            }
        }
    }
    props->in_doubt = false;
}

void prop_tree_note_searches(prop_tree *props, uint32_t searches, uint64_t visits)
{
    const float each = (float)visits / (float)searches;
    if (props->usual_visits == 0 || each < props->usual_visits) {
        props->usual_visits = each;
    }
    props->wasted_visits += (each - props->usual_visits) * (float)searches;
}

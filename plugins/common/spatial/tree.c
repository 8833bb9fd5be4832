/* Built from the top down. A node's items are split in two by the surface area heuristic over bins
 * (Wald, 2007), and the largest part is split again until the node is full. */
#include "tree.h"

#include "common/base/array.h"
#include "tree_nodes.h"

#include <float.h>
#include <tenon/vector.h>

#define BIN_COUNT 16
#define SAMPLED_ITEMS 64 /* from this to twice as many decide a split */
#define USUAL_ITEMS_A_NODE 4

/* Deeper nodes split evenly, which fits any number of items into the depth that remains. */
#define EVEN_DEPTH (TN_TREE_DEPTH - 12)

/* A larger tree outgrows the cache, so there fewer nodes are worth more than tighter ones: a part
 * that fits in one node is not split, unless all of its items can then stay in the parent. */
#define PACKED_ITEMS 4096

/* The fourth lanes of bounds are zero. */
/* A run of the items, as they are reordered. */
typedef struct part {
    quad_box bounds, centres;
    uint32_t first;
    uint32_t count;
} part;

typedef struct unbuilt_node {
    part items;
    uint32_t depth;
    uint32_t index; /* of its place among the nodes */
} unbuilt_node;

typedef ARRAY(tree_node) node_list;

/* An item's bounds, with its number in the last lane of the least corner. */
typedef quad_box entry;

typedef struct bin {
    quad_box bounds;
    uint32_t count;
} bin;

/* Bins of equal width along each axis. The entries in bins below `bin` on `axis` go to the left. */
typedef struct split {
    quad least, bins_per_length;
    uint32_t axis, bin;
    float cost;
} split;

static const quad_box nothing = {{FLT_MAX, FLT_MAX, FLT_MAX, 0}, {-FLT_MAX, -FLT_MAX, -FLT_MAX, 0}};

static quad_box bounds_of(entry item)
{
    return (quad_box){quad_where((quad_mask){-1, -1, -1, 0}, item.min), item.max};
}

static quad centre_of(quad_box bounds)
{
    return (bounds.min + bounds.max) * 0.5f;
}

static quad_box merged(quad_box a, quad_box b)
{
    return (quad_box){quad_min(a.min, b.min), quad_max(a.max, b.max)};
}

static float area(quad_box bounds)
{
    const quad size = bounds.max - bounds.min;
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
}

static part part_of(const entry *entries, uint32_t first, uint32_t count)
{
    part result = {nothing, nothing, first, count};
    for (uint32_t i = first; i < first + count; i++) {
        const quad_box bounds = bounds_of(entries[i]);
        const quad centre = centre_of(bounds);
        result.bounds = merged(result.bounds, bounds);
        result.centres = merged(result.centres, (quad_box){centre, centre});
    }
    return result;
}

static quad_mask bins_of(const split *by, quad_box bounds)
{
    const quad place = (centre_of(bounds) - by->least) * by->bins_per_length;
    return __builtin_convertvector(
        quad_min(quad_max(place, quad_splat(0)), quad_splat(BIN_COUNT - 1)), quad_mask);
}

/* `used` has a bit for each bin that is not empty. */
static void choose_bin(split *by, uint32_t axis, const bin bins[BIN_COUNT], uint32_t used)
{
    float left_costs[BIN_COUNT];
    bin side = {nothing, 0};
    for (uint32_t rest = used; rest; rest &= rest - 1) {
        const int i = __builtin_ctz(rest);
        left_costs[i] = side.count ? area(side.bounds) * (float)side.count : INFINITY;
        side = (bin){merged(side.bounds, bins[i].bounds), side.count + bins[i].count};
    }
    side = (bin){nothing, 0};
    for (uint32_t rest = used; rest;) {
        const uint32_t i = 31 - (uint32_t)__builtin_clz(rest);
        rest ^= 1u << i;
        side = (bin){merged(side.bounds, bins[i].bounds), side.count + bins[i].count};
        const float cost = left_costs[i] + area(side.bounds) * (float)side.count;
        if (cost < by->cost) {
            *by = (split){by->least, by->bins_per_length, axis, i, cost};
        }
    }
}

/* A large part is judged by a sample of its entries. */
static split choose_split(const entry *entries, const part *whole)
{
    const quad width = whole->centres.max - whole->centres.min;
    const quad_mask is_wide = width > 0;
    split best = {whole->centres.min,
                  quad_where(is_wide, BIN_COUNT / quad_select(is_wide, width, quad_splat(1))),
                  .cost = INFINITY};
    bin bins[3][BIN_COUNT];
    for (uint32_t i = 0; i < 3 * BIN_COUNT; i++) {
        bins[i / BIN_COUNT][i % BIN_COUNT] = (bin){nothing, 0};
    }
    uint32_t used[3] = {0};
    const uint32_t step = whole->count / SAMPLED_ITEMS | 1;
    for (uint32_t i = 0; i < whole->count; i += step) {
        const quad_box bounds = bounds_of(entries[i]);
        const quad_mask places = bins_of(&best, bounds);
        for (uint32_t axis = 0; axis < 3; axis++) {
            bin *home = &bins[axis][places[axis]];
            *home = (bin){merged(home->bounds, bounds), home->count + 1};
            used[axis] |= 1u << places[axis];
        }
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        choose_bin(&best, axis, bins[axis], used[axis]);
    }
    return best;
}

/* Reorders a part's entries and returns how many go to the left: at least one, and not all. */
static uint32_t partition(entry *entries, const part *whole)
{
    const split by = choose_split(entries, whole);
    if (by.bin == 0) {
        return whole->count / 2;
    }
    const quad_mask least_right = (int32_t)by.bin + (quad_mask){0};
    uint32_t left = 0;
    for (uint32_t i = 0; i < whole->count; i++) {
        const entry moved = entries[i];
        /* Without a branch, which could not be predicted. */
        entries[i] = entries[left];
        entries[left] = moved;
        left += quad_bits(bins_of(&by, bounds_of(moved)) < least_right) >> by.axis & 1;
    }
    return left;
}

/* Divides a node's items among its children, and returns how many children it has. */
static uint32_t divide(entry *entries, const unbuilt_node *node, bool packed,
                       part parts[TREE_WIDTH])
{
    if (node->items.count <= TREE_WIDTH) {
        for (uint32_t i = 0; i < node->items.count; i++) {
            parts[i] = part_of(entries, node->items.first + i, 1);
        }
        return node->items.count;
    }
    const bool evenly = node->depth >= EVEN_DEPTH;
    parts[0] = node->items;
    for (uint32_t count = 1; count < TREE_WIDTH; count++) {
        uint32_t largest = TREE_WIDTH;
        float largest_size = -1;
        for (uint32_t i = 0; i < count; i++) {
            const float size = evenly ? (float)parts[i].count : area(parts[i].bounds);
            const bool keeps_whole =
                packed && parts[i].count <= TREE_WIDTH && count + parts[i].count - 1 > TREE_WIDTH;
            if (parts[i].count > 1 && !keeps_whole && !(size <= largest_size)) {
                largest = i;
                largest_size = size;
            }
        }
        if (largest == TREE_WIDTH) {
            return count;
        }
        const part whole = parts[largest];
        const uint32_t left = evenly ? whole.count / 2 : partition(&entries[whole.first], &whole);
        parts[largest] = part_of(entries, whole.first, left);
        parts[count] = part_of(entries, whole.first + left, whole.count - left);
    }
    return TREE_WIDTH;
}

/* Depth first, so that a branch is built while its entries are in the cache. */
static bool build_nodes(const tn_host *host, entry *entries, uint32_t count, node_list *nodes)
{
    unbuilt_node stack[TREE_STACK_SIZE];
    stack[0] = (unbuilt_node){part_of(entries, 0, count), 0, 0};
    nodes->count = 1;
    for (uint32_t waiting = 1; waiting > 0;) {
        const unbuilt_node next = stack[--waiting];
        part parts[TREE_WIDTH];
        const uint32_t used = divide(entries, &next, count >= PACKED_ITEMS, parts);
        if (!ARRAY_RESERVE(host, nodes, nodes->count + used)) {
            return false;
        }
        tree_node *node = &nodes->items[next.index];
        for (uint32_t i = 0; i < TREE_WIDTH; i++) {
            for (uint32_t axis = 0; axis < 3; axis++) {
                node->bounds[axis][i] = i < used ? parts[i].bounds.min[axis] : INFINITY;
                node->bounds[axis + 3][i] = i < used ? parts[i].bounds.max[axis] : -INFINITY;
            }
            node->labels[i] = i < used ? UINT32_MAX : 0;
            if (i < used && parts[i].count == 1) {
                node->children[i] =
                    TREE_ITEM | (uint32_t)((quad_mask)entries[parts[i].first].min)[3];
            } else if (i < used) {
                node->children[i] = nodes->count;
                stack[waiting++] = (unbuilt_node){parts[i], next.depth + 1, nodes->count++};
            }
        }
    }
    return true;
}

tree *tree_build(const tn_host *host, const tn_bounds *bounds, uint32_t count)
{
    entry *entries =
        count < TREE_ITEM ? host->allocate(host, ((uint64_t)count + 1) * sizeof(entry)) : NULL;
    if (!entries) {
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        entries[i] = quad_box_load(&bounds[i]);
        entries[i].min = (quad)((quad_mask)entries[i].min | (quad_mask){0, 0, 0, (int32_t)i});
    }
    node_list nodes = {0};
    const bool fits = ARRAY_RESERVE(host, &nodes, count / USUAL_ITEMS_A_NODE + 1) &&
                      build_nodes(host, entries, count, &nodes);
    host->release(host, entries);
    const size_t size = nodes.count * sizeof(tree_node);
    tree *result = fits && nodes.items ? host->allocate(host, sizeof(tree) + size) : NULL;
    if (result) {
        result->node_count = nodes.count;
        memcpy(result->nodes, nodes.items, size);
    }
    ARRAY_RELEASE(host, &nodes);
    return result;
}

void tree_label(tree *items, const uint32_t *labels)
{
    /* A node comes after its parent. */
    for (uint32_t index = items->node_count; index-- > 0;) {
        tree_node *node = &items->nodes[index];
        for (uint32_t i = 0; i < TREE_WIDTH; i++) {
            const uint32_t child = node->children[i];
            node->labels[i] = child & TREE_ITEM ? labels[child & ~TREE_ITEM] : 0;
            for (uint32_t k = 0; child && !(child & TREE_ITEM) && k < TREE_WIDTH; k++) {
                node->labels[i] |= items->nodes[child].labels[k];
            }
        }
    }
}

void tree_overlap(const tree *items, tn_bounds bounds, bool (*visit)(void *context, uint32_t item),
                  void *context)
{
    tree_search(items, quad_from(bounds.min), quad_from(bounds.max), UINT32_MAX, NULL, visit,
                context);
}

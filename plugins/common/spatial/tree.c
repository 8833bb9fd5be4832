/* Built from the top down. A node's items are split in two by the surface area heuristic over bins
 * (Wald, 2007), and the largest part is split again until the node is full. */
#include "tree.h"

#include "common/base/array.h"
#include "tree_nodes.h"

#include <float.h>
#include <tenon/vector.h>

#define BIN_COUNT 16

/* Deeper nodes split evenly, which fits any number of items into the depth that remains. */
#define EVEN_DEPTH (TREE_MAX_DEPTH - 12)

/* A larger tree outgrows the cache, so there fewer nodes are worth more than tighter ones: a part
 * that fits in one node is not split, unless all of its items can then stay in the parent. */
#define PACKED_ITEMS 4096

typedef struct entry {
    tn_bounds bounds;
    uint32_t item;
} entry;

/* A run of entries. */
typedef struct part {
    tn_bounds bounds;
    uint32_t first;
    uint32_t count;
} part;

typedef struct unbuilt_node {
    part items;
    uint32_t depth;
} unbuilt_node;

/* Bins of equal width along one axis. The entries in bins below `bin` go to the left. */
typedef struct split {
    uint32_t axis;
    float least;
    float bins_per_length;
    uint32_t bin;
    float cost;
} split;

static const tn_bounds nothing = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};

static float along(tn_vec3 v, uint32_t axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static float area(tn_bounds bounds)
{
    const tn_vec3 size = tn_sub(bounds.max, bounds.min);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static part part_of(const entry *entries, uint32_t first, uint32_t count)
{
    part result = {nothing, first, count};
    for (uint32_t i = first; i < first + count; i++) {
        result.bounds = tn_bounds_merge(result.bounds, entries[i].bounds);
    }
    return result;
}

static uint32_t bin_of(const split *by, const entry *item)
{
    const float centre = along(tn_bounds_centre(item->bounds), by->axis);
    return (uint32_t)tn_clamp((centre - by->least) * by->bins_per_length, 0, BIN_COUNT - 1);
}

static void choose_bin(split *by, const entry *entries, uint32_t count)
{
    part bins[BIN_COUNT];
    uint32_t used = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t bin = bin_of(by, &entries[i]);
        if (used >> bin & 1) {
            bins[bin].bounds = tn_bounds_merge(bins[bin].bounds, entries[i].bounds);
            bins[bin].count++;
        } else {
            bins[bin] = (part){entries[i].bounds, 0, 1};
            used |= 1u << bin;
        }
    }
    float left_costs[BIN_COUNT] = {0};
    part side = {nothing, 0, 0};
    for (uint32_t bin = 0; bin < BIN_COUNT; bin++) {
        if (used >> bin & 1) {
            left_costs[bin] = side.count ? area(side.bounds) * (float)side.count : INFINITY;
            side = (part){tn_bounds_merge(side.bounds, bins[bin].bounds), 0,
                          side.count + bins[bin].count};
        }
    }
    side = (part){nothing, 0, 0};
    for (uint32_t bin = BIN_COUNT; bin-- > 0;) {
        if (used >> bin & 1) {
            side = (part){tn_bounds_merge(side.bounds, bins[bin].bounds), 0,
                          side.count + bins[bin].count};
            const float cost = left_costs[bin] + area(side.bounds) * (float)side.count;
            if (cost < by->cost) {
                by->cost = cost;
                by->bin = bin;
            }
        }
    }
}

/* Reorders the entries and returns how many go to the left: at least one, and not all. */
static uint32_t partition(entry *entries, uint32_t count)
{
    tn_bounds centres = nothing;
    for (uint32_t i = 0; i < count; i++) {
        const tn_vec3 centre = tn_bounds_centre(entries[i].bounds);
        centres = tn_bounds_merge(centres, (tn_bounds){centre, centre});
    }
    split best = {.cost = INFINITY};
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float least = along(centres.min, axis);
        const float width = along(centres.max, axis) - least;
        if (width > 0) {
            split by = {axis, least, BIN_COUNT / width, 0, INFINITY};
            choose_bin(&by, entries, count);
            best = by.cost < best.cost ? by : best;
        }
    }
    if (best.bin == 0) {
        return count / 2;
    }
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (bin_of(&best, &entries[i]) < best.bin) {
            const entry moved = entries[i];
            entries[i] = entries[left];
            entries[left++] = moved;
        }
    }
    return left;
}

/* Divides a node's items among its children, and returns how many children it has. */
static uint32_t divide(entry *entries, unbuilt_node node, bool packed, part parts[TREE_WIDTH])
{
    if (node.items.count <= TREE_WIDTH) {
        for (uint32_t i = 0; i < node.items.count; i++) {
            parts[i] = part_of(entries, node.items.first + i, 1);
        }
        return node.items.count;
    }
    const bool evenly = node.depth >= EVEN_DEPTH;
    parts[0] = node.items;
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
        const uint32_t left =
            evenly ? whole.count / 2 : partition(&entries[whole.first], whole.count);
        parts[largest] = part_of(entries, whole.first, left);
        parts[count] = part_of(entries, whole.first + left, whole.count - left);
    }
    return TREE_WIDTH;
}

static tree *build_nodes(const tn_host *host, entry *entries, uint32_t count)
{
    ARRAY(unbuilt_node) queue = {0};
    ARRAY(tree_node) nodes = {0};
    bool fits = ARRAY_PUSH(host, &queue, (unbuilt_node){part_of(entries, 0, count), 0});
    while (fits && nodes.count < queue.count) {
        const unbuilt_node next = queue.items[nodes.count];
        part parts[TREE_WIDTH] = {0};
        const uint32_t used = divide(entries, next, count >= PACKED_ITEMS, parts);
        tree_node node = {0};
        for (uint32_t i = 0; i < TREE_WIDTH; i++) {
            const tn_bounds bounds = i < used ? parts[i].bounds : nothing;
            for (uint32_t axis = 0; axis < 3; axis++) {
                node.bounds[axis][i] = i < used ? along(bounds.min, axis) : INFINITY;
                node.bounds[axis + 3][i] = i < used ? along(bounds.max, axis) : -INFINITY;
            }
            node.labels[i] = i < used ? UINT32_MAX : 0;
            if (i < used && parts[i].count == 1) {
                node.children[i] = TREE_ITEM | entries[parts[i].first].item;
            } else if (i < used) {
                node.children[i] = queue.count;
                fits = fits && ARRAY_PUSH(host, &queue, (unbuilt_node){parts[i], next.depth + 1});
            }
        }
        fits = fits && ARRAY_PUSH(host, &nodes, node);
    }
    const size_t size = nodes.count * sizeof(tree_node);
    tree *result = fits && nodes.items ? host->allocate(host, sizeof(tree) + size) : NULL;
    if (result) {
        result->node_count = nodes.count;
        memcpy(result->nodes, nodes.items, size);
    }
    ARRAY_RELEASE(host, &queue);
    ARRAY_RELEASE(host, &nodes);
    return result;
}

tree *tree_build(const tn_host *host, const tn_bounds *bounds, uint32_t count)
{
    entry *entries =
        count < TREE_ITEM ? host->allocate(host, ((uint64_t)count + 1) * sizeof(entry)) : NULL;
    if (!entries) {
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        entries[i] = (entry){bounds[i], i};
    }
    tree *result = build_nodes(host, entries, count);
    host->release(host, entries);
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

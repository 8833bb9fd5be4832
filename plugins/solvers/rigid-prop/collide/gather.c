/* Gathers the parts of the ground that are near a moving one, and its triangles in batches.
 * Compiled for each width. */
#include "sieve.h"

#include "common/spatial/tree_nodes.h"

#define CROWDED_NODES 10u /* once so many are met, their children are held against the fence */
#define FETCHED_PARTS 32u /* whose vertices are on their way from memory at a time */

/* A large level is seldom in the cache, so many vertices are asked for before any is waited for. */
static void try_found_parts(candidate_search *search)
{
    const part_set *ground = search->ground;
    const uint32_t *found = search->scratch->found.items, count = search->scratch->found.count;
    gathered_triangles gathered;
    gathered.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = i; i % FETCHED_PARTS == 0 && j < count && j < i + FETCHED_PARTS; j++) {
            parts_prefetch_vertices(ground, found[j]);
        }
        if (!parts_triangle(ground, found[i], gathered.rows[gathered.count])) {
            try_ground_solid(search, found[i]);
            continue;
        }
        gathered.parts[gathered.count++] = found[i];
        if (gathered.count == BATCH_TRIANGLES) {
            WIDE(sieve_batch)(search, &gathered);
        }
    }
    if (gathered.count > 0) {
        WIDE(sieve_batch)(search, &gathered);
    }
}

INLINE uint32_t children_outside(candidate_search *search, const tree_node *node)
{
    const solid_fence *fence = fence_of(search);
    const wide3 origin = splat3(search->encounter->origin);
    uint32_t outside = 0;
    for (uint32_t lane = 0; lane < TREE_WIDTH; lane += LANES) {
        wide3 ends[2];
        for (uint32_t i = 0; i < 2; i++) {
            const float(*rows)[TREE_WIDTH] = &node->bounds[(size_t)3 * i];
            ends[i] = sub3((wide3){wide_load(rows[0] + lane), wide_load(rows[1] + lane),
                                   wide_load(rows[2] + lane)},
                           origin);
        }
        wide highest = wide_splat(-INFINITY);
        for (uint32_t plane = 0; plane < fence->count; plane++) {
            const wide3 lowest = {ends[fence->x[plane] < 0].x, ends[fence->y[plane] < 0].y,
                                  ends[fence->z[plane] < 0].z};
            highest = wide_max(heights_over(fence, plane, lowest), highest);
        }
        outside |= wide_bits(highest > 0) << lane;
    }
    return outside;
}

/* The ground is taken to be where it was, or else ahead. */
static void add_funnel(candidate_search *search)
{
    const moving_part *moving = search->moving;
    const tn_vec3 held = search->encounter->way_out;
    const tn_vec3 up =
        tn_normalize(length_squared(held) > 0 ? held : tn_negate(moving->range.motion));
    if (length_squared(up) > 0) {
        fence_add_funnel(&moving->solid, &moving->range, up, fence_of(search));
    }
}

/* Level by level, so that all of a level's nodes come from memory at once. */
static bool walk_tree(candidate_search *search, const tree_node *nodes, uint32_t labels,
                      const tn_bounds *bounds)
{
    const tree_box box = {{wide_splat(bounds->min.x), wide_splat(bounds->min.y),
                           wide_splat(bounds->min.z), wide_splat(bounds->max.x),
                           wide_splat(bounds->max.y), wide_splat(bounds->max.z)}};
    const wide_mask wanted = (int32_t)labels + (wide_mask){0};
    part_scratch *scratch = search->scratch;
    const part_set *ground = search->ground;
    uint32_t waiting = 0, found = 0;
    for (uint32_t next = 0, index = 0;; index = scratch->nodes.items[next++]) {
        if (!ARRAY_RESERVE(search->host, &scratch->nodes, waiting + TREE_WIDTH) ||
            !ARRAY_RESERVE(search->host, &scratch->found, found + TREE_WIDTH)) {
            return false;
        }
        const tree_node *node = &nodes[index];
        uint32_t met = tree_children_in(node, &box) & ~tree_children_without(node, wanted);
        if (ground->has_triangles && next == CROWDED_NODES) {
            add_funnel(search);
        }
        if (ground->has_triangles && next >= CROWDED_NODES && met) {
            met &= ~children_outside(search, node);
        }
        for (; met; met &= met - 1) {
            const uint32_t child = node->children[tree_first(met)];
            if (child & TREE_ITEM) {
                scratch->found.items[found++] = child & ~TREE_ITEM;
                parts_prefetch(ground, child & ~TREE_ITEM);
            } else {
                scratch->nodes.items[waiting++] = child;
                for (size_t at = 0; at < sizeof *node; at += TN_ALIGNMENT) {
                    __builtin_prefetch((const char *)&nodes[child] + at);
                }
            }
        }
        if (next == waiting) {
            scratch->found.count = found;
            return true;
        }
    }
}

static bool note_found(void *context, uint32_t index)
{
    candidate_search *search = context;
    search->failed |= !ARRAY_PUSH(search->host, &search->scratch->found, index);
    return !search->failed;
}

void WIDE(search_ground)(candidate_search *search, const tn_bounds *bounds)
{
    const part_set *ground = search->ground;
    search->scratch->found.count = 0;
    if ((ground->tree || ground->shared) && ground->field_count == 0 && !ground->is_moved) {
        search->failed |=
            !walk_tree(search, ground->tree ? ground->tree->nodes : ground->shared->nodes,
                       ground->tree ? UINT32_MAX : ground->contents, bounds);
    } else {
        parts_overlap(ground, *bounds, note_found, search);
    }
    try_found_parts(search);
}

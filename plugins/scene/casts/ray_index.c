#include "ray_index.h"

#include "objects/definition.h"
#include "ray_cast.h"
#include "space/placement.h"
#include "space/view.h"

enum {
    /* Refitting so many objects costs about what one ray saves, or what it costs the scene's own
     * tree to hear of one move. */
    OBJECTS_A_RAY = 32,
    OBJECTS_A_MOVE = 4,
    FEWEST_OBJECTS = 256,
    MOST_LATE_SLOTS = 16,
};

/* Of the nodes' mean growth in area, past which the tree is built again. */
static const float MOST_GROWTH = 1.6f;
static const float MOST_COUNTED_GROWTH = 4;

static ray_target target_of(const object *item)
{
    if (!item->definition) {
        return (ray_target){0};
    }
    const tn_body *body = &item->definition->body;
    const bool is_one = body->shape_count == 1 && !body->shapes->world && !item->actor;
    const bool is_plain =
        is_one && !*body->material && !body->shape_materials && !(body->flags & TN_BODY_ONE_WAY);
    return (ray_target){.contents = is_one ? contents_of(item) : TN_MASK_ALL,
                        .part = is_plain ? item->definition->collider->parts.parts.items : NULL,
                        .id = item->id,
                        .category = body->category,
                        .edition = item->edition};
}

/* An edition is enough to go by only while no state has been restored. */
static void aim_at(ray_index *index, uint32_t slot, const object *item, bool trusts_editions)
{
    ray_target *target = &index->targets.items[slot];
    if (!trusts_editions || target->edition != item->edition) {
        *target = target_of(item);
    }
    target->pose = item->pose;
    if (target->part) {
        const frame placed = frame_of(item->pose);
        const convex_solid solid = part_solid(target->part, &placed);
        index->bounds.items[slot] = solid_bounds(&solid);
    } else {
        index->bounds.items[slot] =
            target->contents ? object_bounds(item, item->pose) : (tn_bounds){0};
    }
}

static quad quad_from_floats(const float *floats)
{
    quad four;
    memcpy(&four, floats, sizeof four);
    return four;
}

static float least_of(const float row[TREE_WIDTH])
{
    const quad both = quad_min(quad_from_floats(row), quad_from_floats(row + 4));
    return tn_min(tn_min(both[0], both[1]), tn_min(both[2], both[3]));
}

static float greatest_of(const float row[TREE_WIDTH])
{
    const quad both = quad_max(quad_from_floats(row), quad_from_floats(row + 4));
    return tn_max(tn_max(both[0], both[1]), tn_max(both[2], both[3]));
}

static tn_bounds bounds_of_node(const tree_node *node)
{
    return (tn_bounds){
        {least_of(node->bounds[0]), least_of(node->bounds[1]), least_of(node->bounds[2])},
        {greatest_of(node->bounds[3]), greatest_of(node->bounds[4]), greatest_of(node->bounds[5])}};
}

static float area_of(tn_bounds bounds)
{
    const tn_vec3 size = tn_vec_max(tn_sub(bounds.max, bounds.min), tn_vec(0, 0, 0));
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

/* Returns the nodes' mean growth since they were built. A node comes after its parent. */
static float refit(ray_index *index, bool is_new)
{
    const tn_bounds nothing = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    tree_node *nodes = index->tree->nodes;
    float growth = 1;
    for (uint32_t place = index->tree->node_count; place-- > 0;) {
        tree_node *node = &nodes[place];
        for (uint32_t i = 0; i < TREE_WIDTH && node->children[i]; i++) {
            const uint32_t child = node->children[i] & ~TREE_ITEM;
            tn_bounds bounds;
            if (node->children[i] & TREE_ITEM) {
                node->labels[i] = index->targets.items[child].contents;
                bounds = node->labels[i] ? index->bounds.items[child] : nothing;
            } else {
                node->labels[i] = 0;
                for (uint32_t k = 0; k < TREE_WIDTH; k++) {
                    node->labels[i] |= nodes[child].labels[k];
                }
                bounds = bounds_of_node(&nodes[child]);
                const float area = area_of(bounds);
                float *built = &index->built_areas.items[child];
                *built = is_new ? area : *built;
                growth += area < MOST_COUNTED_GROWTH * *built ? area / *built
                          : area > 0                          ? MOST_COUNTED_GROWTH
                                                              : 1;
            }
            const float sides[] = {bounds.min.x, bounds.min.y, bounds.min.z,
                                   bounds.max.x, bounds.max.y, bounds.max.z};
            for (uint32_t side = 0; side < TN_COUNT(sides); side++) {
                node->bounds[side][i] = sides[side];
            }
        }
    }
    return growth / (float)index->tree->node_count;
}

/* False when memory runs out. */
static bool fit(const tn_host *host, const population *all, ray_index *index, bool trusts_editions)
{
    const uint32_t count = all->objects.count;
    if (!ARRAY_RESERVE(host, &index->targets, count) ||
        !ARRAY_RESERVE(host, &index->bounds, count) ||
        !ARRAY_RESERVE(host, &index->built_areas, count + 1)) {
        return false;
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        aim_at(index, slot, &all->objects.items[slot],
               trusts_editions && slot < index->targets.count);
    }
    index->targets.count = count;
    if (index->tree && count >= index->slot_count && count <= index->slot_count + MOST_LATE_SLOTS &&
        refit(index, false) <= MOST_GROWTH) {
        return true;
    }
    host->release(host, index->tree);
    index->tree = tree_build(host, index->bounds.items, count);
    index->slot_count = count;
    index->cast = cast_at_targets_4;
#ifdef HAS_AVX2_KERNELS
    index->cast = host->cpu & TN_CPU_AVX2 ? cast_at_targets_8 : index->cast;
#endif
    if (index->tree) {
        (void)refit(index, true);
    }
    return index->tree != NULL;
}

bool ray_index_is_current(const struct scene *scene)
{
    return scene->rays.is_fitted && scene->rays.changes == scene->now.changes;
}

static bool is_worth_fitting(const population *all, uint64_t rays)
{
    const uint32_t count = all->objects.count;
    return count >= FEWEST_OBJECTS &&
           rays * OBJECTS_A_RAY + (uint64_t)all->dirty.count * OBJECTS_A_MOVE >= count;
}

void expect_rays(struct scene *scene, uint32_t count)
{
    ray_index *index = &scene->rays;
    const bool was_fitted = index->is_fitted;
    if (index->changes != scene->now.changes) {
        index->changes = scene->now.changes;
        index->is_fitted = false;
        index->last_demand = index->demand;
        index->demand = 0;
    }
    index->demand += count;
    const uint64_t expected =
        index->demand > index->last_demand ? index->demand : index->last_demand;
    if (!index->is_fitted && is_worth_fitting(&scene->now, expected)) {
        index->is_fitted = fit(scene->host, &scene->now, index, was_fitted);
    }
    if (!index->is_fitted) {
        update_tree(scene);
    }
}

void ray_index_release(const tn_host *host, ray_index *index)
{
    host->release(host, index->tree);
    ARRAY_RELEASE(host, &index->targets);
    ARRAY_RELEASE(host, &index->bounds);
    ARRAY_RELEASE(host, &index->built_areas);
}

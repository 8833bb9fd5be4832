#include "ray_index.h"

#include "common/spatial/tree_nodes.h"
#include "objects/definition.h"
#include "space/placement.h"
#include "space/view.h"

enum {
    /* A ray saves about what it costs to refit so many objects. */
    OBJECTS_A_RAY = 32,
    FEWEST_RAYS = 16,
    MOST_LATE_SLOTS = 16,
};

/* Of the nodes' mean growth in area, past which the tree is built again. */
static const float MOST_GROWTH = 1.6f;
static const float MOST_COUNTED_GROWTH = 4;

static void aim_at(ray_index *index, uint32_t slot, const object *item)
{
    ray_target *target = &index->targets.items[slot];
    if (!item->definition) {
        index->contents.items[slot] = 0;
        index->bounds.items[slot] = (tn_bounds){{0, 0, 0}, {0, 0, 0}};
        return;
    }
    spare_parts spare;
    const tn_body *body = &item->definition->body;
    const bool is_world = body->shapes->world != NULL;
    target->is_solid_alone = body->shape_count == 1 && !is_world;
    if (target->is_solid_alone) {
        const frame placed = frame_of(item->pose);
        target->solid =
            part_solid(definition_parts(item->definition, &spare)->parts.items, &placed);
    }
    index->bounds.items[slot] =
        target->is_solid_alone ? solid_bounds(&target->solid) : object_bounds(item, item->pose);
    index->contents.items[slot] = target->is_solid_alone ? contents_of(item) : TN_MASK_ALL;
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
                node->labels[i] = index->contents.items[child];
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
static bool fit(const tn_host *host, const population *all, ray_index *index)
{
    const uint32_t count = all->objects.count;
    if (!ARRAY_RESERVE(host, &index->targets, count) ||
        !ARRAY_RESERVE(host, &index->bounds, count) ||
        !ARRAY_RESERVE(host, &index->contents, count) ||
        !ARRAY_RESERVE(host, &index->built_areas, count + 1)) {
        return false;
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        aim_at(index, slot, &all->objects.items[slot]);
    }
    if (index->tree && count >= index->slot_count && count <= index->slot_count + MOST_LATE_SLOTS &&
        refit(index, false) <= MOST_GROWTH) {
        return true;
    }
    host->release(host, index->tree);
    index->tree = tree_build(host, index->bounds.items, count);
    index->slot_count = count;
    if (index->tree) {
        (void)refit(index, true);
    }
    return index->tree != NULL;
}

bool ray_index_is_current(const struct scene *scene)
{
    return scene->rays.is_fitted && scene->rays.changes == scene->now.changes;
}

void expect_rays(struct scene *scene, uint32_t count)
{
    ray_index *index = &scene->rays;
    if (index->changes != scene->now.changes) {
        index->changes = scene->now.changes;
        index->is_fitted = false;
        index->last_demand = index->demand;
        index->demand = 0;
    }
    index->demand += count;
    const uint64_t expected =
        index->demand > index->last_demand ? index->demand : index->last_demand;
    const uint32_t objects = scene->now.objects.count;
    if (!index->is_fitted && expected >= FEWEST_RAYS && objects > TREE_WIDTH &&
        expected * OBJECTS_A_RAY >= objects) {
        index->is_fitted = fit(scene->host, &scene->now, index);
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
    ARRAY_RELEASE(host, &index->contents);
    ARRAY_RELEASE(host, &index->built_areas);
}

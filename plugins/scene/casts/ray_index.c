#include "ray_index.h"

#include "common/math/turned_box.h"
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
    FETCH_AHEAD = 16,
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
    const convex_part *part = is_plain ? item->definition->collider->parts.parts.items : NULL;
    return (ray_target){.contents = is_one ? contents_of(item) : TN_MASK_ALL,
                        .part = part,
                        .id = item->id,
                        .category = body->category,
                        .edition = item->edition};
}

/* A box, a sphere or a capsule that lies in its body's middle and axes, as most do. */
static bool is_centred(const convex_part *part)
{
    return part->kind <= SOLID_BOX && !part->is_turned &&
           quad_all(quad_load(&part->offset.position) == 0);
}

/* An edition is enough to go by only while no state has been restored. */
static void aim_at(ray_index *index, uint32_t slot, const object *item, bool trusts_editions)
{
    ray_target *target = &index->targets.items[slot];
    if (!trusts_editions || target->edition != item->edition) {
        *target = target_of(item);
    }
    target->pose = item->pose;
    if (target->part && is_centred(target->part)) {
        const quad centre = quad_load(&item->pose.position);
        const quad span =
            bands_span(bands_of(&item->pose.rotation), quad_load(&target->part->half)) +
            target->part->radius;
        quad_box_store(&index->bounds.items[slot], (quad_box){centre - span, centre + span});
    } else if (target->part) {
        const frame placed = frame_of(item->pose);
        const convex_solid solid = part_solid(target->part, &placed);
        index->bounds.items[slot] = solid_bounds(&solid);
    } else {
        index->bounds.items[slot] =
            target->contents ? object_bounds(item, item->pose) : (tn_bounds){0};
    }
}

static float area_of(quad_box box)
{
    const quad size = quad_max(box.max - box.min, quad_splat(0)), faces = size * quad_next(size);
    return faces[0] + faces[1] + faces[2];
}

/* Sets four of a node's children from their own bounds, and adds them to its summary. */
static inline void fit_children(const ray_index *index, tree_node *node, uint32_t first,
                                quad_box *whole, uint32_t *labels)
{
    static const tn_bounds nothing = {{INFINITY, INFINITY, INFINITY},
                                      {-INFINITY, -INFINITY, -INFINITY}};
    quad least[4], greatest[4];
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t child = node->children[first + i], place = child & ~TREE_ITEM;
        const tn_bounds *bounds = &nothing;
        uint32_t own = 0;
        if (child & TREE_ITEM) {
            own = index->targets.items[place].contents;
            bounds = own ? &index->bounds.items[place] : bounds;
        } else if (child) {
            own = index->summaries.items[place].labels;
            bounds = &index->summaries.items[place].bounds;
        }
        const quad_box box = quad_box_load(bounds);
        *whole = (quad_box){quad_min(box.min, whole->min), quad_max(box.max, whole->max)};
        *labels |= node->labels[first + i] = own;
        least[i] = box.min;
        greatest[i] = box.max;
    }
    quad_transpose(least);
    quad_transpose(greatest);
    for (uint32_t axis = 0; axis < 3; axis++) {
        memcpy(&node->bounds[axis][first], &least[axis], sizeof(quad));
        memcpy(&node->bounds[axis + 3][first], &greatest[axis], sizeof(quad));
    }
}

/* Returns the nodes' mean growth since they were built. A node comes after its parent. */
static float refit(ray_index *index, bool is_new)
{
    float growth = 0;
    for (uint32_t place = index->tree->node_count; place-- > 0;) {
        tree_node *node = &index->tree->nodes[place];
        quad_box whole = {quad_splat(INFINITY), quad_splat(-INFINITY)};
        uint32_t labels = 0;
        for (uint32_t first = 0; first < TREE_WIDTH && (is_new || node->children[first]);
             first += 4) {
            fit_children(index, node, first, &whole, &labels);
        }
        node_summary *summary = &index->summaries.items[place];
        const float area = area_of(whole), built = is_new ? area : summary->built_area;
        quad_box_store(&summary->bounds, whole);
        summary->labels = labels;
        summary->built_area = built;
        growth += area < MOST_COUNTED_GROWTH * built ? area / built
                  : area > 0                         ? MOST_COUNTED_GROWTH
                                                     : 1;
    }
    return growth / (float)index->tree->node_count;
}

/* False when memory runs out. */
static bool fit(const tn_host *host, const population *all, ray_index *index, bool trusts_editions)
{
    const uint32_t count = all->objects.count;
    if (!ARRAY_RESERVE(host, &index->targets, count) ||
        !ARRAY_RESERVE(host, &index->bounds, count) ||
        !ARRAY_RESERVE(host, &index->summaries, count + 1)) {
        return false;
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        if (slot + FETCH_AHEAD < count) {
            __builtin_prefetch(&all->objects.items[slot + FETCH_AHEAD].pose);
            __builtin_prefetch(&all->objects.items[slot + FETCH_AHEAD].edition);
        }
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
    ARRAY_RELEASE(host, &index->summaries);
}

#include "stirring.h"

#include "slots.h"
#include "space/placement.h"

/* By their own bounds, since those in the tree depend on its history. */
typedef struct waking {
    struct scene *scene;
    tn_bounds bounds;
} waking;

static void wake_if_within(void *context, uint32_t slot)
{
    const waking *within = context;
    const struct scene *scene = within->scene;
    object *item = find_simulated(scene, scene->now.objects.items[slot].id);
    if (item && tn_bounds_overlap(object_bounds(item, item->pose), within->bounds)) {
        item->flags = 0;
        scene->solver->wake(scene->solver, item->id);
    }
}

static void wake_within(struct scene *scene, tn_bounds bounds)
{
    update_tree(scene);
    moving_tree_sweep(&scene->now.tree, bounds, tn_vec(0, 0, 0), wake_if_within,
                      &(waking){scene, bounds});
}

static bool has_liquid_piece(const tn_shape *shape)
{
    const tn_group *group = &shape->world->geometry(shape->world)->groups[shape->group];
    uint32_t contents = 0;
    for (uint32_t i = 0; i < group->piece_count; i++) {
        contents |= group->pieces[i].contents;
    }
    return contents & TN_MASK_LIQUID;
}

void stir_liquid(struct scene *scene, const object *item)
{
    const tn_body *body = &item->definition->body;
    bool is_liquid = body->flags & TN_BODY_LIQUID;
    for (uint32_t i = 0; i < body->shape_count && body->kind != TN_BODY_SENSOR && !is_liquid; i++) {
        is_liquid = body->shapes[i].kind == TN_SHAPE_GROUP && has_liquid_piece(&body->shapes[i]);
    }
    if (is_liquid) {
        wake_within(scene, object_bounds(item, item->pose));
    }
}

void stir_world(struct scene *scene, uint32_t index)
{
    for (uint32_t slot = 0; slot < scene->now.objects.count; slot++) {
        object *item = &scene->now.objects.items[slot];
        if (!item->definition || !(item->flags & TN_OBJECT_ASLEEP) ||
            !find_simulated(scene, item->id)) {
            continue;
        }
        const tn_bounds bounds = object_bounds(item, item->pose);
        const tn_vec3 middle = tn_bounds_centre(bounds);
        const tn_vec3 reach = tn_bounds_half(tn_bounds_grow(bounds, scene->skin));
        if (placed_sweep(&scene->levels.items[index].placed, tn_hull_box(tn_negate(reach), reach),
                         middle, middle, TN_MASK_LIQUID)
                .flags) {
            item->flags = 0;
            scene->solver->wake(scene->solver, item->id);
        }
    }
}

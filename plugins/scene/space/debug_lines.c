#include "debug_lines.h"

#include "common/shape/wireframe.h"
#include "contact_place.h"
#include "objects/definition.h"

static const float CONTACT_LENGTH_METRES = 0.15f;

static uint32_t line_kind(const object *item)
{
    static const uint32_t by_kind[] = {[TN_BODY_DYNAMIC] = TN_LINE_AWAKE,
                                       [TN_BODY_FIXED] = TN_LINE_FIXED,
                                       [TN_BODY_KINEMATIC] = TN_LINE_KINEMATIC,
                                       [TN_BODY_SENSOR] = TN_LINE_SENSOR,
                                       [TN_BODY_ACTOR] = TN_LINE_ACTOR};
    return item->flags & TN_OBJECT_ASLEEP ? TN_LINE_ASLEEP : by_kind[item->kind];
}

void draw_scene(const struct scene *scene, uint32_t kinds, tn_line_drawer draw, void *context)
{
    const population *all = &scene->now;
    const struct pen level = {draw, context, TN_LINE_LEVEL, tn_pose_at(tn_vec(0, 0, 0))};
    for (uint32_t i = 0; (kinds & TN_LINE_LEVEL) && i < scene->worlds.count; i++) {
        const tn_shape whole = tn_shape_group(scene->worlds.items[i], 0);
        draw_shape(&level, &whole);
    }
    for (uint32_t slot = 0; slot < all->objects.count; slot++) {
        const object *item = &all->objects.items[slot];
        const bool wanted = item->definition && (kinds & line_kind(item));
        for (uint32_t i = 0; wanted && i < item->definition->body.shape_count; i++) {
            const tn_shape *shape = &item->definition->body.shapes[i];
            draw_shape(&(struct pen){draw, context, line_kind(item),
                                     tn_pose_multiply(item->pose, shape->offset)},
                       shape);
        }
    }
    const float length = CONTACT_LENGTH_METRES * scene->host->metre;
    for (uint32_t i = 0; (kinds & TN_LINE_CONTACT) && i < all->touches.count; i++) {
        const touch *contact = &all->touches.items[i];
        if (contact->ids[0] != TN_ID_NONE) {
            const tn_vec3 place = contact_place(scene, contact);
            draw(context, place, tn_add_scaled(place, contact->normal, length), TN_LINE_CONTACT);
        }
    }
}

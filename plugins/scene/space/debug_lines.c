#include "debug_lines.h"

#include "common/shape/wireframe.h"
#include "events/contacts.h"
#include "events/touches.h"
#include "joints/joints.h"
#include "objects/slots.h"

static const float CONTACT_LENGTH_METRES = 0.15f;
static const float JOINT_SIZE_METRES = 0.06f;

static uint32_t line_kind(const object *item)
{
    static const uint32_t by_kind[] = {[TN_BODY_DYNAMIC] = TN_LINE_AWAKE,
                                       [TN_BODY_FIXED] = TN_LINE_FIXED,
                                       [TN_BODY_KINEMATIC] = TN_LINE_KINEMATIC,
                                       [TN_BODY_SENSOR] = TN_LINE_SENSOR,
                                       [TN_BODY_ACTOR] = TN_LINE_ACTOR};
    return item->flags & TN_OBJECT_ASLEEP ? TN_LINE_ASLEEP : by_kind[item->kind];
}

static void draw_plugin_line(const tn_pen *pen, tn_vec3 from, tn_vec3 to)
{
    const struct pen *own = pen->self;
    own->draw(own->context, from, to, TN_LINE_PLUGIN);
}

static void let_plugins_draw(const struct scene *scene, tn_line_drawer draw, void *context)
{
    const population *all = &scene->now;
    struct pen own = {.draw = draw, .context = context};
    const tn_pen pen = {.size = sizeof pen, .self = &own, .line = draw_plugin_line};
    for (uint32_t i = 0; i < all->actors.count; i++) {
        const actor *character = all->objects.items[all->actors.items[i]].actor;
        const tn_mover *mover = character->mover->table;
        if (TN_HAS(tn_mover, mover, draw) && mover->draw) {
            mover->draw(mover, character->settings, &character->state.mover, &pen);
        }
    }
    const tn_provider *provider = NULL;
    for (uint32_t i = 0; (provider = scene->host->find(scene->host, TN_DRAWING, i)); i++) {
        const tn_drawing *drawing = provider->table;
        drawing->draw(drawing, &pen);
    }
}

/* A cross at each anchor, longer along the joint's axis, and lines from body to body through them.
 */
static void draw_joint(const struct scene *scene, const tn_joint *joint, tn_line_drawer draw,
                       void *context)
{
    const float size = JOINT_SIZE_METRES * scene->host->metre;
    const tn_vec3 arms[] = {{2 * size, 0, 0}, {0, size, 0}, {0, 0, size}};
    tn_pose frames[2];
    place_frames(&scene->now, joint, frames);
    draw(context, frames[0].position, frames[1].position, TN_LINE_JOINT);
    for (uint32_t side = 0; side < 2; side++) {
        const object *item = find_object(&scene->now, joint->bodies[side]);
        if (item && item->kind == TN_BODY_DYNAMIC) {
            draw(context, item->pose.position, frames[side].position, TN_LINE_JOINT);
        }
        for (uint32_t i = 0; i < TN_COUNT(arms); i++) {
            draw(context, tn_pose_apply(frames[side], arms[i]),
                 tn_pose_apply(frames[side], tn_negate(arms[i])), TN_LINE_JOINT);
        }
    }
}

typedef struct contact_pen {
    tn_line_drawer draw;
    void *context;
    float length;
    tn_id body;
} contact_pen;

static void draw_contact(void *context, const tn_touch_detail *contact)
{
    const contact_pen *pen = context;
    if (contact->a == pen->body) {
        pen->draw(pen->context, contact->point,
                  tn_add_scaled(contact->point, contact->normal, pen->length), TN_LINE_CONTACT);
    }
}

static void draw_contacts(const struct scene *scene, tn_line_drawer draw, void *context)
{
    const population *all = &scene->now;
    contact_pen pen = {draw, context, CONTACT_LENGTH_METRES * scene->host->metre, TN_ID_NONE};
    for (uint32_t slot = 0; slot < all->objects.count; slot++) {
        const object *item = &all->objects.items[slot];
        pen.body = item->id;
        if (item->actor) {
            for (uint32_t i = item->first_touch; i != NO_INDEX; i = next_touch(all, i, item->id)) {
                const touch *own = &all->touches.items[i];
                draw_contact(&pen, &(tn_touch_detail){.a = own->ids[0],
                                                      .point = own->point,
                                                      .normal = own->normal});
            }
        } else if (item->definition && item->kind == TN_BODY_DYNAMIC) {
            visit_contacts(scene, item, draw_contact, &pen);
        }
    }
}

void draw_scene(const struct scene *scene, uint32_t kinds, tn_line_drawer draw, void *context)
{
    const population *all = &scene->now;
    for (uint32_t i = 0; (kinds & TN_LINE_LEVEL) && i < scene->worlds.count; i++) {
        const tn_shape whole = tn_shape_group(scene->worlds.items[i], 0);
        const tn_pose zero = tn_pose_at(dvec_round(scene->levels.items[i].placed.zero));
        draw_shape(&(struct pen){draw, context, TN_LINE_LEVEL, zero}, &whole);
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
    if (kinds & TN_LINE_CONTACT) {
        draw_contacts(scene, draw, context);
    }
    for (uint32_t i = 0; (kinds & TN_LINE_JOINT) && i < all->joints.count; i++) {
        if (all->joints.items[i].is_used) {
            draw_joint(scene, &all->joints.items[i].joint, draw, context);
        }
    }
    if (kinds & TN_LINE_PLUGIN) {
        let_plugins_draw(scene, draw, context);
    }
}

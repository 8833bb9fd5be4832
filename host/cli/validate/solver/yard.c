#include "yard.h"

#include <inttypes.h>

#define FIRST_SLOT 2u /* after TN_ID_NONE and TN_ID_WORLD */
#define RESTING_SPEED 0.05f

void yard_open(rig *on)
{
    const tn_solver *solver = on->table;
    require(TN_HAS(tn_solver, solver, step) && solver->add_world && solver->remove_world &&
                solver->add && solver->remove && solver->redefine && solver->place &&
                solver->set_target && solver->set_velocity && solver->add_force && solver->wake &&
                solver->ignore && solver->step,
            "its table is incomplete");
    yard *in = on->state;
    in->on = on;
    in->solver = solver;
    in->metre = on->host->metre;
    in->step =
        (tn_step_request){.size = sizeof in->step, .dt = on->host->dt, .world_friction = 0.5f};
    room_build(&in->level, on->host);
}

void yard_close(rig *on)
{
    room_release(&((yard *)on->state)->level);
}

yard *yard_in_space(rig *on)
{
    return on->state;
}

yard *yard_on_ground(rig *on)
{
    yard *in = on->state;
    in->step.gravity.z = -GRAVITY;
    require_ok(on, "add_world", in->solver->add_world(in->solver, &in->level.world, &error));
    return in;
}

yard *yard_on_ice(rig *on)
{
    static const char *const names[YARD_MATERIALS] = {"plaster", "ice"};
    static const uint32_t icy_top[BLOCK_FACES] = {[BLOCK_FACES - 1] = YARD_ICE};
    yard *in = on->state;
    room *level = &in->level;
    level->geometry.materials = names;
    level->geometry.material_count = YARD_MATERIALS;
    level->pieces[0].materials = level->pieces[level->groups[0].piece_count].materials = icy_top;
    level->mesh.material = YARD_ICE;
    room_relist(level);
    in->surfaces[YARD_PLASTER] = in->surfaces[YARD_ICE] = tn_surface_unset();
    in->world_surfaces = in->surfaces;
    in->step.surfaces = rig_can(on, TN_CAN_SURFACES) ? &in->world_surfaces : NULL;
    return yard_on_ground(on);
}

bool yard_drags(const yard *in)
{
    return in->solver->defaults.ground_drag > 0;
}

void yard_remove_world(yard *in)
{
    in->solver->remove_world(in->solver, &in->level.world);
}

static prop prop_from(tn_id id, const tn_body *body)
{
    return (prop){.id = id,
                  .live = true,
                  .dynamic = body->kind == TN_BODY_DYNAMIC,
                  .position = body->pose.position,
                  .velocity = body->velocity,
                  .rotation = body->pose.rotation};
}

prop *yard_add(yard *in, design plan)
{
    uint32_t slot = FIRST_SLOT;
    while (in->props[slot].live) {
        slot++;
    }
    prop *body = &in->props[slot];
    *body = prop_from(((body->id >> 32) + 1) << 32 | slot, &plan.body);
    yard_hand_over(in, body->id, plan, true);
    return body;
}

void yard_redefine(yard *in, prop *body, design plan)
{
    *body = prop_from(body->id, &plan.body);
    yard_hand_over(in, body->id, plan, false);
}

void yard_remove(yard *in, prop *body)
{
    in->solver->remove(in->solver, body->id);
    body->live = false;
    touch_list *open = &in->touching;
    for (uint32_t i = open->count; i-- > 0;) {
        if (open->items[i].a == body->id || open->items[i].b == body->id) {
            open->items[i] = open->items[--open->count];
        }
    }
}

static tn_pose move_to(const yard *in, prop *body, tn_vec3 position)
{
    body->position = position;
    return (tn_pose){tn_scale(position, in->metre), body->rotation};
}

void yard_place(yard *in, prop *body, tn_vec3 position)
{
    in->solver->place(in->solver, body->id, move_to(in, body, position));
}

void yard_set_target(yard *in, prop *body, tn_vec3 position)
{
    in->solver->set_target(in->solver, body->id, move_to(in, body, position));
}

void yard_set_velocity(yard *in, prop *body, tn_vec3 velocity, tn_vec3 spin)
{
    in->solver->set_velocity(in->solver, body->id, tn_scale(velocity, in->metre), spin);
}

void yard_add_force(yard *in, prop *body, tn_vec3 force, tn_vec3 torque)
{
    in->solver->add_force(in->solver, body->id, tn_scale(force, in->metre),
                          tn_scale(torque, in->metre * in->metre));
}

void yard_ignore(yard *in, const prop *a, const prop *b, bool ignored)
{
    require_ok(in->on, "ignore", in->solver->ignore(in->solver, a->id, b->id, ignored, &error));
}

tn_step_report yard_step_unchecked(const yard *in)
{
    tn_step_request request = in->step;
    request.gravity = tn_scale(request.gravity, in->metre);
    tn_step_report report;
    memset(&report, 0xff, sizeof report);
    require_ok(in->on, "step", in->solver->step(in->solver, &request, &report, &error));
    require(report.motion_count != UINT32_MAX && report.touch_count != UINT32_MAX,
            "it does not fill the whole report");
    return report;
}

static prop *live_prop(yard *in, tn_id id, const char *where)
{
    prop *body = &in->props[tn_id_slot(id) % MOST_PROPS];
    require(body->live && body->id == id, "%s names 0x%" PRIx64 ", which is no live body", where,
            id);
    return body;
}

static void take_motion(yard *in, const tn_motion *motion)
{
    prop *body = live_prop(in, motion->id, "a motion");
    require(body->dynamic, "it reports the motion of a body that is not dynamic");
    require(!body->reported, "it reports a body twice in one step");
    require(!motion->asleep || (in->step.sleep && rig_can(in->on, TN_CAN_SLEEP)),
            "a body falls asleep, though sleep is off or not claimed");
    const tn_quat q = motion->pose.rotation;
    require(tn_vec_finite(motion->pose.position) && tn_vec_finite(motion->velocity) &&
                tn_vec_finite(motion->spin),
            "a motion is not finite");
    require_near("a rotation's length", sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w), 1,
                 1e-3f);
    body->reported = true;
    body->asleep = motion->asleep;
    body->position = tn_scale(motion->pose.position, 1 / in->metre);
    body->velocity = tn_scale(motion->velocity, 1 / in->metre);
    body->spin = motion->spin;
    body->rotation = q;
}

static void append_touch(touch_list *list, tn_touch touch)
{
    require(list->count < MOST_TOUCHES, "it reports over %u touches", MOST_TOUCHES);
    list->items[list->count++] = touch;
}

static void take_touch(yard *in, tn_touch touch)
{
    const prop *a = live_prop(in, touch.a, "a touch");
    if (touch.b != TN_ID_WORLD) {
        (void)live_prop(in, touch.b, "a touch");
    }
    touch_list *open = &in->touching;
    uint32_t at = 0;
    while (at < open->count && !(open->items[at].a == touch.a && open->items[at].b == touch.b &&
                                 open->items[at].part == touch.part)) {
        at++;
    }
    require(touch.change <= TN_TOUCH_ENDED, "a touch has the unknown change %u", touch.change);
    if (touch.change == TN_TOUCH_BEGAN) {
        require(a->dynamic, "a touch's `a` is not a dynamic body");
        require(at == open->count, "a touch begins twice without ending");
        append_touch(open, touch);
    } else {
        require(at < open->count,
                "a touch turns or ends that has not begun with this a, b and part");
    }
    if (touch.change == TN_TOUCH_ENDED) {
        open->items[at] = open->items[--open->count];
    } else {
        require_unit("a touch's normal", touch.normal);
        touch.point = tn_scale(touch.point, 1 / in->metre);
        touch.speed /= in->metre;
    }
    append_touch(&in->changes, touch);
}

void yard_step(yard *in, uint32_t count)
{
    while (count-- > 0) {
        const tn_step_report report = yard_step_unchecked(in);
        for (uint32_t i = 0; i < MOST_PROPS; i++) {
            in->props[i].reported = false;
        }
        for (uint32_t i = 0; i < report.motion_count; i++) {
            take_motion(in, &report.motions[i]);
        }
        for (const prop *body = in->props; body != in->props + MOST_PROPS; body++) {
            require(!body->live || !body->dynamic || body->asleep || body->reported,
                    "a dynamic body is awake but not reported");
        }
        in->changes.count = 0;
        for (uint32_t i = 0; i < report.touch_count; i++) {
            take_touch(in, report.touches[i]);
        }
    }
}

static bool find_touch(const touch_list *list, tn_id a, tn_id b, uint32_t change, tn_touch *found)
{
    for (const tn_touch *touch = list->items; touch != list->items + list->count; touch++) {
        if (touch->change == change &&
            ((touch->a == a && touch->b == b) || (touch->a == b && touch->b == a))) {
            *found = *touch;
            found->normal = touch->a == a ? touch->normal : tn_negate(touch->normal);
            return true;
        }
    }
    return false;
}

bool yard_touching(const yard *in, tn_id a, tn_id b)
{
    return find_touch(&in->touching, a, b, TN_TOUCH_BEGAN, &(tn_touch){0});
}

bool yard_find_change(const yard *in, tn_id a, tn_id b, uint32_t change, tn_touch *found)
{
    return find_touch(&in->changes, a, b, change, found);
}

void require_at_rest(const prop *body, tn_vec3 position)
{
    require_vec_near("the place where it rests, in metres,", body->position, position, SLOP);
    require_between("its speed at rest, in m/s,", tn_length(body->velocity), 0, RESTING_SPEED);
}

/* Who holds what: grabbing, dropping and throwing. */
#include "carry.h"

static const uint32_t OUR_BUTTONS = TN_BUTTON_USE | TN_BUTTON_ATTACK;

static hand *hand_of(const struct carry *carry, tn_id actor)
{
    for (uint32_t i = 0; i < carry->hands.count; i++) {
        if (carry->hands.items[i].actor == actor) {
            return &carry->hands.items[i];
        }
    }
    return NULL;
}

static bool can_be_held(const struct carry *carry, tn_id prop)
{
    const tn_object object = tn_body_read(carry->bodies, prop);
    return object.kind == TN_BODY_DYNAMIC && !(object.flags & TN_OBJECT_OUT_OF_RANGE);
}

tn_id held_by(const struct carry *carry, tn_id actor)
{
    const hand *grasp = hand_of(carry, actor);
    return grasp && can_be_held(carry, grasp->prop) ? grasp->prop : TN_ID_NONE;
}

static bool is_held(const struct carry *carry, tn_id prop)
{
    for (uint32_t i = 0; i < carry->hands.count; i++) {
        if (carry->hands.items[i].prop == prop) {
            return true;
        }
    }
    return false;
}

static tn_status announce(const struct carry *carry, const char *name, tn_id actor, tn_id prop,
                          tn_error *error)
{
    const tn_event event = tn_event_between(name, actor, prop);
    return carry->events->raise(carry->events, &event, error);
}

static tn_id prop_in_sight(const struct carry *carry, const holder *who)
{
    const tn_vec3 eye = tn_actor_eye(&who->state);
    const tn_vec3 forward = tn_view_forward(who->command.yaw, who->command.pitch);
    tn_trace_request request = tn_trace_between(
        tn_hull_ray(), eye, tn_add_scaled(eye, forward, carry->settings->use_range), TN_MASK_SOLID);
    request.filter.ignore = &who->id;
    request.filter.ignore_count = 1;
    const tn_world *view = carry->queries->view(carry->queries);
    tn_trace_hit hit;
    view->trace(view, &request, &hit);
    return hit.object;
}

static tn_status grab(struct carry *carry, const holder *who, hand *grasp, tn_error *error)
{
    const bool flying = carry->settings->prop_flying;
    const tn_id prop = prop_in_sight(carry, who);
    const tn_body body = tn_body_definition(carry->bodies, prop);
    if (!can_be_held(carry, prop) || (body.flags & TN_BODY_NO_PICKUP) || is_held(carry, prop) ||
        (prop == who->state.mover.ground && !flying)) {
        return TN_OK;
    }
    /* What passes through its holder cannot be stood on, nor catch on them as they turn. */
    if (!flying && carry->bodies->collide(carry->bodies, who->id, prop)) {
        if (!ARRAY_PUSH(carry->host, &carry->passes, (pass){who->id, prop})) {
            return tn_fail_memory(error);
        }
        const tn_status status = carry->bodies->ignore(carry->bodies, who->id, prop, 1, error);
        if (status != TN_OK) {
            return status;
        }
    }
    grasp->prop = prop;
    grasp->grip =
        tn_quat_multiply(tn_quat_about(tn_vec(0, 0, 1), -who->command.yaw), body.pose.rotation);
    return announce(carry, TN_EVENT_GRABBED, who->id, prop, error);
}

/* The prop leaves with its holder's velocity and not its own, so swinging the view flings nothing.
 */
static tn_status let_go(const struct carry *carry, const holder *who, hand *grasp, bool thrown,
                        tn_error *error)
{
    const tn_id prop = grasp->prop;
    const tn_vec3 forward = tn_view_forward(who->command.yaw, who->command.pitch);
    const tn_vec3 velocity = tn_add_scaled(tn_body_velocity(carry->bodies, who->id), forward,
                                           thrown ? carry->settings->throw_speed : 0);
    carry->bodies->set_velocity(carry->bodies, prop, velocity, tn_vec(0, 0, 0));
    grasp->prop = TN_ID_NONE;
    return announce(carry, thrown ? TN_EVENT_THROWN : TN_EVENT_DROPPED, who->id, prop, error);
}

static tn_status answer_buttons(struct carry *carry, const holder *who, hand *grasp,
                                tn_error *error)
{
    const uint32_t pressed = who->command.buttons & ~grasp->buttons;
    grasp->buttons = who->command.buttons & OUR_BUTTONS;
    grasp->prop = held_by(carry, who->id);
    if (grasp->prop && (pressed & OUR_BUTTONS)) {
        return let_go(carry, who, grasp, pressed & TN_BUTTON_ATTACK, error);
    }
    return pressed & TN_BUTTON_USE ? grab(carry, who, grasp, error) : TN_OK;
}

static tn_status use_hand(struct carry *carry, const holder *who, hand *grasp, tn_error *error)
{
    const tn_status status = answer_buttons(carry, who, grasp, error);
    if (status != TN_OK || !grasp->prop || steer_prop(carry, who, grasp)) {
        return status;
    }
    /* It is out of reach, so it keeps the velocity that it has. */
    const tn_id lost = grasp->prop;
    grasp->prop = TN_ID_NONE;
    return announce(carry, TN_EVENT_DROPPED, who->id, lost, error);
}

/* Gives it a hand, if it is using one. False when memory runs out. */
static bool begin_turn(struct carry *carry, tn_id actor, holder *who)
{
    who->id = actor;
    who->command = tn_actor_command(carry->actors, actor);
    carry->actors->read(carry->actors, actor, &who->state, &who->result);
    return !(who->command.buttons & OUR_BUTTONS) || hand_of(carry, actor) ||
           ARRAY_PUSH(carry->host, &carry->hands, (hand){.actor = actor, .grip = {0, 0, 0, 1}});
}

tn_status answer_late_command(struct carry *carry, tn_id actor, tn_error *error)
{
    holder who;
    if (!begin_turn(carry, actor, &who)) {
        return tn_fail_memory(error);
    }
    hand *grasp = hand_of(carry, actor);
    return grasp ? answer_buttons(carry, &who, grasp, error) : TN_OK;
}

static tn_status take_turn(struct carry *carry, tn_id actor, tn_error *error)
{
    holder who;
    if (!begin_turn(carry, actor, &who)) {
        return tn_fail_memory(error);
    }
    hand *grasp = hand_of(carry, actor);
    const tn_status status = grasp ? use_hand(carry, &who, grasp, error) : TN_OK;
    const tn_id held = grasp ? grasp->prop : TN_ID_NONE;
    share_momentum(carry, &who);
    push_props(carry, &who, held);
    return status == TN_OK ? weigh_on_props(carry, &who, held, error) : status;
}

static void forget_idle_hands(struct carry *carry)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < carry->hands.count; i++) {
        const hand grasp = carry->hands.items[i];
        if ((grasp.prop || grasp.buttons) &&
            carry->actors->read(carry->actors, grasp.actor, NULL, NULL)) {
            carry->hands.items[kept++] = grasp;
        }
    }
    carry->hands.count = kept;
}

/* A prop that was let go turns solid again once it is clear of the actor. While both are falling it
 * does not, or the actor could jump off it, grab it again and so climb the air. */
static bool pass_lasts(const struct carry *carry, pass through)
{
    const tn_object actor = tn_body_read(carry->bodies, through.actor);
    const tn_object prop = tn_body_read(carry->bodies, through.prop);
    if (!actor.id || !prop.id) {
        return false;
    }
    return held_by(carry, through.actor) == through.prop || (!actor.ground && !prop.ground) ||
           tn_bounds_overlap(actor.bounds, prop.bounds);
}

static tn_status end_passes(struct carry *carry, tn_error *error)
{
    tn_status status = TN_OK;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < carry->passes.count; i++) {
        const pass through = carry->passes.items[i];
        const bool ends = status == TN_OK && !pass_lasts(carry, through);
        if (ends) {
            status = carry->bodies->ignore(carry->bodies, through.actor, through.prop, 0, error);
        }
        if (!ends || status != TN_OK) {
            carry->passes.items[kept++] = through;
        }
    }
    carry->passes.count = kept;
    return status;
}

tn_status carry_tick(struct carry *carry, tn_error *error)
{
    const tn_actors *actors = carry->actors;
    tn_status status = TN_OK;
    begin_weighing(carry);
    for (tn_id id = actors->next(actors, TN_ID_NONE); id && status == TN_OK;
         id = actors->next(actors, id)) {
        status = take_turn(carry, id, error);
    }
    end_weighing(carry);
    forget_idle_hands(carry);
    return status == TN_OK ? end_passes(carry, error) : status;
}

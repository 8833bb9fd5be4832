/* A mover stops dead at whatever it meets. Where that is a prop which is free to give way, the two
 * share their momentum instead, and the actor gets back the speed that it keeps. */
#include "row.h"

static bool has_just_met(const struct carry *carry, tn_id actor, tn_id prop)
{
    uint32_t count = 0;
    const tn_event *events = carry->events->list(carry->events, &count);
    for (; count > 0 && events[count - 1].tick == carry->tick; count--) {
        const tn_event *event = &events[count - 1];
        if (event->a == actor && event->b == prop &&
            tn_event_is(event, TN_EVENT_COLLISION_STARTED)) {
            return true;
        }
    }
    return false;
}

static void strike(const struct carry *carry, const holder *who, const tn_bump *bump)
{
    const tn_bodies *bodies = carry->bodies;
    const tn_vec3 way = tn_negate(bump->normal);
    /* From the ground, all after the first blow is pushing. A joint may hold what looks free. */
    const bool is_braced = who->state.mover.ground != TN_ID_NONE && way.z < GROUND_COSINE;
    const bool is_jointed = carry->joints->next_of(carry->joints, bump->object, TN_ID_NONE);
    if ((is_braced || is_jointed) && !has_just_met(carry, who->id, bump->object)) {
        return;
    }
    const row all = find_row(carry, who->id, bump->object, way);
    if (all.is_wedged || all.is_endless || all.grip >= carry->settings->push_force) {
        return;
    }
    const float own = tn_body_definition(bodies, who->id).mass;
    const float speed = bump->speed + tn_dot(who->state.ground_velocity, way);
    const float closing = speed - all.momentum / all.mass;
    const float bounciness = tn_body_definition(bodies, bump->object).bounciness;
    const float impulse = (1 + bounciness) * tn_max(closing, 0) * own * all.mass / (own + all.mass);
    for (uint32_t i = 0; i < all.count && impulse > 0; i++) {
        const float now = tn_dot(tn_body_velocity(bodies, all.props[i]), way);
        tn_body_kick(bodies, all.props[i],
                     tn_scale(way, (all.momentum + impulse) / all.mass - now));
    }
    /* Gravity may have acted since the mover stopped. */
    const float fallen = tn_min(tn_dot(who->state.mover.velocity, way), 0);
    const float shortfall =
        speed - impulse / own + fallen - tn_dot(tn_body_velocity(bodies, who->id), way);
    tn_body_kick(bodies, who->id,
                 tn_scale(is_braced ? tn_vec(way.x, way.y, 0) : way, tn_max(shortfall, 0)));
}

void share_momentum(const struct carry *carry, const holder *who)
{
    const tn_move_result *move = &who->result.move;
    for (uint32_t i = 0; i < move->bump_count && i < TN_MOST_BUMPS; i++) {
        const tn_bump *bump = &move->bumps[i];
        if (bump->object != TN_ID_WORLD && bump->object != who->state.mover.ground &&
            bump->normal.z < GROUND_COSINE &&
            tn_body_read(carry->bodies, bump->object).kind == TN_BODY_DYNAMIC) {
            strike(carry, who, bump);
        }
    }
}

/* Jump pads, currents and boosts. */
#include <tenon/slide.h>

#include "run.h"

/* Source pushes a prop as hard as would speed up this many kilograms by the current each second. */
#define CURRENT_KILOGRAMS 100.0f
#define OPEN_AIR_INCHES 256.0f /* above the level */

tn_vec3 blend_velocities(const thing *item, tn_vec3 own, tn_vec3 given)
{
    own = tn_vec(own.x * item->kept.x, own.y * item->kept.y, own.z * item->kept.z);
    const bool is_faster = tn_length(own) > tn_length(given);
    switch (item->blend) {
    case BLEND_FASTER:
        return is_faster ? own : given;
    case BLEND_ADD_IF_FASTER:
        return is_faster ? tn_add(own, given) : given;
    case BLEND_ONLY_FALL:
        return tn_vec(0, 0, tn_min(own.z, 0));
    case BLEND_REDIRECT:
        return tn_scale(given, tn_length(own));
    default:
        return tn_add(own, given);
    }
}

/* How a visitor falls. */
typedef struct fall {
    float gravity;
    float lead; /* seconds by which it is ahead of the true parabola */
} fall;

/* A mover may have a gravity of its own, and may take all of a tick's before it moves. One step of
 * a copy of the actor, in the open air, tells both. */
static fall fall_of(const entities *all, tn_id visitor)
{
    const float dt = all->host->dt, height = all->ceiling + OPEN_AIR_INCHES * all->host->inch;
    tn_actor_state copy = tn_actor_read(all->actors, visitor);
    copy.mover.position.z = height;
    copy.mover.velocity = copy.ground_velocity = tn_vec(0, 0, 0);
    copy.mover.ground = TN_ID_NONE;
    tn_actor_result result;
    all->actors->step(all->actors, visitor, &(tn_command){0}, &copy, &result);
    const float speed = -copy.mover.velocity.z;
    if (!(speed > 0)) {
        return (fall){downward_gravity(all), 0};
    }
    return (fall){speed / dt, height - copy.mover.position.z > 0.75f * speed * dt ? dt / 2 : 0};
}

/* A flight of time t starts at the speed whose square is (way / t)^2 + g way.z + (g t / 2)^2. */
static float time_of_flight(const thing *pad, tn_vec3 way, float gravity)
{
    const float distance = tn_length(way), spare = pad->speed * pad->speed - gravity * way.z;
    const float margin = spare * spare - gravity * gravity * distance * distance;
    if (pad->arc == ARC_TIMED || spare < 0 || margin < 0) {
        return distance / pad->speed;
    }
    const float root = pad->arc == ARC_HIGHEST ? sqrtf(margin) : -sqrtf(margin);
    return sqrtf(2 * tn_max(spare + root, 0)) / gravity;
}

/* An arc that peaks is reckoned from the pad's middle, and any other from the visitor. */
static tn_vec3 aimed_velocity(const entities *all, const thing *pad, tn_id visitor)
{
    const fall falling = fall_of(all, visitor);
    const float gravity = falling.gravity;
    const tn_vec3 target = pose_of(all, &all->things.items[pad->destination]).position;
    if (pad->arc != ARC_PEAKING) {
        const tn_vec3 way =
            tn_sub(target, tn_add(tn_body_position(all->bodies, visitor), pad->sidestep));
        const float time = tn_max(time_of_flight(pad, way, gravity), all->host->dt);
        return tn_add(tn_scale(way, 1 / time), tn_vec(0, 0, gravity * (time / 2 + falling.lead)));
    }
    const tn_vec3 way = tn_sub(target, pad->rest.position);
    const float time = sqrtf(2 * tn_max(fabsf(way.z), all->host->inch) / gravity);
    const float rise = way.z < 0 ? -gravity * time : gravity * (time + falling.lead);
    return tn_vec(way.x / time, way.y / time, rise);
}

/* Its direction is one in the world, and turns only with what it is attached to. */
static tn_vec3 push_of(const entities *all, const thing *item)
{
    return item->parent == NO_THING ? item->travel
                                    : tn_rotate(pose_of(all, item).rotation,
                                                tn_unrotate(item->rest.rotation, item->travel));
}

/* As with Source's base velocity, only the last of a tick counts. */
void boost(player *who, tn_vec3 velocity)
{
    who->is_boosted = true;
    who->boost = velocity;
}

void launch(entities *all, thing *item, tn_id visitor, bool is_new)
{
    const tn_vec3 given =
        item->destination == NO_THING ? push_of(all, item) : aimed_velocity(all, item, visitor);
    const tn_vec3 velocity = blend_velocities(item, tn_body_velocity(all->bodies, visitor), given);
    player *who = player_of(all, visitor);
    if (who && item->blend == BLEND_BOOST) {
        boost(who, given);
    } else {
        tn_body_set_velocity(all->bodies, visitor, velocity);
    }
    item->now.flags |= item->traits & ONCE ? IS_SPENT : 0;
    if (is_new) {
        tn_event event = tn_event_between(TN_EVENT_LAUNCHED, visitor, item->now.body);
        event.speed = tn_length(velocity);
        announce(all, event);
    }
    if (item->arc != ARC_PEAKING) {
        fire(all, item, OUTPUT_FIRED, visitor);
    }
}

void catch_in_current(entities *all, const thing *item, tn_id visitor)
{
    const tn_vec3 flow = push_of(all, item);
    player *who = player_of(all, visitor);
    if (who) {
        who->next_drift = tn_add(who->next_drift, flow);
        return;
    }
    const float share = CURRENT_KILOGRAMS / tn_body_definition(all->bodies, visitor).mass;
    tn_body_kick(all->bodies, visitor, tn_scale(flow, share * all->host->dt));
}

/* As in Source: sideways a current is a conveyor, which friction does not feel, and upward it is
 * an acceleration. One that beats gravity also lifts the feet off the ground. */
void carry_by_currents(const entities *all, const player *who)
{
    if (tn_dot(who->drift, who->drift) == 0) {
        return;
    }
    const float dt = all->host->dt;
    tn_actor_state state = tn_actor_read(all->actors, who->id);
    tn_mover_state *body = &state.mover;
    const float gravity =
        downward_gravity(all) * (state.gravity_scale != 0 ? state.gravity_scale : 1);
    const bool lifts = body->ground != TN_ID_NONE && who->drift.z > gravity;
    const tn_walker walker = {.world = all->queries->view_of(all->queries, who->id),
                              .hull = body->hull,
                              .contents = TN_MASK_PLAYER,
                              .inch = all->host->inch};
    tn_travel travel = tn_travel_from(body->position,
                                      tn_vec(who->drift.x, who->drift.y, lifts ? who->drift.z : 0));
    tn_slide(&walker, &travel, dt);
    body->position = travel.position;
    body->velocity.z += body->ground == TN_ID_NONE || lifts ? who->drift.z * dt : 0;
    all->actors->set_state(all->actors, who->id, &state);
}

/* Whoever leaves the last current keeps its speed. */
void settle_pushes(const entities *all, player *who)
{
    if (tn_dot(who->next_drift, who->next_drift) == 0 && tn_dot(who->drift, who->drift) > 0 &&
        !(tn_actor_read(all->actors, who->id).flags & TN_ACTOR_PLACED)) {
        tn_body_kick(all->bodies, who->id, tn_vec(who->drift.x, who->drift.y, 0));
    }
    if (who->is_boosted) {
        /* Source adds half a tick's worth to a base velocity as it turns it into momentum. */
        tn_body_kick(all->bodies, who->id, tn_scale(who->boost, 1 + all->host->dt / 2));
        who->is_boosted = false;
    }
    who->drift = who->next_drift;
    who->next_drift = tn_vec(0, 0, 0);
}

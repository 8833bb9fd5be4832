/* Jump pads, catapults and boosts. */
#include "run.h"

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
    const player *who = player_of(all, visitor);
    const float dt = all->host->dt * (who ? 1 - who->slowing : 1);
    const float height =
        in_scene(all, tn_vec(0, 0, all->ceiling + OPEN_AIR_INCHES * all->host->inch)).z;
    tn_actor_state copy = tn_actor_read(all->actors, visitor);
    copy.mover.position.z = height;
    copy.mover.velocity = copy.ground_velocity = tn_vec(0, 0, 0);
    copy.mover.ground = TN_ID_NONE;
    copy.mover.flags &= ~TN_MOVER_RESTRAINTS;
    tn_actor_result result;
    all->actors->step(all->actors, visitor, &(tn_command){0}, &copy, &result);
    const float speed = -copy.mover.velocity.z;
    if (!(speed > 0)) {
        return (fall){downward_gravity(all), 0};
    }
    return (fall){speed / dt, height - copy.mover.position.z > 0.75f * speed * dt ? dt / 2 : 0};
}

/* A flight of time t starts at the speed whose square is (way / t)^2 + g way.z + (g t / 2)^2. */
static float time_of_flight(const thing *pad, arc wanted, tn_vec3 way, float gravity)
{
    const float distance = tn_length(way), spare = pad->speed * pad->speed - gravity * way.z;
    const float margin = spare * spare - gravity * gravity * distance * distance;
    if (wanted == ARC_TIMED || spare < 0 || margin < 0) {
        return distance / pad->speed;
    }
    const float root = wanted == ARC_HIGHEST ? sqrtf(margin) : -sqrtf(margin);
    return sqrtf(2 * tn_max(spare + root, 0)) / gravity;
}

static tn_vec3 flight_along(const entities *all, const thing *pad, arc wanted, tn_vec3 way,
                            fall falling)
{
    const float time = tn_max(time_of_flight(pad, wanted, way, falling.gravity), all->host->dt);
    return tn_add(tn_scale(way, 1 / time),
                  tn_vec(0, 0, falling.gravity * (time / 2 + falling.lead)));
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
        const tn_vec3 first = flight_along(all, pad, pad->arc, way, falling);
        if (pad->arc != ARC_EITHER) {
            return first;
        }
        const tn_vec3 high = flight_along(all, pad, ARC_HIGHEST, way, falling);
        const tn_vec3 own = tn_body_velocity(all->bodies, visitor);
        return tn_dot(own, first) < tn_dot(own, high) ? first : high;
    }
    const tn_vec3 way = tn_sub(target, in_scene(all, pad->rest.position));
    const float time = sqrtf(2 * tn_max(fabsf(way.z), all->host->inch) / gravity);
    const float rise = way.z < 0 ? -gravity * time : gravity * (time + falling.lead);
    return tn_vec(way.x / time, way.y / time, rise);
}

/* Its direction is one in the world, and turns only with what it is attached to. */
tn_vec3 push_of(const entities *all, const thing *item)
{
    return !is_attached(item) ? item->travel
                              : tn_rotate(pose_of(all, item).rotation,
                                          tn_unrotate(item->rest.rotation, item->travel));
}

/* As with Source's base velocity, only the last of a tick counts. */
void boost(player *who, tn_vec3 velocity)
{
    who->is_boosted = true;
    who->boost = velocity;
}

static bool meets_threshold(const entities *all, const thing *pad, tn_id visitor)
{
    const tn_object body = tn_body_read(all->bodies, visitor);
    const float speed = tn_length(body.velocity);
    const tn_vec3 way = pad->destination == NO_THING
                            ? pad->travel
                            : tn_sub(pose_of(all, &all->things.items[pad->destination]).position,
                                     body.pose.position);
    return speed > pad->figures[0] && speed < pad->figures[1] &&
           tn_dot(tn_normalize(way), tn_normalize(body.velocity)) >= pad->figures[2];
}

void launch(entities *all, thing *item, tn_id visitor, bool is_new)
{
    if ((item->manners & HAS_THRESHOLD) && !meets_threshold(all, item, visitor)) {
        return;
    }
    if (item->manners & ONLY_CHECKS) {
        fire(all, item, OUTPUT_FIRED, visitor);
        return;
    }
    if (item->blend == BLEND_LASTING) {
        announce(all, tn_event_between(TN_EVENT_LAUNCHED, visitor, item->now.body));
        (void)post(all, message_to(all, item, INPUT_PUSH_ON, visitor));
        return;
    }
    const tn_vec3 given =
        item->destination == NO_THING ? push_of(all, item) : aimed_velocity(all, item, visitor);
    const tn_vec3 velocity = blend_velocities(item, tn_body_velocity(all->bodies, visitor), given);
    player *who = player_of(all, visitor);
    if (who && item->blend == BLEND_BOOST) {
        boost(who, given);
    } else {
        tn_body_set_velocity(all->bodies, visitor, velocity);
    }
    if (item->traits & ONCE) {
        /* It goes, as in the games, and so a client stops predicting it. That waits a tick, so that
         * the event still names a body. */
        message end = message_to(all, item, INPUT_KILL, visitor);
        end.delay = 1;
        item->now.flags |= IS_SPENT;
        (void)post(all, end);
    }
    if (is_new) {
        tn_event event = tn_event_between(TN_EVENT_LAUNCHED, visitor, item->now.body);
        event.speed = tn_length(velocity);
        announce(all, event);
    }
    if (item->arc != ARC_PEAKING) {
        fire(all, item, OUTPUT_FIRED, visitor);
    }
}

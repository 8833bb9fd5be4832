#include "step.h"

#include "events/event_list.h"
#include "footing.h"
#include "free_space.h"
#include "lookout.h"
#include "objects/ignoring.h"
#include "objects/slots.h"
#include "space/placement.h"
#include "space/search.h"

enum {
    MOST_SLIDES = 4,
    MOST_PUSHERS = 32,
    MOST_OVERLAPS = 8,
};

/* Props and other actors do not hold back an actor that is being carried or pushed: the solver
 * clears the first out of its way, and the second are being carried or pushed as well. */
static const uint32_t MASK_UNYIELDING = TN_CONTENTS_SOLID | TN_CONTENTS_PLAYER_CLIP;
static const uint32_t MASK_YIELDING = TN_CONTENTS_PROP | TN_CONTENTS_ACTOR;

/* In hull widths: enough for one of two actors in one spot to get clear of the other. */
static const float ESCAPE_REACH = 1.125f;
/* Most of a mover's queries stay this near the hull's path. Steps and ground probes are upright. */
static const tn_vec3 NEIGHBOURHOOD_INCHES = {8, 8, 24};
/* How near to a platform an actor must be put to count as standing on it. */
static const float BOARDING_INCHES = 1;
/* A surface whose normal has less than this of z is a wall. */
static const float WALL_COSINE = 0.7f;

static bool is_ghost(const tn_actor_state *state)
{
    return state->mover.flags & TN_MOVER_GHOST;
}

/* Slides along whatever is in the way, other than the object that causes the move. */
static void displace(const actor_step *step, tn_vec3 move, tn_id cause)
{
    tn_mover_state *body = &step->state->mover;
    view seen;
    view_begin(&seen, step->scene, step->self);
    for (int slide = 0; slide < MOST_SLIDES && tn_dot(move, move) > 0; slide++) {
        tn_trace_request request = tn_trace_between(body->hull, body->position,
                                                    tn_add(body->position, move), MASK_UNYIELDING);
        request.filter.ignore = &cause;
        request.filter.ignore_count = 1;
        tn_trace_hit hit;
        seen.world.trace(&seen.world, &request, &hit);
        if (hit.flags & TN_TRACE_ALL_SOLID) {
            return;
        }
        body->position = hit.position;
        move = tn_scale(move, 1 - hit.fraction);
        move = tn_add_scaled(move, hit.normal, -tn_dot(move, hit.normal));
    }
}

/* How far a point goes with a frame that moves from one pose to another. Differences come first, so
 * that a frame which only slides gives exactly its own move. */
static tn_vec3 carried_by(tn_pose from, tn_vec3 to, tn_quat turn, tn_vec3 point)
{
    const tn_vec3 arm = tn_sub(point, from.position);
    return tn_add(tn_sub(to, from.position), tn_sub(tn_rotate(turn, arm), arm));
}

static tn_quat turn_between(tn_pose from, tn_pose to)
{
    return tn_quat_equal(from.rotation, to.rotation)
               ? tn_quat_identity()
               : tn_quat_multiply(to.rotation, tn_quat_invert(from.rotation));
}

static tn_vec3 carrying_velocity(const object *ground, tn_vec3 feet)
{
    if (!ground) {
        return tn_vec(0, 0, 0);
    }
    return ground->kind == TN_BODY_KINEMATIC ? velocity_at(ground, feet) : ground->velocity;
}

static bool is_pusher(const population *all, const object *item, tn_bounds bounds)
{
    return item->kind == TN_BODY_KINEMATIC && has_moved(all, item) &&
           tn_bounds_overlap(travel_bounds(all, item), bounds);
}

/* An actor that was put at rest on a moving platform is aboard from the start. The platform has
 * already moved this tick, so it is looked for where it was. */
static void board_platform(const actor_step *step)
{
    const population *all = &step->scene->now;
    tn_mover_state *body = &step->state->mover;
    const float reach = BOARDING_INCHES * step->scene->host->inch;
    const tn_trace_request down =
        tn_trace_between(body->hull, tn_add(body->position, tn_vec(0, 0, reach)),
                         tn_sub(body->position, tn_vec(0, 0, reach)), MASK_UNYIELDING);
    const tn_bounds bounds =
        tn_bounds_grow(tn_bounds_shift(body->hull.bounds, body->position), reach);
    tn_id platforms[MOST_PUSHERS];
    const uint32_t count = collect_objects(all, bounds, is_pusher, platforms, MOST_PUSHERS);
    float nearest =
        tn_world_trace(&step->scene->level.world, down.hull, down.start, down.end, MASK_UNYIELDING)
            .fraction;
    for (uint32_t i = 0; i < count && i < MOST_PUSHERS; i++) {
        const object *platform = find_object(all, platforms[i]);
        const tn_trace_hit hit = trace_object(step->scene, platform, platform->previous, &down);
        if (hit.fraction < nearest && hit.normal.z >= WALL_COSINE &&
            objects_collide(all, step->self, platform)) {
            nearest = hit.fraction;
            body->ground = platform->id;
            body->ground_normal = hit.normal;
            step->state->ground_pose = platform->previous;
        }
    }
}

void ride_ground(const actor_step *step)
{
    tn_actor_state *state = step->state;
    if ((state->flags & TN_ACTOR_PLACED) && !is_ghost(state) &&
        tn_vec_equal(state->mover.velocity, tn_vec(0, 0, 0))) {
        board_platform(step);
    }
    const object *ground = find_object(&step->scene->now, state->mover.ground);
    if (!ground) {
        return;
    }
    if (!tn_pose_equal(ground->pose, state->ground_pose)) {
        const tn_quat turn = turn_between(state->ground_pose, ground->pose);
        const tn_quat yaw = tn_quat_normalize((tn_quat){0, 0, turn.z, turn.w});
        /* A prop that rolls or tips over does not take its rider round with it. */
        const tn_quat followed = ground->kind == TN_BODY_DYNAMIC ? yaw : turn;
        displace(
            step,
            carried_by(state->ground_pose, ground->pose.position, followed, state->mover.position),
            ground->id);
        step->result->turn += tn_quat_to_turn(yaw).z / TN_RADIANS_PER_DEGREE;
        state->ground_pose = ground->pose;
    }
    state->ground_velocity = tn_add(carrying_velocity(ground, state->mover.position),
                                    footing_of(step->scene, &state->mover).belt);
}

/* Seen from the pusher, it is the actor that moves: from where the pusher would have carried it to
 * where it is. Sweeping that move finds the face that meets it, however fast or thin the pusher. */
static void give_way_to(const actor_step *step, const object *pusher)
{
    const tn_mover_state *body = &step->state->mover;
    const tn_vec3 centre = tn_add(body->position, tn_bounds_centre(body->hull.bounds));
    const tn_vec3 carried = carried_by(pusher->previous, pusher->pose.position,
                                       turn_between(pusher->previous, pusher->pose), centre);
    const tn_trace_request request = tn_trace_between(body->hull, tn_add(body->position, carried),
                                                      body->position, MASK_UNYIELDING);
    const tn_trace_hit hit = trace_object(step->scene, pusher, pusher->pose, &request);
    if (hit.fraction < 1) {
        const float depth = tn_dot(tn_sub(hit.position, body->position), hit.normal);
        displace(step, tn_scale(hit.normal, depth), pusher->id);
    }
}

void give_way(const actor_step *step)
{
    const population *all = &step->scene->now;
    const tn_mover_state *body = &step->state->mover;
    if (all->kinematics.count == 0 || is_ghost(step->state) ||
        (step->state->flags & TN_ACTOR_PLACED)) {
        return;
    }
    const tn_bounds bounds =
        tn_bounds_grow(tn_bounds_shift(body->hull.bounds, body->position), step->scene->skin);
    tn_id pushers[MOST_PUSHERS];
    const uint32_t count = collect_objects(all, bounds, is_pusher, pushers, MOST_PUSHERS);
    for (uint32_t i = 0; i < count && i < MOST_PUSHERS; i++) {
        const object *pusher = find_object(all, pushers[i]);
        if (pusher->id != body->ground && objects_collide(all, step->self, pusher)) {
            give_way_to(step, pusher);
        }
    }
}

/* What the actor is inside of: a kinematic body in motion, if there is one. Returns how fast that
 * moves there, or else 0. */
static float find_obstacle(const actor_step *step, const view *seen, tn_id *obstacle)
{
    const tn_mover_state *body = &step->state->mover;
    const tn_contact_request request = tn_contacts_at(body->hull, body->position, MASK_UNYIELDING);
    tn_contact overlaps[MOST_OVERLAPS];
    const uint32_t count = seen->world.contacts(&seen->world, &request, overlaps, MOST_OVERLAPS);
    *obstacle = count ? overlaps[0].object : TN_ID_WORLD;
    for (uint32_t i = 0; i < count; i++) {
        const object *item = find_object(&step->scene->now, overlaps[i].object);
        const float speed = item ? tn_length(velocity_at(item, overlaps[i].point)) : 0;
        if (speed > 0) {
            *obstacle = overlaps[i].object;
            return speed;
        }
    }
    return 0;
}

static bool get_clear(const actor_step *step, const view *seen, float reach)
{
    tn_mover_state *body = &step->state->mover;
    const fitting fit = {&seen->world, body->hull, step->scene->host->inch};
    return tn_world_fits(&seen->world, body->hull, body->position, TN_MASK_PLAYER) ||
           escape_overlap(&fit, reach, &body->position);
}

/* Leaves the actor where it fits in the view, or else marks it stuck or crushed. */
static void get_free(const actor_step *step, view *seen)
{
    tn_actor_state *state = step->state;
    const tn_mover_state *body = &state->mover;
    const tn_host *host = step->scene->host;
    state->flags &= ~(TN_ACTOR_STUCK | TN_ACTOR_CRUSHED);
    if (is_ghost(state) ||
        tn_world_fits(&seen->world, body->hull, body->position, TN_MASK_PLAYER)) {
        return;
    }
    /* A body that is closing on the actor squeezes it out only as far as it moves itself. Any more
     * would pop the actor out beside or above what ought to crush it. */
    tn_id obstacle = TN_ID_NONE;
    const float closing = find_obstacle(step, seen, &obstacle);
    const float reach =
        closing > 0 ? 2 * closing * host->dt + host->inch : ESCAPE_REACH * hull_width(body->hull);

    /* An actor that was put into a prop gets out. A prop that came into the actor must leave. */
    if (!(state->flags & TN_ACTOR_PLACED)) {
        view_make_room(seen, body->hull, body->position, TN_CONTENTS_PROP, body->ground);
    }
    if (get_clear(step, seen, reach)) {
        return;
    }
    view_make_room(seen, body->hull, body->position, MASK_YIELDING, TN_ID_NONE);
    if ((seen->displaced_count > 0 || seen->buried) && get_clear(step, seen, reach)) {
        return;
    }
    if (!tn_world_fits(&seen->world, body->hull, body->position, MASK_UNYIELDING)) {
        state->flags |= closing > 0 ? TN_ACTOR_CRUSHED : TN_ACTOR_STUCK;
        step->result->obstacle = obstacle;
    }
}

/* A mover stops dead at whatever it meets. Behind something that is moving away it would stutter,
 * catching up and stopping again, so it gets back as much of that speed as the obstacle has. */
static void keep_pace(const actor_step *step)
{
    tn_mover_state *body = &step->state->mover;
    const tn_move_result *move = &step->result->move;
    for (uint32_t i = 0; i < move->bump_count && i < TN_MOST_BUMPS; i++) {
        const tn_bump *bump = &move->bumps[i];
        const object *obstacle = find_object(&step->scene->now, bump->object);
        if (!obstacle || fabsf(bump->normal.z) >= WALL_COSINE) {
            continue;
        }
        const tn_vec3 ahead = tn_normalize(tn_vec(-bump->normal.x, -bump->normal.y, 0));
        const tn_vec3 receding =
            tn_sub(carrying_velocity(obstacle, body->position), step->state->ground_velocity);
        const float pace = tn_min(tn_dot(receding, ahead), bump->speed);
        const float shortfall = pace - tn_max(tn_dot(body->velocity, ahead), 0);
        if (shortfall > 0) {
            body->velocity = tn_add_scaled(body->velocity, ahead, shortfall);
        }
    }
}

/* The mover's velocity is relative to its ground, so new ground means another velocity for the same
 * motion: a jump keeps the speed of the platform that it left. */
static void change_ground(const actor_step *step, tn_id old_ground, tn_vec3 old_belt)
{
    tn_actor_state *state = step->state;
    const object *ground = find_object(&step->scene->now, state->mover.ground);
    const tn_vec3 belt = ground || step->scene->has_belts
                             ? footing_of(step->scene, &state->mover).belt
                             : tn_vec(0, 0, 0);
    const tn_vec3 carrying = tn_add(carrying_velocity(ground, state->mover.position), belt);
    if (state->mover.ground != old_ground || !tn_vec_equal(belt, old_belt)) {
        tn_vec3 gained = tn_sub(state->ground_velocity, carrying);
        gained.z = state->mover.ground == TN_ID_NONE ? gained.z : 0;
        state->mover.velocity = tn_add(state->mover.velocity, gained);
    }
    state->ground_velocity = carrying;
    state->ground_pose = ground ? ground->pose : tn_pose_at(tn_vec(0, 0, 0));
}

/* What the mover is told. */
typedef struct order {
    tn_command command;
    float slip;
} order;

static void call_mover(const actor_step *step, const view *seen, const order *given)
{
    const actor *character = step->self->actor;
    const tn_move_request request = {.size = sizeof request,
                                     .dt = step->scene->host->dt,
                                     .settings = character->settings,
                                     .world = &seen->world,
                                     .command = given->command,
                                     .gravity_scale = step->state->gravity_scale,
                                     .slip = given->slip,
                                     .gravity = step->scene->now.gravity,
                                     .events = step->listener ? &step->listener->events : NULL,
                                     .actor = step->self->id};
    const tn_mover *mover = character->mover->table;
    mover->move(mover, &request, &step->state->mover, &step->result->move);
}

/* An actor with nothing against it almost always fits where it is, so it moves first and finds out
 * on the way. Returns false, with the state as it was, if it has to be freed first. */
static bool move_on_trust(const actor_step *step, lookout *watching, const order *given)
{
    tn_mover_state *body = &step->state->mover;
    const quad feet = quad_load(&body->position);
    if (is_ghost(step->state) ||
        (step->state->flags & (TN_ACTOR_PLACED | TN_ACTOR_STUCK | TN_ACTOR_CRUSHED)) ||
        !is_clear_of_objects(&watching->seen,
                             quad_box_swept(quad_box_load(&body->hull.bounds), feet, feet))) {
        return false;
    }
    const tn_mover_state before = *body;
    const uint32_t events_before = step->scene->event_list.count;
    lookout_begin(watching, body->hull, body->position);
    call_mover(step, &watching->seen, given);
    if (lookout_fits(watching)) {
        return true;
    }
    *body = before;
    if (step->listener) {
        retract_events(step->listener, events_before);
    }
    return false;
}

static void get_free_and_move(const actor_step *step, view *seen, const order *given)
{
    tn_actor_state *state = step->state;
    get_free(step, seen);
    const tn_vec3 start = state->mover.position;
    call_mover(step, seen, given);
    /* A trapped actor stays put, but its mover has run so that it can duck or turn ghost. */
    if ((state->flags & (TN_ACTOR_STUCK | TN_ACTOR_CRUSHED)) && !is_ghost(state)) {
        state->mover.position = start;
        state->mover.velocity = tn_vec(0, 0, 0);
        step->result->move = (tn_move_result){0};
    }
}

void obey_command(const actor_step *step, const tn_command *command)
{
    const tn_host *host = step->scene->host;
    tn_actor_state *state = step->state;
    const tn_mover_state *body = &state->mover;
    const bool was_ghost = is_ghost(state);
    const tn_id old_ground = body->ground;
    const footing underfoot = footing_of(step->scene, body);
    const order given = {*command, underfoot.slip};
    if (length_squared(underfoot.belt) > 0) {
        displace(step, tn_scale(underfoot.belt, host->dt), TN_ID_NONE);
    }

    lookout watching;
    view *seen = &watching.seen;
    view_begin(seen, step->scene, step->self);
    const tn_vec3 reach = tn_add_scaled(tn_scale(NEIGHBOURHOOD_INCHES, host->inch),
                                        tn_vec_abs(body->velocity), host->dt);
    view_learn_neighbourhood(
        seen, (tn_bounds){tn_add(body->hull.bounds.min, tn_sub(body->position, reach)),
                          tn_add(body->hull.bounds.max, tn_add(body->position, reach))});
    if (!move_on_trust(step, &watching, &given)) {
        get_free_and_move(step, seen, &given);
    }
    state->flags &= ~TN_ACTOR_PLACED;
    if (was_ghost != is_ghost(state)) {
        get_free(step, seen);
    }
    keep_pace(step);
    change_ground(step, old_ground, underfoot.belt);
}

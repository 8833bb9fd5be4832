#include "step.h"

#include "bodies.h"
#include "forces.h"
#include "lodging.h"
#include "move.h"
#include "neighbours.h"
#include "surfaces.h"
#include "touches.h"

/* Drag never quite stops a body, and denormal numbers are slow. */
static const float STOPPED_METRES_A_SECOND = 1e-5f;

enum {
    PREFETCH_SLOTS = 4
};

static void move_kinematic(body_world *world, body *item)
{
    placement *place = placement_of(world, item);
    const tn_bounds before = bounds_of(item);
    const tn_pose start = place->pose;
    set_pose(world, item, place->other);
    place->other = start;
    place->way = tn_bounds_merge(before, bounds_of(item));
    claim(world, item, place->way);
}

static float share_kept(float loss_a_second, float dt)
{
    return tn_max(1 - loss_a_second * dt, 0);
}

/* The velocity after a step of ground drag. */
static tn_vec3 drag_on_ground(const body_world *world, const body *item, tn_vec3 velocity)
{
    touch *ground = ground_touch(world, item);
    const traction under =
        ground && has_surfaces(world) ? traction_on(world, item, ground) : (traction){.grip = 1};
    const tn_vec3 at_rest =
        tn_add(tn_scale(world->up, tn_dot(velocity, world->up)), unlocked(item, under.belt));
    const tn_vec3 slip = tn_sub(velocity, at_rest);
    const float stopped = STOPPED_METRES_A_SECOND * world->host->metre;
    const bool slides = tn_dot(slip, slip) > stopped * stopped;
    const float kept = slides ? share_kept(under.grip * item->ground_drag, world->dt) : 0;
    if (ground && slides) {
        add_impulse(ground, item, tn_scale(slip, (kept - 1) / item->inverse_mass));
    }
    return tn_add_scaled(at_rest, slip, kept);
}

static void accelerate(const body_world *world, body *item)
{
    const tn_vec3 up = world->up;
    tn_vec3 velocity = tn_add_scaled(item->velocity, up, -item->lift);
    velocity = tn_add_scaled(velocity, acceleration_of(world, item), world->dt);
    velocity = tn_scale(velocity, share_kept(item->damping, world->dt));
    if (item->grounded && item->ground_drag > 0) {
        velocity = drag_on_ground(world, item, velocity);
    }
    const float square = tn_dot(velocity, velocity);
    if (!(square <= item->max_speed * item->max_speed)) {
        velocity = tn_limit(made_finite(world, velocity), item->max_speed);
    } else if (square == 0) {
        velocity = tn_vec(0, 0, 0);
    }
    item->velocity = unlocked(item, tn_add_scaled(velocity, up, item->lift));
}

static void begin_turn(body_world *world, body *item)
{
    const bool first = item->progress == WAITING;
    if (first) {
        item->spent = unlocked(item, tn_scale(world->up, item->lift));
        if (item->calm == 0 || !stays_lodged(world, item)) {
            accelerate(world, item);
        }
        if (fly(world, item)) {
            item->progress = MOVED;
            return;
        }
    }
    item->progress = MOVING;
    world->turns.items[world->turns.count++] = tn_id_slot(item->id);
    if (first) {
        get_free(world, item);
    }
}

/* Whatever is in a body's way goes before it. So a queue moves from its front, a stack settles from
 * its bottom, and nothing is hit where it no longer is. */
static void take_turn(body_world *world, body *first)
{
    begin_turn(world, first);
    while (world->turns.count > 0) {
        body *item = &world->bodies.items[world->turns.items[world->turns.count - 1]];
        body *ahead = slide(world, item);
        if (ahead) {
            begin_turn(world, ahead);
        } else {
            item->progress = MOVED;
            world->turns.count--;
            if (item->shoves == 0) {
                world->movers.items[world->movers.count++] = tn_id_slot(item->id);
            }
        }
    }
}

static void find_ground(body_world *world, body *item)
{
    const touch *contact = item->first_touch != NO_INDEX ? ground_touch(world, item) : NULL;
    const body *ground = contact ? partner_in(world, contact, item) : NULL;
    const body *carrier = is_dynamic(ground) ? find_body(world, ground->carrier) : ground;
    const bool rides = carrier && carrier->kind == TN_BODY_KINEMATIC;
    item->grounded = contact;
    item->carrier = rides ? carrier->id : TN_ID_NONE;
    item->lift = rides ? tn_dot(travel_at(world, carrier, item->centre), world->up) / world->dt : 0;
    world->has_riders |= rides;
}

/* Also makes it ready for the next step. */
static void report_motion(body_world *world, body *item)
{
    world->motions.items[world->motions.count++] =
        (tn_motion){.id = item->id,
                    .pose = tn_pose_at(tn_sub(item->centre, item->offset)),
                    .velocity = item->velocity};
    item->force = item->carried = tn_vec(0, 0, 0);
    item->progress = WAITING;
    item->shoves = 0;
    item->jolts = item->jolts & JOLTED_NOW ? JOLTED_BEFORE : 0;
    item->time_left = 1;
    item->last_touch = item->first_touch;
    item->first_touch = NO_INDEX;
}

#define FOR_DYNAMIC(item, world)                                                                   \
    for (body * (item) = (world)->bodies.items,                                                    \
                *end = (item) ? (item) + (world)->bodies.count : NULL;                             \
         (item) != end; (item)++)                                                                  \
        if ((item)->id && is_dynamic(item))

tn_status step_world(body_world *world, const tn_step_request *request, tn_step_report *report,
                     tn_error *error)
{
    const tn_status status = check_heaps(world, error);
    if (status != TN_OK) {
        return status;
    }
    const tn_vec3 up = tn_normalize(tn_sub(tn_vec(0, 0, 0), request->gravity));
    world->up = tn_dot(up, up) > 0 ? up : tn_vec(0, 0, 1);
    world->gravity = request->gravity;
    world->dt = request->dt;
    world->level_surfaces = request->surfaces;
    world->motions.count = world->changes.count = world->movers.count = 0;
    world->impacts.count = world->hits.count = 0;
    world->out_of_memory = false;
    link_touches(world);

    for (uint32_t i = 0; i < world->travellers.count; i++) {
        move_kinematic(world, &world->bodies.items[world->travellers.items[i]]);
    }
    if (world->has_riders) {
        FOR_DYNAMIC(item, world)
        {
            carry(world, item);
        }
    }
    FOR_DYNAMIC(item, world)
    {
        if (item->progress == WAITING) {
            prefetch_neighbours(world, tn_id_slot(item->id) + PREFETCH_SLOTS);
            take_turn(world, item);
        }
    }
    review_touches(world);
    pass_burdens_down(world);
    world->level_surfaces = NULL;

    world->has_riders = false;
    FOR_DYNAMIC(item, world)
    {
        find_ground(world, item);
        if (item->first_touch != NO_INDEX || item->calm > 0) {
            update_lodging(world, item);
        }
        report_motion(world, item);
    }
    while (world->travellers.count > 0) {
        world->bodies.items[world->travellers.items[--world->travellers.count]].travels = false;
    }
    *report = (tn_step_report){world->motions.items, world->changes.items, world->motions.count,
                               world->changes.count};
    return world->out_of_memory ? tn_fail_memory(error) : TN_OK;
}

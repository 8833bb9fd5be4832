/* Takes the cars through the scene, a tick at a time. */
#include "car.h"

/* Of cars that wait for the one in front to move first. Further back in so dense a queue, a car
 * may lose part of a tick's travel, but no speed. */
enum {
    LONGEST_QUEUE = 64
};

static bool is_held_at_edge(const struct fleet *fleet, const struct car *car)
{
    return tn_body_read(fleet->scene.bodies, car->id).flags & TN_OBJECT_OUT_OF_RANGE;
}

/* Everything up to the velocity at which it means to go in this tick. */
static void work_controls(const struct fleet *fleet, struct car *car)
{
    const tn_host *host = fleet->scene.host;
    const tn_bodies *bodies = fleet->scene.bodies;
    const tn_body body = tn_body_definition(bodies, car->id);
    /* Somebody has set its velocity or kicked it. */
    if (!tn_vec_equal(body.velocity, car->velocity)) {
        limit_speed(car, tn_dot(body.velocity, tn_bearing_forward(body.facing, 0)));
        car->skid = tn_vec(0, 0, 0);
    }
    /* Or the scene would move it too, and through anything. */
    bodies->set_velocity(bodies, car->id, tn_vec(0, 0, 0), tn_vec(0, 0, 0));

    car->last_speed = car->speed;
    car->drive = run_pedals(car, host->dt, host->metre);
    if (is_held_at_edge(fleet, car)) {
        car->speed = 0;
        car->skid = tn_vec(0, 0, 0);
    }
    car->skid = tn_limit(car->skid, tn_max(tn_length(car->skid) - car->model.grip * host->dt, 0));
    const float facing = body.facing + steering_rate(car) * host->dt;
    bodies->face(bodies, car->id, facing, body.pitch);
    car->velocity = tn_add_scaled(car->skid, tn_bearing_forward(facing, 0), car->speed);
    car->has_moved = false;
    for (meeting *entry = car->meetings; entry != car->meetings + MOST_MEETINGS; entry++) {
        entry->time_left = tn_max(entry->time_left - host->dt, 0);
    }
}

static void count_distance(const struct fleet *fleet, struct car *car, tn_vec3 moved)
{
    const float distance = fabsf(tn_dot(moved, forward_of(fleet, car)));
    car->odometer += distance;
    burn_fuel(car, distance / fleet->scene.host->metre);
}

/* At 100 km a float moves in steps of 8 mm, so what a move loses to rounding is added to the next
 * (Kahan's summation). */
static tn_vec3 rounded_move(const struct fleet *fleet, struct car *car, tn_vec3 move)
{
    const tn_vec3 position = tn_body_position(fleet->scene.bodies, car->id);
    const tn_vec3 wanted = tn_add(move, car->remainder);
    const tn_vec3 rounded = tn_sub(tn_add(position, wanted), position);
    car->remainder = tn_sub(wanted, rounded);
    return rounded;
}

/* What is in its way in this tick, loose bodies apart. */
static tn_trace_hit look_ahead(const struct fleet *fleet, const struct car *car)
{
    const tn_vec3 centre = tn_body_position(fleet->scene.bodies, car->id);
    if (tn_vec_equal(car->velocity, tn_vec(0, 0, 0))) {
        return tn_trace_miss(centre);
    }
    const tn_host *host = fleet->scene.host;
    const float radius = car->model.radius - TN_SKIN_INCHES * host->inch;
    const tn_vec3 end = tn_add(centre, tn_add_scaled(car->remainder, car->velocity, host->dt));
    return tn_world_trace(fleet->scene.queries->view_of(fleet->scene.queries, car->id),
                          tn_hull_sphere(tn_max(radius, 0)), centre, end,
                          TN_MASK_SOLID & ~TN_CONTENTS_PROP);
}

static tn_status move_car(const struct fleet *fleet, struct car *car, tn_error *error)
{
    const tn_vec3 exact = tn_scale(car->velocity, fleet->scene.host->dt);
    const tn_vec3 move = rounded_move(fleet, car, exact);
    const tn_walk_result result = body_move(&fleet->scene, car->id, move, true);
    count_distance(fleet, car, result.blocked ? result.moved : exact);
    if (result.status != TN_OK) {
        return tn_fail_memory(error);
    }
    if (!result.blocked) {
        car->freedom = tn_vec_equal(move, tn_vec(0, 0, 0)) ? car->freedom : 1;
        return TN_OK;
    }
    return stands_fast(fleet, result.obstacle)
               ? hit_wall(fleet, car, &result, error)
               : hit_body(fleet, car, result.obstacle, result.normal, error);
}

/* A car that is in the way moves first. Otherwise one that follows closely would run into where the
 * other was a tick ago. */
static tn_status roll(const struct fleet *fleet, struct car *car, int queue, tn_error *error)
{
    car->has_moved = true;
    tn_status status = TN_OK;
    tn_trace_hit hit = look_ahead(fleet, car);
    for (struct car *ahead = NULL; status == TN_OK && queue < LONGEST_QUEUE &&
                                   (ahead = find_car(fleet, hit.object)) && !ahead->has_moved;
         hit = look_ahead(fleet, car)) {
        status = roll(fleet, ahead, queue + 1, error);
    }
    const float time = hit.fraction * fleet->scene.host->dt;
    status = status == TN_OK ? meet_loose_bodies(fleet, car, time, error) : status;
    return status == TN_OK ? move_car(fleet, car, error) : status;
}

static tn_status change_gear(const struct fleet *fleet, struct car *car, tn_error *error)
{
    const int32_t gear = car->gear;
    shift_gears(car, car->drive, fleet->scene.host->metre);
    tn_event event = tn_event_between(TN_EVENT_GEAR_CHANGED, car->id, TN_ID_NONE);
    event.detail = "gear";
    event.number = (float)car->gear;
    return car->gear == gear ? TN_OK
                             : fleet->scene.events->raise(fleet->scene.events, &event, error);
}

static void forget_lost_cars(struct fleet *fleet)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < fleet->cars.count; i++) {
        if (tn_body_read(fleet->scene.bodies, fleet->cars.items[i].id).kind == TN_BODY_KINEMATIC) {
            fleet->cars.items[kept++] = fleet->cars.items[i];
        }
    }
    fleet->cars.count = kept;
}

static tn_status drive_cars(struct fleet *fleet, tn_error *error)
{
    forget_lost_cars(fleet);
    struct car *cars = fleet->cars.items;
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < fleet->cars.count && status == TN_OK; i++) {
        status = weigh_body(fleet, &cars[i], error); /* a restore may have changed its model */
        work_controls(fleet, &cars[i]);
    }
    for (uint32_t i = 0; i < fleet->cars.count && status == TN_OK; i++) {
        status = cars[i].has_moved ? TN_OK : roll(fleet, &cars[i], 0, error);
    }
    for (uint32_t i = 0; i < fleet->cars.count && status == TN_OK; i++) {
        status = change_gear(fleet, &cars[i], error);
    }
    return status;
}

/* Cars move before the scene's kinematic bodies do, and show their velocity after that. */
static tn_status tick(const tn_system *system, const tn_tick *now, tn_error *error)
{
    struct fleet *fleet = system->self;
    if (now->phase == TN_PHASE_KINEMATIC) {
        return drive_cars(fleet, error);
    }
    forget_lost_cars(fleet);
    for (uint32_t i = 0; i < fleet->cars.count; i++) {
        const struct car *car = &fleet->cars.items[i];
        tn_body_set_velocity(fleet->scene.bodies, car->id, car->velocity);
    }
    return TN_OK;
}

tn_system system_table(struct fleet *fleet)
{
    return (tn_system){sizeof(tn_system), TN_PHASE_KINEMATIC | TN_PHASE_FORCES, fleet, tick};
}

/* Springs, bump stops and tyres, solved together as impulses on the chassis (Erin Catto's
 * sequential impulses and soft constraints). Each looks at the velocity that the tick will end
 * with, which is what makes a stiff spring stable and lets a tyre hold still on a
 * slope. */
#include "running_gear.h"

#define SWEEPS 3
#define SWEEPS_WITH_STOPS 8

/* Slower than this, with forces that cancel this well, a vehicle is at rest. */
#define REST_METRES_A_SECOND 0.001f
#define REST_METRES_A_SECOND_SQUARED 0.02f

static inline void push(chassis *body, const row *line, float impulse)
{
    body->velocity = tn_add_scaled(body->velocity, line->direction, impulse * body->inverse_mass);
    body->spin = tn_add_scaled(body->spin, line->response, impulse);
}

/* Raises or lowers an impulse that has been applied in part. */
static inline void set_impulse(chassis *body, const row *line, float *impulse, float total)
{
    push(body, line, total - *impulse);
    *impulse = total;
}

static void solve_spring(chassis *body, tyre *wheel)
{
    const row *line = &wheel->normal;
    const float owed = wheel->preload -
                       wheel->stiffness * (row_speed(body, line) - wheel->first_speed) -
                       wheel->spring;
    set_impulse(body, line, &wheel->spring,
                tn_clamp(wheel->spring + owed / (1 + wheel->stiffness * line->give),
                         wheel->least_spring, wheel->most_spring));
}

static void solve_stop(chassis *body, stop_row *limit)
{
    const float speed = row_speed(body, &limit->line) + limit->prop_give * limit->impulse;
    const float owed = (limit->stop->least_speed - speed) / (limit->line.give + limit->prop_give);
    set_impulse(body, &limit->line, &limit->impulse, tn_max(limit->impulse + owed, 0));
    if (limit->loaded) {
        limit->loaded->stop = limit->impulse;
    }
}

/* Each direction asks for the impulse that stops its sliding, and they share one circle of grip. A
 * prop gives way to whatever is added to the last tick's impulse. */
static void solve_grip(chassis *body, tyre *wheel, float side_grip)
{
    wheel_state *state = wheel->state;
    const float grip = wheel->friction * (wheel->spring + wheel->stop);
    float along = 0;
    float across = 0;
    if (grip > 0) {
        const float rolling =
            row_speed(body, &wheel->along) + wheel->prop_give * (state->along - wheel->first_along);
        along = tn_clamp(state->along - rolling / (wheel->along.give + wheel->prop_give),
                         wheel->least_along, wheel->most_along);
        const float softness = wheel->creep / grip;
        const float sliding = row_speed(body, &wheel->across) + softness * state->across +
                              wheel->prop_give * (state->across - wheel->first_across);
        across = state->across - sliding / (wheel->across.give + softness + wheel->prop_give);
        /* Limited by itself first, or a slide would leave the engine none of the circle. */
        across = wheel->creep > 0 || side_grip < 1
                     ? tn_clamp(across, -side_grip * grip, side_grip * grip)
                     : across;
        const float asked = sqrtf(along * along + across * across);
        const float granted = asked > grip ? grip / asked : 1;
        along *= granted;
        across *= granted;
    }
    set_impulse(body, &wheel->along, &state->along, along);
    set_impulse(body, &wheel->across, &state->across, across);
}

static void solve(const ride *moment, const intent *wish, chassis *body, running_gear *gear)
{
    tyre *const tyres_end = gear->tyres + gear->tyre_count;
    for (tyre *wheel = gear->tyres; wheel != tyres_end; wheel++) {
        set_impulse(body, &wheel->normal, &wheel->spring,
                    tn_clamp(wheel->preload, -wheel->most_spring, wheel->most_spring));
        push(body, &wheel->along, wheel->state->along);
        push(body, &wheel->across, wheel->state->across);
    }
    const tn_vec3 yaw_axis = tn_unrotate(moment->object.pose.rotation, moment->normal);
    const float yaw_rate = wish->yaw_rate + moment->ground_yaw_rate;
    const float most_help = wish->yaw_help * moment->owner->host->dt;
    float help = 0;
    for (int sweep = gear->stop_count ? SWEEPS_WITH_STOPS : SWEEPS; sweep > 0; sweep--) {
        const float helped =
            tn_clamp(help + yaw_rate - tn_dot(body->spin, yaw_axis), -most_help, most_help);
        body->spin = tn_add_scaled(body->spin, yaw_axis, helped - help);
        help = helped;
        for (tyre *wheel = gear->tyres; wheel != tyres_end; wheel++) {
            solve_spring(body, wheel);
        }
        for (uint32_t i = 0; i < gear->stop_count; i++) {
            solve_stop(body, &gear->stops[i]);
        }
        for (tyre *wheel = gear->tyres; wheel != tyres_end; wheel++) {
            solve_grip(body, wheel, wish->side_grip);
        }
    }
}

/* Of its fastest point, roughly. */
static float pace_of(const ride *moment, tn_vec3 velocity, tn_vec3 spin)
{
    return tn_length(velocity) + tn_length(spin) * moment->kart->built->wheelbase / 2;
}

/* Any impulse wakes a body, so one whose forces cancel is given none. */
static bool come_to_rest(const ride *moment, const chassis *before, const chassis *after)
{
    const tn_host *host = moment->owner->host;
    const float pace = pace_of(moment, before->velocity, before->spin);
    const float change = pace_of(moment, tn_sub(after->velocity, before->velocity),
                                 tn_sub(after->spin, before->spin));
    if (pace > REST_METRES_A_SECOND * host->metre ||
        change > REST_METRES_A_SECOND_SQUARED * host->metre * host->dt) {
        return false;
    }
    if (pace > 0) {
        const tn_vec3 none = {0, 0, 0};
        moment->owner->bodies->set_velocity(moment->owner->bodies, moment->kart->id, none, none);
    }
    return true;
}

/* Of the velocity, in the world's frame, from all that does not act through the wheels. */
static tn_vec3 free_change(const ride *moment, const intent *wish)
{
    const float dt = moment->owner->host->dt;
    tn_vec3 change = tn_scale(tn_add_scaled(moment->gravity, moment->course, wish->thrust), dt);
    if (wish->swerve != 0) {
        const tn_vec3 velocity = moment->object.velocity;
        const tn_quat turn = tn_quat_from_turn(tn_scale(moment->sky, wish->swerve * dt));
        change = tn_add(change, tn_sub(tn_rotate(turn, velocity), velocity));
    }
    return tn_add_scaled(change, moment->normal, wish->hop);
}

/* Step 12. Adding the change keeps the rounding of the two frames out of a steady velocity. */
static void push_chassis(ride *moment, const chassis *before, const chassis *after)
{
    tn_object *object = &moment->object;
    const tn_quat rotation = object->pose.rotation;
    object->velocity =
        tn_add(object->velocity, tn_rotate(rotation, tn_sub(after->velocity, before->velocity)));
    object->spin = tn_add(object->spin, tn_rotate(rotation, tn_sub(after->spin, before->spin)));
    moment->owner->bodies->set_velocity(moment->owner->bodies, object->id, object->velocity,
                                        object->spin);
}

void apply_forces(ride *moment, const intent *wish)
{
    vehicle *kart = moment->kart;
    const float dt = moment->owner->host->dt;
    const tn_quat rotation = moment->object.pose.rotation;
    const tn_vec3 inertia = moment->body.inertia;
    /* A bike's rider sets its roll, so nothing else may. */
    const float roll_give = kart->settings->layout == LAYOUT_BIKE ? 0 : 1 / inertia.x;
    const chassis before = {tn_unrotate(rotation, moment->object.velocity),
                            tn_unrotate(rotation, moment->object.spin), 1 / moment->body.mass,
                            tn_vec(roll_give, 1 / inertia.y, 1 / inertia.z)};
    running_gear gear;
    prepare_gear(moment, wish, &before, &gear);

    chassis after = before;
    after.velocity = tn_add(after.velocity, tn_unrotate(rotation, free_change(moment, wish)));
    after.spin = wish->spin;
    solve(moment, wish, &after, &gear);
    balance_energy(moment, &gear, &before, &after);
    finish_gear(moment, wish, &after, &gear);

    kart->now.resting = come_to_rest(moment, &before, &after);
    if (kart->now.resting) {
        return;
    }
    push_chassis(moment, &before, &after);
    for (wheel_state *wheel = kart->now.wheels;
         wheel != kart->now.wheels + kart->built->wheel_count; wheel++) {
        wheel->roll = tn_angle_wrap(wheel->roll + wheel->roll_rate * dt);
    }
}

/* Springs, bump stops and tyres, solved together as impulses on the chassis (Erin Catto's
 * sequential impulses and soft constraints). Each looks at the velocity that the tick will end
 * with, which is what makes a stiff spring stable and lets a tyre hold still on a
 * slope. All vectors here are in the chassis's frame. */
#include "wheel.h"

#define SWEEPS 3

/* In radians: the slip angle at which a rolling tyre gives all its grip. */
#define PEAK_SLIP 0.07f

/* A bottomed-out wheel pushes the chassis clear no faster than this, so that it does not hop. */
#define PUSH_OUT_METRES_A_SECOND 0.5f

/* A ball that is pushed at its rim gives way 3.5 times as much as at its centre. */
#define PROP_GIVE 3.5f

/* So that a can under a tyre is not fired across the level. */
#define PROP_METRES_A_SECOND_SQUARED 300.0f

/* Slower than this, with forces that cancel this well, a vehicle is at rest. */
#define REST_METRES_A_SECOND 0.001f
#define REST_METRES_A_SECOND_SQUARED 0.02f

typedef struct chassis {
    tn_vec3 velocity, spin;
    float inverse_mass;
    tn_vec3 inverse_inertia;
} chassis;

/* One direction in which impulses act at one point. */
typedef struct row {
    tn_vec3 direction;
    tn_vec3 jacobian; /* the angular Jacobian */
    tn_vec3 response; /* and the spin that this gives */
    float give;       /* the change in the row's speed from a unit impulse */
    float ground_speed;
} row;

typedef struct tyre {
    wheel_state *state;
    row normal, along, across;
    float spring, stop; /* the two impulses along the normal, so far */
    float preload;      /* the spring's impulse if the speed along the normal stays as it was */
    float first_speed;
    float stiffness; /* how much the impulse falls as that speed rises */
    float least_spring, most_spring;
    float stop_speed; /* the lowest speed along the normal that the bump stop allows */
    float friction;
    float least_along, most_along;
    float creep; /* the speed across at which the tyre gives all its grip */
    float prop_give, first_along, first_across;
} tyre;

static tn_vec3 multiply_parts(tn_vec3 a, tn_vec3 b)
{
    return tn_vec(a.x * b.x, a.y * b.y, a.z * b.z);
}

static row row_at(const chassis *body, tn_vec3 arm, tn_vec3 direction, tn_vec3 ground_velocity)
{
    const tn_vec3 jacobian = tn_cross(arm, direction);
    const tn_vec3 response = multiply_parts(jacobian, body->inverse_inertia);
    return (row){direction, jacobian, response, body->inverse_mass + tn_dot(jacobian, response),
                 tn_dot(ground_velocity, direction)};
}

static inline float row_speed(const chassis *body, const row *line)
{
    return tn_dot(body->velocity, line->direction) + tn_dot(body->spin, line->jacobian) -
           line->ground_speed;
}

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

/* Ackermann's geometry: every wheel rolls around one centre, on the line of the rear axle. */
static tn_vec3 rolling_direction(const ride *moment, const mount *wheel, const intent *wish,
                                 tn_vec3 normal)
{
    const tn_vec3 left = tn_normalize(tn_cross(normal, tn_vec(1, 0, 0)));
    const tn_vec3 ahead = tn_cross(left, normal);
    if (!wheel->steers) {
        return ahead;
    }
    return tn_normalize(tn_add_scaled(tn_scale(ahead, 1 - wish->curvature * wheel->top.y), left,
                                      wish->curvature * moment->kart->built->wheelbase));
}

/* With travel left, the stop lets the wheel close just that much. A kerb's edge has a normal that
 * leans toward the vehicle, but it ends at once, so only the fall along the axis counts there. */
static float stop_speed(const ride *moment, const suspension *found, float speed_along_normal)
{
    const tn_host *host = moment->owner->host;
    const float gap = found->room * -tn_dot(found->axis, found->ground.normal);
    if (gap <= 0) {
        return tn_min(-gap / host->dt, PUSH_OUT_METRES_A_SECOND * host->metre);
    }
    const tn_vec3 hub_velocity = tn_add(
        moment->object.velocity, tn_cross(moment->object.spin, tn_sub(found->top, moment->centre)));
    const float rising = tn_dot(tn_sub(found->ground.velocity, hub_velocity), found->axis);
    return tn_min(speed_along_normal - rising, 0) - gap / host->dt;
}

static tyre prepare_tyre(const ride *moment, const intent *wish, const chassis *body,
                         uint32_t index, float share_of_load)
{
    const vehicle *kart = moment->kart;
    const mount *wheel = &kart->built->mounts[index];
    const suspension *found = &moment->wheels[index];
    const tn_quat rotation = moment->object.pose.rotation;
    const float dt = moment->owner->host->dt;
    const float to_impulse = kart->settings->mass * dt;
    const float prop_mass = moment->prop_mass[index];

    const tn_vec3 arm = tn_unrotate(rotation, tn_sub(found->ground.point, moment->centre));
    const tn_vec3 normal = tn_unrotate(rotation, found->ground.normal);
    const tn_vec3 ground_velocity = tn_unrotate(rotation, found->ground.velocity);
    const tn_vec3 along = rolling_direction(moment, wheel, wish, normal);
    const float drive = wish->drive * share_of_load * to_impulse;
    const float brake = isinf(wish->brake) ? wish->brake : wish->brake * share_of_load * to_impulse;
    tyre result = {
        .state = &moment->kart->now.wheels[index],
        .normal = row_at(body, arm, normal, ground_velocity),
        .along = row_at(body, arm, along, ground_velocity),
        .across = row_at(body, arm, tn_cross(normal, along), ground_velocity),
        .preload = found->lift * to_impulse,
        /* Half of the implicit step's, as in the trapezoidal rule: enough for any stiffness. */
        .stiffness = (wheel->damping + wheel->spring * dt) / 2 * to_impulse,
        .least_spring = prop_mass > 0 ? 0 : -INFINITY,
        .most_spring = kart->settings->max_lift * to_impulse,
        .friction = moment->friction[index],
        .least_along = drive - brake,
        .most_along = drive + brake,
        .prop_give = prop_mass > 0 ? PROP_GIVE * (float)moment->down / prop_mass : 0};
    result.first_speed = row_speed(body, &result.normal);
    result.stop_speed = stop_speed(moment, found, result.first_speed);
    result.creep = isinf(brake) ? 0 : PEAK_SLIP * fabsf(row_speed(body, &result.along));
    result.first_along = result.state->along;
    result.first_across = result.state->across;
    return result;
}

static uint32_t prepare_tyres(const ride *moment, const intent *wish, const chassis *body,
                              tyre *tyres)
{
    const uint32_t wheel_count = moment->kart->built->wheel_count;
    /* Drive and brake are shared by load, so that no tyre runs out of grip before the others. */
    float load = 0;
    for (uint32_t i = 0; i < wheel_count; i++) {
        load += tn_max(moment->wheels[i].lift, 0);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < wheel_count; i++) {
        if (moment->wheels[i].ground.object) {
            const float share =
                load > 0 ? tn_max(moment->wheels[i].lift, 0) / load : 1 / (float)moment->down;
            tyres[count++] = prepare_tyre(moment, wish, body, i, share);
        }
    }
    return count;
}

static void solve_suspension(chassis *body, tyre *wheel)
{
    const row *line = &wheel->normal;
    const float speed = row_speed(body, line);
    const float owed =
        wheel->preload - wheel->stiffness * (speed - wheel->first_speed) - wheel->spring;
    const float spring = tn_clamp(wheel->spring + owed / (1 + wheel->stiffness * line->give),
                                  wheel->least_spring, wheel->most_spring);
    const float sprung_speed = speed + (spring - wheel->spring) * line->give;
    const float stop = tn_max(wheel->stop + (wheel->stop_speed - sprung_speed) / line->give, 0);
    push(body, line, spring - wheel->spring + stop - wheel->stop);
    wheel->spring = spring;
    wheel->stop = stop;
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
        across = wheel->creep > 0 ? tn_clamp(across, -side_grip * grip, side_grip * grip) : across;
        const float asked = sqrtf(along * along + across * across);
        const float granted = asked > grip ? grip / asked : 1;
        along *= granted;
        across *= granted;
    }
    set_impulse(body, &wheel->along, &state->along, along);
    set_impulse(body, &wheel->across, &state->across, across);
}

static void solve(const ride *moment, const intent *wish, chassis *body, tyre *tyres,
                  uint32_t count)
{
    for (tyre *wheel = tyres; wheel != tyres + count; wheel++) {
        set_impulse(body, &wheel->normal, &wheel->spring,
                    tn_clamp(wheel->preload, -wheel->most_spring, wheel->most_spring));
        push(body, &wheel->along, wheel->state->along);
        push(body, &wheel->across, wheel->state->across);
    }
    const tn_vec3 yaw_axis = tn_unrotate(moment->object.pose.rotation, moment->normal);
    const float most_help = wish->yaw_help * moment->owner->host->dt;
    float help = 0;
    for (int sweep = 0; sweep < SWEEPS && count > 0; sweep++) {
        const float helped =
            tn_clamp(help + wish->yaw_rate - tn_dot(body->spin, yaw_axis), -most_help, most_help);
        body->spin = tn_add_scaled(body->spin, yaw_axis, helped - help);
        help = helped;
        for (uint32_t i = 0; i < count; i++) {
            solve_suspension(body, &tyres[i]);
        }
        for (uint32_t i = 0; i < count; i++) {
            solve_grip(body, &tyres[i], wish->side_grip);
        }
    }
}

/* As a force, which the solver can weigh against whatever holds the prop up. */
static void press_on_prop(const ride *moment, const tyre *wheel)
{
    const tn_bodies *bodies = moment->owner->bodies;
    const tn_host *host = moment->owner->host;
    const wheel_state *state = wheel->state;
    const tn_body prop = tn_body_definition(bodies, state->ground);
    tn_vec3 impulse = tn_scale(wheel->normal.direction, wheel->spring + wheel->stop);
    impulse = tn_add_scaled(impulse, wheel->along.direction, state->along);
    impulse = tn_add_scaled(impulse, wheel->across.direction, state->across);
    const tn_vec3 force =
        tn_limit(tn_scale(tn_rotate(moment->object.pose.rotation, impulse), -1 / host->dt),
                 prop.mass * PROP_METRES_A_SECOND_SQUARED * host->metre);
    const tn_vec3 arm = tn_sub(state->point, tn_pose_apply(prop.pose, prop.centre));
    bodies->add_force(bodies, state->ground, force, tn_cross(arm, force));
}

static void finish_tyre(const ride *moment, const intent *wish, const chassis *body,
                        const tyre *wheel)
{
    wheel_state *state = wheel->state;
    const float radius = moment->kart->built->mounts[state - moment->kart->now.wheels].radius;
    const float speed = row_speed(body, &wheel->along);
    state->load = (wheel->spring + wheel->stop) / moment->owner->host->dt;
    state->slip_along = isinf(wish->brake) ? speed : 0;
    state->slip_across = row_speed(body, &wheel->across);
    state->roll_rate = (speed - state->slip_along) / radius / TN_RADIANS_PER_DEGREE;
    if (wheel->prop_give > 0) {
        press_on_prop(moment, wheel);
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

/* Step 12. One impulse beside the centre gives the turn, and one at the centre the rest. */
static void push_chassis(const ride *moment, const chassis *before, const chassis *after)
{
    const tn_bodies *bodies = moment->owner->bodies;
    const tn_quat rotation = moment->object.pose.rotation;
    const tn_vec3 impulse =
        tn_rotate(rotation, tn_scale(tn_sub(after->velocity, before->velocity), moment->body.mass));
    const tn_vec3 twist = tn_rotate(
        rotation, multiply_parts(tn_sub(after->spin, before->spin), moment->body.inertia));
    const tn_vec3 any = fabsf(twist.x) < fabsf(twist.y) ? tn_vec(1, 0, 0) : tn_vec(0, 1, 0);
    const float length = moment->owner->host->metre;
    const tn_vec3 beside = tn_normalize(tn_cross(twist, any));
    const tn_vec3 turning = tn_scale(tn_cross(twist, beside), 1 / length);
    bodies->add_impulse(bodies, moment->kart->id, turning,
                        tn_add_scaled(moment->centre, beside, length));
    bodies->add_impulse(bodies, moment->kart->id, tn_sub(impulse, turning), moment->centre);
}

void apply_forces(const ride *moment, const intent *wish)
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
    tyre tyres[MOST_WHEELS];
    const uint32_t count = prepare_tyres(moment, wish, &before, tyres);

    chassis after = before;
    after.velocity = tn_add_scaled(after.velocity, tn_unrotate(rotation, moment->gravity), dt);
    after.velocity.x += wish->thrust * dt;
    after.spin = wish->spin;
    solve(moment, wish, &after, tyres, count);

    for (uint32_t i = 0; i < count; i++) {
        finish_tyre(moment, wish, &after, &tyres[i]);
    }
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

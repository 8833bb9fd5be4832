/* From a driver's controls to what the tyres and the chassis should do. This is where a vehicle
 * gets its character; forces.c then finds how much of it the grip allows. */
#include "wheel.h"

/* Below this forward speed the brake reverses. */
#define STOPPED_METRES_A_SECOND 0.2f

/* In radians a second: ground that turns any slower is taken as still. */
#define SLOWEST_DECK 0.01f

/* Below this the tyres steer it unaided, and its slip angle means little. */
#define CRAWLING_METRES_A_SECOND 2.0f

/* A carved drift asks for these shares of the grip, steering against it and into it, and may turn
 * this many times as fast as steering does. */
#define WIDEST_CARVE 0.2f
#define TIGHTEST_CARVE 0.92f
#define CARVE_TURN_RATE 1.5f

/* Across the tyres, while it pivots or swings along a wall. */
#define LOOSE_GRIP 0.05f

#define LEAST_DRIFT_GRIP 0.3f /* across the tyres, with the steering centred */
#define COUNTER_STEER 0.4f    /* the share of a drift's angle that the front wheels take back */
#define ORDINARY_SLIP_DEGREES 5.0f /* which tyres have in any hard corner */
#define SLIP_RECOVERY 5.0f         /* per second */

/* In wheelbases: the lever on which the whole grip would give the most help against a spin. */
#define YAW_HELP 0.4f

#define LEAN_RATE 8.0f     /* per second */
#define FASTEST_LEAN 2.5f  /* radians a second */
#define TIPPING 0.94f      /* the cosine of its tilt */
#define RIGHTING_GRIP 4.0f /* times `righting`, which damps it critically */

static float tangent(float degrees)
{
    const tn_sincos angle = tn_sin_cos(degrees);
    return angle.sin / angle.cos;
}

static float curvature_within(const ride *moment, float share_of_grip, float turn_rate)
{
    const vehicle *kart = moment->kart;
    const float by_lock = tangent(kart->settings->max_steer) / kart->built->wheelbase;
    const float speed = fabsf(moment->speed);
    const float sideways = tn_min(share_of_grip * moment->grip, turn_rate * speed);
    return by_lock * speed * speed > sideways ? sideways / (speed * speed) : by_lock;
}

/* Full lock asks for less as the speed rises, so that it never asks for more than the grip. */
float tightest_curvature(const ride *moment)
{
    const kart_settings *settings = moment->kart->settings;
    return curvature_within(moment, settings->cornering, settings->turn_rate);
}

static float steered_curvature(const ride *moment)
{
    const vehicle *kart = moment->kart;
    if (kart->now.drift_side == 0 || kart->settings->drift != DRIFT_CARVE) {
        return kart->now.turn * tightest_curvature(moment);
    }
    const float tightest =
        curvature_within(moment, TIGHTEST_CARVE, CARVE_TURN_RATE * kart->settings->turn_rate);
    const float widest = WIDEST_CARVE / TIGHTEST_CARVE;
    return kart->now.drift_side * tightest * (widest + (1 - widest) * drift_tightness(&kart->now));
}

float lean_of(tn_quat rotation, tn_vec3 gravity)
{
    const tn_vec3 sky =
        tn_unrotate(rotation, tn_length(gravity) > 0 ? tn_negate(gravity) : tn_vec(0, 0, 1));
    return tn_atan2(sky.y, sky.z);
}

void turn_steering(vehicle *kart, float dt)
{
    const float most = kart->settings->steer_rate * dt;
    kart->now.turn =
        tn_clamp(-kart->now.controls.steer, kart->now.turn - most, kart->now.turn + most);
}

/* Fades to nothing at the top speed. Beyond that it is a drag, with or without throttle. */
static float engine_pull(const kart_settings *settings, float pedal, float speed, float top_speed)
{
    const float share = tn_max(speed, 0) / top_speed;
    const float pull = settings->acceleration * (1 - share * share);
    return pull > 0 ? pedal * pull : tn_max(pull, -settings->braking);
}

/* Left to roll freely, a vehicle would wander off a turning deck. */
static bool is_parked_on_turning_ground(const ride *moment)
{
    const tn_vec3 carried = tn_sub(moment->object.velocity, moment->velocity);
    return fabsf(moment->ground_yaw_rate) > SLOWEST_DECK &&
           fabsf(moment->speed) <
               tn_length(carried) + STOPPED_METRES_A_SECOND * moment->owner->host->metre;
}

static void work_pedals(const ride *moment, intent *wish)
{
    const kart_settings *settings = moment->kart->settings;
    const vehicle_state *now = &moment->kart->now;
    const tn_controls *controls = &now->controls;
    const bool drives_on =
        now->drift_side != 0 || (settings->hop_height > 0 && controls->throttle > 0);
    if (controls->handbrake && !drives_on) {
        wish->brake = INFINITY;
        return;
    }
    const float stopped = STOPPED_METRES_A_SECOND * moment->owner->host->metre;
    if (controls->brake > 0 && controls->throttle == 0 && moment->speed < stopped) {
        wish->drive = -engine_pull(settings, controls->brake, -moment->speed,
                                   settings->reverse_speed * moment->surface_speed);
        return;
    }
    const float top_speed =
        settings->top_speed * (now->boost > 0 ? settings->boost_speed : moment->surface_speed);
    wish->drive = engine_pull(settings, controls->throttle, moment->speed, top_speed);
    wish->brake = controls->brake * settings->braking;
    if (controls->throttle == 0 && now->boost == 0 && is_parked_on_turning_ground(moment)) {
        wish->brake = settings->braking;
    } else if (controls->throttle == 0) {
        wish->brake += settings->rolling_resistance;
    }
    if (now->boost > 0 && moment->down && controls->brake == 0) {
        const float missing = (top_speed - moment->speed) / moment->owner->host->dt;
        wish->thrust = tn_clamp(missing, 0, settings->boost_acceleration);
    }
}

/* In degrees, at the rear axle: positive when it travels to the left of its course. */
static float slip_angle(const ride *moment)
{
    const float behind = moment->kart->built->rear_x - moment->body.centre.x;
    const tn_vec3 spin =
        tn_add_scaled(moment->object.spin, moment->normal, -moment->ground_yaw_rate);
    const tn_vec3 rear = tn_add_scaled(moment->velocity, tn_cross(spin, moment->forward), behind);
    return tn_atan2(tn_dot(rear, tn_cross(moment->normal, moment->course)), moment->speed);
}

/* Turns it at this rate whatever the tyres would do. */
static void force_turn(intent *wish, float yaw_rate)
{
    wish->yaw_rate = yaw_rate;
    wish->yaw_help = INFINITY;
    wish->side_grip = LOOSE_GRIP;
}

/* Returns the rate at which its path should turn. */
static float work_steering(const ride *moment, intent *wish)
{
    const vehicle *kart = moment->kart;
    const kart_settings *settings = kart->settings;
    const float turn = kart->now.turn;
    wish->curvature = steered_curvature(moment);
    wish->side_grip = 1;
    float path_rate = moment->speed * wish->curvature;
    float swing = 0;
    if (swing_along_wall(moment, &swing)) {
        force_turn(wish, swing);
        return 0;
    }
    if (!moment->down) {
        wish->swerve = turn * settings->air_steer;
        wish->yaw_rate = wish->swerve + wish->drift_rate;
        wish->yaw_help = settings->air_steer > 0 ? INFINITY : 0;
        return path_rate / 2;
    }
    if (isinf(wish->brake)) {
        return 0;
    }
    if (fabsf(moment->speed) < CRAWLING_METRES_A_SECOND * moment->owner->host->metre) {
        const float pivot = turn * kart->now.controls.throttle * settings->pivot_rate;
        if (fabsf(pivot) > fabsf(path_rate)) {
            force_turn(wish, pivot);
        }
        return path_rate;
    }
    wish->yaw_help = settings->stability * YAW_HELP * moment->grip * kart->built->wheelbase *
                     moment->body.mass / moment->body.inertia.z;
    /* In reverse the rear axle leads, and turning less would only make it slide the more. */
    if (moment->speed < 0) {
        wish->yaw_rate = path_rate;
        return path_rate;
    }
    const float slip = slip_angle(moment);
    float wanted_slip = tn_clamp(slip, -ORDINARY_SLIP_DEGREES, ORDINARY_SLIP_DEGREES);
    if (kart->now.drift_side != 0 && settings->drift == DRIFT_SLIDE) {
        /* The tyres slide and so give all their grip, where steering alone keeps some in hand. */
        wanted_slip = -turn * settings->drift_angle;
        wish->side_grip = tn_max(fabsf(turn), LEAST_DRIFT_GRIP);
        wish->curvature += COUNTER_STEER * slip * TN_RADIANS_PER_DEGREE / kart->built->wheelbase;
        path_rate = turn * moment->grip / tn_length(moment->velocity);
    }
    wish->curvature += wish->drift_rate / moment->speed;
    wish->yaw_rate =
        path_rate + wish->drift_rate + SLIP_RECOVERY * (slip - wanted_slip) * TN_RADIANS_PER_DEGREE;
    return path_rate;
}

/* A rider leans until weight and cornering together point at the tyres. */
static float roll_to_balance(const ride *moment, float path_rate)
{
    const float most = moment->kart->settings->max_lean;
    const float wanted =
        tn_clamp(tn_atan2(-moment->speed * path_rate, tn_length(moment->gravity)), -most, most);
    const float missing = wanted - lean_of(moment->object.pose.rotation, moment->gravity);
    const float rate = tn_min(LEAN_RATE, 1 / moment->owner->host->dt);
    return tn_clamp(rate * missing * TN_RADIANS_PER_DEGREE, -FASTEST_LEAN, FASTEST_LEAN);
}

/* In the air, or tipping over on the wheels of one side or end, the spin eases toward the one that
 * would bring it level. */
static tn_vec3 spin_to_level(const ride *moment)
{
    if (moment->down == moment->kart->built->wheel_count ||
        (moment->down && tn_dot(moment->upright, moment->normal) > TIPPING)) {
        return moment->object.spin;
    }
    const float rate = moment->kart->settings->righting;
    const tn_vec3 wanted = tn_scale(tn_cross(moment->up, moment->normal), rate);
    const float pull = RIGHTING_GRIP * rate * moment->owner->host->dt;
    return tn_lerp(moment->object.spin, wanted, pull / (1 + pull));
}

void read_controls(const ride *moment, intent *wish)
{
    vehicle *kart = moment->kart;
    work_pedals(moment, wish);
    const float path_rate = work_steering(moment, wish);
    kart->now.steer_angle =
        tn_atan2(wish->curvature * kart->built->wheelbase, 1) - kart->now.drift_angle;
    wish->spin = tn_unrotate(moment->object.pose.rotation, spin_to_level(moment));
    if (kart->settings->layout == LAYOUT_BIKE) {
        wish->spin.x = roll_to_balance(moment, path_rate);
    }
}

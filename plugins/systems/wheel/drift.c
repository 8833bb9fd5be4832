/* What the handbrake does at speed: the hop, the drift, and the boost that a drift earns. */
#include "wheel.h"

#define LEAST_DRIFT_STEER 0.1f

/* For this long after a hop the dampers do not pull it back down. */
#define HOP_SECONDS 0.15f

/* Steering against a carved drift leaves this share of its angle, and of its rate of charge. */
#define WIDEST_ANGLE 0.6f
#define SLOWEST_CHARGE 0.4f
#define ANGLE_EASING 6.0f /* per second */
#define STRAIGHT_DEGREES 0.01f

float drift_tightness(const vehicle_state *now)
{
    return (1 + now->drift_side * now->turn) / 2;
}

uint32_t drift_level(const vehicle_state *now)
{
    return (uint32_t)now->drift_charge;
}

static bool is_fast_enough(const ride *moment)
{
    return moment->speed > moment->kart->settings->drift_speed;
}

static tn_status hop(const ride *moment, intent *wish, tn_error *error)
{
    const vehicle *kart = moment->kart;
    vehicle_state *now = &moment->kart->now;
    const bool pressed = now->controls.handbrake && !now->handbrake_was_on;
    now->handbrake_was_on = now->controls.handbrake;
    now->hop_time = tn_max(now->hop_time - moment->owner->host->dt, 0);
    if (!pressed || kart->settings->hop_height == 0 || !moment->down || now->hop_time > 0 ||
        !(now->controls.throttle > 0 || is_fast_enough(moment))) {
        return TN_OK;
    }
    now->hop_time = HOP_SECONDS;
    wish->hop = sqrtf(2 * tn_length(moment->gravity) * kart->settings->hop_height);
    const tn_event event = tn_event_between(TN_EVENT_JUMPED, kart->id, first_ground(now)->ground);
    return raise_event(moment, &event, error);
}

static tn_status charge(const ride *moment, tn_error *error)
{
    const kart_settings *settings = moment->kart->settings;
    vehicle_state *now = &moment->kart->now;
    if (settings->drift_boost == 0 || !moment->down || (moment->contents & TN_CONTENTS_OFF_ROAD)) {
        return TN_OK;
    }
    const uint32_t level = drift_level(now);
    const float pace = SLOWEST_CHARGE + (1 - SLOWEST_CHARGE) * drift_tightness(now);
    now->drift_charge =
        tn_min(now->drift_charge + pace * moment->owner->host->dt / settings->drift_charge,
               HIGHEST_DRIFT_LEVEL);
    tn_event event = tn_event_between(TN_EVENT_DRIFT_CHARGED, moment->kart->id, TN_ID_NONE);
    event.detail = "level";
    event.number = (float)drift_level(now);
    return drift_level(now) > level ? raise_event(moment, &event, error) : TN_OK;
}

/* Returns the rate, in radians a second. */
static float ease_drift_angle(const ride *moment)
{
    const kart_settings *settings = moment->kart->settings;
    vehicle_state *now = &moment->kart->now;
    const float dt = moment->owner->host->dt;
    const float share = WIDEST_ANGLE + (1 - WIDEST_ANGLE) * drift_tightness(now);
    const float wanted =
        settings->drift == DRIFT_CARVE ? now->drift_side * share * settings->drift_angle : 0;
    const float missing = wanted - now->drift_angle;
    const float change =
        fabsf(missing) < STRAIGHT_DEGREES ? missing : missing * tn_min(ANGLE_EASING * dt, 1);
    now->drift_angle += change;
    return change * TN_RADIANS_PER_DEGREE / dt;
}

/* Steering with the handbrake on and the throttle down starts a drift, which then outlasts the
 * steering's passing through the centre. Only letting go of the handbrake cashes in its charge. */
tn_status work_handbrake(const ride *moment, intent *wish, tn_error *error)
{
    vehicle_state *now = &moment->kart->now;
    const tn_controls *controls = &now->controls;
    tn_status status = hop(moment, wish, error);
    if (!controls->handbrake || controls->throttle == 0 || !is_fast_enough(moment)) {
        const float earned = (float)drift_level(now) * moment->kart->settings->drift_boost;
        status =
            status == TN_OK && !controls->handbrake ? start_boost(moment, earned, error) : status;
        now->drift_side = now->drift_charge = 0;
    } else if (now->drift_side != 0) {
        status = status == TN_OK ? charge(moment, error) : status;
    } else if (fabsf(controls->steer) >= LEAST_DRIFT_STEER) {
        now->drift_side = copysignf(1, -controls->steer);
    }
    wish->drift_rate = ease_drift_angle(moment);
    return status;
}

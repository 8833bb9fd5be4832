/* Progress along a route, and a driver who follows it. */
#include "wheel.h"

/* The driver aims at the point of the route that is this far ahead. */
#define AIM_METRES 3.0f
#define AIM_SECONDS 0.3f

/* The time in which the pedals would make up an error in speed. */
#define PEDAL_SECONDS 0.15f

/* The least speed that it plans on. Any slower and the brake would reverse. */
#define SLOWEST_METRES_A_SECOND 2.0f

tn_status count_laps(const ride *moment, tn_error *error)
{
    const vehicle *kart = moment->kart;
    vehicle_state *now = &moment->kart->now;
    if (!route_is_past(kart->line, now->waypoint,
                       on_route_map(moment->owner, moment->object.pose.position))) {
        return TN_OK;
    }
    const bool at_finish = now->waypoint == 0;
    now->waypoint = route_after(kart->line, now->waypoint);
    now->waypoints_passed++;
    if (!at_finish) {
        return TN_OK;
    }
    /* From a grid behind the finish, the first crossing only starts the clock. */
    const bool is_lap = 2 * now->waypoints_passed > kart->line->count;
    tn_event event = tn_event_between(TN_EVENT_LAP, kart->id, TN_ID_NONE);
    event.detail = "seconds";
    event.number = (float)now->lap_ticks * moment->owner->host->dt;
    now->laps += is_lap;
    now->lap_ticks = now->waypoints_passed = 0;
    /* A respawn behind the finish must not earn the lap again. */
    now->safe[0].waypoints_passed = now->safe[1].waypoints_passed = 0;
    return is_lap ? raise_event(moment, &event, error) : TN_OK;
}

static tn_vec3 point_ahead(const ride *moment, float distance)
{
    const route *line = moment->kart->line;
    uint32_t index = moment->kart->now.waypoint;
    float reached =
        route_left_to(line, index, on_route_map(moment->owner, moment->object.pose.position));
    for (uint32_t i = 0; i < line->count && reached < distance; i++) {
        index = route_after(line, index);
        reached += line->points[index].length;
    }
    return tn_add_scaled(line->points[index].position, line->points[index].direction,
                         distance - reached);
}

/* Pure pursuit: the arc that leaves along the heading and passes through a point ahead. */
static float steer_toward_route(const ride *moment)
{
    const float distance =
        AIM_METRES * moment->owner->host->metre + AIM_SECONDS * tn_max(moment->speed, 0);
    tn_vec3 aim = tn_sub(point_ahead(moment, distance),
                         on_route_map(moment->owner, moment->object.pose.position));
    aim.z = 0;
    const tn_vec3 right = tn_normalize(tn_cross(moment->forward, tn_vec(0, 0, 1)));
    const float aside = tn_dot(aim, right);
    const float at_full_lock = tightest_curvature(moment) * tn_dot(aim, aim) / 2;
    if (tn_dot(aim, moment->forward) < 0 || fabsf(aside) >= at_full_lock) {
        return aside < 0 ? -1 : 1;
    }
    return aside / at_full_lock;
}

/* The fastest from which it can still brake for every corner ahead. */
static float safe_speed(const ride *moment)
{
    const kart_settings *settings = moment->kart->settings;
    const route *line = moment->kart->line;
    const float cornering = settings->pace * tn_min(settings->cornering, 1) * moment->grip;
    const float braking = settings->pace * tn_min(settings->braking, moment->grip);
    const float fastest = settings->top_speed * settings->boost_speed;
    uint32_t index = moment->kart->now.waypoint;
    float distance =
        route_left_to(line, index, on_route_map(moment->owner, moment->object.pose.position));
    float squared = fastest * fastest;
    for (uint32_t i = 0; i < line->count && 2 * braking * distance < squared; i++) {
        const float curvature = line->points[index].curvature;
        if (curvature > 0) {
            /* The driver turns in before the waypoint, and must have slowed by then. */
            const float lead =
                tn_min(line->points[index].length, 2 * AIM_METRES * moment->owner->host->metre);
            const float turning = settings->pace * settings->turn_rate / curvature;
            const float in_corner = tn_min(cornering / curvature, turning * turning);
            squared = tn_min(squared, in_corner + 2 * braking * tn_max(distance - lead, 0));
        }
        index = route_after(line, index);
        distance += line->points[index].length;
    }
    return tn_max(sqrtf(squared), SLOWEST_METRES_A_SECOND * moment->owner->host->metre);
}

static float pedal_for(float wanted, float most)
{
    return wanted <= 0 ? 0 : wanted < most ? wanted / most : 1;
}

tn_controls follow_route(const ride *moment)
{
    const kart_settings *settings = moment->kart->settings;
    const float wanted = (safe_speed(moment) - moment->speed) / PEDAL_SECONDS;
    return (tn_controls){.throttle = pedal_for(wanted, settings->acceleration),
                         .brake = pedal_for(-wanted, settings->braking),
                         .steer = steer_toward_route(moment)};
}

/* What a vehicle hits that the solver cannot deal with: props that pass under the chassis and meet
 * a wheel, and actors, which to a solver are posts. Each shares momentum with it by their masses.
 */
#include "wheel.h"

/* Meeting something again within this time is still the same collision. */
#define MEETING_SECONDS 0.25f

/* What is struck faster than this is thrown, and a prop bounces by at least this share of the
 * closing speed. */
#define BOUNCING_METRES_A_SECOND 1.0f
#define LEAST_BOUNCE 0.3f

/* The tangent of the angle at which it is thrown upward, so that the vehicle is pressed down. */
#define LOFT 0.15f

/* The share of the vehicle's mass that rises with a wheel. */
#define UNSPRUNG_MASS 0.03f

/* Sines of the slope at which a wheel meets a prop. Below the first it only rolls over it, and
 * above the second it does not climb a small one. */
#define LEAST_STRIKE 0.35f
#define SQUARE_STRIKE 0.85f

/* A prop that reaches this far above the chassis's underside is left to it, unless it is litter. */
#define OVERLAP_METRES 0.05f

/* An actor is kept this far from the chassis, and thrown aside at least at this tangent. */
#define CLEARANCE_METRES 0.03f
#define LEAST_SIDEWAYS 0.7f
#define SLOWEST_SHOVE_METRES_A_SECOND 0.02f

enum {
    MOST_STRIKES = 4 /* for a wheel in a tick */
};

typedef struct blow {
    tn_id other;
    tn_vec3 point;
    tn_vec3 direction; /* level and unit, away from the vehicle */
    tn_vec3 velocity;  /* the other's */
    float give; /* the change in the closing speed from a unit impulse, the vehicle's apart */
    float bounciness;
} blow;

static tn_vec3 levelled(const ride *moment, tn_vec3 vector)
{
    return tn_add_scaled(vector, moment->sky, -tn_dot(vector, moment->sky));
}

static tn_status end_meeting(const ride *moment, meeting *entry, tn_error *error)
{
    const tn_event event =
        tn_event_between(TN_EVENT_COLLISION_ENDED, moment->kart->id, entry->other);
    const bool exists = entry->other && tn_body_read(moment->owner->bodies, entry->other).id;
    *entry = (meeting){TN_ID_NONE, 0};
    return exists ? raise_event(moment, &event, error) : TN_OK;
}

static tn_status note_meeting(const ride *moment, const blow *hit, float closing, tn_vec3 impulse,
                              tn_error *error)
{
    meeting *entry = meeting_for(moment->kart->now.meetings, hit->other);
    tn_status status = TN_OK;
    if (!meeting_is_with(entry, hit->other)) {
        tn_event event = tn_event_between(TN_EVENT_COLLISION_STARTED, moment->kart->id, hit->other);
        event.point = hit->point;
        event.normal = tn_negate(hit->direction);
        event.speed = closing;
        status = end_meeting(moment, entry, error);
        const tn_events *events = moment->owner->events;
        status = status == TN_OK ? events->raise_impact(events, &event, tn_length(impulse), error)
                                 : status;
    }
    *entry = (meeting){hit->other, MEETING_SECONDS};
    return status;
}

/* Gives the vehicle its share at the centre of mass, so that litter cannot trip it, and returns the
 * impulse on the other. */
static tn_vec3 exchange_momentum(ride *moment, const blow *hit)
{
    const tn_bodies *bodies = moment->owner->bodies;
    const tn_vec3 relative = tn_sub(moment->object.velocity, hit->velocity);
    const bool bounces =
        tn_dot(relative, hit->direction) > BOUNCING_METRES_A_SECOND * moment->owner->host->metre;
    const tn_vec3 direction =
        tn_normalize(tn_add_scaled(hit->direction, moment->sky, bounces ? LOFT : 0));
    const float rebound = bounces ? 1 + hit->bounciness : 1;
    const float closing = tn_max(tn_dot(relative, direction), 0);
    const tn_vec3 impulse =
        tn_scale(direction, rebound * closing / (hit->give + 1 / moment->body.mass));
    moment->object.velocity =
        tn_add_scaled(moment->object.velocity, impulse, -1 / moment->body.mass);
    bodies->set_velocity(bodies, moment->kart->id, moment->object.velocity, moment->object.spin);
    return impulse;
}

/* The wheel can also give way upward, so it sends a light prop flying and climbs a heavy one. Only
 * litter and what it meets squarely are struck again and again; the springs and tyres see to the
 * rest. */
static tn_status strike_prop(ride *moment, const neighbours *near, const tn_contact *touch,
                             tn_error *error)
{
    const tn_bodies *bodies = moment->owner->bodies;
    const tn_vec3 level = levelled(moment, touch->normal);
    const float sine = tn_length(level);
    const tn_vec3 direction = tn_normalize(tn_negate(level));
    const float closing = tn_dot(tn_sub(moment->object.velocity, touch->velocity), direction);
    const float steepness = tn_length(tn_cross(touch->normal, moment->upright));
    if (tn_min(sine, steepness) < LEAST_STRIKE ||
        closing < SLOWEST_SHOVE_METRES_A_SECOND * moment->owner->host->metre) {
        return TN_OK;
    }
    const tn_body prop = tn_body_definition(bodies, touch->object);
    const bool is_square = sine > SQUARE_STRIKE && is_small_prop(moment, touch->object);
    const float climbing =
        is_square ? 0 : (1 - sine * sine) / (sine * sine * UNSPRUNG_MASS * moment->body.mass);
    const tn_vec3 centre = tn_pose_apply(prop.pose, prop.centre);
    const tn_vec3 arm = levelled(moment, tn_sub(touch->point, centre));
    const tn_vec3 twist = tn_cross(arm, direction);
    const tn_vec3 local = tn_unrotate(prop.pose.rotation, twist);
    const float turning = local.x * local.x / prop.inertia.x + local.y * local.y / prop.inertia.y +
                          local.z * local.z / prop.inertia.z;
    const blow hit = {touch->object,
                      touch->point,
                      direction,
                      tn_add(prop.velocity, tn_cross(prop.spin, arm)),
                      1 / prop.mass + turning + climbing,
                      tn_max(tn_set_or(prop.bounciness, 0), LEAST_BOUNCE)};
    bool strikes = is_square ||
                   !meeting_is_with(meeting_for(moment->kart->now.meetings, hit.other), hit.other);
    for (uint32_t i = 0; i < near->litter_count; i++) {
        strikes = strikes || near->ids[i] == hit.other;
    }
    const tn_vec3 impulse = strikes ? exchange_momentum(moment, &hit) : tn_vec(0, 0, 0);
    if (strikes) {
        const tn_vec3 flat = levelled(moment, impulse);
        bodies->add_impulse(bodies, hit.other, flat, tn_add(centre, arm));
        bodies->add_impulse(bodies, hit.other, tn_sub(impulse, flat), centre);
    }
    return note_meeting(moment, &hit, closing, impulse, error);
}

/* What the wheel overlaps, or else the first prop that it will reach in this tick. */
static bool find_prop(const ride *moment, uint32_t index, const tn_id *ignored, uint32_t count,
                      tn_contact *touch)
{
    const mount *wheel = &moment->kart->built->mounts[index];
    const tn_vec3 hub = tn_pose_apply(
        moment->object.pose,
        tn_add_scaled(wheel->top, wheel->axis, moment->kart->now.wheels[index].extension));
    const tn_world *view =
        moment->owner->queries->view_of(moment->owner->queries, moment->kart->id);
    const tn_hull hull = tn_hull_sphere(wheel->radius);
    tn_contact_request here = tn_contacts_at(hull, hub, TN_CONTENTS_PROP);
    here.filter.ignore = ignored;
    here.filter.ignore_count = count;
    if (view->contacts(view, &here, touch, 1)) {
        return true;
    }
    const tn_trace_request ahead = {
        sizeof ahead, hull, hub,
        tn_add_scaled(hub, moment->object.velocity, moment->owner->host->dt), here.filter};
    tn_trace_hit hit;
    view->trace(view, &ahead, &hit);
    *touch = (tn_contact){.point = tn_add_scaled(hit.position, hit.normal, -wheel->radius),
                          .normal = hit.normal,
                          .velocity = hit.velocity,
                          .object = hit.object};
    return hit.fraction < 1;
}

/* `ignored` has room for MOST_STRIKES more. */
static tn_status strike_with_wheel(ride *moment, const neighbours *near, uint32_t index,
                                   tn_id *ignored, uint32_t count, tn_error *error)
{
    tn_status status = TN_OK;
    tn_contact touch;
    for (const uint32_t end = count + MOST_STRIKES;
         count < end && status == TN_OK && find_prop(moment, index, ignored, count, &touch);) {
        ignored[count++] = touch.object;
        status = strike_prop(moment, near, &touch, error);
    }
    return status;
}

static float extent_along(tn_bounds bounds, tn_vec3 direction)
{
    return tn_dot(tn_bounds_half(bounds), tn_vec_abs(direction));
}

/* In the chassis's frame, the gap on each axis between it and some upright bounds. */
static tn_vec3 gaps_to(const ride *moment, tn_bounds bounds, tn_vec3 offset)
{
    const tn_vec3 reach =
        tn_vec(extent_along(bounds, moment->forward), extent_along(bounds, moment->left),
               extent_along(bounds, moment->up));
    const float clearance = CLEARANCE_METRES * moment->owner->host->metre;
    return tn_sub(tn_vec_abs(offset), tn_add(tn_add(reach, tn_vec(clearance, clearance, 0)),
                                             tn_bounds_half(moment->kart->built->chassis)));
}

/* Only the level stops it. It gets free of props and of other actors by itself. */
static void shove_actor(const wheel_system *system, const tn_object *actor, tn_vec3 move)
{
    const tn_vec3 feet = actor->pose.position;
    const tn_bounds hull = tn_bounds_shift(actor->bounds, tn_negate(feet));
    const tn_trace_hit way = tn_world_trace(
        system->queries->view_of(system->queries, actor->id), tn_hull_box(hull.min, hull.max), feet,
        tn_add(feet, move), TN_CONTENTS_SOLID | TN_CONTENTS_PLAYER_CLIP);
    tn_body_set_position(system->bodies, actor->id, way.position);
}

/* An actor that the chassis would reach in this tick is thrown ahead and aside, and moved out of
 * the solver's way at once. */
static tn_status strike_actor(ride *moment, const tn_object *actor, tn_error *error)
{
    const wheel_system *system = moment->owner;
    const tn_pose pose = moment->object.pose;
    const tn_vec3 middle = tn_bounds_centre(actor->bounds);
    const tn_vec3 offset =
        tn_sub(tn_pose_unapply(pose, middle), tn_bounds_centre(moment->kart->built->chassis));
    const tn_vec3 gaps = gaps_to(moment, actor->bounds, offset);
    const tn_vec3 side = tn_scale(moment->left, offset.y < 0 ? -1 : 1);
    const bool end_on = gaps.x > gaps.y;
    const tn_vec3 face = tn_normalize(
        levelled(moment, end_on ? tn_scale(moment->forward, offset.x < 0 ? -1 : 1) : side));
    const tn_vec3 point = tn_add_scaled(middle, face, -extent_along(actor->bounds, face));
    const tn_vec3 turning = tn_cross(moment->object.spin, tn_sub(point, moment->centre));
    const tn_vec3 step = tn_scale(tn_add(moment->object.velocity, turning), system->host->dt);
    const tn_vec3 least = tn_vec_min(
        gaps, gaps_to(moment, actor->bounds, tn_sub(offset, tn_unrotate(pose.rotation, step))));
    const float gap = tn_max(gaps.x, gaps.y);
    const float slowest = SLOWEST_SHOVE_METRES_A_SECOND * system->host->metre * system->host->dt;
    if (tn_dot(step, face) < tn_max(gap, slowest) || (end_on ? least.y : least.x) > 0 ||
        least.z > 0 || actor->ground == moment->kart->id) {
        return TN_OK;
    }
    const float mass = tn_body_definition(system->bodies, actor->id).mass;
    const tn_vec3 direction =
        tn_add_scaled(face, levelled(moment, side), end_on ? LEAST_SIDEWAYS : 0);
    const blow hit = {actor->id, point, tn_normalize(direction), actor->velocity, 1 / mass, 0};
    const float closing = tn_dot(tn_sub(moment->object.velocity, actor->velocity), face);
    const tn_vec3 impulse = exchange_momentum(moment, &hit);
    tn_body_kick(system->bodies, actor->id, tn_scale(impulse, 1 / mass));

    const float shove =
        tn_dot(tn_add(moment->object.velocity, turning), face) * system->host->dt - gap;
    if (shove > 0) {
        shove_actor(system, actor, tn_scale(face, shove));
    }
    return note_meeting(moment, &hit, tn_max(closing, 0), impulse, error);
}

static bool passes_under(const ride *moment, tn_bounds bounds)
{
    const float top =
        tn_dot(tn_sub(tn_bounds_centre(bounds), moment->object.pose.position), moment->sky) +
        extent_along(bounds, moment->sky);
    return top < moment->kart->built->chassis.min.z + OVERLAP_METRES * moment->owner->host->metre;
}

tn_status strike_neighbours(ride *moment, const neighbours *near, tn_error *error)
{
    vehicle *kart = moment->kart;
    tn_status status = TN_OK;
    for (meeting *entry = kart->now.meetings;
         entry != kart->now.meetings + MOST_MEETINGS && status == TN_OK; entry++) {
        entry->time_left = tn_max(entry->time_left - moment->owner->host->dt, 0);
        status = entry->other && entry->time_left == 0 ? end_meeting(moment, entry, error) : TN_OK;
    }
    tn_id tall[MOST_NEIGHBOURS + MOST_STRIKES];
    uint32_t tall_count = 0;
    bool has_low = false;
    for (uint32_t i = 0; i < near->count && status == TN_OK; i++) {
        const tn_object other = tn_body_read(moment->owner->bodies, near->ids[i]);
        if (other.kind == TN_BODY_ACTOR) {
            status = strike_actor(moment, &other, error);
        } else if (i < near->litter_count ||
                   (other.kind == TN_BODY_DYNAMIC && passes_under(moment, other.bounds))) {
            has_low = true;
        } else {
            tall[tall_count++] = other.id;
        }
    }
    for (uint32_t i = 0; i < kart->built->wheel_count && has_low && status == TN_OK; i++) {
        status = strike_with_wheel(moment, near, i, tall, tall_count, error);
    }
    return status;
}

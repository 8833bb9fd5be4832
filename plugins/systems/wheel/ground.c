/* What is around a vehicle and under its wheels. */
#include <tenon/nearest.h>

#include "common/level/track_surface.h"
#include "wheel.h"

/* A prop is litter up to this share of the vehicle's mass, and this many wheel radii across. */
#define LITTER_MASS 0.05f
#define LITTER_SIZE 3.0f

#define KICKED_METRES_A_SECOND 2.0f
#define TUMBLING_METRES_A_SECOND 1.0f

static void learn_material(const wheel_system *system, wheel_state *wheel, const char *material)
{
    const size_t longest = sizeof wheel->material - 1;
    if (strncmp(wheel->material, material, longest) == 0) {
        return;
    }
    (void)snprintf(wheel->material, sizeof wheel->material, "%.*s", (int)longest, material);
    const track_surface *known = track_surface_named(material);
    wheel->surface_speed = known->speed;
    wheel->surface_grip = known->grip;
    wheel->surface_contents = known->contents & TN_MASK_TRACK;
    for (uint32_t i = 0; i < system->surfaces.count; i++) {
        const surface_settings *chosen = system->surfaces.items[i]->values;
        if (tn_same_name(system->surfaces.items[i]->name, material)) {
            wheel->surface_speed = tn_set_or(chosen->speed, known->speed);
            wheel->surface_grip = tn_set_or(chosen->grip, known->grip);
            wheel->surface_contents |= chosen->boost ? TN_CONTENTS_BOOST : 0;
        }
    }
}

static void note_contact(const wheel_system *system, wheel_state *wheel, const suspension *found)
{
    if (wheel->ground != found->ground.object) {
        wheel->along = wheel->across = 0;
    }
    wheel->extension = found->extension;
    wheel->ground = found->ground.object;
    wheel->point = found->ground.point;
    wheel->normal = found->ground.normal;
    wheel->load = wheel->slip_along = wheel->slip_across = 0;
    wheel->contents = 0;
    if (wheel->ground) {
        learn_material(system, wheel, found->ground.material);
        wheel->contents = found->ground.contents | wheel->surface_contents;
    }
}

/* In a tick the chassis goes straight. At the velocity of a turning deck it would leave along the
 * tangent, so the tyres aim for this much more, which takes it along the chord. */
static tn_vec3 chord_correction(const ride *moment, const tn_body *deck)
{
    const float dt = moment->owner->host->dt;
    const bool has_moved = deck->kind == TN_BODY_KINEMATIC;
    const tn_vec3 pivot = has_moved ? deck->pose.position : tn_pose_apply(deck->pose, deck->centre);
    const tn_vec3 around = tn_cross(deck->spin, tn_sub(moment->centre, pivot));
    return tn_cross(deck->spin,
                    tn_add_scaled(tn_scale(around, dt / 2), deck->velocity, has_moved ? dt : 0));
}

/* Neighbouring wheels mostly stand on the same thing, which is then looked up once. */
static footing footing_of(const ride *moment, const tn_contact *ground, const footing *last)
{
    if (last->object == ground->object && last->material == ground->material) {
        return *last;
    }
    const wheel_system *system = moment->owner;
    const tn_surface surface = tn_surface_of(system->materials, ground->object, ground->material);
    footing result = {.object = ground->object,
                      .material = ground->material,
                      .friction = surface.friction / TN_USUAL_FRICTION,
                      .rolling_resistance = surface.rolling_resistance};
    if (ground->object != TN_ID_WORLD) {
        const tn_body body = tn_body_definition(system->bodies, ground->object);
        result.prop_mass = body.kind == TN_BODY_DYNAMIC ? body.mass : 0;
        /* A deck turns the vehicle with it, and a spinning pebble must not. */
        if (!is_small_prop(moment, ground->object)) {
            result.spin = body.spin;
            result.chord = chord_correction(moment, &body);
        }
    }
    return result;
}

/* Bounds grow as a prop tumbles, so the longest side of a box of its inertia counts too. */
static float width_of(const tn_object *object, const tn_body *body)
{
    const tn_vec3 half = tn_bounds_half(object->bounds);
    const tn_vec3 inertia = body->inertia;
    const float least = tn_min(inertia.x, tn_min(inertia.y, inertia.z));
    const float side = sqrtf(6 * (inertia.x + inertia.y + inertia.z - 2 * least) / body->mass);
    return tn_min(side, 2 * tn_max(half.x, tn_max(half.y, half.z)));
}

bool is_small_prop(const ride *moment, tn_id id)
{
    if (id == TN_ID_WORLD) {
        return false;
    }
    const tn_object object = tn_body_read(moment->owner->bodies, id);
    if (object.kind != TN_BODY_DYNAMIC) {
        return false;
    }
    const tn_body body = tn_body_definition(moment->owner->bodies, id);
    return width_of(&object, &body) < SHORTEST_RAMP * moment->kart->built->wheelbase;
}

/* A small prop on the move is a bump under the wheel, and nothing to push off from. */
static bool is_tumbling(const ride *moment, const tn_contact *ground)
{
    return (ground->contents & TN_CONTENTS_PROP) &&
           tn_length(ground->velocity) > TUMBLING_METRES_A_SECOND * moment->owner->host->metre &&
           is_small_prop(moment, ground->object);
}

static void sum_up_ground(ride *moment)
{
    const vehicle *kart = moment->kart;
    tn_vec3 velocity = {0, 0, 0};
    tn_vec3 spin = {0, 0, 0};
    float friction = 0;
    footing under = {.object = TN_ID_NONE};
    for (uint32_t i = 0; i < kart->built->wheel_count; i++) {
        const wheel_state *wheel = &kart->now.wheels[i];
        tn_contact *ground = &moment->wheels[i].ground;
        if (!wheel->ground) {
            continue;
        }
        moment->footings[i] = under = footing_of(moment, ground, &under);
        moment->footings[i].friction *= kart->settings->friction * wheel->surface_grip;
        ground->velocity = tn_add(ground->velocity, under.chord);
        if (is_tumbling(moment, ground)) {
            moment->footings[i].friction = 0;
            ground->normal = moment->sky;
            ground->velocity = tn_vec(0, 0, 0);
        }
        friction += moment->footings[i].friction;
        velocity = tn_add(velocity, ground->velocity);
        spin = tn_add(spin, moment->footings[i].spin);
        moment->normal = tn_add(moment->normal, ground->normal);
        moment->surface_speed = moment->down++ ? tn_min(moment->surface_speed, wheel->surface_speed)
                                               : wheel->surface_speed;
        moment->contents |= wheel->contents;
    }
    const float share = moment->down ? 1 / (float)moment->down : 0;
    moment->normal = moment->down ? tn_normalize(moment->normal) : moment->sky;
    moment->ground_yaw_rate = share * tn_dot(spin, moment->normal);
    moment->velocity = tn_add_scaled(moment->object.velocity, velocity, -share);
    moment->course =
        kart->now.drift_angle == 0
            ? moment->forward
            : tn_rotate(tn_quat_about(moment->normal, -kart->now.drift_angle), moment->forward);
    moment->speed = tn_dot(moment->velocity, moment->course);
    moment->grip =
        (moment->down ? friction * share : kart->settings->friction) * tn_length(moment->gravity);
}

/* A light board can be a ramp or a bridge, until a wheel has struck it and it has given way. */
static bool is_litter(const ride *moment, const tn_object *object)
{
    vehicle *kart = moment->kart;
    if (object->kind != TN_BODY_DYNAMIC) {
        return false;
    }
    const bool is_kicked =
        meeting_is_with(meeting_for(kart->now.meetings, object->id), object->id) &&
        tn_length(tn_cross(object->velocity, moment->sky)) >
            KICKED_METRES_A_SECOND * moment->owner->host->metre;
    const tn_body body = tn_body_definition(moment->owner->bodies, object->id);
    return body.mass < LITTER_MASS * moment->body.mass &&
           (is_kicked || width_of(object, &body) < LITTER_SIZE * kart->built->mounts[0].radius);
}

/* One look for bodies spares each wheel its own, on the many ticks when there are none. */
void find_neighbours(const ride *moment, neighbours *near)
{
    const tn_queries *queries = moment->owner->queries;
    const tn_bodies *bodies = moment->owner->bodies;
    const tn_id self = moment->kart->id;
    const tn_bounds here = tn_pose_bounds(moment->object.pose, moment->kart->built->reach);
    const tn_vec3 ahead = tn_scale(moment->object.velocity, foresight_of(moment->owner->host));
    const uint32_t found = queries->in_bounds(
        queries, tn_bounds_merge(here, tn_bounds_shift(here, ahead)), near->ids, MOST_NEIGHBOURS);
    near->count = near->litter_count = 0;
    for (uint32_t i = 0; i < found && i < MOST_NEIGHBOURS; i++) {
        const tn_id id = near->ids[i];
        if (id == self || !bodies->collide(bodies, self, id)) {
            continue;
        }
        near->ids[near->count++] = id;
        const tn_object object = tn_body_read(bodies, id);
        if (is_litter(moment, &object)) {
            near->ids[near->count - 1] = near->ids[near->litter_count];
            near->ids[near->litter_count++] = id;
        }
    }
    near->are_all_listed = found <= MOST_NEIGHBOURS;
}

void feel_for_ground(ride *moment, const neighbours *near)
{
    const wheel_system *system = moment->owner;
    const tn_queries *queries = system->queries;
    vehicle *kart = moment->kart;
    const bool leans = kart->settings->layout == LAYOUT_BIKE;
    const bool alone = near->are_all_listed && near->count == near->litter_count;
    moment->probe = (suspension_tick){.world = alone ? queries->level(queries)
                                                     : queries->view_of(queries, kart->id),
                                      .litter = near->ids,
                                      .litter_count = alone ? 0 : near->litter_count,
                                      .pose = moment->object.pose,
                                      .upright = moment->upright,
                                      .lean = leans ? tn_dot(moment->left, moment->sky) : 0,
                                      .extension_speed = kart->settings->extension_speed,
                                      .dt = system->host->dt,
                                      .metre = system->host->metre,
                                      .just_placed = moment->teleported};
    for (uint32_t i = 0; i < kart->built->wheel_count; i++) {
        wheel_state *wheel = &kart->now.wheels[i];
        moment->wheels[i] =
            suspend_wheel(&moment->probe, &kart->built->mounts[i], wheel->extension);
        note_contact(system, wheel, &moment->wheels[i]);
    }
    sum_up_ground(moment);
}

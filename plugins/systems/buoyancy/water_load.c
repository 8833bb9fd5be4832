/* Archimedes' lift and the water's drag on one body, as a load.
 *
 * For a light body both are far too stiff for a tick. The load's mass makes the step an implicit
 * one, which leaves every balance of forces as it is. */
#include "buoyancy.h"
#include "common/shape/bounds.h"

/* An explicit step is good while the water's answer within it is under this share of the body's. */
static const float EXPLICIT_SHARE = 0.5f;
/* The square of a waterline's reach, over that of the body's radius of gyration. */
static const float LEVERAGE = 3;

static tn_pose about_centre(const tn_body *body, const tn_shape *shape)
{
    return (tn_pose){tn_sub(shape->offset.position, body->centre), shape->offset.rotation};
}

static float whole_volume(const tn_body *body, const tn_shape *shape)
{
    const tn_pose pose = about_centre(body, shape);
    return shape_submersion(shape, pose, (tn_plane){{0, 0, 1}, shape_bounds(shape, pose).max.z})
        .volume;
}

/* The share of its shapes' volumes that is the body's own: they may overlap, or be open meshes. */
static float solid_share(const tn_host *host, const tn_body *body)
{
    float total = 0;
    for (uint32_t i = 0; i < body->shape_count; i++) {
        if (body->shapes[i].density > 0) {
            return 1;
        }
        total += whole_volume(body, &body->shapes[i]);
    }
    return tn_min(body->mass / body->density * host->metre * host->metre * host->metre / total, 1);
}

static tn_vec3 upward(const struct buoyancy *water)
{
    const tn_vec3 gravity = water->bodies->gravity(water->bodies);
    const float pull = tn_length(gravity);
    return pull > 0 ? tn_scale(gravity, -1 / pull) : tn_vec(0, 0, 1);
}

wetness find_wetness(const struct buoyancy *water, const tn_world *view, const tn_body *body)
{
    const tn_pose frame = {tn_pose_apply(body->pose, body->centre), body->pose.rotation};
    const tn_vec3 up = upward(water);
    wetness wet = {0};
    float share = tn_unset();
    for (const tn_shape *shape = body->shapes; shape != body->shapes + body->shape_count; shape++) {
        const tn_bounds bounds = shape_bounds(shape, tn_pose_multiply(body->pose, shape->offset));
        immersion found;
        if (!find_immersion(water, view, bounds, up, &found)) {
            continue;
        }
        /* A mesh holds the water out until it is under it. */
        const bool is_solid = shape->world ? found.covers : body->shape_count > 1;
        share = is_solid && !tn_is_set(share) ? solid_share(water->host, body) : share;
        const dipping dip = {
            water, view, up, frame, shape, bounds, about_centre(body, shape), is_solid ? share : 1,
            &wet};
        const tn_plane surface = plane_within(frame, found.surface);
        if (found.is_plain) {
            add_wet_part(&dip, shape_submersion(shape, dip.pose, surface), found.around);
        } else {
            add_wet_cells(&dip, found.has_surface && !found.covers ? &surface : NULL);
        }
    }
    wet.waterline = tn_max(wet.waterline, 0); /* a dense liquid may lie on a light one */
    return wet;
}

static tn_vec3 times(tn_vec3 a, tn_vec3 b)
{
    return tn_vec(a.x * b.x, a.y * b.y, a.z * b.z);
}

static float greatest(tn_vec3 v)
{
    return tn_max(v.x, tn_max(v.y, v.z));
}

/* The speed that a force brings a body to within a tick, against a drag of linear + square * speed.
 */
static float speed_after(float mass, float speed, float force, float linear, float square, float dt)
{
    const float resistance = mass + linear * dt, momentum = mass * speed + force * dt;
    return 2 * momentum /
           (resistance + sqrtf(resistance * resistance + 4 * square * dt * momentum));
}

tn_load find_water_load(const struct buoyancy *water, const tn_body *body, const wetness *wet,
                        float dt)
{
    const buoyancy_settings *settings = water->settings;
    const float pull = tn_length(water->bodies->gravity(water->bodies));
    const tn_vec3 up = upward(water);
    const tn_quat rotation = body->pose.rotation;
    const tn_vec3 arm = tn_rotate(rotation, tn_scale(wet->moment, 1 / wet->mass));
    const tn_vec3 passing = tn_add_scaled(tn_add(body->velocity, tn_cross(body->spin, arm)),
                                          wet->momentum, -1 / wet->mass);

    /* Each is a force over a speed. */
    const float stiffness = wet->waterline * pull;
    const float still = settings->damping * wet->mass;
    const float waves =
        2 * settings->wave_damping * sqrtf(stiffness * tn_max(body->mass, wet->mass)) +
        stiffness * dt;
    const tn_vec3 bluntness = tn_scale(wet->shadow, settings->drag / 2);
    const float unbalanced = fabsf(wet->mass - body->mass * body->gravity_scale) * pull;
    const float speed =
        tn_max(tn_length(passing), speed_after(body->mass, tn_length(passing), unbalanced,
                                               still + waves, greatest(bluntness), dt));

    const tn_vec3 form = tn_rotate(rotation, times(bluntness, tn_unrotate(rotation, passing)));
    tn_vec3 force = tn_scale(up, wet->mass * pull - waves * tn_dot(passing, up));
    force = tn_add_scaled(tn_add_scaled(force, passing, -still), form, -speed);

    /* The mass that steadies a light body's bobbing would also keep it drifting and turning. */
    const float ballast = tn_max(waves * dt - EXPLICIT_SHARE * body->mass, 0) *
                          tn_min(settings->damping, EXPLICIT_SHARE / dt);
    force = tn_add_scaled(force, tn_add_scaled(passing, up, -tn_dot(passing, up)), -ballast);

    /* Turning is resisted as if the mass were where the drag is. Waves do not resist a yaw. */
    const tn_vec3 gyration = tn_scale(body->inertia, 1 / body->mass);
    const float rim_speed = sqrtf(tn_dot(times(gyration, tn_unrotate(rotation, body->spin)),
                                         tn_unrotate(rotation, body->spin)));
    const float churning = still + LEVERAGE * ballast + greatest(bluntness) * rim_speed / LEVERAGE;
    const tn_vec3 rocking = tn_add_scaled(body->spin, up, -tn_dot(body->spin, up));
    const tn_vec3 resisted = tn_add_scaled(tn_scale(body->spin, churning), rocking, waves);
    const tn_vec3 torque = tn_rotate(rotation, times(gyration, tn_unrotate(rotation, resisted)));

    const float answer = (still + waves + greatest(bluntness) * tn_max(speed, rim_speed)) * dt;
    const float leverage = LEVERAGE * answer + answer * tn_dot(arm, arm) / greatest(gyration);
    return (tn_load){TN_ID_NONE, force, tn_sub(tn_cross(arm, force), torque),
                     tn_max(answer - EXPLICIT_SHARE * body->mass, 0),
                     tn_max(leverage - EXPLICIT_SHARE * body->mass, 0) * greatest(gyration)};
}

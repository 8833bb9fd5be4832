#include "design.h"

#include <stdbool.h>

#include "common/shape/bounds.h"
#include "parameter_files.h"

#define SHORTEST_WHEELBASE_METRES 0.01f

/* Of all springs together over the mass, times a tick squared, and of all dampers times a tick. A
 * wheel is found only once it is in the ground, so stiffer ones would rattle for ever. */
#define MOST_STIFFNESS 4.0f
#define MOST_DAMPING 4.0f

static parts parts_from_ini(const kart_settings *settings)
{
    const tn_vec3 size = settings->chassis;
    return (parts){
        .front = settings->front,
        .rear = settings->rear,
        .handle = {settings->handle_position, tn_quat_from_angles(settings->handle_angles)},
        .shapes = {tn_shape_box(size.x, size.y, size.z)},
        .shape_count = 1,
        .centre = settings->centre,
        .inertia = box_inertia(size),
        .spawn_height = tn_unset()};
}

static void add_axle(design *result, const axle_settings *axle, tn_pose frame, bool paired)
{
    const tn_vec3 down = tn_rotate(tn_quat_about(tn_vec(0, 1, 0), axle->tilt), tn_vec(0, 0, -1));
    mount wheel = {.top = tn_pose_apply(frame, axle->position),
                   .axis = tn_rotate(frame.rotation, down),
                   .radius = axle->radius,
                   .hitbox = tn_set_or(axle->hitbox, axle->radius),
                   .travel = axle->travel,
                   .spring = axle->spring,
                   .damping = axle->damping,
                   .steers = result->wheel_count == 0};
    wheel.top.y = paired ? fabsf(wheel.top.y) : 0;
    result->mounts[result->wheel_count++] = wheel;
    if (paired) {
        wheel.top.y = -wheel.top.y;
        result->mounts[result->wheel_count++] = wheel;
    }
}

static float height_at(const mount *wheel, float extension)
{
    const float to_centre = extension + wheel->radius - wheel->hitbox;
    return wheel->hitbox - tn_add_scaled(wheel->top, wheel->axis, to_centre).z;
}

static float middle_x(const mount *wheel)
{
    return wheel->top.x + wheel->axis.x * wheel->travel / 2;
}

static tn_bounds reach_of(const mount *wheel)
{
    const tn_vec3 highest = tn_add_scaled(wheel->top, wheel->axis, wheel->radius - wheel->hitbox);
    const tn_vec3 lowest = tn_add_scaled(highest, wheel->axis, wheel->travel);
    const tn_bounds path = {tn_vec_min(highest, lowest), tn_vec_max(highest, lowest)};
    return tn_bounds_grow(path,
                          wheel->hitbox * (wheel->hitbox > wheel->radius ? 1 + LEAN_SHIFT : 1));
}

static void assemble(design *result, uint32_t layout)
{
    parts *from = &result->made_of;
    const tn_pose chassis = tn_pose_at(tn_vec(0, 0, 0));
    add_axle(result, &from->front, layout == LAYOUT_BIKE ? from->handle : chassis,
             layout == LAYOUT_KART);
    add_axle(result, &from->rear, chassis, layout != LAYOUT_BIKE);

    result->chassis = shape_bounds(from->shapes, from->shapes->offset);
    for (const tn_shape *shape = from->shapes; shape != from->shapes + from->shape_count; shape++) {
        result->chassis = tn_bounds_merge(result->chassis, shape_bounds(shape, shape->offset));
    }
    result->reach = result->chassis;
    for (uint32_t i = 0; i < result->wheel_count; i++) {
        result->reach = tn_bounds_merge(result->reach, reach_of(&result->mounts[i]));
    }
    const mount *front = &result->mounts[0];
    const mount *rear = &result->mounts[result->wheel_count - 1];
    result->rear_x = middle_x(rear);
    result->wheelbase = middle_x(front) - result->rear_x;
    result->lowest_height = tn_max(height_at(front, 0), height_at(rear, 0));
    const float drooping = tn_max(height_at(front, front->travel), height_at(rear, rear->travel));
    from->spawn_height = tn_max(tn_set_or(from->spawn_height, drooping), result->lowest_height);
}

static void soften_for_tick(design *result, float dt)
{
    const float share = 1 / (float)result->wheel_count;
    for (mount *wheel = result->mounts; wheel != result->mounts + result->wheel_count; wheel++) {
        wheel->spring = tn_min(wheel->spring, MOST_STIFFNESS * share / (dt * dt));
        /* The least is what a backward Euler step has, and takes back what a late contact adds. */
        wheel->damping = tn_clamp(wheel->damping, wheel->spring * dt, MOST_DAMPING * share / dt);
    }
}

tn_status design_vehicle(const tn_host *host, const tn_section *section, design *result,
                         tn_error *error)
{
    const kart_settings *settings = section->values;
    *result = (design){.made_of = parts_from_ini(settings)};
    const tn_status status = read_parameter_files(host, settings, &result->made_of, error);
    if (status != TN_OK) {
        return status;
    }
    if (settings->bsp && !settings->bike_parts && settings->layout == LAYOUT_BIKE) {
        tn_log(host, TN_LOG_WARNING,
               "[kart %s] has a bike's BSP and no bike_parts, so its front wheel hangs from the "
               "chassis; most bikes need their handle from bikePartsDispParam.bin",
               section->name);
    }
    assemble(result, settings->layout);
    soften_for_tick(result, host->dt);
    if (result->wheelbase < SHORTEST_WHEELBASE_METRES * host->metre) {
        return tn_fail_at(
            error, tn_section_place(section, settings->bsp ? "bsp" : "front_position"),
            "[kart %s] needs its front wheels ahead of its rear ones, and x is forward",
            section->name);
    }
    return TN_OK;
}

#include "body_section.h"

#include "section_rules.h"

static const char *const kinds[] = {[TN_BODY_DYNAMIC] = "dynamic",
                                    [TN_BODY_FIXED] = "fixed",
                                    [TN_BODY_KINEMATIC] = "kinematic",
                                    [TN_BODY_SENSOR] = "sensor",
                                    NULL};

/* clang-format off */
const tn_setting body_settings[BODY_SETTING_COUNT] = {
    {KEY(kind, CHOICE, NONE), .fallback = "dynamic", .choices = kinds,
     .help = "what moves it: the solver, nothing, or its velocity; a sensor only notices"},
    SHAPE_KEYS("a box of these full sizes; a body with no shape and no parts is a 1 m cube"),
    {KEY(position, NUMBER, LENGTH), .components = 3, .fallback = "0 0 0",
     .help = "of its centre, or of its OBJ file's origin"},
    {KEY(rotation, NUMBER, ANGLE), .components = 3, .fallback = "0 0 0",
     .help = "about x, then y, then z"},
    {KEY(velocity, NUMBER, SPEED), .components = 3, .fallback = "0 0 0", .help = "at the start"},
    {KEY(spin, NUMBER, SPIN), .components = 3, .fallback = "0 0 0", .help = "at the start"},
    {KEY(mass, NUMBER, MASS), .least = "0.000001", .most = "1e12", .help = "in place of a density"},
    {KEY(density, NUMBER, DENSITY), .least = "0.001", .most = "1e9",
     .help = "gives the mass; the solver has a default"},
    {KEY(friction, NUMBER, NONE), .least = "0", .most = "1000",
     .help = "Coulomb's coefficient; the geometric mean of two counts"},
    {KEY(bounciness, NUMBER, NONE), .least = "0", .most = "1",
     .help = "the share of speed that a bounce keeps; the larger of two counts"},
    {KEY(ground_drag, NUMBER, RATE), .least = "0",
     .help = "the share of speed lost on the ground, under a solver without friction"},
    {KEY(damping, NUMBER, RATE), .fallback = "0", .least = "0",
     .help = "the share of speed and spin lost, always"},
    {KEY(gravity_scale, NUMBER, NONE), .fallback = "1", .least = "-1000", .most = "1000",
     .help = "0 floats, and below 0 rises"},
    {KEY(max_speed, NUMBER, SPEED), .least = "0", .help = "a limit in any direction"},
    {KEY(lock_rotation, SWITCH, NONE), .fallback = "off", .help = "it never turns"},
    {KEY(pickable, SWITCH, NONE), .fallback = "on", .help = "an actor can grab it"},
    {KEY(category, BITS, NONE), .fallback = "1", .help = "bits that say what it is; actors are 1"},
    {KEY(mask, BITS, NONE), .fallback = "0xffffffffffffffff",
     .help = "the categories that it collides with"},
    {KEY(facing, NUMBER, ANGLE), .fallback = "0", .help = "a compass bearing; turns no shape"},
    {KEY(pitch, NUMBER, ANGLE), .fallback = "0", .least = "-90", .most = "90",
     .help = "how far it looks up; turns no shape"},
    {KEY(tag, TEXT, NONE), .help = "text for the game"},
    {KEY(user_data, BITS, NONE), .fallback = "0", .help = "a number for the game"},
    {KEY(count, INTEGER, NONE), .components = 3, .least = "1", .most = "1000000",
     .help = "repeats it on a grid from its position, x fastest, as NAME.0, NAME.1..."},
    {KEY(spacing, NUMBER, LENGTH), .components = 3,
     .help = "of that grid; by default the copies touch"},
    {KEY(pyramid, INTEGER, NONE), .least = "1", .most = "1000",
     .help = "builds a flat pyramid along x at each place, with so many copies at its base"},
};
/* clang-format on */

static tn_body body_from(const body_values *values, const shape_list *list)
{
    tn_body body = tn_body_default();
    body.kind = values->kind;
    body.tag = values->tag;
    body.user_data = values->user_data;
    body.category = values->category;
    body.mask = values->mask;
    body.shapes = list->shapes.items;
    body.shape_count = list->shapes.count;
    body.flags = (values->lock_rotation ? TN_BODY_LOCK_ROTATION : 0) |
                 (values->pickable ? 0 : TN_BODY_NO_PICKUP);
    body.pose = (tn_pose){values->position, tn_quat_from_angles(values->rotation)};
    body.velocity = values->velocity;
    body.spin = values->spin;
    body.mass = values->mass;
    body.density = values->density;
    body.friction = values->friction;
    body.bounciness = values->bounciness;
    body.ground_drag = values->ground_drag;
    body.damping = values->damping;
    body.gravity_scale = values->gravity_scale;
    body.max_speed = values->max_speed;
    body.facing = values->facing;
    body.pitch = values->pitch;
    return body;
}

/* One body is the smallest pyramid. */
static uint32_t pyramid_base(const body_values *values)
{
    return values->pyramid == TN_UNSET_INTEGER ? 1 : (uint32_t)values->pyramid;
}

static tn_status add_pyramid(struct scene *scene, tn_body body, uint32_t base, tn_vec3 size,
                             const copy_names *names, uint32_t *number, tn_error *error)
{
    const tn_vec3 middle = body.pose.position;
    tn_status status = TN_OK;
    for (uint32_t row = 0; row < base; row++) {
        const uint32_t length = base - row;
        for (uint32_t i = 0; i < length && status == TN_OK; i++) {
            const float along = (float)i - (float)(length - 1) / 2;
            body.name = name_of_copy(names, (*number)++);
            body.pose.position = tn_add(middle, tn_vec(along * size.x, 0, (float)row * size.z));
            status = scene->bodies.add(&scene->bodies, &body, NULL, error);
        }
    }
    return status;
}

static tn_status add_copies(struct scene *scene, const tn_section *section, const shape_list *list,
                            tn_error *error)
{
    const body_values *values = section->values;
    tn_body body = body_from(values, list);
    const uint32_t base = pyramid_base(values);
    const tn_vec3 size = size_of_shapes(body.shapes, body.shape_count, body.pose.rotation);
    const tn_vec3 touching = {size.x * (float)base, size.y, size.z * (float)base};
    const copy_names names =
        names_for(scene->host, section,
                  values->count[0] != TN_UNSET_INTEGER || values->pyramid != TN_UNSET_INTEGER);
    tn_status status = names.text ? TN_OK : tn_fail_memory(error);
    uint32_t number = 0;
    for (uint32_t i = 0; i < grid_count(values) && status == TN_OK; i++) {
        body.pose.position = tn_add(values->position, grid_offset(values, i, touching));
        status = add_pyramid(scene, body, base, size, &names, &number, error);
    }
    scene->host->release(scene->host, names.text);
    return status;
}

tn_status count_body_section(const tn_section *section, double *total, tn_error *error)
{
    const body_values *values = section->values;
    const double base = pyramid_base(values);
    return count_copies(section, grid_count(values) * base * (base + 1) / 2, values->tag, total,
                        error);
}

tn_status add_body_section(struct scene *scene, const tn_section *section,
                           const part_sections *parts, tn_error *error)
{
    static const char *const weights[] = {"mass", "density", NULL};
    shape_list list = {0};
    tn_status status = refuse_rival_keys(section, weights, error);
    status = status == TN_OK ? gather_shapes(scene, section, parts, &list, error) : status;
    if (status == TN_OK) {
        status = blame_section(section, "", add_copies(scene, section, &list, error), error);
    }
    release_shapes(scene->host, &list);
    return status;
}

#include "body_section.h"

#include <tenon/nearest.h>

#include "material_section.h"
#include "section_rules.h"

enum {
    LIQUID = TN_BODY_SENSOR + 1
};

static const char *const kinds[] = {
    [TN_BODY_DYNAMIC] = "dynamic", [TN_BODY_FIXED] = "fixed", [TN_BODY_KINEMATIC] = "kinematic",
    [TN_BODY_SENSOR] = "sensor",   [LIQUID] = "liquid",       NULL};

/* clang-format off */
const tn_setting body_settings[BODY_SETTING_COUNT] = {
    {KEY(kind, CHOICE, NONE), .fallback = "dynamic", .choices = kinds,
     .help = "what moves it: the solver, nothing, or its velocity; a sensor notices; a liquid floats"},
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
    {KEY(material, TEXT, NONE), .help = "a name, whose [material] gives what the next four do not"},
    SURFACE_KEYS(body_values),
    {KEY(ground_drag, NUMBER, RATE), .least = "0",
     .help = "the share of speed lost on the ground, under a solver without friction"},
    {KEY(damping, NUMBER, RATE), .fallback = "0", .least = "0",
     .help = "the share of speed and spin lost, always"},
    {KEY(gravity_scale, NUMBER, NONE), .fallback = "1", .least = "-1000", .most = "1000",
     .help = "0 floats, and below 0 rises"},
    {KEY(max_speed, NUMBER, SPEED), .least = "0", .help = "a limit in any direction"},
    {KEY(lock_rotation, SWITCH, NONE), .fallback = "off", .help = "it never turns"},
    {KEY(lock, TEXT, NONE),
     .help = "any of x y z rx ry rz: the world's axes that it neither moves along nor turns about"},
    {KEY(one_way, SWITCH, NONE), .fallback = "off",
     .help = "a fixed or kinematic platform that stops only what comes from above"},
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

static tn_status read_locks(const char *text, uint32_t *flags, tn_error *error)
{
    static const char *const axes[] = {"x", "y", "z", "rx", "ry", "rz"};
    static const char gaps[] = " \t,";
    for (text += strspn(text, gaps); *text; text += strspn(text, gaps)) {
        const size_t length = strcspn(text, gaps);
        char word[sizeof "rxx"] = "";
        memcpy(word, text, length < sizeof word ? length : sizeof word - 1);
        uint32_t axis = 0;
        while (axis < TN_COUNT(axes) && !tn_same_name(axes[axis], word)) {
            axis++;
        }
        if (axis == TN_COUNT(axes)) {
            return tn_fail(error, TN_BAD_INPUT, "lock takes any of x y z rx ry rz, not \"%.*s\"",
                           length < 40 ? (int)length : 40, text);
        }
        *flags |= TN_BODY_LOCK_X << axis;
        text += length;
    }
    return TN_OK;
}

static tn_body body_from(const body_values *values, const shape_list *list, uint32_t locks)
{
    tn_body body = tn_body_default();
    body.kind = values->kind == LIQUID ? TN_BODY_SENSOR : values->kind;
    body.tag = values->tag;
    body.user_data = values->user_data;
    body.category = values->category;
    body.mask = values->mask;
    body.shapes = list->shapes.items;
    body.shape_count = list->shapes.count;
    body.flags = (values->lock_rotation ? TN_BODY_LOCK_ROTATION : 0) |
                 (values->pickable ? 0 : TN_BODY_NO_PICKUP) |
                 (values->one_way ? TN_BODY_ONE_WAY : 0) |
                 (values->kind == LIQUID ? TN_BODY_LIQUID : 0) | locks;
    body.pose = (tn_pose){values->position, tn_quat_from_angles(values->rotation)};
    body.velocity = values->velocity;
    body.spin = values->spin;
    body.mass = values->mass;
    body.density = values->density;
    body.friction = values->friction;
    body.bounciness = values->bounciness;
    body.rolling_resistance = values->rolling_resistance;
    body.surface_velocity = values->surface_velocity;
    body.material = values->material;
    body.shape_materials = list->materials.items;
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
                            uint32_t locks, tn_error *error)
{
    const body_values *values = section->values;
    tn_body body = body_from(values, list, locks);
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
    const char *lock = ((const body_values *)section->values)->lock;
    uint32_t locks = 0;
    tn_status status = refuse_rival_keys(section, weights, error);
    if (status == TN_OK && lock) {
        status = blame_section(section, "lock", read_locks(lock, &locks, error), error);
    }
    status = status == TN_OK ? gather_shapes(scene, section, parts, &list, error) : status;
    if (status == TN_OK) {
        status = blame_section(section, "", add_copies(scene, section, &list, locks, error), error);
    }
    release_shapes(scene->host, &list);
    return status;
}

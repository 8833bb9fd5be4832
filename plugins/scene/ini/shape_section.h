/* [shape NAME], and the keys that give a shape in [body NAME] too. */
#ifndef SCENE_SHAPE_SECTION_H
#define SCENE_SHAPE_SECTION_H

#include <tenon/plugin.h>

#include "common/io/obj.h"
#include "scene.h"

/* Of both sections; each has keys for some of them. */
typedef struct body_values {
    uint32_t kind;
    const char *body;
    tn_vec3 box;
    float sphere;
    float capsule[2], cylinder[2];
    const char *model, *hull, *mesh;
    float scale;
    uint32_t up;
    tn_vec3 position, rotation, velocity, spin;
    float mass, density, friction, bounciness, ground_drag, damping, gravity_scale, max_speed;
    float rolling_resistance;
    tn_vec3 surface_velocity;
    const char *material, *lock;
    uint32_t lock_rotation, pickable, one_way;
    uint64_t category, mask, user_data;
    float facing, pitch;
    const char *tag;
    int32_t count[3];
    tn_vec3 spacing;
    int32_t pyramid;
} body_values;

extern const char *const up_axes[];

#define KEY(field, kind, measure) TN_FIELD(body_values, field, kind, measure)

/* clang-format off */
#define SHAPE_KEYS(box_help)                                                                       \
    {KEY(box, NUMBER, LENGTH), .components = 3, .least = "1 mm", .most = "240000 m",               \
     .help = (box_help)},                                                                          \
    {KEY(sphere, NUMBER, LENGTH), .least = "1 mm", .most = "2000 m",                               \
     .help = "a sphere of this radius"},                                                           \
    {KEY(capsule, NUMBER, LENGTH), .components = 2, .least = "0", .most = "2000 m",                \
     .help = "a capsule: its radius, and the length of its upright segment"},                      \
    {KEY(cylinder, NUMBER, LENGTH), .components = 2, .least = "0.1 mm", .most = "2000 m",          \
     .help = "a cylinder: its radius, and its upright length"},                                    \
    {KEY(model, PATH, NONE), .help = "the box around this OBJ file's vertices"},                   \
    {KEY(hull, PATH, NONE), .help = "the convex hull of this OBJ file's vertices"},                \
    {KEY(mesh, PATH, NONE), .help = "this OBJ file's triangles, which may be hollow"},             \
    {KEY(scale, NUMBER, LENGTH), .fallback = "1", .least = "0.000001",                             \
     .help = "the length of one unit of the OBJ file"},                                            \
    {KEY(up, CHOICE, NONE), .fallback = "y", .choices = up_axes,                                   \
     .help = "which axis of the OBJ file points up"}
/* clang-format on */

enum {
    SHAPE_SETTING_COUNT = 16
};
extern const tn_setting shape_settings[SHAPE_SETTING_COUNT];

/* The [shape] sections, by the name of their body and then as the ini has them. */
typedef ARRAY(const tn_section *) part_sections;

/* Refuses a part of no body, and too many parts. The caller releases the list in any case. */
tn_status find_parts(const tn_create_request *request, const tn_section_kind *shape_kind,
                     const tn_section_kind *body_kind, part_sections *parts, tn_error *error);

typedef struct shape_file {
    obj_model model;
    tn_convex *convex;
} shape_file;

typedef struct shape_list {
    ARRAY(tn_shape) shapes;
    ARRAY(const char *) materials; /* of each */
    ARRAY(shape_file) files;       /* that they point into */
} shape_list;

/* A body's own shape and then its parts. The caller releases the list in any case. */
tn_status gather_shapes(const struct scene *scene, const tn_section *body,
                        const part_sections *parts, shape_list *list, tn_error *error);
void release_shapes(const tn_host *host, shape_list *list);

/* The sizes of the upright box around shapes, with their body turned. */
tn_vec3 size_of_shapes(const tn_shape *shapes, uint32_t count, tn_quat rotation);

/* How many places the section's `count` gives, and how far one of them is from the first. */
double grid_count(const body_values *values);
tn_vec3 grid_offset(const body_values *values, uint32_t place, tn_vec3 usual_spacing);

#endif

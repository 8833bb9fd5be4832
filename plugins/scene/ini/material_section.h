/* [material NAME] */
#ifndef SCENE_MATERIAL_SECTION_H
#define SCENE_MATERIAL_SECTION_H

#include <tenon/plugin.h>

#include "scene.h"

typedef struct material_values {
    float friction, bounciness, rolling_resistance;
    tn_vec3 surface_velocity;
    uint32_t friction_combine, bounciness_combine;
} material_values;

/* The keys that [body] has too, for a struct with those fields. */
/* clang-format off */
#define SURFACE_KEYS(values)                                                                       \
    {TN_FIELD(values, friction, NUMBER, NONE), .least = "0", .most = "1000",                       \
     .help = "Coulomb's coefficient; the geometric mean of two counts"},                           \
    {TN_FIELD(values, bounciness, NUMBER, NONE), .least = "0", .most = "1",                        \
     .help = "the share of speed that a bounce keeps; the larger of two counts"},                  \
    {TN_FIELD(values, rolling_resistance, NUMBER, NONE), .least = "0", .most = "1000",             \
     .help = "the torque against rolling, over the radius and the normal force; by default 0"},    \
    {TN_FIELD(values, surface_velocity, NUMBER, SPEED), .components = 3, .least = "-1000 m/s",     \
     .most = "1000 m/s", .help = "of a conveyor belt or a current; on a body, in its own axes"}
/* clang-format on */

enum {
    MATERIAL_SETTING_COUNT = 6
};
extern const tn_setting material_settings[MATERIAL_SETTING_COUNT];

/* All those of the kind. */
tn_status add_material_sections(struct scene *scene, const tn_create_request *request,
                                const tn_section_kind *kind, tn_error *error);

#endif

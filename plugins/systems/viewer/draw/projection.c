#include "projection.h"

#define SUN_YAW (-125.0f)
#define SUN_PITCH 56.0f

tn_vec3 sun_direction(void)
{
    return tn_view_forward(SUN_YAW, SUN_PITCH);
}

matrix eye_projection(const viewpoint *from, float aspect)
{
    const tn_vec3 forward = tn_view_forward(from->yaw, from->pitch);
    const tn_vec3 right = tn_view_right(from->yaw), up = tn_cross(right, forward);
    const tn_sincos half_view = tn_sin_cos(from->field_of_view / 2);
    const float zoom = half_view.cos / half_view.sin;
    return (matrix){{{tn_scale(right, zoom / aspect), 0},
                     {tn_scale(up, zoom), 0},
                     {forward, -2 * from->near},
                     {forward, 0}}};
}

tn_vec3 line_of_sight(const viewpoint *from, float right, float up)
{
    const tn_vec3 forward = tn_view_forward(from->yaw, from->pitch),
                  side = tn_view_right(from->yaw);
    const tn_sincos half_view = tn_sin_cos(from->field_of_view / 2);
    const tn_vec3 aside = tn_add_scaled(tn_scale(side, right), tn_cross(side, forward), up);
    return tn_normalize(tn_add_scaled(forward, aside, half_view.sin / half_view.cos));
}

/* The box moves by whole texels, or the shadows' edges would crawl. */
matrix sun_projection(const viewpoint *from)
{
    const tn_vec3 down = tn_negate(sun_direction());
    const tn_vec3 right = tn_view_right(SUN_YAW + 180);
    const tn_vec3 axes[] = {right, tn_cross(right, down), tn_scale(down, 1 / SUN_DEPTH_RANGES)};
    const tn_vec3 centre =
        tn_add_scaled(from->eye, tn_view_forward(from->yaw, from->pitch), 0.7f * from->range);
    const float texel = 2.0f / SHADOW_MAP_SIZE;
    matrix result = {.rows[3].offset = 1};
    for (int i = 0; i < 3; i++) {
        const tn_vec3 axis = result.rows[i].axis = tn_scale(axes[i], 1 / from->range);
        const float snapped = floorf(tn_dot(axis, centre) / texel) * texel;
        result.rows[i].offset = tn_dot(axis, from->eye) - snapped;
    }
    return result;
}

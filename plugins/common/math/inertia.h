/* An inertia tensor as a body has it: its diagonal, and its products xy, xz and yz. */
#ifndef COMMON_MATH_INERTIA_H
#define COMMON_MATH_INERTIA_H

#include <tenon/vector.h>

/* The moment of inertia about a unit axis. */
static inline float inertia_about(tn_vec3 diagonal, tn_vec3 products, tn_vec3 axis)
{
    return tn_dot(diagonal, tn_vec(axis.x * axis.x, axis.y * axis.y, axis.z * axis.z)) +
           2 * tn_dot(products, tn_vec(axis.x * axis.y, axis.x * axis.z, axis.y * axis.z));
}

/* By Cramer's rule, on a tensor that is scaled so that its determinant fits a float. */
static inline tn_vec3 inverse_inertia_times(tn_vec3 diagonal, tn_vec3 products, tn_vec3 torque)
{
    const float scale = 1 / (diagonal.x + diagonal.y + diagonal.z);
    const tn_vec3 d = tn_scale(diagonal, scale), p = tn_scale(products, scale);
    const tn_vec3 x = {d.x, p.x, p.y}, y = {p.x, d.y, p.z}, z = {p.y, p.z, d.z};
    const tn_vec3 adjugate = {tn_dot(tn_cross(y, z), torque), tn_dot(tn_cross(z, x), torque),
                              tn_dot(tn_cross(x, y), torque)};
    const float determinant = tn_dot(x, tn_cross(y, z));
    return tn_scale(adjugate, determinant > 0 ? scale / determinant : 0);
}

#endif

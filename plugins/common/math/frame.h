/* Rotations as matrices, which cost half as much as quaternions to apply. */
#ifndef COMMON_MATH_FRAME_H
#define COMMON_MATH_FRAME_H

#include <string.h>
#include <tenon/pose.h>

/* By columns. */
typedef struct matrix {
    tn_vec3 x, y, z;
} matrix;

typedef struct frame {
    matrix axes;
    tn_vec3 origin;
} frame;

static inline matrix matrix_diagonal(float value)
{
    return (matrix){{value, 0, 0}, {0, value, 0}, {0, 0, value}};
}

static inline matrix matrix_from_quat(tn_quat q)
{
    const float x = q.x + q.x, y = q.y + q.y, z = q.z + q.z;
    const float xx = q.x * x, yy = q.y * y, zz = q.z * z;
    const float xy = q.x * y, xz = q.x * z, yz = q.y * z;
    const float wx = q.w * x, wy = q.w * y, wz = q.w * z;
    return (matrix){{1 - yy - zz, xy + wz, xz - wy},
                    {xy - wz, 1 - xx - zz, yz + wx},
                    {xz + wy, yz - wx, 1 - xx - yy}};
}

static inline tn_vec3 matrix_apply(const matrix *m, tn_vec3 v)
{
    return tn_add_scaled(tn_add_scaled(tn_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}

/* Applies the transpose, which undoes a rotation. */
static inline tn_vec3 matrix_unapply(const matrix *m, tn_vec3 v)
{
    return tn_vec(tn_dot(m->x, v), tn_dot(m->y, v), tn_dot(m->z, v));
}

/* The half sizes of the upright box around a turned one. */
static inline tn_vec3 matrix_span(const matrix *m, tn_vec3 half)
{
    const matrix size = {tn_vec_abs(m->x), tn_vec_abs(m->y), tn_vec_abs(m->z)};
    return matrix_apply(&size, half);
}

static inline frame frame_of(tn_pose pose)
{
    return (frame){matrix_from_quat(pose.rotation), pose.position};
}

static inline tn_vec3 frame_apply(const frame *f, tn_vec3 local)
{
    return tn_add(matrix_apply(&f->axes, local), f->origin);
}

static inline tn_vec3 frame_unapply(const frame *f, tn_vec3 point)
{
    return matrix_unapply(&f->axes, tn_sub(point, f->origin));
}

/* `inner` as `outer` sees it. */
static inline frame frame_within(const frame *outer, const frame *inner)
{
    const matrix *axes = &outer->axes;
    return (frame){{matrix_unapply(axes, inner->axes.x), matrix_unapply(axes, inner->axes.y),
                    matrix_unapply(axes, inner->axes.z)},
                   frame_unapply(outer, inner->origin)};
}

/* Upright bounds around a box that is given within the frame. */
static inline tn_bounds frame_bounds(const frame *f, tn_bounds local)
{
    return tn_bounds_around(frame_apply(f, tn_bounds_centre(local)),
                            matrix_span(&f->axes, tn_bounds_half(local)));
}

/* Bounds within the frame around a box that is given outside it. */
static inline tn_bounds frame_unbounds(const frame *f, tn_bounds outer)
{
    const matrix size = {tn_vec_abs(f->axes.x), tn_vec_abs(f->axes.y), tn_vec_abs(f->axes.z)};
    return tn_bounds_around(frame_unapply(f, tn_bounds_centre(outer)),
                            matrix_unapply(&size, tn_bounds_half(outer)));
}

/* The rotation about `turn` by its length, for up to half a turn: a short series in place of the
 * exact trigonometry, which is too slow for every body in every step. */
static inline tn_quat quat_from_turn(tn_vec3 turn)
{
    const float xx = tn_dot(turn, turn) / 4;
    const float sine = 0.5f - xx * (1.0f / 12 - xx * (1.0f / 240 - xx * (1.0f / 10080)));
    const float cosine = 1 - xx * (0.5f - xx * (1.0f / 24 - xx * (1.0f / 720)));
    return (tn_quat){turn.x * sine, turn.y * sine, turn.z * sine, cosine};
}

static inline float height_above(tn_plane plane, tn_vec3 point)
{
    return tn_dot(plane.normal, point) - plane.offset;
}

/* The later of those that tie. It takes no branch, since none could be guessed. */
static inline uint32_t greatest_axis(tn_vec3 v)
{
    const uint32_t is_z = (v.z >= v.x) & (v.z >= v.y);
    return 2 * is_z + (~is_z & (v.y >= v.x));
}

/* These two pick by such a number, which is quickest from memory. */
static inline float component_of(const tn_vec3 *v, uint32_t axis)
{
    float part;
    memcpy(&part, (const char *)v + axis * sizeof part, sizeof part);
    return part;
}

static inline const tn_vec3 *axis_of(const matrix *axes, uint32_t axis)
{
    return (const tn_vec3 *)((const char *)axes + axis * sizeof(tn_vec3));
}

static inline float length_squared(tn_vec3 v)
{
    return tn_dot(v, v);
}

#endif

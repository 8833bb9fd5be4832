/* What common/math/frame.h has for one rotation, for one in each lane. */
#ifndef RIGID_ROTATIONS_H
#define RIGID_ROTATIONS_H

#include "lanes.h"

/* By columns. */
typedef struct wide_matrix {
    wide3 x, y, z;
} wide_matrix;

INLINE wide_matrix wide_matrix_from_quat(wide4 quat)
{
    const wide3 q = quat.xyz;
    const wide x = q.x + q.x, y = q.y + q.y, z = q.z + q.z;
    const wide xx = q.x * x, yy = q.y * y, zz = q.z * z;
    const wide xy = q.x * y, xz = q.x * z, yz = q.y * z;
    const wide wx = quat.w * x, wy = quat.w * y, wz = quat.w * z;
    return (wide_matrix){{1 - yy - zz, xy + wz, xz - wy},
                         {xy - wz, 1 - xx - zz, yz + wx},
                         {xz + wy, yz - wx, 1 - xx - yy}};
}

INLINE wide3 wide_apply(const wide_matrix *m, wide3 v)
{
    return add3(add3(scale3(m->x, v.x), scale3(m->y, v.y)), scale3(m->z, v.z));
}

INLINE wide3 wide_unapply(const wide_matrix *m, wide3 v)
{
    return (wide3){dot3(m->x, v), dot3(m->y, v), dot3(m->z, v)};
}

INLINE wide3 wide_rotate(wide4 q, wide3 v)
{
    const wide3 twice = scale3(cross3(q.xyz, v), wide_splat(2));
    return add3(add3(v, scale3(twice, q.w)), cross3(q.xyz, twice));
}

INLINE wide3 wide_unrotate(wide4 q, wide3 v)
{
    return wide_rotate((wide4){{-q.xyz.x, -q.xyz.y, -q.xyz.z}, q.w}, v);
}

/* The first after the second. */
INLINE wide4 wide_multiply(wide4 a, wide4 b)
{
    return (wide4){add3(add3(scale3(b.xyz, a.w), scale3(a.xyz, b.w)), cross3(a.xyz, b.xyz)),
                   a.w * b.w - dot3(a.xyz, b.xyz)};
}

INLINE wide4 wide_normalized(wide4 q)
{
    const wide length = wide_sqrt(dot3(q.xyz, q.xyz) + q.w * q.w);
    return (wide4){{q.xyz.x / length, q.xyz.y / length, q.xyz.z / length}, q.w / length};
}

/* As quat_from_turn. */
INLINE wide4 wide_from_turn(wide3 turn)
{
    const wide xx = dot3(turn, turn) / 4;
    return (wide4){scale3(turn, 0.5f - xx * (1.0f / 12 - xx * (1.0f / 240 - xx * (1.0f / 10080)))),
                   1 - xx * (0.5f - xx * (1.0f / 24 - xx * (1.0f / 720)))};
}

INLINE wide4 select4(wide_mask mask, wide4 yes, wide4 no)
{
    return (wide4){select3(mask, yes.xyz, no.xyz), wide_select(mask, yes.w, no.w)};
}

#endif

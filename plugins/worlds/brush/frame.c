#include "frame.h"

#include <tenon/angle.h>

/* Of a forward axis that is taken to be upright, where yaw and roll are one turn. */
#define LEAST_LEVEL_LENGTH 1e-4

static dvec turned(dvec from, dvec toward, tn_sincos by)
{
    return dvec_normalize(dvec_add_scaled(dvec_scale(from, by.cos), toward, by.sin));
}

frame frame_at(dvec origin, dvec angles)
{
    const tn_sincos pitch = tn_sin_cos((float)angles.x), yaw = tn_sin_cos((float)angles.y),
                    roll = tn_sin_cos((float)angles.z);
    const dvec ahead = turned((dvec){1, 0, 0}, (dvec){0, 1, 0}, yaw);
    const dvec aside = {-ahead.y, ahead.x, 0};
    const dvec forward = turned(ahead, (dvec){0, 0, -1}, pitch);
    const dvec left = turned(aside, dvec_cross(forward, aside), roll);
    return (frame){origin, forward, left, dvec_cross(forward, left)};
}

static dvec frame_direction(const frame *outer, dvec direction)
{
    const dvec across =
        dvec_add_scaled(dvec_scale(outer->forward, direction.x), outer->left, direction.y);
    return dvec_add_scaled(across, outer->up, direction.z);
}

dvec frame_point(const frame *outer, dvec point)
{
    return dvec_add(outer->origin, frame_direction(outer, point));
}

static double angle_of(double y, double x)
{
    return tn_atan2((float)y, (float)x);
}

dvec frame_angles(const frame *outer, dvec angles)
{
    const frame inner = frame_at(outer->origin, angles);
    const dvec forward = frame_direction(outer, inner.forward);
    const dvec left = frame_direction(outer, inner.left);
    const double across = dvec_length((dvec){forward.x, forward.y, 0});
    const double pitch = angle_of(-forward.z, across);
    if (across < LEAST_LEVEL_LENGTH) {
        return (dvec){pitch, angle_of(-left.x, left.y), 0};
    }
    return (dvec){pitch, angle_of(forward.y, forward.x),
                  angle_of(left.z, dvec_cross(forward, left).z)};
}

brush_side frame_side(const frame *outer, brush_side side)
{
    const dvec normal = frame_direction(outer, dvec_at(side.normal));
    brush_side placed = side_of(normal, side.offset + dvec_dot(normal, outer->origin));
    placed.material = side.material;
    return placed;
}

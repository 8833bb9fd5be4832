/* Affine maps in doubles: a node's place, which may scale, shear and mirror. */
#ifndef GLTF_TRANSFORM_H
#define GLTF_TRANSFORM_H

#include <stdbool.h>
#include <tenon/pose.h>

#include "common/math/precise.h"

typedef struct transform {
    dvec axes[3];
    dvec origin;
} transform;

#define TRANSFORM_IDENTITY ((transform){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}})
/* From the file's axes to the simulation's. */
#define TRANSFORM_Y_UP ((transform){{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}, {0, 0, 0}})

static inline dvec transform_direction(const transform *by, dvec v)
{
    const dvec across = dvec_add_scaled(dvec_scale(by->axes[0], v.x), by->axes[1], v.y);
    return dvec_add_scaled(across, by->axes[2], v.z);
}

static inline dvec transform_point(const transform *by, dvec point)
{
    return dvec_add(transform_direction(by, point), by->origin);
}

static inline bool transform_mirrors(const transform *by)
{
    return dvec_dot(dvec_cross(by->axes[0], by->axes[1]), by->axes[2]) < 0;
}

/* Scales, turns by a quaternion of any length, and moves. */
transform transform_from(dvec translation, const double rotation[4], dvec scale);

transform transform_multiply(const transform *outer, const transform *inner);

/* Without its scale, shear and mirroring. The y axis, along which shapes are long, is kept. */
transform transform_rigid(const transform *by);

/* `inner` as seen from a rigid frame. */
transform transform_within(const transform *frame, const transform *inner);

/* The same frame, with its y axis named z. */
transform transform_z_up(const transform *frame);

/* Of a rigid one. */
tn_pose transform_pose(const transform *frame);

#endif

/* Box3D's shapes from an outline, and its vectors from ours. */
#ifndef BOX3D_SHAPES_H
#define BOX3D_SHAPES_H

#include "tiles.h"

b3ShapeDef plain_shape(uint32_t index);

/* `meshes` are the caller's to release after the body, even on failure. */
tn_status attach_shapes(b3BodyId body, const body_recipe *recipe, mesh_set *meshes,
                        tn_error *error);

static inline float size_of_part(const outline_part *part)
{
    return 2 * (tn_length(part->half) + part->radius);
}

static inline b3Vec3 to_vector(tn_vec3 v)
{
    return (b3Vec3){v.x, v.y, v.z};
}

static inline tn_vec3 from_vector(b3Vec3 v)
{
    return tn_vec(v.x, v.y, v.z);
}

static inline b3Transform to_transform(tn_pose pose)
{
    const tn_quat q = pose.rotation;
    return (b3Transform){to_vector(pose.position), {{q.x, q.y, q.z}, q.w}};
}

static inline tn_pose from_transform(b3Transform t)
{
    return (tn_pose){from_vector(t.p), {t.q.v.x, t.q.v.y, t.q.v.z, t.q.s}};
}

#endif

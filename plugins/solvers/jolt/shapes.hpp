/* Jolt's shapes from an outline, and its vectors from ours. */
#ifndef JOLT_SHAPES_HPP
#define JOLT_SHAPES_HPP

#include "solvers/adapting/engine.h"

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Body/Body.h>
#include <Jolt/Physics/Collision/Shape/Shape.h>

/* With its centre of mass where the recipe has it. */
tn_status make_shape(const body_recipe &recipe, JPH::ShapeRefC &shape, tn_error *error);

uint32_t source_of(const JPH::Body &body, const JPH::SubShapeID &id);

inline JPH::Body &body_of(engine_body *handle)
{
    return *reinterpret_cast<JPH::Body *>(handle);
}

inline JPH::Vec3 to_vector(tn_vec3 v)
{
    return {v.x, v.y, v.z};
}

inline tn_vec3 from_vector(JPH::Vec3Arg v)
{
    return tn_vec(v.GetX(), v.GetY(), v.GetZ());
}

inline JPH::Quat to_rotation(tn_quat q)
{
    return {q.x, q.y, q.z, q.w};
}

inline tn_quat from_rotation(JPH::QuatArg q)
{
    return {q.GetX(), q.GetY(), q.GetZ(), q.GetW()};
}

#endif

#include "shapes.hpp"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/EmptyShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>

namespace
{

/* Jolt rounds edges by 5 cm, which would make a ball of a small box and a groove of each seam in a
 * level. */
float rounding_of(const outline_part &part, uint32_t body_kind)
{
    const float thinnest = tn_min(part.half.x, tn_min(part.half.y, part.half.z));
    return body_kind == TN_BODY_DYNAMIC ? tn_min(JPH::cDefaultConvexRadius, thinnest / 10) : 0;
}

/* Null where Jolt refuses it. */
JPH::Ref<JPH::Shape> make_part(const body_recipe &recipe, const outline_part &part)
{
    switch (part.kind) {
    case TN_SHAPE_BOX:
        return new JPH::BoxShape(to_vector(part.half), rounding_of(part, recipe.body.kind));
    case TN_SHAPE_SPHERE:
        return new JPH::SphereShape(part.radius);
    case TN_SHAPE_CAPSULE:
        return new JPH::CapsuleShape(part.half.z, part.radius);
    case TN_SHAPE_CYLINDER:
        return new JPH::CylinderShape(part.half.z, part.half.x,
                                      rounding_of(part, recipe.body.kind));
    default:
        JPH::ConvexHullShapeSettings hull;
        hull.mMaxConvexRadius = rounding_of(part, recipe.body.kind);
        const tn_vec3 *corners = outline_corners(recipe.outline, &part);
        for (uint32_t i = 0; i < part.convex->vertex_count; i++) {
            hull.mPoints.push_back(to_vector(corners[i]));
        }
        const JPH::Shape::ShapeResult made = hull.Create();
        return made.IsValid() ? made.Get().GetPtr() : nullptr;
    }
}

/* Jolt's capsules and cylinders lie along y. */
JPH::Quat rotation_of(const outline_part &part)
{
    const tn_quat upright = tn_quat_about(tn_vec(1, 0, 0), 90);
    return to_rotation(part.kind == TN_SHAPE_CAPSULE || part.kind == TN_SHAPE_CYLINDER
                           ? tn_quat_multiply(part.offset.rotation, upright)
                           : part.offset.rotation);
}

tn_status take(const JPH::Shape::ShapeResult &made, JPH::ShapeRefC &shape, tn_error *error)
{
    if (made.HasError()) {
        return tn_fail(error, TN_UNSUPPORTED, "Jolt refuses the shape: %s",
                       made.GetError().c_str());
    }
    shape = made.Get();
    return TN_OK;
}

/* Jolt has 32 bits to name a triangle, and each compound above it takes those that its own parts
 * need. So the parts get a compound of their own, which leaves the mesh all but one bit. */
tn_status nest_parts(JPH::CompoundShapeSettings &compound, tn_error *error)
{
    if (compound.mSubShapes.size() < 2) {
        return TN_OK;
    }
    JPH::StaticCompoundShapeSettings parts;
    parts.mSubShapes.swap(compound.mSubShapes);
    JPH::ShapeRefC shape;
    const tn_status status = take(parts.Create(), shape, error);
    if (status == TN_OK) {
        compound.AddShape(JPH::Vec3::sZero(), JPH::Quat::sIdentity(), shape);
    }
    return status;
}

tn_status add_mesh(const welded_mesh &source, JPH::CompoundShapeSettings &compound, tn_error *error)
{
    JPH::MeshShapeSettings mesh;
    for (uint32_t i = 0; i < source.vertices.count; i++) {
        const tn_vec3 v = source.vertices.items[i];
        mesh.mTriangleVertices.emplace_back(v.x, v.y, v.z);
    }
    for (uint32_t i = 0; i < source.indices.count; i += 3) {
        const uint32_t *corners = &source.indices.items[i];
        mesh.mIndexedTriangles.emplace_back(corners[0], corners[1], corners[2], 0,
                                            source.sources.items[i / 3]);
    }
    mesh.mPerTriangleUserData = true;
    mesh.Sanitize();
    if (mesh.mIndexedTriangles.empty()) {
        return TN_OK;
    }
    JPH::ShapeRefC shape;
    tn_status status = nest_parts(compound, error);
    status = status == TN_OK ? take(mesh.Create(), shape, error) : status;
    if (status == TN_OK) {
        compound.AddShape(JPH::Vec3::sZero(), JPH::Quat::sIdentity(), shape);
    }
    return status;
}

tn_status gather(const body_recipe &recipe, JPH::CompoundShapeSettings &compound, tn_error *error)
{
    for (uint32_t i = 0; i < recipe.outline->parts.count; i++) {
        const outline_part &part = recipe.outline->parts.items[i];
        if (const JPH::Ref<JPH::Shape> shape = make_part(recipe, part)) {
            shape->SetUserData(part.source);
            compound.AddShape(to_vector(part.offset.position), rotation_of(part), shape);
        } else if (const tn_status status =
                       outline_fall_back(recipe.outline, &part, recipe.body.kind, error)) {
            return status;
        }
    }
    return add_mesh(recipe.outline->mesh, compound, error);
}

} // namespace

uint32_t source_of(const JPH::Body &body, const JPH::SubShapeID &id)
{
    JPH::SubShapeID within;
    const JPH::Shape *leaf = body.GetShape()->GetLeafShape(id, within);
    return leaf->GetSubType() == JPH::EShapeSubType::Mesh
               ? static_cast<const JPH::MeshShape *>(leaf)->GetTriangleUserData(within)
               : static_cast<uint32_t>(leaf->GetUserData());
}

tn_status make_shape(const body_recipe &recipe, JPH::ShapeRefC &shape, tn_error *error)
{
    /* A compound of one part comes out as that part. */
    JPH::StaticCompoundShapeSettings compound;
    tn_status status = gather(recipe, compound, error);
    if (status == TN_OK && compound.mSubShapes.empty()) {
        shape = new JPH::EmptyShape;
    } else if (status == TN_OK) {
        status = take(compound.Create(), shape, error);
    }
    if (status != TN_OK || recipe.body.kind == TN_BODY_FIXED || recipe.body.kind == TN_BODY_ACTOR) {
        return status;
    }
    const JPH::Vec3 shift = to_vector(recipe.body.centre) - shape->GetCenterOfMass();
    if (!shift.IsNearZero()) {
        shape = new JPH::OffsetCenterOfMassShape(shape, shift);
    }
    return TN_OK;
}

#include "surfaces.h"

#define TWIN_COLOUR 1u /* marks a twin's material; nothing is drawn */

static b3SurfaceMaterial facing(const struct adapter *adapter, b3ShapeId shape,
                                b3SurfaceMaterial material, tn_vec3 normal)
{
    const tn_surface surface =
        adapter_surface(adapter, index_of_shape(shape), tag_of(material).source, normal);
    material.friction = surface.friction;
    material.restitution = surface.bounciness;
    material.tangentVelocity = to_vector(surface.velocity);
    set_rules(&material, surface.friction_combine, surface.bounciness_combine);
    return material;
}

static float combine_frictions(float a, uint64_t tag_a, float b, uint64_t tag_b)
{
    return tn_combine(a, tag_a & RULE_MASK, b, tag_b & RULE_MASK, sqrtf(a * b));
}

static float combine_bounces(float a, uint64_t tag_a, float b, uint64_t tag_b)
{
    return tn_combine(a, tag_a >> RULE_BITS & RULE_MASK, b, tag_b >> RULE_BITS & RULE_MASK,
                      tn_max(a, b));
}

void combine_by_rules(b3WorldId world)
{
    b3World_SetFrictionCallback(world, combine_frictions);
    b3World_SetRestitutionCallback(world, combine_bounces);
}

static bool act_alike(const b3SurfaceMaterial *a, const b3SurfaceMaterial *b)
{
    return a->friction == b->friction && a->restitution == b->restitution &&
           a->userMaterialId == b->userMaterialId &&
           tn_vec_equal(from_vector(a->tangentVelocity), from_vector(b->tangentVelocity));
}

static void resurface_hull(const struct adapter *adapter, b3ShapeId shape)
{
    const b3HullData *hull = b3Shape_GetHull(shape);
    b3SurfaceMaterial kinds[B3_MAX_HULL_FACES];
    int count = 0;
    for (int face = 0; face < hull->faceCount; face++) {
        kinds[count] = facing(adapter, shape, b3Shape_GetSurfaceMaterial(shape),
                              from_vector(b3GetHullPlanes(hull)[face].normal));
        int same = 0;
        while (same < count && !act_alike(&kinds[same], &kinds[count])) {
            same++;
        }
        count += same == count;
    }
    b3ShapeDef twin = plain_shape(index_of_shape(shape));
    twin.enablePreSolveEvents = count > 1 || adapter_is_one_way(adapter, index_of_shape(shape));
    b3Shape_EnablePreSolveEvents(shape, twin.enablePreSolveEvents);
    for (int i = 0; i < count; i++) {
        if (i == 0) {
            b3Shape_SetSurfaceMaterial(shape, kinds[i]);
        } else {
            twin.baseMaterial = kinds[i];
            twin.baseMaterial.customColor = TWIN_COLOUR;
            b3CreateHullShape(b3Shape_GetBody(shape), &twin, hull);
        }
    }
}

void resurface_shape(const struct adapter *adapter, b3ShapeId shape)
{
    if (b3Shape_GetSurfaceMaterial(shape).customColor == TWIN_COLOUR) {
        b3DestroyShape(shape, false);
    } else if (b3Shape_GetType(shape) == b3_hullShape) {
        resurface_hull(adapter, shape);
    } else {
        for (int i = 0; i < b3Shape_GetMeshMaterialCount(shape); i++) {
            const b3SurfaceMaterial old = b3Shape_GetMeshSurfaceMaterial(shape, i);
            b3Shape_SetMeshMaterial(shape, facing(adapter, shape, old, tn_vec(0, 0, 1)), i);
        }
    }
}

/* How far a convex shape reaches from its body's origin, along a direction in the body's axes. */
static float extent_along(b3ShapeId shape, b3Vec3 direction)
{
    if (b3Shape_GetType(shape) == b3_sphereShape) {
        const b3Sphere sphere = b3Shape_GetSphere(shape);
        return b3Dot(sphere.center, direction) + sphere.radius;
    }
    if (b3Shape_GetType(shape) == b3_capsuleShape) {
        const b3Capsule capsule = b3Shape_GetCapsule(shape);
        return tn_max(b3Dot(capsule.center1, direction), b3Dot(capsule.center2, direction)) +
               capsule.radius;
    }
    const b3HullData *hull = b3Shape_GetHull(shape);
    float extent = -INFINITY;
    for (int i = 0; i < hull->vertexCount; i++) {
        extent = tn_max(b3Dot(b3GetHullPoints(hull)[i], direction), extent);
    }
    return extent;
}

/* The normal points out of the first. Box3D does not tell the gap. */
static bool platform_holds(const struct adapter *adapter, b3ShapeId platform, b3ShapeId other,
                           tn_vec3 normal)
{
    const tn_pose under = adapter_pose(adapter, index_of_shape(platform));
    const tn_pose over = adapter_pose(adapter, index_of_shape(other));
    const float gap = tn_dot(tn_sub(over.position, under.position), normal) -
                      extent_along(platform, to_vector(tn_unrotate(under.rotation, normal))) -
                      extent_along(other, to_vector(tn_unrotate(over.rotation, tn_negate(normal))));
    return adapter_platform_holds(adapter, index_of_shape(platform), index_of_shape(other), normal,
                                  gap);
}

static bool side_keeps(const struct adapter *adapter, b3ShapeId own, b3ShapeId other,
                       tn_vec3 normal)
{
    if (!b3Shape_ArePreSolveEventsEnabled(own)) {
        return true;
    }
    const uint32_t index = index_of_shape(own);
    const b3SurfaceMaterial has = b3Shape_GetSurfaceMaterial(own);
    const b3SurfaceMaterial wanted =
        facing(adapter, own, has, tn_unrotate(adapter_pose(adapter, index).rotation, normal));
    return act_alike(&has, &wanted) &&
           (!adapter_is_one_way(adapter, index) || platform_holds(adapter, own, other, normal));
}

bool keeps_contact(b3ShapeId a, b3ShapeId b, b3Pos point, b3Vec3 normal, void *adapter)
{
    (void)point;
    return side_keeps(adapter, a, b, from_vector(normal)) &&
           side_keeps(adapter, b, a, tn_negate(from_vector(normal)));
}

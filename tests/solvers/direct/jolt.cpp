#include "jolt_level.hpp"

#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <vector>

namespace
{

struct direct_world {
    layer_rules layers;
    JPH::PhysicsSystem system;
    JPH::TempAllocatorImplWithMallocFallback scratch{128u << 20};
    JPH::JobSystemThreadPool jobs{JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, 0};
    std::vector<JPH::BodyID> bodies;
};

JPH::ConvexShape *form_of(const layout_body &body)
{
    if (body.shape == TN_SHAPE_SPHERE) {
        return new JPH::SphereShape(body.radius);
    }
    if (body.shape == TN_SHAPE_CAPSULE) {
        return new JPH::CapsuleShape(body.half.z, body.radius);
    }
    return new JPH::BoxShape(to_vector(body.half), body.is_fixed ? 0 : JPH::cDefaultConvexRadius);
}

JPH::ShapeRefC shape_of(const layout_body &body)
{
    JPH::ConvexShape *shape = form_of(body);
    shape->SetDensity(body.density);
    return shape;
}

JPH::BodyID add_body(direct_world &world, const layout_body &source, const JPH::Shape *shape)
{
    /* Jolt's capsules lie along y. */
    const float tilt = source.shape == TN_SHAPE_CAPSULE ? JPH::JPH_PI / 2 : 0;
    JPH::BodyCreationSettings body(
        shape, to_vector(source.position), JPH::Quat::sRotation(JPH::Vec3::sAxisX(), tilt),
        source.is_fixed ? JPH::EMotionType::Static : JPH::EMotionType::Dynamic,
        source.is_fixed ? FIXED_LAYER : DYNAMIC_LAYER);
    body.mFriction = FRICTION;
    body.mMotionQuality = JPH::EMotionQuality::LinearCast;
    body.mLinearDamping = body.mAngularDamping = 0;
    return world.system.GetBodyInterface().CreateAndAddBody(
        body, source.is_fixed ? JPH::EActivation::DontActivate : JPH::EActivation::Activate);
}

bool have_one_shape(const layout_body &a, const layout_body &b)
{
    return a.shape == b.shape && a.radius == b.radius && a.density == b.density &&
           tn_vec_equal(a.half, b.half);
}

void *open_world(const layout *scene, direct_options /*options*/)
{
    start_jolt();
    auto *world = new direct_world;
    JPH::PhysicsSystem &system = world->system;
    const uint32_t count = scene->body_count + 1;
    system.Init(count, 0, 8 * count, 4 * count, world->layers, world->layers, world->layers);
    system.SetGravity({0, 0, GRAVITY});
    JPH::PhysicsSettings settings;
    settings.mAllowSleeping = false;
    system.SetPhysicsSettings(settings);

    if (scene->triangle_count > 0) {
        add_body(*world, {TN_SHAPE_GROUP, 1, {}, {}, 0, 1}, mesh_of(*scene));
    }
    JPH::ShapeRefC shape;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        if (i == 0 || !have_one_shape(scene->bodies[i], scene->bodies[i - 1])) {
            shape = shape_of(scene->bodies[i]);
        }
        world->bodies.push_back(add_body(*world, scene->bodies[i], shape));
    }
    system.OptimizeBroadPhase();
    return world;
}

void step(void *world)
{
    auto *own = static_cast<direct_world *>(world);
    if (own->system.Update(DT, 1, &own->scratch, &own->jobs) != JPH::EPhysicsUpdateError::None) {
        fprintf(stderr, "Jolt had too little room for this scene's contacts\n");
        exit(1);
    }
}

tn_vec3 position(void *world, uint32_t body)
{
    auto *own = static_cast<direct_world *>(world);
    const JPH::Vec3 at = own->system.GetBodyInterface().GetPosition(own->bodies[body]);
    return tn_vec(at.GetX(), at.GetY(), at.GetZ());
}

/* Without locks, which is its quickest way. */
float cast(void *world, tn_vec3 origin, tn_vec3 move, tn_vec3 *normal)
{
    const JPH::PhysicsSystem &system = static_cast<direct_world *>(world)->system;
    const JPH::RRayCast ray{to_vector(origin), to_vector(move)};
    JPH::RayCastResult hit;
    if (!system.GetNarrowPhaseQueryNoLock().CastRay(ray, hit)) {
        return 1;
    }
    const JPH::Vec3 facing =
        system.GetBodyLockInterfaceNoLock()
            .TryGetBody(hit.mBodyID)
            ->GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, ray.GetPointOnRay(hit.mFraction));
    *normal = tn_vec(facing.GetX(), facing.GetY(), facing.GetZ());
    return hit.mFraction;
}

} // namespace

const direct_engine direct_jolt = {"jolt", open_world, step, position, cast};

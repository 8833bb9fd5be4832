/* What every use of Jolt here begins with. */
#ifndef TESTS_JOLT_LEVEL_HPP
#define TESTS_JOLT_LEVEL_HPP

#include "solvers/jolt/callbacks.hpp"

#include "direct.h"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

inline void start_jolt()
{
    if (!JPH::Factory::sInstance) {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    }
}

inline JPH::ShapeRefC mesh_of(const layout &scene)
{
    JPH::MeshShapeSettings mesh;
    for (uint32_t i = 0; i < scene.vertex_count; i++) {
        const tn_vec3 v = scene.vertices[i];
        mesh.mTriangleVertices.emplace_back(v.x, v.y, v.z);
    }
    for (uint32_t i = 0; i < scene.triangle_count; i++) {
        const uint32_t *corners = scene.triangles[i];
        mesh.mIndexedTriangles.emplace_back(corners[0], corners[1], corners[2], 0);
    }
    return mesh.Create().Get();
}

/* A layout's mesh, with room for its bodies, which collide with the mesh alone. */
struct jolt_ground {
    static constexpr JPH::ObjectLayer still_layer = 0, moving_layer = 1;
    JPH::PhysicsSystem system;
    JPH::TempAllocatorImpl scratch{16u << 20};

    void lay(const layout &scene)
    {
        auto *pairs = new JPH::ObjectLayerPairFilterTable(2);
        pairs->EnableCollision(still_layer, moving_layer);
        auto *layers = new JPH::BroadPhaseLayerInterfaceTable(2, 2);
        layers->MapObjectToBroadPhaseLayer(still_layer, JPH::BroadPhaseLayer(0));
        layers->MapObjectToBroadPhaseLayer(moving_layer, JPH::BroadPhaseLayer(1));
        const auto *filter = new JPH::ObjectVsBroadPhaseLayerFilterTable(*layers, 2, *pairs, 2);
        const uint32_t count = scene.body_count;
        system.Init(count + 1, 0, 4 * count, 4 * count, *layers, *filter, *pairs);
        system.SetGravity({0, 0, GRAVITY});

        JPH::BodyCreationSettings ground(mesh_of(scene), JPH::RVec3::sZero(),
                                         JPH::Quat::sIdentity(), JPH::EMotionType::Static,
                                         still_layer);
        ground.mFriction = 0.8f;
        system.GetBodyInterface().CreateAndAddBody(ground, JPH::EActivation::DontActivate);
    }
};

#endif

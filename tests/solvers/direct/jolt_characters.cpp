/* Jolt's CharacterVirtual, with the capsule, step, slope and speeds of `kinematic`. Its other
 * settings are Jolt's defaults. The characters collide with the ground alone. */
#include "jolt_level.hpp"
#include "wanderer.h"

#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>

#include <tenon/character.h>
#include <vector>

namespace
{

constexpr float radius = 0.4f, height = 1.8f, step_size = 0.46f, max_slope = 46;
constexpr float acceleration = 50, jump_speed = 5;

struct park {
    jolt_ground ground;
    std::vector<JPH::CharacterVirtual *> characters;
    float top_speed = 0;
    uint32_t tick = 0;
};

void *open_park(const layout *scene, direct_options options)
{
    start_jolt();
    auto *world = new park;
    world->top_speed = options.top_speed;
    world->ground.lay(*scene);
    JPH::CharacterVirtualSettings settings;
    settings.mUp = JPH::Vec3::sAxisZ();
    settings.mShape = new JPH::RotatedTranslatedShape(
        {0, 0, height / 2}, JPH::Quat::sRotation(JPH::Vec3::sAxisX(), JPH::JPH_PI / 2),
        new JPH::CapsuleShape(height / 2 - radius, radius));
    settings.mSupportingVolume = JPH::Plane(settings.mUp, -radius);
    settings.mMaxSlopeAngle = JPH::DegreesToRadians(max_slope);
    for (uint32_t i = 0; i < scene->body_count; i++) {
        world->characters.push_back(
            new JPH::CharacterVirtual(&settings, to_vector(scene->bodies[i].position),
                                      JPH::Quat::sIdentity(), &world->ground.system));
    }
    world->ground.system.OptimizeBroadPhase();
    return world;
}

tn_vec3 steered(const JPH::CharacterVirtual &character, const tn_command &command, float top_speed)
{
    const tn_vec3 wish = tn_scale(tn_command_direction(&command), top_speed);
    tn_vec3 velocity =
        tn_steer_toward(from_vector(character.GetLinearVelocity()), wish, acceleration * DT);
    if (character.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround) {
        velocity.z = command.buttons & TN_BUTTON_JUMP ? jump_speed : 0;
    }
    velocity.z += GRAVITY * DT;
    return velocity;
}

void step(void *world)
{
    auto *own = static_cast<park *>(world);
    JPH::PhysicsSystem &system = own->ground.system;
    JPH::CharacterVirtual::ExtendedUpdateSettings stairs;
    stairs.mStickToFloorStepDown = {0, 0, -step_size};
    stairs.mWalkStairsStepUp = {0, 0, step_size};
    for (uint32_t i = 0; i < own->characters.size(); i++) {
        JPH::CharacterVirtual &character = *own->characters[i];
        character.SetLinearVelocity(
            to_vector(steered(character, wanderer_command(i, own->tick), own->top_speed)));
        character.ExtendedUpdate(DT, system.GetGravity(), stairs,
                                 system.GetDefaultBroadPhaseLayerFilter(jolt_ground::moving_layer),
                                 system.GetDefaultLayerFilter(jolt_ground::moving_layer), {}, {},
                                 own->ground.scratch);
    }
    own->tick++;
}

tn_vec3 position(void *world, uint32_t character)
{
    return from_vector(static_cast<park *>(world)->characters[character]->GetPosition());
}

} // namespace

const direct_engine direct_jolt_characters = {"jolt", open_park, step, position, nullptr};

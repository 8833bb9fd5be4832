/* Jolt's car with ray wheels, sized and sprung like the `kart` preset, driven in circles at full
 * lock. The cars collide with the ground alone. */
#include "jolt_level.hpp"

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>

#include <vector>

namespace
{

constexpr JPH::ObjectLayer car_layer = jolt_ground::moving_layer;

struct circuit {
    jolt_ground ground;
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    std::vector<JPH::VehicleConstraint *> cars;
    float top_speed = 0;
};

JPH::WheelSettingsWV *wheel_at(bool front, bool left)
{
    auto *wheel = new JPH::WheelSettingsWV;
    wheel->mPosition = {front ? 0.65f : -0.65f, left ? 0.55f : -0.55f, -0.02f};
    wheel->mSteeringAxis = wheel->mWheelUp = JPH::Vec3::sAxisZ();
    wheel->mSuspensionDirection = -JPH::Vec3::sAxisZ();
    wheel->mWheelForward = JPH::Vec3::sAxisX();
    wheel->mRadius = 0.25f;
    wheel->mInertia = 0.2f;
    wheel->mSuspensionMinLength = 0;
    wheel->mSuspensionMaxLength = 0.2f;
    wheel->mSuspensionSpring.mFrequency = 1.9f;
    wheel->mMaxSteerAngle = front ? JPH::DegreesToRadians(30) : 0;
    return wheel;
}

JPH::VehicleConstraint *add_car(JPH::PhysicsSystem &system, tn_vec3 position)
{
    JPH::BodyCreationSettings chassis(
        new JPH::OffsetCenterOfMassShape(new JPH::BoxShape({0.95f, 0.75f, 0.15f}), {0, 0, -0.1f}),
        to_vector(position), JPH::Quat::sIdentity(), JPH::EMotionType::Dynamic, car_layer);
    chassis.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
    chassis.mMassPropertiesOverride.mMass = 150;
    chassis.mAllowSleeping = false;
    JPH::Body *body = system.GetBodyInterface().CreateBody(chassis);
    system.GetBodyInterface().AddBody(body->GetID(), JPH::EActivation::Activate);

    auto *drive = new JPH::WheeledVehicleControllerSettings;
    drive->mEngine.mMaxTorque = 50;
    drive->mEngine.mInertia = 0.05f;
    drive->mDifferentials.resize(1);
    drive->mDifferentials[0].mLeftWheel = 0;
    drive->mDifferentials[0].mRightWheel = 1;
    JPH::VehicleConstraintSettings settings;
    settings.mUp = JPH::Vec3::sAxisZ();
    settings.mForward = JPH::Vec3::sAxisX();
    settings.mWheels = {wheel_at(true, true), wheel_at(true, false), wheel_at(false, true),
                        wheel_at(false, false)};
    settings.mController = drive;
    auto *car = new JPH::VehicleConstraint(*body, settings);
    car->SetVehicleCollisionTester(new JPH::VehicleCollisionTesterRay(car_layer, settings.mUp));
    system.AddConstraint(car);
    system.AddStepListener(car);
    return car;
}

void *open_circuit(const layout *scene, direct_options options)
{
    start_jolt();
    auto *world = new circuit;
    world->top_speed = options.top_speed;
    world->ground.lay(*scene);
    for (uint32_t i = 0; i < scene->body_count; i++) {
        world->cars.push_back(add_car(world->ground.system, scene->bodies[i].position));
    }
    world->ground.system.OptimizeBroadPhase();
    return world;
}

void step(void *world)
{
    auto *own = static_cast<circuit *>(world);
    for (JPH::VehicleConstraint *car : own->cars) {
        const float lack = own->top_speed - car->GetVehicleBody()->GetLinearVelocity().Length();
        static_cast<JPH::WheeledVehicleController *>(car->GetController())
            ->SetDriverInput(tn_clamp(2 * lack, 0, 1), 1, lack < -0.3f ? 0.02f : 0, 0);
    }
    own->ground.system.Update(DT, 1, &own->ground.scratch, &own->jobs);
}

tn_vec3 position(void *world, uint32_t car)
{
    return from_vector(static_cast<circuit *>(world)->cars[car]->GetVehicleBody()->GetPosition());
}

} // namespace

const direct_engine direct_jolt_cars = {"jolt", open_circuit, step, position, nullptr};

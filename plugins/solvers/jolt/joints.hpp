/* What Jolt's joints and the rest of the adapter need of each other. */
#ifndef JOLT_JOINTS_HPP
#define JOLT_JOINTS_HPP

#include "shapes.hpp"

#include <Jolt/Physics/Constraints/TwoBodyConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>

/* What it takes to turn Jolt's impulses into loads. */
struct joint_book {
    /* Jolt gives a hinge's impulses along axes that it picks from the second body's rotation as the
     * step begins, and that can jump with the least change of it. */
    struct hinge {
        JPH::TwoBodyConstraint *constraint; /* its user data is its place here */
        JPH::Quat rotation;
    };

    JPH::Array<hinge> hinges;
    float dt = 0;

    void begin_step(float step_dt);
};

JPH::PhysicsSystem &system_of(struct engine *engine);
joint_book &joints_of(struct engine *engine);

void move_joints(JPH::PhysicsSystem &from, JPH::PhysicsSystem &to);

#endif

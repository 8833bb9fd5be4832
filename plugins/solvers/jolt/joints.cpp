#include "joints.hpp"

#include "solvers/adapting/engine_joints.h"

#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/SliderConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>

#include <cmath>

namespace
{

/* One end of a joint, about its body's centre of mass. */
struct joint_end {
    JPH::Body *body;
    JPH::Vec3 point, x, y, z;
};

joint_end end_of(const engine_joint &joint, int side)
{
    JPH::Body &body = joint.bodies[side] ? body_of(joint.bodies[side]) : JPH::Body::sFixedToWorld;
    const JPH::Quat q = to_rotation(joint.frames[side].rotation).Normalized();
    return {&body, to_vector(joint.frames[side].position) - body.GetShape()->GetCenterOfMass(),
            q.RotateAxisX(), q.RotateAxisY(), q.RotateAxisZ()};
}

template <typename settings_type>
JPH::TwoBodyConstraint *create(settings_type &settings, const joint_end &a, const joint_end &b)
{
    settings.mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
    return settings.Create(*a.body, *b.body);
}

JPH::TwoBodyConstraint *create_fixed(const joint_end &a, const joint_end &b)
{
    JPH::FixedConstraintSettings fixed;
    fixed.mPoint1 = a.point;
    fixed.mAxisX1 = a.x;
    fixed.mAxisY1 = a.y;
    fixed.mPoint2 = b.point;
    fixed.mAxisX2 = b.x;
    fixed.mAxisY2 = b.y;
    return create(fixed, a, b);
}

JPH::TwoBodyConstraint *create_ball(const engine_joint &joint, const joint_end &a,
                                    const joint_end &b)
{
    JPH::SwingTwistConstraintSettings ball;
    ball.mPosition1 = a.point;
    ball.mTwistAxis1 = a.x;
    ball.mPlaneAxis1 = a.z;
    ball.mPosition2 = b.point;
    ball.mTwistAxis2 = b.x;
    ball.mPlaneAxis2 = b.z;
    ball.mNormalHalfConeAngle = ball.mPlaneHalfConeAngle = tn_min(joint.cone, JPH::JPH_PI);
    ball.mTwistMinAngle = joint.is_limited ? joint.least : -JPH::JPH_PI;
    ball.mTwistMaxAngle = joint.is_limited ? joint.most : JPH::JPH_PI;
    return create(ball, a, b);
}

JPH::TwoBodyConstraint *create_hinge(const engine_joint &joint, const joint_end &a,
                                     const joint_end &b)
{
    JPH::HingeConstraintSettings hinge;
    hinge.mPoint1 = a.point;
    hinge.mHingeAxis1 = a.x;
    hinge.mNormalAxis1 = a.y;
    hinge.mPoint2 = b.point;
    hinge.mHingeAxis2 = b.x;
    hinge.mNormalAxis2 = b.y;
    if (joint.is_limited) {
        hinge.mLimitsMin = joint.least;
        hinge.mLimitsMax = joint.most;
    }
    return create(hinge, a, b);
}

JPH::TwoBodyConstraint *create_slider(const engine_joint &joint, const joint_end &a,
                                      const joint_end &b)
{
    JPH::SliderConstraintSettings slider;
    slider.mPoint1 = a.point;
    slider.mSliderAxis1 = a.x;
    slider.mNormalAxis1 = a.y;
    slider.mPoint2 = b.point;
    slider.mSliderAxis2 = b.x;
    slider.mNormalAxis2 = b.y;
    if (joint.is_limited) {
        slider.mLimitsMin = joint.least;
        slider.mLimitsMax = joint.most;
    }
    return create(slider, a, b);
}

JPH::TwoBodyConstraint *create_distance(const engine_joint &joint, const joint_end &a,
                                        const joint_end &b)
{
    JPH::DistanceConstraintSettings distance;
    distance.mPoint1 = a.point;
    distance.mPoint2 = b.point;
    distance.mMinDistance = joint.least;
    distance.mMaxDistance = joint.most;
    return create(distance, a, b);
}

JPH::TwoBodyConstraint *create_any(const engine_joint &joint)
{
    const joint_end a = end_of(joint, 0), b = end_of(joint, 1);
    switch (joint.kind) {
    case TN_JOINT_KIND_FIXED:
        return create_fixed(a, b);
    case TN_JOINT_KIND_BALL:
        return create_ball(joint, a, b);
    case TN_JOINT_KIND_HINGE:
        return create_hinge(joint, a, b);
    case TN_JOINT_KIND_SLIDER:
        return create_slider(joint, a, b);
    default:
        return create_distance(joint, a, b);
    }
}

template <typename constraint_type> constraint_type &as(const engine_joint &joint)
{
    return *static_cast<constraint_type *>(
        static_cast<JPH::TwoBodyConstraint *>(joint.handle.pointer));
}

JPH::EMotorState tune(JPH::MotorSettings &motor, const engine_drive &drive)
{
    motor.SetForceLimit(drive.most_force);
    motor.SetTorqueLimit(drive.most_force);
    motor.mSpringSettings = {JPH::ESpringMode::StiffnessAndDamping, drive.stiffness, drive.damping};
    return drive.kind == TN_DRIVE_SPRING  ? JPH::EMotorState::Position
           : drive.kind == TN_DRIVE_SPEED ? JPH::EMotorState::Velocity
                                          : JPH::EMotorState::Off;
}

/* Jolt moves a target to within the limits, which would leave a spring no pull against them. So
 * these three lift the limits while they set it. */

void drive_ball(JPH::SwingTwistConstraint &ball, const engine_joint &joint)
{
    const engine_drive *drives = joint.drives;
    ball.SetTwistMotorState(tune(ball.GetTwistMotorSettings(), drives[0]));
    ball.SetSwingMotorState(tune(ball.GetSwingMotorSettings(), drives[1]));
    ball.SetTargetAngularVelocityCS({drives[0].speed, drives[1].speed, drives[2].speed});
    if (drives[0].kind != TN_DRIVE_SPRING && drives[1].kind != TN_DRIVE_SPRING) {
        return;
    }
    const JPH::Quat target = to_rotation(joint.target).Normalized();
    ball.SetTargetOrientationCS(target);
    if (ball.GetTargetOrientationCS() != target) {
        const auto set_limits = [&ball](float cone, float least, float most) {
            ball.SetNormalHalfConeAngle(cone);
            ball.SetPlaneHalfConeAngle(cone);
            ball.SetTwistMinAngle(least);
            ball.SetTwistMaxAngle(most);
        };
        const float cone = ball.GetPlaneHalfConeAngle();
        const float least = ball.GetTwistMinAngle(), most = ball.GetTwistMaxAngle();
        set_limits(JPH::JPH_PI, -JPH::JPH_PI, JPH::JPH_PI);
        ball.SetTargetOrientationCS(target);
        set_limits(cone, least, most);
    }
}

void drive_hinge(JPH::HingeConstraint &hinge, const engine_drive &drive)
{
    const float least = hinge.GetLimitsMin(), most = hinge.GetLimitsMax();
    hinge.SetMotorState(tune(hinge.GetMotorSettings(), drive));
    hinge.SetTargetAngularVelocity(drive.speed);
    hinge.SetLimits(-JPH::JPH_PI, JPH::JPH_PI);
    hinge.SetTargetAngle(drive.target);
    hinge.SetLimits(least, most);
}

void drive_slider(JPH::SliderConstraint &slider, const engine_drive &drive)
{
    const float least = slider.GetLimitsMin(), most = slider.GetLimitsMax();
    slider.SetMotorState(tune(slider.GetMotorSettings(), drive));
    slider.SetTargetVelocity(drive.speed);
    slider.SetLimits(-FLT_MAX, FLT_MAX);
    slider.SetTargetPosition(drive.target);
    slider.SetLimits(least, most);
}

struct impulses {
    JPH::Vec3 linear, angular;
};

/* A limit's impulse is never above 0, and is about an axis that points out of its range. */
impulses ball_impulses(const JPH::SwingTwistConstraint &ball, JPH::QuatArg a, JPH::QuatArg b)
{
    JPH::Quat swing, twist;
    (a.Conjugated() * b).GetSwingTwist(swing, twist);
    /* Jolt locks a measure that has less room than this. */
    const float locked = JPH::DegreesToRadians(0.5f);
    const float least = ball.GetTwistMinAngle(), most = ball.GetTwistMaxAngle();
    const bool at_least = (least <= -locked || most >= locked) &&
                          twist.GetRotationAngle(JPH::Vec3::sAxisX()) < (least + most) / 2;
    const JPH::Vec3 swinging =
        ball.GetPlaneHalfConeAngle() < locked
            ? a * swing * JPH::Vec3(0, ball.GetTotalLambdaSwingY(), ball.GetTotalLambdaSwingZ())
            : a.RotateAxisX().Cross(b.RotateAxisX()).NormalizedOr(JPH::Vec3::sZero()) *
                  ball.GetTotalLambdaSwingY();
    const float twisting = at_least ? -ball.GetTotalLambdaTwist() : ball.GetTotalLambdaTwist();
    return {ball.GetTotalLambdaPosition(),
            b * ball.GetTotalLambdaMotor() + b.RotateAxisX() * twisting + swinging};
}

impulses hinge_impulses(const JPH::HingeConstraint &hinge, const joint_book &book)
{
    const JPH::Mat44 began = JPH::Mat44::sRotation(book.hinges[hinge.GetUserData()].rotation);
    const JPH::Vec3 axis = began.Multiply3x3(hinge.GetLocalSpaceHingeAxis2());
    const JPH::Vec3 across = axis.GetNormalizedPerpendicular();
    const JPH::Vector<2> bending = hinge.GetTotalLambdaRotation();
    return {hinge.GetTotalLambdaPosition(),
            across.Cross(axis) * bending[0] + across * bending[1] +
                axis * (hinge.GetTotalLambdaMotor() + hinge.GetTotalLambdaRotationLimits())};
}

impulses slider_impulses(const JPH::SliderConstraint &slider, JPH::QuatArg a)
{
    const JPH::Vector<2> across = slider.GetTotalLambdaPosition();
    const float along = slider.GetTotalLambdaMotor() + slider.GetTotalLambdaPositionLimits();
    return {a * JPH::Vec3(along, across[0], across[1]), slider.GetTotalLambdaRotation()};
}

impulses impulses_of(const engine_joint &joint, const tn_pose frames[2], const joint_book &book)
{
    const JPH::Quat a = to_rotation(frames[0].rotation), b = to_rotation(frames[1].rotation);
    switch (joint.kind) {
    case TN_JOINT_KIND_FIXED:
        return {as<JPH::FixedConstraint>(joint).GetTotalLambdaPosition(),
                as<JPH::FixedConstraint>(joint).GetTotalLambdaRotation()};
    case TN_JOINT_KIND_BALL:
        return ball_impulses(as<JPH::SwingTwistConstraint>(joint), a, b);
    case TN_JOINT_KIND_HINGE:
        return hinge_impulses(as<JPH::HingeConstraint>(joint), book);
    case TN_JOINT_KIND_SLIDER:
        return slider_impulses(as<JPH::SliderConstraint>(joint), a);
    default:
        return {to_vector(tn_normalize(tn_sub(frames[1].position, frames[0].position))) *
                    as<JPH::DistanceConstraint>(joint).GetTotalLambdaPosition(),
                JPH::Vec3::sZero()};
    }
}

} // namespace

const uint32_t engine_first_shared_drive = 1;

void joint_book::begin_step(float step_dt)
{
    dt = step_dt;
    for (hinge &each : hinges) {
        if (each.constraint->GetBody1()->IsActive() || each.constraint->GetBody2()->IsActive()) {
            each.rotation = each.constraint->GetBody2()->GetRotation();
        }
    }
}

void move_joints(JPH::PhysicsSystem &from, JPH::PhysicsSystem &to)
{
    for (const JPH::Ref<JPH::Constraint> &constraint : from.GetConstraints()) {
        from.RemoveConstraint(constraint);
        to.AddConstraint(constraint);
    }
}

/* The system owns the constraint. */
void engine_join(struct engine *engine, engine_joint *joint)
{
    JPH::TwoBodyConstraint *constraint = create_any(*joint);
    joint->handle.pointer = constraint;
    system_of(engine).AddConstraint(constraint);
    if (joint->kind == TN_JOINT_KIND_HINGE) {
        constraint->SetUserData(joints_of(engine).hinges.size());
        joints_of(engine).hinges.push_back({constraint, constraint->GetBody2()->GetRotation()});
    }
}

void engine_unjoin(struct engine *engine, const engine_joint *joint)
{
    const JPH::Ref<JPH::TwoBodyConstraint> constraint = &as<JPH::TwoBodyConstraint>(*joint);
    if (joint->kind == TN_JOINT_KIND_HINGE) {
        JPH::Array<joint_book::hinge> &hinges = joints_of(engine).hinges;
        hinges.back().constraint->SetUserData(constraint->GetUserData());
        hinges[constraint->GetUserData()] = hinges.back();
        hinges.pop_back();
    }
    system_of(engine).RemoveConstraint(constraint);
}

void engine_drive_joint(struct engine * /*engine*/, const engine_joint *joint,
                        const tn_pose /*frames*/[2])
{
    if (joint->kind == TN_JOINT_KIND_BALL) {
        drive_ball(as<JPH::SwingTwistConstraint>(*joint), *joint);
    } else if (joint->kind == TN_JOINT_KIND_HINGE) {
        drive_hinge(as<JPH::HingeConstraint>(*joint), joint->drives[0]);
    } else if (joint->kind == TN_JOINT_KIND_SLIDER) {
        drive_slider(as<JPH::SliderConstraint>(*joint), joint->drives[0]);
    }
}

tn_joint_load engine_joint_load(struct engine *engine, const engine_joint *joint,
                                const tn_pose frames[2])
{
    const joint_book &book = joints_of(engine);
    const impulses given = impulses_of(*joint, frames, book);
    return {from_vector(given.linear / book.dt), from_vector(given.angular / book.dt)};
}

void engine_allow_sleep(struct engine * /*engine*/, struct engine_body *body, bool allowed)
{
    body_of(body).SetAllowSleeping(allowed);
}

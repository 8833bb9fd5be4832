#include "joints.hpp"

#include "common/math/joint_measures.h"
#include "solvers/adapting/engine_joints.h"

#include <BulletDynamics/ConstraintSolver/btFixedConstraint.h>
#include <BulletDynamics/ConstraintSolver/btHingeConstraint.h>
#include <BulletDynamics/ConstraintSolver/btPoint2PointConstraint.h>
#include <BulletDynamics/ConstraintSolver/btSliderConstraint.h>

#include <cmath>
#include <memory>

namespace
{

/* A measure's Jacobian: its speed is `along` times the anchors' relative velocity, and `about`
 * times the bodies' relative angular velocity. */
struct direction {
    btVector3 along{0, 0, 0}, about{0, 0, 0};
};

btTransform frame_in_engine(const engine_joint &joint, int side)
{
    const engine_body *body = joint.bodies[side];
    return to_transform(body ? tn_pose_multiply(inverse_of(body->shapes->frame), joint.frames[side])
                             : joint.frames[side]);
}

/* A joint's limits and motors, as rows for Bullet's solver. Bullet has no distance joint, and its
 * hinge and slider put a limit and a motor in one row, where the motor loses its most force. */
struct joint_rows final : btTypedConstraint {
    joint_rows(btRigidBody &a, btRigidBody &b, const engine_joint &given)
        : btTypedConstraint(MAX_CONSTRAINT_TYPE, a, b),
          joint(given), frames{frame_in_engine(given, 0), frame_in_engine(given, 1)}
    {
    }

    engine_joint joint;
    btTransform frames[2];
    std::unique_ptr<btTypedConstraint> locks; /* Bullet's own joint, if it takes one */
    btJointFeedback feedback[2]{};            /* of this and of that */
    btVector3 arms[2]{};                      /* to the second anchor, as the step began */

    struct row {
        direction way;
        float speed;             /* that it holds */
        float room;              /* for a limit: how far off it is */
        float least, most_force; /* the first as a multiple of the second */
    };
    row rows[6]{};
    int row_count = 0;

    void add_limits(const direction &way, float position, float least, float most)
    {
        const bool is_locked = least == most;
        if (is_locked || (joint.kind != TN_JOINT_KIND_DISTANCE || least > 0)) {
            add_limit(way, position - least, is_locked);
        }
        if (!is_locked) {
            add_limit({-way.along, -way.about}, most - position, false);
        }
    }

    void add_limit(const direction &way, float room, bool is_locked)
    {
        rows[row_count++] = {way, 0, room, is_locked ? -1.0f : 0.0f, SIMD_INFINITY};
    }

    void add_motor(const direction &way, const engine_drive &drive)
    {
        if (drive.kind == TN_DRIVE_SPEED) {
            rows[row_count++] = {way, drive.speed, 0, -1, drive.most_force};
        }
    }

    void add_turning_rows(const btTransform &a, const btTransform &b)
    {
        const btVector3 none(0, 0, 0);
        const btVector3 first = a.getBasis().getColumn(0), second = b.getBasis().getColumn(0);
        for (int i = 0; i < 3; i++) {
            add_motor({none, b.getBasis().getColumn(i)}, joint.drives[i]);
        }
        if (joint.is_limited) {
            const btQuaternion q = a.inverseTimes(b).getRotation();
            const btVector3 midway = (first + second) / tn_max(1 + first.dot(second), 1e-3f);
            add_limits({none, midway}, doubled_angle(q.x(), q.w()), joint.least, joint.most);
        }
        const btVector3 outward = first.cross(second);
        if (std::isfinite(joint.cone) && !outward.fuzzyZero()) {
            const float swing = std::atan2(outward.length(), first.dot(second));
            add_limit({none, -outward.normalized()}, joint.cone - swing, false);
        }
    }

    void getInfo1(btConstraintInfo1 *info) override
    {
        const btTransform a = m_rbA.getCenterOfMassTransform() * frames[0];
        const btTransform b = m_rbB.getCenterOfMassTransform() * frames[1];
        arms[0] = b.getOrigin() - m_rbA.getCenterOfMassPosition();
        arms[1] = b.getOrigin() - m_rbB.getCenterOfMassPosition();
        row_count = 0;
        if (joint.kind == TN_JOINT_KIND_BALL || joint.kind == TN_JOINT_KIND_HINGE) {
            add_turning_rows(a, b);
        } else if (joint.kind != TN_JOINT_KIND_FIXED) {
            const btVector3 offset = b.getOrigin() - a.getOrigin();
            direction way;
            way.along = joint.kind == TN_JOINT_KIND_SLIDER || offset.fuzzyZero()
                            ? a.getBasis().getColumn(0)
                            : offset.normalized();
            add_motor(way, joint.drives[0]);
            if (joint.is_limited) {
                add_limits(way, offset.dot(way.along), joint.least, joint.most);
            }
        }
        info->m_numConstraintRows = row_count;
        info->nub = 0;
    }

    void getInfo2(btConstraintInfo2 *info) override
    {
        for (int i = 0; i < row_count; i++) {
            const row &each = rows[i];
            const int at = i * info->rowskip;
            const btVector3 on_a = arms[0].cross(each.way.along) + each.way.about;
            const btVector3 on_b = arms[1].cross(each.way.along) + each.way.about;
            for (int j = 0; j < 3; j++) {
                info->m_J1linearAxis[at + j] = -each.way.along[j];
                info->m_J1angularAxis[at + j] = -on_a[j];
                info->m_J2linearAxis[at + j] = each.way.along[j];
                info->m_J2angularAxis[at + j] = on_b[j];
            }
            /* A limit that is still ahead lets the bodies get as far as it within the step. */
            const bool is_ahead = each.least == 0 && each.room > 0;
            info->m_constraintError[at] =
                each.speed - each.room * info->fps * (is_ahead ? 1 : info->erp);
            info->m_upperLimit[at] = each.most_force / info->fps;
            info->m_lowerLimit[at] = each.least * each.most_force / info->fps;
        }
    }

    void setParam(int /*which*/, btScalar /*value*/, int /*axis*/) override
    {
    }

    btScalar getParam(int /*which*/, int /*axis*/) const override
    {
        return 0;
    }
};

btTypedConstraint *make_locks(joint_rows &rows)
{
    btRigidBody &a = rows.getRigidBodyA(), &b = rows.getRigidBodyB();
    const btTransform *frames = rows.frames;
    /* Bullet's hinge is about z. */
    const btTransform z_to_x(btQuaternion(0.5f, 0.5f, 0.5f, 0.5f));
    switch (rows.joint.kind) {
    case TN_JOINT_KIND_FIXED:
        return new btFixedConstraint(a, b, frames[0], frames[1]);
    case TN_JOINT_KIND_BALL:
        return new btPoint2PointConstraint(a, b, frames[0].getOrigin(), frames[1].getOrigin());
    case TN_JOINT_KIND_HINGE:
        return new btHingeConstraint(a, b, frames[0] * z_to_x, frames[1] * z_to_x);
    case TN_JOINT_KIND_SLIDER:
        return new btSliderConstraint(a, b, frames[0], frames[1], true);
    default:
        return nullptr;
    }
}

bool can_turn(const btRigidBody &body)
{
    return body.getInvMass() > 0 && !body.getAngularFactor().isZero();
}

joint_rows &rows_of(const engine_joint *joint)
{
    return *static_cast<joint_rows *>(joint->handle.pointer);
}

} // namespace

const uint32_t engine_first_shared_drive = 2;

void engine_join(struct engine *engine, engine_joint *joint)
{
    btRigidBody &ground = ground_of(engine);
    auto *rows = new joint_rows(joint->bodies[0] ? *joint->bodies[0] : ground,
                                joint->bodies[1] ? *joint->bodies[1] : ground, *joint);
    joint->handle.pointer = rows;
    rows->setJointFeedback(&rows->feedback[0]);
    world_of(engine).addConstraint(rows);
    rows->locks.reset(make_locks(*rows));
    if (rows->locks) {
        rows->locks->setJointFeedback(&rows->feedback[1]);
        world_of(engine).addConstraint(rows->locks.get());
    }
    for (btJointFeedback &each : rows->feedback) {
        each.m_appliedForceBodyB.setZero();
        each.m_appliedTorqueBodyA.setZero();
        each.m_appliedTorqueBodyB.setZero();
    }
}

void engine_unjoin(struct engine *engine, const engine_joint *joint)
{
    joint_rows *rows = &rows_of(joint);
    if (rows->locks) {
        world_of(engine).removeConstraint(rows->locks.get());
    }
    world_of(engine).removeConstraint(rows);
    delete rows;
}

void engine_drive_joint(struct engine * /*engine*/, const engine_joint *joint,
                        const tn_pose /*frames*/[2])
{
    rows_of(joint).joint = *joint;
}

/* Bullet gives each body's torque about its centre of mass, and rightly only for one that turns. */
tn_joint_load engine_joint_load(struct engine * /*engine*/, const engine_joint *joint,
                                const tn_pose /*frames*/[2])
{
    const joint_rows &rows = rows_of(joint);
    const btJointFeedback &own = rows.feedback[0], &locks = rows.feedback[1];
    const btVector3 force = own.m_appliedForceBodyB + locks.m_appliedForceBodyB;
    btVector3 torque(0, 0, 0);
    if (can_turn(rows.getRigidBodyB())) {
        torque = own.m_appliedTorqueBodyB + locks.m_appliedTorqueBodyB - rows.arms[1].cross(force);
    } else if (can_turn(rows.getRigidBodyA())) {
        torque = -own.m_appliedTorqueBodyA - locks.m_appliedTorqueBodyA - rows.arms[0].cross(force);
    }
    return {from_vector(force), from_vector(torque)};
}

void engine_allow_sleep(struct engine * /*engine*/, struct engine_body *body, bool allowed)
{
    body->forceActivationState(allowed ? ACTIVE_TAG : DISABLE_DEACTIVATION);
}

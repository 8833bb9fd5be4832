#include "fault.h"

static const tn_solver_joints *inner_of(const tn_solver_joints *joints)
{
    return WRAPPER_OF(joints, joints)->inner_joints;
}

static void spoil_limit(tn_joint_limit *limit, uint32_t measure)
{
    if (has_fault("mirrors limits") && measure < TN_JOINT_DISTANCE) {
        *limit = tn_limit_between(-limit->most, -limit->least);
    } else if (has_fault("has no cones") && measure == TN_JOINT_SWING) {
        *limit = tn_limit_between(-INFINITY, INFINITY);
    } else if (has_fault("takes rods for ropes") && measure == TN_JOINT_DISTANCE) {
        limit->least = tn_min(limit->least, 0);
    } else if (has_fault("hardens limits")) {
        limit->stiffness = 0;
    } else if (has_fault("counts no turns") && measure == TN_JOINT_TWIST_X) {
        limit->most = tn_min(limit->most, 3);
    }
}

static void spoil_drive(tn_joint_drive *drive)
{
    if (has_fault("has tireless motors")) {
        drive->most_force = INFINITY;
    } else if (has_fault("reverses motors")) {
        drive->speed = -drive->speed;
    } else if (has_fault("halves targets")) {
        drive->target /= 2;
    } else if (has_fault("scales no spring") && drive->kind == TN_DRIVE_SCALED_SPRING) {
        drive->kind = TN_DRIVE_SPRING;
    }
}

static tn_status add(const tn_solver_joints *joints, tn_id id, const tn_joint *given, float twist,
                     tn_error *error)
{
    tn_joint joint = *given;
    const uint32_t kind = tn_joint_kind(given);
    if ((has_fault("takes hinges for balls") && kind == TN_JOINT_KIND_HINGE) ||
        (has_fault("takes generic joints for balls") && kind == TN_JOINT_KIND_GENERIC)) {
        memcpy(joint.limits, tn_joint_ball().limits, sizeof joint.limits);
    }
    for (uint32_t i = 0; i < TN_JOINT_MEASURES; i++) {
        spoil_limit(&joint.limits[i], i);
        spoil_drive(&joint.drives[i]);
    }
    joint.flags = has_fault("always collides")  ? TN_JOINT_COLLIDE
                  : has_fault("never collides") ? 0
                                                : joint.flags;
    WRAPPER_OF(joints, joints)->last_joint = id;
    return inner_of(joints)->add(inner_of(joints), id, &joint, twist, error);
}

static void keep_joint(const tn_solver_joints *joints, tn_id id)
{
}

static tn_status keep_definition(const tn_solver_joints *joints, tn_id id, const tn_joint *joint,
                                 float twist, tn_error *error)
{
    return TN_OK;
}

static tn_status redefine_and_unjoin(const tn_solver *solver, tn_id id, const tn_body *body,
                                     tn_error *error)
{
    const wrapper *self = WRAPPER_OF(solver, solver);
    self->inner_joints->remove(self->inner_joints, self->last_joint);
    return self->inner_solver->redefine(self->inner_solver, id, body, error);
}

static void read_load(const tn_solver_joints *joints, tn_id id, tn_joint_load *load)
{
    inner_of(joints)->read_load(inner_of(joints), id, load);
    if (has_fault("reports the first body's load")) {
        load->force = tn_negate(load->force);
    } else if (has_fault("scales torques as forces")) {
        load->torque = tn_scale(load->torque, 1 / WRAPPER_OF(joints, joints)->host.metre);
    }
}

void spoil_joints(wrapper *self)
{
    tn_solver_joints *joints = &self->joints;
    *joints = *self->inner_joints;
    joints->add = add;
    joints->read_load = has_fault("cannot read loads") ? NULL : read_load;
    if (has_fault("keeps joints")) {
        joints->remove = keep_joint;
    } else if (has_fault("keeps joints as they were")) {
        joints->redefine = keep_definition;
    } else if (has_fault("drops a redefined body's joints")) {
        self->solver.redefine = redefine_and_unjoin;
    }
}

#include "joining.h"

const tn_solver_joints *joints_of(const yard *in)
{
    const tn_solver_joints *joints = rig_table(in->on, TN_SOLVER_JOINTS);
    require(joints && TN_HAS(tn_solver_joints, joints, read_load) && joints->add &&
                joints->remove && joints->redefine && joints->read_load,
            "its table of joints is incomplete");
    return joints;
}

static tn_joint define(const yard *in, const joining *made, tn_joint joint)
{
    for (uint32_t side = 0; side < 2; side++) {
        joint.bodies[side] = made->bodies[side] ? made->bodies[side]->id : TN_ID_WORLD;
        joint.frames[side] = made->frames[side];
        joint.frames[side].position = tn_scale(made->frames[side].position, in->metre);
    }
    for (uint32_t i = 0; i < TN_JOINT_MEASURES; i++) {
        const bool is_length = i <= TN_JOINT_Z || i == TN_JOINT_DISTANCE;
        const float length = is_length ? in->metre : 1;
        const float lever = is_length ? 1 : in->metre * in->metre;
        tn_joint_limit *limit = &joint.limits[i];
        tn_joint_drive *drive = &joint.drives[i];
        *limit = (tn_joint_limit){limit->least * length, limit->most * length,
                                  limit->stiffness * lever, limit->damping * lever};
        drive->target *= length;
        drive->speed *= length;
        drive->most_force *= length * lever;
        if (drive->kind == TN_DRIVE_SPRING) {
            drive->stiffness *= lever;
            drive->damping *= lever;
        }
    }
    return joint;
}

joining yard_join(yard *in, tn_joint joint, const prop *a, const prop *b, tn_vec3 anchor)
{
    joining made = {.id = (tn_id)1 << 32 | in->joint_count++, .bodies = {a, b}};
    const tn_pose frame = tn_joint_frame(anchor, tn_vec(0, 0, 1));
    for (uint32_t side = 0; side < 2; side++) {
        const prop *body = made.bodies[side];
        const tn_pose pose =
            body ? (tn_pose){body->position, body->rotation} : tn_pose_at(tn_vec(0, 0, 0));
        made.frames[side] =
            (tn_pose){tn_pose_unapply(pose, anchor),
                      tn_quat_multiply(tn_quat_invert(pose.rotation), frame.rotation)};
    }
    if (tn_joint_kind(&joint) == TN_JOINT_KIND_DISTANCE) {
        made.frames[1].position = tn_vec(0, 0, 0);
    }
    joint = define(in, &made, joint);
    const tn_solver_joints *joints = joints_of(in);
    require_ok(in->on, "adding a joint", joints->add(joints, made.id, &joint, 0, &error));
    return made;
}

void yard_rejoin(const yard *in, const joining *made, tn_joint joint)
{
    joint = define(in, made, joint);
    const tn_solver_joints *joints = joints_of(in);
    require_ok(in->on, "redefining a joint", joints->redefine(joints, made->id, &joint, 0, &error));
}

void yard_unjoin(const yard *in, const joining *made)
{
    joints_of(in)->remove(joints_of(in), made->id);
}

tn_joint_load yard_load(const yard *in, const joining *made)
{
    tn_joint_load load = {{NAN, NAN, NAN}, {NAN, NAN, NAN}};
    joints_of(in)->read_load(joints_of(in), made->id, &load);
    return (tn_joint_load){tn_scale(load.force, 1 / in->metre),
                           tn_scale(load.torque, 1 / (in->metre * in->metre))};
}

float yard_push(yard *in, prop *body, tn_vec3 force, tn_vec3 torque, uint32_t steps)
{
    float angle = 0;
    while (steps-- > 0) {
        const tn_quat before = body->rotation;
        yard_add_force(in, body, force, torque);
        yard_step(in, 1);
        angle += tn_quat_to_turn(tn_quat_multiply(body->rotation, tn_quat_invert(before))).z;
    }
    return angle;
}

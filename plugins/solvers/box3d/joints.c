#include "joints.h"

#include "solvers/adapting/engine_joints.h"

#include <float.h>

const uint32_t engine_first_shared_drive = 0;

/* Box3D's hinges, cones and twists are about z. This takes z to x. */
static const tn_quat Z_TO_X = {0.5f, 0.5f, 0.5f, 0.5f};

/* In metres and radians: a joint that is farther from a limit does not lean on it. */
static const float LIMIT_MARGIN = 0.002f;

/* In kg m^2: about the most that Box3D does not take for a lock. */
static const float VAST_INERTIA = 1e11f;

static float threshold_for(float breaking)
{
    return tn_min(breaking * (float)engine_substeps, FLT_MAX);
}

static void fill_base(const struct engine *engine, const engine_joint *joint, b3JointDef *base)
{
    const bool turns = joint->kind == TN_JOINT_KIND_BALL || joint->kind == TN_JOINT_KIND_HINGE;
    const tn_pose turn = {{0, 0, 0}, turns ? Z_TO_X : tn_quat_identity()};
    base->bodyIdA = id_of_body(engine, joint->bodies[0]);
    base->bodyIdB = id_of_body(engine, joint->bodies[1]);
    base->localFrameA = to_transform(tn_pose_multiply(joint->frames[0], turn));
    base->localFrameB = to_transform(tn_pose_multiply(joint->frames[1], turn));
    base->forceThreshold = threshold_for(joint->break_force);
    base->torqueThreshold = threshold_for(joint->break_torque);
    base->collideConnected = true;
}

static b3JointId create_weld(const struct engine *engine, const engine_joint *joint)
{
    b3WeldJointDef weld = b3DefaultWeldJointDef();
    fill_base(engine, joint, &weld.base);
    return b3CreateWeldJoint(id_of_world(engine), &weld);
}

static b3JointId create_ball(const struct engine *engine, const engine_joint *joint)
{
    b3SphericalJointDef ball = b3DefaultSphericalJointDef();
    fill_base(engine, joint, &ball.base);
    ball.enableTwistLimit = joint->is_limited;
    ball.lowerTwistAngle = joint->least;
    ball.upperTwistAngle = joint->most;
    ball.enableConeLimit = isfinite(joint->cone);
    const b3JointId id = b3CreateSphericalJoint(id_of_world(engine), &ball);
    /* A definition's cone is cut down to a right angle. */
    if (ball.enableConeLimit) {
        b3SphericalJoint_SetConeLimit(id, joint->cone);
    }
    return id;
}

static b3JointId create_hinge(const struct engine *engine, const engine_joint *joint)
{
    b3RevoluteJointDef hinge = b3DefaultRevoluteJointDef();
    fill_base(engine, joint, &hinge.base);
    hinge.enableLimit = joint->is_limited;
    hinge.lowerAngle = joint->least;
    hinge.upperAngle = joint->most;
    return b3CreateRevoluteJoint(id_of_world(engine), &hinge);
}

/* Box3D leaves out a slider's limits and drives when neither body can turn. So a body whose
 * rotation is locked gets, for one of those locks, an inertia that no torque will turn. */
static void loosen_rotation_lock(b3BodyId body)
{
    b3MotionLocks locks = b3Body_GetMotionLocks(body);
    if (locks.angularX && locks.angularY && locks.angularZ) {
        b3MassData mass = b3Body_GetMassData(body);
        mass.inertia =
            (b3Matrix3){{VAST_INERTIA, 0, 0}, {0, VAST_INERTIA, 0}, {0, 0, VAST_INERTIA}};
        locks.angularZ = false;
        b3Body_SetMotionLocks(body, locks);
        b3Body_SetMassData(body, mass);
    }
}

static b3JointId create_slider(const struct engine *engine, const engine_joint *joint)
{
    b3PrismaticJointDef slider = b3DefaultPrismaticJointDef();
    fill_base(engine, joint, &slider.base);
    loosen_rotation_lock(slider.base.bodyIdA);
    loosen_rotation_lock(slider.base.bodyIdB);
    slider.enableLimit = joint->is_limited;
    slider.lowerTranslation = joint->least;
    slider.upperTranslation = joint->most;
    return b3CreatePrismaticJoint(id_of_world(engine), &slider);
}

/* Without its spring it is a rod. A spring of no frequency leaves it slack between its limits. */
static b3JointId create_distance(const struct engine *engine, const engine_joint *joint)
{
    b3DistanceJointDef distance = b3DefaultDistanceJointDef();
    fill_base(engine, joint, &distance.base);
    distance.enableSpring = joint->least < joint->most;
    distance.enableLimit = joint->is_limited;
    distance.minLength = joint->least;
    distance.length = distance.maxLength = joint->most;
    return b3CreateDistanceJoint(id_of_world(engine), &distance);
}

void engine_join(struct engine *engine, engine_joint *joint)
{
    static b3JointId (*const create[])(const struct engine *, const engine_joint *) = {
        [TN_JOINT_KIND_FIXED] = create_weld,
        [TN_JOINT_KIND_BALL] = create_ball,
        [TN_JOINT_KIND_HINGE] = create_hinge,
        [TN_JOINT_KIND_SLIDER] = create_slider,
        [TN_JOINT_KIND_DISTANCE] = create_distance};
    joint->handle.id = b3StoreJointId(create[joint->kind](engine, joint));
}

void engine_unjoin(struct engine *engine, const engine_joint *joint)
{
    (void)engine;
    b3DestroyJoint(b3LoadJointId(joint->handle.id), false);
}

/* Box3D gives a spring as it would act on the bodies if the joint locked nothing. */
typedef struct tuning {
    bool is_motor, is_spring;
    float hertz, damping_ratio;
} tuning;

static tuning tuning_of(const engine_drive *drive)
{
    if (drive->kind != TN_DRIVE_SPRING) {
        return (tuning){.is_motor = drive->kind == TN_DRIVE_SPEED};
    }
    const float rate = sqrtf(drive->stiffness / drive->free_mass);
    return (tuning){false, true, rate / (2 * (float)TN_PI),
                    drive->damping / (2 * drive->free_mass * rate)};
}

static void drive_ball(b3JointId id, const engine_joint *joint, tuning tuned, tn_quat second_frame)
{
    const engine_drive *drives = joint->drives;
    b3SphericalJoint_EnableMotor(id, tuned.is_motor);
    b3SphericalJoint_EnableSpring(id, tuned.is_spring);
    if (tuned.is_motor) {
        const tn_vec3 spin = {drives[0].speed, drives[1].speed, drives[2].speed};
        b3SphericalJoint_SetMotorVelocity(id, to_vector(tn_rotate(second_frame, spin)));
        b3SphericalJoint_SetMaxMotorTorque(id, drives->most_force);
    } else if (tuned.is_spring) {
        const tn_quat q = joint->target;
        b3SphericalJoint_SetTargetRotation(id, (b3Quat){{q.y, q.z, q.x}, q.w});
        b3SphericalJoint_SetSpringHertz(id, tuned.hertz);
        b3SphericalJoint_SetSpringDampingRatio(id, tuned.damping_ratio);
    }
}

static void drive_hinge(b3JointId id, const engine_drive *drive, tuning tuned)
{
    b3RevoluteJoint_EnableMotor(id, tuned.is_motor);
    b3RevoluteJoint_EnableSpring(id, tuned.is_spring);
    if (tuned.is_motor) {
        b3RevoluteJoint_SetMotorSpeed(id, drive->speed);
        b3RevoluteJoint_SetMaxMotorTorque(id, drive->most_force);
    } else if (tuned.is_spring) {
        b3RevoluteJoint_SetTargetAngle(id, drive->target);
        b3RevoluteJoint_SetSpringHertz(id, tuned.hertz);
        b3RevoluteJoint_SetSpringDampingRatio(id, tuned.damping_ratio);
    }
}

static void drive_slider(b3JointId id, const engine_drive *drive, tuning tuned)
{
    b3PrismaticJoint_EnableMotor(id, tuned.is_motor);
    b3PrismaticJoint_EnableSpring(id, tuned.is_spring);
    if (tuned.is_motor) {
        b3PrismaticJoint_SetMotorSpeed(id, drive->speed);
        b3PrismaticJoint_SetMaxMotorForce(id, drive->most_force);
    } else if (tuned.is_spring) {
        b3PrismaticJoint_SetTargetTranslation(id, drive->target);
        b3PrismaticJoint_SetSpringHertz(id, tuned.hertz);
        b3PrismaticJoint_SetSpringDampingRatio(id, tuned.damping_ratio);
    }
}

/* Setting the length is also the one way to clear the impulse of a spring that has ended. */
static void drive_distance(b3JointId id, const engine_drive *drive, tuning tuned)
{
    b3DistanceJoint_EnableMotor(id, tuned.is_motor);
    if (tuned.is_motor) {
        b3DistanceJoint_SetMotorSpeed(id, drive->speed);
        b3DistanceJoint_SetMaxMotorForce(id, drive->most_force);
    }
    if (tuned.is_spring || b3DistanceJoint_GetSpringHertz(id) > 0) {
        b3DistanceJoint_SetLength(id, drive->target);
        b3DistanceJoint_SetSpringHertz(id, tuned.hertz);
        b3DistanceJoint_SetSpringDampingRatio(id, tuned.damping_ratio);
    }
}

void engine_drive_joint(struct engine *engine, const engine_joint *joint, const tn_pose frames[2])
{
    (void)engine;
    const b3JointId id = b3LoadJointId(joint->handle.id);
    const tuning tuned = tuning_of(joint->drives);
    if (joint->kind == TN_JOINT_KIND_BALL) {
        drive_ball(id, joint, tuned, frames[1].rotation);
    } else if (joint->kind == TN_JOINT_KIND_HINGE) {
        drive_hinge(id, joint->drives, tuned);
    } else if (joint->kind == TN_JOINT_KIND_SLIDER) {
        drive_slider(id, joint->drives, tuned);
    } else {
        drive_distance(id, joint->drives, tuned);
    }
}

/* Box3D reports the cone's torque reversed, and the twist limit's along the second frame's axis,
 * though it acts midway between the two frames'. */
static tn_vec3 mend_ball_torque(b3JointId id, const engine_joint *joint, const tn_pose frames[2],
                                tn_vec3 torque)
{
    const engine_drive *drives = joint->drives;
    const tn_vec3 springs = {drives[0].spring_force, drives[1].spring_force,
                             drives[2].spring_force};
    const tn_vec3 limits = tn_sub(tn_sub(torque, from_vector(b3SphericalJoint_GetMotorTorque(id))),
                                  tn_rotate(frames[1].rotation, springs));
    const tn_vec3 a = x_axis_of(frames[0]), b = x_axis_of(frames[1]);
    if (b3SphericalJoint_GetConeAngle(id) > joint->cone - LIMIT_MARGIN) {
        const tn_vec3 outward = tn_normalize(tn_cross(a, b));
        torque = tn_add_scaled(torque, outward, -2 * tn_max(tn_dot(limits, outward), 0));
    }
    const float twist = b3SphericalJoint_GetTwistAngle(id);
    if (joint->is_limited &&
        (twist < joint->least + LIMIT_MARGIN || twist > joint->most - LIMIT_MARGIN)) {
        const tn_vec3 midway = tn_scale(tn_add(a, b), 1 / tn_max(1 + tn_dot(a, b), 1e-3f));
        torque = tn_add_scaled(torque, tn_sub(midway, b), tn_dot(limits, b));
    }
    return torque;
}

/* Box3D reports the force along y, z and x as along x, y and z, with the upper limit's reversed. It
 * turns the torque by the first frame once too often. */
static tn_joint_load mend_slider_load(b3JointId id, const engine_joint *joint, tn_quat first_frame,
                                      tn_joint_load load)
{
    const tn_vec3 force = tn_unrotate(first_frame, load.force);
    const float position = b3PrismaticJoint_GetTranslation(id);
    float along = force.z;
    if (joint->is_limited && position > joint->most - LIMIT_MARGIN &&
        position > (joint->least + joint->most) / 2) {
        const float driven = b3PrismaticJoint_GetMotorForce(id) + joint->drives->spring_force;
        along -= 2 * tn_max(along - driven, 0);
    }
    return (tn_joint_load){tn_rotate(first_frame, tn_vec(along, force.x, force.y)),
                           tn_unrotate(first_frame, load.torque)};
}

static tn_vec3 raised_beyond(tn_vec3 load, float least)
{
    const float length = tn_length(load);
    const tn_vec3 direction = length > 0 ? tn_normalize(load) : tn_vec(0, 0, 1);
    return length > least ? load : tn_scale(direction, 1.001f * least);
}

void mark_overloaded_joints(const struct engine *engine)
{
    const b3JointEvents events = b3World_GetJointEvents(id_of_world(engine));
    for (int i = 0; i < events.count; i++) {
        b3Joint_SetUserData(events.jointEvents[i].jointId, step_as_data(engine));
    }
}

/* Box3D keeps the last substep's load. Of a blow in an earlier one it tells only that it passed a
 * threshold, which is set where that substep alone takes the step's mean past breaking. */
tn_joint_load engine_joint_load(struct engine *engine, const engine_joint *joint,
                                const tn_pose frames[2])
{
    const b3JointId id = b3LoadJointId(joint->handle.id);
    tn_joint_load load = {from_vector(b3Joint_GetConstraintForce(id)),
                          from_vector(b3Joint_GetConstraintTorque(id))};
    if (joint->kind == TN_JOINT_KIND_BALL) {
        load.torque = mend_ball_torque(id, joint, frames, load.torque);
    } else if (joint->kind == TN_JOINT_KIND_SLIDER) {
        load = mend_slider_load(id, joint, frames[0].rotation, load);
    } else if (joint->kind == TN_JOINT_KIND_HINGE) {
        /* Box3D counts the torque about the axis twice. */
        const tn_vec3 axis = x_axis_of(frames[0]);
        load.torque = tn_add_scaled(load.torque, axis, -tn_dot(load.torque, axis) / 2);
    }
    if (b3Joint_GetUserData(id) == step_as_data(engine)) {
        if (isfinite(joint->break_force)) {
            load.force = raised_beyond(load.force, joint->break_force);
        } else {
            load.torque = raised_beyond(load.torque, joint->break_torque);
        }
    }
    return load;
}

void engine_allow_sleep(struct engine *engine, struct engine_body *body, bool allowed)
{
    b3Body_EnableSleep(id_of_body(engine, body), allowed);
}

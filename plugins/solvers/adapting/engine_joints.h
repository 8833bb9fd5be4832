/* What an adapter writes for joints, beside the calls of engine.h. Everything here is in metres. */
#ifndef ADAPTING_ENGINE_JOINTS_H
#define ADAPTING_ENGINE_JOINTS_H

#include "engine.h"

#include <tenon/solver_joints.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A drive as engines have them: TN_DRIVE_NONE, TN_DRIVE_SPEED, or TN_DRIVE_SPRING with a stiffness
 * above 0 and no speed. */
typedef struct engine_drive {
    uint32_t kind;
    float target, speed;
    float stiffness, damping;
    float most_force;   /* finite */
    float spring_force; /* as the step begins */
    float free_mass;    /* for a spring: that of its measure without the joint's locks */
} engine_drive;

/* A joint of any kind but the generic, with at least one dynamic body. */
typedef struct engine_joint {
    union {
        void *pointer;
        uint64_t id;
    } handle;                      /* the engine's to fill */
    uint32_t kind;                 /* one of TN_JOINT_KIND_ */
    struct engine_body *bodies[2]; /* NULL for the world */
    tn_pose frames[2];

    /* Of the twist about x, of x or of the distance; finite. A hinge's and a slider's hold 0 and
     * are not equal, and a twist's are within half a turn. */
    bool is_limited;
    float least, most;
    float cone; /* infinite for none */
    float break_force, break_torque;

    /* The first drives that same measure. A ball has all three, about its second frame's axes, and
     * its springs' target is the second frame's rotation within the first. */
    engine_drive drives[3];
    tn_quat target;
} engine_joint;

/* A ball's drives from this one on must be alike in all but their targets and speeds. */
extern const uint32_t engine_first_shared_drive;

/* It begins without drives, and leaves it to adapter_may_collide whether the bodies collide. */
void engine_join(struct engine *engine, engine_joint *joint);
void engine_unjoin(struct engine *engine, const engine_joint *joint);

/* In these two, `frames` are the joint's, in space. The first is called just before a step, and the
 * second only when one has solved the joint. */
void engine_drive_joint(struct engine *engine, const engine_joint *joint, const tn_pose frames[2]);
tn_joint_load engine_joint_load(struct engine *engine, const engine_joint *joint,
                                const tn_pose frames[2]);

/* For a dynamic body, which may sleep at first. */
void engine_allow_sleep(struct engine *engine, struct engine_body *body, bool allowed);

static inline tn_vec3 x_axis_of(tn_pose frame)
{
    return tn_rotate(frame.rotation, tn_vec(1, 0, 0));
}

#ifdef __cplusplus
}
#endif

#endif

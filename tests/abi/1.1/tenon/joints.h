/* The scene's joints. Since ABI 1.1. One thread at a time, between ticks or from a system. Joints
 * have ids and names of their own, apart from those of objects. A call with a stale id does
 * nothing, and succeeds. */
#ifndef TENON_JOINTS_H
#define TENON_JOINTS_H

#include "bodies.h"
#include "joint.h"

#define TN_JOINTS "tenon.joints/1"

/* The joint between a and b broke at `point`. The text, whose detail is "joint", is its name. */
#define TN_EVENT_BROKE "broke"

#define TN_JOINT_NAME_BYTES 96u /* with its terminator */

/* A joint as it is now. */
typedef struct tn_joint_state {
    tn_id id;
    const char *name; /* "" for none; valid until a joint is added or removed, or a restore */
    tn_id bodies[2];
    tn_pose frames[2];                  /* in space */
    float positions[TN_JOINT_MEASURES]; /* of each measure */
    tn_joint_load load;
} tn_joint_state;

typedef struct tn_joints tn_joints;
struct tn_joints {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* `name` and `id` may be NULL. Refuses a bad definition with its cause, and what the solver
     * cannot do with the missing capability. Adding, changing and removing wake the bodies. */
    tn_status (*add)(const tn_joints *joints, const tn_joint *joint, const char *name, tn_id *id,
                     tn_error *error);

    /* A joint also goes, without an event, when one of its bodies does. */
    void (*remove)(const tn_joints *joints, tn_id id);

    /* Changes anything about it. Between the same bodies it keeps its load and its count of turns,
     * so a motor may be set in every tick. A refusal changes nothing. */
    tn_status (*redefine)(const tn_joints *joints, tn_id id, const tn_joint *joint,
                          tn_error *error);

    /* Fills `joint` up to its size. Returns 0 for a stale id. */
    uint32_t (*definition)(const tn_joints *joints, tn_id id, tn_joint *joint);

    /* Returns 0 and a neutral state for a stale id. */
    uint32_t (*read)(const tn_joints *joints, tn_id id, tn_joint_state *state);

    /* The joint of that name, or TN_ID_NONE. */
    tn_id (*find)(const tn_joints *joints, const char *name);

    /* From TN_ID_NONE the first, after the last TN_ID_NONE. `id` may have been removed. */
    tn_id (*next)(const tn_joints *joints, tn_id id);

    /* The same among one object's joints, where `id` must still be one of them. */
    tn_id (*next_of)(const tn_joints *joints, tn_id object, tn_id id);

    /* The ids that this frame's broken joints had, in the order of their events. The array is
     * the scene's, and valid until the next tick, frame or restore. */
    const tn_id *(*broken)(const tn_joints *joints, uint32_t *count);
};

/* Gives a joint its bodies, and in each the frame that now coincides with one in space. Every
 * measure is then 0. */
static inline void tn_joint_attach(tn_joint *joint, const tn_bodies *bodies, tn_id a, tn_id b,
                                   tn_pose placed)
{
    joint->bodies[0] = a;
    joint->bodies[1] = b;
    for (uint32_t i = 0; i < 2; i++) {
        const tn_object object = tn_body_read(bodies, joint->bodies[i]);
        const tn_pose pose =
            object.kind == TN_BODY_ACTOR ? tn_pose_at(object.pose.position) : object.pose;
        joint->frames[i].position = tn_pose_unapply(pose, placed.position);
        joint->frames[i].rotation =
            tn_quat_multiply(tn_quat_invert(pose.rotation), placed.rotation);
    }
}

/* Adds a joint, such as tn_joint_hinge(), at a point in space and along an axis. TN_ID_NONE when it
 * is refused. */
static inline tn_id tn_joint_add(const tn_joints *joints, const tn_bodies *bodies, tn_joint joint,
                                 tn_id a, tn_id b, tn_vec3 anchor, tn_vec3 axis, tn_error *error)
{
    tn_id id = TN_ID_NONE;
    tn_joint_attach(&joint, bodies, a, b, tn_joint_frame(anchor, axis));
    (void)joints->add(joints, &joint, NULL, &id, error);
    return id;
}

static inline tn_joint tn_joint_definition(const tn_joints *joints, tn_id id)
{
    tn_joint joint = tn_joint_locking(0);
    joints->definition(joints, id, &joint);
    return joint;
}

static inline tn_joint_state tn_joint_read(const tn_joints *joints, tn_id id)
{
    tn_joint_state state;
    joints->read(joints, id, &state);
    return state;
}

static inline tn_status tn_joint_set_drive(const tn_joints *joints, tn_id id, uint32_t measure,
                                           tn_joint_drive drive, tn_error *error)
{
    tn_joint joint = tn_joint_definition(joints, id);
    if (measure >= TN_JOINT_MEASURES) {
        return tn_fail(error, TN_BAD_INPUT, "a joint has no measure %u", measure);
    }
    joint.drives[measure] = drive;
    return joints->redefine(joints, id, &joint, error);
}

#endif

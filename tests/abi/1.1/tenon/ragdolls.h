/* Ragdolls: trees of capsules and joints. Since ABI 1.1. One thread at a time, between ticks or
 * from a system. Angles are in radians, and torques in kilograms and native lengths.
 *
 * A ragdoll's id is that of its first bone's body. Its bodies and joints are the scene's, and a
 * game may push, change or remove them. Once the first body is gone the id is stale, and the rest
 * are plain bodies. A stale id does nothing. */
#ifndef TENON_RAGDOLLS_H
#define TENON_RAGDOLLS_H

#include "error.h"
#include "pose.h"

#define TN_RAGDOLLS "tenon.ragdolls/1"

#define TN_RAGDOLL_TAG "ragdoll" /* of every bone's body */
#define TN_MOST_BONES 256u
#define TN_BONE_NAME_BYTES 32u    /* with its terminator */
#define TN_RAGDOLL_NAME_BYTES 64u /* likewise */

/* The person's bones. Each right one follows its left one. */
#define TN_PERSON_PELVIS 0u
#define TN_PERSON_ABDOMEN 1u
#define TN_PERSON_CHEST 2u
#define TN_PERSON_HEAD 3u
#define TN_PERSON_UPPER_ARM 4u
#define TN_PERSON_FOREARM 6u
#define TN_PERSON_THIGH 8u
#define TN_PERSON_SHIN 10u
#define TN_PERSON_FOOT 12u
#define TN_PERSON_BONES 14u

#define TN_BONE_BALL 0u
#define TN_BONE_HINGE 1u

/* A capsule, and its joint to its parent. Points and directions are in the skeleton's space, as it
 * stands at rest: on the origin, with z up. The first bone has no joint, only an `anchor`. */
typedef struct tn_bone {
    char name[TN_BONE_NAME_BYTES];
    uint32_t parent; /* the index of an earlier bone */
    uint32_t joint;  /* TN_BONE_BALL or TN_BONE_HINGE */
    tn_vec3 ends[2]; /* the centres of its caps */
    float radius, mass;
    tn_vec3 anchor;
    tn_vec3 axis;      /* that it twists or hinges about */
    float least, most; /* of that turn, right-handed; they lie around 0, within half a turn */
    tn_vec3 cone_axis; /* the middle of the cone that a ball's `axis` stays in; zero for `axis` */
    float cone;        /* from the middle to the edge */
    float friction;    /* the torque that resists when it is limp */
    float muscle;      /* the torque that a strength of 1 adds */
} tn_bone;

/* Start from tn_ragdoll_default(). */
typedef struct tn_ragdoll {
    uint32_t size;
    uint32_t reserved;
    /* Gives the pose and the velocity, and to a person whose height is unset its standing height.
     * The actor stays, and the bones pass through it. */
    tn_id actor;
    uint64_t user_data, category, mask; /* of each body */
    tn_pose pose;                       /* of the skeleton's space; the person faces its +x */
    tn_vec3 velocity;
    float height, mass; /* the skeleton is scaled to those that are set, with its torques */
} tn_ragdoll;

typedef struct tn_ragdolls tn_ragdolls;
struct tn_ragdolls {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* Makes a limp ragdoll at rest pose, from the bones or, with a count of 0, as the person. Its
     * bodies and joints are named NAME.BONE, unless `name` is NULL. Bones that are joined, or that
     * overlap at rest, pass through each other. `id` may be NULL. A refusal leaves nothing. */
    tn_status (*add)(const tn_ragdolls *ragdolls, const tn_ragdoll *ragdoll, const char *name,
                     const tn_bone *bones, uint32_t count, tn_id *id, tn_error *error);

    /* Makes the people of the ini's [ragdoll NAME], having removed those that it made before. */
    tn_status (*spawn)(const tn_ragdolls *ragdolls, const char *section, tn_error *error);

    /* Removes it with all its bodies and joints, where tn_bodies.remove takes only the first. */
    void (*despawn)(const tn_ragdolls *ragdolls, tn_id id);

    /* From TN_ID_NONE the first, after the last TN_ID_NONE. `id` may have been removed. */
    tn_id (*next)(const tn_ragdolls *ragdolls, tn_id id);

    /* Counts the bones, and writes the first `capacity` into each array that is not NULL. A bone's
     * pose is where its anchor is, and how it has turned from the skeleton's space: a point p of
     * the rest pose is now at tn_pose_apply(pose, p - anchor). A bone whose body is gone has
     * TN_ID_NONE and the first bone's pose. */
    uint32_t (*read)(const tn_ragdolls *ragdolls, tn_id id, tn_id *bodies, tn_pose *poses,
                     uint32_t capacity);

    /* Teleports the bones to such poses, one for each, as from an animation. */
    tn_status (*set_pose)(const tn_ragdolls *ragdolls, tn_id id, const tn_pose *poses,
                          uint32_t count, tn_error *error);

    /* Turns each joint toward what it is in such poses, or with a count of 0 in the rest pose,
     * until the next call. Only the bones' rotations against their parents count, so nothing keeps
     * it upright. A strength of 0 makes it limp. Any other needs a solver with "ball-drives" and
     * "joint-targets". A refusal of the arguments or the solver changes nothing. */
    tn_status (*drive)(const tn_ragdolls *ragdolls, tn_id id, const tn_pose *poses, uint32_t count,
                       float strength, tn_error *error);

    /* Writes the person's TN_PERSON_BONES bones, at 1.8 m and 75 kg, for a game to change. */
    void (*person)(const tn_ragdolls *ragdolls, tn_bone *bones);
};

static inline tn_ragdoll tn_ragdoll_default(void)
{
    tn_ragdoll ragdoll;
    memset(&ragdoll, 0, sizeof ragdoll);
    ragdoll.size = sizeof ragdoll;
    ragdoll.category = 1;
    ragdoll.mask = UINT64_MAX;
    ragdoll.pose.rotation.w = 1;
    ragdoll.height = ragdoll.mass = tn_unset();
    return ragdoll;
}

/* A person with the feet there. TN_ID_NONE when it is refused. */
static inline tn_id tn_ragdoll_add(const tn_ragdolls *ragdolls, const char *name, tn_vec3 position,
                                   tn_error *error)
{
    tn_ragdoll ragdoll = tn_ragdoll_default();
    tn_id id = TN_ID_NONE;
    ragdoll.pose.position = position;
    (void)ragdolls->add(ragdolls, &ragdoll, name, NULL, 0, &id, error);
    return id;
}

/* A person in an actor's place. TN_ID_NONE when it is refused. */
static inline tn_id tn_ragdoll_from_actor(const tn_ragdolls *ragdolls, const char *name,
                                          tn_id actor, tn_error *error)
{
    tn_ragdoll ragdoll = tn_ragdoll_default();
    tn_id id = TN_ID_NONE;
    ragdoll.actor = actor;
    if (actor == TN_ID_NONE) {
        (void)tn_fail(error, TN_BAD_INPUT, "there is no such actor to make a ragdoll from");
    } else {
        (void)ragdolls->add(ragdolls, &ragdoll, name, NULL, 0, &id, error);
    }
    return id;
}

#endif

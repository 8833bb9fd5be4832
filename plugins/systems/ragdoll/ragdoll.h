/* What the plugin's files share. */
#ifndef RAGDOLL_RAGDOLL_H
#define RAGDOLL_RAGDOLL_H

#include <tenon/actors.h>
#include <tenon/joints.h>
#include <tenon/plugin.h>
#include <tenon/queries.h>
#include <tenon/ragdolls.h>
#include <tenon/state.h>
#include <tenon/system.h>

#include "common/base/array.h"

/* A bone of a ragdoll in the scene. */
typedef struct part {
    tn_id ragdoll, body, joint;
    tn_pose bone; /* within the body: the anchor, and the skeleton's axes */
    uint32_t parent;
    float friction, muscle;
} part;

/* By their ragdoll's slot, and then in the skeleton's order. */
typedef ARRAY(part) part_list;

typedef struct part_span {
    const part *items;
    uint32_t count;
} part_span;

typedef struct roster {
    tn_ragdolls table;
    tn_system system;
    tn_state state;
    const tn_host *host;
    const tn_bodies *bodies;
    const tn_joints *joints;
    const tn_actors *actors;
    const tn_queries *queries;
    bool has_ball_drives;
    ARRAY(tn_section) sections;
    part_list parts, staged;
} roster;

static inline tn_pose inverse_of(tn_pose pose)
{
    return (tn_pose){tn_pose_unapply(pose, tn_vec(0, 0, 0)), tn_quat_invert(pose.rotation)};
}

static inline bool is_sound_pose(tn_pose pose)
{
    const tn_quat q = pose.rotation;
    return tn_vec_finite(pose.position) && isnormal(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
}

/* person.c */
void write_person(const tn_host *host, tn_bone bones[TN_PERSON_BONES]);

/* skeleton.c */
tn_status refuse_bad_skeleton(const tn_bone *bones, uint32_t count, tn_error *error);
tn_bounds bone_bounds(const tn_bone *bone, tn_quat rotation);
tn_bone scale_bone(tn_bone bone, float length_ratio, float mass_ratio);
/* Without bodies or friction, and with both frames in the skeleton's space. */
tn_joint joint_of_bone(const tn_bone *bone);

/* roster.c. A stale id has no parts. */
part_span parts_of(const roster *all, tn_id id);
bool enrol(roster *all, const part *parts, uint32_t count);
void despawn_ragdoll(const tn_ragdolls *ragdolls, tn_id id);
tn_id next_ragdoll(const tn_ragdolls *ragdolls, tn_id id);

/* assembly.c */
tn_status add_ragdoll(const tn_ragdolls *ragdolls, const tn_ragdoll *given, const char *name,
                      const tn_bone *bones, uint32_t count, tn_id *id, tn_error *error);

/* posing.c */
void make_limp(const roster *all, tn_joint *joint, float friction);
uint32_t read_ragdoll(const tn_ragdolls *ragdolls, tn_id id, tn_id *bodies, tn_pose *poses,
                      uint32_t capacity);
tn_status set_pose(const tn_ragdolls *ragdolls, tn_id id, const tn_pose *poses, uint32_t count,
                   tn_error *error);
tn_status drive_ragdoll(const tn_ragdolls *ragdolls, tn_id id, const tn_pose *poses, uint32_t count,
                        float strength, tn_error *error);

/* section.c */
extern const tn_section_kind ragdoll_section;
tn_status read_sections(roster *all, const tn_create_request *request, tn_error *error);
tn_status spawn_section(const tn_ragdolls *ragdolls, const char *name, tn_error *error);

/* state.c */
tn_state state_table(roster *all);

#endif

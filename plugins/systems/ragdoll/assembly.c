/* Makes a skeleton's bodies and joints. */
#include "ragdoll.h"

#define STANDING_UP_SECONDS 1.0f
#define FRICTION 0.7f
#define INERTIA_RATIO 2.0f

typedef struct assembly {
    roster *all;
    tn_ragdoll ragdoll;
    const char *name;
    const tn_bone *bones;
    uint32_t count, made;
    float length_ratio, mass_ratio;
    part parts[TN_MOST_BONES];
} assembly;

/* An actor that ducks has a short hull, so a copy of it is left to stand up, if there is room. */
static float standing_height(const roster *all, tn_id actor)
{
    tn_actor_state state = tn_actor_read(all->actors, actor);
    const uint32_t ticks = (uint32_t)(STANDING_UP_SECONDS / all->host->dt) + 1;
    float height = 0;
    for (uint32_t i = 0; i <= ticks; i++) {
        tn_actor_result result;
        height = tn_max(height, 2 * tn_bounds_half(state.mover.hull.bounds).z);
        state.mover.velocity = tn_vec(0, 0, 0);
        all->actors->step(all->actors, actor, &(tn_command){0}, &state, &result);
    }
    return height;
}

static tn_status take_from_actor(assembly *job, bool is_person, tn_error *error)
{
    tn_ragdoll *ragdoll = &job->ragdoll;
    const tn_object actor = tn_body_read(job->all->bodies, ragdoll->actor);
    if (!actor.id || actor.kind != TN_BODY_ACTOR) {
        return tn_fail(error, TN_BAD_INPUT, "there is no such actor to make a ragdoll from");
    }
    ragdoll->pose = actor.pose;
    ragdoll->velocity = actor.velocity;
    if (is_person && !tn_is_set(ragdoll->height)) {
        ragdoll->height = standing_height(job->all, actor.id);
    }
    return TN_OK;
}

static tn_status find_scale(assembly *job, tn_error *error)
{
    float height = 0, mass = 0;
    for (uint32_t i = 0; i < job->count; i++) {
        height = tn_max(height, bone_bounds(&job->bones[i], tn_quat_identity()).max.z);
        mass += job->bones[i].mass;
    }
    job->length_ratio = tn_is_set(job->ragdoll.height) ? job->ragdoll.height / height : 1;
    job->mass_ratio = tn_set_or(job->ragdoll.mass, mass) / mass;
    if (!(job->length_ratio > 0 && isfinite(job->length_ratio))) {
        return tn_fail(error, TN_BAD_INPUT,
                       "a ragdoll's height must be above 0, as must the top of its skeleton");
    }
    return job->mass_ratio > 0 && isfinite(job->mass_ratio)
               ? TN_OK
               : tn_fail(error, TN_BAD_INPUT, "a ragdoll's mass must be finite and above 0");
}

/* Of a bone's body, whose z lies along the capsule, in the skeleton's space. */
static tn_pose rest_pose(const tn_bone *bone)
{
    const tn_vec3 along = tn_sub(bone->ends[1], bone->ends[0]);
    const tn_quat z_to_x = {0.5f, 0.5f, 0.5f, 0.5f};
    tn_pose pose = tn_joint_frame(tn_lerp(bone->ends[0], bone->ends[1], 0.5f),
                                  isnormal(tn_dot(along, along)) ? along : tn_vec(0, 0, 1));
    pose.rotation = tn_quat_multiply(pose.rotation, z_to_x);
    return pose;
}

/* A thin capsule turns so easily about its length that joints at its ends shake it and give way. So
 * it gets about every axis a multiple of the inertia that a cylinder of its volume has end over
 * end. */
static tn_vec3 even_inertia(const tn_bone *bone, float length)
{
    const float whole = length + 4 * bone->radius / 3;
    const float inertia =
        INERTIA_RATIO * bone->mass * (whole * whole / 12 + bone->radius * bone->radius / 4);
    return tn_vec(inertia, inertia, inertia);
}

static tn_status add_body(assembly *job, const tn_bone *bone, const char *name, tn_error *error)
{
    const tn_ragdoll *ragdoll = &job->ragdoll;
    const float length = tn_length(tn_sub(bone->ends[1], bone->ends[0]));
    const tn_shape shape =
        length > 0 ? tn_shape_capsule(bone->radius, length) : tn_shape_sphere(bone->radius);
    const tn_pose rest = rest_pose(bone);
    tn_body body = tn_body_default();
    body.name = name;
    body.tag = TN_RAGDOLL_TAG;
    body.user_data = ragdoll->user_data;
    body.category = ragdoll->category;
    body.mask = ragdoll->mask;
    body.shapes = &shape;
    body.shape_count = 1;
    body.pose = tn_pose_multiply(ragdoll->pose, rest);
    body.velocity = ragdoll->velocity;
    body.mass = bone->mass;
    body.inertia = even_inertia(bone, length);
    body.friction = FRICTION;
    body.bounciness = 0;
    part *new = &job->parts[job->made];
    *new = (part){.bone = tn_pose_multiply(inverse_of(rest), tn_pose_at(bone->anchor))};
    const tn_status status = job->all->bodies->add(job->all->bodies, &body, &new->body, error);
    new->ragdoll = job->parts[0].body;
    job->made += status == TN_OK;
    return status;
}

static tn_status add_joint(assembly *job, const tn_bone *bone, const char *name, tn_error *error)
{
    part *child = &job->parts[job->made - 1];
    child->parent = bone->parent;
    child->friction = bone->friction;
    child->muscle = bone->muscle;
    const tn_bone parent = scale_bone(job->bones[bone->parent], job->length_ratio, 1);
    tn_joint joint = joint_of_bone(bone);
    joint.bodies[0] = job->parts[bone->parent].body;
    joint.bodies[1] = child->body;
    joint.frames[0] = tn_pose_multiply(inverse_of(rest_pose(&parent)), joint.frames[0]);
    joint.frames[1] = tn_pose_multiply(inverse_of(rest_pose(bone)), joint.frames[1]);
    make_limp(job->all, &joint, bone->friction);
    return job->all->joints->add(job->all->joints, &joint, name, &child->joint, error);
}

/* Lets the newest bone pass through the actor, and the earlier bones that it overlaps. */
static tn_status ignore_overlaps(const assembly *job, tn_error *error)
{
    const tn_bodies *bodies = job->all->bodies;
    const tn_queries *queries = job->all->queries;
    const uint32_t last = job->made - 1;
    const part *new = &job->parts[last];
    const tn_bounds bounds = bone_bounds(&job->bones[last], tn_quat_identity());
    tn_status status = bodies->ignore(bodies, new->body, job->ragdoll.actor, 1, error);
    for (uint32_t i = 0; i < last && status == TN_OK; i++) {
        if (i != new->parent &&
            tn_bounds_overlap(bounds, bone_bounds(&job->bones[i], tn_quat_identity())) &&
            queries->overlaps(queries, new->body, job->parts[i].body)) {
            status = bodies->ignore(bodies, new->body, job->parts[i].body, 1, error);
        }
    }
    return status;
}

static tn_status add_bone(assembly *job, uint32_t index, tn_error *error)
{
    const tn_bone bone = scale_bone(job->bones[index], job->length_ratio, job->mass_ratio);
    char text[TN_RAGDOLL_NAME_BYTES + TN_BONE_NAME_BYTES];
    (void)snprintf(text, sizeof text, "%s.%s", job->name ? job->name : "", bone.name);
    const char *name = job->name && bone.name[0] ? text : NULL;
    tn_error cause;
    tn_status status = add_body(job, &bone, name, &cause);
    status = status == TN_OK && index > 0 ? add_joint(job, &bone, name, &cause) : status;
    status = status == TN_OK ? ignore_overlaps(job, &cause) : status;
    return status == TN_OK
               ? TN_OK
               : tn_fail(error, status, "bone %u, \"%s\": %.900s", index, bone.name, cause.message);
}

static tn_status assemble(assembly *job, tn_error *error)
{
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < job->count && status == TN_OK; i++) {
        status = add_bone(job, i, error);
    }
    if (status == TN_OK && !enrol(job->all, job->parts, job->count)) {
        status = tn_fail_memory(error);
    }
    while (status != TN_OK && job->made > 0) {
        job->all->bodies->remove(job->all->bodies, job->parts[--job->made].body);
    }
    return status;
}

tn_status add_ragdoll(const tn_ragdolls *ragdolls, const tn_ragdoll *given, const char *name,
                      const tn_bone *bones, uint32_t count, tn_id *id, tn_error *error)
{
    if (id) {
        *id = TN_ID_NONE;
    }
    if (!given || !TN_HAS(tn_ragdoll, given, mass)) {
        return tn_fail(error, TN_BAD_INPUT,
                       "a ragdoll's size is not set; begin with tn_ragdoll_default()");
    }
    if (name && strlen(name) >= TN_RAGDOLL_NAME_BYTES) {
        return tn_fail(error, TN_BAD_INPUT, "a ragdoll's name has at most %u bytes",
                       TN_RAGDOLL_NAME_BYTES - 1);
    }
    tn_bone person[TN_PERSON_BONES];
    assembly job = {.all = ragdolls->self,
                    .name = name && *name ? name : NULL,
                    .bones = count ? bones : person,
                    .count = count ? count : TN_PERSON_BONES};
    write_person(job.all->host, person);
    tn_widen(&job.ragdoll, sizeof job.ragdoll, given);
    tn_status status = refuse_bad_skeleton(job.bones, job.count, error);
    status = status == TN_OK && given->actor ? take_from_actor(&job, !count, error) : status;
    if (status == TN_OK && !is_sound_pose(job.ragdoll.pose)) {
        status = tn_fail(error, TN_BAD_INPUT,
                         "a ragdoll's pose must be finite, and its rotation not zero");
    }
    job.ragdoll.pose.rotation = tn_quat_normalize(job.ragdoll.pose.rotation);
    status = status == TN_OK ? find_scale(&job, error) : status;
    status = status == TN_OK ? assemble(&job, error) : status;
    if (status == TN_OK && id) {
        *id = job.parts[0].body;
    }
    return status;
}

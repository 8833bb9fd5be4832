/* Keeps a patch's joints from dragging stored bodies through the level. What hangs on anchors that
 * have moved together goes with them, new links go to where the old ones are, and a new joint whose
 * bodies have been taken elsewhere is left out. */
#include "common/math/joint_measures.h"
#include "joints/joint_slots.h"
#include "objects/slots.h"
#include "patch.h"
#include "space/placement.h"

#define SLACK_METRES 0.02f

static tn_pose pose_of_end(const population *all, tn_id id)
{
    const object *item = find_object(all, id);
    return item ? item->pose : tn_pose_at(tn_vec(0, 0, 0));
}

static tn_pose anchor_of(const population *all, const tn_joint *joint, uint32_t side)
{
    return tn_pose_multiply(pose_of_end(all, joint->bodies[side]), joint->frames[side]);
}

/* How far its bodies are beyond its hard limits. */
static float gap_of(const population *all, const tn_joint *joint)
{
    const tn_pose frames[] = {anchor_of(all, joint, 0), anchor_of(all, joint, 1)};
    float positions[TN_JOINT_MEASURES], gap = 0;
    measure_joint(joint, frames, 0, positions);
    for (uint32_t i = 0; i < TN_JOINT_MEASURES; i++) {
        const tn_joint_limit limit = joint->limits[i];
        if (!is_angle(i) && limit.stiffness == 0) {
            gap = tn_max(gap, tn_max(limit.least - positions[i], positions[i] - limit.most));
        }
    }
    return gap;
}

static slot_note *note_of(const struct scene *scene, const object *item)
{
    return &scene->patch->slots.items[tn_id_slot(item->id)];
}

static const joint_note *joint_note_of(const struct scene *scene, const joint_slot *item)
{
    return &scene->patch->joint_notes.items[tn_id_slot(item->id)];
}

/* Where the patch has taken one of a joint's anchors, but for the moves of a dynamic body. */
static tn_vec3 anchor_shift(const struct scene *scene, const joint_slot *item, uint32_t side)
{
    const object *end = find_object(&scene->staged, item->joint.bodies[side]);
    const tn_vec3 within = joint_note_of(scene, item)->frame_shifts[side];
    return !end ? within
                : tn_add(tn_rotate(end->pose.rotation, within),
                         end->kind == TN_BODY_DYNAMIC ? tn_vec(0, 0, 0)
                                                      : note_of(scene, end)->moved_by);
}

/* How far a joint's anchor on a stored body is from where the start has it. */
static tn_vec3 anchor_travel(const struct scene *scene, const joint_slot *item, uint32_t side)
{
    const population *first = &scene->outset->first;
    const tn_joint *model = &first->joints.items[joint_note_of(scene, item)->model].joint;
    return tn_sub(anchor_of(&scene->staged, &item->joint, side).position,
                  first_pose_in(scene, &scene->staged, anchor_of(first, model, side)).position);
}

static bool is_astray(const struct scene *scene, const joint_slot *item)
{
    const joint_note *note = joint_note_of(scene, item);
    const population *first = &scene->outset->first;
    bool is_touched = note->is_patched;
    for (uint32_t side = 0; side < 2; side++) {
        const object *end = find_object(&scene->staged, item->joint.bodies[side]);
        is_touched |= end && (note_of(scene, end)->traits & SLOT_MOVED);
    }
    const float meant = note->is_new ? gap_of(first, &first->joints.items[note->model].joint) : 0;
    return is_touched &&
           gap_of(&scene->staged, &item->joint) > meant + SLACK_METRES * scene->host->metre;
}

/* Dynamic bodies that are joined to each other, and are all new or all stored. They are listed in
 * scene.candidates. */
typedef struct assembly {
    tn_vec3 shift; /* that its anchors ask for */
    uint32_t anchor_count;
    bool is_astray, is_torn; /* its anchors disagree */
} assembly;

static void add_anchor(const struct scene *scene, assembly *whole, tn_vec3 shift)
{
    whole->is_torn |= whole->anchor_count++ > 0 &&
                      tn_length(tn_sub(shift, whole->shift)) > SLACK_METRES * scene->host->metre;
    whole->shift = shift;
}

/* There is room for every object. */
static assembly gather_assembly(struct scene *scene, const object *start)
{
    const population *all = &scene->staged;
    const uint32_t newness = note_of(scene, start)->traits & SLOT_IS_NEW;
    assembly whole = {.anchor_count = 0};
    scene->candidates.items[0] = start->id;
    scene->candidates.count = 1;
    note_of(scene, start)->traits |= SLOT_GATHERED;
    for (uint32_t i = 0; i < scene->candidates.count; i++) {
        const object *member = find_object(all, scene->candidates.items[i]);
        for (const joint_slot *item = linked_joint(all, member->first_joint); item;
             item = next_joint_of(all, item, member->id)) {
            const uint32_t far = item->joint.bodies[0] == member->id;
            const object *other = find_object(all, item->joint.bodies[far]);
            slot_note *note =
                other && other->kind == TN_BODY_DYNAMIC ? note_of(scene, other) : NULL;
            if (joint_note_of(scene, item)->is_new != (newness != 0)) {
                continue;
            }
            if (!note || (note->traits & SLOT_IS_NEW) != newness) {
                whole.is_astray |= is_astray(scene, item);
                add_anchor(scene, &whole,
                           newness ? anchor_travel(scene, item, far)
                                   : tn_sub(anchor_shift(scene, item, far),
                                            anchor_shift(scene, item, !far)));
            } else if (!(note->traits & SLOT_GATHERED)) {
                whole.is_astray |= is_astray(scene, item);
                note->traits |= SLOT_GATHERED;
                scene->candidates.items[scene->candidates.count++] = other->id;
            }
        }
    }
    return whole;
}

static void carry_assembly(struct scene *scene, tn_vec3 shift)
{
    for (uint32_t i = 0; i < scene->candidates.count; i++) {
        object *item = find_object(&scene->staged, scene->candidates.items[i]);
        slot_note *note = note_of(scene, item);
        const tn_vec3 position = tn_add(item->pose.position, tn_sub(shift, note->moved_by));
        teleport_object(&scene->staged, item, (tn_pose){position, item->pose.rotation});
        note->moved_by = shift;
        note->traits |= SLOT_MOVED;
    }
}

/* The stored ones go first, since new ones may hang on them. */
static void carry_assemblies(struct scene *scene, uint32_t newness)
{
    for (uint32_t slot = 0; slot < scene->staged.objects.count; slot++) {
        const object *item = &scene->staged.objects.items[slot];
        if (!item->definition || item->kind != TN_BODY_DYNAMIC || !item->first_joint ||
            (note_of(scene, item)->traits & (SLOT_IS_NEW | SLOT_GATHERED)) != newness) {
            continue;
        }
        const assembly whole = gather_assembly(scene, item);
        if (whole.is_astray && !whole.is_torn && whole.anchor_count > 0) {
            carry_assembly(scene, whole.shift);
        }
    }
}

tn_status reseat_joined_bodies(struct scene *scene, tn_error *error)
{
    population *all = &scene->staged;
    if (!ARRAY_RESERVE(scene->host, &scene->candidates, all->objects.count)) {
        return tn_fail_memory(error);
    }
    carry_assemblies(scene, 0);
    carry_assemblies(scene, SLOT_IS_NEW);
    for (uint32_t slot = 0; slot < all->joints.count; slot++) {
        joint_slot *item = &all->joints.items[slot];
        if (!item->is_used || !is_astray(scene, item)) {
            continue;
        }
        const joint_note *note = joint_note_of(scene, item);
        note_loss(scene->patch, note->is_new ? LOSS_JOINT_ASTRAY : LOSS_JOINT_PULLS, item->name);
        if (note->is_new) {
            all->restored_joints.items[note->model] = TN_ID_NONE;
            withdraw_joint(all, item);
            vacate_joint_slot(all, item);
        }
    }
    return TN_OK;
}

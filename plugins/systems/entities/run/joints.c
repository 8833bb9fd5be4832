/* Things that are joints in the scene. */
#include "run.h"

tn_status make_joint(entities *all, thing *item, tn_error *error)
{
    if (item->kind != KIND_JOINT || item->now.joint || (item->now.flags & (IS_OFF | IS_KILLED))) {
        return TN_OK;
    }
    if (!all->joints) {
        return tn_fail(error, TN_UNSUPPORTED, "the scene has no joints");
    }
    const joint_plan *plan = &all->joint_plans.items[item->joint];
    tn_joint joint = plan->joint;
    for (uint32_t side = 0; side < 2; side++) {
        const thing *end =
            plan->ends[side] == NO_THING ? NULL : &all->things.items[plan->ends[side]];
        joint.bodies[side] = end ? end->now.body : TN_ID_WORLD;
        joint.frames[side].position = in_scene(all, joint.frames[side].position);
        if (end) {
            const tn_pose pose = plan->connects_late ? tn_body_read(all->bodies, end->now.body).pose
                                                     : pose_of(all, end);
            joint.frames[side] = pose_within(pose, joint.frames[side]);
        }
    }
    const bool is_named = !all->joints->find(all->joints, item->label);
    return all->joints->add(all->joints, &joint, is_named ? item->label : NULL, &item->now.joint,
                            error);
}

void remove_joint(entities *all, thing *item)
{
    if (item->now.joint && all->joints) {
        all->joints->remove(all->joints, item->now.joint);
    }
    item->now.joint = TN_ID_NONE;
}

void break_joint(entities *all, thing *item)
{
    fire(all, item, OUTPUT_FIRED, TN_ID_NONE);
    kill_thing(all, item, TN_ID_NONE);
}

void answer_broken_joints(entities *all)
{
    uint32_t count = 0;
    if (all->joint_plans.count && all->joints) {
        (void)all->joints->broken(all->joints, &count);
    }
    for (uint32_t i = 0; count && i < all->active.count; i++) {
        thing *item = &all->things.items[all->active.items[i]];
        if (item->now.joint && !tn_joint_read(all->joints, item->now.joint).id) {
            break_joint(all, item);
        }
    }
}

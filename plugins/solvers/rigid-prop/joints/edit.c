/* Adding, changing and removing joints, between steps. */
#include "../rigid.h"

static rigid_joint *joint_of(rigid_solver *rigid, tn_id id)
{
    return &rigid->store.joints.items[tn_id_slot(id)];
}

/* After any change: its bodies wake, and their pair ends or is looked for. */
static void note_change(rigid_solver *rigid, const rigid_joint *joint, bool may_part)
{
    rigid_store *store = &rigid->store;
    const uint32_t a = joint->bodies[0], b = joint->bodies[1];
    wake_body(rigid, a);
    wake_body(rigid, b);
    const uint32_t own = store->bodies.items[b].kind == TN_BODY_DYNAMIC ? b : a;
    if (!may_part ||
        ((a == LEVEL || b == LEVEL) && store->bodies.items[own].kind != TN_BODY_DYNAMIC)) {
        return;
    }
    if (!joints_forbid(store, a, b)) {
        bits_add(&store->searching, own);
        return;
    }
    FOR_EACH_END (end, store, own) {
        if (body_across(store, end) == (own == a ? b : a)) {
            pairs_retire(store, end / 2);
        }
    }
}

static tn_status add(const tn_solver_joints *joints, tn_id id, const tn_joint *definition,
                     float twist, tn_error *error)
{
    rigid_solver *rigid = joints->self;
    if (!joints_reserve(rigid->host, &rigid->store, tn_id_slot(id) + 1)) {
        return tn_fail_memory(error);
    }
    rigid_joint *joint = joint_of(rigid, id);
    /* Until a step has shown that it holds. */
    *joint = (rigid_joint){.strain = 2 * STRAINED_SLOPS * rigid->tuning.slop};
    joint_define(&rigid->store, tn_id_slot(id), definition, twist);
    joints_link(&rigid->store, tn_id_slot(id));
    note_change(rigid, joint, true);
    return TN_OK;
}

static void remove_joint(const tn_solver_joints *joints, tn_id id)
{
    rigid_solver *rigid = joints->self;
    rigid_joint *joint = joint_of(rigid, id);
    joints_unlink(&rigid->store, tn_id_slot(id));
    for (uint32_t side = 0; side < 2; side++) {
        if (first_joint(&rigid->store, joint->bodies[side]) == NONE) {
            forget_stride(&rigid->store, joint->bodies[side]);
        }
    }
    note_change(rigid, joint, true);
    joint->is_used = false;
}

static tn_status redefine(const tn_solver_joints *joints, tn_id id, const tn_joint *definition,
                          float twist, tn_error *error)
{
    (void)error;
    rigid_solver *rigid = joints->self;
    rigid_joint *joint = joint_of(rigid, id);
    const bool may_part =
        rigid->store.joint_definitions.items[tn_id_slot(id)].flags != definition->flags;
    joint_define(&rigid->store, tn_id_slot(id), definition, twist);
    note_change(rigid, joint, may_part);
    return TN_OK;
}

static void read_load(const tn_solver_joints *joints, tn_id id, tn_joint_load *load)
{
    rigid_solver *rigid = joints->self;
    const rigid_joint *joint = joint_of(rigid, id);
    const rigid_body *bodies = rigid->store.bodies.items;
    const bool acts = bodies[joint->bodies[0]].kind == TN_BODY_DYNAMIC ||
                      bodies[joint->bodies[1]].kind == TN_BODY_DYNAMIC;
    *load = acts ? (tn_joint_load){joint->force, joint->torque} : (tn_joint_load){0};
}

tn_solver_joints rigid_joints(rigid_solver *rigid)
{
    return (tn_solver_joints){
        sizeof(tn_solver_joints), 0, rigid, add, remove_joint, redefine, read_load};
}

#include "joints.h"

#include "ignoring.h"
#include "joint_proxy.h"
#include "waking.h"

static bool are_alike(const tn_joint_drive *a, const tn_joint_drive *b)
{
    return a->kind == b->kind && a->most_force == b->most_force &&
           (a->kind < TN_DRIVE_SPRING ||
            (a->stiffness == b->stiffness && a->damping == b->damping));
}

static tn_status refuse_unlike_drives(const tn_joint *joint, uint32_t kind, tn_error *error)
{
    const tn_joint_drive *twists = &joint->drives[TN_JOINT_TWIST_X];
    for (uint32_t i = engine_first_shared_drive; i < 2 && kind == TN_JOINT_KIND_BALL; i++) {
        if (!are_alike(&twists[i], &twists[2])) {
            return tn_fail(error, TN_UNSUPPORTED,
                           "the solver's engine has one drive for a ball joint's twists about %s; "
                           "give them the same kind, stiffness, damping and most force",
                           engine_first_shared_drive == 0 ? "x, y and z" : "y and z");
        }
    }
    return TN_OK;
}

static uint32_t first_measure(uint32_t kind)
{
    return kind == TN_JOINT_KIND_SLIDER     ? TN_JOINT_X
           : kind == TN_JOINT_KIND_DISTANCE ? TN_JOINT_DISTANCE
                                            : TN_JOINT_TWIST_X;
}

static void take_drives(joint_proxy *own, const tn_joint *joint, uint32_t kind, float unit)
{
    const float length = is_angular(own) ? 1 : unit;
    const float moment = is_angular(own) ? unit * unit : 1;
    memset(own->drives, 0, sizeof own->drives);
    for (uint32_t i = 0; i < (kind == TN_JOINT_KIND_BALL ? 3u : 1u) && own->kind == kind; i++) {
        tn_joint_drive drive = joint->drives[first_measure(kind) + i];
        drive.target *= length;
        drive.speed *= length;
        drive.most_force *= length * moment;
        if (drive.kind == TN_DRIVE_SPRING) {
            drive.stiffness *= moment;
            drive.damping *= moment;
        }
        own->drives[i] = drive;
    }
}

/* All that an engine's joint is built from. It has no padding. */
typedef struct layout {
    uint32_t kind;
    tn_pose frames[2];
    tn_joint_limit limit;
    float cone, break_force, break_torque;
} layout;

static layout layout_of(const tn_joint *joint, uint32_t kind, float unit)
{
    const uint32_t measure = first_measure(kind);
    const float length = measure == TN_JOINT_TWIST_X ? 1 : unit;
    const tn_joint_limit limit = joint->limits[measure];
    const float cone = joint->limits[TN_JOINT_SWING].most;
    layout made = {kind,
                   {pose_scaled(joint->frames[0], unit), pose_scaled(joint->frames[1], unit)},
                   tn_limit_between(limit.least * length, limit.most * length),
                   cone < (float)TN_PI ? cone : INFINITY,
                   joint->break_force * unit,
                   joint->break_torque * unit * unit};
    /* A distance of nothing has no direction to hold it along, and a ball's twist ends anyway. */
    if ((kind == TN_JOINT_KIND_DISTANCE && limit.most == 0) ||
        (kind == TN_JOINT_KIND_BALL && limit.least <= -(float)TN_PI &&
         limit.most >= (float)TN_PI)) {
        made.kind = TN_JOINT_KIND_BALL;
        made.limit = tn_limit_between(-INFINITY, INFINITY);
    }
    return made;
}

static bool has_layout(const joint_proxy *own, const layout *wanted)
{
    const engine_joint *built = &own->built;
    const layout present = {own->kind,          {own->frames[0], own->frames[1]},
                            own->limit,         built->cone,
                            built->break_force, built->break_torque};
    return memcmp((const uint8_t *)&present, (const uint8_t *)wanted, sizeof present) == 0;
}

static void take_layout(joint_proxy *own, const layout *wanted)
{
    own->kind = wanted->kind;
    memcpy(own->frames, wanted->frames, sizeof own->frames);
    own->limit = wanted->limit;
    own->built.cone = wanted->cone;
    own->built.break_force = wanted->break_force;
    own->built.break_torque = wanted->break_torque;
}

static void wake_bodies(struct adapter *adapter, const joint_proxy *own)
{
    for (uint32_t side = 0; side < 2; side++) {
        if (joined_body(adapter, own, side)->kind == TN_BODY_DYNAMIC) {
            wake_body(adapter, own->bodies[side]);
        }
    }
}

static void set_colliding(struct adapter *adapter, joint_proxy *own, uint32_t flags)
{
    const bool holds_level = own->bodies[0] == LEVEL_INDEX || own->bodies[1] == LEVEL_INDEX;
    const bool collides = holds_level ? !(flags & TN_JOINT_PASSES_LEVEL) : flags & TN_JOINT_COLLIDE;
    if (own->collides == collides) {
        return;
    }
    own->collides = collides;
    if (holds_level) {
        joined_body(adapter, own, own->bodies[0] == LEVEL_INDEX)->filter_stale = true;
    } else {
        refilter_pair(adapter, joined_body(adapter, own, 0), joined_body(adapter, own, 1));
    }
}

static void define_joint(struct adapter *adapter, uint32_t link, const tn_joint *joint,
                         uint32_t kind, float twist)
{
    joint_proxy *own = &adapter->joints.items[link];
    const layout wanted = layout_of(joint, kind, adapter->unit);
    own->twist = twist;
    wake_bodies(adapter, own);
    set_colliding(adapter, own, joint->flags);
    if (!own->is_built || !has_layout(own, &wanted)) {
        unbuild_joint(adapter, link);
        take_layout(own, &wanted);
        build_joint(adapter, link);
    }
    take_drives(own, joint, kind, adapter->unit);
    list_joint(adapter, link);
}

static void link_joint(struct adapter *adapter, uint32_t link)
{
    joint_proxy *all = adapter->joints.items;
    for (uint32_t side = 0; side < 2; side++) {
        proxy *body = joined_body(adapter, &all[link], side);
        joint_proxy *first = &all[body->first_joint];
        first->previous[first->bodies[1] == all[link].bodies[side]] = link;
        all[link].next[side] = body->first_joint;
        body->first_joint = link;
        body->joint_count++;
    }
}

static void unlink_joint(struct adapter *adapter, uint32_t link)
{
    joint_proxy *all = adapter->joints.items;
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t index = all[link].bodies[side];
        const uint32_t next = all[link].next[side], previous = all[link].previous[side];
        proxy *body = &adapter->proxies.items[index];
        all[next].previous[all[next].bodies[1] == index] = previous;
        if (previous == NO_JOINT) {
            body->first_joint = next;
        } else {
            all[previous].next[all[previous].bodies[1] == index] = next;
        }
        body->joint_count--;
    }
}

static tn_status add_joint(const tn_solver_joints *joints, tn_id id, const tn_joint *joint,
                           float twist, tn_error *error)
{
    struct adapter *adapter = joints->self;
    const uint32_t link = index_of(id), kind = tn_joint_kind(joint);
    const tn_status status = refuse_unlike_drives(joint, kind, error);
    if (status != TN_OK) {
        return status;
    }
    if (!ARRAY_RESERVE(adapter->host, &adapter->joints, link + 1) ||
        !ARRAY_RESERVE(adapter->host, &adapter->steered, link + 1)) {
        return tn_fail_memory(error);
    }
    adapter->joints.count = link < adapter->joints.count ? adapter->joints.count : link + 1;
    joint_proxy *own = &adapter->joints.items[link];
    *own = (joint_proxy){.collides = true, .is_listed = own->is_listed};
    for (uint32_t side = 0; side < 2; side++) {
        const tn_id body = joint->bodies[side];
        own->bodies[side] = body == TN_ID_WORLD ? LEVEL_INDEX : index_of(body);
    }
    link_joint(adapter, link);
    define_joint(adapter, link, joint, kind, twist);
    return TN_OK;
}

static void remove_joint(const tn_solver_joints *joints, tn_id id)
{
    struct adapter *adapter = joints->self;
    joint_proxy *own = &adapter->joints.items[index_of(id)];
    wake_bodies(adapter, own);
    unbuild_joint(adapter, index_of(id));
    set_colliding(adapter, own, TN_JOINT_COLLIDE);
    unlink_joint(adapter, index_of(id));
}

static tn_status redefine_joint(const tn_solver_joints *joints, tn_id id, const tn_joint *joint,
                                float twist, tn_error *error)
{
    const uint32_t kind = tn_joint_kind(joint);
    const tn_status status = refuse_unlike_drives(joint, kind, error);
    if (status == TN_OK) {
        define_joint(joints->self, index_of(id), joint, kind, twist);
    }
    return status;
}

static void read_load(const tn_solver_joints *joints, tn_id id, tn_joint_load *load)
{
    const struct adapter *adapter = joints->self;
    const tn_joint_load found = joint_load(adapter, &adapter->joints.items[index_of(id)]);
    const float metre = adapter->host->metre;
    *load = (tn_joint_load){tn_scale(found.force, metre), tn_scale(found.torque, metre * metre)};
}

tn_solver_joints joints_table(struct adapter *adapter)
{
    return (tn_solver_joints){.size = sizeof(tn_solver_joints),
                              .self = adapter,
                              .add = add_joint,
                              .remove = remove_joint,
                              .redefine = redefine_joint,
                              .read_load = read_load};
}

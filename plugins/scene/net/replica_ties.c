/* Gives a client the joints and the ignored pairs of the spare frame, once it has the objects. */
#include "joints/joint_slots.h"
#include "objects/ignoring.h"
#include "objects/lifecycle.h"
#include "objects/slots.h"
#include "replica.h"

static tn_id local_end(const struct scene *scene, tn_id shared)
{
    const frame_object *item = find_shared(&scene->history->spare, shared);
    return item ? item->local : shared == TN_ID_WORLD ? TN_ID_WORLD : TN_ID_NONE;
}

/* Of the first pair that does not precede this one. */
static uint32_t place_in(const pair_list *list, id_pair pair)
{
    uint32_t low = 0;
    for (uint32_t high = list->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        low = pair_precedes(list->items[middle], pair) ? middle + 1 : low;
        high = low > middle ? high : middle;
    }
    return low;
}

static bool is_listed(const pair_list *list, id_pair pair)
{
    const uint32_t at = place_in(list, pair);
    return at < list->count && list->items[at].first == pair.first &&
           list->items[at].second == pair.second;
}

void follow_ignored_pairs(struct scene *scene, outcome *result)
{
    population *all = &scene->now;
    const pair_list *wanted = &scene->history->spare.ignored;
    for (uint32_t i = all->ignored.count; i-- > 0;) {
        const id_pair own = all->ignored.items[i];
        const replica *a = find_replica(&all->replicas, own.first);
        const replica *b = find_replica(&all->replicas, own.second);
        if (a && b && !is_listed(wanted, (id_pair){a->shared, b->shared}) &&
            !is_listed(wanted, (id_pair){b->shared, a->shared})) {
            note_outcome(result, ignore_objects(scene, find_object(all, own.first),
                                                find_object(all, own.second), false, NULL));
        }
    }
    for (uint32_t i = 0; i < wanted->count; i++) {
        object *a = find_object(all, local_end(scene, wanted->items[i].first));
        object *b = find_object(all, local_end(scene, wanted->items[i].second));
        note_outcome(result, a && b ? ignore_objects(scene, a, b, true, NULL) : TN_OK);
    }
}

/* Each of the frame's joints gets the one that stands for it, and the rest of those go. */
static void match_joints(struct scene *scene, tn_id *locals)
{
    const population *all = &scene->now;
    const pair_list *wanted = &scene->history->spare.joints;
    for (uint32_t i = 0; i < wanted->count; i++) {
        locals[i] = TN_ID_NONE;
    }
    for (uint32_t slot = 0; slot < all->joints.count; slot++) {
        const joint_slot *item = &all->joints.items[slot];
        const replica *known = item->is_used ? find_replica(&all->joint_replicas, item->id) : NULL;
        const uint32_t at = known ? place_in(wanted, (id_pair){known->shared, 0}) : 0;
        if (known && at < wanted->count && wanted->items[at].first == known->shared &&
            !locals[at]) {
            locals[at] = item->id;
        } else if (known) {
            scene->joints.remove(&scene->joints, item->id);
        }
    }
}

/* The client's own joint of that name is taken for it. */
static void define_joint(struct scene *scene, const joint_arrival *new, tn_id *id, outcome *result)
{
    const tn_joints *joints = &scene->joints;
    population *all = &scene->now;
    tn_joint joint = new->joint;
    joint.bodies[0] = local_end(scene, joint.bodies[0]);
    joint.bodies[1] = local_end(scene, joint.bodies[1]);
    const tn_id twin = find_named_joint(all, new->name);
    if (!joint.bodies[0] || !joint.bodies[1]) {
        return;
    }
    *id = *id || find_replica(&all->joint_replicas, twin) ? *id : twin;
    const tn_status status = *id ? joints->redefine(joints, *id, &joint, NULL)
                                 : joints->add(joints, &joint, twin ? NULL : new->name, id, NULL);
    note_outcome(result, status);
    if (*id) {
        const id_pair entry = scene->history->spare.joints.items[new->index];
        note_replica(&all->joint_replicas, (replica){*id, entry.first, 0, (uint32_t)entry.second});
    }
}

static bool is_servers(const population *all, tn_id id)
{
    return id == TN_ID_WORLD || find_replica(&all->replicas, id);
}

/* A client that has just come still has the joints that the level began with. */
static void remove_joints_of_the_past(struct scene *scene)
{
    const population *all = &scene->now;
    for (uint32_t slot = 0; slot < all->joints.count; slot++) {
        const joint_slot *item = &all->joints.items[slot];
        if (item->is_used && !find_replica(&all->joint_replicas, item->id) &&
            is_servers(all, item->joint.bodies[0]) && is_servers(all, item->joint.bodies[1])) {
            scene->joints.remove(&scene->joints, item->id);
        }
    }
}

void follow_joints(struct scene *scene, const delta *read, outcome *result)
{
    const population *all = &scene->now;
    const pair_list *wanted = &scene->history->spare.joints;
    tn_id *locals = scene->history->local_joints.items;
    match_joints(scene, locals);
    for (uint32_t i = 0; i < read->joints.count; i++) {
        const joint_arrival *new = &read->joints.items[i];
        const joint_slot *own = find_joint(all, locals[new->index]);
        if (own && strcmp(own->name, new->name) != 0) {
            scene->joints.remove(&scene->joints, own->id);
            locals[new->index] = TN_ID_NONE;
        }
    }
    for (uint32_t i = 0; i < read->joints.count; i++) {
        const joint_arrival *new = &read->joints.items[i];
        define_joint(scene, new, &locals[new->index], result);
    }
    if (read->is_whole) {
        remove_joints_of_the_past(scene);
    }
    for (uint32_t i = 0; i < wanted->count; i++) {
        const replica *known = find_replica(&all->joint_replicas, locals[i]);
        result->is_behind |= !known || known->defined_at < wanted->items[i].second;
    }
}

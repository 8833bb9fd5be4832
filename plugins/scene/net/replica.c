#include "replica.h"

#include "actors/actors.h"
#include "objects/lifecycle.h"
#include "objects/slots.h"
#include "space/placement.h"
#include "state/outset.h"

static bool is_taken(const struct scene *scene, tn_id local)
{
    return find_replica(&scene->now.replicas, local);
}

/* Each of the frame's objects gets the one that stands for it, and the rest of those go. That is
 * kept with the scene, so it holds after a rollback too. */
static void match_objects(struct scene *scene, byte_reader gone)
{
    const tn_bodies *bodies = &scene->bodies;
    const population *all = &scene->now;
    net_frame *moment = &scene->history->spare;
    for (uint32_t i = 0; i < moment->objects.count; i++) {
        moment->objects.items[i].local = TN_ID_NONE;
    }
    for (uint32_t slot = 0; slot < all->replicas.count; slot++) {
        const replica *known = &all->replicas.items[slot];
        const object *own = find_object(all, known->local);
        const frame_object *item = own ? find_shared(moment, known->shared) : NULL;
        if (item && !item->local && !own->actor == (item->kind != TN_BODY_ACTOR)) {
            moment->objects.items[item - moment->objects.items].local = own->id;
        } else if (own) {
            bodies->remove(bodies, own->id);
        }
    }
    while (gone.left > 0) {
        const tn_id local = find_named(all, read_text(&gone));
        if (local != TN_ID_NONE && !is_taken(scene, local)) {
            bodies->remove(bodies, local);
        }
    }
}

/* A server that has rolled back or started again gives an id to another object. */
static void remove_if_misnamed(struct scene *scene, const arrival *new)
{
    frame_object *item = &scene->history->spare.objects.items[new->index];
    const object *own = find_object(&scene->now, item->local);
    if (own && strcmp(own->name ? own->name : "", new->name) != 0) {
        scene->bodies.remove(&scene->bodies, item->local);
        item->local = TN_ID_NONE;
    }
}

/* The client's own object of that name, or for want of a name one of the level's that is just like
 * it. */
static tn_id find_twin(const struct scene *scene, const arrival *new, uint32_t *next_unnamed)
{
    const population *all = &scene->now;
    const object *twin = new->name[0] ? find_object(all, find_named(all, new->name)) : NULL;
    const uint32_t count = new->name[0] ? 0 : scene->outset->first.objects.count;
    for (uint32_t slot = *next_unnamed; slot < count && !twin; slot++) {
        const object *own = find_object(all, restored_object(scene, all, slot));
        if (own && !own->name && own->digest == new->definition->digest) {
            twin = own;
            *next_unnamed = slot + 1;
        }
    }
    return twin && !twin->actor == !new->actor && !is_taken(scene, twin->id) ? twin->id
                                                                             : TN_ID_NONE;
}

static tn_status define_actor(struct scene *scene, const arrival *new, const char *name, tn_id *id,
                              tn_error *error)
{
    const tn_actors *actors = &scene->actors;
    const tn_actor wanted = {.size = sizeof wanted,
                             .flags = new->actor->flags,
                             .name = name,
                             .tag = new->definition->body.tag,
                             .mover = new->actor->mover->plugin,
                             .settings = new->actor->changes,
                             .mass = new->definition->body.mass};
    return *id == TN_ID_NONE ? actors->add(actors, &wanted, id, error)
                             : actors->set_mover(actors, *id, wanted.mover, wanted.settings, error);
}

static tn_status define(struct scene *scene, const arrival *new, uint32_t *next_unnamed,
                        tn_error *error)
{
    frame_object *item = &scene->history->spare.objects.items[new->index];
    tn_id id = item->local ? item->local : find_twin(scene, new, next_unnamed);
    const object *own = find_object(&scene->now, id);
    tn_body body = design_as_given(scene, new->definition);
    body.name = find_named(&scene->now, new->name) == TN_ID_NONE ? new->name : NULL;
    tn_status status = TN_OK;
    if (new->actor) {
        status = define_actor(scene, new, body.name, &id, error);
    } else if (!own) {
        status = scene->bodies.add(&scene->bodies, &body, &id, error);
    } else if (own->definition->digest != new->definition->digest) {
        status = redefine_object(scene, find_object(&scene->now, id), &body, error);
    }
    own = find_object(&scene->now, id);
    item->local = own ? id : TN_ID_NONE;
    if (own) {
        note_replica(&scene->now.replicas,
                     (replica){id, item->shared, own->edition, item->defined_at});
    }
    return status;
}

static void set_actor(struct scene *scene, object *item, const uint32_t *words)
{
    actor_words own;
    memcpy(&own, words, sizeof own);
    tn_id *ground = &own.state.mover.ground;
    if (*ground != TN_ID_WORLD) {
        const frame_object *under = find_shared(&scene->history->spare, *ground);
        *ground = under ? under->local : TN_ID_NONE;
    }
    tn_command command = item->actor->command;
    command.yaw = own.yaw;
    command.pitch = own.pitch;
    memcpy(&item->user_data, own.user_data, sizeof own.user_data);
    scene->actors.set_command(&scene->actors, item->id, &command);
    scene->actors.set_state(&scene->actors, item->id, &own.state);
}

static void set_body(struct scene *scene, object *item, uint32_t kind, const uint32_t *words)
{
    const tn_bodies *bodies = &scene->bodies;
    body_words own;
    memcpy(&own, words, sizeof own);
    body_motion motion = motion_of_words(scene, kind, &own);
    if (kind == TN_BODY_DYNAMIC) {
        motion.pose.rotation = tn_quat_normalize(motion.pose.rotation);
    }
    if (!tn_pose_equal(item->pose, motion.pose)) {
        bodies->place(bodies, item->id, motion.pose);
    }
    if (!tn_vec_equal(item->velocity, motion.velocity) || !tn_vec_equal(item->spin, motion.spin)) {
        bodies->set_velocity(bodies, item->id, motion.velocity, motion.spin);
    }
    bodies->face(bodies, item->id, own.facing, own.pitch);
    memcpy(&item->user_data, own.user_data, sizeof own.user_data);
    item->flags = (uint8_t)((item->flags & ~TN_OBJECT_ASLEEP) | (own.flags & TN_OBJECT_ASLEEP));
}

/* Leaves `previous` where the last delta had it, so that the client can draw it on its way. */
static void set_object(struct scene *scene, const frame_object *shown, object *item)
{
    const net_frame *moment = &scene->history->spare, *last = latest_frame(scene);
    const uint32_t *words = moment->words.items + shown->first_word;
    const frame_object *old = find_shared(last, shown->shared);
    const tn_pose before = item->pose;
    if (item->actor) {
        set_actor(scene, item, words);
    } else {
        set_body(scene, item, shown->kind, words);
    }
    const bool has_travelled =
        old && old->local == item->id && teleports_in(last, old) == teleports_in(moment, shown);
    if (!tn_pose_equal(before, item->pose) || scene->history->applied_at == scene->now.tick) {
        item->previous = has_travelled ? before : item->pose;
        item->moved_at = scene->now.tick;
    }
}

/* The actors go last, since placing a body leaves its riders behind. */
static void set_objects(struct scene *scene, outcome *result)
{
    const net_frame *moment = &scene->history->spare;
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < moment->objects.count; i++) {
            const frame_object *shown = &moment->objects.items[i];
            if ((shown->kind == TN_BODY_ACTOR) != round) {
                continue;
            }
            object *item = find_object(&scene->now, shown->local);
            const replica *known = find_replica(&scene->now.replicas, shown->local);
            result->is_behind |= !item || !known || known->edition != item->edition ||
                                 known->defined_at < shown->defined_at;
            if (item) {
                set_object(scene, shown, item);
            }
        }
    }
}

/* Twice, as the way there may be more than one float can say. */
static tn_status follow_origin(struct scene *scene, tn_error *error)
{
    const dvec wanted = scene->history->spare.around.origin;
    tn_status status = TN_OK;
    for (uint32_t round = 0; round < 2 && status == TN_OK; round++) {
        const tn_vec3 way = dvec_round(dvec_sub(wanted, scene->now.origin));
        if (!tn_vec_equal(way, tn_vec(0, 0, 0))) {
            status = scene->origin.shift(&scene->origin, way, error);
        }
    }
    return status;
}

static void follow_surroundings(struct scene *scene, const delta *read, outcome *result)
{
    scene->bodies.set_gravity(&scene->bodies, scene->history->spare.around.gravity);
    for (uint32_t i = 0; i < read->materials.count; i++) {
        const material *item = &read->materials.items[i];
        note_outcome(result,
                     scene->materials.define(&scene->materials, item->name, &item->surface, NULL));
    }
}

/* What has been checked can still fail for want of memory. The rest is applied all the same. */
static tn_status commit(struct scene *scene, const delta *read, tn_error *error)
{
    const tn_host *host = scene->host;
    population *all = &scene->now;
    net_history *history = scene->history;
    if (!ARRAY_RESERVE(host, &all->replicas, (uint64_t)all->objects.count + read->arrivals.count) ||
        !ARRAY_RESERVE(host, &all->joint_replicas,
                       (uint64_t)all->joints.count + read->joints.count) ||
        !ARRAY_RESERVE(host, &history->local_joints, history->spare.joints.count)) {
        return tn_fail_memory(error);
    }
    const tn_status status = follow_origin(scene, error);
    if (status != TN_OK) {
        return status;
    }
    outcome result = {.is_refused = history->has_refusals && !read->is_whole};
    follow_surroundings(scene, read, &result);
    match_objects(scene, read->gone);
    for (uint32_t i = 0; i < read->arrivals.count; i++) {
        remove_if_misnamed(scene, &read->arrivals.items[i]);
    }
    for (uint32_t i = 0, next_unnamed = 0; i < read->arrivals.count; i++) {
        note_outcome(&result, define(scene, &read->arrivals.items[i], &next_unnamed, NULL));
    }
    set_objects(scene, &result);
    follow_ignored_pairs(scene, &result);
    follow_joints(scene, read, &result);
    keep_spare_frame(history);
    history->applied_at = all->tick;
    history->has_refusals = result.is_refused;
    history->is_behind = result.is_out_of_memory || (result.is_behind && !result.is_refused);
    return result.is_out_of_memory ? tn_fail_memory(error) : TN_OK;
}

tn_status apply_delta(struct scene *scene, const uint8_t *bytes, uint32_t size, tn_error *error)
{
    delta read = {0};
    tn_status status = begin_history(scene, true, error);
    status = status == TN_OK ? read_delta(scene, bytes, size, &read, error) : status;
    status = status == TN_OK && !read.is_stale ? commit(scene, &read, error) : status;
    release_delta(scene->host, &read);
    return status;
}

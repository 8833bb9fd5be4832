#include "replica.h"

#include "actors/actors.h"
#include "objects/lifecycle.h"
#include "objects/slots.h"
#include "state/outset.h"

static bool is_taken(const struct scene *scene, tn_id local)
{
    const net_history *history = scene->history;
    const frame_object *item =
        find_shared(&history->spare, history->shared_ids.items[tn_id_slot(local)]);
    return item && item->local == local;
}

static void take(struct scene *scene, frame_object *item, tn_id local)
{
    item->local = local;
    if (local != TN_ID_NONE) {
        scene->history->shared_ids.items[tn_id_slot(local)] = item->shared;
    }
}

/* Each keeps the object that it had in the last frame, and the objects of the rest go. */
static void follow_last_frame(struct scene *scene, byte_reader gone)
{
    const tn_bodies *bodies = &scene->bodies;
    const net_frame *last = latest_frame(scene);
    net_frame *moment = &scene->history->spare;
    for (uint32_t i = 0; i < moment->objects.count; i++) {
        frame_object *item = &moment->objects.items[i];
        const frame_object *old = find_shared(last, item->shared);
        const object *own = old ? find_object(&scene->now, old->local) : NULL;
        const bool is_alike = own && !own->actor == (item->kind != TN_BODY_ACTOR);
        take(scene, item, is_alike ? own->id : TN_ID_NONE);
    }
    for (uint32_t i = 0; last && i < last->objects.count; i++) {
        const tn_id local = last->objects.items[i].local;
        if (find_object(&scene->now, local) && !is_taken(scene, local)) {
            bodies->remove(bodies, local);
        }
    }
    while (gone.left > 0) {
        const tn_id local = find_named(&scene->now, read_text(&gone));
        if (local != TN_ID_NONE && !is_taken(scene, local)) {
            bodies->remove(bodies, local);
        }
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
    take(scene, item, id);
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

/* The actors go last, since placing a body leaves its riders behind. */
static void set_objects(struct scene *scene)
{
    const net_frame *moment = &scene->history->spare;
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < moment->objects.count; i++) {
            const frame_object *shown = &moment->objects.items[i];
            const uint32_t *words = moment->words.items + shown->first_word;
            object *item = find_object(&scene->now, shown->local);
            if (item && item->actor && round == 1) {
                set_actor(scene, item, words);
            } else if (item && !item->actor && round == 0) {
                set_body(scene, item, shown->kind, words);
            }
        }
    }
}

/* What has been checked can still fail for want of memory. The rest is applied all the same. */
static tn_status commit(struct scene *scene, const delta *read, tn_error *error)
{
    const uint64_t most_slots = (uint64_t)scene->now.objects.count + read->arrivals.count;
    if (!ARRAY_RESERVE(scene->host, &scene->history->shared_ids, most_slots)) {
        return tn_fail_memory(error);
    }
    follow_last_frame(scene, read->gone);
    bool is_whole = true;
    for (uint32_t i = 0, next_unnamed = 0; i < read->arrivals.count; i++) {
        is_whole &= define(scene, &read->arrivals.items[i], &next_unnamed, NULL) != TN_NO_MEMORY;
    }
    set_objects(scene);
    keep_spare_frame(scene->history);
    return is_whole ? TN_OK : tn_fail_memory(error);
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

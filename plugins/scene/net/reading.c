#include "actors/actors.h"
#include "objects/magnitudes.h"
#include "objects/refusals.h"
#include "objects/slots.h"
#include "space/origin.h"
#include "state/records.h"
#include "ties.h"

#define fail_delta(error) tn_fail((error), TN_BAD_INPUT, "the delta is damaged")

static bool words_are_sound(const struct scene *scene, const frame_object *item,
                            const uint32_t *words)
{
    if (item->kind == TN_BODY_ACTOR) {
        actor_words own;
        memcpy(&own, words, sizeof own);
        const tn_mover_state *body = &own.state.mover;
        const actor character = {.mover = item->mover};
        return state_is_sound(scene, &character, &own.state) &&
               kind_in_range(scene, item->kind, body->position) &&
               is_within(body->ground_normal, 2) && isfinite(body->eye_height) &&
               isfinite(own.yaw) && isfinite(own.pitch);
    }
    body_words own;
    memcpy(&own, words, sizeof own);
    const body_motion motion = motion_of_words(scene, item->kind, &own);
    const tn_quat turn = motion.pose.rotation;
    const float square = turn.x * turn.x + turn.y * turn.y + turn.z * turn.z + turn.w * turn.w;
    return in_range(scene, motion.pose.position) && fabsf(square - 1) < 0.01f &&
           tn_vec_finite(motion.velocity) && tn_vec_finite(motion.spin) && isfinite(own.facing) &&
           isfinite(own.pitch);
}

/* Appends an object with the baseline's words, or for NULL with zeros, and reads how they differ.
 */
static tn_status read_object(transfer *way, struct scene *scene, frame_object item,
                             const uint32_t *old, bool differs, tn_error *error)
{
    static const uint32_t zeros[MOST_WORDS];
    net_frame *moment = &scene->history->spare;
    const uint32_t count = moment->objects.count;
    if (item.shared >> 32 == 0 ||
        (count > 0 &&
         tn_id_slot(moment->objects.items[count - 1].shared) >= tn_id_slot(item.shared))) {
        return fail_delta(error);
    }
    const frame_object *added = add_frame_object(scene, item);
    if (!added) {
        return tn_fail_memory(error);
    }
    uint32_t *words = moment->words.items + added->first_word;
    old = old ? old : zeros;
    memcpy(words, old, word_count(item.kind) * sizeof *words);
    if (differs) {
        transfer_differences(way, old, words, word_count(item.kind));
    }
    return !differs || words_are_sound(scene, added, words) ? TN_OK : fail_delta(error);
}

static tn_status read_definition(transfer *way, struct scene *scene, arrival *new, tn_error *error)
{
    tn_body body = tn_body_default();
    new->name = transfer_text(way, NULL);
    transfer_design(way, &body);
    if (way->reader->failed || strcmp(new->name, "world") == 0) {
        return fail_delta(error);
    }
    if (body.kind != TN_BODY_ACTOR) {
        collider *shapes = NULL;
        const tn_status status = collider_read(&scene->shapes, way->reader, &shapes, error);
        return status == TN_OK ? definition_make_with(scene, &body, shapes, &new->definition, error)
                               : status;
    }
    const char *mover = transfer_text(way, NULL);
    const char *changes = transfer_text(way, NULL);
    const uint32_t flags = transfer_word(way, 0);
    const tn_status status = actor_make(scene, mover, changes, &new->actor, error);
    if (status != TN_OK) {
        return status;
    }
    new->actor->flags = flags &(TN_ACTOR_NOT_SOLID | TN_ACTOR_KNOCKBACK);
    const tn_shape hull = shape_of_hull(new->actor->state.mover.hull);
    body.shapes = &hull;
    body.shape_count = 1;
    return definition_make(scene, &body, &new->definition, error);
}

static tn_status read_arrival(transfer *way, struct scene *scene, delta *read, tn_error *error)
{
    const tn_id shared = transfer_varint(way, 0);
    const arrival empty = {.index = scene->history->spare.objects.count};
    if (!ARRAY_PUSH(scene->host, &read->arrivals, empty)) {
        return tn_fail_memory(error);
    }
    arrival *new = &read->arrivals.items[read->arrivals.count - 1];
    const tn_status status = read_definition(way, scene, new, error);
    if (status != TN_OK) {
        return status;
    }
    const frame_object item = {.shared = shared,
                               .defined_at = scene->history->spare.number,
                               .kind = new->definition->body.kind,
                               .mover = new->actor ? new->actor->mover : NULL};
    return read_object(way, scene, item, NULL, true, error);
}

static tn_status read_edits(transfer *way, struct scene *scene, const net_frame *from, delta *read,
                            tn_error *error)
{
    uint32_t passed = 0;
    for (;;) {
        const uint64_t word = transfer_varint(way, 0);
        const uint32_t kind = word & ((1u << EDIT_BITS) - 1);
        const uint64_t taken = (word >> EDIT_BITS) + (kind == EDIT_CHANGE);
        if (way->reader->failed || taken + (kind == EDIT_REMOVE) > from->objects.count - passed) {
            return fail_delta(error);
        }
        tn_status status = TN_OK;
        for (uint64_t i = 1; i <= taken && status == TN_OK; i++) {
            const frame_object *old = &from->objects.items[passed++];
            status = read_object(way, scene, *old, from->words.items + old->first_word,
                                 kind == EDIT_CHANGE && i == taken, error);
        }
        passed += kind == EDIT_REMOVE;
        if (status == TN_OK && kind == EDIT_ADD) {
            status = read_arrival(way, scene, read, error);
        }
        if (status != TN_OK || kind == EDIT_END) {
            return status != TN_OK || passed == from->objects.count ? status : fail_delta(error);
        }
    }
}

static void read_surroundings(transfer *way, struct scene *scene, const net_frame *from,
                              delta *read)
{
    surroundings *around = &scene->history->spare.around;
    *around = from->around;
    transfer_surroundings(way, &from->around, around);
    transfer_require(way, is_on_map(around->origin) && tn_vec_finite(around->gravity));
    if (around->materials_at != from->around.materials_at) {
        (void)transfer_materials(way, scene->host, &read->materials);
    }
}

/* A server that has started again counts from 1, and only the digests tell its frames apart. */
static tn_status read_header(transfer *way, struct scene *scene, delta *read,
                             const net_frame **from, tn_error *error)
{
    static const net_frame nothing;
    net_history *history = scene->history;
    if (transfer_varint(way, 0) != DELTA_VERSION) {
        return tn_fail(error, TN_UNSUPPORTED, "the delta is from another version of Tenon");
    }
    const uint64_t number = transfer_varint(way, 0);
    const uint64_t baseline = transfer_varint(way, 0);
    history->spare.number = (uint32_t)number;
    history->spare.tick = transfer_varint(way, 0);
    history->spare.digest = transfer_word(way, 0);
    const uint32_t baseline_digest = transfer_word(way, 0);
    if (way->reader->failed || number == 0 || number > UINT32_MAX || baseline > number) {
        return fail_delta(error);
    }
    const net_frame *same = kept_frame(scene, (uint32_t)number);
    *from = baseline ? kept_frame(scene, (uint32_t)baseline) : &nothing;
    read->is_stale = number <= history->latest;
    read->is_whole = baseline == 0;
    if ((same && same->digest != history->spare.digest) ||
        (*from && (*from)->digest != baseline_digest) ||
        number + TN_NET_FRAMES_KEPT <= history->latest) {
        return tn_fail(error, TN_BAD_INPUT,
                       "frame %u does not belong with this client's, whose last is %u; if the "
                       "server has started again, call restart",
                       (uint32_t)number, history->latest);
    }
    return read->is_stale || *from
               ? TN_OK
               : tn_fail(error, TN_BAD_INPUT,
                         "the delta starts from frame %u, which this client lacks",
                         (uint32_t)baseline);
}

tn_status read_delta(struct scene *scene, const uint8_t *bytes, uint32_t size, delta *read,
                     tn_error *error)
{
    uint32_t seal = 0;
    if (size > SEAL_BYTES) {
        memcpy(&seal, bytes + size - SEAL_BYTES, SEAL_BYTES);
    }
    if (size <= SEAL_BYTES || seal != seal_of(bytes, size - SEAL_BYTES)) {
        return fail_delta(error);
    }
    byte_reader reader = byte_reader_over(bytes, size - SEAL_BYTES);
    transfer way;
    transfer_from(&way, &reader, DELTA_VERSION);
    const net_frame *from = NULL;
    tn_status status = read_header(&way, scene, read, &from, error);
    if (status != TN_OK || read->is_stale || !from) {
        return status;
    }
    read_surroundings(&way, scene, from, read);
    status = read_edits(&way, scene, from, read, error);
    if (status == TN_OK) {
        read_ties(&way, scene, from, read);
    }
    read->gone = reader;
    while (reader.left > 0 && !reader.failed) {
        (void)read_text(&reader);
    }
    return way.is_out_of_memory               ? tn_fail_memory(error)
           : status == TN_OK && reader.failed ? fail_delta(error)
                                              : status;
}

void release_delta(const tn_host *host, delta *read)
{
    for (uint32_t i = 0; i < read->arrivals.count; i++) {
        definition_release(host, read->arrivals.items[i].definition);
        actor_release(host, read->arrivals.items[i].actor);
    }
    ARRAY_RELEASE(host, &read->arrivals);
    ARRAY_RELEASE(host, &read->joints);
    ARRAY_RELEASE(host, &read->materials);
}

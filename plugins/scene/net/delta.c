/* A server's side: writing the way from one frame to another. */
#include "objects/slots.h"
#include "state/outset.h"
#include "ties.h"

typedef struct delta_writer {
    struct scene *scene;
    transfer way;
    uint64_t unchanged; /* objects of the baseline since the last edit */
    bool is_out_of_memory, is_late;
} delta_writer;

static void append(const tn_sink *sink, const void *bytes, uint64_t count)
{
    delta_writer *to = sink->self;
    net_history *history = to->scene->history;
    to->is_out_of_memory |=
        !ARRAY_RESERVE(to->scene->host, &history->bytes, history->bytes.count + count + SEAL_BYTES);
    if (!to->is_out_of_memory) {
        memcpy(history->bytes.items + history->bytes.count, bytes, count);
        history->bytes.count += (uint32_t)count;
    }
}

static void write_addition(delta_writer *to, const net_frame *moment, const frame_object *added)
{
    static const uint32_t zeros[MOST_WORDS];
    const struct scene *scene = to->scene;
    transfer *way = &to->way;
    const object *item = find_object(&scene->now, added->local);
    if (!item || item->edition != added->edition) {
        to->is_late = true;
        return;
    }
    write_edit(&to->way, &to->unchanged, EDIT_ADD);
    (void)transfer_varint(way, added->shared);
    (void)transfer_text(way, item->name);
    tn_body body = design_as_given(scene, item->definition);
    transfer_design(way, &body);
    if (item->actor) {
        (void)transfer_text(way, item->actor->mover->plugin);
        (void)transfer_text(way, item->actor->changes);
        (void)transfer_word(way, item->actor->flags);
    } else {
        collider_write(&scene->shapes, item->definition->collider, &way->sink);
    }
    transfer_differences(way, zeros, moment->words.items + added->first_word,
                         word_count(added->kind));
}

/* Whatever was defined after the baseline is added anew, as a client may have had neither. */
static void write_edits(delta_writer *to, const net_frame *from, const net_frame *moment)
{
    uint32_t passed = 0;
    for (uint32_t i = 0; i < moment->objects.count; i++) {
        const frame_object *item = &moment->objects.items[i];
        const bool is_known = item->defined_at <= from->number;
        for (; passed < from->objects.count; passed++) {
            const uint32_t slot = tn_id_slot(from->objects.items[passed].shared);
            if (slot > tn_id_slot(item->shared) || (slot == tn_id_slot(item->shared) && is_known)) {
                break;
            }
            write_edit(&to->way, &to->unchanged, EDIT_REMOVE);
        }
        if (!is_known || passed == from->objects.count) {
            write_addition(to, moment, item);
            continue;
        }
        const uint32_t *old = from->words.items + from->objects.items[passed++].first_word;
        uint32_t *words = moment->words.items + item->first_word;
        if (memcmp(old, words, word_count(item->kind) * sizeof *words) == 0) {
            to->unchanged++;
        } else {
            write_edit(&to->way, &to->unchanged, EDIT_CHANGE);
            transfer_differences(&to->way, old, words, word_count(item->kind));
        }
    }
    for (; passed < from->objects.count; passed++) {
        write_edit(&to->way, &to->unchanged, EDIT_REMOVE);
    }
    write_edit(&to->way, &to->unchanged, EDIT_END);
}

/* A client that has just come still has what the level began with. */
static void write_names_of_the_gone(delta_writer *to)
{
    const population *first = &to->scene->outset->first;
    for (uint32_t slot = 0; slot < first->objects.count; slot++) {
        const char *name = first->objects.items[slot].name;
        if (name && find_named(&to->scene->now, name) == TN_ID_NONE) {
            (void)transfer_text(&to->way, name);
        }
    }
}

static void write_frame(delta_writer *to, const net_frame *from, const net_frame *moment)
{
    transfer *way = &to->way;
    const uint64_t header[] = {DELTA_VERSION, moment->number, from->number, moment->tick};
    for (uint32_t i = 0; i < TN_COUNT(header); i++) {
        (void)transfer_varint(way, header[i]);
    }
    (void)transfer_word(way, moment->digest);
    (void)transfer_word(way, from->digest);
    surroundings around = moment->around;
    transfer_surroundings(way, &from->around, &around);
    if (around.materials_at != from->around.materials_at) {
        (void)transfer_materials(way, to->scene->host, &to->scene->now.materials);
    }
    write_edits(to, from, moment);
    to->is_late |= !write_ties(way, to->scene, from, moment);
    if (from->number == 0) {
        write_names_of_the_gone(to);
    }
}

tn_status write_delta(struct scene *scene, uint32_t baseline, const tn_sink *sink, tn_error *error)
{
    static const net_frame nothing;
    const net_frame *moment = latest_frame(scene), *from = kept_frame(scene, baseline);
    if (!moment || scene->history->is_client) {
        return tn_fail(error, TN_BAD_INPUT, "capture a frame before writing a delta");
    }
    from = from ? from : &nothing;
    net_history *history = scene->history;
    history->bytes.count = 0;
    delta_writer to = {.scene = scene};
    const tn_sink gathering = {sizeof gathering, TN_STATE_SNAPSHOT, &to, append};
    transfer_to(&to.way, &gathering, DELTA_VERSION);
    write_frame(&to, from, moment);
    transfer_finish(&to.way);
    if (to.is_out_of_memory) {
        return tn_fail_memory(error);
    }
    if (to.is_late) {
        return tn_fail(error, TN_BAD_INPUT,
                       "an object or a joint has been removed or redefined since the last frame; "
                       "capture another");
    }
    const uint32_t seal = seal_of(history->bytes.items, history->bytes.count);
    memcpy(history->bytes.items + history->bytes.count, &seal, SEAL_BYTES);
    sink->write(sink, history->bytes.items, history->bytes.count + SEAL_BYTES);
    return TN_OK;
}

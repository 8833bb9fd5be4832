#include "rollback.h"

#include <inttypes.h>
#include <stdlib.h>

#include "platform/memory_stream.h"
#include "rows.h"

typedef struct moment {
    uint8_t *checkpoint;
    uint64_t size, capacity;
    bool out_of_memory;
    uint64_t hashes[TN_MOST_PLUGINS];
    char *events; /* of the tick that led to it, as --events writes them */
} moment;

static void append(const tn_sink *sink, const void *bytes, uint64_t count)
{
    moment *kept = sink->self;
    if (kept->size + count > kept->capacity) {
        uint8_t *larger = realloc(kept->checkpoint, 2 * (kept->size + count));
        if (!larger) {
            kept->out_of_memory = true;
            return;
        }
        kept->checkpoint = larger;
        kept->capacity = 2 * (kept->size + count);
    }
    memcpy(kept->checkpoint + kept->size, bytes, count);
    kept->size += count;
}

/* For free(); NULL when memory runs out. */
static char *events_as_text(const session *state)
{
    memory_stream text;
    if (!memory_stream_open(&text)) {
        return NULL;
    }
    write_event_lines(text.file, state);
    return memory_stream_close(&text);
}

static moment *moment_at(const rollback *history, uint64_t tick)
{
    return &history->ring[tick % (history->depth + 1)];
}

static tn_status remember(rollback *history, const session *state, tn_error *error)
{
    if (!history->ring) {
        history->ring = calloc(history->depth + 1, sizeof(moment));
        if (!history->ring) {
            return tn_fail_memory(error);
        }
        history->first_tick = tn_sim_ticks(state->sim);
    }
    moment *now = moment_at(history, tn_sim_ticks(state->sim));
    now->size = 0;
    tn_sim_save(state->sim, &(tn_sink){sizeof(tn_sink), TN_STATE_CHECKPOINT, now, append});
    tn_plugin_hash hashes[TN_MOST_PLUGINS];
    const uint32_t count = tn_sim_hashes(state->sim, hashes);
    for (uint32_t i = 0; i < count; i++) {
        now->hashes[i] = hashes[i].hash;
    }
    free(now->events);
    now->events = events_as_text(state);
    return now->out_of_memory || !now->events ? tn_fail_memory(error) : TN_OK;
}

/* Whether anything is not what it was at this tick before, and then what. A restore drops events.
 */
static bool differs(const rollback *history, const session *state, bool has_ticked, tn_error *what)
{
    const moment *before = moment_at(history, tn_sim_ticks(state->sim));
    tn_plugin_hash hashes[TN_MOST_PLUGINS];
    tn_error names;
    if (tn_hashes_differ(hashes, before->hashes, tn_sim_hashes(state->sim, hashes), &names)) {
        tn_error_write(what, "the state of %.400s differs", names.message);
        return true;
    }
    char *events = has_ticked ? events_as_text(state) : NULL;
    const bool other_events = events && strcmp(events, before->events) != 0;
    free(events);
    tn_error_write(what, "the events differ");
    return other_events;
}

exit_status rollback_check(rollback *history, const session *state, tn_error *error)
{
    if (history->depth == 0) {
        return EXIT_OK;
    }
    if (remember(history, state, error) != TN_OK) {
        return EXIT_BAD_INPUT;
    }
    const uint64_t now = tn_sim_ticks(state->sim);
    const uint64_t start =
        now - history->first_tick > history->depth ? now - history->depth : history->first_tick;
    const moment *then = moment_at(history, start);
    tn_status status = tn_sim_restore(state->sim, then->checkpoint, then->size, error);
    for (uint64_t tick = start; status == TN_OK; tick++) {
        tn_error what;
        if (differs(history, state, tick != start, &what)) {
            tn_error_write(error,
                           "%.400s: after a rollback from tick %" PRIu64 " to %" PRIu64
                           ", %.500s at tick %" PRIu64,
                           state->path, now, start, what.message, tick);
            return EXIT_CHECK_FAILED;
        }
        if (tick == now) {
            return EXIT_OK;
        }
        status = tn_sim_tick(state->sim, error);
    }
    return EXIT_CHECK_FAILED;
}

void rollback_release(rollback *history)
{
    for (uint64_t i = 0; history->ring && i <= history->depth; i++) {
        free(history->ring[i].checkpoint);
        free(history->ring[i].events);
    }
    free(history->ring);
}

#include "summary.h"

#include <inttypes.h>
#include <tenon/inspect.h>

#include "rows.h"

#define MOST_ACTORS_SHOWN 4u

typedef struct census {
    uint32_t actors, awake, asleep;
} census;

void summary_add_tick(summary *totals, const session *state, double milliseconds)
{
    totals->ticks++;
    totals->total_ms += milliseconds;
    totals->worst_ms = fmax(totals->worst_ms, milliseconds);
    uint32_t count = 0;
    const tn_event *events = state->events->list(state->events, &count);
    for (uint32_t i = 0; i < count; i++) {
        struct event_count *same = totals->events;
        const struct event_count *end = same + totals->name_count;
        while (same < end && strncmp(same->name, events[i].name, sizeof same->name - 1) != 0) {
            same++;
        }
        if (same == totals->events + MOST_EVENT_NAMES) {
            continue;
        }
        if (same == end) {
            (void)snprintf(same->name, sizeof same->name, "%s", events[i].name);
            totals->name_count++;
        }
        same->count++;
    }
}

static census take_census(const tn_bodies *bodies)
{
    census found = {0};
    for (tn_id id = TN_ID_NONE; (id = bodies->next(bodies, id));) {
        const tn_object object = tn_body_read(bodies, id);
        found.actors += object.kind == TN_BODY_ACTOR;
        if (object.kind == TN_BODY_DYNAMIC) {
            *(object.flags & TN_OBJECT_ASLEEP ? &found.asleep : &found.awake) += 1;
        }
    }
    return found;
}

static double mean_ms(const summary *totals)
{
    return totals->ticks ? totals->total_ms / (double)totals->ticks : 0;
}

static void print_actors(FILE *to, const session *state, uint32_t count)
{
    const char *unit = state->host->metre == 1 ? "m" : "in";
    tn_id id = TN_ID_NONE;
    for (uint32_t i = 0; i < count && i < MOST_ACTORS_SHOWN; i++) {
        id = state->actors->next(state->actors, id);
        const tn_object actor = tn_body_read(state->bodies, id);
        const tn_vec3 at = actor.pose.position;
        (void)fprintf(to, "  %-8s %s at (%.2f, %.2f, %.2f) %s, %s, %.2f %s/s\n", i ? "" : "actors",
                      actor.name, at.x, at.y, at.z, unit, state_word(state, &actor),
                      tn_length(actor.velocity), unit);
    }
    if (count > MOST_ACTORS_SHOWN) {
        (void)fprintf(to, "           and %u more\n", count - MOST_ACTORS_SHOWN);
    }
}

void summary_print(FILE *to, const summary *totals, const session *state)
{
    (void)fprintf(to, "%s: %" PRIu64 " ticks, %.2f s of game time\n", state->path, totals->ticks,
                  (double)totals->ticks * state->host->dt);
    for (uint32_t i = 0; tn_sim_plugin(state->sim, i); i++) {
        (void)fprintf(to, "%s%s", i ? ", " : "  plugins  ", tn_sim_plugin(state->sim, i)->name);
    }
    (void)fprintf(to, "\n  time     %.4f ms a tick, %.4f ms at worst\n", mean_ms(totals),
                  totals->worst_ms);
    const census found = take_census(state->bodies);
    print_actors(to, state, found.actors);
    if (found.awake || found.asleep) {
        (void)fprintf(to, "  bodies   %u awake, %u asleep\n", found.awake, found.asleep);
    }
    (void)fputs(totals->name_count ? "  events   " : "  events   none", to);
    for (uint32_t i = 0; i < totals->name_count; i++) {
        (void)fprintf(to, "%s%" PRIu64 " %s", i ? ", " : "", totals->events[i].count,
                      totals->events[i].name);
    }
    (void)fprintf(to, "\n  hash     %016" PRIx64 "\n", tn_sim_hash(state->sim));
}

void summary_print_json(FILE *to, const summary *totals, const session *state)
{
    const census found = take_census(state->bodies);
    (void)fprintf(to,
                  "{\"ticks\":%" PRIu64 ",\"last_tick\":%" PRIu64 ",\"hash\":\"%016" PRIx64
                  "\",\"ms_per_tick\":%.6g,\"worst_ms\":%.6g,"
                  "\"actors\":%u,\"awake\":%u,\"asleep\":%u,\"events\":{",
                  totals->ticks, tn_sim_ticks(state->sim), tn_sim_hash(state->sim), mean_ms(totals),
                  totals->worst_ms, found.actors, found.awake, found.asleep);
    for (uint32_t i = 0; i < totals->name_count; i++) {
        (void)fputs(i ? "," : "", to);
        write_json_text(to, totals->events[i].name);
        (void)fprintf(to, ":%" PRIu64, totals->events[i].count);
    }
    (void)fputs("},\"hashes\":{", to);
    tn_plugin_hash hashes[TN_MOST_PLUGINS];
    const uint32_t count = tn_sim_hashes(state->sim, hashes);
    for (uint32_t i = 0; i < count; i++) {
        (void)fputs(i ? "," : "", to);
        write_json_text(to, hashes[i].plugin);
        (void)fprintf(to, ":\"%016" PRIx64 "\"", hashes[i].hash);
    }
    (void)fprintf(to, "}%s}\n", totals->verdict);
}

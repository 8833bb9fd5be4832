/* tenon trace: sweeps boxes through the static level, as a player collides. */
#include <inttypes.h>
#include <stdlib.h>

#include "session.h"
#include "sweeps.h"

enum {
    REPEAT
};

static const option options[] = {
    [REPEAT] = {"--repeat", "N", "Does the work N times and reports the time a trace", 1,
                UINT32_MAX},
};

static void trace_all(const tn_world *level, sweeps *all, uint64_t repeats)
{
    const double start = clock_milliseconds();
    uint64_t round = 0;
    do {
        for (size_t i = 0; i < all->count; i++) {
            level->trace(level, &all->items[i].request, &all->items[i].hit);
        }
    } while (++round < repeats);
    const double nanoseconds = 1e6 * (clock_milliseconds() - start);
    if (repeats && all->count) {
        (void)fprintf(stderr, "%.1f ns per trace (%zu traces, %" PRIu64 " times)\n",
                      nanoseconds / ((double)all->count * (double)repeats), all->count, repeats);
    }
}

static exit_status trace(const arguments *given, tn_error *error)
{
    session state;
    sweeps all = {0};
    tn_status status = session_open(&state, given, false, error);
    if (status == TN_OK && (status = read_sweeps(stdin, &all, error)) == TN_OK) {
        trace_all(state.queries->level(state.queries), &all, given->counts[REPEAT]);
        for (size_t i = 0; i < all.count; i++) {
            const tn_trace_hit *hit = &all.items[i].hit;
            printf("%.9g %.9g %.9g %.9g %d %d\n", hit->fraction, hit->normal.x, hit->normal.y,
                   hit->normal.z, (hit->flags & TN_TRACE_START_SOLID) != 0,
                   (hit->flags & TN_TRACE_ALL_SOLID) != 0);
        }
    }
    free(all.items);
    tn_sim_close(state.sim);
    return exit_status_of(status);
}

const command trace_command = {
    .name = "trace",
    .help = "Reads lines of start end mins maxs; prints fraction nx ny nz start_solid all_solid",
    .takes_ini = true,
    .options = options,
    .option_count = TN_COUNT(options),
    .run = trace};

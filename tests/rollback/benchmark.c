/* What a checkpoint and a restore cost beside a tick, in two scenes of config/bench. Each frame
 * goes back some ticks and runs them again, so the deeper the rollback, the colder its buffers are.
 * Times are the thread's own. */
#include <stdlib.h>
#include <time.h>

#include "match.h"

enum {
    WARM_UP = 120,
    FRAMES = 300,
    DEEPEST = 8
};

enum {
    TICK,
    SAVE,
    RESTORE,
    HASH,
    MEASURES
};

static double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static double lap(double *start)
{
    const double before = *start;
    *start = microseconds();
    return *start - before;
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_of(double *times)
{
    qsort(times, FRAMES, sizeof(double), by_size);
    return times[FRAMES / 2];
}

/* Runs a tick and saves the result into the ring, as a game does. */
static void tick_and_save(const stage *on, saved *ring, bool is_steered, uint32_t depth,
                          double *tick, double *save)
{
    test_sim *sim = on->sim;
    if (is_steered) {
        steer_match(on);
    }
    double start = microseconds();
    sim_tick(sim, 1);
    *tick = lap(&start);
    saved *slot = &ring[tn_sim_ticks(sim->sim) % (depth + 1)];
    slot->size = 0;
    const tn_sink sink = saved_sink(slot, TN_STATE_CHECKPOINT);
    tn_sim_save(sim->sim, &sink);
    *save = lap(&start);
}

static void measure(const char *scene, const char *solver, uint32_t depth)
{
    test_sim *sim = sim_open_file(source_path(text_of("config/bench/%s.ini", scene)),
                                  text_of("modules.solver=%s", solver), NULL);
    const stage on = stage_around(sim);
    const bool is_steered = strcmp(scene, "server") == 0;
    saved ring[DEEPEST + 1] = {0};
    static double times[MEASURES][FRAMES];
    for (int tick = 0; tick < WARM_UP; tick++) {
        tick_and_save(&on, ring, is_steered, depth, times[TICK], times[SAVE]);
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        double start = microseconds();
        sim_restore(sim, ring[(tn_sim_ticks(sim->sim) - depth) % (depth + 1)]);
        times[RESTORE][frame] = lap(&start);
        for (uint32_t i = 0; i <= depth; i++) {
            tick_and_save(&on, ring, is_steered, depth, &times[TICK][frame], &times[SAVE][frame]);
        }
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        double start = microseconds();
        (void)tn_sim_hash(sim->sim);
        times[HASH][frame] = lap(&start);
    }
    const double tick = median_of(times[TICK]);
    const double save = median_of(times[SAVE]);
    const double restore = median_of(times[RESTORE]);
    printf("| `%s` | `%s` | %u | %.1f | %.1f | %.1f | %.2f | %.1f | %.0f |\n", scene, solver, depth,
           tick, save, restore, (save + restore) / tick, median_of(times[HASH]),
           (double)ring[0].size / 1000);
    for (uint32_t i = 0; i <= depth; i++) {
        saved_free(ring[i]);
    }
    sim_close(sim);
}

int main(void)
{
    printf("Microseconds, medians of %d frames.\n\n"
           "| Scene | Solver | Ticks back | Tick | Checkpoint | Restore | Both, in ticks | Hash | "
           "kB |\n"
           "|---|---|---|---|---|---|---|---|---|\n",
           FRAMES);
    for (uint32_t row = 0; row < 8; row++) {
        measure(row & 4 ? "server" : "rollback", row & 2 ? "body-world" : "rigid-prop",
                row & 1 ? DEEPEST : 0);
    }
    return 0;
}

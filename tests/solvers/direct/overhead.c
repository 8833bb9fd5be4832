/* What going through Tenon costs an engine: config/bench/islands.ini, a tick of each in turn.
 *
 *     overhead ENGINE [PYRAMIDS_A_SIDE]
 *
 * Under callgrind, compare the inclusive counts of tick_directly and tick_through_tenon. */
#include "direct.h"

#include "support/clock.h"
#include "support/stage.h"

#include <stdlib.h>

__attribute__((noinline)) static double tick_directly(const direct_engine *engine, void *world)
{
    const double start = thread_milliseconds();
    engine->step(world);
    return thread_milliseconds() - start;
}

__attribute__((noinline)) static double tick_through_tenon(test_sim *sim)
{
    const double start = thread_milliseconds();
    sim_tick(sim, 1);
    return thread_milliseconds() - start;
}

static const direct_engine *engine_named(const char *name)
{
    const direct_engine *const engines[] = {&direct_box3d, &direct_bullet, &direct_jolt};
    for (uint32_t i = 0; i < TN_COUNT(engines); i++) {
        if (engines[i] && strcmp(engines[i]->name, name) == 0) {
            return engines[i];
        }
    }
    return NULL;
}

int main(int count, char **arguments)
{
    const direct_engine *engine = count > 1 ? engine_named(arguments[1]) : NULL;
    if (!engine) {
        (void)fprintf(stderr, "name an engine that this build has\n");
        return 2;
    }
    const uint32_t side = count > 2 ? (uint32_t)strtoul(arguments[2], NULL, 10) : 14;
    /* With the library's own allocator, as `tenon run` has. */
    const char *const overrides[] = {text_of("modules.solver=%s", engine->name),
                                     text_of("body cube.count=%u %u 1", side, side)};
    const tn_sim_options options = {
        .size = sizeof options, .overrides = overrides, .override_count = TN_COUNT(overrides)};
    test_sim *sim = &(test_sim){0};
    assert_ok(tn_sim_open(source_path("config/bench/islands.ini"), &options, &sim->sim, &error));
    sim->host = tn_sim_host(sim->sim);
    static layout scene;
    layout_read(sim, &scene);
    void *world = engine->open(&scene, (direct_options){0});

    const uint64_t ticks = tn_sim_planned_ticks(sim->sim);
    double direct = 0, through = 0;
    for (uint64_t tick = 0; tick < ticks; tick++) {
        direct += tick_directly(engine, world);
        through += tick_through_tenon(sim);
    }
    printf("%s, %u pyramids: %.2f ms a tick directly, %.2f through Tenon, %+.1f%%\n", engine->name,
           side * side, direct / (double)ticks, through / (double)ticks,
           100 * (through / direct - 1));
    tn_sim_close(sim->sim);
    return 0;
}

/* What holds for an instance of any plugin: memory, threads and living beside others. */
#include <inttypes.h>
#include <tenon/solver.h>

#include "platform/thread.h"
#include "rig.h"

#define WORKOUT_TICKS 90u
#define CROWDED_TICKS 30u
#define STARVED_TICKS 20u
#define MOST_STARVED_RUNS 150u

static trail work_alone(const subject *tested, rig_options options, uint32_t ticks)
{
    rig on;
    trail seen = {0};
    rig_begin(&on, tested, options);
    rig_work_out(&on, ticks, &seen);
    rig_close(&on);
    return seen;
}

static void runs_without_a_leak(rig *on)
{
    if (on->tested->role->begin_workout) {
        on->tested->role->begin_workout(on);
    }
    rig_work_out(on, WORKOUT_TICKS, &(trail){0});
}

typedef struct worker {
    rig on;
    trail seen;
} worker;

static void work_on_thread(void *context)
{
    worker *own = context;
    rig_work_out(&own->on, WORKOUT_TICKS / 2, &own->seen);
}

/* One is in inches and one in metres, which shows up a scale that is kept in a global. */
static void instances_share_nothing(const subject *tested)
{
    worker pair[2] = {0};
    trail alone[2];
    for (uint32_t i = 0; i < 2; i++) {
        alone[i] = work_alone(tested, (rig_options){.other_unit = i}, WORKOUT_TICKS);
    }
    for (uint32_t i = 0; i < 2; i++) {
        rig_begin(&pair[i].on, tested, (rig_options){.other_unit = i});
    }
    now_trying("in turn");
    for (uint32_t turn = 0; turn < WORKOUT_TICKS; turn++) {
        rig_work_out(&pair[turn % 2].on, 1, &pair[turn % 2].seen);
    }
    now_trying("on two threads");
    thread second;
    require(thread_start(&second, work_on_thread, &pair[1]), "cannot start a thread");
    work_on_thread(&pair[0]);
    thread_join(&second);
    now_trying("%s", "");
    for (uint32_t i = 0; i < 2; i++) {
        require_same_trail(&pair[i].seen, &alone[i], rig_can(&pair[i].on, TN_CAN_EQUAL_BITS),
                           "when another instance runs beside it");
        rig_close(&pair[i].on);
    }
}

/* Returns how many allocations the run asked for. */
static uint64_t run_starved(const subject *tested, rig *on, uint64_t fail_at)
{
    jmp_buf starved;
    if (setjmp(starved) == 0) {
        rig_begin(on, tested, (rig_options){.fail_at = fail_at, .starved = &starved});
        rig_work_out(on, STARVED_TICKS, &(trail){0});
    }
    on->options.starved = NULL;
    rig_close(on);
    return on->allocations;
}

static void survives_lack_of_memory(const subject *tested)
{
    rig on;
    (void)subject_load(tested); /* so that it is not loaded anew for each run */
    const uint64_t total = run_starved(tested, &on, 0);
    for (uint64_t fail_at = 1; fail_at <= total; fail_at += 1 + total / MOST_STARVED_RUNS) {
        now_trying("with allocation %" PRIu64 " of %" PRIu64 " refused", fail_at, total);
        (void)run_starved(tested, &on, fail_at);
    }
}

static void steady_ticks_allocate_nothing(const subject *tested)
{
    rig on;
    rig_begin(&on, tested, (rig_options){0});
    rig_work_out(&on, STEADY_TICK, &(trail){0});
    const uint64_t before = on.allocations;
    rig_work_out(&on, WORKOUT_TICKS, &(trail){0});
    require(on.allocations == before, "it allocates %" PRIu64 " times in %u steady ticks",
            on.allocations - before, WORKOUT_TICKS);
    rig_close(&on);
}

static void bits_are_equal(const subject *tested)
{
    static const struct {
        rig_options options;
        const char *when;
    } variants[] = {
        {{.crowded = true}, "from one run to the next"},
        {{.crowded = true, .baseline = true}, "without the wider vectors"},
        {{.crowded = true, .threads = 4, .jobs_backward = true}, "when jobs run in another order"},
        {{.crowded = true, .threads = 2}, "on two threads"},
    };
    const trail plain = work_alone(tested, variants[0].options, CROWDED_TICKS);
    for (uint32_t i = 0; i < TN_COUNT(variants); i++) {
        const trail seen = work_alone(tested, variants[i].options, CROWDED_TICKS);
        require_same_trail(&seen, &plain, true, variants[i].when);
    }
}

static void shares_out_its_work(const subject *tested)
{
    const trail plain = work_alone(tested, (rig_options){.crowded = true}, CROWDED_TICKS);
    now_trying("with jobs run backward, one after another");
    rig on;
    trail seen = {0};
    rig_begin(&on, tested, (rig_options){.crowded = true, .threads = 4, .jobs_backward = true});
    rig_work_out(&on, CROWDED_TICKS, &seen);
    require(on.job_batches > 0, "it never gives tn_host.run_jobs more than one job");
    rig_close(&on);
    require_same_trail(&seen, &plain, false, "from those on one thread");
    now_trying("on three threads");
    seen = work_alone(tested, (rig_options){.crowded = true, .threads = 3}, CROWDED_TICKS);
    require_same_trail(&seen, &plain, false, "from those on one thread");
}

static const check checks[] = {
    {"it runs and gives back all its memory", .run = runs_without_a_leak},
    {"two instances run side by side", .inspect = instances_share_nothing},
    {"it survives a lack of memory", .inspect = survives_lack_of_memory},
    {"a steady tick allocates nothing", NULL, TN_CAN_HOST_MEMORY, steady_ticks_allocate_nothing},
    {"threads and vector width change no bit", NULL, TN_CAN_EQUAL_BITS, bits_are_equal},
    {"it shares its work out as jobs", NULL, TN_CAN_THREADS, shares_out_its_work},
};

const suite instance_suite = SUITE("instance", checks);

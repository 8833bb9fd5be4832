/* rigid-prop against Box3D and Jolt on the scenes of config/bench, all three behind the scene and
 * its events. Each run has a process of its own, and the solvers take turns, round after round.
 *
 *     race [ROUNDS [SCENE...]]
 */
#include "support/clock.h"
#include "support/stage.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_ROUNDS 15u

typedef struct race_scene {
    const char *name;
    bool has_top;        /* its last body is meant to stay where it is */
    bool is_untimed;     /* it is there for its steadiness alone */
    const char *setting; /* or NULL */
} race_scene;

static const race_scene scenes[] = {
    {.name = "pyramid", .has_top = true},
    {.name = "pile"},
    {.name = "mixed"},
    {.name = "islands"},
    {.name = "large_pyramid"},
    {.name = "convex_vs_mesh"},
    {.name = "junkyard"},
    {.name = "washer"},
    {.name = "convex_pile"},
    {.name = "trees100"},
    {.name = "trees25"},
    {.name = "deck"},
    {.name = "voxels"},
    {.name = "chairs"},
    {.name = "rocks30"},
    {.name = "rocks200"},
    {.name = "slab"},
    {.name = "sticks"},
    {.name = "swarm"},
    {.name = "kegs"},
    {.name = "crates"},
    {.name = "logs"},
    {.name = "stairs"},
    {.name = "coins"},
    {.name = "pennies"},
    {.name = "marbles"},
    {.name = "planks"},
    {.name = "room"},
    {.name = "rubble"},
    {.name = "boulders"},
    {.name = "joint_grid"},
    {.name = "rain"},
    {.name = "tank"},
    {.name = "buggies"},
    {.name = "ropes"},
    {.name = "net"},
    {"column", true, true, NULL},
    {"weight", true, true, NULL},
    {"weight", true, true, "body load.density=1000000"},
};

static const char *const solvers[] = {"rigid-prop", "box3d", "jolt"};

enum measure {
    MEAN,  /* milliseconds a tick */
    WORST, /* likewise */
    MEGABYTES,
    SUNK, /* millimetres, by the last body */
    MEASURE_COUNT
};

static tn_id last_body(const tn_bodies *bodies)
{
    tn_id last = TN_ID_NONE;
    for (tn_id id = TN_ID_NONE; (id = bodies->next(bodies, id)) != TN_ID_NONE;) {
        last = id;
    }
    return last;
}

/* With the library's own allocator, as `tenon run` has. Measures nothing if the solver is missing.
 */
static void run(const race_scene *scene, const char *solver, uint32_t threads, double *measures)
{
    const char *const overrides[] = {text_of("simulation.threads=%u", threads),
                                     text_of("modules.solver=%s", solver), scene->setting};
    const tn_sim_options options = {
        .size = sizeof options, .overrides = overrides, .override_count = scene->setting ? 3 : 2};
    test_sim sim = {0};
    tn_error error;
    if (tn_sim_open(source_path(text_of("config/bench/%s.ini", scene->name)), &options, &sim.sim,
                    &error) != TN_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        return;
    }
    sim.host = tn_sim_host(sim.sim);
    const tn_bodies *bodies = sim_table(&sim, TN_BODIES);
    const tn_id top = last_body(bodies);
    const float height = tn_body_position(bodies, top).z;
    const uint64_t ticks = tn_sim_planned_ticks(sim.sim);
    for (uint64_t tick = 0; tick < ticks; tick++) {
        const double start = wall_milliseconds();
        sim_tick(&sim, 1);
        const double time = wall_milliseconds() - start;
        measures[MEAN] += time / (double)ticks;
        measures[WORST] = fmax(time, measures[WORST]);
    }
    measures[SUNK] = 1000 * (height - tn_body_position(bodies, top).z);
}

static void run_in_a_child(const race_scene *scene, const char *solver, uint32_t threads,
                           double *shared)
{
    memset(shared, 0, MEASURE_COUNT * sizeof *shared);
    (void)fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        run(scene, solver, threads, shared);
        _exit(0);
    }
    int status = 0;
    struct rusage usage = {0};
    assert_true(child > 0 && wait4(child, &status, 0, &usage) == child && status == 0);
    shared[MEGABYTES] = (double)usage.ru_maxrss * 1024 / 1e6;
}

static int rising(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void race(const race_scene *scene, uint32_t threads, uint32_t rounds, double *shared)
{
    double runs[TN_COUNT(solvers)][MEASURE_COUNT][MOST_ROUNDS];
    for (uint32_t i = 0; i < rounds * TN_COUNT(solvers); i++) {
        run_in_a_child(scene, solvers[i % TN_COUNT(solvers)], threads, shared);
        for (uint32_t measure = 0; measure < MEASURE_COUNT; measure++) {
            runs[i % TN_COUNT(solvers)][measure][i / TN_COUNT(solvers)] = shared[measure];
        }
    }
    double medians[TN_COUNT(solvers)][MEASURE_COUNT];
    for (uint32_t i = 0; i < TN_COUNT(solvers) * MEASURE_COUNT; i++) {
        double *values = runs[i / MEASURE_COUNT][i % MEASURE_COUNT];
        qsort(values, rounds, sizeof *values, rising);
        medians[i / MEASURE_COUNT][i % MEASURE_COUNT] = values[rounds / 2];
    }
    const double *own = medians[0], *box3d = medians[1], *jolt = medians[2];
    const double *faster =
        box3d[MEAN] > 0 && (box3d[MEAN] < jolt[MEAN] || jolt[MEAN] == 0) ? box3d : jolt;
    if (!scene->is_untimed) {
        printf("%-14s %7u %8.3f %7.2f %5.0f %7.2f %7.2f %7.2f %7.2f\n", scene->name, threads,
               own[MEAN], own[WORST], own[MEGABYTES], box3d[MEAN] / own[MEAN],
               jolt[MEAN] / own[MEAN], faster[WORST] / own[WORST],
               faster[MEGABYTES] / own[MEGABYTES]);
    }
    if (scene->has_top && threads == 1) {
        printf("%-14s sinks %.1f mm; under Box3D %.1f, and under Jolt %.1f\n", scene->name,
               own[SUNK], box3d[SUNK], jolt[SUNK]);
    }
}

static bool is_chosen(const race_scene *scene, int count, char **arguments)
{
    for (int i = 2; i < count; i++) {
        if (strcmp(arguments[i], scene->name) == 0) {
            return true;
        }
    }
    return count <= 2;
}

int main(int count, char **arguments)
{
    const uint32_t rounds = count > 1 ? (uint32_t)strtoul(arguments[1], NULL, 10) : 3;
    assert_in_range(rounds, 1, MOST_ROUNDS);
    double *shared = mmap(NULL, MEASURE_COUNT * sizeof *shared, PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_true(shared != MAP_FAILED);
    /* NOLINTNEXTLINE(cert-env33-c): the project's own script. */
    assert_int_equal(system(text_of("'%s'", source_path("config/bench/make_meshes.sh"))), 0);
    printf(
        "Medians of %u rounds. The last four columns are multiples of rigid-prop's figures: each\n"
        "peer's tick, and the faster peer's worst tick and peak memory.\n"
        "scene          threads  ms/tick   worst    MB   Box3D    Jolt   worst  memory\n",
        rounds);
    for (const race_scene *scene = scenes; scene < scenes + TN_COUNT(scenes); scene++) {
        for (uint32_t threads = 1;
             threads <= 2u - scene->is_untimed && is_chosen(scene, count, arguments); threads++) {
            race(scene, threads, scene->is_untimed ? 1 : rounds, shared);
        }
    }
    return 0;
}

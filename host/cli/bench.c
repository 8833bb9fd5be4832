/* tenon bench: times solvers on the same scenes. They take turns, round after round, so that a
 * machine whose speed drifts is fair to all, and the medians are compared. */
#include <inttypes.h>
#include <stdlib.h>
#include <tenon/solver.h>

#include "progress.h"
#include "rows.h"

#define MOST_SOLVERS 16u
#define MOST_ROUNDS 99u
#define DEFAULT_ROUNDS 3u
#define BATCHES 100u

enum {
    SOLVERS,
    TICKS,
    ROUNDS,
    JSON
};

static const option options[] = {
    [SOLVERS] = {.name = "--solvers",
                 .value = "A,B",
                 .help = "Ratios are to the first; by default, the ini's own alone"},
    [TICKS] = {"--ticks", "N", "How many to run, in place of each ini's count", 1, UINT32_MAX},
    [ROUNDS] = {"--rounds", "N", "How often each solver runs each scene; 3 by default", 1,
                MOST_ROUNDS},
    [JSON] = {.name = "--json", .help = "Prints the results as one JSON object"},
};

/* One solver on one scene. */
typedef struct result {
    char solver[256];
    uint64_t ticks;
    double ms_per_tick[MOST_ROUNDS]; /* in rising order, once all rounds have run */
} result;

typedef struct bench {
    const arguments *given;
    const char *solvers[MOST_SOLVERS]; /* NULL for the ini's own */
    uint32_t solver_count, rounds;
    const char **overrides; /* the user's, and room for one more */
    result *results;        /* scene by scene */
} bench;

static tn_status split_solvers(bench *job, char *list, tn_error *error)
{
    job->solver_count = list ? 0 : 1;
    while (list) {
        const char *name = strsep(&list, ",");
        name += strspn(name, " ");
        if (!*name || job->solver_count == MOST_SOLVERS) {
            return tn_fail(
                error, TN_BAD_INPUT,
                "--solvers needs up to %u names with commas between them, not \"%.200s\"",
                MOST_SOLVERS, job->given->values[SOLVERS]);
        }
        job->solvers[job->solver_count++] = name;
    }
    return TN_OK;
}

static tn_status time_ticks(const session *state, uint64_t ticks, double *ms_per_tick,
                            tn_error *error)
{
    tn_status status = TN_OK;
    progress meter = progress_begin(ticks, "ticks", false);
    double total_ms = 0;
    /* In batches, which leave the bar out of the time and the clock out of a short tick's. */
    for (uint64_t done = 0; done < ticks && status == TN_OK;) {
        const uint64_t until = done + ticks / BATCHES + 1;
        const double start = clock_milliseconds();
        for (; done < until && done < ticks && status == TN_OK; done++) {
            status = tn_sim_tick(state->sim, error);
        }
        total_ms += clock_milliseconds() - start;
        progress_show(&meter, done);
    }
    progress_clear(&meter);
    *ms_per_tick = total_ms / (double)ticks;
    if (status != TN_OK) {
        tn_error_locate(error, (tn_place){.file = state->path});
    }
    return status;
}

/* Round 0 only loads the scene, so that a mistake shows before any time is spent. */
static tn_status run_once(const bench *job, uint32_t index, uint32_t round, tn_error *error)
{
    result *found = &job->results[index];
    const char *solver = job->solvers[index % job->solver_count];
    char choice[300];
    arguments one = *job->given;
    one.operand = one.operands[index / job->solver_count];
    one.overrides = job->overrides;
    if (solver) {
        (void)snprintf(choice, sizeof choice, "modules.solver=%s", solver);
        one.overrides[one.override_count++] = choice;
    }
    session state;
    tn_status status = session_open(&state, &one, false, error);
    if (status == TN_OK) {
        const tn_provider *provider = state.host->find(state.host, TN_SOLVER, 0);
        (void)snprintf(found->solver, sizeof found->solver, "%s",
                       provider ? provider->plugin : "none");
        found->ticks = one.values[TICKS] ? one.counts[TICKS] : tn_sim_planned_ticks(state.sim);
        if (found->ticks == 0) {
            status = tn_fail(error, TN_BAD_INPUT, "%s: it has no ticks to time; give --ticks",
                             state.path);
        } else if (round > 0) {
            status = time_ticks(&state, found->ticks, &found->ms_per_tick[round - 1], error);
        }
    }
    tn_sim_close(state.sim);
    return status;
}

static int by_value(const void *a, const void *b)
{
    const double one = *(const double *)a;
    const double other = *(const double *)b;
    return (one > other) - (one < other);
}

static tn_status measure(const bench *job, uint32_t count, tn_error *error)
{
    tn_status status = TN_OK;
    for (uint32_t round = 0; round <= job->rounds && status == TN_OK; round++) {
        for (uint32_t i = 0; i < count && status == TN_OK; i++) {
            status = run_once(job, i, round, error);
            if (status == TN_OK && round > 0) {
                (void)fprintf(stderr, "round %u of %u: %s, %s: %.4g ms a tick\n", round,
                              job->rounds, job->given->operands[i / job->solver_count],
                              job->results[i].solver, job->results[i].ms_per_tick[round - 1]);
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        qsort(job->results[i].ms_per_tick, job->rounds, sizeof(double), by_value);
    }
    return status;
}

static double median(const bench *job, uint32_t index)
{
    const double *sorted = job->results[index].ms_per_tick;
    return (sorted[(job->rounds - 1) / 2] + sorted[job->rounds / 2]) / 2;
}

static double ratio(const bench *job, uint32_t index)
{
    const double first = median(job, index - index % job->solver_count);
    return first > 0 ? median(job, index) / first : 1;
}

static void print_table(const bench *job, uint32_t count)
{
    int width = (int)strlen("scene");
    for (uint32_t i = 0; i < job->given->operand_count; i++) {
        const int length = (int)strlen(job->given->operands[i]);
        width = length > width ? length : width;
    }
    printf("%-*s  %-14s %7s %10s %10s %10s %7s\n", width, "scene", "solver", "ticks", "median ms",
           "least", "most", "ratio");
    for (uint32_t i = 0; i < count; i++) {
        const result *row = &job->results[i];
        printf("%-*s  %-14s %7" PRIu64 " %10.4f %10.4f %10.4f %7.2f\n", width,
               job->given->operands[i / job->solver_count], row->solver, row->ticks, median(job, i),
               row->ms_per_tick[0], row->ms_per_tick[job->rounds - 1], ratio(job, i));
    }
}

static void print_json(const bench *job, uint32_t count)
{
    printf("{\"rounds\":%u,\"results\":[", job->rounds);
    for (uint32_t i = 0; i < count; i++) {
        const result *row = &job->results[i];
        printf("%s{\"scene\":", i ? "," : "");
        write_json_text(stdout, job->given->operands[i / job->solver_count]);
        printf(",\"solver\":");
        write_json_text(stdout, row->solver);
        printf(",\"ticks\":%" PRIu64
               ",\"ms_per_tick\":%.6g,\"least_ms\":%.6g,\"most_ms\":%.6g,\"ratio\":%.6g}",
               row->ticks, median(job, i), row->ms_per_tick[0], row->ms_per_tick[job->rounds - 1],
               ratio(job, i));
    }
    printf("]}\n");
}

static exit_status run_bench(const arguments *given, tn_error *error)
{
    bench job = {.given = given,
                 .rounds = given->values[ROUNDS] ? (uint32_t)given->counts[ROUNDS] : DEFAULT_ROUNDS,
                 .overrides = calloc(given->override_count + 1, sizeof(const char *)),
                 .results = calloc((size_t)given->operand_count * MOST_SOLVERS, sizeof(result))};
    char *list = given->values[SOLVERS] ? strdup(given->values[SOLVERS]) : NULL;
    tn_status status = job.overrides && job.results && !list == !given->values[SOLVERS]
                           ? split_solvers(&job, list, error)
                           : tn_fail_memory(error);
    const uint32_t count = given->operand_count * job.solver_count;
    if (status == TN_OK) {
        memcpy(job.overrides, given->overrides, given->override_count * sizeof(const char *));
        status = measure(&job, count, error);
    }
    if (status == TN_OK) {
        (given->values[JSON] ? print_json : print_table)(&job, count);
    }
    free(list);
    free(job.overrides);
    free(job.results);
    return exit_status_of(status);
}

const command bench_command = {.name = "bench",
                               .help = "Times solvers in turn on the same scenes",
                               .operands = {"FILE...", "an ini file or a level", 1, UINT32_MAX},
                               .takes_settings = true,
                               .options = options,
                               .option_count = TN_COUNT(options),
                               .run = run_bench};

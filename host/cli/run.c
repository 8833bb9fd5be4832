/* tenon run: ticks a simulation and reports on it. */
#include <inttypes.h>

#include "recording.h"
#include "reports.h"
#include "rollback.h"

enum {
    TICKS = REPORT_OPTION_COUNT,
    LOAD,
    RECORD,
    ROLLBACK
};

static const option options[] = {
    REPORT_OPTIONS,
    [TICKS] = {"--ticks", "N", "How many to run, in place of the ini's count", 0, UINT32_MAX},
    [LOAD] = {.name = "--load", .value = "PATH", .help = "Starts from a snapshot"},
    [RECORD] = {.name = "--record",
                .value = "PATH",
                .help = "Writes a recording for `tenon replay`"},
    [ROLLBACK] = {"--check-rollback", "N", "After every tick, runs the last N again and compares",
                  1, 1000},
};

typedef struct run {
    const arguments *given;
    session state;
    reports written;
    rollback history;
    recording record;
} run;

static tn_status load_snapshot(const session *state, const char *path, tn_error *error)
{
    uint8_t *bytes = NULL;
    uint64_t size = 0;
    tn_status status = state->host->read_file(state->host, path, &bytes, &size, error);
    if (status == TN_OK && (status = tn_sim_restore(state->sim, bytes, size, error)) != TN_OK) {
        tn_error_locate(error, (tn_place){.file = path});
    }
    state->host->release(state->host, bytes);
    return status;
}

static tn_status prepare(run *job, tn_error *error)
{
    const arguments *given = job->given;
    tn_sim_options chosen = session_options(given, false);
    tn_status status =
        reports_open(&job->written, given->values[RECORD], given->values[LOAD], error);
    if (status == TN_OK) {
        status = recording_begin(&job->record, &job->written.files[OUTPUT_COUNT], &chosen, error);
    }
    tn_sim *sim = NULL;
    status = status == TN_OK ? open_operand(given, &chosen, &sim, error) : status;
    status = status == TN_OK ? session_around(&job->state, sim, given->operand, error) : status;
    return status == TN_OK && given->values[LOAD]
               ? load_snapshot(&job->state, given->values[LOAD], error)
               : status;
}

static tn_status step(run *job, tn_error *error)
{
    const session *state = &job->state;
    const double start = clock_milliseconds();
    const tn_status status = tn_sim_tick(state->sim, error);
    if (status != TN_OK) {
        job->record.has_crashed = true;
        const tn_error cause = *error;
        return tn_fail(error, status, "%s: in the step from tick %" PRIu64 ": %.900s", state->path,
                       tn_sim_ticks(state->sim), cause.message);
    }
    return reports_add_tick(&job->written, clock_milliseconds() - start, error);
}

static exit_status simulate(run *job, tn_error *error)
{
    const session *state = &job->state;
    const uint64_t ticks =
        job->given->values[TICKS] ? job->given->counts[TICKS] : tn_sim_planned_ticks(state->sim);
    if (reports_begin(&job->written, state, ticks, error) != TN_OK ||
        recording_go_live(&job->record, state, job->given->values[LOAD], error) != TN_OK) {
        return EXIT_BAD_INPUT;
    }
    exit_status status = rollback_check(&job->history, state, error);
    for (uint64_t done = 0; done < ticks && status == EXIT_OK; done++) {
        status = step(job, error) == TN_OK ? rollback_check(&job->history, state, error)
                                           : EXIT_BAD_INPUT;
    }
    status = status == EXIT_OK ? exit_status_of(recording_finish(&job->record, error)) : status;
    return status == EXIT_OK ? exit_status_of(reports_finish(&job->written, error)) : status;
}

static exit_status run_simulation(const arguments *given, tn_error *error)
{
    run job = {.given = given, .written.given = given, .history.depth = given->counts[ROLLBACK]};
    const exit_status status =
        prepare(&job, error) == TN_OK ? simulate(&job, error) : EXIT_BAD_INPUT;
    tn_sim_close(job.state.sim);
    recording_close(&job.record);
    reports_close(&job.written);
    rollback_release(&job.history);
    return status;
}

const command run_command = {.name = "run",
                             .help = "Runs a simulation and prints a summary",
                             .takes_ini = true,
                             .options = options,
                             .option_count = TN_COUNT(options),
                             .run = run_simulation};

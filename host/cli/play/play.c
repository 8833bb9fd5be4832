/* tenon play: keeps time for the viewer, and pauses, steps, rewinds and reloads when it asks. */
#include <stdlib.h>

#include "../output.h"
#include "../progress.h"
#include "../recording.h"
#include "../rows.h"
#include "history.h"
#include "platform/clock.h"
#include "showing.h"

#define LEAST_FRAME_MS 2.0      /* where the display does not set the pace */
#define MOST_FRAME_SECONDS 0.25 /* a stall must not fling the camera */
#define COST_SMOOTHING 0.05

/* The options that name outputs come first, so that they also index the files. */
enum {
    SCREENSHOT,
    CSV,
    RECORD,
    OUTPUT_COUNT,
    TICKS = OUTPUT_COUNT,
    PAUSED
};

static const option options[] = {
    [SCREENSHOT] = {.name = "--screenshot",
                    .value = "OUT.png",
                    .help = "Draws the tick that --ticks names, or else tick 0, and exits"},
    [CSV] = {.name = "--csv",
             .value = "PATH",
             .help = "Writes rows for each tick that is shown; - is standard output"},
    [RECORD] = {.name = "--record",
                .value = "PATH",
                .help = "Writes a recording for `tenon replay`"},
    [TICKS] = {"--ticks", "N", "Exits at that tick", 0, UINT32_MAX},
    [PAUSED] = {.name = "--paused", .help = "Starts paused"},
};

typedef struct play {
    const arguments *given;
    showing shown;
    output files[OUTPUT_COUNT];
    recording record;
    history past;
    bool is_paused, is_rewinding;
    double ticks_owed; /* the part of a tick by which real time is ahead, or behind in a rewind */
    double tick_ms;
    tn_error problem; /* on the screen until the next reload */
} play;

static void report(play *job, const tn_error *problem)
{
    if (strcmp(job->problem.message, problem->message) != 0) {
        (void)fprintf(stderr, "%s\n", problem->message);
    }
    job->problem = *problem;
}

static tn_status tick(play *job, tn_error *error)
{
    const double start = clock_milliseconds();
    if (job->record.recorder) {
        job->shown.viewer->steer(job->shown.viewer);
    }
    const tn_status status = tn_sim_tick(job->shown.state.sim, error);
    const double cost = clock_milliseconds() - start;
    job->tick_ms += (cost - job->tick_ms) * (job->tick_ms > 0 ? COST_SMOOTHING : 1);
    return status;
}

static bool is_over(const play *job)
{
    return job->given->values[TICKS] &&
           tn_sim_ticks(job->shown.state.sim) >= job->given->counts[TICKS];
}

/* Runs fewer when they take longer than they last, so that a heavy scene goes slowly and the window
 * still answers. A tick that fails pauses the run, where the user can rewind or reload. */
static void go_forward(play *job, uint64_t ticks)
{
    const double deadline =
        clock_milliseconds() + 1000 * (double)ticks * job->shown.state.host->dt / 2;
    tn_error problem;
    for (uint64_t i = 0; i < ticks && !is_over(job) && (i == 0 || clock_milliseconds() < deadline);
         i++) {
        history_keep(&job->past, job->shown.state.sim);
        if (tick(job, &problem) != TN_OK) {
            report(job, &problem);
            job->is_paused = true;
            return;
        }
    }
}

static void go_back(play *job, uint64_t ticks)
{
    tn_sim *sim = job->shown.state.sim;
    const uint64_t now = tn_sim_ticks(sim);
    tn_error problem;
    if (ticks > 0 &&
        history_rewind(&job->past, sim, now > ticks ? now - ticks : 0, &problem) != TN_OK) {
        report(job, &problem);
    }
}

static void reload(play *job)
{
    showing fresh;
    tn_error problem;
    job->problem.message[0] = '\0';
    if (job->record.recorder) {
        tn_error_write(&problem, "a recording is of one run, so there is no reloading");
        report(job, &problem);
        return;
    }
    if (showing_open(&fresh, job->given, false, &job->shown, NULL, &problem) != TN_OK) {
        report(job, &problem);
        return;
    }
    history_release(&job->past);
    showing_close(&job->shown);
    job->shown = fresh;
    job->tick_ms = job->ticks_owed = 0;
}

static uint64_t ticks_due(play *job, double seconds)
{
    job->ticks_owed += seconds / job->shown.state.host->dt;
    const uint64_t due = (uint64_t)job->ticks_owed;
    job->ticks_owed -= (double)due;
    return due;
}

static void obey(play *job, uint32_t asks, double seconds)
{
    job->is_paused ^= (asks & TN_ASK_PAUSE) != 0;
    job->is_paused |= (asks & (TN_ASK_STEP | TN_ASK_STEP_BACK)) != 0;
    job->is_rewinding = asks & TN_ASK_REWIND;
    if (asks & TN_ASK_RELOAD) {
        reload(job);
    } else if (job->is_rewinding) {
        go_back(job, ticks_due(job, seconds));
    } else if (asks & TN_ASK_STEP_BACK) {
        go_back(job, 1);
    } else if (asks & TN_ASK_STEP) {
        go_forward(job, 1);
    } else if (!job->is_paused) {
        go_forward(job, ticks_due(job, seconds));
    }
}

static tn_status draw(const play *job, const tn_sink *png, tn_error *error)
{
    const bool is_still = png || job->is_paused || job->is_rewinding;
    const tn_frame frame = {.size = sizeof frame,
                            .fraction = is_still ? 1 : (float)job->ticks_owed,
                            .tick = tn_sim_ticks(job->shown.state.sim),
                            .tick_ms = (float)job->tick_ms,
                            .title = job->given->operand,
                            .modules = job->shown.modules,
                            .notice = job->is_rewinding ? "<< rewinding"
                                      : job->is_paused  ? "paused"
                                                        : NULL,
                            .problem = job->problem.message[0] ? job->problem.message : NULL};
    return job->shown.viewer->draw(job->shown.viewer, &frame, png, error);
}

/* Flushed, so that whoever reads a pipe keeps up with the window. */
static tn_status write_rows(const play *job, tn_error *error)
{
    FILE *rows = job->files[CSV].stream;
    if (rows) {
        write_csv_rows(rows, &job->shown.state);
        (void)fflush(rows);
    }
    return output_check(&job->files[CSV], error);
}

static tn_status keep_time(play *job, tn_error *error)
{
    tn_status status = draw(job, NULL, error);
    status = status == TN_OK ? write_rows(job, error) : status;
    double last = clock_milliseconds();
    while (status == TN_OK && !is_over(job)) {
        const double spare_ms = last + LEAST_FRAME_MS - clock_milliseconds();
        if (spare_ms > 0) {
            clock_sleep(spare_ms);
        }
        const double now = clock_milliseconds();
        const double seconds = fmin((now - last) / 1000, MOST_FRAME_SECONDS);
        last = now;
        const uint32_t asks = job->shown.viewer->poll(job->shown.viewer, (float)seconds);
        if (asks & TN_ASK_QUIT) {
            break;
        }
        const uint64_t before = tn_sim_ticks(job->shown.state.sim);
        obey(job, asks, seconds);
        status = draw(job, NULL, error);
        if (status == TN_OK && tn_sim_ticks(job->shown.state.sim) != before) {
            status = write_rows(job, error);
        }
    }
    return status;
}

static tn_status take_screenshot(play *job, tn_error *error)
{
    const uint64_t ticks = job->given->counts[TICKS];
    progress meter = progress_begin(ticks, "ticks", false);
    tn_status status = TN_OK;
    for (uint64_t done = 1; done <= ticks && status == TN_OK; done++) {
        status = tick(job, error);
        progress_show(&meter, done);
    }
    progress_clear(&meter);
    const tn_sink png = sink_to_stream(job->files[SCREENSHOT].stream, 0);
    status = status == TN_OK ? draw(job, &png, error) : status;
    return status == TN_OK ? write_rows(job, error) : status;
}

static tn_status open_outputs(play *job, tn_error *error)
{
    for (uint32_t i = 0; i < OUTPUT_COUNT; i++) {
        if (output_open(&job->files[i], job->given->values[i], error) != TN_OK ||
            output_guard(&job->files[i], options[i].name, job->given->operand, error) != TN_OK) {
            return TN_BAD_INPUT;
        }
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (outputs_collide(&job->files[earlier], &job->files[i])) {
                return tn_fail(error, TN_BAD_INPUT, "%s and %s cannot both write to \"%s\"",
                               options[earlier].name, options[i].name, job->files[i].path);
            }
        }
    }
    return TN_OK;
}

static tn_status perform(play *job, tn_error *error)
{
    const bool is_screenshot = job->given->values[SCREENSHOT];
    tn_status status = open_outputs(job, error);
    tn_sim_options recorded = {.size = sizeof recorded};
    if (status == TN_OK) {
        status = recording_begin(&job->record, &job->files[RECORD], &recorded, error);
    }
    if (status == TN_OK) {
        status =
            showing_open(&job->shown, job->given, is_screenshot, NULL, recorded.observer, error);
    }
    for (uint32_t i = 0; i < OUTPUT_COUNT && status == TN_OK; i++) {
        status = session_guard_files(&job->shown.state, &job->files[i], options[i].name, error);
    }
    status =
        status == TN_OK ? recording_go_live(&job->record, &job->shown.state, NULL, error) : status;
    if (status != TN_OK) {
        return status;
    }
    if (job->files[CSV].stream) {
        write_csv_header(job->files[CSV].stream);
    }
    status = is_screenshot ? take_screenshot(job, error) : keep_time(job, error);
    job->record.has_crashed = status != TN_OK;
    status = status == TN_OK ? recording_finish(&job->record, error) : status;
    for (uint32_t i = 0; i < OUTPUT_COUNT && status == TN_OK; i++) {
        status = output_flush(&job->files[i], error);
    }
    for (uint32_t i = 0; i < OUTPUT_COUNT && status == TN_OK; i++) {
        status = output_commit(&job->files[i], error);
    }
    return status;
}

static exit_status play_simulation(const arguments *given, tn_error *error)
{
    play job = {.given = given, .is_paused = given->values[PAUSED]};
    const tn_status status = perform(&job, error);
    for (uint32_t i = 0; i < OUTPUT_COUNT; i++) {
        output_close(&job.files[i]);
    }
    history_release(&job.past);
    showing_close(&job.shown);
    recording_close(&job.record);
    return exit_status_of(status);
}

const command play_command = {.name = "play",
                              .help = "Opens a window to watch and steer in",
                              .takes_ini = true,
                              .options = options,
                              .option_count = TN_COUNT(options),
                              .run = play_simulation};

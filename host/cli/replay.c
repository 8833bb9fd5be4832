/* tenon replay: plays a recording to its end, and names the first tick that differs. */
#include <inttypes.h>
#include <tenon/record.h>

#include "reports.h"

enum {
    FOLDER = REPORT_OPTION_COUNT
};

static const option options[] = {
    REPORT_OPTIONS,
    [FOLDER] = {.name = "--folder",
                .value = "DIR",
                .help = "Stands in for the ini's folder, where the levels have moved"},
};

static tn_status play_back(tn_replay *replay, reports *written, session *state, tn_error *error)
{
    tn_status status = session_around(state, tn_replay_sim(replay), written->given->operand, error);
    if (status == TN_OK) {
        status = reports_begin(written, state, tn_replay_ticks_left(replay), error);
    }
    while (status == TN_OK && tn_replay_ticks_left(replay) > 0) {
        const double start = clock_milliseconds();
        status = tn_replay_step(replay, error);
        if (status == TN_OK) {
            status = reports_add_tick(written, clock_milliseconds() - start, error);
        }
    }
    status = status == TN_OK ? tn_replay_step(replay, error) : status;
    uint32_t recorded = 0;
    const uint32_t compared = tn_replay_compares(replay, &recorded);
    (void)snprintf(
        written->totals.verdict, sizeof written->totals.verdict,
        ",\"plugins_recorded\":%u,\"plugins_compared\":%u,\"differs\":%s,\"cut_short\":%s",
        recorded, compared, tn_replay_difference(replay) ? "true" : "false",
        tn_replay_is_cut(replay) ? "true" : "false");
    return status == TN_OK ? reports_finish(written, error) : status;
}

static void print_verdict(const tn_replay *replay, const char *path)
{
    if (tn_replay_is_cut(replay)) {
        (void)fprintf(stderr, "%s: the recording was cut short, and ends at tick %" PRIu64 "\n",
                      path, tn_sim_ticks(tn_replay_sim(replay)));
    }
    uint32_t recorded = 0;
    const uint32_t compared = tn_replay_compares(replay, &recorded);
    if (compared == 0) {
        (void)fprintf(stderr,
                      "%s: replayed, but no hash was compared: it is from another version\n", path);
    } else if (compared < recorded) {
        (void)fprintf(stderr,
                      "%s: replayed with no difference in %u of %u plugins; the others are of "
                      "another version, and were not compared\n",
                      path, compared, recorded);
    } else {
        (void)fprintf(stderr, "%s: every hash matches\n", path);
    }
}

/* The files of a replay that differs are kept, because they show how. */
static exit_status replay_recording(const arguments *given, tn_error *error)
{
    const tn_sim_options chosen = session_options(given, false);
    reports written = {.given = given};
    session state;
    tn_replay *replay = NULL;
    tn_status status = reports_open(&written, NULL, NULL, error);
    if (status == TN_OK) {
        status = tn_replay_open(given->operand, given->values[FOLDER], &chosen, &replay, error);
    }
    status = status == TN_OK ? play_back(replay, &written, &state, error) : status;
    reports_close(&written);

    const char *difference = replay ? tn_replay_difference(replay) : NULL;
    if (difference) {
        if (status != TN_OK) {
            (void)fprintf(stderr, "%s\n", error->message);
        }
        tn_error_write(error, "%s", difference);
    } else if (status == TN_OK) {
        (void)fflush(stdout);
        print_verdict(replay, given->operand);
    }
    tn_replay_close(replay);
    return difference ? EXIT_CHECK_FAILED : exit_status_of(status);
}

const command replay_command = {.name = "replay",
                                .help = "Replays a recording and compares its hashes",
                                .operands = {"RECORDING", "a recording", 1, 1},
                                .takes_settings = true,
                                .options = options,
                                .option_count = TN_COUNT(options),
                                .run = replay_recording};

/* libtenon-record: records a game as it is played, and replays it.
 *
 *     tn_recorder *recorder;
 *     tn_recorder_create(&sink, &options, &recorder, &error);
 *     tn_sim_open("match.ini", &options, &sim, &error);
 *     ...                                    the game as it is, with no change
 *     tn_recorder_finish(recorder, &error);
 *     tn_sim_close(sim);
 *     tn_recorder_destroy(recorder);
 *
 * A recording holds the ini, a hash of each file that the plugins read, every call of the game's
 * that can change the simulation, and each plugin's hash after every tick. This library takes its
 * memory from malloc. */
#ifndef TENON_RECORD_H
#define TENON_RECORD_H

#include <tenon/tenon.h>

typedef struct tn_recorder tn_recorder;
typedef struct tn_replay tn_replay;

/* Sets `options->observer`, so that the one simulation then opened with them is recorded into the
 * sink, whose purpose does not count. The sink is copied. After each simulated second it is given a
 * write of no bytes: flush then, and a crash loses at most a second. */
TN_EXPORT tn_status tn_recorder_create(const tn_sink *sink, tn_sim_options *options,
                                       tn_recorder **recorder, tn_error *error);

/* Completes the recording, before the simulation is closed. That may run on, unrecorded. After a
 * failure, such as a call that could not be recorded, the bytes are of no use. */
TN_EXPORT tn_status tn_recorder_finish(tn_recorder *recorder, tn_error *error);

/* After the simulation is closed. Takes NULL too. */
TN_EXPORT void tn_recorder_destroy(tn_recorder *recorder);

/* Checks the whole file and those that it names, opens its simulation, and makes the calls that
 * came before the first tick. The options' overrides go on top of the recorded ones.
 *
 * `folder` stands in for the ini's. Without it, the levels are looked for where the ini was and
 * then beside the recording. After a failure `*replay` is NULL. */
TN_EXPORT tn_status tn_replay_open(const char *path, const char *folder,
                                   const tn_sim_options *options, tn_replay **replay,
                                   tn_error *error);

/* For reading. It is closed with the replay. */
TN_EXPORT tn_sim *tn_replay_sim(const tn_replay *replay);

/* Ticks that the game ran again after a rollback count again. */
TN_EXPORT uint64_t tn_replay_ticks_left(const tn_replay *replay);

/* Makes the next calls and runs the tick that follows them. With no ticks left, makes the calls
 * that came after the last. A difference is no failure. */
TN_EXPORT tn_status tn_replay_step(tn_replay *replay, tn_error *error);

/* A message that names the first tick that differed and its plugins; NULL while none has. */
TN_EXPORT const char *tn_replay_difference(const tn_replay *replay);

/* Since ABI 1.1. How many plugins' hashes are compared, of the `recorded` number, which may be
 * NULL. One whose state has a new version is left out. */
TN_EXPORT uint32_t tn_replay_compares(const tn_replay *replay, uint32_t *recorded);

/* Since ABI 1.1. Whether the recording was never finished, and so ends at its last whole second. */
TN_EXPORT uint32_t tn_replay_is_cut(const tn_replay *replay);

/* Takes NULL too. */
TN_EXPORT void tn_replay_close(tn_replay *replay);

#endif

/* --record. The recording is an output like any other, and while the run lasts it is also copied, a
 * second at a time, to PATH.partial, which a crash leaves behind. */
#ifndef CLI_RECORDING_H
#define CLI_RECORDING_H

#include <tenon/record.h>

#include "session.h"

/* Starts from zero, and every call takes one that nobody asked for. */
typedef struct recording {
    tn_recorder *recorder;
    const output *file;
    char *partial_path; /* NULL where the file is a pipe or a device */
    FILE *partial;
    uint8_t *opening; /* what came before the run went live */
    uint64_t opening_size;
    bool is_torn;
    bool has_crashed; /* set it to keep the partial file */
} recording;

/* Before the simulation is opened with those options. */
tn_status recording_begin(recording *record, const output *file, tn_sim_options *options,
                          tn_error *error);

/* Once nothing else can refuse the run. `loaded` is a file that it has read, or NULL. */
tn_status recording_go_live(recording *record, const session *state, const char *loaded,
                            tn_error *error);

tn_status recording_finish(recording *record, tn_error *error);

/* After the simulation is closed. */
void recording_close(recording *record);

#endif

/* Reads a recording, and goes through all of it before anything is run. */
#ifndef RECORD_SURVEY_H
#define RECORD_SURVEY_H

#include "entry.h"

typedef struct kept_checkpoint {
    uint32_t rollbacks; /* to it that are still to come */
    bool out_of_memory;
    uint8_t *bytes;
    uint64_t size, capacity;
} kept_checkpoint;

/* Starts from zero. Its texts point into `bytes`. */
typedef struct survey {
    uint8_t *bytes;
    tape entries; /* at the first */
    const char *ini_path;
    char *home; /* what HOME_MARK stands for here; or NULL */
    const void *ini;
    uint64_t ini_size;
    roster overrides;
    tn_plugin_hash plugins[TN_MOST_PLUGINS]; /* without their hashes */
    uint32_t plugin_count;
    roster versions; /* each plugin's name, and then its version */
    numbering known; /* all its calls; the replay adds the rest */
    uint64_t ticks;
    kept_checkpoint *checkpoints; /* empty, by their numbers less one */
    uint32_t checkpoint_count;
} survey;

/* Release it after a failure too. The message does not name the file. */
tn_status survey_read(survey *found, const char *path, tn_error *error);
void survey_release(survey *found);

#endif

/* Files that are written whole or not at all. Bytes go to a temporary file beside the target, which
 * replaces it only once they are all on the disk. Standard output ("-"), pipes and devices are
 * written directly. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <stdbool.h>
#include <tenon/state.h>

#include "platform/draft.h"

/* Every call takes a zeroed one, which stands for a file that nobody asked for. */
typedef struct output {
    const char *path;
    FILE *stream;
    file_draft draft; /* zeroed when it is written directly */
} output;

/* `path` may be NULL. Close it even after a failure. */
tn_status output_open(output *file, const char *path, tn_error *error);

/* Refuses it, by the option that asked for it, if it would replace `input`, which may be NULL. */
tn_status output_guard(const output *file, const char *option_name, const char *input,
                       tn_error *error);

/* Whether they write to the same place. */
bool outputs_collide(const output *a, const output *b);

/* Fails if any write so far has. */
tn_status output_check(const output *file, tn_error *error);

/* Once each. With several files, flush all and then commit all. */
tn_status output_flush(output *file, tn_error *error);
tn_status output_commit(output *file, tn_error *error);

/* Drops what has not been committed. */
void output_close(output *file);

/* The stream remembers a failed write. */
tn_sink sink_to_stream(FILE *stream, uint32_t purpose);

#endif

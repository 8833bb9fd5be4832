#include "output.h"

#include <errno.h>
#include <stdlib.h>

#include "platform/disk.h"
#include "platform/path.h"

static tn_status unwritable(const output *file, tn_error *error)
{
    return tn_fail(error, TN_BAD_INPUT, "%s: cannot write it: %s",
                   file->stream == stdout ? "standard output" : file->path, strerror(errno));
}

tn_status output_open(output *file, const char *path, tn_error *error)
{
    *file = (output){.path = path};
    if (!path) {
        return TN_OK;
    }
    const file_kind kind = file_examine(path).kind;
    if (strcmp(path, "-") == 0 || file_is_standard_output(path)) {
        file->stream = stdout;
    } else if (kind != FILE_IS_ABSENT && kind != FILE_IS_REGULAR) {
        file->stream = file_open(path, "w");
    } else if (draft_open(&file->draft, path)) {
        file->stream = file->draft.stream;
    }
    return file->stream ? TN_OK : unwritable(file, error);
}

static bool output_replaces(const output *file, const char *path)
{
    char *other = file->draft.target && path ? path_resolve(path) : NULL;
    const bool same = other && path_same(other, file->draft.target);
    free(other);
    return same;
}

tn_status output_guard(const output *file, const char *option_name, const char *input,
                       tn_error *error)
{
    return output_replaces(file, input)
               ? tn_fail(error, TN_BAD_INPUT, "%s would overwrite %s, which this run reads",
                         option_name, file->path)
               : TN_OK;
}

bool outputs_collide(const output *a, const output *b)
{
    return (a->stream == stdout && b->stream == stdout) || output_replaces(a, b->draft.target);
}

tn_status output_check(const output *file, tn_error *error)
{
    return file->stream && ferror(file->stream) ? unwritable(file, error) : TN_OK;
}

tn_status output_flush(output *file, tn_error *error)
{
    const bool is_flushed = file->draft.target
                                ? draft_finish(&file->draft)
                                : !file->stream || (!fflush(file->stream) && !ferror(file->stream));
    return is_flushed ? TN_OK : unwritable(file, error);
}

tn_status output_commit(output *file, tn_error *error)
{
    return !file->draft.target || draft_commit(&file->draft) ? TN_OK : unwritable(file, error);
}

void output_close(output *file)
{
    if (!file->draft.target && file->stream && file->stream != stdout) {
        (void)fclose(file->stream);
    }
    draft_close(&file->draft);
    *file = (output){0};
}

static void write_to_stream(const tn_sink *sink, const void *bytes, uint64_t count)
{
    (void)fwrite(bytes, 1, count, sink->self);
}

tn_sink sink_to_stream(FILE *stream, uint32_t purpose)
{
    return (tn_sink){sizeof(tn_sink), purpose, stream, write_to_stream};
}

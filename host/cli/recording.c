#include "recording.h"

#include <errno.h>
#include <stdlib.h>
#include <tenon/inspect.h>

#include "platform/disk.h"
#include "platform/path.h"

static void keep_opening(recording *record, const void *bytes, uint64_t count)
{
    uint8_t *longer = realloc(record->opening, record->opening_size + count + 1);
    record->is_torn |= !longer;
    if (longer) {
        memcpy(longer + record->opening_size, bytes, count);
        record->opening = longer;
        record->opening_size += count;
    }
}

static void write_both(const tn_sink *sink, const void *bytes, uint64_t count)
{
    recording *record = sink->self;
    (void)fwrite(bytes, 1, count, record->file->stream);
    if (record->partial) {
        (void)fwrite(bytes, 1, count, record->partial);
    } else if (record->partial_path) {
        keep_opening(record, bytes, count);
    }
    if (count == 0 && record->partial) {
        (void)fflush(record->partial);
    }
}

tn_status recording_begin(recording *record, const output *file, tn_sim_options *options,
                          tn_error *error)
{
    record->file = file;
    if (!file->stream) {
        return TN_OK;
    }
    if (file->stream != stdout && file_examine(file->path).kind != FILE_IS_STREAM &&
        asprintf(&record->partial_path, "%s.partial", file->path) < 0) {
        record->partial_path = NULL;
        return tn_fail_memory(error);
    }
    const tn_sink sink = {sizeof sink, 0, record, write_both};
    return tn_recorder_create(&sink, options, &record->recorder, error);
}

typedef struct clash {
    char *partial;
    bool is_found;
} clash;

static void compare_path(void *context, const char *path)
{
    clash *search = context;
    char *other = path && search->partial ? path_resolve(path) : NULL;
    search->is_found |= other && path_same(other, search->partial);
    free(other);
}

/* What a crash has left is the one recording that is wanted, so it gets the first free number. */
static tn_status set_aside(const char *path, const tn_host *host, tn_error *error)
{
    for (unsigned number = 1; file_examine(path).kind == FILE_IS_REGULAR; number++) {
        char *other = NULL;
        if (asprintf(&other, "%s.%u", path, number) < 0) {
            return tn_fail_memory(error);
        }
        const bool is_free = file_examine(other).kind == FILE_IS_ABSENT;
        const bool has_failed = is_free && !file_rename(path, other);
        if (has_failed) {
            tn_error_write(error, "%s: cannot set it aside: %s", path, strerror(errno));
        } else if (is_free) {
            tn_log(host, TN_LOG_WARNING, "%s, from a run that did not finish, is now %s", path,
                   other);
        }
        free(other);
        if (has_failed) {
            return TN_BAD_INPUT;
        }
    }
    return TN_OK;
}

tn_status recording_go_live(recording *record, const session *state, const char *loaded,
                            tn_error *error)
{
    const char *path = record->partial_path;
    if (!path || record->is_torn) {
        return path ? tn_fail_memory(error) : TN_OK;
    }
    clash search = {path_resolve(path), false};
    compare_path(&search, state->path);
    compare_path(&search, loaded);
    tn_sim_visit_files(state->sim, compare_path, &search);
    free(search.partial);
    if (search.is_found) {
        return tn_fail(error, TN_BAD_INPUT, "--record would overwrite %s, which this run reads",
                       path);
    }
    const tn_status status = set_aside(path, state->host, error);
    if (status != TN_OK) {
        return status;
    }
    if (!(record->partial = file_open(path, "w"))) {
        return tn_fail(error, TN_BAD_INPUT, "%s: cannot write it: %s", path, strerror(errno));
    }
    (void)fwrite(record->opening, 1, record->opening_size, record->partial);
    (void)fflush(record->partial);
    return TN_OK;
}

tn_status recording_finish(recording *record, tn_error *error)
{
    return record->recorder ? tn_recorder_finish(record->recorder, error) : TN_OK;
}

void recording_close(recording *record)
{
    tn_recorder_destroy(record->recorder);
    if (record->partial) {
        (void)fclose(record->partial);
        if (!record->has_crashed) {
            (void)file_remove(record->partial_path);
        }
    }
    free(record->partial_path);
    free(record->opening);
}

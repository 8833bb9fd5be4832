#include "file.h"

#include <errno.h>

#include "disk.h"

#define MOST_STREAM_MEBIBYTES 256u /* lower, because only reading shows that one has no end */
#define FIRST_STREAM_BYTES 65536u

static tn_status unreadable(const char *path, tn_error *error)
{
    return tn_fail(error, TN_BAD_INPUT, "%s: cannot read it: %s", path, strerror(errno));
}

tn_status refuse_size(const char *path, uint32_t most_mebibytes, tn_error *error)
{
    return tn_fail(error, TN_BAD_INPUT, "%s: too large; the limit is %u MiB", path, most_mebibytes);
}

static tn_status read_to_end(const tn_sim_options *options, FILE *file, const char *path,
                             uint32_t most, uint8_t **bytes, uint64_t *size, tn_error *error)
{
    const uint64_t expected = file_examine(path).size;
    const bool sized = expected > 0;
    most = sized || most < MOST_STREAM_MEBIBYTES ? most : MOST_STREAM_MEBIBYTES;
    /* The spare byte lets a read find the end, and then stays zero. */
    uint64_t wanted = sized ? expected + 1 : FIRST_STREAM_BYTES;
    for (uint64_t capacity = 0;;) {
        if (*size == capacity) {
            if (wanted > (uint64_t)most << 20) {
                return refuse_size(path, most, error);
            }
            uint8_t *larger = memory_allocate(options, wanted);
            if (!larger) {
                return tn_fail(error, TN_NO_MEMORY, "%s: out of memory", path);
            }
            if (*bytes) {
                memcpy(larger, *bytes, *size);
            }
            memory_release(options, *bytes);
            *bytes = larger;
            capacity = wanted;
            wanted *= 2;
        }
        *size += fread(*bytes + *size, 1, capacity - *size, file);
        if (feof(file)) {
            return TN_OK;
        }
        if (ferror(file) && errno != EINTR) {
            return unreadable(path, error);
        }
        clearerr(file);
    }
}

tn_status file_read(const tn_sim_options *options, const char *path, uint32_t most_mebibytes,
                    uint8_t **bytes, uint64_t *size, tn_error *error)
{
    *bytes = NULL;
    *size = 0;
    FILE *file = file_open(path, "r");
    if (!file) {
        return unreadable(path, error);
    }
    const tn_status status = read_to_end(options, file, path, most_mebibytes, bytes, size, error);
    (void)fclose(file);
    if (status != TN_OK) {
        memory_release(options, *bytes);
        *bytes = NULL;
        *size = 0;
    }
    return status;
}

#include "file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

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

static tn_status read_to_end(const tn_sim_options *options, int file, const char *path,
                             uint32_t most, uint8_t **bytes, uint64_t *size, tn_error *error)
{
    struct stat status;
    if (fstat(file, &status) != 0) {
        return unreadable(path, error);
    }
    const bool sized = S_ISREG(status.st_mode) && status.st_size > 0;
    most = sized || most < MOST_STREAM_MEBIBYTES ? most : MOST_STREAM_MEBIBYTES;
    /* The spare byte lets a read find the end, and then stays zero. */
    uint64_t wanted = sized ? (uint64_t)status.st_size + 1 : FIRST_STREAM_BYTES;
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
        const ssize_t count = read(file, *bytes + *size, capacity - *size);
        if (count == 0) {
            return TN_OK;
        }
        if (count < 0 && errno != EINTR) {
            return unreadable(path, error);
        }
        *size += count < 0 ? 0 : (uint64_t)count;
    }
}

tn_status file_read(const tn_sim_options *options, const char *path, uint32_t most_mebibytes,
                    uint8_t **bytes, uint64_t *size, tn_error *error)
{
    *bytes = NULL;
    *size = 0;
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return unreadable(path, error);
    }
    const tn_status status = read_to_end(options, file, path, most_mebibytes, bytes, size, error);
    (void)close(file);
    if (status != TN_OK) {
        memory_release(options, *bytes);
        *bytes = NULL;
        *size = 0;
    }
    return status;
}

bool folder_visit(const char *folder, bool (*visit)(void *context, const char *name), void *context)
{
    bool goes_on = true;
    DIR *listing = opendir(folder);
    if (listing) {
        for (const struct dirent *entry; goes_on && (entry = readdir(listing));) {
            goes_on = visit(context, entry->d_name);
        }
        (void)closedir(listing);
    }
    return goes_on;
}

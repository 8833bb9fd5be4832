/* Arrays in checkpoints, as they lie in memory. */
#ifndef COMMON_IO_COPIES_H
#define COMMON_IO_COPIES_H

#include "bytes.h"
#include "common/base/array.h"

/* An ARRAY of any type. */
typedef struct array_handle {
    void *items; /* the address of its pointer */
    uint32_t *count, *capacity;
    size_t item_size;
} array_handle;

#define ARRAY_HANDLE(array)                                                                        \
    ((array_handle){&(array)->items, &(array)->count, &(array)->capacity,                          \
                    sizeof(__typeof__(*(array)->items))})

/* The list that the calls below take. */
#define ARRAY_HANDLES(...) ((const array_handle[]){__VA_ARGS__, {0}})

void copies_write(const tn_sink *sink, const array_handle *arrays);

/* For tn_state.check: steps over the copies and makes room for them. False when memory runs out. */
bool copies_reserve(byte_reader *reader, const tn_host *host, const array_handle *arrays);

/* For tn_state.commit. What lies beyond an array's new count stays as it was. */
void copies_read(byte_reader *reader, const array_handle *arrays);

/* Those two for a whole checkpoint that is nothing but copies. */
tn_status copies_check(const tn_chunk *chunk, const tn_host *host, const array_handle *arrays,
                       tn_error *error);
void copies_commit(const tn_chunk *chunk, const array_handle *arrays);

/* Takes the items from `first` to before `end` from a copy of their array, and returns `end`. */
uint32_t copies_read_run(void *items, const uint8_t *copy, uint32_t first, uint32_t end,
                         size_t item_size);

/* Gathers many small writes into few, since each costs two calls through pointers. Start it with
 * the sink alone, and flush it before anything else is written. */
typedef struct write_batch {
    const tn_sink *sink;
    size_t used;
    uint8_t bytes[4096];
} write_batch;

void batch_flush(write_batch *batch);

static inline void batch_write(write_batch *batch, const void *bytes, size_t size)
{
    if (size > sizeof batch->bytes - batch->used) {
        batch_flush(batch);
        batch->sink->write(batch->sink, bytes, size);
    } else if (size > 0) {
        memcpy(batch->bytes + batch->used, bytes, size);
        batch->used += size;
    }
}

/* Copies the next bytes, or zeros if there are too few. */
static inline void read_copy(byte_reader *reader, void *to, size_t size)
{
    const uint8_t *bytes = read_bytes(reader, size);
    if (bytes) {
        memcpy(to, bytes, size);
    } else {
        memset(to, 0, size);
    }
}

#endif

/* One description of a state that serves writing, reading and hashing. Each call moves a field out
 * of the state, or while reading into it. Fields are little-endian, as every supported machine is.
 */
#ifndef COMMON_IO_TRANSFER_H
#define COMMON_IO_TRANSFER_H

#include "common/base/hash.h"
#include "copies.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "fields are copied as they lie");

typedef struct transfer {
    byte_reader *reader; /* NULL unless it reads */
    uint32_t version;    /* of the format */
    /* A hash may take a digest in place of what seldom changes, and leave out what only follows
     * from the rest. */
    bool is_hash;
    bool is_out_of_memory;
    tn_sink sink; /* for a writer of its own, such as write_pose; NULL while reading */
    write_batch batch;
} transfer;

static inline void transfer_append(const tn_sink *sink, const void *bytes, uint64_t count)
{
    batch_write(sink->self, bytes, count);
}

/* End with transfer_finish. */
static inline void transfer_to(transfer *way, const tn_sink *sink, uint32_t version)
{
    way->reader = NULL;
    way->version = version;
    way->is_hash = way->is_out_of_memory = false;
    way->sink = (tn_sink){sizeof(tn_sink), sink->purpose, &way->batch, transfer_append};
    way->batch.sink = sink;
    way->batch.used = 0;
}

static inline void transfer_finish(transfer *way)
{
    batch_flush(&way->batch);
}

static inline void transfer_from(transfer *way, byte_reader *reader, uint32_t version)
{
    way->reader = reader;
    way->batch.sink = NULL;
    way->batch.used = 0;
    way->version = version;
    way->is_hash = way->is_out_of_memory = false;
}

typedef void (*description)(transfer *way, void *state);

/* Four words at a time, so that their multiplications overlap. */
static inline void transfer_absorb(const tn_sink *sink, const void *bytes, uint64_t count)
{
    uint64_t *hash = sink->self;
    uint64_t lanes[4] = {1, 2, 3, 4};
    const uint8_t *next = bytes;
    for (; count >= sizeof lanes; count -= sizeof lanes, next += sizeof lanes) {
#pragma GCC unroll 4
        for (size_t i = 0; i < TN_COUNT(lanes); i++) {
            uint64_t word;
            memcpy(&word, next + i * sizeof word, sizeof word);
            lanes[i] = hash_mix(lanes[i], word);
        }
    }
    *hash = hash_words(hash_words(*hash, lanes, sizeof lanes), next, count);
}

static inline uint64_t transfer_hash(description describe, void *state)
{
    uint64_t hash = HASH_START;
    const tn_sink sink = {sizeof sink, TN_STATE_SNAPSHOT, &hash, transfer_absorb};
    transfer way;
    transfer_to(&way, &sink, UINT32_MAX);
    way.is_hash = true;
    describe(&way, state);
    transfer_finish(&way);
    return hash;
}

/* Only a reading can. From then on it gives zeros. */
static inline bool transfer_has_failed(const transfer *way)
{
    return way->reader && way->reader->failed;
}

/* Whether it is a reading that has gone well so far, so that what it read can be put to use. */
static inline bool transfer_is_reading(const transfer *way)
{
    return way->reader && !way->reader->failed;
}

/* Fails a reading whose fields break a rule. */
static inline void transfer_require(transfer *way, bool holds)
{
    if (way->reader) {
        way->reader->failed |= !holds;
    }
}

/* Fails a reading for the reason that a call gave. Returns whether the call went well. */
static inline bool transfer_status(transfer *way, tn_status status)
{
    way->is_out_of_memory |= status == TN_NO_MEMORY;
    transfer_require(way, status == TN_OK);
    return status == TN_OK;
}

/* Likewise, for a call that can only run out of memory. */
static inline bool transfer_memory(transfer *way, bool got)
{
    return transfer_status(way, got ? TN_OK : TN_NO_MEMORY);
}

/* Integers, or a struct of them without padding. */
static inline void transfer_bytes(transfer *way, void *field, size_t size)
{
    if (way->reader) {
        read_copy(way->reader, field, size);
    } else {
        batch_write(&way->batch, field, size);
    }
}

/* A float or a struct of them, which reading requires to be finite. */
static inline void transfer_finite(transfer *way, void *field, size_t size)
{
    if (!way->reader) {
        batch_write(&way->batch, field, size);
        return;
    }
    for (size_t at = 0; at < size; at += sizeof(float)) {
        const float value = read_finite(way->reader);
        memcpy((char *)field + at, &value, sizeof value);
    }
}

/* Likewise, but they may be unset or infinite. Machines disagree on the bits of a NaN. */
static inline void transfer_floats(transfer *way, void *field, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(float)) {
        float value;
        memcpy(&value, (char *)field + at, sizeof value);
        value = tn_set_or(value, tn_unset());
        transfer_bytes(way, way->reader ? (char *)field + at : (char *)&value, sizeof value);
    }
}

#define TRANSFER_INTEGERS(way, field) transfer_bytes((way), &(field), sizeof(field))
#define TRANSFER_FINITE(way, field) transfer_finite((way), &(field), sizeof(field))
#define TRANSFER_FLOATS(way, field) transfer_floats((way), &(field), sizeof(field))

/* For a number that is no field of four bytes: takes what to write, and returns what was read. */
static inline uint32_t transfer_word(transfer *way, uint32_t value)
{
    TRANSFER_INTEGERS(way, value);
    return value;
}

/* Likewise. Reading fails when so many records of at least that size cannot follow. */
static inline uint32_t transfer_count(transfer *way, uint32_t count, uint32_t record_size)
{
    return way->reader ? read_count(way->reader, record_size) : transfer_word(way, count);
}

/* Likewise. What was read points into the bytes. NULL is written as "". */
static inline const char *transfer_text(transfer *way, const char *text)
{
    if (way->reader) {
        return read_text(way->reader);
    }
    const char *written = text ? text : "";
    batch_write(&way->batch, written, transfer_word(way, (uint32_t)strlen(written) + 1));
    return text;
}

/* A text that is kept in a field of that size. */
static inline void transfer_name(transfer *way, char *field, size_t size)
{
    const char *text = transfer_text(way, field);
    if (way->reader) {
        const bool fits = strlen(text) < size;
        transfer_require(way, fits);
        memcpy(field, fits ? text : "", fits ? strlen(text) + 1 : 1);
    }
}

/* The count of an ARRAY, with room for its items if it reads. False when memory runs out. */
#define TRANSFER_LENGTH(way, host, array, record_size)                                             \
    transfer_length((way), (host), ARRAY_HANDLE(array), (record_size))

static inline bool transfer_length(transfer *way, const tn_host *host, array_handle array,
                                   uint32_t record_size)
{
    const uint32_t count = transfer_count(way, *array.count, record_size);
    const bool fits = count <= *array.capacity ||
                      array_grow(host, array.items, array.capacity, count, array.item_size);
    *array.count = fits ? count : 0;
    return transfer_memory(way, fits);
}

/* Whether a reading has gone well and taken every byte. */
static inline bool transfer_is_whole(const transfer *way)
{
    return !way->reader->failed && way->reader->left == 0;
}

/* The body of a tn_state.save. */
static inline void transfer_save(description describe, void *state, const tn_sink *sink,
                                 uint32_t version)
{
    transfer way;
    transfer_to(&way, sink, version);
    describe(&way, state);
    transfer_finish(&way);
}

/* The body of a tn_state.check, for a plugin that reads versions up to `version`. A description
 * that runs out of memory says so in `way->is_out_of_memory`. */
static inline tn_status transfer_check(description describe, void *state, const tn_chunk *chunk,
                                       uint32_t version, const char *plugin, tn_error *error)
{
    if (chunk->version == 0 || chunk->version > version) {
        return tn_fail(error, TN_UNSUPPORTED,
                       "the state of %s is of version %u, and this one reads up to %u", plugin,
                       chunk->version, version);
    }
    byte_reader reader = byte_reader_over(chunk->bytes, chunk->byte_count);
    transfer way;
    transfer_from(&way, &reader, chunk->version);
    describe(&way, state);
    return way.is_out_of_memory ? tn_fail_memory(error)
           : transfer_is_whole(&way)
               ? TN_OK
               : tn_fail(error, TN_BAD_INPUT, "the state of %s is damaged", plugin);
}

#endif

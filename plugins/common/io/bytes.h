/* Little-endian fields: written to a state sink, and read from bytes that nobody vouches for. */
#ifndef COMMON_IO_BYTES_H
#define COMMON_IO_BYTES_H

#include <stdbool.h>
#include <tenon/state.h>

void write_u32(const tn_sink *sink, uint32_t value);
void write_u64(const tn_sink *sink, uint64_t value);
void write_float(const tn_sink *sink, float value);
void write_double(const tn_sink *sink, double value);
void write_vec3(const tn_sink *sink, tn_vec3 value);
void write_pose(const tn_sink *sink, tn_pose value);
void write_text(const tn_sink *sink, const char *text);

/* Reading past the end sets `failed` and gives zeros, so check once after a run of reads. */
typedef struct byte_reader {
    const uint8_t *next;
    uint64_t left;
    bool failed;
} byte_reader;

static inline byte_reader byte_reader_over(const void *bytes, uint64_t count)
{
    return (byte_reader){.next = bytes, .left = count};
}

/* Steps over `count` bytes and returns where they start, or NULL. */
const uint8_t *read_bytes(byte_reader *reader, uint64_t count);
uint32_t read_u32(byte_reader *reader);
uint64_t read_u64(byte_reader *reader);
float read_float(byte_reader *reader);
double read_double(byte_reader *reader);

/* These fail on a number that is not finite. */
float read_finite(byte_reader *reader);
tn_vec3 read_vec3(byte_reader *reader);
tn_pose read_pose(byte_reader *reader);

/* Points into the bytes; "" on failure. */
const char *read_text(byte_reader *reader);

/* A count of records of at least `record_size` bytes. It fails when so many cannot follow, so it is
 * safe to allocate by. */
uint32_t read_count(byte_reader *reader, uint32_t record_size);

#endif

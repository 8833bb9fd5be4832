/* A recording's bytes. Each call writes a value if the tape has a sink and otherwise reads it, so
 * the format is spelled out once for both directions. Numbers are little-endian. */
#ifndef RECORD_TAPE_H
#define RECORD_TAPE_H

#include <stdbool.h>
#include <tenon/state.h>

typedef struct tape {
    const tn_sink *sink;
    uint64_t checksum; /* of what has been written */

    const uint8_t *next;
    uint64_t left;
    bool failed; /* reading then gives zeros */
    bool out_of_memory;
    bool is_cut; /* it was never finished, and may end anywhere */
    struct scrap *scraps;
} tape;

/* Writes the format's magic and version, and at the end its checksum. */
tape tape_begin(const tn_sink *sink);
void tape_seal(tape *to);

/* Checks those, and gives a tape over what lies between them. */
tn_status tape_open(tape *from, const uint8_t *bytes, uint64_t size, tn_error *error);

/* Whether a file that begins so may be a recording. */
bool tape_has_magic(const uint8_t *bytes, uint64_t size);

void tape_byte(tape *reel, uint32_t *value);
void tape_u32(tape *reel, uint32_t *value);
void tape_u64(tape *reel, uint64_t *value);

/* Floats and integers of four bytes each, bit for bit. */
void tape_words(tape *reel, void *words, size_t size);

/* The same after their count. What the tape lacks reads as zero. */
void tape_struct(tape *reel, void *words, size_t size);

/* What these three read points into the tape's bytes. A text may be NULL. */
void tape_span(tape *reel, const void **bytes, uint64_t size);
void tape_bytes(tape *reel, const void **bytes, uint64_t *size);
void tape_text(tape *reel, const char **text);

/* For reading: zeroed room for `count` items that each take at least `least_bytes` of the tape. It
 * lasts until the scraps are dropped. NULL after a failure. */
void *tape_room(tape *from, uint32_t count, size_t item_size, size_t least_bytes);
void tape_drop_scraps(tape *from);

#endif

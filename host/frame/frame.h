/* The bytes around the plugins' saved states; host/README.md gives their layout. A sink can only
 * append, so the chunks' sizes come after the chunks, and each plugin is asked only once. */
#ifndef HOST_FRAME_H
#define HOST_FRAME_H

#include <stdbool.h>
#include <tenon/state.h>

typedef struct frame_header {
    uint32_t purpose;
    uint32_t in_inches;
    uint32_t label; /* an observer's, of a checkpoint */
    uint64_t tick;
    uint64_t identity; /* of the simulation, which seals a checkpoint */
} frame_header;

typedef struct frame_writer {
    const tn_sink *out;
    uint64_t size;
    uint64_t checksum;
    uint64_t directory; /* its offset, once it has begun */
} frame_writer;

/* In this order: every chunk, and then an entry for each. frame_add_chunk returns its size. */
frame_writer frame_begin(const tn_sink *out, const frame_header *header);
uint64_t frame_add_chunk(frame_writer *to, const tn_state *state);
void frame_add_entry(frame_writer *to, const char *name, uint32_t version, uint64_t size);
void frame_end(frame_writer *to, const frame_header *header);

/* A chunk of a snapshot with no frame. Returns its size; with NULL, it only measures. */
uint64_t frame_lone_chunk(const tn_state *state, uint8_t *bytes);

typedef struct frame_reader {
    frame_header header;
    const uint8_t *bytes;
    uint64_t chunk, directory, entry, end; /* offsets */
} frame_reader;

/* Checks the whole frame, and that it suits the simulation whose header is `own`. */
tn_status frame_open(frame_reader *from, const uint8_t *bytes, uint64_t size,
                     const frame_header *own, tn_error *error);

/* The next entry's name and chunk; NULL after the last. */
const char *frame_next(frame_reader *from, tn_chunk *chunk);

#endif

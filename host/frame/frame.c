#include "frame.h"

#include "platform/checksum.h"

#define FORMAT_VERSION 1u
#define CHUNK_ALIGNMENT 16u

#define refuse(...) tn_fail(error, TN_BAD_INPUT, __VA_ARGS__)
#define DAMAGED "the snapshot is truncated or damaged"

static const char magic[8] = "TENON\r\n\x1a";

enum {
    HEADER_SIZE = 32, /* magic, version, purpose, inches, label, tick */
    ENTRY_SIZE = 12,  /* size and version, before the name */
    FOOTER_SIZE = 16, /* the directory's offset, seal */
};

static void append(frame_writer *to, const void *bytes, uint64_t count)
{
    if (to->out->purpose == TN_STATE_SNAPSHOT) {
        to->checksum = checksum_add(to->checksum, bytes, count);
    }
    to->size += count;
    if (count > 0) {
        to->out->write(to->out, bytes, count);
    }
}

static void append_for_plugin(const tn_sink *sink, const void *bytes, uint64_t count)
{
    append(sink->self, bytes, count);
}

static void append_number(frame_writer *to, uint64_t value, uint32_t width)
{
    uint8_t bytes[sizeof value];
    for (uint32_t i = 0; i < width; i++) {
        bytes[i] = (uint8_t)(value >> 8 * i);
    }
    append(to, bytes, width);
}

static uint64_t number_at(const uint8_t *bytes, uint32_t width)
{
    uint64_t value = 0;
    while (width-- > 0) {
        value = value << 8 | bytes[width];
    }
    return value;
}

static uint64_t padding_after(uint64_t size)
{
    return (CHUNK_ALIGNMENT - size % CHUNK_ALIGNMENT) % CHUNK_ALIGNMENT;
}

frame_writer frame_begin(const tn_sink *out, const frame_header *header)
{
    frame_writer to = {.out = out, .checksum = CHECKSUM_START};
    append(&to, magic, sizeof magic);
    append_number(&to, FORMAT_VERSION, 4);
    append_number(&to, header->purpose, 4);
    append_number(&to, header->in_inches, 4);
    append_number(&to, header->label, 4);
    append_number(&to, header->tick, 8);
    to.directory = to.size;
    return to;
}

uint64_t frame_add_chunk(frame_writer *to, const tn_state *state)
{
    static const uint8_t zeros[CHUNK_ALIGNMENT] = {0};
    const uint64_t start = to->size;
    state->save(state, &(tn_sink){sizeof(tn_sink), to->out->purpose, to, append_for_plugin});
    const uint64_t size = to->size - start;
    append(to, zeros, padding_after(size));
    to->directory = to->size;
    return size;
}

void frame_add_entry(frame_writer *to, const char *name, uint32_t version, uint64_t size)
{
    append_number(to, size, 8);
    append_number(to, version, 4);
    append(to, name, strlen(name) + 1);
}

void frame_end(frame_writer *to, const frame_header *header)
{
    append_number(to, to->directory, 8);
    append_number(to, header->purpose == TN_STATE_SNAPSHOT ? to->checksum : header->identity, 8);
}

typedef struct lone_chunk {
    uint8_t *bytes;
    uint64_t size;
} lone_chunk;

static void append_to_lone_chunk(const tn_sink *sink, const void *bytes, uint64_t count)
{
    lone_chunk *chunk = sink->self;
    if (chunk->bytes && count > 0) {
        memcpy(chunk->bytes + chunk->size, bytes, count);
    }
    chunk->size += count;
}

uint64_t frame_lone_chunk(const tn_state *state, uint8_t *bytes)
{
    lone_chunk chunk = {NULL, 0};
    chunk.bytes = bytes;
    state->save(state,
                &(tn_sink){sizeof(tn_sink), TN_STATE_SNAPSHOT, &chunk, append_to_lone_chunk});
    return chunk.size;
}

const char *frame_next(frame_reader *from, tn_chunk *chunk)
{
    const uint8_t *entry = from->bytes + from->entry;
    const uint64_t left = from->end - from->entry;
    if (left <= ENTRY_SIZE || !memchr(entry + ENTRY_SIZE, 0, left - ENTRY_SIZE) ||
        from->chunk > from->directory || number_at(entry, 8) > from->directory - from->chunk) {
        return NULL;
    }
    const char *name = (const char *)entry + ENTRY_SIZE;
    *chunk = (tn_chunk){.size = sizeof *chunk,
                        .purpose = from->header.purpose,
                        .version = (uint32_t)number_at(entry + 8, 4),
                        .bytes = from->bytes + from->chunk,
                        .byte_count = number_at(entry, 8)};
    from->chunk += chunk->byte_count + padding_after(chunk->byte_count);
    from->entry += ENTRY_SIZE + strlen(name) + 1;
    return name;
}

static bool directory_is_sound(frame_reader from)
{
    tn_chunk chunk;
    bool is_sound = from.directory <= from.end;
    while (is_sound && frame_next(&from, &chunk)) {
        is_sound = chunk.version > 0 || chunk.byte_count == 0;
    }
    return is_sound && from.entry == from.end && from.chunk == from.directory;
}

tn_status frame_open(frame_reader *from, const uint8_t *bytes, uint64_t size,
                     const frame_header *own, tn_error *error)
{
    if (size < sizeof magic || memcmp(bytes, magic, sizeof magic) != 0) {
        return refuse("not a Tenon snapshot");
    }
    if (size < HEADER_SIZE + FOOTER_SIZE) {
        return refuse(DAMAGED);
    }
    const uint32_t version = (uint32_t)number_at(bytes + 8, 4);
    if (version != FORMAT_VERSION) {
        return refuse("the snapshot has format %u, but this Tenon reads only format %u", version,
                      FORMAT_VERSION);
    }
    const frame_header header = {.purpose = (uint32_t)number_at(bytes + 12, 4),
                                 .in_inches = (uint32_t)number_at(bytes + 16, 4),
                                 .label = (uint32_t)number_at(bytes + 20, 4),
                                 .tick = number_at(bytes + 24, 8)};
    /* A checkpoint never leaves memory, so it is spared the checksum's time. */
    const uint64_t seal = number_at(bytes + size - 8, 8);
    if (header.purpose == TN_STATE_CHECKPOINT) {
        if (seal != own->identity) {
            return refuse("the checkpoint is damaged or another simulation's; only a snapshot can "
                          "move between simulations");
        }
    } else if (header.purpose != TN_STATE_SNAPSHOT ||
               seal != checksum_add(CHECKSUM_START, bytes, size - 8)) {
        return refuse(DAMAGED ": its checksum is wrong");
    }
    if (header.in_inches != own->in_inches) {
        return refuse("the snapshot is in %s, but this simulation is not",
                      own->in_inches ? "metres" : "inches");
    }
    const uint64_t end = size - FOOTER_SIZE, directory = number_at(bytes + end, 8);
    *from = (frame_reader){header, bytes, HEADER_SIZE, directory, directory, end};
    return directory_is_sound(*from) ? TN_OK : refuse(DAMAGED);
}

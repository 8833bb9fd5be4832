/* The frame around the plugins' saved states; host/README.md gives its layout. A sink can only
 * append, so the chunks' sizes come after the chunks, and each plugin is asked only once. */
#include <tenon/arranger.h>

#include "platform/checksum.h"
#include "platform/float_mode.h"
#include "sim.h"

#define FORMAT_VERSION 1u
#define CHUNK_ALIGNMENT 16u

static const char magic[8] = "TENON\r\n\x1a";

enum {
    HEADER_SIZE = 32, /* magic, version, purpose, inches, label, tick */
    FOOTER_SIZE = 16, /* the directory's offset, seal */
};

typedef struct writer {
    const tn_sink *out;
    uint64_t size;
    uint64_t checksum;
} writer;

static void append(writer *to, const void *bytes, uint64_t count)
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

static void append_number(writer *to, uint64_t value, uint32_t width)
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

static bool in_inches(const tn_sim *sim)
{
    return sim->kernel.ini.context.native != 1;
}

void tn_sim_save(const tn_sim *sim, const tn_sink *sink)
{
    static const uint8_t zeros[CHUNK_ALIGNMENT] = {0};
    writer to = {sink, 0, CHECKSUM_START};
    append(&to, magic, sizeof magic);
    append_number(&to, FORMAT_VERSION, 4);
    append_number(&to, sink->purpose, 4);
    append_number(&to, in_inches(sim), 4);
    const tn_observer *observer =
        sink->purpose == TN_STATE_CHECKPOINT ? sim->options.observer : NULL;
    append_number(&to, observer ? observer->label(observer) : 0, 4);
    append_number(&to, sim->ticks, 8);

    const tn_sink inner = {sizeof inner, sink->purpose, &to, append_for_plugin};
    uint64_t sizes[MOST_MODULES] = {0};
    const uint32_t count = sim->created_count;
    const float_mode before = float_mode_enter();
    for (uint32_t i = 0; i < count; i++) {
        const tn_state *state = sim->created[i]->state;
        if (state) {
            const uint64_t start = to.size;
            state->save(state, &inner);
            sizes[i] = to.size - start;
            append(&to, zeros, padding_after(sizes[i]));
        }
    }
    float_mode_leave(before);

    const uint64_t directory = to.size;
    for (uint32_t i = 0; i < count; i++) {
        const tn_module *module = sim->created[i];
        append_number(&to, sizes[i], 8);
        append_number(&to, module->state ? module->state->version : 0, 4);
        append(&to, module_name(module), strlen(module_name(module)) + 1);
    }
    append_number(&to, directory, 8);
    append_number(&to, sink->purpose == TN_STATE_SNAPSHOT ? to.checksum : sim->identity, 8);
}

#define refuse(...) tn_fail(error, TN_BAD_INPUT, __VA_ARGS__)
#define DAMAGED "the snapshot is truncated or damaged"

static tn_status check_frame(const tn_sim *sim, const uint8_t *bytes, uint64_t size,
                             tn_error *error)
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
    /* A checkpoint never leaves memory, so it is spared the checksum's time. */
    const uint64_t seal = number_at(bytes + size - 8, 8);
    if (number_at(bytes + 12, 4) == TN_STATE_CHECKPOINT) {
        return seal == sim->identity
                   ? TN_OK
                   : refuse("the checkpoint is damaged or another simulation's; only a snapshot "
                            "can move between simulations");
    }
    if (seal != checksum_add(CHECKSUM_START, bytes, size - 8) ||
        number_at(bytes + 12, 4) != TN_STATE_SNAPSHOT) {
        return refuse(DAMAGED ": its checksum is wrong");
    }
    if (number_at(bytes + 16, 4) != in_inches(sim)) {
        return refuse("the snapshot is in %s, but this simulation is not",
                      in_inches(sim) ? "metres" : "inches");
    }
    return TN_OK;
}

/* Finds each created module's chunk. */
static tn_status read_directory(const tn_sim *sim, const uint8_t *bytes, uint64_t size,
                                tn_chunk *chunks, tn_error *error)
{
    const uint64_t end = size - FOOTER_SIZE;
    const uint64_t directory = number_at(bytes + end, 8);
    uint64_t start = HEADER_SIZE;
    for (uint64_t at = directory; at != end;) {
        if (at > end || end - at <= 12 || !memchr(bytes + at + 12, 0, end - at - 12) ||
            start > directory || number_at(bytes + at, 8) > directory - start) {
            return refuse(DAMAGED);
        }
        const tn_chunk chunk = {.size = sizeof chunk,
                                .purpose = (uint32_t)number_at(bytes + 12, 4),
                                .version = (uint32_t)number_at(bytes + at + 8, 4),
                                .bytes = bytes + start,
                                .byte_count = number_at(bytes + at, 8)};
        const char *name = (const char *)bytes + at + 12;
        uint32_t i = 0;
        while (i < sim->created_count && strcmp(module_name(sim->created[i]), name) != 0) {
            i++;
        }
        if (i == sim->created_count) {
            return refuse("the snapshot was made with the plugin \"%.80s\", which this simulation "
                          "does not use",
                          name);
        }
        const uint32_t version = sim->created[i]->state ? sim->created[i]->state->version : 0;
        if (chunk.version > version) {
            return refuse(
                "the snapshot was made with a newer \"%s\": its state has version %u, not "
                "up to %u",
                name, chunk.version, version);
        }
        chunks[i] = chunk;
        start += chunk.byte_count + padding_after(chunk.byte_count);
        at += 12 + strlen(name) + 1;
    }
    for (uint32_t i = 0; i < sim->created_count; i++) {
        if (!chunks[i].bytes) {
            return refuse("the snapshot was made without the plugin \"%s\"",
                          module_name(sim->created[i]));
        }
    }
    return TN_OK;
}

static tn_status check_chunk(const tn_module *module, const tn_chunk *chunk, tn_error *error)
{
    tn_error cause;
    cause.message[0] = '\0';
    const tn_status status =
        module->state ? module->state->check(module->state, chunk, &cause) : TN_OK;
    return status == TN_OK
               ? TN_OK
               : tn_fail(error, status, "\"%s\" refuses its part of the snapshot: %.900s",
                         module_name(module), cause.message);
}

static tn_status check_then_commit(const tn_sim *sim, const tn_chunk *chunks, tn_error *error)
{
    for (uint32_t i = 0; i < sim->created_count && chunks[i].purpose == TN_STATE_CHECKPOINT; i++) {
        const tn_arranger *arranger = tn_module_table(sim->created[i], TN_ARRANGER);
        TRY(arranger ? arranger->arrange(arranger, &chunks[i], error) : TN_OK);
    }
    /* The scene is asked first, because it can name a level. */
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < sim->created_count; i++) {
            if ((sim->created[i] == sim->chosen[0]) == (round == 0)) {
                TRY(check_chunk(sim->created[i], &chunks[i], error));
            }
        }
    }
    for (uint32_t i = 0; i < sim->created_count; i++) {
        const tn_state *state = sim->created[i]->state;
        if (state) {
            state->commit(state, &chunks[i]);
        }
    }
    return TN_OK;
}

tn_status tn_sim_restore(tn_sim *sim, const void *bytes, uint64_t size, tn_error *error)
{
    tn_chunk chunks[MOST_MODULES] = {0};
    TRY(check_frame(sim, bytes, size, error));
    TRY(read_directory(sim, bytes, size, chunks, error));
    const float_mode before = float_mode_enter();
    const tn_status status = check_then_commit(sim, chunks, error);
    float_mode_leave(before);
    if (status == TN_OK) {
        const uint8_t *header = bytes;
        sim->ticks = number_at(header + 24, 8);
        NOTIFY(sim, restored, (uint32_t)number_at(header + 20, 4),
               number_at(header + 12, 4) == TN_STATE_SNAPSHOT ? bytes : NULL, size);
    }
    return status;
}

uint32_t tn_sim_hashes(const tn_sim *sim, tn_plugin_hash hashes[TN_MOST_PLUGINS])
{
    uint32_t count = 0;
    const float_mode before = float_mode_enter();
    for (uint32_t i = 0; i < sim->created_count; i++) {
        const tn_state *state = sim->created[i]->state;
        if (state) {
            hashes[count++] = (tn_plugin_hash){module_name(sim->created[i]), state->hash(state),
                                               state->version, 0};
        }
    }
    float_mode_leave(before);
    return count;
}

static void discard(const tn_sink *sink, const void *bytes, uint64_t count)
{
    (void)sink, (void)bytes, (void)count;
}

uint64_t tn_sim_hash(const tn_sim *sim)
{
    const tn_sink nowhere = {sizeof nowhere, TN_STATE_SNAPSHOT, NULL, discard};
    writer to = {&nowhere, 0, CHECKSUM_START};
    append_number(&to, sim->ticks, 8);
    tn_plugin_hash hashes[TN_MOST_PLUGINS];
    const uint32_t count = tn_sim_hashes(sim, hashes);
    for (uint32_t i = 0; i < count; i++) {
        append_number(&to, hashes[i].hash, 8);
    }
    return to.checksum;
}

#include "tape.h"

#include <stdlib.h>

#include "platform/checksum.h"

#define FORMAT_VERSION 2u
#define SEAL_SIZE 8u

static const char magic[8] = "TNREC\r\n\x1a";
static const char ending[8] = "TNEND\r\n\x1a"; /* since format 2 */

typedef struct scrap {
    struct scrap *next;
    max_align_t items[];
} scrap;

static void put(tape *to, const void *bytes, uint64_t count)
{
    if (count > 0) {
        to->checksum = checksum_add(to->checksum, bytes, count);
        to->sink->write(to->sink, bytes, count);
    }
}

static const uint8_t *take(tape *from, uint64_t count)
{
    from->failed |= count > from->left;
    if (from->failed) {
        return NULL;
    }
    from->next += count;
    from->left -= count;
    return from->next - count;
}

static uint64_t move_number(tape *reel, uint64_t value, uint32_t width)
{
    if (reel->sink) {
        uint8_t bytes[sizeof value];
        for (uint32_t i = 0; i < width; i++) {
            bytes[i] = (uint8_t)(value >> 8 * i);
        }
        put(reel, bytes, width);
        return value;
    }
    const uint8_t *bytes = take(reel, width);
    uint64_t read = 0;
    for (uint32_t i = 0; bytes && i < width; i++) {
        read |= (uint64_t)bytes[i] << 8 * i;
    }
    return read;
}

tape tape_begin(const tn_sink *sink)
{
    tape to = {.sink = sink, .checksum = CHECKSUM_START};
    put(&to, magic, sizeof magic);
    (void)move_number(&to, FORMAT_VERSION, 4);
    return to;
}

void tape_seal(tape *to)
{
    put(to, ending, sizeof ending);
    (void)move_number(to, to->checksum, SEAL_SIZE);
}

bool tape_has_magic(const uint8_t *bytes, uint64_t size)
{
    return size >= sizeof magic && memcmp(bytes, magic, sizeof magic) == 0;
}

tn_status tape_open(tape *from, const uint8_t *bytes, uint64_t size, tn_error *error)
{
    if (!tape_has_magic(bytes, size)) {
        const bool is_snapshot = size >= 6 && memcmp(bytes, "TENON\r", 6) == 0;
        return tn_fail(error, TN_BAD_INPUT, "not a Tenon recording%s",
                       is_snapshot ? ", but a snapshot; `tenon run FILE --load` takes those" : "");
    }
    *from = (tape){.next = bytes + sizeof magic, .left = size - sizeof magic};
    const uint32_t version = (uint32_t)move_number(from, 0, 4);
    if (from->failed || from->left < SEAL_SIZE + sizeof ending) {
        return tn_fail(error, TN_BAD_INPUT, "the recording is truncated or damaged");
    }
    if (version == 0 || version > FORMAT_VERSION) {
        return tn_fail(error, TN_BAD_INPUT,
                       "the recording has format %u, but this Tenon reads only up to format %u",
                       version, FORMAT_VERSION);
    }
    /* One that was finished has its ending or its checksum, even if the other is damaged. */
    const uint64_t ending_size = version > 1 ? sizeof ending : 0;
    const uint64_t end = size - SEAL_SIZE - ending_size;
    tape seal = {.next = bytes + size - SEAL_SIZE, .left = SEAL_SIZE};
    const bool has_ending = memcmp(bytes + end, ending, ending_size) == 0;
    const bool has_checksum =
        move_number(&seal, 0, SEAL_SIZE) ==
        checksum_add(checksum_add(CHECKSUM_START, bytes, end), ending, ending_size);
    from->is_cut = !has_ending && !has_checksum;
    from->left -= from->is_cut ? 0 : size - end;
    return has_ending == has_checksum
               ? TN_OK
               : tn_fail(error, TN_BAD_INPUT,
                         "the recording is truncated or damaged: its checksum is wrong");
}

void tape_byte(tape *reel, uint32_t *value)
{
    *value = (uint32_t)move_number(reel, *value, 1);
}

void tape_u32(tape *reel, uint32_t *value)
{
    *value = (uint32_t)move_number(reel, *value, 4);
}

void tape_u64(tape *reel, uint64_t *value)
{
    *value = move_number(reel, *value, 8);
}

void tape_words(tape *reel, void *words, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, (uint8_t *)words + at, sizeof word);
        tape_u32(reel, &word);
        memcpy((uint8_t *)words + at, &word, sizeof word);
    }
}

void tape_struct(tape *reel, void *words, size_t size)
{
    const size_t stored = move_number(reel, size / sizeof(uint32_t), 1) * sizeof(uint32_t);
    reel->failed |= stored > size;
    if (!reel->failed) {
        tape_words(reel, words, stored);
        memset((uint8_t *)words + stored, 0, size - stored);
    }
}

void tape_span(tape *reel, const void **bytes, uint64_t size)
{
    if (reel->sink) {
        put(reel, *bytes, size);
    } else {
        *bytes = take(reel, size);
    }
}

void tape_bytes(tape *reel, const void **bytes, uint64_t *size)
{
    tape_u64(reel, size);
    tape_span(reel, bytes, *size);
}

void tape_text(tape *reel, const char **text)
{
    const uint64_t size = move_number(reel, reel->sink && *text ? strlen(*text) + 1 : 0, 4);
    if (reel->sink) {
        put(reel, *text, size);
        return;
    }
    const char *read = size > 0 ? (const char *)take(reel, size) : NULL;
    reel->failed |= read && read[size - 1] != '\0';
    *text = reel->failed ? NULL : read;
}

void *tape_room(tape *from, uint32_t count, size_t item_size, size_t least_bytes)
{
    from->failed |= (uint64_t)count * least_bytes > from->left;
    scrap *made = from->failed ? NULL : calloc(1, sizeof(scrap) + count * item_size);
    if (!made) {
        from->out_of_memory |= !from->failed;
        from->failed = true;
        return NULL;
    }
    made->next = from->scraps;
    from->scraps = made;
    return made->items;
}

void tape_drop_scraps(tape *from)
{
    while (from->scraps) {
        scrap *old = from->scraps;
        from->scraps = old->next;
        free(old);
    }
}

/* The parts of a delta that both ends spell alike. README.md gives the whole layout. */
#ifndef SCENE_WIRE_H
#define SCENE_WIRE_H

#include "common/io/transfer.h"
#include "frames.h"

#define DELTA_VERSION 1u
#define SEAL_BYTES 4u
#define GROUP_WORDS 8u
#define MOST_GROUPS ((MOST_WORDS + GROUP_WORDS - 1) / GROUP_WORDS)

/* What follows a run of the baseline's objects that have not changed. */
enum edit {
    EDIT_END,
    EDIT_REMOVE,
    EDIT_CHANGE,
    EDIT_ADD,
    EDIT_BITS = 2
};

/* LEB128. */
static inline uint64_t transfer_varint(transfer *way, uint64_t value)
{
    uint64_t read = 0;
    for (uint32_t shift = 0; shift < 64; shift += 7) {
        uint8_t byte = (uint8_t)((value >> shift & 0x7f) | (value >> shift > 0x7f ? 0x80u : 0));
        TRANSFER_INTEGERS(way, byte);
        read |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            return read;
        }
    }
    transfer_require(way, false);
    return 0;
}

/* With the count of the baseline's items since the last, which starts again. */
static inline void write_edit(transfer *way, uint64_t *unchanged, enum edit kind)
{
    (void)transfer_varint(way, *unchanged << EDIT_BITS | kind);
    *unchanged = 0;
}

/* Masks of the groups and the words that differ from `old`, and their differences in zigzag form.
 * For reading, `words` begins as a copy of those. */
static inline void transfer_differences(transfer *way, const uint32_t *old, uint32_t *words,
                                        uint32_t count)
{
    uint8_t masks[MOST_GROUPS] = {0};
    uint64_t groups = 0;
    for (uint32_t i = 0; i < count; i++) {
        masks[i / GROUP_WORDS] |= (uint8_t)((words[i] != old[i]) << i % GROUP_WORDS);
        groups |= (uint64_t)(words[i] != old[i]) << i / GROUP_WORDS;
    }
    groups = transfer_varint(way, groups);
    for (uint32_t i = 0; i < count; i++) {
        uint8_t *mask = &masks[i / GROUP_WORDS];
        if (i % GROUP_WORDS == 0 && (groups >> i / GROUP_WORDS & 1)) {
            TRANSFER_INTEGERS(way, *mask);
        }
        if (*mask >> i % GROUP_WORDS & 1) {
            const uint32_t change = words[i] - old[i];
            const uint32_t zigzag =
                (uint32_t)transfer_varint(way, change << 1 ^ (0 - (change >> 31)));
            words[i] = old[i] + (zigzag >> 1 ^ (0 - (zigzag & 1)));
        }
    }
}

/* For reading, `around` begins as a copy of the baseline's. */
static inline void transfer_surroundings(transfer *way, const surroundings *old,
                                         surroundings *around)
{
    uint32_t words[2][sizeof *old / sizeof(uint32_t)];
    memcpy(words[0], old, sizeof *old);
    memcpy(words[1], around, sizeof *around);
    transfer_differences(way, words[0], words[1], TN_COUNT(words[0]));
    memcpy(around, words[1], sizeof *around);
}

static inline uint32_t seal_of(const uint8_t *bytes, uint32_t size)
{
    return (uint32_t)(hash_words(HASH_START, bytes, size) >> 32);
}

#endif

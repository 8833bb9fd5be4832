#include "source_lumps.h"

#include "unpack.h"

enum {
    HEADER_DIRECTORY = 8,
    ENTRY_SIZE = 16,
    HEADER_SIZE = HEADER_DIRECTORY + SOURCE_LUMP_COUNT * ENTRY_SIZE + 4,

    /* A packed lump begins with "LZMA" and these. */
    PACKED_FULL_SIZE = 4,
    PACKED_SIZE = 8,
    PACKED_PROPERTIES = 12,
    PACKED_DATA = 17,

    /* The game lump is a count and a directory of further lumps. */
    GAME_ENTRY_SIZE = 16,
    GAME_ENTRY_OFFSET = 8,
    GAME_ENTRY_LENGTH = 12,
};

#define PLANE_LUMP 1u
#define LEAF_LUMP 10u
#define GAME_LUMP 35u
#define PACK_LUMP 40u

static bool is_packed(blob stored)
{
    return stored.size >= PACKED_DATA && memcmp(stored.bytes, "LZMA", 4) == 0;
}

static blob unpack(importer *import, source_lumps *lumps, lump_kind kind, blob stored)
{
    if (!import_ok(import) || !is_packed(stored)) {
        return stored;
    }
    const record packed = {.bytes = stored.bytes};
    const uint64_t size = record_u32(packed, PACKED_SIZE);
    const uint64_t full_size = record_u32(packed, PACKED_FULL_SIZE);
    if (size > stored.size - PACKED_DATA) {
        import_fail(import, "the %s lump has %llu bytes, but claims %llu of LZMA that give %llu",
                    kind.name, (unsigned long long)stored.size, (unsigned long long)size,
                    (unsigned long long)full_size);
        return stored;
    }
    char what[64];
    (void)snprintf(what, sizeof what, "the %s lump", kind.name);
    const blob stream = {stored.bytes + PACKED_PROPERTIES, size + LZMA_PROPERTIES_SIZE};
    const uint8_t *output = lumps->unpacked[kind.index] =
        unpack_lzma(import, what, stream, full_size);
    return output ? (blob){output, full_size} : stored;
}

typedef struct directory_entry {
    int32_t offset;
    int32_t size;
    int32_t version;
} directory_entry;

/* Left 4 Dead 2 puts an entry's version first, under the same file version as other games. Every
 * map has planes, and no lump begins inside the header, so that entry tells the orders apart. */
static directory_entry entry_of(blob file, uint32_t index)
{
    const record header = {.bytes = file.bytes};
    const uint32_t at = HEADER_DIRECTORY + index * ENTRY_SIZE;
    const int32_t first = record_i32(header, at);
    const int32_t second = record_i32(header, at + 4);
    const int32_t third = record_i32(header, at + 8);
    const bool version_first =
        record_u32(header, 4) == 21 &&
        record_u32(header, HEADER_DIRECTORY + PLANE_LUMP * ENTRY_SIZE) < HEADER_SIZE;
    return version_first ? (directory_entry){second, third, first}
                         : (directory_entry){first, second, third};
}

static lump find_lump(importer *import, source_lumps *lumps, blob file, lump_kind kind)
{
    const directory_entry entry = entry_of(file, kind.index);
    const blob stored = lump_locate(import, file, kind, entry.offset, entry.size);
    return lump_over(import, unpack(import, lumps, kind, stored), kind);
}

/* The directory's offsets count from the start of the file, and its lengths are unpacked ones. */
static blob find_static_props(importer *import, source_lumps *lumps, blob file)
{
    const lump_kind kind = {"static prop", GAME_LUMP, 1};
    const directory_entry whole = entry_of(file, GAME_LUMP);
    const blob stored = lump_locate(import, file, kind, whole.offset, whole.size);
    const uint32_t count = stored.size < 4 ? 0 : record_u32((record){.bytes = stored.bytes}, 0);
    for (uint64_t i = 0; i < count && 4 + (i + 1) * GAME_ENTRY_SIZE <= stored.size; i++) {
        const record entry = {.bytes = stored.bytes + 4 + i * GAME_ENTRY_SIZE};
        if (memcmp(entry.bytes, "prps", 4) == 0) {
            const uint32_t offset = record_u32(entry, GAME_ENTRY_OFFSET);
            const blob rest = offset < file.size ? (blob){file.bytes + offset, file.size - offset}
                                                 : (blob){file.bytes, 0};
            return is_packed(rest) ? unpack(import, lumps, kind, rest)
                                   : lump_locate(import, file, kind, (int32_t)offset,
                                                 record_i32(entry, GAME_ENTRY_LENGTH));
        }
    }
    return (blob){file.bytes, 0};
}

source_lumps source_lumps_open(importer *import, blob file)
{
    source_lumps lumps = {.unpacked = {NULL}};
    if (!lump_has_header(import, file, HEADER_SIZE)) {
        return lumps;
    }
    /* Early leaves carry their lighting, and a map lit only in high range has its faces apart. */
    const uint32_t leaf_size = entry_of(file, LEAF_LUMP).version == 0 ? 56 : 32;
    const uint32_t face_lump = entry_of(file, 7).size ? 7 : 58;
    const struct {
        lump *into;
        lump_kind kind;
    } wanted[] = {
        {&lumps.entities, {"entity", 0, 1}},
        {&lumps.planes, {"plane", PLANE_LUMP, 20}},
        {&lumps.textures, {"texture", 2, 32}},
        {&lumps.vertices, {"vertex", 3, 12}},
        {&lumps.nodes, {"node", 5, 32}},
        {&lumps.texture_infos, {"texture info", 6, 72}},
        {&lumps.faces, {"face", face_lump, 56}},
        {&lumps.leaves, {"leaf", LEAF_LUMP, leaf_size}},
        {&lumps.edges, {"edge", 12, 4}},
        {&lumps.face_edges, {"face edge", 13, 4}},
        {&lumps.models, {"model", 14, 48}},
        {&lumps.leaf_brushes, {"leaf brush", 17, 2}},
        {&lumps.brushes, {"brush", 18, 12}},
        {&lumps.sides, {"brush side", 19, 8}},
        {&lumps.displacements, {"displacement", 26, 176}},
        {&lumps.displacement_points, {"displacement point", 33, 20}},
        {&lumps.names, {"texture name byte", 43, 1}},
        {&lumps.name_offsets, {"texture name", 44, 4}},
    };
    for (uint32_t i = 0; i < TN_COUNT(wanted) && import_ok(import); i++) {
        *wanted[i].into = find_lump(import, &lumps, file, wanted[i].kind);
    }
    const directory_entry pack = entry_of(file, PACK_LUMP);
    lumps.pack =
        lump_locate(import, file, (lump_kind){"pack", PACK_LUMP, 1}, pack.offset, pack.size);
    lumps.static_props = find_static_props(import, &lumps, file);
    return lumps;
}

void source_lumps_close(importer *import, source_lumps *lumps)
{
    for (uint32_t i = 0; i < SOURCE_LUMP_COUNT; i++) {
        import->host->release(import->host, lumps->unpacked[i]);
    }
}

#include "state.h"

#include "common/base/hash.h"
#include "common/io/bytes.h"

#define VERSION 1u

static void save(const tn_state *state, const tn_sink *sink)
{
    write_u64(sink, ((const level_mark *)state->self)->hash);
}

static tn_status check(const tn_state *state, const tn_chunk *chunk, tn_error *error)
{
    const level_mark *mark = state->self;
    byte_reader reader = byte_reader_over(chunk->bytes, chunk->byte_count);
    const uint64_t hash = read_u64(&reader);
    if (reader.failed || reader.left || chunk->version != VERSION) {
        return tn_fail(error, TN_BAD_INPUT, "the state of walk is damaged");
    }
    return hash == mark->hash
               ? TN_OK
               : tn_fail(error, TN_BAD_INPUT, "it was saved on another level than this one: %s",
                         mark->file ? mark->file : "[tiles] names no text map");
}

static void commit(const tn_state *state, const tn_chunk *chunk)
{
    (void)state, (void)chunk;
}

/* The part above the markers, whose middle is the wall's position. */
static tn_bounds visible_bounds(tn_object wall)
{
    wall.bounds.min.z = 0;
    wall.bounds.max.z = 2 * wall.pose.position.z;
    return wall.bounds;
}

/* By what the map holds, so that another encoding of the file is the same level. */
void level_mark_begin(level_mark *mark, const tn_bodies *bodies, const tn_map *map,
                      const char *file)
{
    const tn_state table = {sizeof table, VERSION, mark, save, check, commit, hash_saved_state};
    *mark = (level_mark){table, HASH_START, file};
    for (uint32_t i = 0; map && i < map->wall_count; i++) {
        const tn_bounds wall = visible_bounds(tn_body_read(bodies, map->walls[i]));
        mark->hash = hash_bytes(mark->hash, &wall, sizeof wall);
    }
    if (map) {
        mark->hash = hash_bytes(mark->hash, map->markers, map->marker_count * sizeof(tn_marker));
    }
}

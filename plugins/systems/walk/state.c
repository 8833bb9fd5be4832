#include "state.h"

#include <tenon/migration.h>

#include "common/io/transfer.h"

#define VERSION 2u /* the first has the same field, and another hash */

static void describe(transfer *way, void *state)
{
    level_mark *mark = state;
    TRANSFER_INTEGERS(way, mark->hash);
}

static void save(const tn_state *state, const tn_sink *sink)
{
    transfer_save(describe, state->self, sink, VERSION);
}

static uint64_t hash(const tn_state *state)
{
    return transfer_hash(describe, state->self);
}

static tn_status check(const tn_state *state, const tn_chunk *chunk, tn_error *error)
{
    const level_mark *mark = state->self;
    level_mark stored = {0};
    const tn_status status = transfer_check(describe, &stored, chunk, VERSION, "walk", error);
    if (status != TN_OK) {
        return status;
    }
    /* The scene moves the walls, if the snapshot says which they were. */
    return stored.hash == mark->hash ||
                   (tn_chunk_migration(chunk) && !(tn_chunk_patch(chunk) & TN_PATCH_UNKNOWN))
               ? TN_OK
               : tn_fail(error, TN_BAD_INPUT, "it was saved on another level than this one: %s",
                         mark->file ? mark->file : "[tiles] names no text map");
}

/* The ini's walls were made one after the other. Returns whether any has another id now. */
static bool renumber_walls(const level_mark *mark, const tn_chunk *chunk)
{
    bool any = false;
    for (uint32_t i = 0; i < mark->map->walls.count; i++) {
        mark->map->walls.items[i] = tn_chunk_restored_id(chunk, mark->first_wall + i);
        any |= mark->map->walls.items[i] != mark->first_wall + i;
    }
    return any;
}

static void commit(const tn_state *state, const tn_chunk *chunk)
{
    level_mark *mark = state->self;
    if (mark->map && (mark->has_other_ids || chunk->purpose == TN_STATE_SNAPSHOT)) {
        mark->has_other_ids |= renumber_walls(mark, chunk);
    }
}

/* The part above the markers, whose middle is the wall's position. */
static tn_bounds visible_bounds(tn_object wall)
{
    wall.bounds.min.z = 0;
    wall.bounds.max.z = 2 * wall.pose.position.z;
    return wall.bounds;
}

/* By what the map holds, so that another encoding of the file is the same level. */
void level_mark_begin(level_mark *mark, const tn_bodies *bodies, text_map *own, const char *file)
{
    const tn_map *map = own ? &own->map : NULL;
    const tn_state table = {sizeof table, VERSION, mark, save, check, commit, hash};
    *mark = (level_mark){.table = table,
                         .hash = HASH_START,
                         .file = file,
                         .map = own,
                         .first_wall = map && map->wall_count ? map->walls[0] : TN_ID_NONE};
    for (uint32_t i = 0; map && i < map->wall_count; i++) {
        const tn_bounds wall = visible_bounds(tn_body_read(bodies, map->walls[i]));
        mark->hash = hash_bytes(mark->hash, &wall, sizeof wall);
    }
    if (map) {
        mark->hash = hash_bytes(mark->hash, map->markers, map->marker_count * sizeof(tn_marker));
    }
}

/* A checkpoint holds the world's struct, the levels' addresses, the arrays and then each body's
 * parts. A restore keeps the parts that are still the same, so it seldom allocates. */
#include "checkpoint.h"

#include "bodies.h"
#include "common/io/copies.h"

#define PLAIN_ARRAYS(world)                                                                        \
    ARRAY_HANDLES(ARRAY_HANDLE(&(world)->claims.entries), ARRAY_HANDLE(&(world)->claims.buckets),  \
                  ARRAY_HANDLE(&(world)->touches), ARRAY_HANDLE(&(world)->ignored),                \
                  ARRAY_HANDLE(&(world)->travellers))

/* A checkpoint's beginning. */
typedef struct opening {
    body_world world; /* of which only the numbers count */
    const uint8_t *levels, *bodies, *outlines, *neighbourhoods, *runways;
} opening;

static void write_items(const tn_sink *sink, const void *items, uint32_t count, size_t size)
{
    if (count > 0) {
        sink->write(sink, items, count * size);
    }
}

void checkpoint_write(body_world *world, const tn_sink *sink)
{
    const uint32_t count = world->bodies.count;
    sink->write(sink, world, sizeof *world);
    write_items(sink, world->levels->items, world->levels->count, sizeof(placed_world));
    write_items(sink, world->bodies.items, count, sizeof(body));
    write_items(sink, world->outlines.items, count, sizeof(outline));
    write_items(sink, world->neighbourhoods.items, count, sizeof(neighbourhood));
    write_items(sink, world->runways.items, count, sizeof(runway));
    copies_write(sink, PLAIN_ARRAYS(world));
    write_batch batch = {.sink = sink};
    for (uint32_t slot = 0; slot < count; slot++) {
        const outline *whole = &world->outlines.items[slot];
        for (uint32_t i = 0; i < whole->part_count; i++) {
            batch_write(&batch, &whole->parts[i], sizeof(part));
            batch_write(&batch, whole->parts[i].points,
                        whole->parts[i].point_count * sizeof(tn_vec3));
        }
    }
    batch_flush(&batch);
}

static opening read_opening(const body_world *world, byte_reader *reader)
{
    opening then;
    read_copy(reader, &then.world, sizeof then.world);
    const uint32_t count = then.world.bodies.count;
    then.levels = read_bytes(reader, world->levels->count * sizeof(placed_world));
    then.bodies = read_bytes(reader, count * sizeof(body));
    then.outlines = read_bytes(reader, count * sizeof(outline));
    then.neighbourhoods = read_bytes(reader, count * sizeof(neighbourhood));
    then.runways = read_bytes(reader, count * sizeof(runway));
    return then;
}

/* Reads a part without its pointers into memory, and returns where its points lie. Its level may
 * have been unloaded and loaded again elsewhere. */
static const uint8_t *read_part(byte_reader *reader, const body_world *world, const opening *then,
                                part *piece)
{
    read_copy(reader, piece, sizeof *piece);
    piece->hull = NULL;
    piece->points = NULL;
    for (uint32_t i = 0; piece->shape.kind == TN_SHAPE_GROUP && i < world->levels->count; i++) {
        if (memcmp(then->levels + i * sizeof(placed_world) + offsetof(placed_world, world),
                   &piece->shape.world, sizeof(void *)) == 0) {
            piece->shape.world = world->levels->items[i].world;
            break;
        }
    }
    return piece->point_count ? read_bytes(reader, piece->point_count * sizeof(tn_vec3)) : NULL;
}

static bool same_bits(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

/* Steps over a body's parts, and says whether it has just those now. */
static bool parts_are_kept(byte_reader *reader, const body_world *world, const opening *then,
                           const outline *now, uint32_t count)
{
    bool kept = now->part_count == count;
    for (uint32_t i = 0; i < count && !reader->failed; i++) {
        part old;
        const uint8_t *points = read_part(reader, world, then, &old);
        const part *present = kept ? &now->parts[i] : &old;
        old.shape.convex = present->shape.convex;
        kept = kept && same_bits(&old.shape, &present->shape, sizeof(tn_shape)) &&
               same_bits(&old.surface, &present->surface, sizeof(tn_surface)) &&
               old.point_count == present->point_count &&
               (!points || same_bits(points, present->points, old.point_count * sizeof(tn_vec3)));
    }
    return kept;
}

static tn_status revive(byte_reader reader, const body_world *world, const opening *then,
                        revival *made, tn_error *error)
{
    made->parts = world->host->allocate(world->host, made->part_count * sizeof(part));
    if (!made->parts) {
        return tn_fail_memory(error);
    }
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < made->part_count && status == TN_OK; i++) {
        part *piece = &made->parts[i];
        const uint8_t *points = read_part(&reader, world, then, piece);
        status = points ? wrap_part(world->host, piece, points, piece->point_count, error) : TN_OK;
    }
    return status;
}

tn_status checkpoint_check(body_world *world, const tn_chunk *chunk, revival_list *revived,
                           tn_error *error)
{
    byte_reader reader = byte_reader_over(chunk->bytes, chunk->byte_count);
    const opening then = read_opening(world, &reader);
    if (!reader.failed && (!reserve_slots(world, then.world.bodies.count) ||
                           !copies_reserve(&reader, world->host, PLAIN_ARRAYS(world)))) {
        return tn_fail_memory(error);
    }
    tn_status status = TN_OK;
    for (uint32_t slot = 0; slot < then.world.bodies.count && !reader.failed && status == TN_OK;
         slot++) {
        uint32_t count = 0;
        memcpy(&count, then.outlines + slot * sizeof(outline) + offsetof(outline, part_count),
               sizeof count);
        const byte_reader start = reader;
        if (count > 0 &&
            !parts_are_kept(&reader, world, &then, &world->outlines.items[slot], count) &&
            !reader.failed) {
            status = ARRAY_PUSH(world->host, revived, (revival){slot, count, NULL})
                         ? revive(start, world, &then, &revived->items[revived->count - 1], error)
                         : tn_fail_memory(error);
        }
    }
    return status == TN_OK && (reader.failed || reader.left)
               ? tn_fail(error, TN_BAD_INPUT, "the state of body-world is damaged")
               : status;
}

static void restore_outlines(body_world *world, const opening *then, revival_list *revived)
{
    const uint32_t count = then->world.bodies.count;
    uint32_t next = 0;
    for (uint32_t slot = 0; slot < count || slot < world->bodies.count; slot++) {
        outline *whole = &world->outlines.items[slot];
        part *parts = whole->parts;
        const uint32_t part_count = whole->part_count;
        if (slot < count) {
            memcpy(whole, then->outlines + slot * sizeof *whole, sizeof *whole);
        } else {
            *whole = (outline){0};
        }
        const bool is_revived = next < revived->count && revived->items[next].slot == slot;
        if (is_revived || whole->part_count == 0) {
            release_parts(world->host, parts, part_count);
            parts = is_revived ? revived->items[next++].parts : NULL;
        }
        whole->parts = parts;
    }
    revived->count = 0;
}

/* Slots that were not yet in use go back to zero. */
static void restore_items(void *items, const uint8_t *copy, uint32_t count, uint32_t present_count,
                          size_t size)
{
    if (count > 0) {
        memcpy(items, copy, count * size);
    }
    if (present_count > count) {
        memset((uint8_t *)items + count * size, 0, (present_count - count) * size);
    }
}

void checkpoint_commit(body_world *world, const tn_chunk *chunk, revival_list *revived)
{
    byte_reader reader = byte_reader_over(chunk->bytes, chunk->byte_count);
    const opening then = read_opening(world, &reader);
    const uint32_t count = then.world.bodies.count;
    const uint32_t present = world->bodies.count;
    restore_outlines(world, &then, revived);
    restore_items(world->bodies.items, then.bodies, count, present, sizeof(body));
    restore_items(world->neighbourhoods.items, then.neighbourhoods, count, present,
                  sizeof(neighbourhood));
    restore_items(world->runways.items, then.runways, count, present, sizeof(runway));
    world->bodies.count = count;

    grid *claims = &world->claims;
    for (uint32_t slot = then.world.claims.entries.count; slot < claims->entries.count; slot++) {
        claims->entries.items[slot] = (grid_entry){0};
    }
    copies_read(&reader, PLAIN_ARRAYS(world));
    memcpy(claims->counts, then.world.claims.counts, sizeof claims->counts);
    memcpy(claims->largest, then.world.claims.largest, sizeof claims->largest);
    world->dt = then.world.dt;
    world->gravity = then.world.gravity;
    world->up = then.world.up;
    world->has_riders = then.world.has_riders;
    world->has_surfaces = then.world.has_surfaces;
    world->has_far = then.world.has_far;
}

void release_revivals(const tn_host *host, revival_list *revived)
{
    while (revived->count > 0) {
        const revival *unused = &revived->items[--revived->count];
        release_parts(host, unused->parts, unused->part_count);
    }
}

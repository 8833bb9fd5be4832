/* A checkpoint holds the world's struct, the levels' addresses, the arrays and then the bodies'
 * parts, once for each run of bodies with equal ones. A restore keeps the parts that are still the
 * same, so it seldom allocates. */
#include "checkpoint.h"

#include "bodies.h"
#include "common/io/copies.h"
#include "parts.h"

#define PLAIN_ARRAYS(world)                                                                        \
    ARRAY_HANDLES(ARRAY_HANDLE(&(world)->claims.entries), ARRAY_HANDLE(&(world)->claims.buckets),  \
                  ARRAY_HANDLE(&(world)->touches), ARRAY_HANDLE(&(world)->ignored),                \
                  ARRAY_HANDLE(&(world)->travellers))

/* The start of a neighbourhood, which for most bodies is all that is in use. */
#define SHORT_LIST 7u
#define SHORT_BYTES (offsetof(neighbourhood, slots) + SHORT_LIST * sizeof(uint32_t))

/* A checkpoint's beginning. */
typedef struct opening {
    body_world world; /* of which only the numbers count */
    const uint8_t *levels, *bodies, *outlines, *runways;
    bool has_moved_levels; /* so that the address of one may now be another's */
    bool has_same_parts;   /* all, and in the same places */
} opening;

static void write_items(const tn_sink *sink, const void *items, uint32_t count, size_t size)
{
    if (count > 0) {
        sink->write(sink, items, count * size);
    }
}

static bool has_placement(const body *item)
{
    return item->kind != TN_BODY_DYNAMIC;
}

/* What few bodies have all of. */
static void write_remnants(write_batch *batch, const body_world *world)
{
    for (uint32_t slot = 0; slot < world->bodies.count; slot++) {
        const neighbourhood *known = &world->neighbourhoods.items[slot];
        batch_write(batch, known, SHORT_BYTES);
        if (known->count > SHORT_LIST) {
            batch_write(batch, &known->slots[SHORT_LIST], sizeof *known - SHORT_BYTES);
        }
        if (has_placement(&world->bodies.items[slot])) {
            batch_write(batch, &world->placements.items[slot], sizeof(placement));
        }
    }
}

static void write_parts(write_batch *batch, const body_world *world)
{
    uint64_t last = 0;
    for (uint32_t slot = 0; slot < world->bodies.count; slot++) {
        const outline *whole = &world->outlines.items[slot];
        for (uint32_t i = 0; whole->parts_hash != last && i < whole->part_count; i++) {
            const part *piece = &whole->parts[i];
            batch_write(batch, piece, sizeof *piece);
            batch_write(batch, piece->points, piece->point_count * sizeof(tn_vec3));
        }
        last = whole->parts_hash;
    }
}

void checkpoint_write(body_world *world, const tn_sink *sink)
{
    const uint32_t count = world->bodies.count;
    sink->write(sink, world, sizeof *world);
    write_items(sink, world->levels->items, world->levels->count, sizeof(placed_world));
    write_items(sink, world->bodies.items, count, sizeof(body));
    write_items(sink, world->outlines.items, count, sizeof(outline));
    write_items(sink, world->runways.items, count, sizeof(runway));
    copies_write(sink, PLAIN_ARRAYS(world));
    write_batch batch = {.sink = sink};
    write_remnants(&batch, world);
    write_parts(&batch, world);
    batch_flush(&batch);
}

static const void *level_then(const opening *then, uint32_t index)
{
    const void *level = NULL;
    memcpy((void *)&level,
           then->levels + index * sizeof(placed_world) + offsetof(placed_world, world),
           sizeof level);
    return level;
}

static opening read_opening(const body_world *world, byte_reader *reader)
{
    opening then = {.has_moved_levels = false};
    read_copy(reader, &then.world, sizeof then.world);
    const uint32_t count = then.world.bodies.count;
    then.levels = read_bytes(reader, world->levels->count * sizeof(placed_world));
    then.bodies = read_bytes(reader, count * sizeof(body));
    then.outlines = read_bytes(reader, count * sizeof(outline));
    then.runways = read_bytes(reader, count * sizeof(runway));
    for (uint32_t i = 0; !reader->failed && i < world->levels->count; i++) {
        then.has_moved_levels |= level_then(&then, i) != world->levels->items[i].world;
    }
    then.has_same_parts = then.world.edition == world->edition && !then.has_moved_levels;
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
        if (level_then(then, i) == piece->shape.world) {
            piece->shape.world = world->levels->items[i].world;
            break;
        }
    }
    return piece->point_count ? read_bytes(reader, piece->point_count * sizeof(tn_vec3)) : NULL;
}

/* What an outline had of its parts. */
typedef struct held_parts {
    const void *parts; /* only to compare, as it may be stale */
    uint64_t parts_hash;
    uint32_t part_count;
} held_parts;

static held_parts parts_then(const opening *then, uint32_t slot)
{
    const uint8_t *copy = then->outlines + slot * sizeof(outline);
    held_parts old;
    memcpy((void *)&old.parts, copy + offsetof(outline, parts), sizeof old.parts);
    memcpy(&old.parts_hash, copy + offsetof(outline, parts_hash), sizeof old.parts_hash);
    memcpy(&old.part_count, copy + offsetof(outline, part_count), sizeof old.part_count);
    return old;
}

static bool must_revive(const body_world *world, const opening *then, uint32_t slot)
{
    const held_parts old = parts_then(then, slot);
    return old.part_count > 0 &&
           (then->has_moved_levels || old.parts_hash != world->outlines.items[slot].parts_hash);
}

static void read_remnant(byte_reader *reader, const body *item, neighbourhood *known,
                         placement *place)
{
    read_copy(reader, known, SHORT_BYTES);
    if (known->count > SHORT_LIST) {
        read_copy(reader, &known->slots[SHORT_LIST], sizeof *known - SHORT_BYTES);
    }
    if (has_placement(item)) {
        read_copy(reader, place, sizeof *place);
    }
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

/* Those of the slots before `end`, from where the arrays have ended. */
static tn_status revive_parts(byte_reader *reader, const body_world *world, const opening *then,
                              uint32_t end, revival_list *revived, tn_error *error)
{
    for (uint32_t slot = 0; slot < then->world.bodies.count; slot++) {
        body old;
        memcpy(&old, then->bodies + slot * sizeof old, sizeof old);
        read_remnant(reader, &old, &(neighbourhood){0}, &(placement){0});
    }
    byte_reader run = *reader;
    uint64_t last = 0;
    tn_status status = TN_OK;
    for (uint32_t slot = 0; slot < end && status == TN_OK; slot++) {
        const held_parts old = parts_then(then, slot);
        run = old.parts_hash != last ? *reader : run;
        for (uint32_t i = 0; old.parts_hash != last && i < old.part_count; i++) {
            (void)read_part(reader, world, then, &(part){0});
        }
        last = old.parts_hash;
        if (!reader->failed && must_revive(world, then, slot)) {
            status = ARRAY_PUSH(world->host, revived, (revival){slot, old.part_count, NULL})
                         ? revive(run, world, then, &revived->items[revived->count - 1], error)
                         : tn_fail_memory(error);
        }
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
    uint32_t end = reader.failed || then.has_same_parts ? 0 : then.world.bodies.count;
    while (end > 0 && !must_revive(world, &then, end - 1)) {
        end--;
    }
    const tn_status status =
        end > 0 ? revive_parts(&reader, world, &then, end, revived, error) : TN_OK;
    return status == TN_OK && reader.failed
               ? tn_fail(error, TN_BAD_INPUT, "the state of body-world is damaged")
               : status;
}

/* Outlines whose parts lie where they did are copied many at a time. */
static void restore_outlines(body_world *world, const opening *then, revival_list *revived)
{
    const uint32_t count = then->world.bodies.count;
    outline *outlines = world->outlines.items;
    uint32_t next = 0, copied = 0;
    for (uint32_t slot = 0; !then->has_same_parts && slot < count; slot++) {
        const bool is_revived = next < revived->count && revived->items[next].slot == slot;
        if (!is_revived && parts_then(then, slot).parts == outlines[slot].parts) {
            continue;
        }
        const outline present = outlines[slot];
        copied = copies_read_run(outlines, then->outlines, copied, slot + 1, sizeof(outline));
        outline *whole = &outlines[slot];
        if (is_revived || whole->part_count == 0) {
            release_parts(world->host, present.parts, present.part_count);
            whole->parts = is_revived ? revived->items[next++].parts : NULL;
            whole->parts_hash = is_revived ? hash_parts(whole->parts, whole->part_count) : 0;
        } else {
            whole->parts = present.parts;
        }
    }
    (void)copies_read_run(outlines, then->outlines, copied, count, sizeof(outline));
    for (uint32_t slot = count; slot < world->bodies.count; slot++) {
        release_parts(world->host, outlines[slot].parts, outlines[slot].part_count);
        outlines[slot] = (outline){0};
    }
    world->edition += copied > 0 || world->bodies.count != count;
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
    restore_items(world->runways.items, then.runways, count, present, sizeof(runway));
    world->bodies.count = count;

    grid *claims = &world->claims;
    for (uint32_t slot = then.world.claims.entries.count; slot < claims->entries.count; slot++) {
        claims->entries.items[slot] = (grid_entry){0};
    }
    copies_read(&reader, PLAIN_ARRAYS(world));
    for (uint32_t slot = 0; slot < count; slot++) {
        read_remnant(&reader, &world->bodies.items[slot], &world->neighbourhoods.items[slot],
                     &world->placements.items[slot]);
    }
    for (uint32_t slot = count; slot < present; slot++) {
        world->neighbourhoods.items[slot] = (neighbourhood){0};
    }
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

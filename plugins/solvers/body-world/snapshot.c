#include "snapshot.h"

#include "bodies.h"
#include "common/io/bytes.h"
#include "neighbours.h"
#include "touches.h"

/* Beyond any place or size that the scene allows, and small enough to square. */
static const float FARTHEST_METRES = 1e7f;

enum {
    SLOT_BYTES = 8,
    SHAPE_BYTES = 56,
    PAIR_BYTES = 16,
    TOUCH_BYTES = 48,
};

enum {
    GROUNDED = 1,
    UNSETTLED = 2,
    TRAVELS = 4,
    HAS_RUNWAY = 8,
    HAS_REMAINDER = 16,
    HAS_SURFACES = 32,
    ONE_WAY = 64,
    JOLTED = 128,
    LOCKS_SHIFT = 8,
};

enum {
    PRESSED = 1,
    FIRST_IS_BRACED = 2,
    SECOND_IS_BRACED = 4,
    HAS_IMPULSE = 8,
};

static uint32_t bit_if(bool set, uint32_t bit)
{
    return set ? bit : 0;
}

static void write_part(const body_world *world, const part *piece, const tn_sink *sink)
{
    const tn_shape *shape = &piece->shape;
    uint32_t level = 0;
    while (level < world->levels->count && world->levels->items[level].world != shape->world) {
        level++;
    }
    write_u32(sink, shape->kind);
    write_pose(sink, shape->offset);
    write_vec3(sink, shape->half);
    write_float(sink, shape->radius);
    write_u32(sink, shape->kind == TN_SHAPE_GROUP ? level : piece->point_count);
    write_u32(sink, shape->group);
    for (uint32_t i = 0; i < piece->point_count; i++) {
        write_vec3(sink, piece->points[i]);
    }
}

static bool has_own_surfaces(const outline *shape)
{
    bool any = false;
    for (uint32_t i = 0; i < shape->part_count; i++) {
        const tn_surface *surface = &shape->parts[i].surface;
        any |= tn_is_set(surface->friction) || tn_is_set(surface->bounciness) ||
               tn_is_set(surface->velocity.x) || surface->friction_combine ||
               surface->bounciness_combine;
    }
    return any;
}

static void write_surface(const tn_surface *surface, const tn_sink *sink)
{
    write_float(sink, surface->friction);
    write_float(sink, surface->bounciness);
    write_float(sink, surface->velocity.x);
    write_float(sink, surface->velocity.y);
    write_float(sink, surface->velocity.z);
    write_u32(sink, surface->friction_combine);
    write_u32(sink, surface->bounciness_combine);
}

static void write_body(const body_world *world, const body *item, const tn_sink *sink)
{
    const outline *shape = outline_of(world, item);
    write_u32(sink, item->kind);
    write_u64(sink, shape->category);
    write_u64(sink, shape->mask);
    write_pose(sink, is_dynamic(item) ? tn_pose_at(item->centre) : shape->pose);
    write_vec3(sink, item->velocity);
    const float numbers[] = {item->bounciness,    item->ground_drag, item->damping,
                             item->gravity_scale, item->max_speed,   item->inverse_mass};
    for (uint32_t i = 0; i < TN_COUNT(numbers); i++) {
        write_float(sink, numbers[i]);
    }
    write_u32(sink, shape->part_count);
    for (uint32_t i = 0; i < shape->part_count; i++) {
        write_part(world, &shape->parts[i], sink);
    }
    write_vec3(sink, item->force);
    write_float(sink, item->lift);
    write_float(sink, item->calm);
    write_vec3(sink, shape->anchor);
    write_u64(sink, item->carrier);
    const runway *known = &world->runways.items[tn_id_slot(item->id)];
    const uint32_t flags = bit_if(known->laid, HAS_RUNWAY) | bit_if(item->grounded, GROUNDED) |
                           bit_if(item->unsettled, UNSETTLED) | bit_if(item->travels, TRAVELS) |
                           bit_if(!tn_vec_equal(shape->remainder, tn_vec(0, 0, 0)), HAS_REMAINDER) |
                           bit_if(has_own_surfaces(shape), HAS_SURFACES) |
                           bit_if(item->one_way, ONE_WAY) | bit_if(item->jolts, JOLTED) |
                           (uint32_t)item->locks << LOCKS_SHIFT;
    write_u32(sink, flags);
    if (item->travels) {
        write_pose(sink, shape->other);
    }
    if (known->laid) {
        write_vec3(sink, known->start);
        write_vec3(sink, known->direction);
        write_float(sink, known->length);
    }
    if (flags & HAS_REMAINDER) {
        write_vec3(sink, shape->remainder);
    }
    for (uint32_t i = 0; (flags & HAS_SURFACES) && i < shape->part_count; i++) {
        write_surface(&shape->parts[i].surface, sink);
    }
}

static void write_touches(const body_world *world, const tn_sink *sink)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->touches.count; i++) {
        count += !world->touches.items[i].ended;
    }
    write_u32(sink, count);
    for (uint32_t i = 0; i < world->touches.count; i++) {
        const touch *contact = &world->touches.items[i];
        if (!contact->ended) {
            write_u64(sink, contact->ids[0]);
            write_u64(sink, contact->ids[1]);
            write_vec3(sink, contact->normal);
            write_vec3(sink, contact->reported);
            write_u32(sink, contact->part);
            write_u32(sink, HAS_IMPULSE | bit_if(contact->pressed, PRESSED) |
                                bit_if(contact->braced[0], FIRST_IS_BRACED) |
                                bit_if(contact->braced[1], SECOND_IS_BRACED));
            write_vec3(sink, contact->impulse);
        }
    }
}

void write_world(const body_world *world, const tn_sink *sink)
{
    uint32_t count = world->bodies.count;
    while (count > 0 && !world->bodies.items[count - 1].id) {
        count--;
    }
    write_vec3(sink, world->up);
    write_u32(sink, count);
    for (uint32_t slot = 0; slot < count; slot++) {
        write_u64(sink, world->bodies.items[slot].id);
        if (world->bodies.items[slot].id) {
            write_body(world, &world->bodies.items[slot], sink);
        }
    }
    write_u32(sink, world->ignored.count);
    for (uint32_t i = 0; i < world->ignored.count; i++) {
        write_u64(sink, world->ignored.items[i].first);
        write_u64(sink, world->ignored.items[i].second);
    }
    write_touches(world, sink);
}

static tn_vec3 read_within(byte_reader *reader, float limit)
{
    const tn_vec3 v = read_vec3(reader);
    reader->failed |= !(tn_length(v) <= limit);
    return v;
}

static tn_vec3 read_direction(byte_reader *reader)
{
    const float rounding = 0.01f;
    const tn_vec3 v = read_within(reader, 1 + rounding);
    reader->failed |= tn_length(v) < 1 - rounding;
    return v;
}

static tn_pose read_place(byte_reader *reader, const body_world *world)
{
    const tn_pose pose = read_pose(reader);
    const tn_quat q = pose.rotation;
    reader->failed |= !(tn_length(pose.position) <= FARTHEST_METRES * world->host->metre) ||
                      !(fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 0.01f);
    return pose;
}

/* A body's shapes while they are being read. Every convex one points into `points`. */
typedef struct shape_store {
    ARRAY(tn_shape) shapes;
    ARRAY(tn_convex) convexes;
    ARRAY(tn_vec3) points;
} shape_store;

static bool read_shape(byte_reader *reader, const body_world *world, shape_store *store)
{
    const float farthest = FARTHEST_METRES * world->host->metre;
    tn_shape shape = tn_shape_of_kind(read_u32(reader));
    shape.offset = read_place(reader, world);
    shape.half = read_within(reader, farthest);
    shape.radius = read_finite(reader);
    const uint32_t number = read_u32(reader);
    shape.group = read_u32(reader);
    const float thinnest = shape.kind == TN_SHAPE_BOX
                               ? tn_min(shape.half.x, tn_min(shape.half.y, shape.half.z))
                               : shape.radius;
    reader->failed |= shape.kind > TN_SHAPE_GROUP || shape.radius > farthest ||
                      (shape.kind <= TN_SHAPE_CAPSULE && thinnest <= 0);
    if (shape.kind == TN_SHAPE_GROUP) {
        shape.world = number < world->levels->count ? world->levels->items[number].world : NULL;
        reader->failed |=
            !shape.world || shape.group >= shape.world->geometry(shape.world)->group_count;
    }
    const uint32_t point_count = shape.kind == TN_SHAPE_CONVEX ? number : 0;
    for (uint32_t i = 0; i < point_count && !reader->failed; i++) {
        if (!ARRAY_PUSH(world->host, &store->points, read_within(reader, farthest))) {
            return false;
        }
    }
    reader->failed |= shape.kind == TN_SHAPE_CONVEX && point_count == 0;
    return ARRAY_PUSH(world->host, &store->shapes, shape) &&
           ARRAY_PUSH(world->host, &store->convexes, (tn_convex){.vertex_count = point_count});
}

/* False when memory runs out. */
static bool read_shapes(byte_reader *reader, const body_world *world, shape_store *store)
{
    store->shapes.count = store->convexes.count = store->points.count = 0;
    const uint32_t count = read_count(reader, SHAPE_BYTES);
    reader->failed |= count == 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!read_shape(reader, world, store)) {
            return false;
        }
    }
    for (uint32_t i = 0, first = 0; i < count && !reader->failed; i++) {
        if (store->convexes.items[i].vertex_count > 0) {
            store->convexes.items[i].vertices = &store->points.items[first];
            store->shapes.items[i].convex = &store->convexes.items[i];
            first += store->convexes.items[i].vertex_count;
        }
    }
    return true;
}

static tn_surface read_surface(byte_reader *reader, const body_world *world)
{
    tn_surface surface = tn_surface_unset();
    surface.friction = read_float(reader);
    surface.bounciness = read_float(reader);
    surface.velocity.x = read_float(reader);
    surface.velocity.y = read_float(reader);
    surface.velocity.z = read_float(reader);
    surface.friction_combine = read_u32(reader);
    surface.bounciness_combine = read_u32(reader);
    reader->failed |= surface.friction < 0 || isinf(surface.friction) || surface.bounciness > 1 ||
                      (tn_is_set(surface.velocity.x) &&
                       !tn_vec_equal(made_finite(world, surface.velocity), surface.velocity));
    return surface;
}

/* The flags, and the fields that they announce. Version 1 lacks only some of the flags. */
static void read_extras(byte_reader *reader, body_world *world, body *item)
{
    outline *shape = outline_of(world, item);
    const uint32_t flags = read_u32(reader);
    item->grounded = flags & GROUNDED;
    item->unsettled = flags & UNSETTLED;
    item->one_way = flags & ONE_WAY;
    item->jolts = flags & JOLTED ? JOLTED_BEFORE : 0;
    item->locks = (uint8_t)(flags >> LOCKS_SHIFT);
    if (flags & TRAVELS) {
        set_target(world, item, read_place(reader, world));
        reader->failed |= item->kind != TN_BODY_KINEMATIC;
    }
    if (flags & HAS_RUNWAY) {
        runway *known = &world->runways.items[tn_id_slot(item->id)];
        known->laid = true;
        known->start = read_vec3(reader);
        known->direction = read_vec3(reader);
        known->length = read_finite(reader);
    }
    if (flags & HAS_REMAINDER) {
        shape->remainder = read_within(reader, world->host->metre);
    }
    for (uint32_t i = 0; (flags & HAS_SURFACES) && i < shape->part_count; i++) {
        shape->parts[i].surface = read_surface(reader, world);
        world->has_surfaces = true;
    }
}

static tn_status read_body(byte_reader *reader, body_world *world, tn_id id, shape_store *store)
{
    tn_body given = tn_body_default();
    given.kind = read_u32(reader);
    given.category = read_u64(reader);
    given.mask = read_u64(reader);
    given.pose = read_place(reader, world);
    given.velocity = read_vec3(reader);
    given.bounciness = read_finite(reader);
    given.ground_drag = read_finite(reader);
    given.damping = read_finite(reader);
    given.gravity_scale = read_finite(reader);
    given.max_speed = read_finite(reader);
    const float inverse_mass = read_finite(reader);
    if (!read_shapes(reader, world, store)) {
        return TN_NO_MEMORY;
    }
    if (reader->failed || given.kind > TN_BODY_ACTOR || inverse_mass <= 0 || given.bounciness > 1) {
        return TN_BAD_INPUT;
    }
    given.shapes = store->shapes.items;
    given.shape_count = store->shapes.count;
    const tn_status status = define_body(world, id, &given, NULL);
    if (status != TN_OK) {
        return status;
    }
    body *item = &world->bodies.items[tn_id_slot(id)];
    item->inverse_mass = inverse_mass;
    item->centre = is_dynamic(item) ? given.pose.position : item->centre;
    claim(world, item, bounds_of(item));
    item->force = read_vec3(reader);
    item->lift = read_finite(reader);
    item->calm = read_finite(reader);
    outline_of(world, item)->anchor = read_vec3(reader);
    item->carrier = read_u64(reader);
    world->has_riders |= item->carrier != TN_ID_NONE;
    read_extras(reader, world, item);
    return TN_OK;
}

static tn_status read_bodies(byte_reader *reader, body_world *world)
{
    shape_store store = {0};
    tn_status status = TN_OK;
    const uint32_t count = read_count(reader, SLOT_BYTES);
    for (uint32_t slot = 0; slot < count && status == TN_OK; slot++) {
        const tn_id id = read_u64(reader);
        if (id != TN_ID_NONE) {
            const bool sound = tn_id_slot(id) == slot && id != TN_ID_WORLD;
            status = sound ? read_body(reader, world, id, &store) : TN_BAD_INPUT;
        }
    }
    ARRAY_RELEASE(world->host, &store.shapes);
    ARRAY_RELEASE(world->host, &store.convexes);
    ARRAY_RELEASE(world->host, &store.points);
    return status;
}

static tn_status read_relations(byte_reader *reader, body_world *world)
{
    tn_status status = TN_OK;
    for (uint32_t left = read_count(reader, PAIR_BYTES); left > 0 && status == TN_OK; left--) {
        body *first = find_body(world, read_u64(reader));
        body *second = find_body(world, read_u64(reader));
        status = first && second ? ignore_pair(world, first, second, true, NULL) : TN_BAD_INPUT;
    }
    for (uint32_t left = read_count(reader, TOUCH_BYTES); left > 0 && status == TN_OK; left--) {
        touch contact = {.ids = {read_u64(reader)}};
        contact.ids[1] = read_u64(reader);
        contact.normal = read_direction(reader);
        contact.reported = read_direction(reader);
        contact.part = read_u32(reader);
        const uint32_t flags = read_u32(reader);
        contact.pressed = flags & PRESSED;
        contact.braced[0] = flags & FIRST_IS_BRACED;
        contact.braced[1] = flags & SECOND_IS_BRACED;
        contact.impulse = flags & HAS_IMPULSE ? read_vec3(reader) : tn_vec(0, 0, 0);
        reader->failed |= contact.ids[0] == contact.ids[1];
        status = ARRAY_PUSH(world->host, &world->touches, contact) ? TN_OK : TN_NO_MEMORY;
    }
    return status;
}

/* Leaves the touches listed as a step does. */
static void list_touches(body_world *world)
{
    for (uint32_t i = 0; i < world->touches.count; i++) {
        link_touch(world, i);
    }
    for (uint32_t slot = 0; slot < world->bodies.count; slot++) {
        body *item = &world->bodies.items[slot];
        item->last_touch = item->first_touch;
        item->first_touch = NO_INDEX;
    }
}

tn_status read_world(body_world *world, const tn_chunk *chunk, tn_error *error)
{
    if (chunk->version < 1 || chunk->version > SNAPSHOT_VERSION) {
        return tn_fail(error, TN_UNSUPPORTED,
                       "the state of body-world is of version %u, and this one reads up to %d",
                       chunk->version, SNAPSHOT_VERSION);
    }
    byte_reader reader = byte_reader_over(chunk->bytes, chunk->byte_count);
    world->up = read_direction(&reader);
    tn_status status = read_bodies(&reader, world);
    status = status == TN_OK ? read_relations(&reader, world) : status;
    if (status == TN_NO_MEMORY) {
        return tn_fail_memory(error);
    }
    if (status != TN_OK || reader.failed || reader.left) {
        return tn_fail(error, TN_BAD_INPUT, "the state of body-world is damaged");
    }
    list_touches(world);
    return TN_OK;
}

#include "snapshot.h"

#include "bodies.h"
#include "neighbours.h"
#include "parts.h"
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

static void transfer_within(transfer *way, tn_vec3 *v, float limit)
{
    TRANSFER_FINITE(way, *v);
    transfer_require(way, tn_length(*v) <= limit);
}

static void transfer_direction(transfer *way, tn_vec3 *v)
{
    const float rounding = 0.01f;
    transfer_within(way, v, 1 + rounding);
    transfer_require(way, tn_length(*v) >= 1 - rounding);
}

static void transfer_place(transfer *way, const body_world *world, tn_pose *pose)
{
    transfer_within(way, &pose->position, FARTHEST_METRES * world->host->metre);
    TRANSFER_FINITE(way, pose->rotation);
    const tn_quat q = pose->rotation;
    transfer_require(way, fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 0.01f);
}

static void describe_group(transfer *way, const world_list *levels, tn_shape *shape)
{
    uint32_t level = 0;
    while (level < levels->count && levels->items[level].world != shape->world) {
        level++;
    }
    level = transfer_word(way, level);
    TRANSFER_INTEGERS(way, shape->group);
    if (way->reader) {
        shape->world = level < levels->count ? levels->items[level].world : NULL;
        transfer_require(way, shape->world &&
                                  shape->group < shape->world->geometry(shape->world)->group_count);
    }
}

static void describe_points(transfer *way, const body_world *world, part *piece)
{
    const uint32_t count = transfer_count(way, piece->point_count, sizeof(tn_vec3));
    TRANSFER_INTEGERS(way, piece->shape.group);
    transfer_require(way, (count > 0) == (piece->shape.kind == TN_SHAPE_CONVEX));
    const uint8_t *stored = way->reader ? way->reader->next : NULL;
    for (uint32_t i = 0; i < count; i++) {
        tn_vec3 point = piece->points ? piece->points[i] : tn_vec(0, 0, 0);
        transfer_within(way, &point, FARTHEST_METRES * world->host->metre);
    }
    if (transfer_is_reading(way) && count > 0) {
        (void)transfer_status(way, wrap_part(world->host, piece, stored, count, NULL));
    }
}

static void describe_part(transfer *way, const body_world *world, part *piece)
{
    const float farthest = FARTHEST_METRES * world->host->metre;
    tn_shape *shape = &piece->shape;
    TRANSFER_INTEGERS(way, shape->kind);
    transfer_place(way, world, &shape->offset);
    transfer_within(way, &shape->half, farthest);
    TRANSFER_FINITE(way, shape->radius);
    const float thinnest = shape->kind == TN_SHAPE_BOX
                               ? tn_min(shape->half.x, tn_min(shape->half.y, shape->half.z))
                               : shape->radius;
    transfer_require(way, shape->kind <= TN_SHAPE_GROUP && shape->radius <= farthest &&
                              (shape->kind > TN_SHAPE_CAPSULE || thinnest > 0));
    if (shape->kind == TN_SHAPE_GROUP) {
        describe_group(way, world->levels, shape);
    } else {
        describe_points(way, world, piece);
    }
}

static void describe_surface(transfer *way, const body_world *world, tn_surface *surface)
{
    TRANSFER_FLOATS(way, surface->friction);
    TRANSFER_FLOATS(way, surface->bounciness);
    TRANSFER_FLOATS(way, surface->velocity);
    TRANSFER_INTEGERS(way, surface->friction_combine);
    TRANSFER_INTEGERS(way, surface->bounciness_combine);
    const bool is_unsound =
        surface->friction < 0 || isinf(surface->friction) || surface->bounciness > 1 ||
        (tn_is_set(surface->velocity.x) &&
         !tn_vec_equal(made_finite(world, surface->velocity), surface->velocity));
    transfer_require(way, !is_unsound);
}

/* Makes a body of the fields that have been read into its slot, and takes the parts over. */
static void install_stored(body_world *world, tn_id id, tn_pose pose, part *parts, uint32_t count)
{
    body *item = &world->bodies.items[tn_id_slot(id)];
    const outline *shape = &world->outlines.items[tn_id_slot(id)];
    const float inverse_mass = item->inverse_mass;
    tn_body given = tn_body_default();
    given.kind = item->kind;
    given.category = shape->category;
    given.mask = shape->mask;
    given.pose = pose;
    given.velocity = item->velocity;
    given.bounciness = item->bounciness;
    given.ground_drag = item->ground_drag;
    given.damping = item->damping;
    given.gravity_scale = item->gravity_scale;
    given.max_speed = item->max_speed;
    given.shape_count = count;
    install_body(world, id, &given, parts);
    item->inverse_mass = inverse_mass;
    item->centre = is_dynamic(item) ? pose.position : item->centre;
    claim(world, item, bounds_of(item));
}

static void describe_definition(transfer *way, body_world *world, tn_id id, tn_pose pose)
{
    body *item = &world->bodies.items[tn_id_slot(id)];
    const outline *shape = &world->outlines.items[tn_id_slot(id)];
    TRANSFER_FINITE(way, item->bounciness);
    TRANSFER_FINITE(way, item->ground_drag);
    TRANSFER_FINITE(way, item->damping);
    TRANSFER_FINITE(way, item->gravity_scale);
    TRANSFER_FINITE(way, item->max_speed);
    TRANSFER_FINITE(way, item->inverse_mass);
    const uint32_t count = transfer_count(way, shape->part_count, SHAPE_BYTES);
    transfer_require(way, item->inverse_mass > 0 && item->bounciness <= 1 && count > 0);
    if (transfer_has_failed(way)) {
        return;
    }
    part *parts =
        way->reader ? world->host->allocate(world->host, count * sizeof(part)) : shape->parts;
    if (!transfer_memory(way, parts)) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        describe_part(way, world, &parts[i]);
        parts[i].surface = way->reader ? tn_surface_unset() : parts[i].surface;
    }
    transfer_require(way,
                     !is_dynamic(item) || (count == 1 && parts->shape.kind <= TN_SHAPE_SPHERE));
    if (transfer_has_failed(way)) {
        release_parts(world->host, parts, count);
    } else if (way->reader) {
        install_stored(world, id, pose, parts, count);
    }
}

static bool has_own_surfaces(const outline *shape)
{
    bool any = false;
    for (uint32_t i = 0; i < shape->part_count; i++) {
        any |= !tn_surface_is_unset(shape->parts[i].surface);
    }
    return any;
}

static uint32_t flags_of(const body_world *world, const body *item)
{
    const outline *shape = outline_of(world, item);
    return bit_if(world->runways.items[tn_id_slot(item->id)].laid, HAS_RUNWAY) |
           bit_if(item->grounded, GROUNDED) | bit_if(item->unsettled, UNSETTLED) |
           bit_if(item->travels, TRAVELS) |
           bit_if(!tn_vec_equal(shape->remainder, tn_vec(0, 0, 0)), HAS_REMAINDER) |
           bit_if(has_own_surfaces(shape), HAS_SURFACES) | bit_if(item->one_way, ONE_WAY) |
           bit_if(item->jolts, JOLTED) | (uint32_t)item->locks << LOCKS_SHIFT;
}

static void adopt_flags(body_world *world, body *item, uint32_t flags)
{
    item->grounded = flags & GROUNDED;
    item->unsettled = flags & UNSETTLED;
    item->one_way = flags & ONE_WAY;
    item->jolts = flags & JOLTED ? JOLTED_BEFORE : 0;
    item->locks = (uint8_t)(flags >> LOCKS_SHIFT);
    outline *shape = outline_of(world, item);
    if (flags & TRAVELS) {
        set_target(world, item, placement_of(world, item)->other);
    }
    if (flags & HAS_SURFACES) {
        shape->parts_hash = hash_parts(shape->parts, shape->part_count);
        world->has_surfaces = true;
    }
    world->runways.items[tn_id_slot(item->id)].laid = flags & HAS_RUNWAY;
    world->has_riders |= item->carrier != TN_ID_NONE;
}

/* With flags, and the fields that they announce. Version 1 lacks only some of the flags. */
static void describe_extras(transfer *way, body_world *world, body *item)
{
    outline *shape = outline_of(world, item);
    TRANSFER_FINITE(way, shape->anchor);
    TRANSFER_INTEGERS(way, item->carrier);
    const uint32_t flags = transfer_word(way, flags_of(world, item));
    if (flags & TRAVELS) {
        transfer_place(way, world, &placement_of(world, item)->other);
        transfer_require(way, item->kind == TN_BODY_KINEMATIC);
    }
    if (flags & HAS_RUNWAY) {
        runway *known = &world->runways.items[tn_id_slot(item->id)];
        TRANSFER_FINITE(way, known->start);
        TRANSFER_FINITE(way, known->direction);
        TRANSFER_FINITE(way, known->length);
    }
    if (flags & HAS_REMAINDER) {
        transfer_within(way, &shape->remainder, world->host->metre);
    }
    for (uint32_t i = 0; (flags & HAS_SURFACES) && i < shape->part_count; i++) {
        describe_surface(way, world, &shape->parts[i].surface);
    }
    if (way->reader) {
        adopt_flags(world, item, flags);
    }
}

/* A hash takes the motion alone, as the definitions are the scene's to hash. */
static void describe_body(transfer *way, body_world *world, tn_id id)
{
    body *item = &world->bodies.items[tn_id_slot(id)];
    outline *shape = &world->outlines.items[tn_id_slot(id)];
    const uint32_t kind = transfer_word(way, item->kind);
    transfer_require(way, kind <= TN_BODY_ACTOR);
    item->kind = (uint8_t)kind;
    if (!way->is_hash) {
        TRANSFER_INTEGERS(way, shape->category);
        TRANSFER_INTEGERS(way, shape->mask);
    }
    tn_pose pose =
        is_dynamic(item) ? tn_pose_at(item->centre) : world->placements.items[tn_id_slot(id)].pose;
    transfer_place(way, world, &pose);
    TRANSFER_FINITE(way, item->velocity);
    if (!way->is_hash) {
        describe_definition(way, world, id, pose);
    }
    TRANSFER_FINITE(way, item->force);
    TRANSFER_FINITE(way, item->lift);
    TRANSFER_FINITE(way, item->calm);
    if (!way->is_hash && !transfer_has_failed(way)) {
        describe_extras(way, world, item);
    }
}

static void describe_bodies(transfer *way, body_world *world)
{
    uint32_t count = world->bodies.count;
    while (count > 0 && !world->bodies.items[count - 1].id) {
        count--;
    }
    count = transfer_count(way, count, SLOT_BYTES);
    if (way->reader && count > 0) {
        (void)transfer_memory(way, reserve_slots(world, count));
    }
    for (uint32_t slot = 0; slot < count && !transfer_has_failed(way); slot++) {
        tn_id id = world->bodies.items[slot].id;
        TRANSFER_INTEGERS(way, id);
        transfer_require(way, id == TN_ID_NONE || (tn_id_slot(id) == slot && id != TN_ID_WORLD));
        if (id != TN_ID_NONE && !transfer_has_failed(way)) {
            describe_body(way, world, id);
        }
    }
}

static void describe_ignored(transfer *way, body_world *world)
{
    const uint32_t count = transfer_count(way, world->ignored.count, PAIR_BYTES);
    for (uint32_t i = 0; i < count && !transfer_has_failed(way); i++) {
        id_pair pair = way->reader ? (id_pair){0} : world->ignored.items[i];
        TRANSFER_INTEGERS(way, pair);
        body *first = find_body(world, pair.first), *second = find_body(world, pair.second);
        transfer_require(way, first && second);
        if (transfer_is_reading(way)) {
            (void)transfer_status(way, ignore_pair(world, first, second, true, NULL));
        }
    }
}

static void describe_touch_record(transfer *way, touch *contact)
{
    TRANSFER_INTEGERS(way, contact->ids);
    transfer_require(way, contact->ids[0] != contact->ids[1]);
    transfer_direction(way, &contact->normal);
    transfer_direction(way, &contact->reported);
    TRANSFER_INTEGERS(way, contact->part);
    const uint32_t flags = transfer_word(way, HAS_IMPULSE | bit_if(contact->pressed, PRESSED) |
                                                  bit_if(contact->braced[0], FIRST_IS_BRACED) |
                                                  bit_if(contact->braced[1], SECOND_IS_BRACED));
    contact->pressed = flags & PRESSED;
    contact->braced[0] = flags & FIRST_IS_BRACED;
    contact->braced[1] = flags & SECOND_IS_BRACED;
    if (flags & HAS_IMPULSE) {
        TRANSFER_FINITE(way, contact->impulse);
    }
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

static void describe_touches(transfer *way, body_world *world)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->touches.count; i++) {
        count += !world->touches.items[i].ended;
    }
    count = transfer_count(way, count, TOUCH_BYTES);
    if (way->reader && transfer_memory(way, ARRAY_RESERVE(world->host, &world->touches, count))) {
        world->touches.count = count;
    }
    for (uint32_t i = 0; i < world->touches.count; i++) {
        if (!world->touches.items[i].ended) {
            describe_touch_record(way, &world->touches.items[i]);
        }
    }
    if (transfer_is_reading(way)) {
        list_touches(world);
    }
}

/* A difference in the touches shows in the next step's motion, so a hash leaves them out. */
void describe_world(transfer *way, void *state)
{
    body_world *world = state;
    transfer_direction(way, &world->up);
    describe_bodies(way, world);
    if (!way->is_hash) {
        describe_ignored(way, world);
        describe_touches(way, world);
    }
}

#include "bodies.h"

#include "common/math/split.h"
#include "common/shape/bounds.h"
#include "far.h"
#include "lodging.h"
#include "neighbours.h"
#include "parts.h"

static const float TOP_METRES_A_SECOND = 1e6f;
/* A body that is given this much more upward speed has left the ground. */
static const float TAKE_OFF_METRES_A_SECOND = 0.1f;
static const uint32_t LINEAR_LOCKS = TN_BODY_LOCK_X | TN_BODY_LOCK_Y | TN_BODY_LOCK_Z;

enum {
    TOUCHES_A_BODY = 2 /* room made in advance; more is found when needed */
};

body_world empty_world(const tn_host *host, const world_list *levels)
{
    return (body_world){.host = host,
                        .levels = levels,
                        .skin = TN_SKIN_INCHES * host->inch,
                        .up = {0, 0, 1},
                        .claims.metre = host->metre};
}

void release_world(body_world *world)
{
    const tn_host *host = world->host;
    for (uint32_t slot = 0; slot < world->bodies.count; slot++) {
        const outline *shape = &world->outlines.items[slot];
        release_parts(host, shape->parts, shape->part_count);
    }
    void *const arrays[] = {
        world->bodies.items,         world->outlines.items,       world->neighbourhoods.items,
        world->claims.entries.items, world->claims.buckets.items, world->touches.items,
        world->ignored.items,        world->travellers.items,     world->found.items,
        world->turns.items,          world->motions.items,        world->changes.items,
        world->runways.items,        world->movers.items,         world->impacts.items,
        world->hits.items,           world->placements.items};
    for (uint32_t i = 0; i < TN_COUNT(arrays); i++) {
        host->release(host, arrays[i]);
    }
    *world = empty_world(host, world->levels);
}

bool reserve_slots(body_world *world, uint64_t count)
{
    const tn_host *host = world->host;
    return ARRAY_RESERVE(host, &world->bodies, count) &&
           ARRAY_RESERVE(host, &world->outlines, count) &&
           ARRAY_RESERVE(host, &world->placements, count) &&
           ARRAY_RESERVE(host, &world->neighbourhoods, count) &&
           ARRAY_RESERVE(host, &world->runways, count) &&
           ARRAY_RESERVE(host, &world->travellers, count) &&
           ARRAY_RESERVE(host, &world->found, count) && ARRAY_RESERVE(host, &world->turns, count) &&
           ARRAY_RESERVE(host, &world->movers, count) &&
           ARRAY_RESERVE(host, &world->motions, count) &&
           ARRAY_RESERVE(host, &world->impacts, TOUCHES_A_BODY * count) &&
           ARRAY_RESERVE(host, &world->hits, count) &&
           ARRAY_RESERVE(host, &world->touches, TOUCHES_A_BODY * count) &&
           ARRAY_RESERVE(host, &world->changes, TOUCHES_A_BODY * count) &&
           grid_reserve(host, &world->claims, (uint32_t)count);
}

void set_pose(const body_world *world, body *item, tn_pose pose)
{
    outline *whole = outline_of(world, item);
    placement_of(world, item)->pose = pose;
    whole->remainder = tn_vec(0, 0, 0);
    const tn_shape *shape = &whole->parts[0].shape;
    const tn_pose placed = tn_pose_multiply(pose, shape->offset);
    const bool upright = placed.rotation.x == 0 && placed.rotation.y == 0 && placed.rotation.z == 0;
    const bool is_sphere = shape->kind == TN_SHAPE_SPHERE;
    const bool is_box = shape->kind == TN_SHAPE_BOX && (upright || is_dynamic(item));
    if (whole->part_count == 1 && (is_sphere || is_box)) {
        item->form = is_sphere ? FORM_SPHERE : FORM_BOX;
        item->half = is_sphere ? tn_vec(shape->radius, shape->radius, shape->radius) : shape->half;
        item->offset = shape->offset.position;
        item->centre = is_dynamic(item) ? tn_add(pose.position, item->offset) : placed.position;
        return;
    }
    const tn_bounds bounds = shapes_bounds(shape, whole->part_count, sizeof(part), pose);
    item->form = FORM_OTHER;
    item->centre = tn_bounds_centre(bounds);
    item->half = tn_bounds_half(bounds);
}

static void cancel_target(body_world *world, body *item)
{
    for (uint32_t i = 0; item->travels; i++) {
        if (world->travellers.items[i] == tn_id_slot(item->id)) {
            world->travellers.items[i] = world->travellers.items[--world->travellers.count];
            item->travels = false;
        }
    }
}

static void leave_ground(body *item)
{
    item->grounded = false;
    item->carrier = TN_ID_NONE;
    item->lift = 0;
}

/* A short move, such as a step, leaves it standing on what it stood on. */
static void teleport(body_world *world, body *item, tn_pose pose)
{
    const tn_bounds before = bounds_of(item);
    cancel_target(world, item);
    set_pose(world, item, pose);
    dislodge(item);
    item->unsettled = true;
    world->runways.items[tn_id_slot(item->id)] = (runway){0};
    if (!is_dynamic(item) || !tn_bounds_overlap(before, bounds_of(item))) {
        leave_ground(item);
    }
}

tn_vec3 made_finite(const body_world *world, tn_vec3 velocity)
{
    const float top = TOP_METRES_A_SECOND * world->host->metre;
    return tn_vec(tn_clamp(velocity.x, -top, top), tn_clamp(velocity.y, -top, top),
                  tn_clamp(velocity.z, -top, top));
}

void install_body(body_world *world, tn_id id, const tn_body *given, part *parts)
{
    const uint32_t slot = tn_id_slot(id);
    world->edition++;
    world->bodies.count = slot < world->bodies.count ? world->bodies.count : slot + 1;
    body *item = &world->bodies.items[slot];
    outline *shape = &world->outlines.items[slot];
    item->last_touch = item->id == id && is_dynamic(item) ? item->last_touch : NO_INDEX;
    item->id = id;
    drop_claim(world, item);
    release_parts(world->host, shape->parts, shape->part_count);
    placement *place = placement_of(world, item);
    const bool keeps_target = item->travels && given->kind == TN_BODY_KINEMATIC &&
                              tn_pose_equal(given->pose, place->other);
    const tn_pose start = keeps_target ? place->pose : given->pose;
    *place = (placement){0};
    *shape = (outline){.parts = parts,
                       .parts_hash = hash_parts(parts, given->shape_count),
                       .part_count = given->shape_count,
                       .category = given->category,
                       .mask = given->mask};

    item->kind = (uint8_t)given->kind;
    item->locks = (uint8_t)(is_dynamic(item) ? given->flags & LINEAR_LOCKS : 0);
    item->jolts = is_dynamic(item) ? item->jolts : 0;
    item->one_way = !is_dynamic(item) && (given->flags & TN_BODY_ONE_WAY);
    world->has_surfaces |= given->surfaces || (given->material && *given->material);
    item->velocity = unlocked(item, made_finite(world, given->velocity));
    item->force = is_dynamic(item) ? item->force : tn_vec(0, 0, 0);
    item->inverse_mass = 1 / given->mass;
    item->bounciness = given->bounciness;
    item->ground_drag = given->ground_drag;
    item->damping = given->damping;
    item->gravity_scale = given->gravity_scale;
    item->max_speed =
        tn_min(tn_set_or(given->max_speed, INFINITY), TOP_METRES_A_SECOND * world->host->metre);
    item->time_left = 1;
    item->first_touch = NO_INDEX;
    teleport(world, item, start);
    renew_claim(world, item, bounds_of(item));
    if (keeps_target) {
        set_target(world, item, given->pose);
    }
}

tn_status define_body(body_world *world, tn_id id, const tn_body *given, tn_error *error)
{
    if (given->kind == TN_BODY_DYNAMIC &&
        (given->shape_count != 1 || given->shapes[0].kind > TN_SHAPE_SPHERE)) {
        return tn_fail(error, TN_UNSUPPORTED, "a dynamic body of body-world is one box or sphere");
    }
    part *parts = NULL;
    const tn_status status = reserve_slots(world, (uint64_t)tn_id_slot(id) + 1)
                                 ? copy_parts(world->host, given, &parts, error)
                                 : tn_fail_memory(error);
    if (status == TN_OK) {
        install_body(world, id, given, parts);
    }
    return status;
}

void remove_body(body_world *world, body *item)
{
    outline *shape = outline_of(world, item);
    drop_claim(world, item);
    cancel_target(world, item);
    uint32_t kept = 0;
    for (uint32_t i = 0; item->ignores && i < world->ignored.count; i++) {
        const id_pair pair = world->ignored.items[i];
        world->ignored.items[kept] = pair;
        kept += pair.first != item->id && pair.second != item->id;
    }
    world->ignored.count = item->ignores ? kept : world->ignored.count;
    release_parts(world->host, shape->parts, shape->part_count);
    world->edition++;
    *shape = (outline){0};
    *item = (body){0};
}

void forget_level(body_world *world)
{
    for (uint32_t slot = 0; slot < world->bodies.count; slot++) {
        world->bodies.items[slot].unsettled = true;
        world->neighbourhoods.items[slot].clear_of_level = false;
        world->runways.items[slot] = (runway){0};
    }
}

/* Far out, a body keeps what rounding takes; nearer, it gets that back. */
static void shift_centre(const body_world *world, body *item, tn_vec3 to)
{
    tn_vec3 *remainder = &outline_of(world, item)->remainder;
    const split_vector moved = dvec_split(
        dvec_add(dvec_sub(dvec_from(item->centre), dvec_from(to)), dvec_from(*remainder)));
    item->centre = moved.rounded;
    *remainder = lies_far(world, item->centre) ? moved.rest : tn_vec(0, 0, 0);
}

void shift_bodies(body_world *world, tn_vec3 to)
{
    for (uint32_t slot = 0; slot < world->bodies.count; slot++) {
        body *item = &world->bodies.items[slot];
        if (item->id != TN_ID_NONE) {
            outline *whole = outline_of(world, item);
            placement *place = placement_of(world, item);
            drop_claim(world, item);
            if (is_dynamic(item)) {
                shift_centre(world, item, to);
            } else {
                set_pose(world, item,
                         (tn_pose){tn_sub(place->pose.position, to), place->pose.rotation});
                place->other.position = tn_sub(place->other.position, to);
            }
            whole->anchor = tn_sub(whole->anchor, to);
        }
    }
    for (uint32_t slot = 0; slot < world->bodies.count; slot++) {
        const body *item = &world->bodies.items[slot];
        if (item->id != TN_ID_NONE) {
            renew_claim(world, item, bounds_of(item));
        }
    }
    forget_level(world);
}

void place_body(body_world *world, body *item, tn_pose pose)
{
    teleport(world, item, pose);
    claim(world, item, bounds_of(item));
}

void set_target(body_world *world, body *item, tn_pose pose)
{
    if (!item->travels) {
        item->travels = true;
        world->travellers.items[world->travellers.count++] = tn_id_slot(item->id);
    }
    placement_of(world, item)->other = pose;
}

void set_velocity(const body_world *world, body *item, tn_vec3 velocity)
{
    dislodge(item);
    const float rise = tn_dot(velocity, world->up);
    const float old_rise = tn_max(tn_dot(item->velocity, world->up), 0);
    if (rise > old_rise + TAKE_OFF_METRES_A_SECOND * world->host->metre) {
        leave_ground(item);
    }
    /* A game that sets a level velocity means along the floor, even when that is a lift's. */
    item->velocity = unlocked(
        item, tn_add_scaled(made_finite(world, velocity), world->up, rise == 0 ? item->lift : 0));
}

tn_status ignore_pair(body_world *world, body *a, body *b, bool ignored, tn_error *error)
{
    const uint32_t index = find_ignored(world, a->id, b->id);
    if (ignored == (index != NO_INDEX)) {
        return TN_OK;
    }
    if (!ARRAY_RESERVE(world->host, &world->ignored, world->ignored.count + 1)) {
        return tn_fail_memory(error);
    }
    drop_claim(world, a);
    if (ignored) {
        world->ignored.items[world->ignored.count++] = (id_pair){a->id, b->id};
        a->ignores = b->ignores = true;
    } else {
        world->ignored.items[index] = world->ignored.items[--world->ignored.count];
    }
    renew_claim(world, a, bounds_of(a));
    return TN_OK;
}

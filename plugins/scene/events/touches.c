#include "touches.h"

#include "actors/footing.h"
#include "event_list.h"
#include "forces/knockback.h"
#include "impacts.h"
#include "objects/slots.h"

static const float SAME_SURFACE_COSINE = 0.866f; /* 30 degrees */
static const float FLUSH_COSINE = 0.996f;        /* 5 degrees */
static const float GROUND_COSINE = 0.7f;         /* the steepest that a body stands on */
/* In metres a second. Less is a sideways speed that a normal's rounding has leaked. */
static const float LEAST_LANDING_SPEED = 0.001f;

/* The part of an actor's touch with what it walks on. That is one touch however it turns, since a
 * round hull feels the edge of every stair as a slope. */
static const uint64_t UNDERFOOT = 1;

#define FOR_TOUCHES(index, all, item)                                                              \
    for (uint32_t index = (item)->first_touch; (index) != NO_INDEX;                                \
         (index) = next_touch((all), (index), (item)->id))

bool same_surface(tn_vec3 a, tn_vec3 b)
{
    return tn_dot(a, b) > SAME_SURFACE_COSINE;
}

static tn_vec3 upward(const population *all)
{
    const tn_vec3 up = tn_normalize(tn_negate(all->gravity));
    return tn_dot(up, up) > 0 ? up : tn_vec(0, 0, 1);
}

/* How squarely a touch holds up one of its two sides. */
static float support(const touch *contact, int side, tn_vec3 up)
{
    return side == 0 ? tn_dot(contact->normal, up) : -tn_dot(contact->normal, up);
}

tn_id ground_of(const population *all, const object *item)
{
    if (item->kind != TN_BODY_DYNAMIC) {
        const tn_id ground = item->actor ? item->actor->state.mover.ground : TN_ID_NONE;
        return ground == TN_ID_WORLD || find_object(all, ground) ? ground : TN_ID_NONE;
    }
    const tn_vec3 up = upward(all);
    tn_id ground = TN_ID_NONE;
    float best = GROUND_COSINE;
    FOR_TOUCHES(index, all, item)
    {
        const touch *contact = &all->touches.items[index];
        const int side = contact->ids[1] == item->id;
        const float held = support(contact, side, up);
        if (held > best || (held == best && contact->ids[!side] < ground)) {
            best = held;
            ground = contact->ids[!side];
        }
    }
    return ground;
}

bool link_touch(const tn_host *host, population *all, touch contact)
{
    uint32_t index = all->first_free_touch;
    if (index != NO_INDEX) {
        all->first_free_touch = all->touches.items[index].next[0];
    } else if (ARRAY_PUSH(host, &all->touches, contact)) {
        index = all->touches.count - 1;
    } else {
        return false;
    }
    for (int side = 0; side < 2; side++) {
        object *owner = find_object(all, contact.ids[side]);
        contact.previous[side] = NO_INDEX;
        contact.next[side] = owner ? owner->first_touch : NO_INDEX;
        if (owner && owner->first_touch != NO_INDEX) {
            touch *first = &all->touches.items[owner->first_touch];
            first->previous[first->ids[1] == owner->id] = index;
        }
        if (owner) {
            owner->first_touch = index;
        }
    }
    all->touches.items[index] = contact;
    return true;
}

static void unlink_touch(population *all, uint32_t index)
{
    touch *touches = all->touches.items;
    for (int side = 0; side < 2; side++) {
        object *owner = find_object(all, touches[index].ids[side]);
        const uint32_t next = touches[index].next[side];
        const uint32_t previous = touches[index].previous[side];
        if (next != NO_INDEX) {
            touches[next].previous[touches[next].ids[1] == owner->id] = previous;
        }
        if (previous != NO_INDEX) {
            touches[previous].next[touches[previous].ids[1] == owner->id] = next;
        } else if (owner) {
            owner->first_touch = next;
        }
    }
    touches[index] = (touch){.next = {all->first_free_touch}};
    all->first_free_touch = index;
}

void forget_touches(population *all, const object *item)
{
    while (item->first_touch != NO_INDEX) {
        unlink_touch(all, item->first_touch);
    }
}

/* Fixed bodies of one tag that face one way are one surface, as the pieces of a wall are. */
static bool parts_of_one_surface(const population *all, const touch *a, const touch *b)
{
    if (a->ids[0] != b->ids[0] || tn_dot(a->normal, b->normal) < FLUSH_COSINE) {
        return false;
    }
    const object *first = find_object(all, a->ids[1]);
    const object *second = find_object(all, b->ids[1]);
    return first && second && first->kind == TN_BODY_FIXED && second->kind == TN_BODY_FIXED &&
           strcmp(first->definition->body.tag, second->definition->body.tag) == 0;
}

bool same_collision(const population *all, const touch *a, const touch *b)
{
    return a->ids[1] == b->ids[1] ? a->ids[1] != TN_ID_WORLD || same_surface(a->normal, b->normal)
                                  : parts_of_one_surface(all, a, b);
}

/* Whether a listed touch stands for the same collision as this one. */
static bool collision_is_listed(const population *all, const touch *wanted)
{
    const object *item = find_object(all, wanted->ids[0]);
    FOR_TOUCHES(index, all, item)
    {
        const touch *contact = &all->touches.items[index];
        if (contact->ids[0] == item->id ? same_collision(all, contact, wanted)
                                        : contact->ids[0] == wanted->ids[1]) {
            return true;
        }
    }
    return false;
}

static tn_status raise_about(struct scene *scene, const char *name, const touch *contact, int side,
                             float speed, tn_error *error)
{
    tn_event event = tn_event_between(name, contact->ids[side], contact->ids[!side]);
    event.point = contact->point;
    event.normal = side == 0 ? contact->normal : tn_negate(contact->normal);
    event.speed = speed;
    return raise_event(scene, &event, error);
}

/* A hit in a collision that has begun already. */
static tn_status hit_again(struct scene *scene, const touch *contact, const hit_details *hit,
                           tn_error *error)
{
    return join_impact(scene, contact, hit) || push_actor_along(scene, contact, hit) ||
                   hit->speed < TN_LEAST_IMPACT_SPEED * scene->host->metre
               ? TN_OK
               : raise_impact(scene, TN_EVENT_IMPACT, contact, hit, error);
}

static tn_status begin_touch(struct scene *scene, const touch *contact, const hit_details *hit,
                             tn_error *error)
{
    population *all = &scene->now;
    const float speed = hit->speed;
    tn_status status = !collision_is_listed(all, contact)
                           ? raise_impact(scene, TN_EVENT_COLLISION_STARTED, contact, hit, error)
                       : find_object(all, contact->ids[0])->actor
                           ? TN_OK
                           : hit_again(scene, contact, hit, error);
    for (int side = 0; side < 2 && status == TN_OK; side++) {
        const object *item = find_object(all, contact->ids[side]);
        if (item && item->kind == TN_BODY_DYNAMIC &&
            speed > LEAST_LANDING_SPEED * scene->host->metre &&
            support(contact, side, upward(all)) > GROUND_COSINE &&
            ground_of(all, item) == TN_ID_NONE) {
            status = raise_about(scene, TN_EVENT_LANDED, contact, side, speed, error);
        }
    }
    return status != TN_OK || link_touch(scene->host, all, *contact) ? status
                                                                     : tn_fail_memory(error);
}

static tn_status end_touch(struct scene *scene, uint32_t index, tn_error *error)
{
    const touch contact = scene->now.touches.items[index];
    unlink_touch(&scene->now, index);
    return collision_is_listed(&scene->now, &contact)
               ? TN_OK
               : raise_about(scene, TN_EVENT_COLLISION_ENDED, &contact, 0, tn_unset(), error);
}

static tn_status mark_ending(struct scene *scene, uint32_t index, tn_error *error)
{
    scene->now.touches.items[index].ending = true;
    return ARRAY_PUSH(scene->host, &scene->ending_touches, index) ? TN_OK : tn_fail_memory(error);
}

static hit_details details_of(const tn_touch_detail *detail)
{
    return (hit_details){
        detail->speed, detail->impulse, {detail->shapes[0], detail->shapes[1]}, detail->material};
}

static bool is_pair(const population *all, tn_id a, tn_id b)
{
    return a != b && find_object(all, a) && (b == TN_ID_WORLD || find_object(all, b));
}

/* A touch that turns is a new touch, and the end of the old one. The detail may be NULL. */
static tn_status take_change(struct scene *scene, const tn_touch *change,
                             const tn_touch_detail *detail, tn_error *error)
{
    const population *all = &scene->now;
    const object *item = find_object(all, change->a);
    if (!is_pair(all, change->a, change->b)) {
        return TN_OK;
    }
    tn_status status = TN_OK;
    FOR_TOUCHES(index, all, item)
    {
        const touch *old = &all->touches.items[index];
        if (old->ids[1] == change->b && old->part == change->part && !old->ending) {
            status = mark_ending(scene, index, error);
            break;
        }
    }
    const touch contact = {.ids = {change->a, change->b},
                           .part = change->part,
                           .point = change->point,
                           .normal = change->normal};
    const hit_details hit =
        detail ? details_of(detail) : (hit_details){.speed = change->speed, .impulse = tn_unset()};
    return status == TN_OK && change->change != TN_TOUCH_ENDED
               ? begin_touch(scene, &contact, &hit, error)
               : status;
}

static tn_status take_hit(struct scene *scene, const tn_touch_detail *detail, tn_error *error)
{
    const touch contact = {
        .ids = {detail->a, detail->b}, .point = detail->point, .normal = detail->normal};
    const hit_details hit = details_of(detail);
    return is_pair(&scene->now, detail->a, detail->b) ? hit_again(scene, &contact, &hit, error)
                                                      : TN_OK;
}

/* The solver's impacts run beside its changes, with the hits on standing touches among them. */
static tn_status take_changes(struct scene *scene, const tn_touch *changes, uint32_t count,
                              tn_error *error)
{
    uint32_t impact_count = 0, next = 0;
    const tn_touch_detail *impacts =
        scene->solver_contacts
            ? scene->solver_contacts->impacts(scene->solver_contacts, &impact_count)
            : NULL;
    tn_status status = TN_OK;
    for (const tn_touch *change = changes; count > 0 && status == TN_OK; change++, count--) {
        const tn_touch_detail *own = NULL;
        for (; change->change != TN_TOUCH_ENDED && !own && next < impact_count && status == TN_OK;
             next++) {
            const tn_touch_detail *detail = &impacts[next];
            own = detail->a == change->a && detail->b == change->b && detail->part == change->part
                      ? detail
                      : NULL;
            status = own ? TN_OK : take_hit(scene, detail, error);
        }
        status = status == TN_OK ? take_change(scene, change, own, error) : status;
    }
    for (; next < impact_count && status == TN_OK; next++) {
        status = take_hit(scene, &impacts[next], error);
    }
    return status;
}

static tn_status doubt_solver_touches(struct scene *scene, tn_error *error)
{
    const population *all = &scene->now;
    tn_status status = TN_OK;
    for (uint32_t index = 0; index < all->touches.count && status == TN_OK; index++) {
        const object *item = find_object(all, all->touches.items[index].ids[0]);
        status = item && !item->actor ? mark_ending(scene, index, error) : TN_OK;
    }
    return status;
}

tn_status take_solver_touches(struct scene *scene, const tn_touch *changes, uint32_t count,
                              tn_error *error)
{
    scene->ending_touches.count = 0;
    tn_status status = scene->touches_in_doubt ? doubt_solver_touches(scene, error) : TN_OK;
    scene->touches_in_doubt = false;
    status = status == TN_OK ? take_changes(scene, changes, count, error) : status;
    for (uint32_t i = 0; i < scene->ending_touches.count && status == TN_OK; i++) {
        status = end_touch(scene, scene->ending_touches.items[i], error);
    }
    return status;
}

void doubt_own_touches(population *all, const object *item)
{
    FOR_TOUCHES(index, all, item)
    {
        all->touches.items[index].ending = all->touches.items[index].ids[0] == item->id;
    }
}

static bool is_underfoot(const tn_mover_state *body, tn_vec3 normal)
{
    return body->ground != TN_ID_NONE &&
           (normal.z >= GROUND_COSINE || same_surface(normal, body->ground_normal));
}

/* A prop that an actor runs into takes only the blow of their reduced mass. */
static float impulse_of_bump(const population *all, const object *item, const tn_bump *bump)
{
    const object *prop = find_object(all, bump->object);
    const float own = item->definition->body.mass;
    if (!prop || prop->kind != TN_BODY_DYNAMIC || bump->normal.z >= GROUND_COSINE) {
        return own * bump->speed;
    }
    const float mass = prop->definition->body.mass;
    const tn_vec3 receding = tn_sub(prop->velocity, item->actor->state.ground_velocity);
    return tn_max(bump->speed + tn_dot(receding, bump->normal), 0) * own * mass / (own + mass);
}

tn_status touch_by_actor(struct scene *scene, const object *item, const tn_bump *bump,
                         tn_error *error)
{
    population *all = &scene->now;
    if (!is_pair(all, item->id, bump->object)) {
        return TN_OK;
    }
    /* On the ellipsoid that fills the hull, which is near enough for placing a sound. */
    const tn_mover_state *body = &item->actor->state.mover;
    const tn_bounds hull = body->hull.bounds;
    const tn_vec3 half = tn_bounds_half(hull);
    const tn_vec3 n = bump->normal;
    const tn_vec3 point = tn_sub(tn_add(item->pose.position, tn_bounds_centre(hull)),
                                 tn_vec(n.x * half.x, n.y * half.y, n.z * half.z));
    const uint64_t part = is_underfoot(body, n) ? UNDERFOOT : 0;
    FOR_TOUCHES(index, all, item)
    {
        touch *known = &all->touches.items[index];
        if (known->ids[1] == bump->object &&
            (same_surface(known->normal, n) || (part == UNDERFOOT && known->part == UNDERFOOT))) {
            known->part = part;
            known->normal = n;
            known->point = point;
            known->ending = false;
            return TN_OK;
        }
    }
    const touch contact = {
        .ids = {item->id, bump->object}, .part = part, .point = point, .normal = n};
    hit_details hit = {.speed = bump->speed, .impulse = impulse_of_bump(all, item, bump)};
    hit.face = material_beside(scene, body, bump->object, n, &hit.shapes[1]);
    return begin_touch(scene, &contact, &hit, error);
}

tn_status end_doubted_touches(struct scene *scene, const object *item,
                              bool (*persists)(const struct scene *, const object *, touch *),
                              tn_error *error)
{
    population *all = &scene->now;
    tn_status status = TN_OK;
    for (uint32_t index = item->first_touch; index != NO_INDEX && status == TN_OK;) {
        const uint32_t next = next_touch(all, index, item->id);
        touch *contact = &all->touches.items[index];
        if (contact->ending && !persists(scene, item, contact)) {
            status = end_touch(scene, index, error);
        } else {
            contact->ending = false;
        }
        index = next;
    }
    return status;
}

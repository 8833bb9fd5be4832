#include "touches.h"

#include "lodging.h"
#include "neighbours.h"
#include "response.h"
#include "surfaces.h"
#include "sweep.h"

static const float SAME_SURFACE_COSINE = 0.866f; /* 30 degrees */
static const float TURNED_COSINE = 0.985f;       /* 10 degrees */

void link_touch(body_world *world, uint32_t index)
{
    touch *contact = &world->touches.items[index];
    for (int side = 0; side < 2; side++) {
        body *owner = find_body(world, contact->ids[side]);
        if (is_dynamic(owner)) {
            contact->next[side] = owner->first_touch;
            owner->first_touch = index;
        }
    }
}

void link_touches(body_world *world)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->touches.count; i++) {
        const touch *contact = &world->touches.items[i];
        if (!contact->ended && find_body(world, contact->ids[0]) &&
            (contact->ids[1] == TN_ID_WORLD || find_body(world, contact->ids[1]))) {
            touch *lasting = &world->touches.items[kept];
            *lasting = *contact;
            lasting->struck = false;
            lasting->impulse = tn_vec(0, 0, 0);
            link_touch(world, kept++);
        } else if (!contact->ended) {
            dislodge(find_body(world, contact->ids[0]));
            dislodge(find_body(world, contact->ids[1]));
        }
    }
    world->touches.count = kept;
}

/* A box or a sphere can touch another in one place only. */
static bool has_many_surfaces(const body *other)
{
    return !other || other->form == FORM_OTHER;
}

touch *find_touch(const body_world *world, const body *mover, const body *other, tn_vec3 normal)
{
    const tn_id id = other ? other->id : TN_ID_WORLD;
    touch *best = NULL;
    float nearest = has_many_surfaces(other) ? SAME_SURFACE_COSINE : -2;
    FOR_TOUCHES(contact, world, mover)
    {
        if (contact->ids[!side_of(contact, mover)] == id && !contact->ended &&
            tn_dot(contact->reported, normal) > nearest) {
            nearest = tn_dot(contact->reported, normal);
            best = contact;
        }
    }
    return best;
}

static tn_vec3 point_of(const body *first, const body *second, tn_vec3 n)
{
    const tn_vec3 point = tn_sub(
        first->centre, tn_vec(n.x * first->half.x, n.y * first->half.y, n.z * first->half.z));
    return second ? tn_vec_min(tn_vec_max(point, bounds_of(second).min), bounds_of(second).max)
                  : point;
}

tn_touch_detail describe_touch(const body_world *world, const touch *contact)
{
    const body *first = find_body(world, contact->ids[0]);
    body *second = find_body(world, contact->ids[1]);
    const face touched = face_touched(world, first, second, contact->normal);
    return (tn_touch_detail){.a = contact->ids[0],
                             .b = contact->ids[1],
                             .part = contact->part,
                             .point = point_of(first, second, contact->normal),
                             .normal = contact->normal,
                             .shapes = {0, second ? touched.piece : 0},
                             .material = touched.material};
}

static tn_touch_detail describe_blow(const body_world *world, const touch *contact, blow hit)
{
    tn_touch_detail detail = describe_touch(world, contact);
    detail.speed = hit.speed;
    detail.impulse = hit.impulse;
    return detail;
}

static void report(body_world *world, touch *contact, uint32_t change, blow hit)
{
    tn_touch news = {contact->ids[0], contact->ids[1], contact->part, {0, 0, 0},
                     contact->normal, hit.speed,       change};
    if (change != TN_TOUCH_ENDED) {
        const tn_touch_detail detail = describe_blow(world, contact, hit);
        news.point = detail.point;
        world->out_of_memory |= !ARRAY_PUSH(world->host, &world->impacts, detail);
    }
    contact->reported = contact->normal;
    world->out_of_memory |= !ARRAY_PUSH(world->host, &world->changes, news);
}

/* A touch that stands may turn, or be hit anew. */
static void renew(body_world *world, touch *contact, tn_vec3 normal, blow hit)
{
    contact->normal = normal;
    if (tn_dot(normal, contact->reported) < TURNED_COSINE) {
        report(world, contact, TN_TOUCH_TURNED, hit);
    } else if (hit.speed >= TN_LEAST_IMPACT_SPEED * world->host->metre) {
        world->out_of_memory |=
            !ARRAY_PUSH(world->host, &world->hits, describe_blow(world, contact, hit));
    }
}

/* Whether the mover already touches something that faces this way. */
static bool runs_along(const body_world *world, const body *mover, tn_vec3 normal)
{
    FOR_TOUCHES(contact, world, mover)
    {
        if (tn_dot(normal_at(contact, side_of(contact, mover)), normal) > TURNED_COSINE) {
            return true;
        }
    }
    return false;
}

static uint32_t unused_part(const body_world *world, const body *mover, tn_id other)
{
    uint32_t number = 0;
    FOR_TOUCHES(contact, world, mover)
    {
        number = contact->ids[1] == other && contact->part >= number ? contact->part + 1 : number;
    }
    return number;
}

touch *strike(body_world *world, body *mover, body *other, tn_vec3 normal, blow hit)
{
    touch *contact = find_touch(world, mover, other, normal);
    if (hit.speed > 0) {
        /* A push that goes on is no new blow, nor is one that comes onto the next piece of a wall.
         */
        const bool goes_on = mover->jolts || (other && (other->jolts || other->travels));
        if (goes_on && (contact || (!is_dynamic(other) && runs_along(world, mover, normal)))) {
            hit = (blow){0};
        }
        mover->jolts |= JOLTED_NOW;
        if (is_dynamic(other)) {
            other->jolts |= JOLTED_NOW;
        }
    }
    if (contact) {
        renew(world, contact, side_of(contact, mover) ? tn_negate(normal) : normal, hit);
    } else {
        const tn_id id = other ? other->id : TN_ID_WORLD;
        const touch fresh = {
            .ids = {mover->id, id}, .normal = normal, .part = unused_part(world, mover, id)};
        if (!ARRAY_PUSH(world->host, &world->touches, fresh)) {
            world->out_of_memory = true;
            return NULL;
        }
        link_touch(world, world->touches.count - 1);
        contact = &world->touches.items[world->touches.count - 1];
        report(world, contact, TN_TOUCH_BEGAN, hit);
    }
    contact->struck = contact->pressed = true;
    contact->braced[side_of(contact, mover)] = !is_dynamic(other);
    return contact;
}

static bool meets_surface(const impact *hit, tn_vec3 normal)
{
    return hit->fraction < 1 && tn_dot(hit->normal, normal) > SAME_SURFACE_COSINE;
}

/* Feels for the other side across the parting gap, and updates the touch if it is there. */
static bool still_touches(body_world *world, touch *contact, const body *mover, body *other)
{
    const float gap = PARTING_GAP_METRES * world->host->metre;
    const tn_vec3 probe = tn_scale(contact->normal, -gap);
    impact hit = sweep_pair(world, mover, other, NO_SHIFT, probe);
    if (has_many_surfaces(other) && hit.fraction < 1 && !meets_surface(&hit, contact->normal)) {
        /* In a crease the other surface is in the way, so feel along that. */
        hit = sweep_pair(world, mover, other, NO_SHIFT,
                         tn_add_scaled(probe, hit.normal, -tn_dot(probe, hit.normal)));
        hit.fraction = meets_surface(&hit, contact->normal) ? hit.fraction : 1;
    }
    if (hit.fraction == 1 && !hit.inside) {
        return false;
    }
    contact->pressed = hit.inside || hit.fraction * gap < world->skin;
    renew(world, contact, hit.fraction < 1 ? hit.normal : contact->normal, (blow){0});
    if (is_dynamic(other)) {
        contact->braced[0] = is_braced(world, other, tn_negate(contact->normal));
        contact->braced[1] = is_braced(world, mover, contact->normal);
    }
    return true;
}

/* A body that glides along a surface from one obstacle to the next never lets go of it. */
static void hand_over(body_world *world, body *mover, tn_vec3 normal)
{
    const float gap = PARTING_GAP_METRES * world->host->metre;
    const impact hit = sweep(world, mover, tn_scale(normal, -gap), SEES_UNYIELDING);
    if (meets_surface(&hit, normal) && !find_touch(world, mover, hit.other, hit.normal)) {
        (void)strike(world, mover, hit.other, hit.normal, (blow){0});
    }
}

void review_touches(body_world *world)
{
    for (uint32_t i = 0; i < world->touches.count; i++) {
        touch *contact = &world->touches.items[i];
        if (contact->struck) {
            continue;
        }
        body *mover = find_body(world, contact->ids[0]);
        body *other = find_body(world, contact->ids[1]);
        const bool possible = is_dynamic(mover) && (!other || may_collide(world, mover, other));
        if (possible && still_touches(world, contact, mover, other)) {
            continue;
        }
        contact->ended = true;
        dislodge(mover);
        dislodge(other);
        report(world, contact, TN_TOUCH_ENDED, (blow){0});
        if (possible && !is_dynamic(other)) {
            hand_over(world, mover, contact->normal);
        }
    }
    for (uint32_t i = 0; i < world->hits.count; i++) {
        world->out_of_memory |= !ARRAY_PUSH(world->host, &world->impacts, world->hits.items[i]);
    }
}

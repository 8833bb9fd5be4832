/* New patches become a pair's manifolds. Each takes over the contact whose normal is nearest to its
 * own, with its forces and its touch. */
#include "narrow.h"

#include "../solve/effort.h"
#include "point_lanes.h"
#include "surfaces.h"

#define TURNED_NORMAL 0.98480775f /* the cosine of ten degrees */
#define SAME_CONTACT 0.9f         /* the cosine within which a new normal inherits the old forces */
#define LEAST_BEND_SLOPS 0.1f

/* Each old point's force goes to the nearest new one, so that none of the load is lost. */
static quad inherit_forces(const contact_manifold *old, uint32_t old_count, const quad *points)
{
    const point_lanes new = lanes_of_points(points);
    quad forces = {0};
    for (uint32_t i = 0; i < old_count; i++) {
        const tn_vec3 at = old->points[i].at;
        const quad x = new.x - at.x, y = new.y - at.y, z = new.z - at.z;
        const quad nearness =
            quad_select(new.separation < NO_POINT, -(x * x + y * y + z * z), quad_splat(-INFINITY));
        const int heir = __builtin_ctz(quad_bits(nearness == quad_greatest(nearness)) | 16) % 4;
        forces += quad_where((quad_mask){0, 1, 2, 3} == heir, quad_splat(old->forces[i]));
    }
    return forces;
}

/* Of the old manifold, the first `old_count` points hand their forces on. */
static void renew_manifold(const rigid_solver *rigid, const body_pair *pair,
                           const contact_patch *patch, const part_origin *origin,
                           uint32_t old_count, contact_manifold *manifold)
{
    const rigid_body *a = &rigid->store.bodies.items[pair->key.bodies[0]];
    const rigid_body *b = &rigid->store.bodies.items[pair->key.bodies[1]];
    const float deepest = is_relentless(b) ? -rigid->tuning.deepest_push : -INFINITY;
    const tn_vec3 advance = patch->advance;
    const quad advanced = {advance.x, advance.y, advance.z, tn_dot(patch->normal, advance)};
    quad points[PATCH_POINTS];
    for (uint32_t i = 0; i < PATCH_POINTS; i++) {
        points[i] = (quad){0, 0, 0, NO_POINT};
        if (i < patch->count) {
            memcpy(&points[i], &patch->points[i], sizeof(quad));
            points[i] =
                quad_max(points[i] - advanced, (quad){-INFINITY, -INFINITY, -INFINITY, deepest});
        }
    }
    const quad forces = inherit_forces(manifold, old_count, points);
    memcpy(manifold->points, points, sizeof points);
    memcpy(manifold->forces, &forces, sizeof forces);
    if (old_count == 0) {
        manifold->friction_force = tn_vec(0, 0, 0);
        manifold->twist_torque = 0;
    }
    const float friction =
        pair->key.bodies[1] == LEVEL ? rigid->request.world_friction : b->friction;
    manifold->normal = patch->normal;
    manifold->friction = sqrtf(a->friction * friction);
    manifold->between = tn_add(tn_sub(a->centre, b->centre), advance);
    manifold->bounciness = tn_max(a->bounciness, b->bounciness);
    manifold->rotations[0] = a->rotation;
    manifold->rotations[1] = b->rotation;
    if (has_surfaces(rigid, a, b)) {
        const tn_surface both = surface_between(rigid, pair, *origin, patch->normal);
        manifold->friction = both.friction;
        manifold->bounciness = both.bounciness;
    }
}

static float girth_of(const rigid_body *body)
{
    const tn_vec3 half = tn_bounds_half(body->outline.bounds);
    return tn_max(tn_min(tn_min(half.x, half.y), half.z), body->outline.thickness);
}

/* What a contact knows of its bodies before it has borne any load. */
static void weigh_bodies(const rigid_solver *rigid, const rigid_body *a, const rigid_body *b,
                         tn_vec3 normal, pair_contact *contact)
{
    contact->girth = girth_of(a);
    contact->imbalance = contact->grip = contact->efforts[0] = contact->efforts[1] = 0;
    if (b->kind == TN_BODY_DYNAMIC) {
        contact->girth = tn_min(contact->girth, girth_of(b));
        weigh_masses(rigid, a->inverse_mass, b->inverse_mass, normal, contact);
    }
}

/* By how much its points leave their tangents within the step. A lone solid's manifold lacks the
 * corners that would come down if one were let by, so only a body of several parts counts. */
static float most_bend(const rigid_solver *rigid, uint32_t body)
{
    const float swing = rigid->travels.items[body].swing;
    return swing > rigid->tuning.slop && has_several_parts(&rigid->store, body)
               ? swing * tn_length(rigid->turns.items[body].turn) / 2
               : 0;
}

static void adopt_patch(rigid_solver *rigid, body_pair *pair, uint32_t place,
                        const patch_merger *found, uint32_t index)
{
    const contact_patch *patch = &found->patches[index];
    const part_origin *origin = &found->origins[index];
    rigid_store *store = &rigid->store;
    const uint32_t first = pair->key.bodies[0], second = pair->key.bodies[1];
    const rigid_body *a = &store->bodies.items[first], *b = &store->bodies.items[second];
    pair_contact *contact = &store->contacts.items[place];
    contact_manifold *kept = &store->manifolds.items[place];
    const tn_vec3 normal = patch->normal;
    const bool carries_on = contact->point_count > 0 && tn_dot(kept->normal, normal) > SAME_CONTACT;
    if (!carries_on) {
        weigh_bodies(rigid, a, b, normal, contact);
        store->extras.items[place] = (contact_extra){0};
    }
    store->extras.items[place].origin = *origin;
    renew_manifold(rigid, pair, patch, origin, carries_on ? contact->point_count : 0, kept);
    if (!(pair->flags & PAIR_IN_LEGS) && most_bend(rigid, first) + most_bend(rigid, second) >
                                             LEAST_BEND_SLOPS * rigid->tuning.slop) {
        follow_arcs(rigid, pair, found, patch, kept);
    }

    const float nearest = patch_nearest(patch) - tn_dot(patch->normal, patch->advance);
    const float closing = tn_dot(
        normal, tn_sub(rigid->travels.items[second].shift, rigid->travels.items[first].shift));
    const bool touching = contact->flags & CONTACT_TOUCHING;
    const bool struck = closing > tn_max(nearest, rigid->tuning.impact_speed * rigid->request.dt);
    const bool deep = b->kind != TN_BODY_DYNAMIC && nearest < -SAFE_SHARE * a->outline.thickness;
    const bool forced = is_relentless(b) && nearest < -rigid->tuning.deepest_push;
    const bool turned = touching && tn_dot(contact->reported_normal, normal) < TURNED_NORMAL;
    contact->point_count = (uint8_t)patch->count;
    contact->closing = 0;
    contact->nearness = nearest < rigid->tuning.slop                  ? MEETING
                        : nearest < LINGER_SLOPS * rigid->tuning.slop ? LINGERING
                                                                      : APART;
    contact->flags = (uint8_t)((contact->flags & (CONTACT_TOUCHING | CONTACT_STRUCK)) |
                               (struck ? CONTACT_STRUCK : 0) | (deep ? CONTACT_DEEP : 0) |
                               (forced ? CONTACT_FORCED : 0) | (turned ? CONTACT_TURNED : 0) |
                               (patch->on_face[0] ? CONTACT_ON_FACE : 0) |
                               (patch->on_face[1] ? CONTACT_ON_FACE << 1 : 0));
    pair->news |= turned || contact->nearness == (touching ? APART : MEETING);
}

/* Claims places in the pool until there are as many as wanted. */
static bool add_contacts(rigid_solver *rigid, uint32_t *places, uint32_t count, uint32_t wanted)
{
    rigid_store *store = &rigid->store;
    uint32_t claim = atomic_load_explicit(&rigid->contact_claims, memory_order_relaxed);
    do {
        if (claim + wanted - count > contacts_room(store)) {
            return false;
        }
    } while (!atomic_compare_exchange_weak(&rigid->contact_claims, &claim, claim + wanted - count));
    uint32_t serials = 0;
    for (uint32_t i = 0; i < wanted; i++) {
        if (i >= count) {
            places[i] = contacts_place(store, claim++);
            store->contacts.items[places[i]] =
                (pair_contact){.serial = (uint8_t)__builtin_ctz(~serials)};
        }
        serials |= 1u << store->contacts.items[places[i]].serial;
    }
    return true;
}

/* Orders the places so that the i-th is for the i-th patch: first by normal, and then anyhow. */
static void match_contacts(const rigid_store *store, uint32_t *places, uint32_t count,
                           const contact_patch *patches, uint32_t patch_count)
{
    uint32_t matched = 0;
    for (uint32_t i = 0; i < patch_count; i++) {
        uint32_t best = NONE;
        float most = SAME_CONTACT;
        for (uint32_t j = 0; j < count; j++) {
            if (!(matched >> j & 1) && store->contacts.items[places[j]].point_count > 0) {
                const float agreement =
                    tn_dot(store->manifolds.items[places[j]].normal, patches[i].normal);
                best = agreement > most ? j : best;
                most = tn_max(agreement, most);
            }
        }
        if (best != NONE) {
            const uint32_t spare = places[i];
            places[i] = places[best];
            places[best] = spare;
            matched |= 1u << i;
        }
    }
}

bool adopt_patches(rigid_solver *rigid, body_pair *pair, const patch_merger *found)
{
    rigid_store *store = &rigid->store;
    const contact_patch *patches = found->patches;
    const uint32_t count = found->count;
    uint32_t places[MOST_CONTACTS];
    uint32_t total = 0;
    FOR_EACH_CONTACT (place, store, pair) {
        places[total++] = place;
    }
    if (total < count) {
        if (!add_contacts(rigid, places, total, count)) {
            return false;
        }
        total = count;
    }
    if (total > 1) {
        match_contacts(store, places, total, patches, count);
    }
    pair->first_contact = total > 0 ? places[0] : NONE;
    pair->manifold_count = (uint8_t)count;
    for (uint32_t i = 0; i < total; i++) {
        pair_contact *contact = &store->contacts.items[places[i]];
        contact->next = i + 1 < total ? places[i + 1] : NONE;
        if (i < count) {
            adopt_patch(rigid, pair, places[i], found, i);
        } else {
            contact_empty(contact, pair);
        }
    }
    return true;
}

/* Seams between bodies: flush blocks, a lift and its landing, a row of crates. ghosts.h has the
 * rule that removes ghost contacts, given a plane. This finds the pairs that need the plane of
 * another pair, and collides them again with it. */
#include "narrow.h"

#define PAIRS_A_JOB 128u
#define COUNTED_SHARE 3u /* one close pair in so many is fresh */

static float travel_of(const rigid_solver *rigid, uint32_t body)
{
    return tn_length(rigid->travels.items[body].shift) + rigid->travels.items[body].swing;
}

/* Whether a body is steady enough to be one surface with others, for another that passes over it.
 * A loose ball never is.
 */
static bool is_ground(const rigid_solver *rigid, uint32_t body, float passing_travel)
{
    const rigid_body *own = &rigid->store.bodies.items[body];
    if (own->kind != TN_BODY_DYNAMIC) {
        return true;
    }
    if (own->outline.swing == 0) {
        return false;
    }
    const float travel = travel_of(rigid, body);
    return travel < rigid->tuning.slop && 4 * travel < passing_travel;
}

/* A manifold as the body on one side has it: points on its obstacle, from its own centre. */
typedef struct contact_footprint {
    tn_vec3 normal; /* out of the obstacle */
    tn_vec3 advance;
    uint32_t count;
    tn_vec3 points[PATCH_POINTS];
} contact_footprint;

/* How far the first body was moved ahead to make a manifold of this step. */
static tn_vec3 advance_of(const rigid_store *store, const body_pair *pair, uint32_t place)
{
    const tn_vec3 apart = tn_sub(store->bodies.items[pair->key.bodies[0]].centre,
                                 store->bodies.items[pair->key.bodies[1]].centre);
    return pair->flags & PAIR_FRESH ? tn_sub(store->manifolds.items[place].between, apart)
                                    : tn_vec(0, 0, 0);
}

static contact_footprint footprint_of(const rigid_store *store, const body_pair *pair,
                                      uint32_t place, uint32_t side)
{
    const contact_manifold *manifold = &store->manifolds.items[place];
    const tn_vec3 normal = manifold->normal;
    const tn_vec3 apart = tn_sub(store->bodies.items[pair->key.bodies[0]].centre,
                                 store->bodies.items[pair->key.bodies[1]].centre);
    const tn_vec3 advance = advance_of(store, pair, place);
    const tn_vec3 sideways = tn_add_scaled(advance, normal, -tn_dot(advance, normal));
    contact_footprint footprint = {.normal = side ? tn_negate(normal) : normal,
                                   .advance = side ? tn_negate(advance) : advance,
                                   .count = store->contacts.items[place].point_count};
    for (uint32_t i = 0; i < footprint.count; i++) {
        const patch_point point = manifold->points[i];
        footprint.points[i] =
            side ? tn_add(point.at, apart)
                 : tn_add_scaled(tn_add(point.at, sideways), normal, -point.separation);
    }
    return footprint;
}

static float extent_along(const contact_footprint *footprint, tn_vec3 direction)
{
    float extent = -INFINITY;
    for (uint32_t i = 0; i < footprint->count; i++) {
        extent = tn_max(tn_dot(direction, footprint->points[i]), extent);
    }
    return extent;
}

/* The search for a plane that hides a contact of one pair. */
typedef struct seam_search {
    const rigid_solver *rigid;
    const body_pair *pair;
    uint32_t side;
    contact_plane best; /* as that side has it */
    uint32_t best_pair; /* or NONE */
    float best_rise, best_rank;
} seam_search;

/* The top of the pair's obstacle, by its bounds. */
static float obstacle_top(const seam_search *search, tn_vec3 normal)
{
    const rigid_body *bodies = search->rigid->store.bodies.items;
    const uint32_t index = search->pair->key.bodies[!search->side];
    const rigid_body *obstacle = &bodies[index];
    const tn_vec3 apart =
        tn_sub(obstacle->centre, bodies[search->pair->key.bodies[search->side]].centre);
    const tn_vec3 own = tn_unrotate(obstacle->rotation, normal);
    const tn_bounds bounds = obstacle->outline.bounds;
    return index == LEVEL ? INFINITY
                          : tn_dot(normal, apart) + tn_dot(own, tn_bounds_centre(bounds)) +
                                tn_dot(tn_vec_abs(own), tn_bounds_half(bounds));
}

/* Of the obstacle's faces, one that is touched comes first, and then the one that is met first. */
static float rank_of(const rigid_solver *rigid, const body_pair *pair, uint32_t place,
                     uint32_t side)
{
    const uint32_t flags = rigid->store.contacts.items[place].flags;
    const contact_manifold *manifold = &rigid->store.manifolds.items[place];
    if (!(flags & (uint32_t)CONTACT_ON_FACE << (1 - side))) {
        return INFINITY;
    }
    const float gap = manifold_nearest(manifold);
    const contact_range range = {.motion = rigid->travels.items[pair->key.bodies[side]].shift,
                                 .slop = rigid->tuning.slop};
    if ((flags & (CONTACT_TOUCHING | CONTACT_TURNED)) == CONTACT_TOUCHING &&
        gap < rigid->tuning.slop) {
        return -1;
    }
    /* What falls past the rim of a side is near its plane long before it gets there. */
    return tn_max(
        contact_rank(&range, side ? tn_negate(manifold->normal) : manifold->normal, fabsf(gap)),
        tn_length(advance_of(&rigid->store, pair, place)));
}

/* Whether a face of this normal, in any pair of the body, comes before a rank. A manifold on the
 * rim of a floor is as good as the floor. */
static bool is_outranked(const seam_search *search, tn_vec3 normal, float rank)
{
    const rigid_store *store = &search->rigid->store;
    FOR_EACH_END (end, store, search->pair->key.bodies[search->side]) {
        const body_pair *pair = &store->pairs.items[end / 2];
        const tn_vec3 wanted = end % 2 == search->side ? normal : tn_negate(normal);
        FOR_EACH_MANIFOLD (place, store, pair) {
            if (is_same_normal(store->manifolds.items[place].normal, wanted) &&
                rank_of(search->rigid, pair, place, end % 2) + search->rigid->tuning.slop < rank) {
                return true;
            }
        }
    }
    return false;
}

static bool hides(const seam_search *search, tn_vec3 normal, float top, float rank)
{
    const rigid_store *store = &search->rigid->store;
    const float highest = top + search->rigid->tuning.slop;
    FOR_EACH_MANIFOLD (place, store, search->pair) {
        if (!is_same_normal(store->manifolds.items[place].normal,
                            search->side ? tn_negate(normal) : normal) &&
            rank <= rank_of(search->rigid, search->pair, place, search->side) +
                        search->rigid->tuning.slop) {
            const contact_footprint own = footprint_of(store, search->pair, place, search->side);
            /* Across a gap, the place of a point is only good to about as much. */
            const float gap = tn_max(manifold_nearest(&store->manifolds.items[place]), 0);
            if ((extent_along(&own, normal) <= highest + gap / 2 ||
                 obstacle_top(search, normal) <= highest) &&
                (rank < 0 || !is_outranked(search, store->manifolds.items[place].normal, rank))) {
                return true;
            }
        }
    }
    return false;
}

static bool comes_first(const seam_search *search, float rise, float rank, uint32_t pair)
{
    return rise != search->best_rise   ? rise < search->best_rise
           : rank != search->best_rank ? rank < search->best_rank
                                       : pair < search->best_pair;
}

/* The plane that the obstacle rises least above wins: for a block of a wall that is the wall's, and
 * not the floor's. Then the first does, whatever the order of the body's pairs. */
static void try_planes(seam_search *search, uint32_t end)
{
    const rigid_store *store = &search->rigid->store;
    const body_pair *pair = &store->pairs.items[end / 2];
    FOR_EACH_MANIFOLD (place, store, pair) {
        const float rank = rank_of(search->rigid, pair, place, end % 2);
        if (rank == INFINITY || !comes_first(search, 0, rank, end / 2)) {
            continue;
        }
        const contact_footprint face = footprint_of(store, pair, place, end % 2);
        const float top = extent_along(&face, face.normal);
        const float above = obstacle_top(search, face.normal) - top - search->rigid->tuning.slop;
        const float rise = above < INFINITY ? tn_max(above, 0) : 0;
        if (comes_first(search, rise, rank, end / 2) && hides(search, face.normal, top, rank)) {
            const float bottom = top + manifold_nearest(&store->manifolds.items[place]);
            const tn_vec3 shift = search->rigid->travels.items[pair->key.bodies[end % 2]].shift;
            const float travel = length_squared(shift);
            const float share =
                travel > 0 ? tn_clamp(tn_dot(face.advance, shift) / travel, 0, 1) : 0;
            search->best = (contact_plane){face.normal, top, bottom, share};
            search->best_pair = end / 2;
            search->best_rise = rise;
            search->best_rank = rank;
        }
    }
}

/* One that is not will be collided again before it is. Gravity is no part of the travel. */
static bool is_about_to_touch(const rigid_solver *rigid, const body_pair *pair)
{
    const rigid_body *bodies = rigid->store.bodies.items;
    const float reach =
        SLAP * relative_travel(rigid, pair) +
        margin_between(rigid, &bodies[pair->key.bodies[0]], &bodies[pair->key.bodies[1]]) / 2;
    bool is_near = false;
    FOR_EACH_MANIFOLD (place, &rigid->store, pair) {
        is_near |= manifold_nearest(&rigid->store.manifolds.items[place]) < reach;
    }
    return is_near;
}

/* Most bodies that tumble touch one ground at most, and so no seam. Where many pairs are fresh,
 * that is quicker to count for all than to see from each body's list. */
static void count_grounds(rigid_solver *rigid)
{
    const rigid_store *store = &rigid->store;
    byte_list *counts = &rigid->ground_counts;
    counts->count =
        COUNTED_SHARE * rigid->fresh.count > rigid->close.count ? store->bodies.count : 0;
    if (counts->count == 0) {
        return;
    }
    for (uint32_t i = 0; i < rigid->awake.count; i++) {
        counts->items[rigid->awake.items[i]] = 0;
    }
    const float slop = rigid->tuning.slop;
    for (uint32_t i = 0; i < rigid->close.count; i++) {
        const body_pair *pair = &store->pairs.items[rigid->close.items[i]];
        for (uint32_t side = 0; side < 2; side++) {
            const uint32_t other = pair->key.bodies[!side];
            const body_travel *travel = &rigid->travels.items[other];
            const bool is_steady =
                (length_squared(travel->shift) < slop * slop) & (travel->swing < slop);
            uint8_t *count = &counts->items[pair->key.bodies[side]];
            const bool stands =
                (pair->manifold_count > 0) & (is_steady | !bits_have(&store->awake, other));
            *count = (uint8_t)(*count + (stands & (*count < 2)));
        }
    }
}

static bool stands_on_one(const rigid_solver *rigid, uint32_t body)
{
    return rigid->ground_counts.count > 0 && rigid->ground_counts.items[body] < 2;
}

static contact_plane find_plane(const rigid_solver *rigid, uint32_t index)
{
    const rigid_store *store = &rigid->store;
    const body_pair *pair = &store->pairs.items[index];
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t body = pair->key.bodies[side], other = pair->key.bodies[!side];
        const float travel = travel_of(rigid, body);
        if (!bits_have(&store->awake, body) || stands_on_one(rigid, body) ||
            !is_ground(rigid, other, travel) || !is_about_to_touch(rigid, pair)) {
            continue;
        }
        seam_search search = {.rigid = rigid,
                              .pair = pair,
                              .side = side,
                              .best_pair = NONE,
                              .best_rise = INFINITY,
                              .best_rank = INFINITY};
        FOR_EACH_END (end, store, body) {
            if (end / 2 != index && store->pairs.items[end / 2].manifold_count > 0 &&
                is_ground(rigid, body_across(store, end), travel)) {
                try_planes(&search, end);
            }
        }
        if (search.best_pair != NONE) {
            const contact_plane found = search.best;
            const float apart = tn_dot(found.normal, tn_sub(store->bodies.items[other].centre,
                                                            store->bodies.items[body].centre));
            return side ? (contact_plane){tn_negate(found.normal), apart - found.bottom,
                                          apart - found.top, found.share}
                        : found;
        }
    }
    return (contact_plane){0};
}

static void find_planes(rigid_solver *rigid, index_span span, uint32_t job)
{
    (void)job;
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        rigid->seams.items[i] = find_plane(rigid, rigid->fresh.items[i]);
    }
}

static void collide_again(rigid_solver *rigid, index_span span, uint32_t job)
{
    job_memory *memory = &rigid->jobs[job];
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        body_pair *pair = &rigid->store.pairs.items[rigid->fresh.items[i]];
        if (!(pair->flags & PAIR_SMOOTH)) {
            collide_pair(rigid, rigid->fresh.items[i], &rigid->seams.items[i], memory);
        }
    }
}

bool smooth_seams(rigid_solver *rigid)
{
    count_grounds(rigid);
    share_out(rigid, rigid->fresh.count, PAIRS_A_JOB, find_planes);
    uint32_t count = 0;
    for (uint32_t i = 0; i < rigid->fresh.count; i++) {
        if (length_squared(rigid->seams.items[i].normal) > 0) {
            rigid->fresh.items[count] = rigid->fresh.items[i];
            rigid->seams.items[count++] = rigid->seams.items[i];
        }
    }
    uint32_t jobs = 0;
    return run_colliding(rigid, count, collide_again, &jobs);
}

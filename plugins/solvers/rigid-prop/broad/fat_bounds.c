/* Keeping each body within its fat bounds, and finding the pairs of those that have new ones. */
#include "broad.h"

#include "common/math/turned_box.h"

#define SEARCHES_A_JOB 32u
#define BODIES_A_JOB 512u

static inline quad_box box_around(const rigid_body *body)
{
    const matrix_bands axes = bands_of(&body->rotation);
    const quad_box own = quad_box_load(&body->outline.bounds);
    const quad middle = bands_apply(axes, (own.min + own.max) * 0.5f);
    const quad half = bands_span(axes, (own.max - own.min) * 0.5f);
    const quad reach = quad_splat(body->outline.reach), centre = quad_load(&body->centre);
    return (quad_box){quad_max(middle - half, -reach) + centre,
                      quad_min(middle + half, reach) + centre};
}

tn_bounds body_bounds(const rigid_body *body)
{
    tn_bounds bounds;
    quad_box_store(&bounds, box_around(body));
    return bounds;
}

/* Only dynamic bodies need the margin, since every pair has one. */
static inline quad_box padded_bounds(const rigid_solver *rigid, uint32_t index, float margin)
{
    const rigid_body *body = &rigid->store.bodies.items[index];
    return quad_box_grow(box_around(body), rigid->travels.items[index].swing +
                                               (body->kind == TN_BODY_DYNAMIC ? margin : 0));
}

/* Between steps, when the next one's gravity and length are not known. */
static quad_box resting_bounds(const rigid_solver *rigid, uint32_t index)
{
    const float own = MARGIN_SHARE * rigid->store.bodies.items[index].outline.reach;
    return padded_bounds(rigid, index, tn_clamp(own, 2 * rigid->tuning.slop, rigid->tuning.margin));
}

static inline void fatten(rigid_solver *rigid, uint32_t index, quad_box padded)
{
    rigid_store *store = &rigid->store;
    rigid_body *body = &store->bodies.items[index];
    const tn_vec3 shift = rigid->travels.items[index].shift;
    const float reach = body->outline.reach;
    const float room =
        body->kind == TN_BODY_FIXED
            ? 0
            : tn_clamp(rigid->tuning.room, ROOM_SHARE * reach, MOST_ROOM_SHARE * reach);
    if (body->kind == TN_BODY_DYNAMIC && length_squared(shift) > (reach + room) * (reach + room)) {
        quad_box_store(&body->fat_bounds, padded);
        body->fat_shift = shift;
    } else {
        const tn_vec3 ahead = tn_add(shift, tn_limit(tn_scale(shift, TICKS_AHEAD), reach));
        quad_box_store(
            &body->fat_bounds,
            quad_box_grow(quad_box_swept(padded, quad_splat(0), quad_from(ahead)), room));
        body->fat_shift = tn_vec(0, 0, 0);
    }
    if (body->kind != TN_BODY_DYNAMIC) {
        body->leaf = moving_tree_insert(&store->obstacles, body->fat_bounds, index);
    }
    /* A level's fixed bodies mostly come before any prop, and each prop will search for itself. */
    if (store->counts.props > 0) {
        bits_add(&store->searching, index);
    }
}

void enter_tree(rigid_solver *rigid, uint32_t index)
{
    rigid->store.counts.props += rigid->store.bodies.items[index].kind == TN_BODY_DYNAMIC;
    fatten(rigid, index, resting_bounds(rigid, index));
}

void leave_tree(rigid_solver *rigid, uint32_t index)
{
    const rigid_body *body = &rigid->store.bodies.items[index];
    if (body->kind == TN_BODY_DYNAMIC) {
        prop_tree_remove(&rigid->props, index);
        rigid->store.counts.props--;
    } else {
        moving_tree_remove(&rigid->store.obstacles, body->leaf);
    }
}

/* Returns whether it needed new ones. */
static bool keep_within_bounds(rigid_solver *rigid, uint32_t index)
{
    const rigid_body *body = &rigid->store.bodies.items[index];
    const quad_box padded = resting_bounds(rigid, index);
    const quad shift = quad_load(&rigid->travels.items[index].shift);
    if (quad_box_contain(quad_box_load(&body->fat_bounds),
                         quad_box_swept(padded, quad_splat(0), shift))) {
        return false;
    }
    if (body->kind != TN_BODY_DYNAMIC) {
        moving_tree_remove(&rigid->store.obstacles, body->leaf);
    }
    fatten(rigid, index, padded);
    return true;
}

void note_teleport(rigid_solver *rigid, uint32_t index)
{
    const bool renewed = keep_within_bounds(rigid, index);
    rigid->props.strays += renewed && rigid->store.bodies.items[index].kind == TN_BODY_DYNAMIC;
}

/* Has the pairs that a body's smaller bounds have left behind looked at, which removes them. */
static void shed_pairs(rigid_store *store, uint32_t index)
{
    const rigid_body *bodies = store->bodies.items;
    FOR_EACH_END (end, store, index) {
        body_pair *pair = &store->pairs.items[end / 2];
        const uint32_t other = body_across(store, end);
        if (pair->manifold_count == 0 &&
            (other == LEVEL || !bodies_are_near(&bodies[index], &bodies[other]))) {
            pair->slack = 0;
        }
    }
}

static void note_outgrown(rigid_solver *rigid, uint32_t index)
{
    const rigid_body *body = &rigid->store.bodies.items[index];
    if (!bits_have(&rigid->store.searching, index) && length_squared(body->fat_shift) == 0) {
        bits_add(&rigid->outgrown, index);
        rigid->outgrown_bounds.items[index] = body->fat_bounds;
    }
}

static void predict_driven(rigid_solver *rigid, uint32_t index)
{
    rigid_body *body = &rigid->store.bodies.items[index];
    const tn_vec3 shift = tn_sub(body->target.position, body->centre);
    const tn_vec3 turn =
        tn_quat_to_turn(tn_quat_multiply(body->target.rotation, tn_quat_invert(body->rotation)));
    body->velocity = tn_scale(shift, 1 / rigid->request.dt);
    body->spin = tn_scale(turn, 1 / rigid->request.dt);
    const tn_vec3 visible = visible_turn(body, turn);
    rigid->travels.items[index] = (body_travel){shift, swing_by(body, visible)};
    rigid->turns.items[index].turn = tn_limit(visible, 1);
}

void predict_travels(rigid_solver *rigid)
{
    share_out(rigid, rigid->awake.count, BODIES_A_JOB, rigid->kernels->predict);
    for (uint32_t i = 0; i < rigid->awake.count; i++) {
        const uint32_t index = rigid->awake.items[i];
        if (rigid->fits.items[i] != FITS) {
            note_outgrown(rigid, index);
            const float margin = margin_of(rigid, &rigid->store.bodies.items[index]);
            fatten(rigid, index, padded_bounds(rigid, index, margin));
        }
        if (rigid->fits.items[i] == TOO_LARGE) {
            shed_pairs(&rigid->store, index);
        }
    }
    for (uint32_t i = 0; i < rigid->driven.count; i++) {
        predict_driven(rigid, rigid->driven.items[i]);
        keep_within_bounds(rigid, rigid->driven.items[i]);
    }
}

/* The first body of the longest run among the new pairs. */
static uint32_t most_crowded(const rigid_solver *rigid, uint32_t jobs)
{
    uint32_t body = LEVEL, longest = 0;
    for (const job_memory *job = rigid->jobs; job != rigid->jobs + jobs; job++) {
        const pair_key *keys = job->found.items;
        for (uint32_t i = 0, run = 0; i < job->found.count; i++) {
            run = i > 0 && keys[i].bodies[0] == keys[i - 1].bodies[0] ? run + 1 : 1;
            body = run > longest ? keys[i].bodies[0] : body;
            longest = run > longest ? run : longest;
        }
    }
    return body;
}

bool find_pairs(rigid_solver *rigid)
{
    rigid_store *store = &rigid->store;
    rigid->searching.count = 0;
    bits_list(&store->searching, &rigid->searching);
    if (rigid->searching.count > 0 || (rigid->props.in_doubt && rigid->awake.count > 0)) {
        prop_tree_update(&rigid->props, store, &rigid->searching);
    }
    if (rigid->searching.count == 0) {
        return true;
    }
    const uint32_t jobs =
        share_out(rigid, rigid->searching.count, SEARCHES_A_JOB, rigid->kernels->search);
    memset(rigid->outgrown.items, 0, rigid->outgrown.count * sizeof *rigid->outgrown.items);
    uint64_t count = store->counts.pairs;
    uint64_t visits = 0;
    for (uint32_t i = 0; i < jobs; i++) {
        count += rigid->jobs[i].found.count;
        visits += rigid->jobs[i].node_visits;
    }
    prop_tree_note_searches(&rigid->props, rigid->searching.count, visits);
    if (jobs_failed(rigid, jobs)) {
        return false;
    }
    if (count > pair_limit(store->bodies.count) && count > store->counts.pairs) {
        rigid->crowded_body = most_crowded(rigid, jobs);
        return false;
    }
    if (count > UINT32_MAX || !pairs_reserve(rigid->host, store, (uint32_t)count)) {
        return false;
    }
    for (uint32_t i = 0; i < jobs; i++) {
        for (uint32_t j = 0; j < rigid->jobs[i].found.count; j++) {
            pairs_add(store, &rigid->jobs[i].found.items[j]);
        }
    }
    memset(store->searching.items, 0, store->searching.count * sizeof *store->searching.items);
    return true;
}

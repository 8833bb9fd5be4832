/* A manifold is kept for as long as its bodies have barely moved, while the solver follows its
 * separations: Erin Catto's contact recycling. That saves most collisions in a pile, and keeps
 * stacks steady, since their points stay put. The same slack lets a distant pair go unvisited. */
#include "narrow.h"

#define PAIRS_A_JOB 8u
#define TOGETHER_SHARE 0.5f /* how much it counts when two bodies turn as one */
#define FETCH_AHEAD 5u      /* pairs, for each link of the chain from a pair to its bodies */

/* Twice the sine of half the angle is the angle, while that is small. */
static tn_vec3 small_turn(tn_quat q)
{
    return tn_vec(2 * q.x, 2 * q.y, 2 * q.z);
}

static bool turns_as_ground(const rigid_body *body)
{
    return body->kind != TN_BODY_DYNAMIC && length_squared(body->spin) > 0;
}

/* As relative_travel, but small for a body that rides on a turning one. */
static float travel_as_seen(const rigid_solver *rigid, const body_pair *pair)
{
    const rigid_body *a = &rigid->store.bodies.items[pair->key.bodies[0]];
    const rigid_body *b = &rigid->store.bodies.items[pair->key.bodies[1]];
    if (!turns_as_ground(b)) {
        return relative_travel(rigid, pair);
    }
    const float dt = rigid->request.dt;
    const tn_vec3 carried = tn_add(b->velocity, tn_cross(b->spin, tn_sub(a->centre, b->centre)));
    const tn_vec3 shift = rigid->travels.items[pair->key.bodies[0]].shift;
    return tn_length(tn_add_scaled(shift, carried, -dt)) +
           swing_by(a, visible_turn(a, tn_scale(tn_sub(a->spin, b->spin), dt)));
}

/* Manifolds are in the world's axes, so those with turning ground are turned along with it. */
static void carry_manifolds(rigid_store *store, const body_pair *pair, tn_quat rotation)
{
    const tn_quat before = store->manifolds.items[pair->first_contact].rotations[1];
    const tn_quat carried = tn_quat_normalize(tn_quat_multiply(rotation, tn_quat_invert(before)));
    const matrix turn = matrix_from_quat(carried);
    FOR_EACH_MANIFOLD (place, store, pair) {
        contact_manifold *manifold = &store->manifolds.items[place];
        manifold->normal = tn_normalize(matrix_apply(&turn, manifold->normal));
        manifold->between = matrix_apply(&turn, manifold->between);
        manifold->friction_force = matrix_apply(&turn, manifold->friction_force);
        for (uint32_t i = 0; i < PATCH_POINTS; i++) {
            manifold->points[i].at = matrix_apply(&turn, manifold->points[i].at);
        }
        manifold->rotations[0] =
            tn_quat_normalize(tn_quat_multiply(carried, manifold->rotations[0]));
        manifold->rotations[1] = rotation;
    }
}

/* Slack is used up by all motion, even to and fro. This gives back what has come to nothing, and
 * for a seated pair what went along the normal, since the solver follows that exactly. */
static void renew_slack(rigid_solver *rigid, body_pair *pair)
{
    const contact_manifold *manifold = &rigid->store.manifolds.items[pair->first_contact];
    const rigid_body *a = &rigid->store.bodies.items[pair->key.bodies[0]];
    const rigid_body *b = &rigid->store.bodies.items[pair->key.bodies[1]];
    const float nearest = manifold_nearest(manifold);
    if (nearest > margin_between(rigid, a, b) ||
        (is_relentless(b) && nearest < -rigid->tuning.slop)) {
        return;
    }
    /* As the second body sees it. */
    const tn_quat carried = visible_change(b, manifold->rotations[1]);
    const tn_quat turned =
        tn_quat_multiply(visible_change(a, manifold->rotations[0]), tn_quat_invert(carried));
    const tn_vec3 drift =
        tn_sub(tn_unrotate(carried, tn_sub(a->centre, b->centre)), manifold->between);
    const float slid =
        tn_length(pair->flags & PAIR_SEATED ? tn_cross(drift, manifold->normal) : drift);
    const float apart = slid + swing_by(a, small_turn(turned));
    const float together = TOGETHER_SHARE * swing_by(b, small_turn(carried));
    pair->slack = pair->allowance - tn_max(apart, together);
}

/* The pairs that are due lie far apart, and so do their bodies. Inlined, as gcc would otherwise
 * drop the call for having no effect. */
__attribute__((always_inline)) static inline void fetch_ahead(const rigid_store *store,
                                                              const uint32_t *due, uint32_t left)
{
    if (left <= 2 * FETCH_AHEAD) {
        return;
    }
    __builtin_prefetch(&store->pairs.items[due[(size_t)2 * FETCH_AHEAD]]);
    const body_pair *later = &store->pairs.items[due[FETCH_AHEAD]];
    if (later->first_contact != NONE) {
        const contact_manifold *manifold = &store->manifolds.items[later->first_contact];
        __builtin_prefetch(&store->contacts.items[later->first_contact]);
        __builtin_prefetch(&store->extras.items[later->first_contact]);
        __builtin_prefetch(&manifold->normal);
        __builtin_prefetch(&manifold->forces);
        __builtin_prefetch(&manifold->rotations[1].w);
    }
    for (uint32_t side = 0; side < 2; side++) {
        const rigid_body *body = &store->bodies.items[later->key.bodies[side]];
        __builtin_prefetch(&body->centre);
        __builtin_prefetch(&body->fat_bounds);
        __builtin_prefetch(&body->local_centre);
    }
}

/* Returns whether the pair has new manifolds. */
static bool update_pair(rigid_solver *rigid, uint32_t index, job_memory *job)
{
    body_pair *pair = &rigid->store.pairs.items[index];
    if (!(pair->flags & (PAIR_DEAD | PAIR_FRESH))) {
        const float travel = travel_as_seen(rigid, pair);
        if (pair->manifold_count > 0 && !(pair->flags & PAIR_STALE) && travel < pair->allowance) {
            const rigid_body *ground = &rigid->store.bodies.items[pair->key.bodies[1]];
            if (turns_as_ground(ground)) {
                carry_manifolds(&rigid->store, pair, ground->rotation);
            }
            renew_slack(rigid, pair);
        }
        if (travel >= pair->slack) {
            collide_pair(rigid, index, NULL, job);
        }
    }
    return pair->flags & PAIR_FRESH && pair->manifold_count > 0;
}

static void update_span(rigid_solver *rigid, index_span span, uint32_t job)
{
    rigid->kernels->find_due(rigid, span, job);
    uint32_t *due = rigid->fresh.items + span.first;
    const uint32_t due_count = rigid->fresh.parts[job].count;
    uint32_t fresh_count = 0;
    for (uint32_t i = 0; i < due_count; i++) {
        fetch_ahead(&rigid->store, due + i, due_count - i);
        due[fresh_count] = due[i];
        fresh_count += update_pair(rigid, due[i], &rigid->jobs[job]);
    }
    rigid->fresh.parts[job].count = fresh_count;
}

bool run_colliding(rigid_solver *rigid, uint32_t count, span_job *work, uint32_t *jobs)
{
    rigid_store *store = &rigid->store;
    for (;;) {
        atomic_store(&rigid->contact_claims, 0);
        *jobs = share_out(rigid, count, PAIRS_A_JOB, work);
        contacts_settle(store, atomic_load(&rigid->contact_claims));
        bool starved = false;
        for (uint32_t i = 0; i < *jobs; i++) {
            starved |= rigid->jobs[i].starved;
            rigid->jobs[i].starved = false;
        }
        if (jobs_failed(rigid, *jobs) ||
            (starved && !contacts_reserve(rigid->host, store, 2 * store->contacts.capacity))) {
            return false;
        }
        if (!starved) {
            return true;
        }
    }
}

bool update_contacts(rigid_solver *rigid)
{
    uint32_t jobs = 0;
    const bool done = run_colliding(rigid, rigid->active.count, update_span, &jobs);
    join_parts(&rigid->fresh, jobs);
    join_parts(&rigid->close, jobs);
    return done;
}

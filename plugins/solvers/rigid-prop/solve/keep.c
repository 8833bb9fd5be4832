/* From constraints back to manifolds and contacts, once the substeps are done. Compiled for each
 * width. */
#include "../collide/narrow.h"
#include "constraint.h"
#include "effort.h"
#include "solve.h"

#define SLIPPING 0.98f  /* the share of its grip at which friction is taken to slip */
#define CALM_SHARE 0.5f /* of the impact speed: the load on a faster contact is only passing */
#define PREDICTED 0.01f /* the share of an impulse that a load from before may be, and be none */
#define RELIEF 0.25f    /* the share of the allowed sag under which an effort is given up */
#define IDLE_HASTE 3    /* more ticks that one counts down by, under that share of that share */
/* A point so near holds, though a body that trembles only taps on it. */
#define FOOTING_SLOPS 0.04f
#define OVERFLOWING 1e25f
#define FLOAT_EXPONENT 23 /* where it begins, in bits */

/* The fields of a pair_contact's second and third words, on a little-endian machine. */
#define NEARNESS_SHIFT 8
#define FLAGS_SHIFT 16
#define GRIP_SHIFT 24
#define BYTE 0xff

/* What a step has made of each lane's contact. */
typedef struct contact_outcome {
    wide nearest, fastest;
    wide load;
    wide sag; /* that it would have with the fewest substeps */
    wide_mask loaded_points;
    wide_mask arriving; /* one of those came fast */
    uint32_t beginning; /* a bit for each lane that may report a touch as begun or turned */
} contact_outcome;

INLINE wide_mask next_effort(wide_mask kept, wide allowed, const contact_outcome *outcome,
                             wide_mask calm)
{
    const wide_mask effort = kept >> EFFORT_SHIFT;
    const wide limit = (wide)((wide_mask)allowed + (effort << FLOAT_EXPONENT));
    const wide_mask rises = calm & (outcome->sag > limit) & (effort < (int32_t)MOST_EFFORT);
    const wide_mask eases = (outcome->sag < RELIEF * limit) & (effort > 0);
    const wide_mask is_idle = outcome->sag < RELIEF * RELIEF * limit;
    return (eases & (kept - 1 - (is_idle & IDLE_HASTE))) |
           (~eases & ((kept | (int32_t)EFFORT_TICKS) + (rises & 1 << EFFORT_SHIFT)));
}

INLINE wide_mask next_efforts(const workspace *work, wide_mask word, wide girth,
                              const contact_outcome *outcome, wide_mask was_struck)
{
    const wide_mask calm = ~was_struck & (outcome->fastest < CALM_SHARE * work->terms.impact_speed);
    const wide unseen =
        wide_min(LOOKS_SHARE * girth, wide_splat(work->terms.rigid->tuning.unseen_sag));
    return (word & ~0xffff) | next_effort(word & BYTE, unseen, outcome, calm) |
           next_effort(word >> 8 & BYTE, SAFETY_SHARE * girth, outcome,
                       calm | (outcome->nearest < -SAFETY_SHARE * girth))
               << 8;
}

/* Several of a pair's contacts may say the same at once. */
static void tell_pairs(const workspace *work, batch_strip strip, uint32_t lanes, size_t field)
{
    body_pair *pairs = work->terms.rigid->store.pairs.items;
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t pair = strip.batch->pairs[strip.lane + (uint32_t)__builtin_ctz(lanes)];
        if (pair != NONE) {
            __atomic_store_n((uint8_t *)&pairs[pair] + field, true, __ATOMIC_RELAXED);
        }
    }
}

static void note_deep_bodies(const workspace *work, batch_strip strip, uint32_t lanes, wide nearest)
{
    const rigid_solver *rigid = work->terms.rigid;
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctz(lanes);
        const uint32_t row = strip.batch->rows[0][strip.lane + lane];
        const uint32_t body = row > 0 ? work->members[row] : LEVEL;
        if (nearest[lane] < -SAFE_SHARE * rigid->store.bodies.items[body].outline.thickness) {
            atomic_store_explicit(&rigid->plan.nodes.items[rigid->plan.node_of.items[body]].is_deep,
                                  true, memory_order_relaxed);
        }
    }
}

INLINE void keep_contacts(const workspace *work, batch_strip strip, contact_outcome *outcome)
{
    const contact_bundle *bundle = strip.bundle;
    const lane_places contacts = records_of(strip, work->terms.rigid->store.contacts.items,
                                            sizeof(pair_contact), &work->blank->contact);
    const wide4 row = gather(&contacts, offsetof(pair_contact, next));
    const wide girth = gather(&contacts, offsetof(pair_contact, reported_normal)).w;
    const wide_mask old = (wide_mask)row.xyz.y;
    const float slop = work->terms.slop;

    const wide_mask meeting = (bundle->pressed > 0) | (outcome->nearest < slop);
    const wide_mask near = meeting | (outcome->nearest < LINGER_SLOPS * slop);
    const wide_mask touching = (old & CONTACT_TOUCHING << FLAGS_SHIFT) != 0;
    const wide_mask struck = (bundle->pressed > 0) & (outcome->fastest > work->terms.impact_speed);
    const wide *sliding = bundle->slide_impulses;
    const wide grip = SLIPPING * outcome->load * bundle->friction;
    const wide_mask sticks = sliding[0] * sliding[0] + sliding[1] * sliding[1] < grip * grip;
    const wide_mask status =
        (old & (BYTE | (BYTE & ~(CONTACT_STRUCK | CONTACT_PRESSED)) << FLAGS_SHIFT)) |
        ((bundle->pressed > 0) & CONTACT_PRESSED << FLAGS_SHIFT) |
        -(meeting + near) << NEARNESS_SHIFT | (struck & CONTACT_STRUCK << FLAGS_SHIFT) |
        ((sticks & outcome->loaded_points) - (outcome->load > 0)) << GRIP_SHIFT;
    const wide_mask efforts = next_efforts(work, (wide_mask)row.xyz.z, girth, outcome,
                                           (old & CONTACT_STRUCK << FLAGS_SHIFT) != 0);
    scatter(&contacts, offsetof(pair_contact, next),
            (wide3){row.xyz.x, (wide)status, (wide)efforts}, outcome->fastest + 0);

    tell_pairs(work, strip, wide_bits((touching & ~near) | (~touching & meeting)),
               offsetof(body_pair, news));
    outcome->beginning =
        wide_bits((~touching & meeting) | ((old & CONTACT_TURNED << FLAGS_SHIFT) != 0));
    tell_pairs(work, strip, wide_bits(struck), offsetof(body_pair, struck));
    wide_mask second_rows;
    memcpy(&second_rows, strip.batch->rows[1] + strip.lane, sizeof second_rows);
    const wide_mask immovable = (second_rows == 0) | (second_rows > (int32_t)work->body_count);
    const wide_mask sunk = outcome->nearest < -wide_min(SAFE_SHARE * girth, wide_splat(slop));
    note_deep_bodies(work, strip, wide_bits(immovable & sunk), outcome->nearest);
}

/* What stops a bounce is that it would rise too little to show. */
INLINE wide least_parting(const workspace *work, wide pull)
{
    const rigid_solver *rigid = work->terms.rigid;
    const float dt = rigid->request.dt;
    const wide least_rise = wide_max(pull * (dt * dt), wide_splat(work->terms.slop));
    return wide_max(wide_sqrt(2 * pull * least_rise), wide_splat(rigid->tuning.least_bounce));
}

/* Of a contact's impulse, the share that stopped the closing is the impact, and the rest has borne
 * weight for what was left of the step. */
__attribute__((noinline)) static void note_blows(const workspace *work, batch_strip strip,
                                                 uint32_t beginning, wide fastest, wide bounciness)
{
    const rigid_solver *rigid = work->terms.rigid;
    const contact_bundle *bundle = strip.bundle;
    const wide zero = {0};
    wide hit = zero, gap = zero;
    for (uint32_t i = 0; i < strip.batch->point_count; i++) {
        const constraint_point *point = &bundle->points[i];
        hit = wide_select(point->separation < work->terms.slop, wide_max(point->closing, hit), hit);
        gap = wide_select(point->closing == fastest, wide_max(point->first_separation, zero), gap);
    }
    const uint32_t hits =
        wide_bits((hit > TN_LEAST_IMPACT_SPEED * rigid->host->metre) & (bundle->pressed > 0));
    const wide unchecked = wide_sqrt(wide_max(fastest * fastest - 2 * bundle->pull * gap, zero)) +
                           bundle->pull * rigid->request.dt;
    const wide rebound =
        wide_select(fastest * bounciness > least_parting(work, bundle->pull), bounciness, zero);
    const wide impulse =
        bundle->total * fastest * reciprocal(wide_max(unchecked, fastest)) * (1 + rebound);
    tell_pairs(work, strip, hits, offsetof(body_pair, news));
    beginning &= wide_bits((fastest > rigid->tuning.least_bounce) & (bundle->pressed > 0));
    for (uint32_t lanes = hits | beginning; lanes; lanes &= lanes - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctz(lanes);
        if (strip.batch->pairs[strip.lane + lane] != NONE) {
            rigid->blows.items[strip.batch->contacts[strip.lane + lane]] =
                (contact_blow){rigid->step_count, impulse[lane], hits >> lane & 1 ? hit[lane] : 0};
        }
    }
}

INLINE wide_mask has_one_point(batch_strip strip)
{
    return strip.batch->point_count > 1 ? strip.bundle->points[1].first_separation > NO_POINT / 2
                                        : ~(wide_mask){0};
}

/* A ball that is struck within a step meets the next without a bounce, since that was not
 * predicted. Such an impact is taken back, and the next step has it in its turn, as in Newton's
 * cradle. That would keep a pile astir, and needs an island whose energy is limited. */
INLINE wide_mask find_passed_on(const workspace *work, batch_strip strip,
                                const lane_places *manifolds)
{
    const rigid_solver *rigid = work->terms.rigid;
    const contact_bundle *bundle = strip.bundle;
    const constraint_point *point = bundle->points;
    const wide change = bundle->total * reciprocal(point->mass);
    wide_mask lanes = (change > rigid->tuning.least_bounce) &
                      (point->closing <= rigid->tuning.least_bounce) & has_one_point(strip);
    if (!work->start || !wide_bits(lanes)) {
        return (wide_mask){0};
    }
    const wide load = gather(manifolds, offsetof(contact_manifold, forces)).xyz.x;
    const wide pull = wide_abs(dot3(splat3(rigid->request.gravity), bundle->normal));
    lanes &= (load * rigid->request.dt < PREDICTED * bundle->total) &
             (change > least_parting(work, pull)) &
             (gather(manifolds, offsetof(contact_manifold, between)).w > LIVELY);
    for (uint32_t left = wide_bits(lanes); left; left &= left - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctz(left);
        lanes[lane] = island_of(work, strip.batch->rows[0][strip.lane + lane])->is_piled ? 0 : -1;
    }
    return lanes;
}

/* Leaves in `closing` the speed at which each point is to part, or zero, and returns the lanes that
 * bounce. */
INLINE wide_mask plan_bounce(const workspace *work, batch_strip strip, wide bounciness)
{
    contact_bundle *bundle = strip.bundle;
    const wide least = least_parting(work, bundle->pull);
    /* A lone point that was pressed and is free again has met, however far it has parted since. */
    const wide_mask has_parted = has_one_point(strip) & (bundle->points[0].impulse == 0);
    wide_mask any = {0};
    for (uint32_t i = 0; i < strip.batch->point_count; i++) {
        constraint_point *point = &bundle->points[i];
        const wide parting = point->closing * bounciness;
        const wide_mask has_met = (point->separation < work->terms.slop) | has_parted;
        const wide_mask bounces = (parting > least) & has_met & (bundle->pressed > 0);
        point->closing = wide_select(bounces, parting, (wide){0});
        point->impulse = (wide){0};
        any |= bounces;
    }
    return any;
}

/* What has overflowed is dropped, as it is from the bodies, so that a state is always finite. */
INLINE void drop_overflows(batch_strip strip)
{
    contact_bundle *bundle = strip.bundle;
    wide sum = bundle->total + wide_abs(bundle->slide_impulses[0] + bundle->slide_impulses[1]) +
               wide_abs(bundle->twist_impulse);
    for (uint32_t i = 0; i < strip.batch->point_count; i++) {
        const constraint_point *point = &bundle->points[i];
        sum += wide_select(point->first_separation < NO_POINT / 2, wide_abs(point->separation),
                           (wide){0});
    }
    const wide_mask is_sound = sum < OVERFLOWING;
    if (__builtin_expect(!wide_bits(~is_sound), true)) {
        return;
    }
    wide *impulses[] = {&bundle->total, &bundle->pressed, &bundle->slide_impulses[0],
                        &bundle->slide_impulses[1], &bundle->twist_impulse};
    for (uint32_t i = 0; i < TN_COUNT(impulses); i++) {
        *impulses[i] = wide_select(is_sound, *impulses[i], (wide){0});
    }
    for (uint32_t i = 0; i < strip.batch->point_count; i++) {
        constraint_point *point = &bundle->points[i];
        point->impulse = wide_select(is_sound, point->impulse, (wide){0});
        point->separation = wide_select(is_sound, point->separation, point->first_separation);
    }
}

INLINE void keep_strip(const workspace *work, batch_strip strip, bool is_static)
{
    contact_bundle *bundle = strip.bundle;
    drop_overflows(strip);
    fetch_next_manifolds(work, strip, true);
    const lane_places manifolds = manifolds_of(work, strip);
    wide impulses[PATCH_POINTS] = {0};
    contact_outcome outcome = {.nearest = wide_splat(NO_POINT)};
    for (uint32_t i = 0; i < strip.batch->point_count; i++) {
        const constraint_point *point = &bundle->points[i];
        const wide separation = wide_select(point->first_separation < NO_POINT / 2,
                                            point->separation, point->first_separation);
#pragma GCC unroll 8
        for (uint32_t lane = 0; lane < LANES; lane++) {
            ((contact_manifold *)manifolds.at[lane])->points[i].separation = separation[lane];
        }
        impulses[i] = point->impulse;
        outcome.nearest = wide_min(separation, outcome.nearest);
        outcome.fastest = wide_max(point->closing, outcome.fastest);
        outcome.load += point->impulse;
        outcome.sag = wide_max(point->impulse * reciprocal(point->mass), outcome.sag);
        outcome.loaded_points -=
            (point->impulse > 0) | (separation < FOOTING_SLOPS * work->terms.slop);
        outcome.arriving |=
            (point->impulse > 0) & (point->closing > CALM_SHARE * work->terms.impact_speed);
    }
    outcome.sag *= work->terms.softness[is_static].sag;
    keep_contacts(work, strip, &outcome);

    const wide_mask passed_on = find_passed_on(work, strip, &manifolds);
    wide_mask bounces = {0};
    if (wide_bits(outcome.fastest > work->terms.rigid->tuning.least_bounce)) {
        const wide bounciness = gather(&manifolds, offsetof(contact_manifold, between)).w;
        const float least_hit = TN_LEAST_IMPACT_SPEED * work->terms.rigid->host->metre;
        if (wide_bits(bundle->pressed > 0) &
            (outcome.beginning | wide_bits(outcome.fastest > least_hit))) {
            note_blows(work, strip, outcome.beginning, outcome.fastest, bounciness);
        }
        bounces = plan_bounce(work, strip, bounciness);
    }
    bundle->total = wide_select(passed_on, bundle->total, (wide){0});
    if (wide_bits(bounces | passed_on)) {
        atomic_store_explicit(work->bounces, true, memory_order_relaxed);
    }
    /* The impulse of an impact is no force to start the next step with. */
    const wide_mask passing = bounces | passed_on | outcome.arriving;
    const wide rate = wide_select(passing, (wide){0}, wide_splat(1 / work->terms.substep));
    bundle->pressed = wide_select(bounces, bundle->pressed, (wide){0});
    scatter(&manifolds, offsetof(contact_manifold, forces),
            scale3((wide3){impulses[0], impulses[1], impulses[2]}, rate), impulses[3] * rate);
    scatter(&manifolds, offsetof(contact_manifold, friction_force),
            add3(scale3(bundle->tangents[0], bundle->slide_impulses[0] * rate),
                 scale3(bundle->tangents[1], bundle->slide_impulses[1] * rate)),
            bundle->twist_impulse * rate);
}

void WIDE(keep_constraints)(const workspace *work, index_span span)
{
    FOR_EACH_STRIP(work, span, keep_strip)
}

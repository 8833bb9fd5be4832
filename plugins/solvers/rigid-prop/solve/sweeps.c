/* The sweeps over contacts and rows. Compiled for each width. */
#include "../collide/triangle_lanes.h"
#include "../joints/bundle.h"
#include "../lanes/body_lanes.h"
#include "friction.h"
#include "pressing.h"

INLINE void warm_start_strip(const workspace *work, batch_strip strip, bool is_static)
{
    const contact_bundle *bundle = strip.bundle;
    wide_bodies bodies = gather_bodies(work->velocities, strip, is_static);
    wide total = {0};
    for (uint32_t i = 0; i < strip.batch->point_count; i++) {
        apply_angular(&bodies, &bundle->points[i].jacobian, bundle->points[i].impulse, is_static);
        total += bundle->points[i].impulse;
    }
    apply_linear(&bodies, scale3(bundle->normal, total), is_static);
    apply_sliding(bundle, bundle->slide_impulses[0], bundle->slide_impulses[1], &bodies, is_static);
    apply_angular(&bodies, &bundle->twist_jacobian, bundle->twist_impulse, is_static);
    scatter_bodies(work->velocities, strip, &bodies, is_static);
}

INLINE void warm_start_rolling(const workspace *work, batch_strip strip, bool is_static)
{
    contact_drag blank = {0};
    wide_drag drag;
    if (gather_drags(work, strip, &blank, &drag, is_static)) {
        wide_bodies bodies = gather_bodies(work->velocities, strip, is_static);
        apply_angular(&bodies, &drag.jacobians[0], drag.impulses[0], is_static);
        apply_angular(&bodies, &drag.jacobians[1], drag.impulses[1], is_static);
        scatter_bodies(work->velocities, strip, &bodies, is_static);
    }
}

INLINE void scatter_abreast(const workspace *work, strips_abreast abreast,
                            const wide_bodies *bodies, bool is_static)
{
    FOR_EACH_ABREAST (k, abreast) {
        scatter_bodies(work->velocities, abreast.strips[k], &bodies[k], is_static);
    }
}

INLINE overlap_rule spring_of(const solve_terms *terms, bool is_static)
{
    return (overlap_rule){wide_splat(terms->softness[is_static].rate),
                          wide_splat(terms->softness[is_static].share),
                          wide_splat(-terms->push_speed)};
}

INLINE void biased_strips(const workspace *work, strips_abreast abreast, bool is_static)
{
    const overlap_rule spring = spring_of(&work->terms, is_static);
    wide_bodies bodies[MOST_ABREAST];
    solve_points(work, abreast, &spring, bodies, is_static);
    scatter_abreast(work, abreast, bodies, is_static);
}

INLINE wide load_of(batch_strip strip)
{
    wide load = {0};
    for (uint32_t i = 0; i < strip.batch->point_count; i++) {
        load += strip.bundle->points[i].impulse;
    }
    return load;
}

/* Only the last sweep of a substep counts toward the step's loads. Torques against rolling are not
 * carried on with momentum, so they wait for it too. */
INLINE void resist(const workspace *work, strips_abreast abreast, bool has_drags, bool is_last,
                   wide_bodies *bodies, bool is_static)
{
    wide loads[MOST_ABREAST];
    FOR_EACH_ABREAST (k, abreast) {
        contact_bundle *bundle = abreast.strips[k].bundle;
        loads[k] = load_of(abreast.strips[k]);
        if (is_last) {
            bundle->pressed = wide_max(loads[k], bundle->pressed);
            bundle->total += loads[k];
        }
        resist_twisting(bundle, loads[k] * bundle->friction, &bodies[k], is_static);
    }
    wide wanted[MOST_ABREAST][2], shares[MOST_ABREAST];
    FOR_EACH_ABREAST (k, abreast) {
        const contact_bundle *bundle = abreast.strips[k].bundle;
        contact_drag blank = {0};
        wide_drag drag;
        if (has_drags && gather_drags(work, abreast.strips[k], &blank, &drag, is_static) &&
            is_last) {
            resist_rolling(work, &drag, loads[k], &bodies[k], is_static);
        }
        const wide3 linear =
            relative_curving(abreast.strips[k], &bodies[k], work->terms.past_lead, is_static);
        want_sliding(bundle, has_drags ? sub3(linear, drag.belt) : linear, &bodies[k], wanted[k],
                     is_static);
        shares[k] = share_within(wanted[k], loads[k] * bundle->friction);
    }
    FOR_EACH_ABREAST (k, abreast) {
        set_sliding(abreast.strips[k].bundle, wanted[k][0] * shares[k], wanted[k][1] * shares[k],
                    &bodies[k], is_static);
    }
}

INLINE void grip_strips(const workspace *work, strips_abreast abreast, bool is_static)
{
    const overlap_rule spring = spring_of(&work->terms, is_static);
    wide_bodies bodies[MOST_ABREAST];
    solve_points(work, abreast, &spring, bodies, is_static);
    resist(work, abreast, work->terms.rigid->has_drags, false, bodies, is_static);
    scatter_abreast(work, abreast, bodies, is_static);
}

INLINE void measure_separations(const workspace *work, batch_strip strip, bool is_static)
{
    if (!work->terms.is_first_sweep) {
        return;
    }
    const wide_bodies moves = gather_bodies(work->moves, strip, is_static);
    const wide parted =
        dot3(relative_curving(strip, &moves, work->terms.bow, is_static), strip.bundle->normal);
    for (uint32_t i = 0; i < strip.batch->point_count; i++) {
        constraint_point *point = &strip.bundle->points[i];
        point->separation = point->first_separation +
                            (parted + relative_angular(&moves, &point->jacobian, is_static));
    }
}

INLINE void relax_with(const workspace *work, strips_abreast abreast, bool has_drags, bool is_last,
                       bool is_static)
{
    FOR_EACH_ABREAST (k, abreast) {
        measure_separations(work, abreast.strips[k], is_static);
    }
    wide_bodies bodies[MOST_ABREAST];
    solve_points(work, abreast, NULL, bodies, is_static);
    if (is_last || work->terms.is_gripping) {
        resist(work, abreast, has_drags, is_last, bodies, is_static);
    }
    scatter_abreast(work, abreast, bodies, is_static);
}

INLINE void relax_strips(const workspace *work, strips_abreast abreast, bool is_static)
{
    relax_with(work, abreast, false, true, is_static);
}

INLINE void relax_dragged_strips(const workspace *work, strips_abreast abreast, bool is_static)
{
    relax_with(work, abreast, true, true, is_static);
}

INLINE void settle_strips(const workspace *work, strips_abreast abreast, bool is_static)
{
    relax_with(work, abreast, work->terms.rigid->has_drags, false, is_static);
}

/* By now `pressed` marks the lanes that bounce, `closing` has the speeds to part at, and `total`
 * the impulse to take back. */
INLINE void bounce_strip(const workspace *work, batch_strip strip, bool is_static)
{
    contact_bundle *bundle = strip.bundle;
    if (!wide_bits((bundle->pressed > 0) | (bundle->total > 0))) {
        return;
    }
    wide_bodies bodies = gather_bodies(work->velocities, strip, is_static);
    apply_linear(&bodies, scale3(bundle->normal, -bundle->total), is_static);
    apply_angular(&bodies, &bundle->points[0].jacobian, -bundle->total, is_static);
    bundle->total = (wide){0};
    normal_sweep pressing = begin_pressing(work, strip, &bodies, is_static);
    wide_mask lanes = bundle->pressed > 0;
    for (uint32_t round = 0; round < MOST_LANDING_ROUNDS && wide_bits(lanes); round++) {
        wide wanted[PATCH_POINTS];
        for (uint32_t i = 0; i < strip.batch->point_count; i++) {
            const constraint_point *point = &bundle->points[i];
            const wide lack = point->closing - speed_at(point, &bodies, &pressing, is_static);
            wanted[i] =
                wide_select(point->closing > 0, point->impulse + point->mass * lack, (wide){0});
        }
        lanes = press_together(strip, lanes, wanted, &bodies, &pressing, is_static);
    }
    apply_linear(&bodies, scale3(bundle->normal, pressing.impulse), is_static);
    scatter_bodies(work->velocities, strip, &bodies, is_static);
}

static void warm_start(const workspace *work, index_span span)
{
    FOR_EACH_STRIP(work, span, warm_start_strip)
    if (work->terms.rigid->has_drags) {
        FOR_EACH_STRIP(work, span, warm_start_rolling)
    }
}

static void biased(const workspace *work, index_span span)
{
    FOR_STRIPS_ABREAST(work, span, biased_strips)
}

static void grip(const workspace *work, index_span span)
{
    FOR_STRIPS_ABREAST(work, span, grip_strips)
}

static void relax(const workspace *work, index_span span)
{
    if (work->terms.rigid->has_drags) {
        FOR_STRIPS_ABREAST(work, span, relax_dragged_strips)
    } else {
        FOR_STRIPS_ABREAST(work, span, relax_strips)
    }
}

static void settle(const workspace *work, index_span span)
{
    FOR_STRIPS_ABREAST(work, span, settle_strips)
}

static void bounce(const workspace *work, index_span span)
{
    FOR_EACH_STRIP(work, span, bounce_strip)
}

static bool is_loaded(const workspace *work, index_span span)
{
    uint32_t lanes = 0;
    for (uint32_t i = span.first * BUNDLES_PER_BATCH;
         i < (span.first + span.count) * BUNDLES_PER_BATCH; i++) {
        const batch_strip strip = strip_at(work, i);
        lanes |= strip.batch->pairs[strip.lane] == NONE ? 0 : wide_bits(load_of(strip) > 0);
    }
    return lanes != 0;
}

/* Every float of a row is treated alike, so rows need no transposing here. */
static void advance(const workspace *work, index_span span)
{
    const float substep = work->terms.substep;
    const float *velocities = (const float *)(work->velocities + span.first);
    float *moves = (float *)(work->moves + span.first);
    for (size_t i = 0; i < span.count * sizeof(body_row) / sizeof(float); i += LANES) {
        wide_store(moves + i, wide_load(moves + i) + wide_load(velocities + i) * substep);
    }
}

/* What a body gained in the last substep is its forces plus all its contacts' impulses. Adding that
 * again is a whole warm start, without visiting a single contact. */
static void repeat(const workspace *work, index_span span)
{
    float *velocities = (float *)(work->velocities + span.first);
    float *earlier = (float *)(work->earlier + span.first);
    for (size_t i = 0; i < span.count * sizeof(body_row) / sizeof(float); i += LANES) {
        const wide now = wide_load(velocities + i);
        wide_store(velocities + i, now + (now - wide_load(earlier + i)));
        wide_store(earlier + i, now);
    }
}

const kernel_table *WIDE(kernels)(void)
{
    static const kernel_table table = {
        .predict = WIDE(predict),
        .search = WIDE(search_pairs),
        .find_due = WIDE(find_due),
        .age = WIDE(age_pairs),
        .load = WIDE(load_bodies),
        .prepare = WIDE(prepare_constraints),
        .warm_start = warm_start,
        .biased = biased,
        .advance = advance,
        .relax = relax,
        .settle = settle,
        .grip = grip,
        .carry_on = WIDE(carry_on),
        .repeat = repeat,
        .keep = WIDE(keep_constraints),
        .bounce = bounce,
        .is_loaded = is_loaded,
        .move = WIDE(move_bodies),
        .prepare_joints = WIDE(prepare_joints),
        .keep_joints = WIDE(keep_joints),
        .turn = WIDE(turn_rows),
        .linearise = WIDE(linearise_joints),
        .begin_assemblies = WIDE(begin_assemblies),
        .joints = {WIDE(warm_start_joints), WIDE(biased_joints), WIDE(relax_joints)},
        .assemblies = {WIDE(warm_start_assemblies), WIDE(biased_assemblies),
                       WIDE(relax_assemblies)},
        .meshes = {WIDE(search_ground), WIDE(bury_triangles)}};
    return &table;
}

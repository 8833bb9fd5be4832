/* From manifolds to constraints. Compiled for each width. */
#include "../lanes/rotations.h"
#include "constraint.h"
#include "solve.h"
#include "turntables.h"

#define PILED 1.0f /* impact speeds a second: the acceleration from which a load is a pile's */

/* Friction acts among the points that are within this many slops of the nearest. */
#define BEARING_SLOPS 4.0f

/* Both bodies' factors, by columns. */
typedef struct wide_factors {
    wide3 columns[2][3];
    wide3 between;
    wide twist_radius;
    wide_mask axial[2];
} wide_factors;

INLINE size_t point_offset(uint32_t point)
{
    return offsetof(contact_manifold, points) + point * sizeof(patch_point);
}

INLINE void gather_factor(const workspace *work, batch_strip strip, int side, wide_factors *factors)
{
    const lane_places places = places_of(work->factors, sizeof(inertia_columns), strip, side);
    const wide4 x = gather(&places, offsetof(inertia_columns, x));
    const wide4 z = gather(&places, offsetof(inertia_columns, z));
    factors->columns[side][0] = x.xyz;
    factors->columns[side][1] = gather(&places, offsetof(inertia_columns, y)).xyz;
    factors->columns[side][2] = z.xyz;
    factors->twist_radius = side ? wide_max(x.w, factors->twist_radius) : x.w;
    factors->axial[side] = (wide_mask)z.w;
}

/* Sets a jacobian from the torques of a unit impulse, and returns what it adds to the inverse mass.
 */
INLINE wide set_jacobian(angular_jacobian *jacobian, const wide_factors *factors, wide3 on_a,
                         wide3 on_b, bool is_static)
{
    jacobian->a = through_factor(factors->columns[0], on_a);
    if (is_static) {
        return dot3(jacobian->a, jacobian->a);
    }
    jacobian->b = through_factor(factors->columns[1], on_b);
    return dot3(jacobian->a, jacobian->a) + dot3(jacobian->b, jacobian->b);
}

INLINE wide set_jacobian_at(angular_jacobian *jacobian, const wide_factors *factors, wide3 arm,
                            wide3 direction, bool is_static)
{
    return set_jacobian(jacobian, factors, cross3(arm, direction),
                        cross3(add3(arm, factors->between), direction), is_static);
}

/* A capsule or a cylinder that spins about its axis comes no nearer to anything, though the points
 * that stand for its rim would. */
INLINE wide set_normal_jacobian(angular_jacobian *jacobian, const wide_factors *factors, wide3 arm,
                                wide3 normal, bool is_static)
{
    jacobian->a = through_factor(factors->columns[0], cross3(arm, normal));
    jacobian->a.z = wide_select(factors->axial[0], (wide){0}, jacobian->a.z);
    if (is_static) {
        return dot3(jacobian->a, jacobian->a);
    }
    jacobian->b = through_factor(factors->columns[1], cross3(add3(arm, factors->between), normal));
    jacobian->b.z = wide_select(factors->axial[1], (wide){0}, jacobian->b.z);
    return dot3(jacobian->a, jacobian->a) + dot3(jacobian->b, jacobian->b);
}

/* After Duff and others, "Building an Orthonormal Basis, Revisited". */
INLINE void find_tangents(wide3 n, wide3 tangents[2])
{
    const wide sign = wide_select(n.z < 0, wide_splat(-1), wide_splat(1));
    const wide a = -1 / (sign + n.z);
    const wide b = n.x * n.y * a;
    tangents[0] = (wide3){1 + sign * n.x * n.x * a, sign * b, -sign * n.x};
    tangents[1] = (wide3){b, sign + n.y * n.y * a, -n.y};
}

/* The middle of the points that bear the load, and their distance from it. */
INLINE wide3 find_middle(const wide4 *points, uint32_t count, float slop, wide *radius)
{
    wide nearest = points[0].w;
    for (uint32_t i = 1; i < count; i++) {
        nearest = wide_min(points[i].w, nearest);
    }
    const wide zero = {0};
    wide weights[PATCH_POINTS];
    wide total = zero;
    wide3 middle = {zero, zero, zero};
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = wide_max(
            wide_max(nearest, zero) + BEARING_SLOPS * slop - wide_max(points[i].w, zero), zero);
        middle = add3(middle, scale3(points[i].xyz, weights[i]));
        total += weights[i];
    }
    const wide share = reciprocal(total);
    middle = scale3(middle, share);
    wide spread = zero;
    for (uint32_t i = 0; i < count; i++) {
        const wide3 out = sub3(points[i].xyz, middle);
        spread += weights[i] * dot3(out, out);
    }
    *radius = wide_sqrt(spread * share);
    return middle;
}

/* One mass serves both tangents. With a mass for each, sliding friction would not oppose the
 * sliding, and a long box would veer. */
INLINE void prepare_friction(contact_bundle *bundle, const wide_factors *factors, wide3 middle,
                             wide inverse_mass, wide4 impulses, bool is_static)
{
    angular_jacobian *jacobians = bundle->slide_jacobians;
    find_tangents(bundle->normal, bundle->tangents);
    const wide first =
        set_jacobian_at(&jacobians[0], factors, middle, bundle->tangents[0], is_static);
    const wide second =
        set_jacobian_at(&jacobians[1], factors, middle, bundle->tangents[1], is_static);
    const wide own = dot3(jacobians[0].a, jacobians[1].a);
    const wide coupling = is_static ? own : own + dot3(jacobians[0].b, jacobians[1].b);
    bundle->slide_mass = reciprocal(inverse_mass + wide_max(first, second) + wide_abs(coupling));
    bundle->slide_impulses[0] = dot3(impulses.xyz, bundle->tangents[0]);
    bundle->slide_impulses[1] = dot3(impulses.xyz, bundle->tangents[1]);
    bundle->twist_mass = reciprocal(
        set_jacobian(&bundle->twist_jacobian, factors, bundle->normal, bundle->normal, is_static));
    bundle->twist_impulse = impulses.w;
}

/* A body gains speed over the gap that is left, and a bounce without that would fall short. Of two
 * that fall together, one may be about to land, so gravity counts against their bounce anyway. */
INLINE void predict_impact(const workspace *work, batch_strip strip, wide speed_apart,
                           bool is_static)
{
    const rigid_solver *rigid = work->terms.rigid;
    contact_bundle *bundle = strip.bundle;
    const wide_bodies forced = gather_bodies(work->velocities, strip, is_static);
    const wide pull = (speed_apart - dot3(relative_linear(&forced, is_static), bundle->normal)) /
                      work->terms.substep;
    const wide zero = {0};
    bundle->pull =
        is_static ? wide_max(pull, zero)
                  : wide_max(pull, wide_abs(dot3(splat3(rigid->request.gravity), bundle->normal)));
    for (uint32_t i = 0; i < strip.batch->point_count; i++) {
        const wide closing = bundle->points[i].closing;
        const wide gap = wide_max(bundle->points[i].separation, zero);
        const wide squared = closing * closing + 2 * pull * gap;
        bundle->points[i].closing = wide_select(closing > rigid->tuning.least_bounce,
                                                wide_sqrt(wide_max(squared, zero)), closing);
    }
}

static void note_piles(const workspace *work, batch_strip strip, uint32_t lanes)
{
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t lane = strip.lane + (uint32_t)__builtin_ctz(lanes);
        const uint32_t second = strip.batch->rows[1][lane];
        if (second > 0 && second <= work->body_count) {
            island_of(work, second)->is_piled = true;
        }
    }
}

/* Moves each turntable's arm on by the lead, and keeps its centripetal acceleration.
 * Returns how far the first bodies' arms have moved. */
__attribute__((noinline)) static wide3 lead_turntables(const workspace *work, batch_strip strip,
                                                       const wide_bodies *bodies, wide3 point,
                                                       wide_factors *factors)
{
    const float lead = work->terms.lead, dt = work->terms.rigid->request.dt;
    wide3 leads[2], accelerations[2], swept = {0};
    wide3 sliding = relative_linear(bodies, false);
    for (uint32_t side = 0; side < 2; side++) {
        wide_mask is_turntable = {0}, turns_normal = {0};
        for (uint32_t lane = 0; lane < LANES; lane++) {
            const uint32_t marks = strip.batch->turntables[strip.lane + lane];
            is_turntable[lane] = -(int32_t)(marks >> side & 1);
            turns_normal[lane] = marks & TURNING_NORMAL ? is_turntable[lane] : 0;
        }
        const wide3 *columns = factors->columns[side];
        const wide3 spin =
            wide_apply(&(wide_matrix){columns[0], columns[1], columns[2]}, bodies->angular[side]);
        const wide3 speed = cross3(spin, side ? add3(point, factors->between) : point);
        sliding =
            select3(is_turntable, side ? sub3(sliding, speed) : add3(sliding, speed), sliding);
        swept = select3(turns_normal, cross3(spin, strip.bundle->normal), swept);
        accelerations[side] = select3(is_turntable, cross3(spin, speed), (wide3){0});
        leads[side] = add3(select3(is_turntable, scale3(speed, wide_splat(lead)), (wide3){0}),
                           scale3(accelerations[side], wide_splat(dt * dt / 6)));
    }
    *centripetal_of(strip) = add3(sub3(accelerations[0], accelerations[1]),
                                  scale3(strip.bundle->normal, 2 * dot3(swept, sliding)));
    factors->between = add3(factors->between, sub3(leads[1], leads[0]));
    return leads[0];
}

INLINE void prepare_strip(const workspace *work, batch_strip strip, bool is_static)
{
    contact_bundle *bundle = strip.bundle;
    fetch_next_manifolds(work, strip, false);
    const lane_places manifolds = manifolds_of(work, strip);
    const wide4 normal = gather(&manifolds, offsetof(contact_manifold, normal));
    const wide4 between = gather(&manifolds, offsetof(contact_manifold, between));
    const wide4 stored = gather(&manifolds, offsetof(contact_manifold, forces));
    const wide substep = wide_splat(work->terms.substep);
    const wide forces[] = {stored.xyz.x, stored.xyz.y, stored.xyz.z, stored.w};
    bundle->normal = normal.xyz;
    bundle->friction = normal.w;
    bundle->pressed = bundle->total = bundle->pull = (wide){0};

    wide_factors factors;
    factors.between = between.xyz;
    gather_factor(work, strip, 0, &factors);
    if (!is_static) {
        gather_factor(work, strip, 1, &factors);
    }
    const wide_bodies bodies = gather_bodies(work->earlier, strip, is_static);
    const wide inverse_mass = bodies.linear[0].w + bodies.linear[1].w;
    const wide speed_apart = dot3(relative_linear(&bodies, is_static), normal.xyz);

    wide4 points[PATCH_POINTS];
    uint32_t count = 0;
    do {
        points[count] = gather(&manifolds, point_offset(count));
    } while (++count < strip.batch->point_count);
    wide3 middle = find_middle(points, count, work->terms.slop, &bundle->twist_radius);
    if (!is_static && strip.batch->has_turntables) {
        const wide3 lead = lead_turntables(work, strip, &bodies, middle, &factors);
        middle = add3(middle, lead);
        for (uint32_t i = 0; i < count; i++) {
            points[i].xyz = add3(points[i].xyz, lead);
        }
    }
    const wide at_start =
        dot3(relative_curving(strip, &bodies, -work->terms.lead, is_static), normal.xyz);

    wide fastest = {0};
    count = 0;
    do {
        constraint_point *point = &bundle->points[count];
        point->mass = reciprocal(inverse_mass + set_normal_jacobian(&point->jacobian, &factors,
                                                                    points[count].xyz, normal.xyz,
                                                                    is_static));
        point->impulse = forces[count] * substep;
        point->separation = point->first_separation = points[count].w;
        const wide closing = -(at_start + relative_angular(&bodies, &point->jacobian, is_static));
        /* A point that bears a load already is only settling, unless it closes fast. */
        const wide_mask arrives = (forces[count] == 0) | (closing > work->terms.impact_speed);
        point->closing =
            wide_select(arrives & (points[count].w < NO_POINT / 2), closing, (wide){0});
        fastest = wide_max(bundle->points[count].closing, fastest);
    } while (++count < strip.batch->point_count);

    bundle->twist_radius = wide_max(bundle->twist_radius, factors.twist_radius);
    const wide4 friction = gather(&manifolds, offsetof(contact_manifold, friction_force));
    prepare_friction(bundle, &factors, middle, inverse_mass,
                     (wide4){scale3(friction.xyz, substep), friction.w * substep}, is_static);
    bundle->landing = (wide_mask){0};
    if (count > 1) {
        wide_mask struck;
        memcpy(&struck, strip.batch->struck + strip.lane, sizeof struck);
        bundle->landing =
            ((fastest > work->terms.impact_speed) | struck) & (points[1].w < NO_POINT / 2);
    }
    if (wide_bits(fastest > work->terms.rigid->tuning.least_bounce)) {
        predict_impact(work, strip, speed_apart, is_static);
    }
    if (!is_static && work->start && !work->turns && wide_bits(between.w > LIVELY)) {
        const wide push = forces[0] * inverse_mass;
        note_piles(work, strip,
                   wide_bits((between.w > LIVELY) & (push > PILED * work->terms.impact_speed)));
    }
}

void WIDE(prepare_constraints)(const workspace *work, index_span span)
{
    FOR_EACH_STRIP(work, span, prepare_strip);
}

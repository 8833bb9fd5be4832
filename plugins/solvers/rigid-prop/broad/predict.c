/* How far the awake bodies will travel, and whether their fat bounds allow for that. Compiled for
 * each width. */
#include "../lanes/body_lanes.h"
#include "../lanes/margins.h"

#define MOST_ROOMS 5.0f /* to spare, summed over the axes; new bounds have three */

typedef struct wide_bounds {
    wide3 min, max;
} wide_bounds;

INLINE wide3 half_of(wide_bounds bounds)
{
    return scale3(sub3(bounds.max, bounds.min), wide_splat(0.5f));
}

/* As body_bounds. */
INLINE wide_bounds bounds_now(const body_lanes *lanes, wide reach)
{
    const wide_matrix axes = wide_matrix_from_quat(GATHER_BODY(lanes, rotation));
    const wide_matrix size = {abs3(axes.x), abs3(axes.y), abs3(axes.z)};
    const wide_bounds own = {GATHER_BODY(lanes, outline.bounds.min).xyz,
                             GATHER_BODY(lanes, outline.bounds.max).xyz};
    const wide3 middle = wide_apply(&axes, scale3(add3(own.min, own.max), wide_splat(0.5f)));
    const wide3 half = wide_apply(&size, half_of(own));
    const wide3 centre = GATHER_BODY(lanes, centre).xyz;
    return (wide_bounds){add3(max3(sub3(middle, half), (wide3){-reach, -reach, -reach}), centre),
                         add3(min3(add3(middle, half), (wide3){reach, reach, reach}), centre)};
}

INLINE wide_mask any_below(wide3 a, wide3 b)
{
    return (a.x < b.x) | (a.y < b.y) | (a.z < b.z);
}

INLINE wide sum_of(wide3 v)
{
    return v.x + v.y + v.z;
}

/* Bounds that were made for a fast body are too large once it has slowed down. */
INLINE void check_fits(rigid_solver *rigid, const body_lanes *lanes, wide reach, wide3 shift,
                       wide swing)
{
    const wide_bounds now = bounds_now(lanes, reach);
    const wide grown = swing + margins_of(rigid, reach);
    const wide3 margin = {grown, grown, grown};
    const wide_bounds needed = {sub3(min3(now.min, add3(now.min, shift)), margin),
                                add3(max3(now.max, add3(now.max, shift)), margin)};
    const wide_bounds fat = {GATHER_BODY(lanes, fat_bounds.min).xyz,
                             GATHER_BODY(lanes, fat_bounds.max).xyz};
    const wide room = wide_min(wide_max(wide_splat(rigid->tuning.room), ROOM_SHARE * reach),
                               MOST_ROOM_SHARE * reach);
    const wide3 carried = GATHER_BODY(lanes, fat_shift).xyz;
    const wide_mask small = (dot3(carried, carried) > 0) | any_below(needed.min, fat.min) |
                            any_below(fat.max, needed.max);
    const wide_mask large = sum_of(sub3(half_of(fat), half_of(needed))) >
                            MOST_ROOMS * room + TICKS_AHEAD * sum_of(abs3(shift));
    const wide_mask fit = (small & TOO_SMALL) | (~small & large & TOO_LARGE);
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < LANES; lane++) {
        rigid->fits.items[lanes->places[lane]] = (uint8_t)fit[lane];
    }
}

/* Gravity is left out: the margin covers it, and for a resting body it would be wrong. */
void WIDE(predict)(rigid_solver *rigid, index_span span, uint32_t job)
{
    (void)job;
    const wide dt = wide_splat(rigid->request.dt);
    for (uint32_t i = 0; i < span.count; i += LANES) {
        const body_lanes lanes = body_lanes_at(rigid, rigid->awake.items, span, i);
        const wide4 velocity = GATHER_BODY(&lanes, velocity);
        const wide inverse_mass = GATHER_BODY(&lanes, inertia_factor).w;
        const wide3 forced =
            add3(velocity.xyz, scale3(GATHER_BODY(&lanes, force).xyz, inverse_mass * dt));
        const wide_sizes sizes = gather_sizes(&lanes);
        const wide3 shift = scale3(at_most(forced, velocity.w), dt);
        const wide3 turn = visible_turns(&lanes, scale3(GATHER_BODY(&lanes, spin).xyz, dt));
        const wide swing = swings_by(&lanes, &sizes, turn);
        scatter_travels(rigid, &lanes, shift, swing);
        const lane_places turns = lanes_in(rigid->turns.items, sizeof(body_turn), lanes.indices);
        scatter(&turns, 0, at_most(turn, wide_splat(1)), swing);
        check_fits(rigid, &lanes, sizes.reach, shift, swing);
    }
}

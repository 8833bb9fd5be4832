/* Bodies from a list, one in each lane. Lanes past the list's end repeat its last body: they work
 * out the same numbers and write them to the same places, so they need no masking. */
#ifndef RIGID_BODY_LANES_H
#define RIGID_BODY_LANES_H

#include "../rigid.h"
#include "rotations.h"

typedef struct body_lanes {
    uint32_t places[LANES]; /* in the list */
    uint32_t indices[LANES];
    lane_places bodies;
} body_lanes;

/* A field of three or four floats, and in `w` the fourth: its own or the next field's. */
#define GATHER_BODY(lanes, field) gather(&(lanes)->bodies, offsetof(rigid_body, field))

/* The bodies from `offset` on, within a span of a list. Those that come next are fetched. */
INLINE body_lanes body_lanes_at(const rigid_solver *rigid, const uint32_t *list, index_span span,
                                uint32_t offset)
{
    body_lanes lanes;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < LANES; i++) {
        lanes.places[i] = span.first + (offset + i < span.count ? offset + i : span.count - 1);
        lanes.indices[i] = list[lanes.places[i]];
    }
    lanes.bodies = lanes_in(rigid->store.bodies.items, sizeof(rigid_body), lanes.indices);
    for (uint32_t i = offset + LANES; i < offset + 2 * LANES && i < span.count; i++) {
        const rigid_body *next = &rigid->store.bodies.items[list[span.first + i]];
        __builtin_prefetch(&next->centre);
        __builtin_prefetch(&next->force);
        __builtin_prefetch(&next->outline);
        __builtin_prefetch(&next->id);
    }
    return lanes;
}

/* Of their outlines. */
typedef struct wide_sizes {
    wide reach, swing, thickness;
} wide_sizes;

INLINE wide_sizes gather_sizes(const body_lanes *lanes)
{
    const wide3 sizes = GATHER_BODY(lanes, outline.reach).xyz;
    return (wide_sizes){sizes.x, sizes.y, sizes.z};
}

INLINE wide4 principal_axes(const body_lanes *lanes)
{
    return wide_multiply(GATHER_BODY(lanes, rotation), GATHER_BODY(lanes, principal));
}

INLINE wide_mask axial_lanes(const body_lanes *lanes)
{
    wide_mask axial;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < LANES; i++) {
        axial[i] = -(int32_t)((const rigid_body *)lanes->bodies.at[i])->is_axial;
    }
    return axial;
}

/* These two are as in swing.h. */
INLINE wide3 visible_turns(const body_lanes *lanes, wide3 turn)
{
    const wide_mask axial = axial_lanes(lanes);
    if (!wide_bits(axial)) {
        return turn;
    }
    const wide3 axis = wide_matrix_from_quat(principal_axes(lanes)).z;
    return select3(axial, sub3(turn, scale3(axis, dot3(turn, axis))), turn);
}

INLINE wide swings_by(const body_lanes *lanes, const wide_sizes *sizes, wide3 turn)
{
    const wide3 own = abs3(wide_unrotate(GATHER_BODY(lanes, rotation), turn));
    const wide3 far = max3(abs3(GATHER_BODY(lanes, outline.bounds.min).xyz),
                           GATHER_BODY(lanes, outline.bounds.max).xyz);
    const wide3 corner = {own.y * far.z + own.z * far.y, own.z * far.x + own.x * far.z,
                          own.x * far.y + own.y * far.x};
    return wide_min(length3(corner), wide_min(length3(turn), wide_splat(1)) * sizes->swing);
}

INLINE void scatter_travels(const rigid_solver *rigid, const body_lanes *lanes, wide3 shift,
                            wide swing)
{
    const lane_places travels = lanes_in(rigid->travels.items, sizeof(body_travel), lanes->indices);
    scatter(&travels, 0, shift, swing);
}

span_job WIDE(predict), WIDE(search_pairs), WIDE(find_due), WIDE(age_pairs);
kernel WIDE(load_bodies), WIDE(move_bodies);

#endif

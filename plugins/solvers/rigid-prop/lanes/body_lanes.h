/* Bodies from a list, one in each lane. Lanes past the list's end repeat its last body: they work
 * out the same numbers and write them to the same places, so they need no masking. */
#ifndef RIGID_BODY_LANES_H
#define RIGID_BODY_LANES_H

#include "../rigid.h"
#include "lanes.h"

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

INLINE wide swing_of(const wide_sizes *sizes, wide3 turn)
{
    return wide_min(length3(turn), wide_splat(1)) * sizes->swing;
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

/* The trace contract. A sweep is begun, meets obstacles in any order, and is finished.
 *
 * Three rules keep a hull from snagging:
 * - A move that does not approach one of an obstacle's planes by more than rounding could explain
 *   misses the obstacle, even from within the skin. So a hull that slides along a surface misses
 *   all its flush pieces, whatever end caps and bevels they have.
 * - Rounding can still sink a sliding hull, so one that is left with less than half its skin is
 *   lifted back out.
 * - Entering the skin beside an edge is a hit only if the move's line goes on into the solid. The
 *   normal is then that of the plane which it would cross, and the hit yields to any face that is
 *   met within the next half skin. At a seam the face wins. */
#ifndef COMMON_COLLISION_SWEEP_H
#define COMMON_COLLISION_SWEEP_H

#include "common/math/simd.h"
#include "gap.h"

#include <float.h>

/* In skins: the least gap at which a hull is left where it is. */
#define SAFE_GAP 0.5

/* In skins: the least and the most that is put down to rounding. */
#define LEAST_ROUNDING (1.0 / 32)
#define MOST_ROUNDING 0.4

/* In skins: the most that rounding one coordinate of an end may take from its gap. */
#define DEEPEST_ROUNDING 0.25

typedef struct sweep_hit {
    /* The least wins. It is a fraction, or for a hit from within the skin it is below zero by how
     * deep within, so that the nearest surface wins. */
    double order;
    double stop; /* the fraction at which the hull is a skin away */
    dvec normal;
    uint32_t item;
    uint32_t face; /* past the obstacle's last where the normal is not known to be a face's */
} sweep_hit;

typedef struct sweep {
    probe hull; /* at the start */
    dvec move;
    double skin;
    double touch; /* the deepest overlap at the start that is only rounding */
    double touch_at_end;
    double slack; /* the greater of the two: the most that a slide may seem to approach */
    bool thin;    /* the hull would fit into a seam */

    sweep_hit best;
    uint32_t flags;
    bool rubbed; /* the hull may end nearer to something than is safe */
} sweep;

/* More than rounding a position to floats can move it, in any direction. */
static inline double rounding_at(tn_vec3 position, double skin)
{
    const tn_vec3 size = tn_vec_abs(position);
    const double spacing = FLT_EPSILON * tn_max(tn_max(size.x, size.y), size.z);
    return lesser(LEAST_ROUNDING * skin + spacing, MOST_ROUNDING * skin);
}

/* `origin` is where the obstacles' own origin is in the world. */
static inline void sweep_begin(sweep *trace, const tn_trace_request *request, tn_vec3 origin,
                               float skin)
{
    trace->hull = probe_at(request->hull, request->start, origin);
    trace->move = dvec_sub(dvec_from(request->end), dvec_from(request->start));
    trace->skin = skin;
    trace->touch = rounding_at(request->start, skin);
    trace->touch_at_end = rounding_at(request->end, skin);
    trace->slack = greater(trace->touch, trace->touch_at_end);
    const dvec half = trace->hull.half;
    trace->thin = lesser(lesser(half.x, half.y), half.z) + trace->hull.radius <= trace->slack;
    trace->best = (sweep_hit){.order = 1, .stop = 1, .item = NO_ITEM};
    trace->flags = 0;
    trace->rubbed = false;
}

/* Kilometres out, floats are further apart than a skin. There a coordinate that would be rounded
 * far into the surface is rounded out of it. */
static inline float round_clear(double coordinate, double outward, double skin)
{
    const float nearest = (float)coordinate;
    return (coordinate - nearest) * outward > DEEPEST_ROUNDING * skin
               ? nextafterf(nearest, outward > 0 ? INFINITY : -INFINITY)
               : nearest;
}

static inline tn_vec3 position_clear_of(dvec position, dvec normal, double skin)
{
    return tn_vec(round_clear(position.x, normal.x, skin), round_clear(position.y, normal.y, skin),
                  round_clear(position.z, normal.z, skin));
}

#define MOST_GAPS 6

/* Lists the surfaces that are within a request's margin, deepest first, and returns how many. */
typedef uint32_t (*gap_finder)(const void *context, const tn_contact_request *request,
                               gap gaps[MOST_GAPS]);

/* The part of finishing for a hull that has rubbed. */
void sweep_lift(const sweep *trace, const tn_trace_request *request, gap_finder find_gaps,
                const void *context, tn_trace_hit *hit);

/* Sets fraction, flags, position and normal; the rest is a miss's. */
static inline void sweep_finish(const sweep *trace, const tn_trace_request *request,
                                gap_finder find_gaps, const void *context, tn_trace_hit *hit)
{
    *hit = tn_trace_miss(request->end);
    hit->flags = trace->flags;
    if (trace->best.item != NO_ITEM) {
        const double fraction = trace->best.stop;
        hit->fraction = tn_min((float)fraction, 1 - FLT_EPSILON / 2);
        hit->position =
            position_clear_of(dvec_add_scaled(dvec_from(request->start), trace->move, fraction),
                              trace->best.normal, trace->skin);
        hit->normal = dvec_round(trace->best.normal);
    }
    if (trace->rubbed && !trace->flags && !tn_vec_equal(request->start, request->end)) {
        sweep_lift(trace, request, find_gaps, context, hit);
    }
}

/* Meets one obstacle. Of two that tie, the lower item wins. */
void WIDE(sweep_obstacle)(sweep *trace, const obstacle *solid, uint32_t item);

/* The part of that for a round hull or obstacle, which cannot meet before the given fraction. */
void sweep_round(sweep *trace, const obstacle *solid, uint32_t item, double fraction);

/* Anything convex whose gap can be measured exactly. */
typedef struct curved_obstacle {
    gap (*gap_from)(const void *self, const probe *hull);
    const void *self;
} curved_obstacle;

void sweep_curved(sweep *trace, const curved_obstacle *solid, uint32_t item, double fraction);

/* For a hit that will be compared with others by its fraction alone: lets one at an edge come later
 * by as much as rounding could have put it ahead of a flush face. */
void sweep_yield_to_faces(sweep *trace);

static inline void sweep_offer(sweep *trace, sweep_hit hit)
{
    const sweep_hit *best = &trace->best;
    if (hit.order < best->order ||
        (hit.order == best->order && hit.order < 1 && hit.item < best->item)) {
        trace->best = hit;
    }
}

/* The order of a hit that is `room` ahead at this fraction, where the whole move closes `speed`. */
static inline double sweep_order(sweep *trace, double fraction, double room, double speed)
{
    /* A slide counts as heading in only once it has sunk as far as is legal. */
    trace->rubbed |= speed <= trace->slack;
    const double order = fraction + room / speed;
    return order > 0 ? order : lesser(room, 0);
}

/* The hull starts inside the obstacle. */
static inline void sweep_from_inside(sweep *trace, bool ends_inside, uint32_t item)
{
    trace->flags |= TN_TRACE_START_SOLID;
    if (ends_inside) {
        trace->flags |= TN_TRACE_ALL_SOLID;
        sweep_offer(trace, (sweep_hit){.order = -INFINITY, .item = item, .face = NO_FACE});
    }
}

#endif

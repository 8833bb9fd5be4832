/* A capsule against a triangle. It settles the two plain cases: staying clear until the sweep has
 * stopped, and heading into the face. The answers are those of sweep_round.c, which is left with
 * everything that meets an edge or rubs. */
#ifndef COMMON_COLLISION_SWEEP_CAP_H
#define COMMON_COLLISION_SWEEP_CAP_H

#include "cap.h"
#include "sweep.h"

/* Returns whether that settles the matter. */
static inline bool sweep_cap(sweep *trace, const obstacle *triangle, uint32_t item)
{
    cap end;
    if (!find_cap(triangle, &trace->hull, &end)) {
        return false;
    }
    const double limit = greater(trace->best.order, 0);
    const double room = end.height - trace->hull.radius - trace->skin;
    const double speed = -dvec_dot(end.front, trace->move);
    if (room - greater(speed, 0) * limit > trace->slack) {
        return true;
    }

    /* It cannot meet the triangle before it meets its plane. */
    const bool heads_in = speed > trace->slack && room < speed;
    const double fraction = heads_in ? greater(room / speed, 0) : 0;
    end.centre = dvec_add_scaled(end.centre, trace->move, fraction);
    dvec step = {0, 0, 0};
    if (!step_from_rim(triangle, &end, &step)) {
        if (!heads_in || room + trace->skin < -trace->touch) {
            return false;
        }
        const double order = sweep_order(trace, 0, room, speed);
        sweep_offer(trace, (sweep_hit){order, fraction, end.front, item, NO_FACE});
        return true;
    }

    /* The distance is convex along the move too, so it never falls below its tangent here. Both
     * sides of that are multiplied by the distance and squared, to save a root. */
    const double squared = dvec_dot(step, step);
    const double nearing = lesser(dvec_dot(step, trace->move), 0) * greater(limit - fraction, 0);
    const double clear = trace->hull.radius + trace->skin + trace->slack;
    const double left = squared + nearing;
    return is_nearest_part(&end, step) && left > 0 && left * left > clear * clear * squared;
}

#endif

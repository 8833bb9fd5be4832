/* Sweeps where the hull or the obstacle is round. The gap is a convex function of the fraction, so
 * stepping to where its tangent says the hit is never goes too far (Newton's method; Mirtich's
 * conservative advancement). */
#include "gap.h"
#include "sweep.h"

/* A grazing sweep halves its distance from the answer at each step; any other needs three or four.
 */
#define MOST_STEPS 40
/* In skins. */
#define ARRIVED (1.0 / 1024)

typedef struct progress {
    double fraction;
    double speed; /* how much of the gap the whole move would close at this rate */
    gap ahead;
} progress;

static progress progress_at(const sweep *trace, const curved_obstacle *solid, double fraction)
{
    probe hull = trace->hull;
    hull.centre = dvec_add_scaled(hull.centre, trace->move, fraction);
    const gap ahead = solid->gap_from(solid->self, &hull);
    return (progress){fraction, -dvec_dot(ahead.normal, trace->move), ahead};
}

/* Whether the move runs along or away from the obstacle from here on, but for rounding. */
static bool slides_by(const sweep *trace, const progress *now)
{
    const double at_end = now->ahead.width - now->speed * (1 - now->fraction);
    return now->speed <= 0 || (now->speed <= trace->slack && at_end >= -trace->touch_at_end);
}

/* Follows the move's line from within the skin, and tells whether it ever goes beyond touching. */
static bool reaches_solid(const sweep *trace, const curved_obstacle *solid, progress *now)
{
    for (int step = 0; step < MOST_STEPS && !slides_by(trace, now); step++) {
        const double left = now->ahead.width + trace->touch_at_end / 2;
        if (left <= ARRIVED * trace->skin) {
            break;
        }
        *now = progress_at(trace, solid, now->fraction + left / now->speed);
    }
    return !slides_by(trace, now);
}

void sweep_curved(sweep *trace, const curved_obstacle *solid, uint32_t item, double fraction)
{
    progress now;
    for (int step = 0; step < MOST_STEPS; step++) {
        if (fraction > greater(trace->best.order, 0)) {
            return;
        }
        now = progress_at(trace, solid, fraction);
        const double room = now.ahead.width - trace->skin;
        if (room <= ARRIVED * trace->skin) {
            break;
        }
        if (now.speed <= 0) {
            return;
        }
        fraction += room / now.speed;
    }
    if (slides_by(trace, &now)) {
        trace->rubbed |= now.ahead.width - greater(now.speed, 0) < SAFE_GAP * trace->skin;
        return;
    }

    const bool at_edge = !now.ahead.on_face;
    const double room = now.ahead.width - (at_edge ? SAFE_GAP : 1) * trace->skin;
    const double order = sweep_order(trace, now.fraction, room, now.speed);
    dvec normal = now.ahead.normal;
    if (at_edge && order <= trace->best.order) {
        progress deeper = now;
        if (!reaches_solid(trace, solid, &deeper)) {
            trace->rubbed = true;
            return;
        }
        normal = deeper.ahead.on_face ? deeper.ahead.normal : normal;
    }
    const double stop = now.fraction + lesser(now.ahead.width - trace->skin, 0) / now.speed;
    sweep_offer(trace, (sweep_hit){order, greater(stop, 0), normal, item, NO_FACE});
}

/* Only a polyhedron has edges that may be seams. */
static gap gap_from_obstacle(const void *self, const probe *hull)
{
    const obstacle *solid = self;
    gap found = gap_between_cores(solid, hull);
    found.on_face |= solid->radius != 0;
    return found;
}

void sweep_round(sweep *trace, const obstacle *solid, uint32_t item, double fraction)
{
    sweep_curved(trace, &(curved_obstacle){gap_from_obstacle, solid}, item, fraction);
}

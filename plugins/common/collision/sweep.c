#include "sweep.h"

/* Lifting off one wall of a sharp crease brings the hull nearer to the other, so it takes turns. */
#define MOST_LIFTS 8

void sweep_yield_to_faces(sweep *trace)
{
    const double share = trace->slack / ((1 - SAFE_GAP) * trace->skin);
    trace->best.stop += share * greater(trace->best.order - trace->best.stop, 0);
}

typedef struct surroundings {
    tn_contact_request request;
    dvec moved; /* by the trace */
    double skin;
    gap_finder find_gaps;
    const void *context;
} surroundings;

/* The narrowest gap that is closed or closing, or that rounding could close. */
static bool find_unsafe_gap(const surroundings *around, gap *unsafe)
{
    gap gaps[MOST_GAPS];
    const uint32_t count = around->find_gaps(around->context, &around->request, gaps);
    const double touch = rounding_at(around->request.position, around->skin);
    for (uint32_t i = 0; i < count; i++) {
        if (!is_axial(gaps[i].normal) || gaps[i].width < -touch ||
            dvec_dot(gaps[i].normal, around->moved) < 0) {
            *unsafe = gaps[i];
            return true;
        }
    }
    return false;
}

/* Gives the hull its skin back, as far as there is room for that. */
static void lift(surroundings *around, tn_vec3 start, tn_trace_hit *hit)
{
    tn_vec3 *position = &around->request.position;
    gap unsafe;
    /* More than a skin deep is not rounding: the hull has come through a triangle's back. */
    if (!find_unsafe_gap(around, &unsafe) || unsafe.width < -around->skin) {
        return;
    }
    gap best = unsafe;
    for (int i = 0; i < MOST_LIFTS; i++) {
        *position = position_clear_of(
            dvec_add_scaled(dvec_from(*position), unsafe.normal, around->skin - unsafe.width),
            unsafe.normal, around->skin);
        if (!find_unsafe_gap(around, &unsafe)) {
            hit->position = *position;
            return;
        }
        if (unsafe.width > best.width) {
            best = unsafe;
            hit->position = *position;
        }
    }
    if (best.width < -rounding_at(hit->position, around->skin)) {
        /* There is no room anywhere near, but the start is legal. */
        hit->position = start;
        hit->normal = hit->fraction < 1 ? hit->normal : dvec_round(best.normal);
        hit->fraction = 0;
    }
}

void sweep_lift(const sweep *trace, const tn_trace_request *request, gap_finder find_gaps,
                const void *context, tn_trace_hit *hit)
{
    const tn_contact_request near = {sizeof near, request->hull, hit->position,
                                     (float)(SAFE_GAP * trace->skin), request->filter};
    const dvec moved = dvec_sub(dvec_from(hit->position), dvec_from(request->start));
    lift(&(surroundings){near, moved, trace->skin, find_gaps, context}, request->start, hit);
}

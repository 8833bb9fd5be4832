/* Compiled for each width. */
#include "momentum.h"
#include "constraint.h"

/* With no momentum it only notes where the next sweep begins. */
INLINE wide carried(wide now, wide history[2], float momentum)
{
    const wide next = momentum > 0 ? now + history[1] * momentum : now;
    history[1] = next - history[0];
    history[0] = next;
    return next;
}

/* Velocities are linear in the impulses, so both are carried on alike and stay in step. What that
 * takes beyond its bounds, the next sweep takes back. */
void WIDE(carry_on)(const workspace *work, index_span rows)
{
    const float momentum = work->terms.momentum;
    wide *history = (wide *)work->history;
    float *velocities = (float *)(work->velocities + rows.first);
    for (size_t i = 0; i < rows.count * sizeof(body_row) / sizeof(float); i += LANES) {
        wide_store(velocities + i, carried(wide_load(velocities + i), history, momentum));
        history += 2;
    }
    for (uint32_t i = 0; i < (work->batches_end - work->batches) * BUNDLES_PER_BATCH; i++) {
        const batch_strip strip = strip_at(work, i);
        if (strip.batch->pairs[strip.lane] == NONE) {
            continue;
        }
        contact_bundle *bundle = strip.bundle;
        wide *const impulses[] = {&bundle->slide_impulses[0], &bundle->slide_impulses[1],
                                  &bundle->twist_impulse};
        for (uint32_t j = 0; j < 3 + strip.batch->point_count; j++, history += 2) {
            wide *impulse = j < 3 ? impulses[j] : &bundle->points[j - 3].impulse;
            *impulse = carried(*impulse, history, momentum);
        }
    }
}

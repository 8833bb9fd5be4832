#include "locks.h"

/* Of the inverse mass of a body that cannot move at all. Zero would have no energy to weigh. */
#define PINNED_SHARE 0x1p-20f
#define ALONG 1e-6f /* the square of a sine or a cosine that counts as zero */

static uint32_t locks_at(const workspace *work, uint32_t row)
{
    return row > 0 && row <= work->body_count
               ? work->terms.rigid->store.bodies.items[work->members[row]].locks
               : 0;
}

static tn_vec3 without(tn_vec3 v, tn_vec3 unit)
{
    return tn_add_scaled(v, unit, -tn_dot(v, unit));
}

/* A row of the factor is the direction in which a torque about that axis changes a body's row.
 * Those of the locked axes are taken out of the others, by Gram and Schmidt's method. */
static void lock_turning(const workspace *work, uint32_t row, uint32_t locks)
{
    inertia_columns *factor = &work->factors[row];
    tn_vec3 rows[] = {{factor->x.x, factor->y.x, factor->z.x},
                      {factor->x.y, factor->y.y, factor->z.y},
                      {factor->x.z, factor->y.z, factor->z.z}};
    float along_axis = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (!(locks & TN_BODY_LOCK_RX << axis)) {
            continue;
        }
        const tn_vec3 held = tn_normalize(rows[axis]);
        for (uint32_t other = 0; other < 3; other++) {
            rows[other] = other == axis ? tn_vec(0, 0, 0) : without(rows[other], held);
        }
        work->earlier[row].angular = without(work->earlier[row].angular, held);
        work->velocities[row].angular = without(work->velocities[row].angular, held);
        along_axis += held.z * held.z;
    }
    factor->x = tn_vec(rows[0].x, rows[1].x, rows[2].x);
    factor->y = tn_vec(rows[0].y, rows[1].y, rows[2].y);
    factor->z = tn_vec(rows[0].z, rows[1].z, rows[2].z);
    /* Otherwise it cannot spin about its own axis without turning about others. */
    factor->axial = along_axis < ALONG || along_axis > 1 - ALONG ? factor->axial : 0;
}

void lock_rows(const workspace *work, index_span span)
{
    for (uint32_t row = span.first; row < span.first + span.count; row++) {
        const uint32_t locks = locks_at(work, row);
        if (locks & ANGULAR_LOCKS) {
            lock_turning(work, row, locks);
        }
        if ((locks & LINEAR_LOCKS) == LINEAR_LOCKS) {
            work->earlier[row].inverse_mass = work->velocities[row].inverse_mass *= PINNED_SHARE;
        }
    }
    hold_locked_rows(work, span);
}

void hold_locked_rows(const workspace *work, index_span span)
{
    for (uint32_t row = span.first; row < span.first + span.count; row++) {
        const uint32_t locks = locks_at(work, row);
        if (locks & LINEAR_LOCKS) {
            work->velocities[row].linear = unlocked_linear(locks, work->velocities[row].linear);
        }
    }
}

/* Takes the rows of assemblies out of their lanes for exact.h, and puts the impulses back. Compiled
 * for each width. */
#include "bundle.h"
#include "exact.h"

/* One joint. */
typedef struct joint_lane {
    joint_strip strip;
    uint32_t lane;
    uint32_t bodies[2];
} joint_lane;

INLINE joint_lane lane_at(const workspace *work, uint32_t place)
{
    const joint_strip strip = joint_strip_at(work, place / LANES, false, false);
    const uint32_t own = place % BATCH_LANES;
    return (joint_lane){
        strip, place % LANES, {strip.batch->rows[0][own], strip.batch->rows[1][own]}};
}

/* Its rows are those of the batch that it uses itself, and `bit` is as in a layout. */
static exact_row begin_row(const workspace *work, const joint_lane *own, uint32_t bit,
                           joint_row *row)
{
    const joint_bundle *bundle = own->strip.bundle;
    const uint32_t lane = own->lane, measure = bit % 8;
    exact_row new = {.source = (float *)row + lane,
                     .bodies = {own->bodies[0], own->bodies[1]},
                     .kind = bit < 8    ? EXACT_LOCK
                             : bit < 16 ? EXACT_DRIVE
                                        : EXACT_LIMIT,
                     .is_angle = is_angle(measure),
                     .most = bundle->breaking[is_angle(measure)][lane]};
    if (!new.is_angle) {
        const tn_vec3 first = lane_of(&bundle->arms[0], lane),
                      second = lane_of(&bundle->arms[1], lane);
        const tn_vec3 end = tn_add(lane_of(&bundle->apart, lane), second);
        const bool is_rope = measure == TN_JOINT_DISTANCE;
        new.levers[0] = tn_length(is_rope ? first : end);
        new.levers[1] = tn_length(second);
        new.sway = is_rope ? 2 / tn_max(tn_length(tn_sub(end, first)), work->terms.slop) : 0;
    }
    return new;
}

void WIDE(begin_assemblies)(const workspace *work, index_span span)
{
    for (const assembly *own = work->assemblies + span.first;
         own != work->assemblies + span.first + span.count; own++) {
        exact_row *next = exact_rows(work, own);
        for (uint32_t place = own->joints.first; place < own->joints.first + own->joints.count;
             place++) {
            const joint_lane joint = lane_at(work, place);
            const joint_layout all = joint.strip.batch->layout;
            uint32_t index = 0;
            for (uint32_t left = rows_in(all); left; left &= left - 1, index++) {
                joint_row *row = row_at(joint.strip, index);
                if (row->is_used[joint.lane]) {
                    *next = begin_row(work, &joint, (uint32_t)__builtin_ctz(left), row);
                    next++->impulse = row->impulse[joint.lane];
                }
            }
        }
        exact_begin(work, own);
    }
}

/* A float of the lane that a row came from. */
#define SOURCE(row, field) ((row)->source[offsetof(joint_freedom, field) / sizeof(float)])

static tn_vec3 vector_from(const float *x)
{
    return tn_vec(x[0], x[LANES], x[(size_t)2 * LANES]);
}

static void fetch_rows(const workspace *work, const assembly *own)
{
    exact_row *rows = exact_rows(work, own);
    for (exact_row *each = rows; each != rows + own->row_count; each++) {
        each->linear = vector_from(&SOURCE(each, row.linear));
        each->angular[0] = vector_from(&SOURCE(each, row.angular.a));
        each->angular[1] = vector_from(&SOURCE(each, row.angular.b));
        each->impulse = SOURCE(each, row.impulse);
        each->low = each->high = SOURCE(each, row.low);
        if (each->kind != EXACT_LOCK) {
            each->high = SOURCE(each, high);
            each->give = SOURCE(each, give);
            each->most = SOURCE(each, most);
        }
    }
}

static void solve_assemblies(const workspace *work, index_span span, bool is_biased)
{
    for (const assembly *own = work->assemblies + span.first;
         own != work->assemblies + span.first + span.count; own++) {
        exact_row *rows = exact_rows(work, own);
        fetch_rows(work, own);
        exact_solve(work, own, is_biased);
        for (exact_row *each = rows; each != rows + own->row_count; each++) {
            SOURCE(each, row.impulse) = each->impulse;
        }
    }
}

void WIDE(biased_assemblies)(const workspace *work, index_span span)
{
    solve_assemblies(work, span, true);
}

void WIDE(relax_assemblies)(const workspace *work, index_span span)
{
    solve_assemblies(work, span, false);
}

void WIDE(warm_start_assemblies)(const workspace *work, index_span span)
{
    for (const assembly *own = work->assemblies + span.first;
         own != work->assemblies + span.first + span.count; own++) {
        for (uint32_t place = own->joints.first; place < own->joints.first + own->joints.count;
             place++) {
            const joint_lane joint = lane_at(work, place);
            joint_bundle *bundle = joint.strip.bundle;
            body_row *a = &work->velocities[joint.bodies[0]],
                     *b = &work->velocities[joint.bodies[1]];
            const tn_vec3 linear = lane_of(&bundle->pending_linear, joint.lane);
            a->linear = tn_add_scaled(a->linear, linear, -a->inverse_mass);
            b->linear = tn_add_scaled(b->linear, linear, b->inverse_mass);
            a->angular = tn_sub(a->angular, lane_of(&bundle->pending.a, joint.lane));
            b->angular = tn_add(b->angular, lane_of(&bundle->pending.b, joint.lane));

            set_lane(&bundle->pending_linear, joint.lane, tn_vec(0, 0, 0));
            set_lane(&bundle->pending.a, joint.lane, tn_vec(0, 0, 0));
            set_lane(&bundle->pending.b, joint.lane, tn_vec(0, 0, 0));
        }
        exact_row *rows = exact_rows(work, own);
        for (exact_row *each = rows; each != rows + own->row_count && work->terms.is_repeated;
             each++) {
            SOURCE(each, row.total) += each->impulse;
        }
    }
}

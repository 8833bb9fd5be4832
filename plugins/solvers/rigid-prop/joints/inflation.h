/* The bodies of an exact solve. A light link under great tension would shiver, as the tension turns
 * it back faster than a substep can follow. So it is given as much more inertia as that geometric
 * stiffness calls for, after Andrews, Teichmann and Kry, and only while it does. */
#ifndef RIGID_INFLATION_H
#define RIGID_INFLATION_H

#include "../solve/locks.h"
#include "equations.h"

#define DAMPED 0.05f /* the share of its spin that added inertia loses in a substep */
/* Inertia that is added faster than this takes on no momentum, which would come from nowhere. */
#define STEADY_GROWTH 1.4f
#define SLUNG_DAMPING 0.02f /* seconds */

/* A number for each of a body's velocities, laid out as a body_row. All are treated alike, so they
 * need no transposing. */
#define ROW_PARTS (sizeof(body_row) / sizeof(wide))
typedef wide row_floats[ROW_PARTS];

#define FOR_EACH_ROW_PART(i) _Pragma("GCC unroll 2") for (size_t i = 0; (i) < ROW_PARTS; (i)++)

typedef struct exact_body {
    _Alignas(sizeof(body_row)) row_floats velocity;
    row_floats root;      /* of its compliance */
    row_floats impulse;   /* of the rows' changes. Each fourth float has their stiffness. */
    row_floats own;       /* the inverse of its inertia, in a row's coordinates */
    row_floats softness;  /* the same in space */
    row_floats wanted;    /* the inflation that the last stiffness calls for */
    row_floats inflation; /* its inertia over its own */
    row_floats drag;      /* what damping adds to that, which carries no momentum */
    row_floats share;     /* the inverse of their sum */
    row_floats carried;   /* the inflation of the last substep */
    row_floats held;      /* the velocity that the added inertia has kept from it in this one */
    uint32_t row;         /* of the group */
    bool is_slung;
    body_ends ends;
} exact_body;

INLINE wide part_of_row(const body_row *row, size_t part)
{
    return wide_load((const float *)row + part * LANES);
}

INLINE void begin_body(const workspace *work, uint32_t row, bool is_slung, exact_body *body)
{
    const inertia_columns *factors = &work->factors[row];
    const float inverse_mass = work->velocities[row].inverse_mass;
    const rigid_body *bodies = work->terms.rigid->store.bodies.items;
    const uint32_t locks = row <= work->body_count ? bodies[work->members[row]].locks : 0;
    const body_row own = {
        .linear = unlocked_linear(locks, tn_vec(inverse_mass, inverse_mass, inverse_mass)),
        .angular = {1, 1, 1}};
    const body_row softness = {.linear = own.linear,
                               .angular = {length_squared(factors->x), length_squared(factors->y),
                                           length_squared(factors->z)}};
    FOR_EACH_ROW_PART (i) {
        body->own[i] = part_of_row(&own, i);
        body->softness[i] = part_of_row(&softness, i);
        body->root[i] = wide_sqrt(body->own[i]);
        body->inflation[i] = body->share[i] = wide_splat(1);
        body->impulse[i] = body->drag[i] = body->held[i] = (wide){0};
    }
    body->row = row;
    body->is_slung = is_slung;
    body->ends = (body_ends){.first_row = NONE, .panel = NONE};
}

INLINE void clear_impulse(exact_body *body)
{
    memset(body->impulse, 0, sizeof body->impulse);
}

INLINE void note_stiffness(exact_body *body)
{
    FOR_EACH_ROW_PART (i) {
        body->wanted[i] =
            IN_EACH_HALF(body->impulse[i], body->impulse[i], 3, 3, 3, 3) * body->softness[i];
    }
}

INLINE void note_inertia(exact_body *body, size_t part)
{
    body->share[part] = 1 / (body->inflation[part] + body->drag[part]);
    body->root[part] = wide_sqrt(body->own[part] * body->share[part]);
}

/* It lets small differences be, and unless `is_new` it only adds. Returns whether it changed any.
 */
INLINE bool inflate(exact_body *body, bool is_new)
{
    bool has_changed = false;
    FOR_EACH_ROW_PART (i) {
        const wide had = body->inflation[i], wanted = body->wanted[i];
        const wide_mask changes =
            is_new ? (wanted > 1.25f * had) | (wide_max(wanted, wide_splat(0.8f)) < 0.8f * had)
                   : wanted > 2 * had;
        if (wide_bits(changes)) {
            body->inflation[i] = wide_select(changes, wide_max(wanted, wide_splat(1)), had);
            note_inertia(body, i);
            has_changed = true;
        }
    }
    return has_changed;
}

/* Rayleigh's damping, in proportion to the geometric stiffness. A bridge without any would ring for
 * ever, as no real one does. */
INLINE void add_drag(exact_body *body, float substep)
{
    static const body_row turning = {.angular = {SLUNG_DAMPING, SLUNG_DAMPING, SLUNG_DAMPING}};
    FOR_EACH_ROW_PART (i) {
        body->drag[i] = part_of_row(&turning, i) / substep * body->wanted[i];
        note_inertia(body, i);
    }
}

/* What the added inertia brings into the substep. */
INLINE wide added_momentum(const workspace *work, const exact_body *body, size_t part)
{
    static const body_row kept = {.linear = {1, 1, 1},
                                  .angular = {1 - DAMPED, 1 - DAMPED, 1 - DAMPED}};
    return (wide_min(body->inflation[part], STEADY_GROWTH * body->carried[part]) - 1) *
           part_of_row(&kept, part) * part_of_row(&work->earlier[body->row], part);
}

/* Sets the velocity that it has with its present inflation and impulse. */
INLINE void find_velocity(const workspace *work, exact_body *body)
{
    FOR_EACH_ROW_PART (i) {
        body->velocity[i] = (part_of_row(&work->velocities[body->row], i) + body->held[i] +
                             added_momentum(work, body, i) + body->impulse[i] * body->own[i]) *
                            body->share[i];
    }
}

/* What a body was given, less what it got, is what its added inertia held. */
INLINE void finish_body(const workspace *work, exact_body *body)
{
    FOR_EACH_ROW_PART (i) {
        body->held[i] = (body->inflation[i] + body->drag[i] - 1) * body->velocity[i] -
                        added_momentum(work, body, i);
    }
    memcpy(&work->velocities[body->row], body->velocity, sizeof(body_row));
}

/* Gives the group's row its impulse, as if it had no added inertia. */
INLINE void push_row(const workspace *work, const exact_body *body)
{
    body_row *row = &work->velocities[body->row];
    FOR_EACH_ROW_PART (i) {
        wide_store((float *)row + i * LANES, part_of_row(row, i) + body->impulse[i] * body->own[i]);
    }
}

#endif

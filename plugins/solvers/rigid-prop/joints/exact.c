/* The exact solve of a substep. Which limits and drives are at their bounds is found by trying,
 * from how they were: an active set. Compiled for each width. */
#include "exact.h"

#include <float.h>

#define FREE_ROUNDS 6u
#define SLIGHT_SPEED 0.1f /* likewise */
#define UNSEEN_SLOPS 1.0f /* a second */
#define MOST_CAUTION 0.1f
#define SPEED_TOLERANCE 1e-4f /* metres or radians a second */

typedef struct exact_sweep {
    const workspace *work;
    exact_system *system;
    bool is_biased;
} exact_sweep;

/* A row, with what this sweep asks of it. */
typedef struct aimed_row {
    joint_row *row;
    exact_row *exact;
    wide low, high, give, most; /* as in joint_freedom */
    wide back;                  /* the speed at which it takes an error back */
    float unit;                 /* a metre or a radian */
    bool is_angle, is_drive, is_limit;
} aimed_row;

/* `left` is as for measure_of_row. */
INLINE aimed_row aim_row(const exact_sweep *sweep, exact_strip strip, uint32_t left, uint32_t index)
{
    const wide zero = {0};
    aimed_row own = {.row = row_at(strip.joints, index),
                     .exact = &strip.bundle->rows[index],
                     .is_angle = is_angle(measure_of_row(left))};
    own.unit = own.is_angle ? 1 : sweep->work->terms.rigid->host->metre;
    if (index < strip.joints.lock_count) {
        own.low = own.high = sweep->is_biased ? own.row->low : zero;
        own.most = strip.joints.bundle->breaking[own.is_angle];
        own.back = wide_abs(own.row->low);
        return own;
    }
    const joint_freedom *freedom = (const joint_freedom *)own.row;
    own.is_drive = index < strip.joints.lock_count + strip.joints.drive_count;
    own.is_limit = !own.is_drive;
    const bool is_slack = own.is_limit && !sweep->is_biased;
    own.low = is_slack ? wide_min(own.row->low, zero) : own.row->low;
    own.high = is_slack ? wide_max(freedom->high, zero) : freedom->high;
    own.give = freedom->give;
    own.most = freedom->most;
    own.back = own.is_drive ? zero : wide_max(wide_max(own.row->low, -freedom->high), zero);
    return own;
}

INLINE uint32_t first_bounded(exact_strip strip)
{
    return strip.bounded_rows == strip.rows ? 0 : strip.joints.lock_count;
}

INLINE wide_mask state_where(wide_mask lanes, enum row_state state, wide_mask otherwise)
{
    return (lanes & (int32_t)state) | (~lanes & otherwise);
}

/* The relaxing sweep leaves springs as they are. */
static void guess_states(const exact_sweep *sweep, exact_strip strip)
{
    for (uint32_t left = strip.bounded_rows, index = first_bounded(strip); left;
         left &= left - 1, index++) {
        const aimed_row own = aim_row(sweep, strip, left, index);
        const wide impulse = own.row->impulse;
        wide_mask state =
            state_where(impulse >= own.most, PUSHING, (impulse <= -own.most) & PULLING);
        if (own.is_limit) {
            /* An end that it has left behind asks for a great speed, and must not be tried. */
            const wide_mask is_one_sided = own.low != own.high;
            state = state_where(is_one_sided, RELEASED, state);
            state = state_where(is_one_sided & (impulse > 0) & (own.low > -1), AT_LOW, state);
            state = state_where(is_one_sided & (impulse < 0) & (own.high < 1), AT_HIGH, state);
        }
        state = sweep->is_biased ? state : state_where(own.give > 0, UNCHANGED, state);
        own.exact->state = state_where(~own.row->is_used, UNCHANGED, state);
    }
}

/* Gives the rows that are not held the impulses of their states. */
static void push_bounded_rows(const exact_sweep *sweep, exact_strip strip)
{
    joint_push push = {0};
    bool pushes = false;
    for (uint32_t left = strip.bounded_rows, index = first_bounded(strip); left;
         left &= left - 1, index++) {
        const aimed_row own = aim_row(sweep, strip, left, index);
        const wide_mask state = own.exact->state;
        const wide zero = {0};
        const wide wanted =
            wide_select(state == PUSHING, own.most, wide_select(state == PULLING, -own.most, zero));
        own.exact->change =
            wide_select((state > AT_HIGH) & (state != UNCHANGED), wanted - own.row->impulse, zero);
        if (wide_bits(own.exact->change != 0)) {
            add_jacobian(&push.impulse, jacobian_of(own.row), own.exact->change);
            pushes = true;
        }
    }
    if (pushes) {
        push_bodies(sweep->system, strip, &push);
    }
}

INLINE wide_bodies gather_field(const exact_system *system, exact_strip strip, size_t field)
{
    wide_bodies bodies;
#pragma GCC unroll 2
    for (int side = 0; side < 2; side++) {
        const lane_places places =
            lanes_in(system->bodies, sizeof(exact_body), strip.bundle->bodies[side]);
        bodies.linear[side] = gather(&places, field + offsetof(body_row, linear));
        bodies.angular[side] = gather(&places, field + offsetof(body_row, angular)).xyz;
    }
    return bodies;
}

INLINE lane_places equations_of(const exact_system *system, const exact_row *row)
{
    return lanes_in(system->equations.rows, sizeof(row_equation), row->equations);
}

/* A row that is not held gets an equation that changes nothing.
 *
 * In a loop, rows nearly repeat each other, and their errors need not agree. Mending those in one
 * go would take a wild move, so a row with an error is trusted less, as in Levenberg and
 * Marquardt's method. Caution slows its changes, and takes nothing from the load that it holds. */
static void write_equations(const exact_sweep *sweep, exact_strip strip)
{
    exact_system *system = sweep->system;
    const wide_bodies bodies = gather_field(system, strip, offsetof(exact_body, velocity));
    const wide_bodies roots = gather_field(system, strip, offsetof(exact_body, root));
    for (uint32_t left = strip.rows, index = 0; left; left &= left - 1, index++) {
        const aimed_row own = aim_row(sweep, strip, left, index);
        const wide_mask is_held = own.exact->state <= AT_HIGH;
        system->is_factored &= !wide_bits(is_held ^ own.exact->was_held);
        own.exact->was_held = is_held;

        const joint_jacobian row = jacobian_of(own.row);
        const wide zero = {0}, weight = wide_select(is_held, wide_splat(1), zero);
        const wide give = wide_select(own.give > 0, own.give, strip.bundle->gives[own.is_angle]);
        const wide leak = !sweep->is_biased ? zero : own.is_drive ? own.give : give;
        const wide lack = wide_select(own.exact->state == AT_LOW, own.low, own.high) -
                          speed_of(row, &bodies) - leak * own.row->impulse;
        const wide back = own.back * (1 / own.unit);
        const lane_places places = equations_of(system, own.exact);
        scatter(&places, offsetof(row_equation, first_linear),
                times3(scale3(row.linear, -weight), roots.linear[0].xyz),
                wide_select(is_held, lack, zero));
        scatter(&places, offsetof(row_equation, first_angular),
                times3(scale3(row.a, -weight), roots.angular[0]),
                wide_select(is_held, give, wide_splat(1)));
        scatter(&places, offsetof(row_equation, second_linear),
                times3(scale3(row.linear, weight), roots.linear[1].xyz),
                wide_min(strip.bundle->caution * back * back, wide_splat(MOST_CAUTION)));
        scatter(&places, offsetof(row_equation, second_angular),
                times3(scale3(row.b, weight), roots.angular[1]), zero);
    }
}

static void push_held_rows(const exact_sweep *sweep, exact_strip strip)
{
    joint_push push = {0};
    for (uint32_t left = strip.rows, index = 0; left; left &= left - 1, index++) {
        const joint_row *row = row_at(strip.joints, index);
        exact_row *own = &strip.bundle->rows[index];
        const lane_places places = equations_of(sweep->system, own);
        const wide solved = gather(&places, offsetof(row_equation, second_angular)).w;
        own->change = wide_select(own->was_held, solved, own->change);
        add_jacobian(&push.impulse, jacobian_of(row), solved);
        add_tension(&push, measure_of_row(left), row->impulse + own->change);
    }
    push_bodies(sweep->system, strip, &push);
}

/* Gives limits and drives the states that they should have had, by what the solve made of them.
 * Returns whether any has changed. */
static bool update_states(const exact_sweep *sweep, exact_strip strip, bool may_hold)
{
    if (!strip.bounded_rows) {
        return false;
    }
    const wide_bodies bodies = gather_field(sweep->system, strip, offsetof(exact_body, velocity));
    wide_mask changes = {0};
    for (uint32_t left = strip.bounded_rows, index = first_bounded(strip); left;
         left &= left - 1, index++) {
        const aimed_row own = aim_row(sweep, strip, left, index);
        const wide_mask was = own.exact->state, is_held = was <= AT_HIGH;
        const wide impulse = own.row->impulse + own.exact->change;
        const wide_mask sticks =
            ((was == AT_LOW) & (impulse < 0)) | ((was == AT_HIGH) & (impulse > 0));
        wide_mask state = state_where(is_held & (impulse > own.most), PUSHING, was);
        state = state_where(is_held & (impulse < -own.most), PULLING, state);
        state = state_where(sticks & (own.low != own.high), RELEASED, state);
        if (may_hold) {
            const wide speed = speed_of(jacobian_of(own.row), &bodies) + own.give * impulse;
            const wide low = own.low - speed, high = speed - own.high;
            const float tolerance = SPEED_TOLERANCE * own.unit;
            state = state_where(((was == RELEASED) & (high > tolerance)) |
                                    ((was == PULLING) & (high < -tolerance)),
                                AT_HIGH, state);
            state = state_where(((was == RELEASED) & (low > tolerance)) |
                                    ((was == PUSHING) & (low < -tolerance)),
                                AT_LOW, state);
        }
        changes |= state != was;
        own.exact->state = state;
    }
    return wide_bits(changes);
}

/* Returns whether rounding them may have left a light body with a speed that shows. */
static bool keep_changes(const exact_sweep *sweep, exact_strip strip)
{
    wide most = {0};
    for (uint32_t i = 0; i < strip.joints.lock_count + strip.joints.freedom_count; i++) {
        row_at(strip.joints, i)->impulse += strip.bundle->rows[i].change;
        most = wide_max(wide_abs(strip.bundle->rows[i].change), most);
    }
    return wide_bits(FLT_EPSILON * most * strip.joints.bundle->inverse_mass >
                     sweep->work->terms.slop * UNSEEN_SLOPS);
}

INLINE void for_each_strip(const exact_sweep *sweep,
                           void (*work_on)(const exact_sweep *sweep, exact_strip strip))
{
    for (uint32_t i = sweep->system->first_bundle; i < sweep->system->end_bundle; i++) {
        work_on(sweep, exact_strip_at(sweep->work, i));
    }
}

/* With the rows in their present states. Sets their changes, and the bodies' velocities. */
static void solve_once(const exact_sweep *sweep)
{
    exact_system *system = sweep->system;
    FOR_EACH_EXACT_BODY (body, system) {
        clear_impulse(body);
    }
    for_each_strip(sweep, push_bounded_rows);
    FOR_EACH_EXACT_BODY (body, system) {
        find_velocity(sweep->work, body);
    }
    for_each_strip(sweep, write_equations);
    WIDE(solve_equations)(&system->equations, system->is_factored);
    system->is_factored = true;
    for_each_strip(sweep, push_held_rows);
    FOR_EACH_EXACT_BODY (body, system) {
        find_velocity(sweep->work, body);
        note_stiffness(body);
    }
}

/* Should the states not settle, rows are from then on only let go, which must end and leaves none
 * pulling where it can only push. */
static bool needs_another_round(const exact_sweep *sweep, uint32_t round)
{
    exact_system *system = sweep->system;
    bool has_changed = false;
    for (uint32_t i = system->first_bundle; i < system->end_bundle; i++) {
        has_changed |= update_states(sweep, exact_strip_at(sweep->work, i), round < FREE_ROUNDS);
    }
    if (has_changed || round >= 2 * FREE_ROUNDS) {
        return has_changed;
    }
    FOR_EACH_EXACT_BODY (body, system) {
        has_changed |= inflate(body, false);
    }
    system->is_factored &= !has_changed;
    return has_changed;
}

/* Returns whether the result is rough, as keep_changes does. */
static bool solve_system(const exact_sweep *sweep)
{
    const exact_system *system = sweep->system;
    for_each_strip(sweep, guess_states);
    uint32_t round = 0;
    do {
        solve_once(sweep);
    } while (needs_another_round(sweep, ++round));
    FOR_EACH_EXACT_BODY (body, system) {
        finish_body(sweep->work, body);
    }
    bool is_rough = false;
    for (uint32_t i = system->first_bundle; i < system->end_bundle; i++) {
        is_rough |= keep_changes(sweep, exact_strip_at(sweep->work, i));
    }
    return is_rough;
}

/* The relaxing sweep takes out the speed that mending errors left. Where that is slight, the next
 * step's first solve does as well, but that it overstates a sudden load by a hundredth, which could
 * break a joint. */
static bool needs_relaxing(const exact_sweep *sweep)
{
    const solve_terms *terms = &sweep->work->terms;
    wide back = {0};
    for (uint32_t i = sweep->system->first_bundle; i < sweep->system->end_bundle; i++) {
        const exact_strip strip = exact_strip_at(sweep->work, i);
        if (!(strip.joints.batch->layout.traits & JOINT_UNBREAKABLE)) {
            return true;
        }
        for (uint32_t left = strip.rows, index = 0; left; left &= left - 1, index++) {
            const aimed_row own = aim_row(sweep, strip, left, index);
            back = wide_max(own.back * (1 / own.unit), back);
        }
    }
    return !terms->is_first_sweep || wide_bits(back > SLIGHT_SPEED);
}

static void solve_assemblies(const workspace *work, index_span span, bool is_biased)
{
    for (uint32_t index = span.first; index < span.first + span.count; index++) {
        exact_system *system = system_at(work, index);
        const exact_sweep sweep = {work, system, is_biased};
        system->is_factored &= !work->terms.is_first_sweep;
        if (is_biased && work->terms.is_first_sweep) {
            FOR_EACH_EXACT_BODY (body, system) {
                memcpy(body->carried, body->inflation, sizeof body->carried);
                inflate(body, true);
            }
        }
        if (!is_biased && !needs_relaxing(&sweep)) {
            continue;
        }
        /* Iterative refinement, for loads of a hundred thousand times a link's mass and more. */
        if (solve_system(&sweep)) {
            solve_system(&sweep);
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

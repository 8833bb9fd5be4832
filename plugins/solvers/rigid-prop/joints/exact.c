#include "exact.h"

#include "../rigid.h"
#include "skyline.h"

/* A rigid row's give, over the inverse of the whole assembly's mass. It settles what redundant rows
 * leave open, and bounds the forces between rows that contradict each other. */
#define RIGID_GIVE 0.01
#define SLUNG_DAMPING 0.02f /* seconds */
#define FREE_ROUNDS 6u
#define CAUTION 0.01f /* for an error that is taken back at a metre or a radian a second */
#define MOST_CAUTION 0.1f
#define DAMPED 0.05f /* the share of its spin that added inertia loses in a substep */
/* Inertia that is added faster than this takes on no momentum, which would come from nowhere. */
#define STEADY_GROWTH 1.4f

enum row_state {
    AT_LOW, /* its speed is held at `low` */
    AT_HIGH,
    RELEASED, /* it has no impulse */
    PUSHING,  /* it has its most */
    PULLING,
    UNCHANGED,
};

/* An assembly's bytes hold its rows and then these. */
typedef struct exact_system {
    const workspace *work;
    exact_row *rows;
    uint32_t row_count;
    skyline_row *matrix;
    double *entries;
    uint32_t *active;   /* the rows that the matrix has */
    uint32_t *factored; /* how many those are, or NONE once the factors are out of date */
    uint32_t *body_count, *bodies;
    double gives[2]; /* of a rigid length, and of an angle */
    bool is_biased;
} exact_system;

uint64_t exact_bytes(const assembly *own)
{
    const uint64_t rows = own->row_count, words = rows + 2 + 2ull * own->joints.count;
    const uint64_t bytes = rows * (sizeof(exact_row) + sizeof(skyline_row)) +
                           (own->envelope + rows) * sizeof(double) + words * sizeof(uint32_t);
    return (bytes + TN_ALIGNMENT - 1) / TN_ALIGNMENT * TN_ALIGNMENT;
}

static exact_system system_of(const workspace *work, const assembly *own)
{
    exact_system system = {
        .work = work, .rows = exact_rows(work, own), .row_count = own->row_count};
    system.matrix = (skyline_row *)(system.rows + own->row_count);
    system.entries = (double *)(system.matrix + own->row_count);
    system.active = (uint32_t *)(system.entries + own->envelope + own->row_count);
    system.factored = system.active + own->row_count;
    system.body_count = system.factored + 1;
    system.bodies = system.body_count + 1;
    system.gives[0] = RIGID_GIVE / own->mass;
    system.gives[1] = system.gives[0] / ((double)own->reach * own->reach);
    return system;
}

static exact_body *body_at(const exact_system *system, uint32_t row)
{
    return &system->work->exact_bodies[row];
}

/* Gives each body the inertia that its rows' impulses call for, with their changes. It lets small
 * differences be, and unless `is_new` it only adds. Returns whether it changed any. */
static bool inflate(const exact_system *system, bool is_new)
{
    const workspace *work = system->work;
    for (uint32_t i = 0; i < *system->body_count; i++) {
        memset(body_at(system, system->bodies[i])->stiffness, 0, sizeof(float[2]));
    }
    for (const exact_row *row = system->rows; row != system->rows + system->row_count; row++) {
        const float tension = fabsf(row->impulse + (float)row->change) * work->terms.substep;
        for (uint32_t side = 0; side < 2; side++) {
            float *stiffness = body_at(system, row->bodies[side])->stiffness;
            stiffness[0] += tension * row->sway;
            stiffness[1] += tension * row->levers[side];
        }
    }
    bool has_changed = false;
    for (uint32_t i = 0; i < *system->body_count; i++) {
        const uint32_t index = system->bodies[i];
        exact_body *body = body_at(system, index);
        const inertia_columns *factors = &work->factors[index];
        const float inverse_mass = work->velocities[index].inverse_mass;
        const float wanted[] = {body->stiffness[0] * inverse_mass,
                                body->stiffness[1] * length_squared(factors->x),
                                body->stiffness[1] * length_squared(factors->y),
                                body->stiffness[1] * length_squared(factors->z)};
        for (uint32_t k = 0; k < 4; k++) {
            const float had = body->inflation[k];
            if (is_new ? wanted[k] > 1.25f * had || tn_max(wanted[k], 0.8f) < 0.8f * had
                       : wanted[k] > 2 * had) {
                body->inflation[k] = tn_max(wanted[k], 1);
                body->compliance[k] =
                    (k ? 1.0 : inverse_mass) / (body->inflation[k] + body->drag[k]);
                has_changed = true;
            }
        }
    }
    *system->factored = has_changed ? NONE : *system->factored;
    return has_changed;
}

/* Rayleigh's damping, in proportion to the geometric stiffness. A bridge without any would ring for
 * ever, as no real one does. */
static void add_drag(const exact_system *system)
{
    const workspace *work = system->work;
    for (uint32_t i = 0; i < *system->body_count; i++) {
        exact_body *body = body_at(system, system->bodies[i]);
        const inertia_columns *factors = &work->factors[system->bodies[i]];
        const tn_vec3 columns[] = {factors->x, factors->y, factors->z};
        for (uint32_t k = 1; k < 4; k++) {
            body->drag[k] = SLUNG_DAMPING / work->terms.substep * body->stiffness[1] *
                            length_squared(columns[k - 1]);
            body->compliance[k] = 1.0 / (body->inflation[k] + body->drag[k]);
        }
    }
}

void exact_begin(const workspace *work, const assembly *own)
{
    const exact_system system = system_of(work, own);
    for (const exact_row *row = system.rows; row != system.rows + system.row_count; row++) {
        *body_at(&system, row->bodies[0]) = *body_at(&system, row->bodies[1]) = (exact_body){0};
    }
    *system.body_count = 0;
    for (uint32_t i = 0; i < 2 * system.row_count; i++) {
        const uint32_t index = system.rows[i / 2].bodies[i % 2];
        if (!body_at(&system, index)->is_listed) {
            body_at(&system, index)->is_listed = true;
            system.bodies[(*system.body_count)++] = index;
            for (uint32_t k = 0; k < 4; k++) {
                body_at(&system, index)->inflation[k] = 1;
                body_at(&system, index)->compliance[k] =
                    k ? 1 : work->velocities[index].inverse_mass;
            }
        }
    }
    memset(system.active, 0, system.row_count * sizeof *system.active);
    *system.factored = NONE;
    inflate(&system, true);
    if (own->is_slung) {
        add_drag(&system);
    }
}

static float component(const body_row *row, uint32_t index)
{
    float values[sizeof *row / sizeof(float)];
    memcpy(values, row, sizeof values);
    return values[index < 3 ? index : index + 1];
}

/* Of one of a body's six velocities: its whole inertia over its own, */
static float inertia_of(const exact_body *body, uint32_t index)
{
    const uint32_t axis = index < 3 ? 0 : index - 2;
    return body->inflation[axis] + body->drag[axis];
}

/* and the momentum that the added part brings into the substep. */
static double momentum_of(const workspace *work, uint32_t row, uint32_t index)
{
    const exact_body *body = &work->exact_bodies[row];
    const uint32_t axis = index < 3 ? 0 : index - 2;
    const float added = tn_min(body->inflation[axis], STEADY_GROWTH * body->carried[axis]) - 1;
    return (double)added * (index < 3 ? 1 : 1 - DAMPED) * component(&work->earlier[row], index);
}

/* The velocities that the bodies have with their present inflation, before any row changes. */
static void reset_bodies(const exact_system *system)
{
    const workspace *work = system->work;
    for (uint32_t i = 0; i < *system->body_count; i++) {
        const uint32_t index = system->bodies[i];
        exact_body *body = body_at(system, index);
        body->first = NONE;
#pragma GCC unroll 6
        for (uint32_t k = 0; k < 6; k++) {
            body->velocity[k] = (double)component(&work->velocities[index], k) + body->held[k];
            if (inertia_of(body, k) > 1) {
                body->velocity[k] =
                    (body->velocity[k] + momentum_of(work, index, k)) / inertia_of(body, k);
            }
        }
    }
}

static void apply(const exact_system *system, const exact_row *row)
{
    for (uint32_t side = 0; side < 2; side++) {
        exact_body *body = body_at(system, row->bodies[side]);
        const double change = side ? row->change : -row->change,
                     push = change * body->compliance[0];
        body->velocity[0] += push * row->linear.x;
        body->velocity[1] += push * row->linear.y;
        body->velocity[2] += push * row->linear.z;
        body->velocity[3] += change * body->compliance[1] * row->angular[side].x;
        body->velocity[4] += change * body->compliance[2] * row->angular[side].y;
        body->velocity[5] += change * body->compliance[3] * row->angular[side].z;
    }
}

static double along(tn_vec3 direction, const double *values)
{
    return direction.x * values[0] + direction.y * values[1] + direction.z * values[2];
}

static double speed_of(const exact_system *system, const exact_row *row)
{
    const double *a = body_at(system, row->bodies[0])->velocity,
                 *b = body_at(system, row->bodies[1])->velocity;
    return along(row->linear, b) - along(row->linear, a) + along(row->angular[1], b + 3) -
           along(row->angular[0], a + 3);
}

static double give_of(const exact_system *system, const exact_row *row)
{
    return row->give > 0 ? row->give : system->gives[row->is_angle];
}

/* Appends a row's equation to the matrix, and returns where the next one's entries go. */
static double *enter_row(const exact_system *system, uint32_t count, double *entries)
{
    const exact_row *row = &system->rows[system->active[count]];
    skyline_row *own = &system->matrix[count];
    double responses[2][6];
    own->first = count;
    for (uint32_t side = 0; side < 2; side++) {
        exact_body *body = body_at(system, row->bodies[side]);
        const double sign = side ? 1 : -1, *compliance = body->compliance;
        const tn_vec3 linear = row->linear, angular = row->angular[side];
        const double response[] = {
            sign * compliance[0] * linear.x,  sign * compliance[0] * linear.y,
            sign * compliance[0] * linear.z,  sign * compliance[1] * angular.x,
            sign * compliance[2] * angular.y, sign * compliance[3] * angular.z};
        memcpy(responses[side], response, sizeof response);
        body->first = body->first == NONE ? count : body->first;
        own->first = body->first < own->first ? body->first : own->first;
    }
    own->entries = entries - own->first;
    for (uint32_t j = own->first; j <= count; j++) {
        const exact_row *other = &system->rows[system->active[j]];
        double sum = 0;
#pragma GCC unroll 2
        for (uint32_t side = 0; side < 2; side++) {
            const uint32_t body = other->bodies[side];
            if (body == row->bodies[0] || body == row->bodies[1]) {
                const double *response = responses[body == row->bodies[1]];
                const double part =
                    along(other->linear, response) + along(other->angular[side], response + 3);
                sum += side ? part : -part;
            }
        }
        own->entries[j] = sum;
    }
    own->entries[count] += own->entries[count] * row->caution + give_of(system, row);
    return entries + (count - own->first + 1);
}

/* With the rows in their present states. Sets their changes, and the bodies' velocities. */
static void solve_once(const exact_system *system)
{
    reset_bodies(system);
    uint32_t count = 0;
    for (uint32_t i = 0; i < system->row_count; i++) {
        exact_row *row = &system->rows[i];
        const float wanted[] = {[RELEASED] = 0,
                                [PUSHING] = row->most,
                                [PULLING] = -row->most,
                                [UNCHANGED] = row->impulse};
        if (row->state <= AT_HIGH) {
            *system->factored = system->active[count] == i ? *system->factored : NONE;
            system->active[count++] = i;
        } else if ((row->change = (double)wanted[row->state] - row->impulse) != 0) {
            apply(system, row);
        }
    }
    double *entries = system->entries;
    for (uint32_t i = 0; i < count; i++) {
        if (count != *system->factored) {
            entries = enter_row(system, i, entries);
            skyline_eliminate(system->matrix, i);
        }
        const exact_row *row = &system->rows[system->active[i]];
        system->matrix[i].value = (row->state == AT_LOW ? row->low : row->high) -
                                  speed_of(system, row) -
                                  (system->is_biased && (row->kind != EXACT_DRIVE || row->give > 0)
                                       ? give_of(system, row) * row->impulse
                                       : 0);
    }
    *system->factored = count;
    skyline_substitute(system->matrix, count);
    for (uint32_t i = 0; i < count; i++) {
        exact_row *row = &system->rows[system->active[i]];
        row->change = system->matrix[i].value;
        apply(system, row);
    }
}

/* In a loop, rows nearly repeat each other, and their errors need not agree. Mending those in one
 * go would take a wild move, so a row with an error is trusted less, as in Levenberg and
 * Marquardt's method. It slows the row's changes, and takes nothing from the load that it holds. */
static float caution_for(const exact_system *system, const exact_row *row)
{
    const float metre = row->is_angle ? 1 : system->work->terms.rigid->host->metre;
    const float back =
        row->kind == EXACT_DRIVE ? 0 : tn_max(tn_max(row->low, -row->high), 0) / metre;
    return tn_min(CAUTION * back * back, MOST_CAUTION);
}

static uint8_t first_state(const exact_row *row, bool is_biased)
{
    if (row->give > 0 && !is_biased) {
        return UNCHANGED;
    }
    if (row->kind != EXACT_LIMIT || row->low == row->high) {
        return row->impulse >= row->most ? PUSHING : row->impulse <= -row->most ? PULLING : AT_LOW;
    }
    /* An end that it has left behind asks for a great speed, and must not be tried. */
    return row->impulse > 0 && row->low > -1   ? AT_LOW
           : row->impulse < 0 && row->high < 1 ? AT_HIGH
                                               : RELEASED;
}

/* The state that a limit or a drive should have been in, by what the solve made of it. */
static uint8_t next_state(const exact_system *system, const exact_row *row)
{
    const double impulse = row->impulse + row->change;
    if (row->state <= AT_HIGH) {
        const bool sticks =
            row->low != row->high && (row->state == AT_LOW ? impulse < 0 : impulse > 0);
        return sticks                 ? RELEASED
               : impulse > row->most  ? PUSHING
               : impulse < -row->most ? PULLING
                                      : row->state;
    }
    const double speed = speed_of(system, row) + row->give * impulse;
    const double tolerance = 1e-4 * (row->is_angle ? 1 : system->work->terms.rigid->host->metre);
    switch (row->state) {
    case RELEASED:
        return speed < row->low - tolerance    ? AT_LOW
               : speed > row->high + tolerance ? AT_HIGH
                                               : RELEASED;
    case PUSHING:
        return speed > row->low + tolerance ? AT_LOW : PUSHING;
    case PULLING:
        return speed < row->high - tolerance ? AT_HIGH : PULLING;
    default:
        return UNCHANGED;
    }
}

static bool update_states(const exact_system *system, bool may_hold)
{
    bool has_changed = false;
    for (exact_row *row = system->rows; row != system->rows + system->row_count; row++) {
        const uint8_t state =
            !may_hold && row->state > AT_HIGH ? row->state : next_state(system, row);
        has_changed |= state != row->state;
        row->state = state;
    }
    return has_changed;
}

/* What a body was given, less what it got, is what its added inertia held. */
static void finish(const exact_system *system)
{
    const workspace *work = system->work;
    for (uint32_t i = 0; i < *system->body_count; i++) {
        const uint32_t index = system->bodies[i];
        exact_body *body = body_at(system, index);
        const double *v = body->velocity;
        if (index > work->body_count) {
            continue;
        }
#pragma GCC unroll 6
        for (uint32_t k = 0; k < 6; k++) {
            const float added = inertia_of(body, k) - 1;
            body->held[k] = added > 0 ? (float)(added * v[k] - momentum_of(work, index, k)) : 0;
        }
        work->velocities[index].linear = tn_vec((float)v[0], (float)v[1], (float)v[2]);
        work->velocities[index].angular = tn_vec((float)v[3], (float)v[4], (float)v[5]);
    }
    for (exact_row *row = system->rows; row != system->rows + system->row_count; row++) {
        row->impulse = (float)(row->impulse + row->change);
        row->change = 0;
    }
}

/* Which limits and drives are at their bounds is found by trying, from how they were. Should that
 * not settle, rows are from then on only let go, which must end and leaves none pulling where it
 * can only push. */
void exact_solve(const workspace *work, const assembly *own, bool is_biased)
{
    exact_system system = system_of(work, own);
    system.is_biased = is_biased;
    if (is_biased && work->terms.is_first_sweep) {
        for (uint32_t i = 0; i < *system.body_count; i++) {
            exact_body *body = body_at(&system, system.bodies[i]);
            memcpy(body->carried, body->inflation, sizeof body->carried);
        }
        inflate(&system, true);
    }
    *system.factored = work->terms.is_first_sweep ? NONE : *system.factored;
    for (exact_row *row = system.rows; row != system.rows + system.row_count; row++) {
        row->caution = own->has_loops ? caution_for(&system, row) : 0;
        if (!is_biased && row->kind != EXACT_DRIVE) {
            row->low = row->kind == EXACT_LOCK ? 0 : tn_min(row->low, 0);
            row->high = row->kind == EXACT_LOCK ? 0 : tn_max(row->high, 0);
        }
        row->state = first_state(row, is_biased);
    }
    for (uint32_t round = 1;; round++) {
        solve_once(&system);
        const bool is_free = round < FREE_ROUNDS;
        if (!update_states(&system, is_free) &&
            !(round < 2 * FREE_ROUNDS && inflate(&system, false))) {
            break;
        }
    }
    finish(&system);
}

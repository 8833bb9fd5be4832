/* Bodies into rows, and rows back into bodies. Compiled for each width. */
#include "../collide/narrow.h"
#include "../lanes/body_lanes.h"
#include "../lanes/free_rotation.h"
#include "../lanes/margins.h"
#include "locks.h"
#include "turntables.h"

/* A body that is cut short keeps its speed, for the next step's contacts to turn into a bounce.
 * One that gets almost nowhere may be caught where no contact sees it, and must not wind up. */
#define STALLED_SHARE 0.1f
#define STALLED_SPEED_KEPT 0.6f

/* A kinematic body's factor: no impulse can turn it, yet its spin fits into a row. A power of two,
 * so that dividing by it loses nothing. */
#define KINEMATIC_FACTOR 0x1p-30f

#define FASTEST_STRIDE 100.0f /* metres a second */
#define STRAIGHT_TURN 0.3f    /* radians: a contact's points are taken to move in straight lines */
#define IN_FLIGHT 1e-3f       /* the share of a body's acceleration that its contacts may make up */

/* A round body is taken to touch over this share of its radius, so that spinning on the spot ends.
 */
#define TWIST_SHARE 0.04f

#define LINEAR offsetof(body_row, linear)
#define ANGULAR offsetof(body_row, angular)
#define COLUMN(i) ((i) * sizeof(inertia_columns) / 3)

/* The rows of a span that are dynamic bodies. */
static index_span dynamic_rows(const workspace *work, index_span rows)
{
    const uint32_t first = rows.first > 0 ? rows.first : 1;
    const uint32_t end = rows.first + rows.count <= work->body_count ? rows.first + rows.count
                                                                     : work->body_count + 1;
    return (index_span){first, end > first ? end - first : 0};
}

/* Nothing of a ball moves as it turns, so a marble may roll as fast as it could fly. */
INLINE wide most_spin(const rigid_solver *rigid, const wide_sizes *sizes)
{
    const wide usual = wide_splat(MOST_TURN / rigid->request.dt);
    return wide_select(sizes->swing > 0, usual,
                       wide_max(rigid->tuning.most_speed / sizes->reach, usual));
}

/* What a body starts the step with, and gains in a second if it meets nothing. */
typedef struct wide_flight {
    wide3 velocity, acceleration;
    wide kept; /* by damping */
} wide_flight;

INLINE wide_flight flight_of(const rigid_solver *rigid, const body_lanes *lanes)
{
    const wide4 velocity = GATHER_BODY(lanes, velocity);
    const wide kept = wide_max(1 - GATHER_BODY(lanes, spin).w * rigid->request.dt, (wide){0});
    const wide gravity_scale = GATHER_BODY(lanes, gravity_scale).xyz.x;
    const wide inverse_mass = GATHER_BODY(lanes, inertia_factor).w;
    return (wide_flight){at_most(scale3(velocity.xyz, kept), velocity.w),
                         add3(scale3(splat3(rigid->request.gravity), gravity_scale),
                              scale3(GATHER_BODY(lanes, force).xyz, inverse_mass)),
                         kept};
}

INLINE void scatter_row(body_row *rows, const body_lanes *lanes, wide4 linear, wide3 angular)
{
    const lane_places places = lanes_in(rows, sizeof *rows, lanes->places);
    scatter(&places, LINEAR, linear.xyz, linear.w);
    scatter(&places, ANGULAR, angular, (wide){0});
}

INLINE void load_dynamic(const workspace *work, const body_lanes *lanes)
{
    const rigid_solver *rigid = work->terms.rigid;
    const wide_sizes sizes = gather_sizes(lanes);
    const wide substep = wide_splat(work->terms.substep);
    const wide4 factor = GATHER_BODY(lanes, inertia_factor);
    const wide_matrix axes = wide_matrix_from_quat(principal_axes(lanes));
    const wide_matrix columns = {scale3(axes.x, factor.xyz.x), scale3(axes.y, factor.xyz.y),
                                 scale3(axes.z, factor.xyz.z)};
    const wide_flight flight = flight_of(rigid, lanes);
    const wide3 spin =
        at_most(scale3(GATHER_BODY(lanes, spin).xyz, flight.kept), most_spin(rigid, &sizes));
    const wide3 angular =
        select3(factor.xyz.x == 0, (wide3){0}, over3(wide_unapply(&axes, spin), factor.xyz));
    scatter_row(work->earlier, lanes, (wide4){flight.velocity, factor.w}, angular);

    const lane_places factors = lanes_in(work->factors, sizeof(inertia_columns), lanes->places);
    scatter(&factors, COLUMN(0), columns.x, TWIST_SHARE * (sizes.reach - sizes.swing));
    scatter(&factors, COLUMN(1), columns.y, (wide){0});
    scatter(&factors, COLUMN(2), columns.z, (wide)axial_lanes(lanes));
    const wide3 turning = wide_unapply(&columns, GATHER_BODY(lanes, torque).xyz);
    scatter_row(work->velocities, lanes,
                (wide4){add3(flight.velocity, scale3(flight.acceleration, substep)), factor.w},
                add3(angular, scale3(turning, substep)));
}

static void load_kinematic(const workspace *work, uint32_t row, const rigid_body *body,
                           surface_motion surface)
{
    const tn_vec3 half_gain = tn_scale(surface.acceleration, work->terms.substep / 2);
    const tn_vec3 angular = tn_scale(body->spin, 1 / KINEMATIC_FACTOR);
    const matrix factor = matrix_diagonal(KINEMATIC_FACTOR);
    work->earlier[row] =
        (body_row){.linear = tn_sub(surface.velocity, half_gain), .angular = angular};
    work->velocities[row] =
        (body_row){.linear = tn_add(surface.velocity, half_gain), .angular = angular};
    work->factors[row] = (inertia_columns){.x = factor.x, .y = factor.y, .z = factor.z};
}

static void load_obstacle(const workspace *work, uint32_t row, const body_pair *pair)
{
    const rigid_solver *rigid = work->terms.rigid;
    load_kinematic(work, row, &rigid->store.bodies.items[pair->key.bodies[1]],
                   obstacle_motion(rigid, pair));
}

/* To a joint, an actor walks its last stride again, unless that was a teleport. */
static void load_anchor(const workspace *work, uint32_t row, const rigid_body *body)
{
    const rigid_solver *rigid = work->terms.rigid;
    load_kinematic(work, row, body, (surface_motion){.velocity = body->velocity});
    const tn_vec3 pace = tn_scale(body->stride, 1 / rigid->request.dt);
    if (body->kind == TN_BODY_ACTOR && tn_length(pace) < FASTEST_STRIDE * rigid->host->metre) {
        work->earlier[row].linear = work->velocities[row].linear = pace;
        work->moves[row].linear = tn_negate(body->stride);
    }
}

void WIDE(load_bodies)(const workspace *work, index_span rows)
{
    const index_span dynamic = dynamic_rows(work, rows);
    memset(work->moves + rows.first, 0, rows.count * sizeof(body_row));
    for (uint32_t i = 0; i < rows.count && work->turns; i++) {
        work->turns[rows.first + i] = tn_quat_identity();
    }
    if (rows.first == 0) {
        work->velocities[0] = work->earlier[0] = (body_row){0};
        work->factors[0] = (inertia_columns){0};
    }
    for (uint32_t i = 0; i < dynamic.count; i += LANES) {
        const body_lanes lanes = body_lanes_at(work->terms.rigid, work->members, dynamic, i);
        load_dynamic(work, &lanes);
    }
    const rigid_store *store = &work->terms.rigid->store;
    for (uint32_t i = dynamic.first + dynamic.count; i < rows.first + rows.count; i++) {
        const uint32_t member = work->members[i];
        if (member & ANCHOR_ROW) {
            load_anchor(work, i, &store->bodies.items[member & ~ANCHOR_ROW]);
        } else {
            load_obstacle(work, i, &store->pairs.items[member]);
        }
    }
    if (store->counts.locked > 0) {
        lock_rows(work, dynamic);
    }
}

/* Adding zero turns -0 into 0. Which of the two a lane ends with can depend on its neighbours, and
 * so on the width. What has overflowed is dropped, so that it spreads no further. */
INLINE wide3 settled(wide3 v, wide limit)
{
    const wide3 zero = {0};
    return select3(dot3(v, v) < INFINITY, add3(at_most(v, limit), zero), zero);
}

/* As body_move. */
typedef struct wide_move {
    wide3 shift, turn;
    wide allowed;
    wide_mask slides;
} wide_move;

/* The lanes that repeat the last body take its answer. */
static void stop_lanes(const rigid_solver *rigid, const body_lanes *lanes, uint32_t unsafe,
                       wide_move *move)
{
    body_move cut = {.allowed = 1};
    for (; unsafe; unsafe &= unsafe - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctz(unsafe);
        if (lane == 0 || lanes->indices[lane] != lanes->indices[lane - 1]) {
            cut = stop_at_obstacles(rigid, lanes->indices[lane], lane_of(&move->shift, lane),
                                    lane_of(&move->turn, lane));
        }
        const uint32_t locks = ((const rigid_body *)lanes->bodies.at[lane])->locks;
        set_lane(&move->shift, lane, unlocked_linear(locks, cut.shift));
        set_lane(&move->turn, lane, unlocked_angular(locks, cut.turn));
        move->allowed[lane] = cut.allowed;
        move->slides[lane] = -(int32_t)cut.slides;
    }
}

/* What the plan has noted of each body. */
typedef struct wide_notes {
    uint32_t nodes[LANES];
    uint32_t deep; /* a bit for each lane */
    wide sleep_speed;
} wide_notes;

INLINE wide_notes notes_of(const rigid_solver *rigid, const body_lanes *lanes)
{
    wide_notes notes = {0};
    float speeds[LANES];
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < LANES; lane++) {
        notes.nodes[lane] = rigid->plan.node_of.items[lanes->indices[lane]];
        body_node *node = &rigid->plan.nodes.items[notes.nodes[lane]];
        notes.deep |= (uint32_t)atomic_load_explicit(&node->is_deep, memory_order_relaxed) << lane;
        speeds[lane] = node->sleep_speed;
    }
    notes.sleep_speed = wide_load(speeds);
    return notes;
}

/* Each row's fourth float lands on the start of the next field, so the order matters. */
INLINE void report_motions(const rigid_solver *rigid, const body_lanes *lanes, wide3 centre,
                           wide4 rotation, wide3 velocity, wide3 spin)
{
    lane_places motions;
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < LANES; lane++) {
        rigid_body *body = (rigid_body *)lanes->bodies.at[lane];
        tn_motion *motion = &rigid->motions.items[rigid->plan.node_of.items[lanes->indices[lane]]];
        motion->id = body->id;
        body->force = body->torque = tn_vec(0, 0, 0);
        motions.at[lane] = (char *)motion;
    }
    const wide3 origin = sub3(centre, wide_rotate(rotation, GATHER_BODY(lanes, local_centre).xyz));
    scatter(&motions, offsetof(tn_motion, pose.position), origin, (wide){0});
    scatter(&motions, offsetof(tn_motion, pose.rotation), rotation.xyz, rotation.w);
    scatter(&motions, offsetof(tn_motion, velocity), velocity, (wide){0});
    scatter(&motions, offsetof(tn_motion, spin), spin, (wide){0});
}

/* Substeps overshoot a parabola, by half a substep of what the body has gained. Taking that back
 * from one in flight makes its fall exact, whatever their number. */
INLINE wide3 exact_shift(const workspace *work, const body_lanes *lanes, wide3 shift,
                         wide3 velocity)
{
    const wide_flight flight = flight_of(work->terms.rigid, lanes);
    const wide3 gained = scale3(flight.acceleration, wide_splat(work->terms.rigid->request.dt));
    const wide3 other = sub3(sub3(velocity, flight.velocity), gained);
    const wide rounding = 1e-11f * dot3(velocity, velocity);
    const wide_mask flies =
        dot3(other, other) <= IN_FLIGHT * IN_FLIGHT * dot3(gained, gained) + rounding;
    return select3(flies, sub3(shift, scale3(gained, wide_splat(work->terms.substep / 2))), shift);
}

/* Contacts were made for the move that was predicted, and in straight lines. Returns the lanes that
 * have strayed from that too far to be safe. */
INLINE uint32_t note_deflections(const rigid_solver *rigid, const body_lanes *lanes,
                                 const wide_notes *notes, const wide_sizes *sizes, wide4 travel,
                                 wide3 turn)
{
    const lane_places travels = lanes_in(rigid->travels.items, sizeof(body_travel), lanes->indices);
    const wide4 predicted = gather(&travels, 0);
    const wide strayed =
        length3(sub3(travel.xyz, predicted.xyz)) + wide_max(travel.w - predicted.w, (wide){0});
    const wide covered = margins_of(rigid, sizes->reach) / 2;
    const uint32_t deflected = wide_bits(strayed > sizes->thickness + covered);
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < LANES; lane++) {
        rigid->deflected.items[notes->nodes[lane]] = deflected >> lane & 1;
    }
    const wide safe = SAFE_SHARE * sizes->thickness;
    const wide_mask arcs = (dot3(turn, turn) > STRAIGHT_TURN * STRAIGHT_TURN) & (travel.w > safe);
    return wide_bits((strayed > safe + covered) | arcs);
}

/* A fall that was cut short by `lost` has not earned all its speed. */
INLINE wide3 without_lost_fall(const rigid_solver *rigid, const body_lanes *lanes, wide3 velocity,
                               wide3 lost)
{
    wide3 pull = flight_of(rigid, lanes).acceleration;
    for (uint32_t lane = 0; lane < LANES && rigid->store.counts.locked > 0; lane++) {
        const uint32_t locks = ((const rigid_body *)lanes->bodies.at[lane])->locks;
        set_lane(&pull, lane, unlocked_linear(locks, lane_of(&pull, lane)));
    }
    const wide squared = dot3(pull, pull), owed = 2 * dot3(pull, lost) * squared;
    const wide falling = dot3(pull, velocity);
    const wide earned = wide_sqrt(wide_max(falling * falling - owed, (wide){0}));
    return select3((owed > 0) & (falling > 0),
                   add3(velocity, scale3(pull, (earned - falling) / squared)), velocity);
}

/* The lanes whose principal moments differ. A lock bears the gyroscopic torque. */
INLINE wide_mask may_wobble(const rigid_solver *rigid, const body_lanes *lanes, wide3 factor)
{
    wide_mask wobbles = factor.x != factor.z;
    for (uint32_t lane = 0; lane < LANES && rigid->store.counts.locked > 0; lane++) {
        wobbles[lane] &=
            ((const rigid_body *)lanes->bodies.at[lane])->locks & ANGULAR_LOCKS ? 0 : -1;
    }
    return wobbles;
}

/* Turns the bodies, and gives them the angular velocities that they then have. */
INLINE wide4 turn_bodies(const rigid_solver *rigid, const body_lanes *lanes, wide3 turn,
                         wide3 *spin)
{
    const wide4 rotation = GATHER_BODY(lanes, rotation);
    const wide3 factor = GATHER_BODY(lanes, inertia_factor).xyz;
    const wide_mask turns = dot3(turn, turn) > 0;
    const wide_mask wobbles = turns & may_wobble(rigid, lanes, factor);
    wide4 change = wide_from_turn(turn);
    if (wide_bits(wobbles)) {
        const wide4 axes = principal_axes(lanes);
        const wide4 own = free_rotation(factor, wide_unrotate(axes, turn));
        change = select4(wobbles, (wide4){wide_rotate(axes, own.xyz), own.w}, change);
        *spin = select3(
            wobbles, wide_rotate(axes, spin_after(factor, wide_unrotate(axes, *spin), own)), *spin);
    }
    return select4(turns, wide_normalized(wide_multiply(change, rotation)), rotation);
}

/* Joints have followed their bodies' turning from substep to substep, so that is the turn, unless
 * it was cut short. About an axle there is no gyroscopic torque but what the axle bears. */
INLINE wide4 turn_jointed(const workspace *work, const body_lanes *lanes, const wide_move *move,
                          wide3 *spin)
{
    const lane_places turns = lanes_in(work->turns, sizeof(tn_quat), lanes->places);
    const wide4 change = select4(move->allowed < 1, wide_from_turn(move->turn), gather(&turns, 0));
    const wide3 factor = GATHER_BODY(lanes, inertia_factor).xyz;
    wide_mask wobbles = may_wobble(work->terms.rigid, lanes, factor) & (dot3(*spin, *spin) > 0);
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const solve_plan *plan = &work->terms.rigid->plan;
        wobbles[lane] &=
            (int32_t)plan->nodes.items[plan->node_of.items[lanes->indices[lane]]].is_axled - 1;
    }
    if (wide_bits(wobbles)) {
        const wide4 axes = principal_axes(lanes), own = {wide_unrotate(axes, change.xyz), change.w};
        *spin = select3(
            wobbles, wide_rotate(axes, spin_after(factor, wide_unrotate(axes, *spin), own)), *spin);
    }
    const wide4 rotation = GATHER_BODY(lanes, rotation);
    return select4(dot3(change.xyz, change.xyz) > 0,
                   wide_normalized(wide_multiply(change, rotation)), rotation);
}

INLINE void move_dynamic(const workspace *work, const body_lanes *lanes)
{
    const rigid_solver *rigid = work->terms.rigid;
    const float dt = rigid->request.dt;
    const lane_places factors = lanes_in(work->factors, sizeof(inertia_columns), lanes->places);
    const wide_matrix columns = {gather(&factors, COLUMN(0)).xyz, gather(&factors, COLUMN(1)).xyz,
                                 gather(&factors, COLUMN(2)).xyz};
    const wide max_speed = GATHER_BODY(lanes, velocity).w;
    const wide_sizes sizes = gather_sizes(lanes);
    const wide_notes notes = notes_of(rigid, lanes);
    const lane_places rows = lanes_in(work->velocities, sizeof(body_row), lanes->places);
    const wide3 linear = gather(&rows, LINEAR).xyz;

    const lane_places moves = lanes_in(work->moves, sizeof(body_row), lanes->places);
    const wide3 stepped = gather(&moves, LINEAR).xyz;
    const wide3 solved = work->turns ? stepped : exact_shift(work, lanes, stepped, linear);
    wide_move move = {
        settled(solved, max_speed * dt),
        settled(wide_apply(&columns, gather(&moves, ANGULAR).xyz), wide_splat(MOST_TURN)),
        wide_splat(1),
        {0}};
    const wide3 visible = visible_turns(lanes, move.turn);
    const wide swing = swings_by(lanes, &sizes, visible);
    const wide distance = length3(move.shift) + swing;
    const wide_mask limited =
        (move.shift.x != solved.x) | (move.shift.y != solved.y) | (move.shift.z != solved.z);
    const uint32_t unsafe =
        note_deflections(rigid, lanes, &notes, &sizes, (wide4){move.shift, swing}, visible) |
        notes.deep;
    wide3 earned = linear;
    if (unsafe) {
        const wide3 whole = move.shift;
        stop_lanes(rigid, lanes, unsafe, &move);
        earned = without_lost_fall(rigid, lanes, linear, sub3(whole, move.shift));
    }

    const wide kept =
        wide_select(move.allowed < STALLED_SHARE, wide_splat(STALLED_SPEED_KEPT), wide_splat(1));
    const wide3 velocity =
        scale3(settled(earned, max_speed), wide_select(move.slides, wide_splat(1), kept));
    wide3 spin = wide_apply(&columns, gather(&rows, ANGULAR).xyz);
    const wide4 rotation = work->turns ? turn_jointed(work, lanes, &move, &spin)
                                       : turn_bodies(rigid, lanes, move.turn, &spin);
    spin = scale3(settled(spin, most_spin(rigid, &sizes)), kept);

    /* Being pushed out of an overlap is motion without velocity, so both count. */
    const wide speed = length3(velocity) + length3(spin) * sizes.reach;
    const wide4 before = GATHER_BODY(lanes, centre);
    const wide rest_time = wide_select(wide_max(speed * dt, distance) < notes.sleep_speed * dt,
                                       before.w + dt, (wide){0});
    const wide3 centre = add3(before.xyz, move.shift);
    const wide damping = GATHER_BODY(lanes, spin).w;
    const wide4 unturned = GATHER_BODY(lanes, rotation);
    const lane_places old = lanes_in(rigid->old_rotations.items, sizeof(tn_quat), lanes->indices);
    scatter(&old, 0, unturned.xyz, unturned.w);
    scatter(&lanes->bodies, offsetof(rigid_body, centre), centre, rest_time);
    scatter(&lanes->bodies, offsetof(rigid_body, rotation), rotation.xyz, rotation.w);
    scatter(&lanes->bodies, offsetof(rigid_body, velocity), velocity, max_speed);
    scatter(&lanes->bodies, offsetof(rigid_body, spin), spin, damping);

    /* The manifolds followed the move that was solved. After any other they must be made anew. */
    scatter_travels(rigid, lanes, move.shift,
                    wide_select(limited | (move.allowed < 1), wide_splat(INFINITY), swing));
    report_motions(rigid, lanes, centre, rotation, velocity, spin);
}

void WIDE(move_bodies)(const workspace *work, index_span rows)
{
    const index_span dynamic = dynamic_rows(work, rows);
    for (uint32_t i = 0; i < dynamic.count; i += LANES) {
        const body_lanes lanes = body_lanes_at(work->terms.rigid, work->members, dynamic, i);
        move_dynamic(work, &lanes);
    }
}

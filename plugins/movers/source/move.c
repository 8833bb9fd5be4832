/* The player movement of Valve's Source engine, which grew out of Quake's. Start at `tick`. */
#include "common/base/mover_instance.h"
#include "player.h"

#define JUMP_HEIGHT_INCHES 57.0f
#define WATER_JUMP_INCHES_A_SECOND 50.0f /* toward the bank */

_Static_assert(sizeof(memory) <= sizeof((tn_mover_state *)0)->own, "the memory fits the state");

static float jump_speed(const player *p)
{
    const source_settings *settings = p->settings;
    if (tn_is_set(settings->jump_speed) && !tn_is_set(settings->jump_height)) {
        return settings->jump_speed;
    }
    const float height = tn_set_or(settings->jump_height, JUMP_HEIGHT_INCHES * p->walker.inch);
    return sqrtf(2 * tn_max(-mover_usual_gravity(p->request, settings->gravity).z, 0) * height);
}

static void check_jump(player *p)
{
    if (!pressing(p, TN_BUTTON_JUMP)) {
        p->memory.jump_held = false;
    } else if (wants_jump(p) && on_ground(p) && p->state->water_level < TN_WATER_EYES) {
        p->state->velocity.z = jump_speed(p);
        tn_leave_ground(p->state);
        p->memory.jump_held = true;
        p->memory.jumping = true;
        p->memory.jumped_from = p->state->position.z;
        p->result->flags |= TN_MOVE_JUMPED;
    }
}

static void noclip_move(player *p)
{
    tn_mover_state *state = p->state;
    const wish wanted = wish_to_fly(p);
    state->velocity = tn_scale(wanted.direction, wanted.speed);
    state->position = tn_add_scaled(state->position, state->velocity, p->dt);
    state->water_level = TN_WATER_DRY;
    tn_leave_ground(state);
}

static void clamber(player *p)
{
    if (tn_clamber(&p->walker, p->dt, p->state, p->result).kind == TN_GROUND_NONE) {
        categorize_position(p);
    }
}

static void ladder_move(player *p)
{
    const wish wanted = wish_to_climb(p);
    p->state->velocity = tn_scale(wanted.direction, wanted.speed);
    clamber(p);
}

/* A swimmer with its head out, who has pushed into a wall that has a floor on top. */
static void check_water_jump(player *p)
{
    tn_mover_state *state = p->state;
    if (p->settings->water_jump_speed == 0 || state->water_level != TN_WATER_WAIST ||
        !(p->result->flags & TN_MOVE_HIT_WALL)) {
        return;
    }
    const float reach = p->settings->water_jump_reach;
    const tn_vec3 way = tn_normalize(tn_command_direction(&p->command));
    const tn_vec3 raised = tn_sweep(&p->walker, state->position, tn_vec(0, 0, reach)).position;
    const tn_trace_hit over = tn_sweep(&p->walker, raised, tn_scale(way, p->walker.inch));
    const tn_ground bank = tn_find_ground(&p->walker, over.position, reach);
    if (bank.kind == TN_GROUND_FLOOR && bank.position.z > state->position.z + p->walker.step_size) {
        state->velocity.z = p->settings->water_jump_speed;
        tn_leave_ground(state);
        p->memory.bank = way;
    }
}

static void water_move(player *p)
{
    const source_settings *settings = p->settings;
    apply_water_drag(p);
    accelerate(p, wish_to_swim(p), tn_set_or(settings->swim_accelerate, settings->accelerate));
    clamber(p);
    check_water_jump(p);
}

/* Feet keep a runner on a ramp, but not one who comes at it much faster than running. */
static bool launch_off_ramp(player *p)
{
    tn_mover_state *state = p->state;
    if (tn_length(state->velocity) <= p->settings->ramp_launch_speed) {
        return false;
    }
    tn_travel travel = tn_travel_from(state->position, tn_horizontal(state->velocity));
    tn_slide(&p->walker, &travel, p->dt);
    if (travel.velocity.z <= p->settings->lift_off_speed) {
        return false;
    }
    tn_travel_commit(&travel, state, p->result);
    tn_leave_ground(state);
    return true;
}

static void count_footsteps(player *p)
{
    const float speed = tn_length(p->state->velocity);
    if (on_ground(p) && speed >= p->settings->footstep_speed) {
        p->memory.stride += speed * p->dt;
        if (p->memory.stride >= p->settings->footstep_distance) {
            p->memory.stride = fmodf(p->memory.stride, p->settings->footstep_distance);
            p->result->flags |= TN_MOVE_FOOTSTEP;
        }
    }
}

static void ground_move(player *p)
{
    tn_mover_state *state = p->state;
    state->velocity.z = 0;
    /* Friction first, so that acceleration has the last word and max_speed is reached exactly. */
    const float grip = ground_grip(p);
    apply_friction(p, grip);
    accelerate(p, wish_to_run(p),
               grip > 0 ? p->settings->accelerate * grip : p->settings->slick_accelerate);
    if (grip == 0) {
        const tn_vec3 downhill = tn_horizontal(tn_clip(p->gravity, state->ground_normal));
        state->velocity = tn_add_scaled(state->velocity, downhill, p->dt);
    }
    if (!launch_off_ramp(p)) {
        const tn_ground ground = {.position = state->position, .normal = state->ground_normal};
        tn_walk(&p->walker, &ground, p->dt, state, p->result);
    }
    count_footsteps(p);
}

/* Quake III tries a blocked flight a step higher too, unless it is rising with no floor near. */
static bool step_in_the_air(player *p, const tn_travel *flight)
{
    tn_mover_state *state = p->state;
    if (!p->settings->air_step || !(flight->flags & TN_TRAVEL_WALL) ||
        (flight->velocity.z > 0 &&
         tn_stay_on_ground(&p->walker, state->position).kind != TN_GROUND_FLOOR)) {
        return false;
    }
    /* Air control from a standstill goes less than the skin in a tick, which would never get the
     * box over the ledge. */
    const float reach = tn_length(tn_horizontal(state->velocity)) * p->dt;
    const float haste = reach > 0 ? tn_max(TN_TOUCH_INCHES * p->walker.inch / reach, 1) : 1;
    const tn_ground from = tn_no_ground(state->position);
    tn_travel stepped;
    tn_ground ledge;
    if (!tn_try_step(&p->walker, &from, state->velocity, haste * p->dt, flight, &stepped, &ledge) ||
        ledge.kind != TN_GROUND_FLOOR || ledge.position.z <= flight->position.z) {
        return false;
    }
    tn_travel_commit(&stepped, state, p->result);
    settle_on(p, &ledge);
    tn_report_step(&p->walker, &from, &ledge, p->result);
    return true;
}

static void air_move(player *p)
{
    tn_mover_state *state = p->state;
    const float gravity_after = p->settings->half_step_gravity ? p->dt / 2 : 0;
    air_accelerate(p, wish_to_run(p));
    state->velocity = tn_add_scaled(state->velocity, p->gravity, p->dt - gravity_after);

    tn_travel travel = tn_travel_from(state->position, state->velocity);
    tn_slide(&p->walker, &travel, p->dt);
    if (step_in_the_air(p, &travel)) {
        return;
    }
    tn_travel_commit(&travel, state, p->result);
    categorize_position(p);

    /* It touched a floor and slid off the end within the tick: go back to where it touched. */
    if (p->settings->edge_fix && !on_ground(p) && (travel.flags & TN_TRAVEL_FLOOR) &&
        state->velocity.z <= p->settings->lift_off_speed) {
        const tn_ground ledge = tn_ground_at(&p->walker, &travel.floor, TN_GROUND_FLOOR);
        settle_on(p, &ledge);
    }
    if (!on_ground(p)) {
        state->velocity = tn_add_scaled(state->velocity, p->gravity, gravity_after);
    }
}

/* The water does not hold it back, and it keeps pressing toward the bank until it falls. */
static bool water_jump_move(player *p)
{
    tn_mover_state *state = p->state;
    if (state->velocity.z <= 0 || on_ground(p) || tn_dot(p->memory.bank, p->memory.bank) == 0) {
        p->memory.bank = tn_vec(0, 0, 0);
        return false;
    }
    state->velocity = tn_add_scaled(tn_vec(0, 0, state->velocity.z), p->memory.bank,
                                    WATER_JUMP_INCHES_A_SECOND * p->walker.inch);
    air_move(p);
    return true;
}

/* Returns the mode. Every move but noclip ends by finding the ground again. */
static uint32_t tick(player *p)
{
    if (pressing(p, TN_BUTTON_NOCLIP)) {
        noclip_move(p);
        return NOCLIP;
    }
    apply_restraints(p);
    notice_kick_and_teleport(p);
    p->on_ladder = tn_update_volumes(&p->walker, p->state);
    if (!ground_is_known(p)) {
        categorize_position(p);
    }
    apply_duck(p);
    /* Before friction, so that a hop leaves with all of its ground speed. */
    check_jump(p);

    if (water_jump_move(p)) {
        return on_ground(p) ? GROUNDED : AIRBORNE;
    }
    if (p->on_ladder) {
        ladder_move(p);
        return LADDER;
    }
    if (p->state->water_level >= TN_WATER_WAIST && !on_ground(p) && !is_under(p, TN_MOVER_SLIDES)) {
        water_move(p);
        return on_ground(p) ? GROUNDED : SWIMMING;
    }
    if (on_ground(p)) {
        ground_move(p);
    } else {
        air_move(p);
        cling_to_floor(p);
    }
    limit_velocity(p);
    return on_ground(p) ? GROUNDED : AIRBORNE;
}

void player_move(const tn_move_request *request, float inch, tn_mover_state *state,
                 tn_move_result *result)
{
    const source_settings *settings = request->settings;
    player p = {
        .settings = settings,
        .command = request->command,
        .request = request,
        .gravity = mover_gravity(request, settings->gravity),
        .dt = request->dt * settings->time_scale,
        .walker = {request->world, state->hull, TN_MASK_PLAYER, inch, settings->standable_normal,
                   settings->step_size},
        .state = state,
        .result = result,
        .fall_speed = tn_max(-state->velocity.z, 0),
    };
    if (!(p.dt > 0)) {
        return;
    }
    memcpy(&p.memory, state->own, sizeof p.memory);

    state->mode = tick(&p);

    state->flags &= TN_MOVER_RESTRAINTS;
    state->flags |= state->mode == NOCLIP ? TN_MOVER_GHOST : 0;
    p.memory.ground_known = state->mode != NOCLIP;
    p.memory.looked_from = state->position;
    p.memory.rise = state->velocity.z;
    p.memory.skid = tn_max(p.memory.skid - p.dt, 0);
    memcpy(state->own, &p.memory, sizeof p.memory);
}

void player_reset(const void *settings, tn_mover_state *state)
{
    set_hull(settings, false, state);
    state->mode = AIRBORNE;
}

void player_shift(tn_mover_state *state, tn_vec3 to)
{
    memory known;
    memcpy(&known, state->own, sizeof known);
    known.looked_from = tn_sub(known.looked_from, to);
    known.jumped_from -= to.z;
    memcpy(state->own, &known, sizeof known);
}

/* The state machine that runs the table in table.h. Start at `tick`. */
#include "common/base/mover_instance.h"
#include "runner.h"

_Static_assert(sizeof(memory) <= sizeof((tn_mover_state *)0)->own, "the memory fits the state");

#define ROW_NAME(name, ...) MOVE_##name,

static const move_name rows[MOVE_COUNT] = {PARKOUR_MOVES(ROW_NAME)};

static bool is_on_foot(uint32_t name)
{
    return name == MOVE_grounded || name == MOVE_slide;
}

static bool has_footing(uint32_t name)
{
    return is_on_foot(name) || name == MOVE_wall_run;
}

/* The hands decide where the runner goes, and gravity does not. */
static bool is_hold(uint32_t name)
{
    return name == MOVE_ledge_grab || name == MOVE_swimming || name == MOVE_ladder;
}

static void begin(runner *r, move_name name)
{
    memory *m = &r->memory;
    m->move = name;
    m->move_time = 0;
    if (name == MOVE_jump || (name == MOVE_aim_glide && has_footing(m->last_move)) ||
        (name == MOVE_airborne && is_hold(m->last_move))) {
        m->last_move = MOVE_airborne;
    } else if (name != MOVE_airborne && name != MOVE_aim_glide) {
        m->last_move = name;
    }
}

/* Landing ends any move in the air, and losing the ground any move on it. */
static void follow_ground(runner *r)
{
    if (on_ground(r) != is_on_foot(r->memory.move)) {
        begin(r, on_ground(r) ? MOVE_grounded : MOVE_airborne);
    }
    if (on_ground(r) || is_hold(r->memory.move)) {
        r->memory.glide_time = 0;
        r->memory.wall_time = 0;
        r->memory.climb_time = 0;
    }
}

static bool in_coyote_time(const runner *r)
{
    return r->memory.move == MOVE_airborne && has_footing(r->memory.last_move);
}

static bool may_begin(const runner *r, move_name name)
{
    if (name == MOVE_ladder || name == MOVE_swimming) {
        return r->memory.move != name && r->memory.move != MOVE_ledge_grab;
    }
    const uint32_t *after = r->settings->may_follow[name];
    if (r->memory.move == MOVE_aim_glide && !after[MOVE_aim_glide]) {
        return false;
    }
    return after[r->memory.last_move] || (in_coyote_time(r) && after[MOVE_airborne]);
}

static void choose_move(runner *r)
{
    if (moves[r->memory.move].is_over(r)) {
        begin(r, on_ground(r) ? MOVE_grounded : MOVE_airborne);
    }
    if (in_coyote_time(r) && has_passed(r, r->memory.move_time, r->settings->coyote_time)) {
        r->memory.last_move = MOVE_airborne;
    }
#pragma GCC unroll 16
    for (uint32_t row = 0; row < MOVE_COUNT; row++) {
        const move_name next = rows[row];
        if (may_begin(r, next) && moves[next].is_wanted(r)) {
            moves[next].impulse(r);
            begin(r, next);
            /* A press that is waiting as a slide begins is a press in that slide. */
            if (next != MOVE_slide) {
                return;
            }
        }
    }
}

static void buffer_jump(runner *r)
{
    memory *m = &r->memory;
    const bool down = pressing(r, TN_BUTTON_JUMP);
    if (down && !m->jump_held) {
        m->jump_waiting = true;
        m->press_time = 0;
    } else if (m->jump_waiting) {
        m->jump_waiting = !has_passed(r, m->press_time, r->settings->jump_buffer);
        m->press_time += r->dt;
    }
    m->jump_held = down;
}

tn_hull runner_hull(const parkour_settings *settings, bool crouched)
{
    const float height =
        crouched ? tn_min(settings->crouch_height, settings->height) : settings->height;
    return tn_hull_capsule(settings->radius, tn_max(height, 2 * settings->radius));
}

static void set_hull(const parkour_settings *settings, bool crouched, tn_mover_state *state)
{
    state->hull = runner_hull(settings, crouched);
    state->eye_height = crouched ? settings->crouch_eye_height : settings->eye_height;
}

static void crouch_or_stand(runner *r)
{
    const bool crouches =
        pressing(r, TN_BUTTON_DUCK) ||
        (r->memory.move == MOVE_ledge_grab && (r->memory.ledge_flags & LEDGE_TIGHT)) ||
        (r->memory.crouched && !tn_world_fits(r->walker.world, runner_hull(r->settings, false),
                                              r->state->position, r->walker.contents));
    r->memory.crouched = crouches;
    set_hull(r->settings, crouches, r->state);
    r->walker.hull = r->state->hull;
}

/* Drag acts in two halves, as gravity does, so that distances do not depend on the tick rate. */
static void travel(runner *r, const tn_ground *ground, forces acting)
{
    tn_mover_state *state = r->state;
    state->velocity = tn_add(tn_drag(state->velocity, acting.drag, r->dt / 2), acting.press);
    r->memory.footing = tn_move_on_foot(&r->walker, ground, tn_scale(r->gravity, acting.gravity),
                                        r->dt, state, r->result);

    if (r->memory.move == MOVE_wall_run) {
        const tn_vec3 inward = tn_normalize(acting.press);
        const float closing = tn_dot(tn_sub(state->velocity, r->memory.wall_velocity), inward);
        state->velocity = tn_add_scaled(state->velocity, inward, -closing);
    }
    state->velocity = tn_drag(state->velocity, acting.drag, r->dt / 2);
    state->velocity = tn_limit(state->velocity, r->settings->max_velocity);
}

static void tick(runner *r)
{
    buffer_jump(r);
    crouch_or_stand(r);
    r->at_ladder = tn_update_volumes(&r->walker, r->state);
    const tn_ground ground = tn_recall_ground(&r->walker, &r->memory.footing, r->state, r->result);
    follow_ground(r);
    choose_move(r);

    const tn_vec3 unsteered = r->state->velocity;
    const forces acting = moves[r->memory.move].effect(r);
    if (!is_hold(r->memory.move)) {
        r->state->velocity = tn_keep_off_steep(&ground, unsteered, r->state->velocity);
    }
    travel(r, &ground, acting);

    r->memory.move_time += r->dt;
    follow_ground(r);
}

#define MODE_OF_MOVE(name) [MOVE_##name] = MODE_##name,

static const uint8_t modes[MOVE_COUNT] = {
    [MOVE_wall_hop] = MODE_airborne, [MOVE_jump] = MODE_airborne, PARKOUR_MODES(MODE_OF_MOVE)};

void runner_move(const tn_move_request *request, float inch, tn_mover_state *state,
                 tn_move_result *result)
{
    const parkour_settings *settings = request->settings;
    runner r = {
        .settings = settings,
        .command = request->command,
        .input = tn_limit(tn_command_direction(&request->command), 1),
        .gravity = mover_gravity(request, settings->gravity),
        .dt = request->dt,
        .grip = tn_move_grip(request),
        .walker = {request->world, state->hull, TN_MASK_PLAYER, inch,
                   tn_sin_cos(settings->max_slope).cos, settings->step_size},
        .state = state,
        .result = result,
    };
    memcpy(&r.memory, state->own, sizeof r.memory);
    /* These are indices, and a state may come from a file. */
    r.memory.move %= MOVE_COUNT;
    r.memory.last_move %= MOVE_COUNT;

    tick(&r);

    state->mode = modes[r.memory.move];
    memcpy(state->own, &r.memory, sizeof r.memory);
}

void runner_reset(const void *settings, tn_mover_state *state)
{
    const memory falling = {.move = MOVE_airborne, .last_move = MOVE_airborne};
    memcpy(state->own, &falling, sizeof falling);
    set_hull(settings, false, state);
    state->mode = MODE_airborne;
}

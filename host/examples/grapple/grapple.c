/* A mover with a grappling hook. It shows a button and an axis of its own, its own events, and
 * debug lines, and it needs nothing but the installed headers. See README.md. */
#include <tenon/character.h>
#include <tenon/inputs.h>
#include <tenon/plugin.h>

#define STEEPEST_FLOOR_DEGREES 45

typedef struct settings {
    float speed, acceleration, air_acceleration, jump_speed;
    float reach, reel_speed;
} settings;

/* clang-format off */
static const tn_setting setting_table[] = {
    {TN_FIELD(settings, speed, NUMBER, SPEED), .fallback = "6 m/s", .least = "0",
     .most = "100 m/s", .help = "of a run"},
    {TN_FIELD(settings, acceleration, NUMBER, ACCELERATION), .fallback = "40 m/s2", .least = "0",
     .help = "on the ground"},
    {TN_FIELD(settings, air_acceleration, NUMBER, ACCELERATION), .fallback = "2 m/s2", .least = "0",
     .most = "100 m/s2", .help = "with which it pumps a swing"},
    {TN_FIELD(settings, jump_speed, NUMBER, SPEED), .fallback = "5 m/s", .least = "0",
     .most = "100 m/s", .help = "upward"},
    {TN_FIELD(settings, reach, NUMBER, LENGTH), .fallback = "30 m", .least = "1 m",
     .most = "1 km", .help = "of the hook, and the longest that the rope gets"},
    {TN_FIELD(settings, reel_speed, NUMBER, SPEED), .fallback = "4 m/s", .least = "0",
     .most = "100 m/s", .help = "at which the rope is taken in or let out"},
};
/* clang-format on */

static const tn_input inputs[] = {
    {.name = "jump", .help = "jump", .width = TN_INPUT_BUTTON},
    {.name = "hook", .help = "hook", .width = TN_INPUT_BUTTON},
    {.name = "reel", .help = "reel in, out", .width = TN_INPUT_AXIS},
};

typedef struct instance {
    tn_mover mover;
    const tn_host *host;
    const settings *from_ini;
    uint32_t hook_button, reel_axis;
} instance;

/* It lies in tn_mover_state.own, so it is saved, rolled back and predicted with the rest. */
typedef struct rope {
    tn_vec3 anchor;
    float length;
    uint32_t holds_hook, holds_jump;
} rope;

enum {
    AIRBORNE,
    GROUNDED,
    HOOKED
};

static tn_vec3 hand_of(const tn_mover_state *state)
{
    return tn_add(state->position, tn_vec(0, 0, state->eye_height));
}

static void reset(const tn_mover *mover, const void *given, tn_mover_state *state)
{
    const float metre = ((const instance *)mover->self)->host->metre;
    (void)given;
    *state = (tn_mover_state){.hull = tn_hull_capsule(0.4f * metre, 1.8f * metre),
                              .eye_height = 1.6f * metre,
                              .mode = AIRBORNE};
}

static void tell(const tn_move_request *request, const char *name, const rope *line)
{
    tn_event event = tn_event_between(name, TN_ID_NONE, TN_ID_WORLD);
    event.point = line->anchor;
    event.detail = "length";
    event.number = line->length;
    tn_move_raise(request, event);
}

/* It holds only in the level, which does not move. */
static int throw_hook(const settings *tuning, const tn_move_request *request, tn_vec3 hand,
                      rope *line)
{
    const tn_vec3 aim = tn_view_forward(request->command.yaw, request->command.pitch);
    const tn_trace_hit hit =
        tn_world_trace(request->world, tn_hull_ray(), hand, tn_add_scaled(hand, aim, tuning->reach),
                       TN_CONTENTS_SOLID);
    if (hit.fraction == 1 || hit.object != TN_ID_WORLD) {
        return 0;
    }
    line->anchor = hit.position;
    line->length = hit.fraction * tuning->reach;
    tell(request, "hooked", line);
    return 1;
}

/* A rope only pulls, and by just enough that this tick's move ends within its length. */
static void hang(const rope *line, const tn_move_request *request, tn_mover_state *state)
{
    const float dt = request->dt;
    const tn_vec3 mean_velocity = tn_add_scaled(state->velocity, request->gravity, dt / 2);
    const tn_vec3 free_end = tn_add_scaled(hand_of(state), mean_velocity, dt);
    const float excess = tn_length(tn_sub(line->anchor, free_end)) - line->length;
    if (excess > 0) {
        const tn_vec3 along = tn_normalize(tn_sub(line->anchor, hand_of(state)));
        state->velocity = tn_add_scaled(state->velocity, along, excess / dt);
        if (state->velocity.z > 0) {
            tn_leave_ground(state);
        }
    }
}

static void steer(const settings *tuning, const tn_move_request *request, const tn_ground *ground,
                  tn_mover_state *state)
{
    const tn_vec3 wish = tn_limit(tn_command_direction(&request->command), 1);
    const tn_vec3 steered =
        state->ground == TN_ID_NONE
            ? tn_add_scaled(state->velocity, wish, tuning->air_acceleration * request->dt)
            : tn_steer_toward(state->velocity, tn_scale(wish, tuning->speed),
                              tuning->acceleration * request->dt);
    state->velocity = tn_keep_off_steep(ground, state->velocity, steered);
}

static void move(const tn_mover *mover, const tn_move_request *request, tn_mover_state *state,
                 tn_move_result *result)
{
    const instance *self = mover->self;
    const settings *tuning = request->settings ? request->settings : self->from_ini;
    *result = (tn_move_result){0};
    if (!(request->dt > 0)) {
        return;
    }
    rope line;
    memcpy(&line, state->own, sizeof line);
    const rope before = line;
    line.holds_hook = (request->command.buttons & self->hook_button) != 0;
    line.holds_jump = (request->command.buttons & TN_BUTTON_JUMP) != 0;

    int is_hooked = state->mode == HOOKED;
    if (line.holds_hook && !before.holds_hook) {
        is_hooked = throw_hook(tuning, request, hand_of(state), &line);
    } else if (is_hooked && !line.holds_hook) {
        is_hooked = 0;
        tell(request, "unhooked", &line);
    }

    const tn_walker walker = {.world = request->world,
                              .hull = state->hull,
                              .contents = TN_MASK_PLAYER,
                              .inch = self->host->inch,
                              .standable = tn_sin_cos(STEEPEST_FLOOR_DEGREES).cos,
                              .step_size = 0.45f * self->host->metre};
    const tn_ground ground = tn_update_ground(&walker, state, result);
    steer(tuning, request, &ground, state);
    if (line.holds_jump && !before.holds_jump && state->ground != TN_ID_NONE) {
        tn_jump(tuning->jump_speed, state, result);
    }
    if (is_hooked) {
        const float reeled =
            tn_input_read(&request->command, self->reel_axis) * tuning->reel_speed * request->dt;
        line.length = tn_clamp(line.length - reeled, self->host->metre, tuning->reach);
        hang(&line, request, state);
    }
    tn_move_and_collide(&walker, &ground, request->gravity, request->dt, state, result);

    /* Where a wall holds the character back, the reel slips rather than wind up a pull. */
    line.length = is_hooked && result->bump_count > 0
                      ? tn_max(line.length, tn_length(tn_sub(line.anchor, hand_of(state))))
                      : line.length;
    state->mode = is_hooked ? HOOKED : state->ground == TN_ID_NONE ? AIRBORNE : GROUNDED;
    memcpy(state->own, &line, sizeof line);
}

static const char *mode_name(const tn_mover *mover, uint32_t mode)
{
    static const char *const names[] = {
        [AIRBORNE] = "airborne", [GROUNDED] = "grounded", [HOOKED] = "hooked"};
    (void)mover;
    return mode < TN_COUNT(names) ? names[mode] : NULL;
}

static void draw(const tn_mover *mover, const void *given, const tn_mover_state *state,
                 const tn_pen *pen)
{
    (void)mover, (void)given;
    if (state->mode == HOOKED) {
        rope line;
        memcpy(&line, state->own, sizeof line);
        /* From the waist, since a line from the eye is seen end on. */
        pen->line(pen, tn_add(state->position, tn_bounds_centre(state->hull.bounds)), line.anchor);
    }
}

static void shift(const tn_mover *mover, tn_mover_state *state, tn_vec3 to)
{
    (void)mover;
    rope line;
    memcpy(&line, state->own, sizeof line);
    line.anchor = tn_sub(line.anchor, to);
    memcpy(state->own, &line, sizeof line);
}

static tn_status create(const tn_create_request *request, void **made, tn_error *error)
{
    const tn_host *host = request->host;
    instance *self = *made = host->allocate(host, sizeof *self);
    if (!self) {
        return tn_fail_memory(error);
    }
    *self = (instance){.mover = {sizeof(tn_mover), 0, self, reset, move, mode_name, draw, shift},
                       .host = host,
                       .from_ini = request->sections[0].values,
                       .hook_button = tn_input_mask(host, "hook"),
                       .reel_axis = tn_input_mask(host, "reel")};
    return TN_OK;
}

static void destroy(void *made)
{
    const instance *self = made;
    self->host->release(self->host, made);
}

static const void *table(void *made, const char *interface)
{
    return strcmp(interface, TN_MOVER) == 0 ? &((instance *)made)->mover : NULL;
}

const tn_plugin *tn_plugin_entry(void)
{
    static const char *const offers[] = {TN_MOVER, NULL};
    static const char *const capabilities[] = {TN_CAN_EQUAL_BITS, TN_CAN_HOST_MEMORY,
                                               TN_CAN_NO_GLOBALS, NULL};
    static const tn_section_kind section = {.name = "grapple",
                                            .help = "how it runs, and its rope",
                                            .settings = setting_table,
                                            .setting_count = TN_COUNT(setting_table),
                                            .values_size = sizeof(settings)};
    static const tn_plugin plugin = {
        .size = sizeof plugin,
        .abi_major = TN_ABI_MAJOR,
        .abi_minor = TN_ABI_MINOR,
        .name = "grapple",
        .version = "1.0.0",
        .help = "a character that swings on a grappling hook",
        .offers = offers,
        .capabilities = capabilities,
        .section_kinds = &section,
        .section_kind_count = 1,
        .create = create,
        .destroy = destroy,
        .table = table,
        .inputs = inputs,
        .input_count = TN_COUNT(inputs),
    };
    return &plugin;
}

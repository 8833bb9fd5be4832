/* A mover: a character that runs, dashes and jumps again in the air. <tenon/character.h>
 * does the collision, so all that is left to decide is the velocity. */
#include <tenon/character.h>
#include <tenon/inputs.h>
#include <tenon/plugin.h>

#define STEEPEST_FLOOR_DEGREES 45

typedef struct settings {
    float radius, height, step_size;
    float speed, acceleration, jump_speed, dash_speed;
    int32_t air_jumps;
} settings;

/* The host parses, converts and checks these, and `tenon plugins` prints them. */
/* clang-format off */
static const tn_setting setting_table[] = {
    {TN_FIELD(settings, radius, NUMBER, LENGTH), .fallback = "0.4 m", .least = "1 cm",
     .most = "10 m", .help = "of the capsule"},
    {TN_FIELD(settings, height, NUMBER, LENGTH), .fallback = "1.8 m", .least = "2 cm",
     .most = "20 m", .help = "of the capsule, with its caps"},
    {TN_FIELD(settings, step_size, NUMBER, LENGTH), .fallback = "0.45 m", .least = "0",
     .most = "10 m", .help = "the highest stair that it walks up"},
    {TN_FIELD(settings, speed, NUMBER, SPEED), .fallback = "6 m/s", .least = "0",
     .most = "100 m/s", .help = "of a run"},
    {TN_FIELD(settings, acceleration, NUMBER, ACCELERATION), .fallback = "40 m/s2", .least = "0",
     .help = "how fast it starts, turns and stops"},
    {TN_FIELD(settings, jump_speed, NUMBER, SPEED), .fallback = "5 m/s", .least = "0",
     .most = "100 m/s", .help = "upward"},
    {TN_FIELD(settings, dash_speed, NUMBER, SPEED), .fallback = "14 m/s", .least = "0",
     .most = "100 m/s", .help = "at the start of a dash"},
    {TN_FIELD(settings, air_jumps, INTEGER, NONE), .fallback = "1", .least = "0",
     .help = "how often it can jump again before it lands"},
};
/* clang-format on */

/* Scripts get these words, and the viewer gives them keys. "jump" is one of the standard buttons.
 */
static const tn_input inputs[] = {{.name = "jump", .help = "jump", .width = TN_INPUT_BUTTON},
                                  {.name = "dash", .help = "dash", .width = TN_INPUT_BUTTON}};

/* Shared by every character, and never changed by a move. */
typedef struct instance {
    tn_mover mover;
    const tn_host *host;
    const settings *from_ini;
    uint32_t dash_button; /* its bit in tn_command.buttons */
} instance;

/* What a character remembers lives in the words of tn_mover_state.own, which the caller keeps. */
enum {
    JUMP_HELD,
    AIR_JUMPS_USED,
    DASH_HELD
};

enum {
    AIRBORNE,
    GROUNDED
};

static void reset(const tn_mover *mover, const void *given, tn_mover_state *state)
{
    const instance *self = mover->self;
    const settings *tuning = given ? given : self->from_ini;
    const float height = tn_max(tuning->height, 2 * tuning->radius);
    *state = (tn_mover_state){.hull = tn_hull_capsule(tuning->radius, height),
                              .eye_height = 0.9f * height,
                              .mode = AIRBORNE};
}

static void check_jump(const settings *tuning, uint32_t buttons, tn_mover_state *state,
                       tn_move_result *result)
{
    const int pressed = (buttons & TN_BUTTON_JUMP) && !state->own[JUMP_HELD];
    state->own[JUMP_HELD] = buttons & TN_BUTTON_JUMP;
    if (state->ground != TN_ID_NONE) {
        state->own[AIR_JUMPS_USED] = 0;
    } else if (pressed && state->own[AIR_JUMPS_USED] < (uint32_t)tuning->air_jumps) {
        state->own[AIR_JUMPS_USED]++;
    } else {
        return;
    }
    if (pressed) {
        tn_jump(tuning->jump_speed, state, result);
    }
}

static void check_dash(const instance *self, const settings *tuning, const tn_move_request *request,
                       tn_mover_state *state)
{
    const uint32_t down = request->command.buttons & self->dash_button;
    if (down && !state->own[DASH_HELD]) {
        const tn_command ahead = {.forward = 1, .yaw = request->command.yaw};
        const tn_vec3 burst = tn_scale(tn_command_direction(&ahead), tuning->dash_speed);
        state->velocity = tn_vec(burst.x, burst.y, state->velocity.z);

        tn_event dashed = tn_event_between("dashed", TN_ID_NONE, TN_ID_NONE);
        dashed.point = state->position;
        dashed.speed = tuning->dash_speed;
        tn_move_raise(request, dashed);
    }
    state->own[DASH_HELD] = down != 0;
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
    const tn_walker walker = {.world = request->world,
                              .hull = state->hull,
                              .contents = TN_MASK_PLAYER,
                              .inch = self->host->inch,
                              .standable = tn_sin_cos(STEEPEST_FLOOR_DEGREES).cos,
                              .step_size = tuning->step_size};
    const tn_ground ground = tn_update_ground(&walker, state, result);

    const tn_vec3 wish =
        tn_scale(tn_limit(tn_command_direction(&request->command), 1), tuning->speed);
    const tn_vec3 steered =
        tn_steer_toward(state->velocity, wish, tuning->acceleration * request->dt);
    state->velocity = tn_keep_off_steep(&ground, state->velocity, steered);
    check_dash(self, tuning, request, state);
    check_jump(tuning, request->command.buttons, state, result);

    tn_move_and_collide(&walker, &ground, request->gravity, request->dt, state, result);
    state->mode = state->ground == TN_ID_NONE ? AIRBORNE : GROUNDED;
}

static const char *mode_name(const tn_mover *mover, uint32_t mode)
{
    static const char *const names[] = {[AIRBORNE] = "airborne", [GROUNDED] = "grounded"};
    (void)mover;
    return mode < TN_COUNT(names) ? names[mode] : NULL;
}

/* A line to where a quarter of a second will take it. */
static void draw(const tn_mover *mover, const void *given, const tn_mover_state *state,
                 const tn_pen *pen)
{
    (void)mover, (void)given;
    pen->line(pen, state->position, tn_add_scaled(state->position, state->velocity, 0.25f));
}

static tn_status create(const tn_create_request *request, void **made, tn_error *error)
{
    instance *self = *made = request->host->allocate(request->host, sizeof *self);
    if (!self) {
        return tn_fail_memory(error);
    }
    *self = (instance){.mover = {sizeof(tn_mover), 0, self, reset, move, mode_name, draw, NULL},
                       .host = request->host,
                       .from_ini = request->sections[0].values,
                       .dash_button = tn_input_mask(request->host, "dash")};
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
    static const tn_section_kind section = {.name = "@NAME@",
                                            .help = "its size and how it moves",
                                            .settings = setting_table,
                                            .setting_count = TN_COUNT(setting_table),
                                            .values_size = sizeof(settings)};
    static const tn_plugin plugin = {
        .size = sizeof plugin,
        .abi_major = TN_ABI_MAJOR,
        .abi_minor = TN_ABI_MINOR,
        .name = "@NAME@",
        .version = "0.1.0",
        .help = "a character that runs, dashes and jumps again in the air",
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

#include "input.h"

#include "spare_keys.h"

#define DEAD_ZONE 0.18f /* of a stick's travel */
#define STICK_DEGREES_A_SECOND 200.0f
#define ARROW_DEGREES_A_SECOND 120.0f

/* What can be held down, in the bits above the TN_BUTTON_ ones. */
enum {
    ALL_BUTTONS = 0xff,
    GO_FORWARD = 0x100,
    GO_BACK = 0x200,
    GO_LEFT = 0x400,
    GO_RIGHT = 0x800,
    LOOK_UP = 0x1000,
    LOOK_DOWN = 0x2000,
    LOOK_LEFT = 0x4000,
    LOOK_RIGHT = 0x8000,
    REWIND = 0x10000
};

#define NO_PAD SDL_CONTROLLER_BUTTON_INVALID
#define PAD(name) SDL_CONTROLLER_BUTTON_##name

static const struct binding {
    SDL_Scancode key;
    SDL_GameControllerButton pad;
    uint32_t holds, asks;
} bindings[] = {
    {SDL_SCANCODE_W, NO_PAD, GO_FORWARD, 0},
    {SDL_SCANCODE_S, NO_PAD, GO_BACK, 0},
    {SDL_SCANCODE_A, NO_PAD, GO_LEFT, 0},
    {SDL_SCANCODE_D, NO_PAD, GO_RIGHT, 0},
    {SDL_SCANCODE_UP, NO_PAD, LOOK_UP, 0},
    {SDL_SCANCODE_DOWN, NO_PAD, LOOK_DOWN, 0},
    {SDL_SCANCODE_LEFT, NO_PAD, LOOK_LEFT, 0},
    {SDL_SCANCODE_RIGHT, NO_PAD, LOOK_RIGHT, 0},
    {SDL_SCANCODE_SPACE, PAD(A), TN_BUTTON_JUMP, 0},
    {SDL_SCANCODE_LCTRL, PAD(B), TN_BUTTON_DUCK, 0},
    {SDL_SCANCODE_C, NO_PAD, TN_BUTTON_DUCK, 0},
    {SDL_SCANCODE_LSHIFT, PAD(LEFTSTICK), TN_BUTTON_WALK, 0},
    {SDL_SCANCODE_E, PAD(X), TN_BUTTON_USE, 0},
    {SDL_SCANCODE_F, PAD(RIGHTSHOULDER), TN_BUTTON_ATTACK, 0},
    {SDL_SCANCODE_Q, PAD(LEFTSHOULDER), TN_BUTTON_AIM, 0},
    {SDL_SCANCODE_R, PAD(DPAD_LEFT), REWIND, 0},
    {SDL_SCANCODE_N, NO_PAD, 0, ASK_NOCLIP},
    {SDL_SCANCODE_TAB, PAD(BACK), 0, ASK_NEXT_SUBJECT},
    {SDL_SCANCODE_V, PAD(Y), 0, ASK_NEXT_CAMERA},
    {SDL_SCANCODE_G, PAD(DPAD_UP), 0, ASK_WIREFRAME},
    {SDL_SCANCODE_F4, NO_PAD, 0, ASK_CLIPS},
    {SDL_SCANCODE_H, NO_PAD, 0, ASK_KEYS},
    {SDL_SCANCODE_P, PAD(START), 0, TN_ASK_PAUSE},
    {SDL_SCANCODE_PERIOD, PAD(DPAD_RIGHT), 0, TN_ASK_STEP},
    {SDL_SCANCODE_COMMA, NO_PAD, 0, TN_ASK_STEP_BACK},
    {SDL_SCANCODE_F5, PAD(DPAD_DOWN), 0, TN_ASK_RELOAD},
};

void input_start(input *devices)
{
    devices->has_pads = SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0;
    SDL_StopTextInput();
    input_take_mouse();
}

void input_stop(input *devices)
{
    if (devices->pad) {
        SDL_GameControllerClose(devices->pad);
    }
    if (devices->has_pads) {
        SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
    }
    *devices = (input){0};
}

bool input_has_mouse(void)
{
    return SDL_GetRelativeMouseMode();
}

void input_take_mouse(void)
{
    (void)SDL_SetRelativeMouseMode(SDL_TRUE);
}

void input_forget_taps(input *devices)
{
    devices->tapped = devices->tapped_spare_keys = 0;
}

static void find_pad(input *devices)
{
    if (devices->pad && !SDL_GameControllerGetAttached(devices->pad)) {
        SDL_GameControllerClose(devices->pad);
        devices->pad = NULL;
    }
    for (int i = 0; !devices->pad && i < SDL_NumJoysticks(); i++) {
        devices->pad = SDL_IsGameController(i) ? SDL_GameControllerOpen(i) : NULL;
    }
}

static uint32_t mouse_buttons(Uint32 mask)
{
    return (mask & SDL_BUTTON_LMASK ? TN_BUTTON_ATTACK : 0) |
           (mask & SDL_BUTTON_RMASK ? TN_BUTTON_AIM : 0);
}

static void press(input *devices, const SDL_Event *event, intent *meant)
{
    const bool is_key = event->type == SDL_KEYDOWN;
    const bool is_repeat = is_key && event->key.repeat;
    for (uint32_t i = 0; i < TN_COUNT(bindings); i++) {
        if (is_key ? event->key.keysym.scancode == bindings[i].key
                   : event->cbutton.button == bindings[i].pad) {
            devices->tapped |= is_repeat ? 0 : bindings[i].holds;
            meant->asks |= bindings[i].asks & (is_repeat ? TN_ASK_STEP | TN_ASK_STEP_BACK : ~0u);
        }
    }
    if (is_key && !is_repeat) {
        devices->tapped_spare_keys |= spare_key_of(event->key.keysym.scancode);
    }
    if (is_key && !is_repeat && event->key.keysym.scancode == SDL_SCANCODE_ESCAPE) {
        meant->asks |= input_has_mouse() ? 0 : TN_ASK_QUIT;
        (void)SDL_SetRelativeMouseMode(SDL_FALSE);
    }
}

static pointer pointer_at(SDL_Window *within, int x, int y)
{
    int width = 0, height = 0;
    if (within && !input_has_mouse()) {
        SDL_GetWindowSize(within, &width, &height);
    }
    return height > 0 ? (pointer){(float)(2 * x + 1 - width) / (float)height,
                                  (float)(height - 2 * y - 1) / (float)height}
                      : (pointer){0};
}

static void take_event(input *devices, const SDL_Event *event, float sensitivity, intent *meant)
{
    const bool has_mouse = input_has_mouse();
    switch (event->type) {
    case SDL_QUIT:
        meant->asks |= TN_ASK_QUIT;
        break;
    case SDL_KEYDOWN:
    case SDL_CONTROLLERBUTTONDOWN:
        press(devices, event, meant);
        break;
    case SDL_MOUSEBUTTONDOWN:
        devices->tapped |= has_mouse ? mouse_buttons(1u << (event->button.button - 1) % 32) : 0;
        devices->is_grabbing = !has_mouse;
        meant->clicked = 1u << (event->button.button - 1) % 32;
        meant->click = pointer_at(SDL_GetWindowFromID(event->button.windowID), event->button.x,
                                  event->button.y);
        break;
    case SDL_MOUSEMOTION:
        /* The jump that the pointer makes as the window opens is not the user's. */
        if (has_mouse && devices->is_settled) {
            meant->turn -= sensitivity * (float)event->motion.xrel;
            meant->tilt -= sensitivity * (float)event->motion.yrel;
        }
        break;
    case SDL_CONTROLLERDEVICEADDED:
    case SDL_CONTROLLERDEVICEREMOVED:
        find_pad(devices);
        break;
    default:
        break;
    }
}

static uint32_t held_down(const input *devices)
{
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    const bool has_mouse = input_has_mouse() && !devices->is_grabbing;
    uint32_t held = has_mouse ? mouse_buttons(SDL_GetMouseState(NULL, NULL)) : 0;
    for (uint32_t i = 0; i < TN_COUNT(bindings); i++) {
        if (keys[bindings[i].key] || (devices->pad && bindings[i].pad != NO_PAD &&
                                      SDL_GameControllerGetButton(devices->pad, bindings[i].pad))) {
            held |= bindings[i].holds;
        }
    }
    return held;
}

static float pad_axis(const input *devices, SDL_GameControllerAxis axis)
{
    const float raw = devices->pad ? (float)SDL_GameControllerGetAxis(devices->pad, axis) : 0;
    const float beyond = (fabsf(raw) / SDL_JOYSTICK_AXIS_MAX - DEAD_ZONE) / (1 - DEAD_ZONE);
    return tn_clamp(beyond, 0, 1) * (raw < 0 ? -1.0f : 1.0f);
}

static float key_axis(uint32_t held, uint32_t more, uint32_t less)
{
    return (held & more ? 1.0f : 0) - (held & less ? 1.0f : 0);
}

/* Squared, for fine aim near the middle. */
static float stick_turn(const input *devices, SDL_GameControllerAxis axis)
{
    const float lean = pad_axis(devices, axis);
    return -STICK_DEGREES_A_SECOND * lean * fabsf(lean);
}

intent input_poll(input *devices, float seconds, float sensitivity)
{
    intent meant = {0};
    for (SDL_Event event; SDL_PollEvent(&event);) {
        take_event(devices, &event, sensitivity, &meant);
    }
    devices->is_settled = true;
    const uint32_t held = held_down(devices) | devices->tapped;
    devices->tapped &= ALL_BUTTONS | GO_FORWARD | GO_BACK | GO_LEFT | GO_RIGHT;

    int x = 0, y = 0;
    meant.mouse_buttons = SDL_GetMouseState(&x, &y);
    meant.aim =
        pointer_at(SDL_GetMouseFocus() ? SDL_GetMouseFocus() : SDL_GetKeyboardFocus(), x, y);
    meant.asks |= held & REWIND ? TN_ASK_REWIND : 0;
    meant.buttons = held & ALL_BUTTONS;
    meant.spare_keys = spare_keys_down() | devices->tapped_spare_keys;
    meant.forward = tn_clamp(
        key_axis(held, GO_FORWARD, GO_BACK) - pad_axis(devices, SDL_CONTROLLER_AXIS_LEFTY), -1, 1);
    meant.side = tn_clamp(
        key_axis(held, GO_RIGHT, GO_LEFT) + pad_axis(devices, SDL_CONTROLLER_AXIS_LEFTX), -1, 1);
    meant.up = key_axis(held, TN_BUTTON_JUMP, TN_BUTTON_DUCK);
    meant.throttle = held & GO_FORWARD ? 1 : pad_axis(devices, SDL_CONTROLLER_AXIS_TRIGGERRIGHT);
    meant.brake = held & GO_BACK ? 1 : pad_axis(devices, SDL_CONTROLLER_AXIS_TRIGGERLEFT);
    meant.turn += seconds * (ARROW_DEGREES_A_SECOND * key_axis(held, LOOK_LEFT, LOOK_RIGHT) +
                             stick_turn(devices, SDL_CONTROLLER_AXIS_RIGHTX));
    meant.tilt += seconds * (ARROW_DEGREES_A_SECOND * key_axis(held, LOOK_UP, LOOK_DOWN) +
                             stick_turn(devices, SDL_CONTROLLER_AXIS_RIGHTY));
    return meant;
}

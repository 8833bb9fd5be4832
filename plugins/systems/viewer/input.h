/* Turns the keyboard, the mouse and a gamepad into what the user means. Keys go by their place, so
 * W, A, S and D lie together on any layout. */
#ifndef VIEWER_INPUT_H
#define VIEWER_INPUT_H

#include <SDL.h>
#include <stdbool.h>
#include <tenon/mover.h>
#include <tenon/viewer.h>

/* What the user asks of the viewer itself, in the bits above the TN_ASK_ ones. */
#define ASK_OF_CALLER 0xffu
#define ASK_NEXT_SUBJECT 0x100u
#define ASK_NEXT_CAMERA 0x200u
#define ASK_WIREFRAME 0x400u
#define ASK_KEYS 0x800u
#define ASK_NOCLIP 0x1000u
#define ASK_CLIPS 0x2000u

/* From the window's middle, in halves of its height. A mouse that is taken points at the middle. */
typedef struct pointer {
    float right, up;
} pointer;

typedef struct intent {
    float forward, side, up; /* -1..1 */
    float throttle, brake;   /* 0..1 */
    uint32_t buttons;        /* TN_BUTTON_ bits */
    uint32_t spare_keys;
    float turn, tilt; /* degrees since the last poll, leftward and upward */
    uint32_t asks;    /* since the last poll */
    /* Where a button went down since the last poll, and where the pointer is now. */
    pointer click, aim;
    uint32_t clicked, mouse_buttons; /* SDL's masks: that button, and those that are down */
} intent;

/* Starts from zero. */
typedef struct input {
    SDL_GameController *pad;
    bool has_pads;
    bool is_settled;
    bool is_grabbing; /* the last click was made with the mouse let go, so it throws nothing */
    uint32_t tapped;  /* what went down since the last tick, however briefly */
    uint32_t tapped_spare_keys;
} input;

/* Takes the mouse and looks for gamepads. */
void input_start(input *devices);
void input_stop(input *devices);

bool input_has_mouse(void);

/* For a click that drags nothing. */
void input_take_mouse(void);

/* `sensitivity` is in degrees for each count of the mouse. */
intent input_poll(input *devices, float seconds, float sensitivity);

/* Call it once an intent has been acted on. Until then, a key that was only tapped counts as down.
 */
void input_forget_taps(input *devices);

#endif

/* A window onto the simulation. The viewer draws the scene and lets its user steer an actor or a
 * vehicle; the caller keeps time, and does what the user asks of it. List it last among the
 * systems, so that the user has the last word on a command. Until it is opened it does nothing.
 *
 * Call it between ticks, on the program's main thread. */
#ifndef TENON_VIEWER_H
#define TENON_VIEWER_H

#include "state.h"

#define TN_VIEWER "tenon.viewer/1"

/* What the user asks of the caller. */
#define TN_ASK_QUIT 0x01u
#define TN_ASK_PAUSE 0x02u /* or go on */
#define TN_ASK_STEP 0x04u
#define TN_ASK_STEP_BACK 0x08u
#define TN_ASK_REWIND 0x10u /* in every poll while the key is down */
#define TN_ASK_RELOAD 0x20u

typedef struct tn_window_request {
    uint32_t size;
    uint32_t hidden; /* for screenshots alone */
    const char *title;
    /* Another simulation's open viewer, which gives up its window if this succeeds; or NULL. */
    const struct tn_viewer *previous;
    /* Since ABI 1.1. With the game's host, the viewer changes the scene only through that, and only
     * in `poll` and `steer`, so that a recording holds what the user does. */
    const struct tn_host *game;
} tn_window_request;

/* What only the caller knows. Any text may be NULL. */
typedef struct tn_frame {
    uint32_t size;
    float fraction; /* of the way from the previous poses to the present ones */
    uint64_t tick;
    float tick_ms; /* what a tick has lately cost */
    uint32_t reserved;
    const char *title;
    const char *modules;
    const char *notice;  /* such as "paused" */
    const char *problem; /* an error's message */
} tn_frame;

typedef struct tn_viewer tn_viewer;
struct tn_viewer {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* Once, and before the other calls. TN_UNSUPPORTED means no display, or too old an OpenGL. */
    tn_status (*open)(const tn_viewer *viewer, const tn_window_request *request, tn_error *error);

    /* Takes in the keys, the mouse and the gamepad, `seconds` of real time after the last poll.
     * Returns TN_ASK_ bits. */
    uint32_t (*poll)(const tn_viewer *viewer, float seconds);

    /* Draws the scene as it is now: in the window or, given a sink, into that as a PNG. */
    tn_status (*draw)(const tn_viewer *viewer, const tn_frame *frame, const tn_sink *png,
                      tn_error *error);

    /* Since ABI 1.1. Gives the steered actor or vehicle its user's command. Call it before each
     * tick, if the request had a `game`. */
    void (*steer)(const tn_viewer *viewer);
};

#endif

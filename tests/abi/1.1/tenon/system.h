/* A system is whatever runs during a tick. */
#ifndef TENON_SYSTEM_H
#define TENON_SYSTEM_H

#include "error.h"

#define TN_SYSTEM "tenon.system/1"

/* The phases, in their order. Within one, the scene runs first and then the ini's order holds. */
#define TN_PHASE_FRAME 0x01u /* once before a frame's ticks, even none: old events are dropped */
#define TN_PHASE_INPUT 0x02u /* set commands and controls */
#define TN_PHASE_KINEMATIC 0x04u  /* set the velocities of lifts and doors */
#define TN_PHASE_ACTORS 0x08u     /* the scene moves kinematic bodies, then actors */
#define TN_PHASE_FORCES 0x10u     /* push, carry, wheels */
#define TN_PHASE_SOLVER 0x20u     /* the scene steps the solver */
#define TN_PHASE_EVENTS 0x40u     /* the scene raises contact and sensor events */
#define TN_PHASE_REACTIONS 0x80u  /* game rules answer this tick's events */
#define TN_PHASE_FRAME_END 0x100u /* since ABI 1.1: once after a frame's ticks, even none */
/* Since ABI 1.1, and in no tick: once, when every plugin of the ini has been created. A failure
 * refuses the ini. */
#define TN_PHASE_LOADED 0x200u

typedef struct tn_tick {
    uint32_t size;
    uint32_t phase;
    uint64_t number; /* the tick being left: 0 in the first step */
    /* Since ABI 1.1: the time that the frame covers, in ticks from the start of its first, or of
     * the next if it has none. That is 0 to 1 for tn_sim_tick. */
    float frame_start, frame_end;
} tn_tick;

typedef struct tn_system tn_system;
struct tn_system {
    uint32_t size;
    uint32_t phases; /* in which to be called */
    void *self;

    /* Only the host calls it. A failure ends the tick where it is and goes to the game. */
    tn_status (*tick)(const tn_system *system, const tn_tick *tick, tn_error *error);
};

#endif

/* What a level or a game can impose on a character for a while. Since ABI 1.1.
 *
 * These are bits of tn_mover_state.flags, which the caller sets between moves, so prediction and
 * snapshots have them. A mover that obeys them keeps them, and any other clears them. */
#ifndef TENON_RESTRAINTS_H
#define TENON_RESTRAINTS_H

#include "mover.h"

/* The command is taken to lack these. */
#define TN_MOVER_NO_FORWARD 0x00100u
#define TN_MOVER_NO_BACK 0x00200u
#define TN_MOVER_NO_LEFT 0x00400u
#define TN_MOVER_NO_RIGHT 0x00800u
#define TN_MOVER_NO_JUMP 0x01000u
#define TN_MOVER_NO_DUCK 0x02000u
#define TN_MOVER_NO_WALK 0x04000u

#define TN_MOVER_NO_HOP 0x08000u     /* no jump just after a landing */
#define TN_MOVER_SLIDES 0x10000u     /* no floor is ground: it surfs on them all, */
#define TN_MOVER_SLIDE_JUMP 0x20000u /* but can jump off them, */
#define TN_MOVER_CLINGS 0x40000u     /* or follows them over crests */
#define TN_MOVER_WEIGHTLESS 0x80000u

#define TN_MOVER_RESTRAINTS 0xfff00u

#endif

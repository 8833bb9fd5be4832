/* An actor that runs, turns and jumps at random. Its dice are a hash of seed and tick, and its
 * memory is the actor's own command, so there is nothing here to save or to roll back. */
#ifndef SCRIPT_WANDER_H
#define SCRIPT_WANDER_H

#include "stage.h"

/* Sets the actor's command for the step that leaves this tick. */
void wander_steer(const stage *on, tn_id id, uint64_t seed, uint64_t tick);

/* Lets go of all that wandering holds. */
void wander_stop(const stage *on, tn_id id);

#endif

/* Small levels for the tests of the entities system, written as .map text in inches. */
#ifndef TESTS_ENTITIES_MAPS_H
#define TESTS_ENTITIES_MAPS_H

#include "support/stage.h"

#include <tenon/entities.h>

#define RATE 64
#define SKIN 0.05 /* a little over the gap that a trace leaves */

/* `keys` is "key=value;key=value". */
const char *point(const char *class_name, const char *keys);
const char *block(const char *class_name, const char *keys, int x0, int y0, int z0, int x1, int y1,
                  int z1);

/* A block with other text after its sides' points: a texture and what follows it. */
const char *made_of(const char *texture, const char *entity);

/* A block that a player at the origin stands in, and a door named "gate" that stays open. */
const char *around_origin(const char *class_name, const char *keys);
const char *gate(void);

/* A counter named "tally", and the belt whose speed shows its value. TALLY(n) is a connection. */
const char *tally_board(void);
float tally_of(const stage *on);

#define TALLY(amount) "tally,Add," #amount ",0,-1"
#define STANDING "[actor player]\nposition = 0 0 0\n"

/* A floor at height 0, 2048 each way, with a spawn point at -1000 0 0 and the entities, which end
 * with NULL. Returns the file's name. */
__attribute__((sentinel)) const char *level_with(const char *first, ...);

/* In inches, with the source mover, rigid-prop and script. `more` continues [entities]. */
stage play(const char *game, const char *file, const char *more);

/* Runs until there are `count` such events and returns the last; fails after a minute. */
tn_event run_until(stage *on, const char *event, uint32_t count);

uint32_t send(const stage *on, const char *name, const char *input);

/* Where the entity is that a trigger's target names. */
tn_vec3 target_of(const stage *on, tn_id trigger);

/* Teleports the player, at rest, and runs a tick. */
void put_player(stage *on, float x, float y, float z);

#endif

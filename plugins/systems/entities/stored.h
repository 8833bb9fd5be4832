/* A state that has been read from a snapshot, whose things may have had other numbers. */
#ifndef ENTITIES_STORED_H
#define ENTITIES_STORED_H

#include <tenon/migration.h>

#include "common/base/pairing.h"
#include "entities.h"

/* By which a thing is known again: hashes of all its keys, of its name and of where it is. */
typedef struct thing_marks {
    uint64_t whole, name, place;
} thing_marks;

typedef struct stored_thing {
    uint32_t number;
    uint32_t number_now; /* or NO_THING */
    uint32_t first_use, wire_count;
    const char *label; /* within the chunk */
    thing_marks marks;
    condition now;
} stored_thing;

typedef struct stored_state {
    ARRAY(stored_thing) things; /* by their numbers */
    ARRAY(uint32_t) uses;       /* that their wires have left */
    entities lists;             /* only its messages, visits, players, hops and additions */
} stored_state;

typedef struct staged_state {
    stored_state saved, fresh;
    const tn_chunk *chunk; /* while they are paired */
    pairing pairs;         /* of the saved things with the active ones */
} staged_state;

thing_marks marks_of(const thing *item);

/* Gives the saved state today's numbers, and checks it against the level. */
tn_status fit_to_level(entities *all, const tn_chunk *chunk, tn_error *error);

/* Puts its conditions and its wires' uses into the things. The scene has been restored. */
void take_conditions(entities *all, const tn_chunk *chunk);

#endif

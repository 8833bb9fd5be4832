/* The props that have to move together, one behind the other, when the first is pushed. */
#ifndef CARRY_ROW_H
#define CARRY_ROW_H

#include "carry.h"

enum {
    MOST_IN_ROW = 16
};

typedef struct row {
    tn_id props[MOST_IN_ROW];
    uint32_t count;
    float mass, momentum;
    float grip;      /* of the ground on them */
    bool is_wedged;  /* it ends at what cannot move; the figures are then incomplete, */
    bool is_endless; /* as they are when it has too many props */
} row;

row find_row(const struct carry *carry, tn_id actor, tn_id prop, tn_vec3 way);

#endif

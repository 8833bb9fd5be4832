/* A symmetric positive definite matrix whose rows are stored from their first entry to the
 * diagonal, and its factors L D L' in the same place. */
#ifndef RIGID_SKYLINE_H
#define RIGID_SKYLINE_H

#include <stdint.h>

typedef struct skyline_row {
    double *entries; /* indexed by column, from `first` to the row's own */
    double value;    /* the right-hand side, and then the solution */
    uint32_t first;
} skyline_row;

/* Factors one row, given those before it. The diagonal becomes its pivot's reciprocal. */
static inline void skyline_eliminate(skyline_row *rows, uint32_t index)
{
    skyline_row *row = &rows[index];
    double *own = row->entries;
    for (uint32_t j = row->first + 1; j < index; j++) {
        double sum = own[j];
        for (uint32_t k = rows[j].first > row->first ? rows[j].first : row->first; k < j; k++) {
            sum -= own[k] * rows[j].entries[k];
        }
        own[j] = sum;
    }
    const double least = 1e-14 * own[index];
    double pivot = own[index];
    for (uint32_t j = row->first; j < index; j++) {
        const double factor = own[j] * rows[j].entries[j];
        pivot -= factor * own[j];

        own[j] = factor;
    }
    own[index] = 1 / (pivot > least ? pivot : least);
}

/* Once all are eliminated. */
static inline void skyline_substitute(skyline_row *rows, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        double value = rows[i].value;
        for (uint32_t j = rows[i].first; j < i; j++) {
            value -= rows[i].entries[j] * rows[j].value;
        }
        rows[i].value = value;
    }
    for (uint32_t i = 0; i < count; i++) {
        rows[i].value *= rows[i].entries[i];
    }
    for (uint32_t i = count; i-- > 0;) {
        for (uint32_t j = rows[i].first; j < i; j++) {
            rows[j].value -= rows[i].entries[j] * rows[i].value;
        }
    }
}

#endif

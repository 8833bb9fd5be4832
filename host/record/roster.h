/* Numbers for what a game knows by its address: worlds, modules and handles. The recorder and the
 * replay list them in the same order. Number 0 is NULL. */
#ifndef RECORD_ROSTER_H
#define RECORD_ROSTER_H

#include <stdbool.h>
#include <tenon/tenon.h>

/* Starts from zero. */
typedef struct roster {
    const void **items;
    uint32_t count, capacity;
} roster;

/* NULL takes a number too. False when memory runs out. */
bool roster_add(roster *list, const void *item);

/* 0 for what is not listed, and NULL for a number that is not in use. */
uint32_t roster_number(const roster *list, const void *item);
const void *roster_item(const roster *list, uint32_t number);

/* The same for an item that is the caller's to change. */
void *roster_own_item(const roster *list, uint32_t number);

/* Its number is not used again. */
void roster_strike(roster *list, const void *item);

void roster_release(roster *list);

#endif

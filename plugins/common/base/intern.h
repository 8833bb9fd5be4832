/* A table of things that are stored once however many use them, found by the bytes that they were
 * made from. */
#ifndef COMMON_BASE_INTERN_H
#define COMMON_BASE_INTERN_H

#include "array.h"

/* The first member of such a thing. */
typedef struct interned {
    struct interned *next;
    uint64_t hash;
    uint64_t size;
    uint8_t *key; /* aligned for any type */
    uint32_t users;
} interned;

/* Zeroed, it is empty. */
typedef struct intern_table {
    ARRAY(interned *) buckets;
    uint32_t count;
} intern_table;

/* The thing with that key, and one more user. A new one is `item_size` zeroed bytes and has only
 * this user. NULL when memory runs out. */
void *intern_take(const tn_host *host, intern_table *table, const void *key, uint64_t size,
                  size_t item_size);

/* One user fewer. With the last, the thing is released, so release what it owns first. */
void intern_give_back(const tn_host *host, intern_table *table, interned *item);

/* After keys have been changed in place. */
void intern_rehash(intern_table *table);

#endif

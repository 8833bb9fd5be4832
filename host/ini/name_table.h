/* A hash table from names to what they stand for, so that the time to read an ini grows only in
 * proportion to its length. A zeroed table is empty. */
#ifndef HOST_NAME_TABLE_H
#define HOST_NAME_TABLE_H

#include "platform/arena.h"

typedef struct name_slot {
    const char *name;
    const void *scope; /* the same name may be used once in each */
    void *value;
    uint32_t index;
} name_slot;

typedef struct name_table {
    name_slot *slots;
    size_t count;
    size_t capacity;
} name_table;

/* NULL if the name is not there. */
name_slot *name_find(const name_table *table, const void *scope, const char *name);

/* Adds a name that is not there and that outlives the table. NULL when memory runs out. The slot is
 * valid until the next is added. */
name_slot *name_add(name_table *table, memory_arena *arena, const void *scope, const char *name);

void name_remove(name_table *table, name_slot *slot);

#endif

#include "name_table.h"

#include "platform/checksum.h"

/* The name's slot, or the free one where it belongs. */
static name_slot *probe(const name_table *table, const void *scope, const char *name)
{
    uint64_t hash = checksum_add(CHECKSUM_START, &scope, sizeof scope);
    hash = checksum_add(hash, name, strlen(name));
    for (size_t i = hash ^ (hash >> 32);; i++) {
        name_slot *slot = &table->slots[i & (table->capacity - 1)];
        if (!slot->name || (slot->scope == scope && strcmp(slot->name, name) == 0)) {
            return slot;
        }
    }
}

name_slot *name_find(const name_table *table, const void *scope, const char *name)
{
    name_slot *slot = table->count ? probe(table, scope, name) : NULL;
    return slot && slot->name ? slot : NULL;
}

name_slot *name_add(name_table *table, memory_arena *arena, const void *scope, const char *name)
{
    if (2 * table->count >= table->capacity) {
        name_table larger = {NULL, table->count, table->capacity ? 2 * table->capacity : 8};
        larger.slots = arena_allocate(arena, larger.capacity * sizeof(name_slot));
        if (!larger.slots) {
            return NULL;
        }
        for (size_t i = 0; i < table->capacity; i++) {
            const name_slot *old = &table->slots[i];
            if (old->name) {
                *probe(&larger, old->scope, old->name) = *old;
            }
        }
        *table = larger;
    }
    name_slot *slot = probe(table, scope, name);
    *slot = (name_slot){.name = name, .scope = scope};
    table->count++;
    return slot;
}

/* Those that had to pass the slot are placed anew. */
void name_remove(name_table *table, name_slot *slot)
{
    *slot = (name_slot){0};
    table->count--;
    for (size_t i = (size_t)(slot - table->slots) + 1;
         (slot = &table->slots[i & (table->capacity - 1)])->name; i++) {
        const name_slot moved = *slot;
        *slot = (name_slot){0};
        *probe(table, moved.scope, moved.name) = moved;
    }
}

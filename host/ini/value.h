/* Turns one setting's text into its field: parsed, converted and checked against its range. */
#ifndef HOST_VALUE_H
#define HOST_VALUE_H

#include "platform/arena.h"

typedef struct value_context {
    memory_arena *arena; /* for text and paths */
    double native;       /* the simulation's unit of length, in metres */
    const char *folder;  /* the ini's: empty, or ending in a slash */
} value_context;

/* The size of the setting's field, or 0 if the setting is not well formed. */
uint32_t value_size(const tn_setting *setting);

/* Writes what the field holds when nothing gives it a value. */
void value_clear(const tn_setting *setting, void *value);

/* As tn_host.parse. */
tn_status value_parse(const value_context *context, const tn_setting *setting, const char *text,
                      tn_place place, void *value, tn_error *error);

#endif

/* Keys for the buttons and axes that plugins name, handed out in the order of the ini. */
#ifndef VIEWER_SPARE_KEYS_H
#define VIEWER_SPARE_KEYS_H

#include <SDL.h>
#include <stdbool.h>
#include <tenon/inputs.h>

/* Starts from zero. A button has one key, and an axis two: for 1 and for -1. */
typedef struct spare_binding {
    const tn_input *input;
    uint32_t first_key, key_count;
    uint32_t next_input;
} spare_binding;

bool next_spare_binding(const tn_host *host, spare_binding *binding);

/* A set of spare keys has a bit for each. */
uint32_t spare_key_of(SDL_Scancode key);
uint32_t spare_keys_down(void);
const char *spare_key_name(uint32_t index);

void obey_spare_keys(const tn_host *host, uint32_t down, tn_command *command);

#endif

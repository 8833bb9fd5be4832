/* The controls of the characters that characters.c times. Each runs in a circle and jumps
 * every four seconds, out of step with the others. */
#ifndef TESTS_WANDERER_H
#define TESTS_WANDERER_H

#include <tenon/mover.h>

static inline tn_command wanderer_command(uint32_t character, uint32_t tick)
{
    const uint32_t own_tick = tick + 37 * character;
    const uint32_t buttons = own_tick % 240 == 0 ? TN_BUTTON_JUMP : 0;
    const tn_command command = {1, 0, 0, (float)(own_tick % 360), 0, buttons};
    return command;
}

#endif

/* Buttons and axes by name. A plugin lists those that it reads in its descriptor, and scripts, the
 * viewer and games then find them.
 *
 * Each takes some of the bits of tn_command.buttons, so it is predicted, saved, rolled back and
 * recorded with the rest of the command. Which bits depends on the chosen plugins: ask once, in
 * `create` or after opening. Plugins that give the same name share the input. In saved state, keep
 * whether a button was down and not its bits, since a snapshot may load under another ini.
 *
 * Since ABI 1.1. */
#ifndef TENON_INPUTS_H
#define TENON_INPUTS_H

#include "mover.h"
#include "nearest.h"
#include "plugin.h"

#define TN_SPARE_INPUT_BITS 25u /* for all the chosen plugins' own inputs together */

/* Widths. An axis runs from -1 to 1, and may take any width from 2 to TN_WIDEST_INPUT. */
#define TN_INPUT_BUTTON 1u
#define TN_INPUT_AXIS 8u /* in steps of 1/126 */

/* The TN_BUTTON_ bit of that name, or 0. An input of such a name stands for that bit. */
static inline uint32_t tn_standard_button(const char *name)
{
    const char *const names[] = {"jump", "duck", "use", "attack", "aim", "noclip", "walk"};
    for (uint32_t i = 0; i < TN_COUNT(names); i++) {
        if (tn_same_name(names[i], name)) {
            return 1u << i;
        }
    }
    return 0;
}

/* The index-th of all that the chosen plugins list, repeats included; NULL past the last. */
static inline const tn_input *tn_input_at(const tn_host *host, uint32_t index)
{
    const tn_plugin *plugin = NULL;
    for (uint32_t i = 0; (plugin = host->plugin(host, i)); i++) {
        if (index < plugin->input_count) {
            return &plugin->inputs[index];
        }
        index -= plugin->input_count;
    }
    return NULL;
}

/* The first of that name among those, or NULL. */
static inline const tn_input *tn_input_find(const tn_host *host, const char *name)
{
    const tn_input *listed = NULL;
    for (uint32_t i = 0; (listed = tn_input_at(host, i)) && !tn_same_name(listed->name, name);
         i++) {
    }
    return listed;
}

/* An input's bits; 0 if it is neither standard nor listed, or does not fit. A button is down if
 * `command.buttons & mask`. */
static inline uint32_t tn_input_mask(const tn_host *host, const char *name)
{
    uint32_t mask = tn_standard_button(name), used = 0;
    const tn_input *listed = NULL;
    for (uint32_t i = 0; !mask && (listed = tn_input_at(host, i)); i++) {
        if (!tn_standard_button(listed->name) && tn_input_find(host, listed->name) == listed) {
            used += listed->width;
            mask = used <= TN_SPARE_INPUT_BITS && tn_same_name(listed->name, name)
                       ? ((1u << listed->width) - 1) << (32 - used)
                       : 0;
        }
    }
    return mask;
}

/* How many steps an input has from 0 to 1. A wide axis has an even number, so a half is exact. */
static inline uint32_t tn_input_steps(uint32_t mask)
{
    const uint32_t half = mask ? mask / (mask & (0u - mask)) / 2 : 0;
    return half > 1 ? half - 1 : 1;
}

/* A button's 0 or 1, or an axis's -1..1. */
static inline float tn_input_read(const tn_command *command, uint32_t mask)
{
    const uint32_t unit = mask & (0u - mask), sign = mask & ~(mask >> 1) & ~unit;
    const uint32_t size = mask ? (command->buttons & mask & ~sign) / unit : 0;
    const float share = tn_min((float)size / (float)tn_input_steps(mask), 1);
    return command->buttons & sign ? -share : share;
}

/* Rounds to the nearest value that the input can hold. */
static inline void tn_input_write(tn_command *command, uint32_t mask, float value)
{
    const uint32_t unit = mask & (0u - mask), sign = mask & ~(mask >> 1) & ~unit;
    const float share = tn_clamp(tn_set_or(value, 0), sign ? -1.0f : 0.0f, 1);
    const uint32_t size = (uint32_t)lroundf(fabsf(share) * (float)tn_input_steps(mask));
    command->buttons = (command->buttons & ~mask) | size * unit | (share < 0 && size ? sign : 0);
}

#endif

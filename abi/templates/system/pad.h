/* What the pad offers to games and to other plugins:
 *
 *     const pad_control *pad = tn_sim_table(sim, PAD_CONTROL);
 */
#ifndef PAD_H
#define PAD_H

#include <tenon/vector.h>

/* Add calls at the end. Any other change takes a new number. */
#define PAD_CONTROL "@NAME@.pad/1"

typedef struct pad_control pad_control;
struct pad_control {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* Keeps it from throwing for that long; 0 recharges it at once. */
    void (*hold)(const pad_control *pad, float seconds);

    /* The seconds until it can throw. */
    float (*wait)(const pad_control *pad);
};

#endif

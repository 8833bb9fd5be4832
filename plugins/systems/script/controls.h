/* The words of a script: an actor's command, and whatever the chosen plugins describe. */
#ifndef SCRIPT_CONTROLS_H
#define SCRIPT_CONTROLS_H

#include "calls.h"

typedef enum control_kind {
    CONTROL_AXIS,
    CONTROL_INPUT,
    CONTROL_WANDER,
    CONTROL_CALL
} control_kind;

/* A word with its values. */
typedef struct control {
    control_kind kind;
    uint32_t operand; /* a command's field as an offset, an input's mask, or a call in its list */
    union {
        float number;
        uint64_t seed;
    };
} control;

/* A failure's message has no place yet. */
tn_status control_read(const stage *on, const wording *given, call_list *calls, control *read,
                       tn_error *error);
tn_status control_apply(const stage *on, const call_list *calls, const control *due, tn_id id,
                        tn_error *error);
bool control_ends_wander(const control *due);

#endif

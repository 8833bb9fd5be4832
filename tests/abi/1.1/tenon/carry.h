/* What a game can ask of a system that lets actors carry props. They grab and drop with
 * TN_BUTTON_USE and throw with TN_BUTTON_ATTACK. One thread at a time. */
#ifndef TENON_CARRY_H
#define TENON_CARRY_H

#include "base.h"

#define TN_CARRY "tenon.carry/1"

/* In each, a is the actor and b the prop. */
#define TN_EVENT_GRABBED "grabbed"
#define TN_EVENT_DROPPED "dropped"
#define TN_EVENT_THROWN "thrown"

typedef struct tn_carry tn_carry;
struct tn_carry {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* The prop that the actor holds, or TN_ID_NONE. */
    tn_id (*held)(const tn_carry *carry, tn_id actor);
};

#endif

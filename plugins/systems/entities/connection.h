/* Source's connections, as text: "target,input,parameter,delay,times". */
#ifndef ENTITIES_CONNECTION_H
#define ENTITIES_CONNECTION_H

#include "common/io/text.h"
#include "entities.h"

typedef struct connection {
    span target, input, parameter, delay, times;
} connection;

bool split_connection(const char *text, connection *parts);

/* Empty if it cites no connection. */
span parameter_of(const entities *all, citation source);

/* What AddOutput's parameter, "key value", can set on an actor. */
typedef enum actor_key {
    KEY_BASE_VELOCITY,
    KEY_VELOCITY,
    KEY_ORIGIN,
    KEY_GRAVITY,
    KEY_HEALTH,
    KEY_NAME,
    KEY_CLASS,
    KEY_UNKNOWN,
} actor_key;

actor_key actor_key_named(span name);

/* Any that are missing or unsound are 0, as in the game. */
tn_vec3 numbers_in(span text);

/* A name matches in any letter case; a '*' that ends a pattern stands for any rest. Zero is a
 * match, and otherwise the sign says which comes first. */
int compare_to_pattern(span name, span pattern);

#endif

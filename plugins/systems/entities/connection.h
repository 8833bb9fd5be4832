/* Source's connections, as text: "target,input,parameter,delay,times". */
#ifndef ENTITIES_CONNECTION_H
#define ENTITIES_CONNECTION_H

#include "common/io/text.h"
#include "entities.h"

typedef struct connection {
    span target, input, parameter, delay, times;
} connection;

bool split_connection(const char *text, connection *parts);

/* False, and all empty, if it cites no connection. */
bool connection_at(const entities *all, citation source, connection *parts);
span parameter_of(const entities *all, citation source);

/* The number that a connection carries, or unset if it leaves that to its output. */
float amount_of(connection parts);
uint32_t uses_of(int64_t times);
uint32_t ticks_until(const entities *all, float seconds);
/* Where a name such as "!activator" leads, or NO_THING. */
uint32_t special_target(const entities *all, const thing *item, span name);

/* What AddOutput's parameter, "key value", can set. */
typedef enum settable_key {
    KEY_BASE_VELOCITY,
    KEY_VELOCITY,
    KEY_ORIGIN,
    KEY_GRAVITY,
    KEY_HEALTH,
    KEY_NAME,
    KEY_CLASS,
    /* An actor has none of these. */
    KEY_TARGET,
    KEY_SPEED,
    KEY_TOP_SPEED,
    KEY_OUTPUT, /* any output's name, with a connection as its value */
    KEY_UNKNOWN,
} settable_key;

settable_key key_named(span name);
bool has_settable_key(const thing *item, settable_key key);

/* Any that are missing or unsound are 0, as in the game. */
tn_vec3 numbers_in(span text);

/* A name matches in any letter case; a '*' that ends a pattern stands for any rest. Zero is a
 * match, and otherwise the sign says which comes first. */
int compare_to_pattern(span name, span pattern);
bool name_matches(const char *name, span pattern); /* false for NULL */

#endif

/* What things tell each other, and Source's names for it. */
#ifndef ENTITIES_SIGNAL_NAMES_H
#define ENTITIES_SIGNAL_NAMES_H

#include "common/io/text.h"

#define MOST_CASES 16

/* What a thing tells those that are wired to it. The first four match a door's phases. */
typedef enum output {
    OUTPUT_CLOSED,
    OUTPUT_OPENING,
    OUTPUT_OPENED,
    OUTPUT_CLOSING,
    OUTPUT_FIRED,
    OUTPUT_BLOCKED_OPENING,
    OUTPUT_BLOCKED_CLOSING,
    OUTPUT_REFUSED,
    OUTPUT_ENTERED,
    OUTPUT_FIRST_ENTERED,
    OUTPUT_LEFT,
    OUTPUT_ALL_LEFT,
    OUTPUT_SHOT,
    OUTPUT_SPAWNED,
    OUTPUT_OCCUPIED, /* a trigger gives one of these when asked */
    OUTPUT_EMPTY,
    OUTPUT_LOW, /* a timer that takes turns gives these */
    OUTPUT_HIGH,
    OUTPUT_USER_1,
    OUTPUT_USER_2,
    OUTPUT_USER_3,
    OUTPUT_USER_4,
    OUTPUT_AWAKENED,
    OUTPUT_RELEASED,
    OUTPUT_HOPS_FREED,
    OUTPUT_KEY_PRESSED,
    OUTPUT_KEY_HELD,
    OUTPUT_KEY_RELEASED,
    OUTPUT_VALUE,
    OUTPUT_ASKED_VALUE,
    OUTPUT_AT_LEAST, /* a counter has come to an end of its range, */
    OUTPUT_AT_MOST,
    OUTPUT_OFF_LEAST, /* or has left it */
    OUTPUT_OFF_MOST,
    OUTPUT_TRUE,
    OUTPUT_FALSE,
    OUTPUT_MIXED,
    OUTPUT_LESS,
    OUTPUT_EQUAL,
    OUTPUT_UNEQUAL,
    OUTPUT_GREATER,
    OUTPUT_MEMBER,  /* leads to what a template makes, or to what a listener hears */
    OUTPUT_RELAYED, /* a proxy gives the one that has its input's name */
    OUTPUT_NO_CASE,
    OUTPUT_FIRST_CASE,
    OUTPUT_COUNT = OUTPUT_FIRST_CASE + MOST_CASES,
} output;

/* What a thing can be told. Snapshots store these numbers. */
typedef enum input {
    INPUT_USE,
    INPUT_TOGGLE,
    INPUT_OPEN,
    INPUT_CLOSE,
    INPUT_LOCK,
    INPUT_UNLOCK,
    INPUT_ENABLE,
    INPUT_DISABLE,
    INPUT_REVERSE,
    INPUT_CANCEL,
    INPUT_RELEASE,
    INPUT_KILL,
    INPUT_PRESS,
    INPUT_HOLD,
    INPUT_SOLIDIFY,
    INPUT_UNSOLIDIFY,
    INPUT_RESET,
    INPUT_TEST_TOUCH,
    INPUT_USER_1,
    INPUT_USER_2,
    INPUT_USER_3,
    INPUT_USER_4,
    INPUT_WAKE,
    INPUT_SLEEP,
    INPUT_TEST,
    INPUT_TOGGLE_AND_TEST,
    INPUT_GET_VALUE,
    INPUT_PICK,
    INPUT_BREAK,
    INPUT_DETACH,
    /* Only the level can send these. */
    INPUT_SET_KEY,
    INPUT_ATTACH,
    INPUT_RELAY,
    INPUT_NOTICE,  /* a branch that it listens to has changed */
    INPUT_PUSH_ON, /* the next tick of a push that lasts */
    /* These take a number. */
    INPUT_SET_HEALTH,
    INPUT_SET_SPEED,
    INPUT_SET_REAL_SPEED,
    INPUT_SET_SIGNED_SPEED,
    INPUT_SET_POSITION,
    INPUT_SET_WAIT,
    INPUT_SET_DAMAGE,
    INPUT_SCALE,
    INPUT_ADD,
    INPUT_SUBTRACT,
    INPUT_MULTIPLY,
    INPUT_DIVIDE,
    INPUT_SET_VALUE,
    INPUT_SET_QUIETLY,
    INPUT_SET_AND_TEST,
    INPUT_SET_LEAST,
    INPUT_SET_MOST,
    INPUT_SET_STANDARD, /* that a value is compared with */
    INPUT_COUNT,
} input;

/* These give OUTPUT_COUNT and INPUT_COUNT for an unknown name. */
output output_named(span name);
input input_named(span name);

/* Whether snapshots of format 1 hold the wires of such a connection. */
bool is_in_format_1(span output_name, span input_name);

#endif

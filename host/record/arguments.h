/* A call's arguments, as a recording stores each kind. */
#ifndef RECORD_ARGUMENTS_H
#define RECORD_ARGUMENTS_H

#include <tenon/calls.h>

#include "roster.h"
#include "tape.h"

typedef struct argument {
    union {
        tn_pose plain; /* the largest that is passed by value */
        uint32_t word; /* also the number of a handle */
        const char *text;
        const void *pointer;
    };
    uint64_t size;      /* of plain data that it points to */
    uint32_t is_absent; /* of an output that the game passed as NULL */
} argument;

/* How much of the arguments' struct a TN_PARAMETER_ kind takes. */
size_t argument_width(uint32_t kind);

/* A short call has no room for a NULL struct or output, and counts plain data in words. */
void tape_argument(tape *reel, const roster *worlds, char kind, bool is_short, argument *value);

#endif

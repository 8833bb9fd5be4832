/* The boxes that `tenon trace` is asked to sweep. */
#ifndef CLI_SWEEPS_H
#define CLI_SWEEPS_H

#include <tenon/error.h>
#include <tenon/world.h>

typedef struct sweeps {
    struct sweep {
        tn_trace_request request;
        tn_trace_hit hit;
    } * items; /* for free(), after a failure too */
    size_t count, capacity;
} sweeps;

/* Adds one for each line. Messages call the stream standard input. */
tn_status read_sweeps(FILE *from, sweeps *all, tn_error *error);

#endif

/* What `tenon run` counts as it goes and prints at the end. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "session.h"

#define MOST_EVENT_NAMES 64

/* Starts from zero. */
typedef struct summary {
    uint64_t ticks;
    double total_ms, worst_ms;
    char verdict[128]; /* a replay's further JSON members, each after a comma */
    uint32_t name_count;
    struct event_count {
        char name[64];
        uint64_t count;
    } events[MOST_EVENT_NAMES]; /* in the order first seen */
} summary;

/* Counts the tick that has just run, and its events. */
void summary_add_tick(summary *totals, const session *state, double milliseconds);

void summary_print(FILE *to, const summary *totals, const session *state);
void summary_print_json(FILE *to, const summary *totals, const session *state);

#endif

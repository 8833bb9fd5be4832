/* The tables that calls can be made to: each described interface of each plugin. The recorder and
 * the replay list the same ones. */
#ifndef RECORD_TARGETS_H
#define RECORD_TARGETS_H

#include "entry.h"

typedef struct target {
    struct target *next;
    const tn_interface *interface;
    const tn_module *module; /* NULL for a chosen plugin */
    uint32_t index;          /* of that, among the providers of the interface */
    tn_provider provider;
    roster handles;
    struct proxy *proxy; /* the recorder's */
} target;

/* Lists the tables and worlds of a module that the game has loaded or, for NULL, of the chosen
 * plugins. False when memory runs out. */
bool targets_add(target **list, numbering *known, const tn_sim *sim, const tn_module *module);

/* Takes those of one module off the lists, or for NULL frees all. */
void targets_remove(target **list, numbering *known, const tn_module *module);

/* A letter for each parameter. */
void call_signature(const tn_call *call, char signature[TN_MOST_PARAMETERS + 1]);

/* Makes the call, and keeps track of the handles that it makes and releases. Returns its
 * tn_call_status. Sets `out_of_memory` where that is so. */
tn_status target_call(target *callee, const tn_call *call, void *arguments, bool *out_of_memory);

#endif

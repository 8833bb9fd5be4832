/* Offered beside TN_STATE by a plugin that changes what the others' states are saved with, such as
 * the scene's worlds. Since ABI 1.1. */
#ifndef TENON_ARRANGER_H
#define TENON_ARRANGER_H

#include "state.h"

#define TN_ARRANGER "tenon.arranger/1"

typedef struct tn_arranger tn_arranger;
struct tn_arranger {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* Puts that back as the plugin's own chunk has it. Only the host calls it, before any plugin's
     * `check`, and only for a checkpoint. A failure refuses the restore, so find every cause but
     * want of memory before changing anything. */
    tn_status (*arrange)(const tn_arranger *arranger, const tn_chunk *chunk, tn_error *error);
};

#endif

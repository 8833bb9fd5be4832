/* Refuses a heap of bodies on one spot before an engine spends minutes on its pairs. */
#ifndef ADAPTING_HEAPS_H
#define ADAPTING_HEAPS_H

#include "adapter.h"

/* For a body that has been added, redefined or teleported. */
static inline void note_arrival(struct adapter *adapter, proxy *body)
{
    adapter->arrival_count += !body->has_arrived;
    body->has_arrived = true;
}

/* Does nothing until enough bodies have arrived to make a heap. A refusal changes nothing. */
tn_status check_heaps(struct adapter *adapter, tn_error *error);

#endif

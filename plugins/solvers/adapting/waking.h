/* Waking, which engines each leave to their users in a different measure. */
#ifndef ADAPTING_WAKING_H
#define ADAPTING_WAKING_H

#include "adapter.h"

/* Stirs a body of any kind, and wakes a dynamic one. */
void wake_body(struct adapter *adapter, uint32_t index);

/* Wakes a body and all that it touches or is joined to. */
void disturb(struct adapter *adapter, uint32_t index);

/* Wakes the sleepers that something may just have appeared in. */
void wake_within(struct adapter *adapter, tn_bounds bounds);

static inline tn_bounds proxy_bounds(const proxy *body)
{
    return tn_pose_bounds(body->pose, body->bounds);
}

#endif

/* Which bodies collide: categories, masks, ignored pairs and joints. */
#ifndef ADAPTING_IGNORING_H
#define ADAPTING_IGNORING_H

#include "adapter.h"

tn_status ignore_pair(const tn_solver *solver, tn_id a, tn_id b, uint32_t ignored, tn_error *error);

/* Tells the engine that adapter_may_collide has a new answer for two bodies. */
void refilter_pair(struct adapter *adapter, proxy *first, proxy *second);

/* Drops every ignored pair of a body that is being removed. */
void forget_ignored(struct adapter *adapter, uint32_t index);

#endif

/* The solver's calls that add, change and remove bodies and worlds. */
#ifndef ADAPTING_BODIES_H
#define ADAPTING_BODIES_H

#include "adapter.h"

/* Makes room for proxies below `count`. False when memory runs out. */
bool reserve_proxies(struct adapter *adapter, uint32_t count);

tn_status add_world(const tn_solver *solver, const tn_world *world, tn_error *error);
void remove_world(const tn_solver *solver, const tn_world *world);

/* Serves as both `add` and `redefine`. */
tn_status define_body(const tn_solver *solver, tn_id id, const tn_body *body, tn_error *error);
void remove_body(const tn_solver *solver, tn_id id);

/* As a step begins, when they have been placed. */
void wake_near_new_worlds(struct adapter *adapter);

#endif

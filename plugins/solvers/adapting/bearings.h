/* Where touches bear and with what force. The engine is asked only when someone wants to know. */
#ifndef ADAPTING_BEARINGS_H
#define ADAPTING_BEARINGS_H

#include "adapter.h"

/* Brings the bearings of all of a body's touches up to date. */
void weigh_touches(struct adapter *adapter, uint32_t index);

/* In native length and in the touch's order, with no speed, impulse or force yet. */
tn_touch_detail detail_of(const struct adapter *adapter, uint32_t link, contact_sides sides,
                          tn_vec3 point);

tn_solver_contacts contacts_table(struct adapter *adapter);

#endif

/* Bodies with locked axes, among a group's rows.
 *
 * An angular lock is exact: it is taken out of the body's inertia factor, which every contact and
 * joint goes through. A row has only one mass, so a linear lock is a constraint of its own, which
 * is solved last in every sweep. */
#ifndef RIGID_LOCKS_H
#define RIGID_LOCKS_H

#include "../rigid.h"
#include "common/shape/locks.h"

/* For rows that have just been loaded. */
kernel lock_rows;

/* After a sweep. */
kernel hold_locked_rows;

#endif

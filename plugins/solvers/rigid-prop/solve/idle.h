/* Most contacts in a heap are idle: they are only there in case something is struck. An island that
 * takes many substeps or sweeps needs them no more often than any other does. So there they get
 * colours of their own, which are visited at the usual rate until one of them bears a load. */
#ifndef RIGID_IDLE_H
#define RIGID_IDLE_H

#include "../rigid.h"

/* Once the islands' efforts are known: colours the contacts of such islands anew. */
void set_idle_apart(rigid_solver *rigid);

#endif

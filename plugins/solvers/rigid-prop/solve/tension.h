/* A ring in a chain, or a hook with a load, is pulled apart by its contacts. That tension turns it
 * back whenever it leans, but by arms that are fixed for the step, and so too late. A light one
 * would shake itself free. So it is given as much inertia as that geometric stiffness calls for, as
 * joints/inflation.h does for links with joints, and the damping that makes up for the lag. */
#ifndef RIGID_TENSION_H
#define RIGID_TENSION_H

#include "../rigid.h"

/* As ballast, and taken off with it. False when memory runs out. */
bool steady_links(rigid_solver *rigid);

#endif

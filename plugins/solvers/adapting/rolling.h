/* Rolling resistance, as a torque for each step. Box3D's own leaves out a mesh's material and goes
 * by the size of what is rolled on, and Bullet's stops growing with the weight. */
#ifndef ADAPTING_ROLLING_H
#define ADAPTING_ROLLING_H

#include "adapter.h"

/* Before a step, by the forces of the last one. */
void resist_rolling(struct adapter *adapter);

#endif

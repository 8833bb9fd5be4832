/* How hard bodies strike each other.
 *
 * An engine may spread one blow over two steps, and mixes it with the weight that the contact
 * bears. So the impulse is found here, from the points that met and the speeds before and after. */
#ifndef ADAPTING_IMPACTS_H
#define ADAPTING_IMPACTS_H

#include "adapter.h"

/* Lists the step's impacts, once its touches and motions have been taken. */
void list_impacts(struct adapter *adapter);

#endif

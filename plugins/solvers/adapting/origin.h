/* Following the scene's origin. No engine has a call for it, so each body is placed in turn. */
#ifndef ADAPTING_ORIGIN_H
#define ADAPTING_ORIGIN_H

#include "adapter.h"

tn_solver_origin origin_table(struct adapter *adapter);

#endif

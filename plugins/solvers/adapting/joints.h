/* The calls of tn_solver_joints. */
#ifndef ADAPTING_JOINTS_H
#define ADAPTING_JOINTS_H

#include "adapter.h"

tn_solver_joints joints_table(struct adapter *adapter);

#endif

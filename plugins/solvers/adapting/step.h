/* A step: what was asked for goes to the engine, and what it did comes back. */
#ifndef ADAPTING_STEP_H
#define ADAPTING_STEP_H

#include "adapter.h"

tn_status step(const tn_solver *solver, const tn_step_request *given, tn_step_report *report,
               tn_error *error);

#endif

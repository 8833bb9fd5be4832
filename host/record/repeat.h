/* Makes a recorded call again. */
#ifndef RECORD_REPEAT_H
#define RECORD_REPEAT_H

#include "targets.h"

/* Paths start from the folder. A call that the plugin refuses is no failure: it did so before. */
tn_status repeat_call(target *targets, const numbering *known, const entry *item,
                      const char *folder, tn_error *error);

#endif

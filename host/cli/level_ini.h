/* The ini in which to try a level. The worlds' descriptors say which files they read, and what
 * suits each. */
#ifndef CLI_LEVEL_INI_H
#define CLI_LEVEL_INI_H

#include "session.h"

/* What messages call it. */
#define LEVEL_INI_NAME "the ini of `tenon init`"

/* For the operand. `*text`, which the caller frees, is NULL if it is no level by its extension.
 * `extensions`, which may be NULL, gets those of all levels. Warnings go to the options' log. */
tn_status level_ini(const arguments *given, const tn_sim_options *options, char **text,
                    tn_error *extensions, tn_error *error);

#endif

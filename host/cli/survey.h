/* Goes through the plugins on the search path, and outlives one that crashes as it loads. */
#ifndef CLI_SURVEY_H
#define CLI_SURVEY_H

#include <tenon/inspect.h>

#include "command.h"

/* As tn_plugins_visit. */
tn_status survey_plugins(const arguments *given, const char *name, tn_plugin_visitor visit,
                         void *context, tn_error *error);

#endif

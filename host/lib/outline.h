/* What a plugin's descriptor lists, read from its file. None of its code runs, so a plugin that
 * nobody chose can neither crash a game nor stall it. */
#ifndef HOST_OUTLINE_H
#define HOST_OUTLINE_H

#include <tenon/nearest.h>

#include "search_path.h"

/* Whether it reads sections of the kind that was typed. Its other kinds are considered. */
bool outline_has_section(const plugin_file *file, tn_nearest *kind);

bool outline_offers(const plugin_file *file, const char *interface);

#endif

/* What the things' conditions in a snapshot of format 1 mean now. The scene has been restored. */
#ifndef ENTITIES_FORMAT_1_H
#define ENTITIES_FORMAT_1_H

#include "entities.h"

/* Puts every thing as the level has it, with its bodies yet to be made. */
void start_afresh(entities *all);

void take_format_1_condition(entities *all, thing *item, condition stored);

#endif

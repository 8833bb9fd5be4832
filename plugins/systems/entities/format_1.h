/* What the things' conditions in a snapshot of format 1 mean now. */
#ifndef ENTITIES_FORMAT_1_H
#define ENTITIES_FORMAT_1_H

#include "stored.h"

/* format_1_numbers.c: gives each staged thing its number_now. Those with bodies have been paired.
 */
tn_status number_format_1(const entities *all, const tn_chunk *chunk, tn_error *error);

/* The other two are for when the scene has been restored. */

/* Puts every thing as the level has it, with its bodies yet to be made. */
void start_afresh(entities *all);

void take_format_1_condition(entities *all, thing *item, condition stored);

#endif

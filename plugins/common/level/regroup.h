/* For brushes that join a level after their entity has. */
#ifndef COMMON_LEVEL_REGROUP_H
#define COMMON_LEVEL_REGROUP_H

#include "level.h"

/* Both the entity and the group must have been added. */
void level_set_entity_group(level_builder *builder, uint32_t entity, uint32_t group);

#endif

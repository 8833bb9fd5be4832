/* Turns the draft into parts of the level: brushes and meshes in the group that the entity's class
 * asks for, its fields, and a spawn point if it is one. Inches become native length here. */
#ifndef BRUSH_ENTITY_H
#define BRUSH_ENTITY_H

#include "common/io/tokenizer.h"
#include "import.h"

/* Editors save brushes where they stand; compilers store them relative to the entity's origin. */
typedef enum brush_placement {
    IN_PLACE,
    ABOUT_ORIGIN,
} brush_placement;

/* Adds a quoted key and its quoted value to the draft. */
void entity_read_field(importer *import, tokenizer *tokens);

/* Leaves the draft empty. */
void entity_commit(importer *import, brush_placement placement);

/* Likewise, but lists no entity: the brushes and meshes only join the static level. */
void entity_merge_into_level(importer *import);

/* Once all else is read, also after a failure. Their groups come last and are no part of the
 * level's hash, so that what was saved without them still fits the level. */
void entity_add_prop_clips(importer *import);

#endif

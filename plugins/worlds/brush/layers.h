/* TrenchBroom's layers, which a .map holds even when they are left out of export. */
#ifndef BRUSH_LAYERS_H
#define BRUSH_LAYERS_H

#include "import.h"

/* Starts from zero; release `ids`. */
typedef struct omitted_layers {
    ARRAY(int64_t) ids; /* of layers, and of the groups in them; sorted */
    bool has_default;   /* the layer of all that names no other */
} omitted_layers;

/* Call it for each entity in turn: the editor writes a layer or a group before its members. */
bool layers_omit_draft(importer *import, omitted_layers *omitted);

#endif

/* The directory of a Source BSP, and the lumps of it that collision needs, unpacked. */
#ifndef BRUSH_SOURCE_LUMPS_H
#define BRUSH_SOURCE_LUMPS_H

#include "lump.h"

#define SOURCE_LUMP_COUNT 64

typedef struct source_lumps {
    lump entities, models, nodes, leaves, leaf_brushes;
    lump brushes, sides, planes;
    lump texture_infos, textures, name_offsets, names;
    lump displacements, displacement_points, faces, face_edges, edges, vertices;
    blob static_props;
    blob pack;                            /* a zip archive */
    uint8_t *unpacked[SOURCE_LUMP_COUNT]; /* by index; NULL where stored plainly */
} source_lumps;

/* Close them after a failure too. */
source_lumps source_lumps_open(importer *import, blob file);
void source_lumps_close(importer *import, source_lumps *lumps);

#endif

/* KCL, the collision files of Mario Kart Wii. Their octree is passed over: a level has its own
 * tree. A failure's message names file, offset and cause. */
#ifndef MESH_KCL_H
#define MESH_KCL_H

#include <stdbool.h>

#include "common/io/obj.h"

/* By its extension, or by a first word that no text begins with. */
bool is_kcl(const char *path, const uint8_t *bytes, uint64_t size);

/* Gives the triangles as an OBJ file would, a part for each surface type, and counts in `*skipped`
 * the prisms that describe no triangle. After a failure there is nothing to release. */
tn_status kcl_read(const tn_host *host, const char *path, const uint8_t *bytes, uint64_t size,
                   obj_model *model, uint32_t *skipped, tn_error *error);

#endif

/* The scene's snapshots: field by field, for files. */
#ifndef SCENE_SNAPSHOT_H
#define SCENE_SNAPSHOT_H

#include "common/io/bytes.h"
#include "scene.h"

void snapshot_write(const struct scene *scene, const tn_sink *sink);

/* Into `staged`, which must be empty. */
tn_status snapshot_read(struct scene *scene, byte_reader *reader, uint32_t version,
                        tn_error *error);

#endif

/* The scene's snapshots: field by field, for files. */
#ifndef SCENE_SNAPSHOT_H
#define SCENE_SNAPSHOT_H

#include "records.h"

/* Writes or hashes `now`, or reads into `staged`, which must be empty. Only reading can fail. */
tn_status transfer_population(transfer *way, struct scene *scene, tn_error *error);

#endif

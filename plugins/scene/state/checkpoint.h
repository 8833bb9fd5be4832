/* The scene's checkpoints: plain copies, for rollback. */
#ifndef SCENE_CHECKPOINT_H
#define SCENE_CHECKPOINT_H

#include "common/io/bytes.h"
#include "scene.h"

void checkpoint_write(struct scene *scene, const tn_sink *sink);

/* Makes room, and lists in `revived` what the checkpoint needs and the scene no longer has. */
tn_status checkpoint_check(struct scene *scene, byte_reader *reader, tn_error *error);
void checkpoint_commit(struct scene *scene, byte_reader *reader);

/* Drops what a check has prepared. */
void release_revived(struct scene *scene);

#endif

/* The joints in a snapshot. A scene that has never had one writes nothing. */
#ifndef SCENE_JOINT_RECORDS_H
#define SCENE_JOINT_RECORDS_H

#include "common/io/bytes.h"
#include "scene.h"

void write_joints(const tn_sink *sink, const population *all);

/* Into `staged`, which has its objects. */
tn_status read_joints(byte_reader *reader, struct scene *scene, tn_error *error);

#endif

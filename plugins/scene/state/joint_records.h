/* The joints in a snapshot. */
#ifndef SCENE_JOINT_RECORDS_H
#define SCENE_JOINT_RECORDS_H

#include "records.h"

/* What it reads is checked against the objects, which come first. */
tn_status transfer_joints(transfer *way, const struct scene *scene, population *all,
                          tn_error *error);

#endif

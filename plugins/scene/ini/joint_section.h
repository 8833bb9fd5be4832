/* [joint NAME]: its bodies, its anchors and its copies. */
#ifndef SCENE_JOINT_SECTION_H
#define SCENE_JOINT_SECTION_H

#include "joint_keys.h"

/* As count_copies. */
tn_status count_joint_section(const tn_section *section, double *total, tn_error *error);

/* Once the scene's own objects are there. One that names another body waits, as a system may make
 * that. */
tn_status take_joint_section(struct scene *scene, const tn_section *section, tn_error *error);

/* Once every plugin has been created. */
tn_status add_waiting_joints(struct scene *scene, tn_error *error);

#endif

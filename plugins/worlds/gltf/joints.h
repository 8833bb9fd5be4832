/* A joint's lists of limits and drives, as the measures of a tn_joint. */
#ifndef GLTF_JOINTS_H
#define GLTF_JOINTS_H

#include <tenon/joint.h>

#include "document.h"

typedef struct joint_reading {
    tn_joint joint;  /* without bodies or frames */
    uint32_t x_axis; /* the file's axis that is the joint's x; its y and z follow in turn */
    bool is_slack;   /* a limit on travel is so soft that it holds next to nothing */
} joint_reading;

/* `unit` is the native length of one of the file's. */
joint_reading joint_read(document *file, entry listed, double unit, bool soft_limits);

#endif

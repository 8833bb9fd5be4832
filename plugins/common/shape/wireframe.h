/* A shape as lines. */
#ifndef COMMON_SHAPE_WIREFRAME_H
#define COMMON_SHAPE_WIREFRAME_H

#include <tenon/body.h>
#include <tenon/queries.h>

struct pen {
    tn_line_drawer draw;
    void *context;
    uint32_t kind; /* of the lines */
    tn_pose pose;  /* with the shape's offset */
};

void draw_shape(const struct pen *pen, const tn_shape *shape);

#endif

/* Lines that a plugin draws, such as a rope or the wind. They reach the viewer and games through
 * tn_queries.debug_lines. A mover draws for each actor instead, through tn_mover.draw.
 * Since ABI 1.1. */
#ifndef TENON_DRAWING_H
#define TENON_DRAWING_H

#include "base.h"

#define TN_DRAWING "tenon.drawing/1"

/* Valid during the call that it is given to. */
typedef struct tn_pen tn_pen;
struct tn_pen {
    uint32_t size;
    uint32_t reserved;
    void *self;
    void (*line)(const tn_pen *pen, tn_vec3 from, tn_vec3 to);
};

typedef struct tn_drawing tn_drawing;
struct tn_drawing {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* Draws things as they are now, and changes nothing. The scene calls it, on the thread that
     * asks for TN_LINE_PLUGIN. */
    void (*draw)(const tn_drawing *drawing, const tn_pen *pen);
};

#endif

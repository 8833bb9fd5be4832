/* Where Source puts an instance or a prop: at an origin, turned by its angles. In inches. */
#ifndef BRUSH_FRAME_H
#define BRUSH_FRAME_H

#include "planes.h"

typedef struct frame {
    dvec origin;
    dvec forward, left, up;
} frame;

/* The angles are pitch, yaw and roll in degrees, with pitch positive downward. */
frame frame_at(dvec origin, dvec angles);

/* Each takes something from within the frame to the space that it stands in. */
dvec frame_point(const frame *outer, dvec point);
dvec frame_angles(const frame *outer, dvec angles);
brush_side frame_side(const frame *outer, brush_side side);

#endif

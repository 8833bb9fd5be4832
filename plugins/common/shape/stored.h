/* A list of shapes as snapshots hold it. A convex shape is stored as the points that it was given,
 * and a group's world by its place in the list. */
#ifndef COMMON_SHAPE_STORED_H
#define COMMON_SHAPE_STORED_H

#include "checks.h"
#include "common/io/bytes.h"

/* The shapes have passed their checks. */
void shapes_write(const tn_sink *sink, const tn_shape *shapes, uint32_t count,
                  const world_list *worlds);

/* A list is its count and then each shape. */
void shape_write(const tn_sink *sink, const tn_shape *shape, const world_list *worlds);
uint32_t shapes_read_count(byte_reader *reader);

/* The shape is not checked. It points to `arrays`, and that into the reader's bytes, which must be
 * aligned for floats before anything is read through it. */
tn_shape shape_read(byte_reader *reader, const world_list *worlds, tn_convex *arrays);

#endif

/* A list of shapes as snapshots hold it. A convex shape is stored as the points that it was given,
 * and a group's world by its place in the list. */
#ifndef COMMON_SHAPE_STORED_H
#define COMMON_SHAPE_STORED_H

#include "checks.h"
#include "common/io/bytes.h"

/* What each of some shapes is made of: by name in the scene, and in numbers for a solver. Each
 * array may be NULL, and so may a name. */
typedef struct shape_finishes {
    const char *const *materials;
    const tn_surface *surfaces;
} shape_finishes;

/* The same for one. */
typedef struct shape_finish {
    const char *material;
    bool has_surface;
    tn_surface surface;
} shape_finish;

shape_finish finish_at(shape_finishes finishes, uint32_t index);

/* The shapes have passed their checks. */
void shapes_write(const tn_sink *sink, const tn_shape *shapes, shape_finishes finishes,
                  uint32_t count, const world_list *worlds);

/* A list is its count and then each shape. */
void shape_write(const tn_sink *sink, const tn_shape *shape, shape_finish finish,
                 const world_list *worlds);
uint32_t shapes_read_count(byte_reader *reader);

/* The shape is not checked. It points to `arrays`, and that into the reader's bytes, which must be
 * aligned for floats before anything is read through it. */
tn_shape shape_read(byte_reader *reader, const world_list *worlds, tn_convex *arrays,
                    shape_finish *finish);

/* Steps over a list, and gives its bytes. */
byte_reader shapes_pass(byte_reader *reader, const world_list *worlds);

/* Reading fails on a number that is neither finite nor unset. */
void surface_write(const tn_sink *sink, tn_surface surface);
tn_surface surface_read(byte_reader *reader);

#endif

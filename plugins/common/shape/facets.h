/* A shape's surface as triangles, for what acts on its area or its volume. */
#ifndef COMMON_SHAPE_FACETS_H
#define COMMON_SHAPE_FACETS_H

#include <tenon/body.h>

/* The corners are counter-clockwise seen from outside. */
typedef void (*facet_visitor)(void *context, tn_vec3 a, tn_vec3 b, tn_vec3 c);

/* Of a complete shape that is no group, at a pose that includes its offset. The facets of a round
 * one enclose its true volume. */
void shape_facets(const tn_shape *shape, tn_pose pose, facet_visitor visit, void *context);

/* The part of a shape that is below a plane. */
typedef struct submersion {
    float volume;
    tn_vec3 moment;  /* the volume times its centre */
    float waterline; /* the area of the cut */
    tn_vec3 shadow;  /* the areas that it shows along the three axes */

} submersion;

/* An open mesh holds out the water as a boat does, as if the plane were its lid. */
submersion shape_submersion(const tn_shape *shape, tn_pose pose, tn_plane surface);

#endif

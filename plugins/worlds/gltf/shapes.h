/* From a collider or a trigger to a shape. One that has been stretched or tapered out of its kind
 * becomes a convex hull. */
#ifndef GLTF_SHAPES_H
#define GLTF_SHAPES_H

#include <tenon/body.h>

#include "roles.h"
#include "soup.h"

typedef struct made_shape {
    tn_shape shape;  /* a mesh has its triangles in the soup, and no `convex` yet */
    transform frame; /* the shape's offset, before it was rounded */
    tn_convex *hull; /* for the caller to release */
} made_shape;

/* Empties the soup first. False where there is nothing to collide with, or after a failure. */
bool shape_make(document *file, const node_tree *tree, const dialect *family, const volume *given,
                const transform *place, soup *triangles, made_shape *made);

#endif

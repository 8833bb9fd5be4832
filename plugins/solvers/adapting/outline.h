/* A body's or a level's shapes in the terms that every engine knows: convex parts and one triangle
 * mesh, in metres and in the body's frame.
 *
 * Each part and triangle has a source: a number that the engine hands back with its contacts. A
 * shape takes one number, in order. A group takes one for each piece, then one for each material
 * of its world, and one for triangles without any. */
#ifndef ADAPTING_OUTLINE_H
#define ADAPTING_OUTLINE_H

#include "weld.h"

#include <tenon/body.h>

typedef struct outline_part {
    uint32_t kind; /* any TN_SHAPE_ but a group or a mesh */
    uint32_t source;
    tn_pose offset;
    tn_vec3 half; /* of its bounds, which are centred on the offset; in z, a capsule's segment */
    float radius; /* of a sphere or a capsule */
    const tn_convex *convex; /* in native length: use outline_corners */
    tn_vec3 middle;          /* of the convex, likewise */
} outline_part;

struct outline {
    const tn_host *host;
    ARRAY(outline_part) parts;
    welded_mesh mesh;
    tn_bounds bounds;
    ARRAY(tn_vec3) corners;
};

/* Replaces the outline, which starts zeroed but for its host. It points into the shapes' geometry.
 * False when memory runs out. */
bool outline_trace(struct outline *outline, const tn_shape *shapes, uint32_t count,
                   uint32_t first_source);

uint32_t outline_source_count(const tn_shape *shape);

/* A convex part's vertices within its offset, valid until the next call. */
const tn_vec3 *outline_corners(struct outline *outline, const outline_part *part);

/* For a convex part that the engine refuses. A body that is not dynamic gets the part's faces in
 * its mesh instead, so build the mesh last. */
tn_status outline_fall_back(struct outline *outline, const outline_part *part, uint32_t body_kind,
                            tn_error *error);

void outline_release(struct outline *outline);

#endif

/* Traces and contacts against one posed shape, under the trace contract. The shape is complete,
 * and neither a mesh nor a group; `pose` already includes its offset. */
#ifndef COMMON_COLLISION_SHAPE_QUERY_H
#define COMMON_COLLISION_SHAPE_QUERY_H

#include <stdbool.h>
#include <tenon/body.h>

/* Ignores the request's filter. Sets fraction, flags, position and normal; the rest is a miss's. */
tn_trace_hit shape_trace(const tn_shape *shape, tn_pose pose, const tn_trace_request *request,
                         float skin);

/* Ignores the request's filter. Sets point, normal and depth, and returns whether the two overlap
 * or are within the request's margin. */
bool shape_contact(const tn_shape *shape, tn_pose pose, const tn_contact_request *request,
                   float skin, tn_contact *contact);

/* Whether moving out of `contact`, which the request's hull has with something else, also frees the
 * hull of this shape. Leaving out the shape's own contact then keeps seams out of a list. */
bool shape_is_covered(const tn_shape *shape, tn_pose pose, const tn_contact_request *request,
                      float skin, const tn_contact *contact);

#endif

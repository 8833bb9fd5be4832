/* The part of shape_query.h that is for cylinders, which have no planes to sweep against. */
#ifndef COMMON_COLLISION_CYLINDER_QUERY_H
#define COMMON_COLLISION_CYLINDER_QUERY_H

#include <stdbool.h>
#include <tenon/body.h>

tn_trace_hit cylinder_trace(const tn_shape *shape, tn_pose pose, const tn_trace_request *request,
                            float skin);
bool cylinder_contact(const tn_shape *shape, tn_pose pose, const tn_contact_request *request,
                      float skin, tn_contact *contact);

#endif

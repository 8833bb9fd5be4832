/* Sketches the simulation, from what the ABI tells of it. */
#ifndef VIEWER_PICTURE_H
#define VIEWER_PICTURE_H

#include "draw/sketch.h"
#include "viewer.h"

/* Changes when a world is added or removed, and with `shows_clips`. */
uint64_t level_identity(const stage *on, bool shows_clips);

/* The static worlds or, where there are none, a plane to judge distance by. */
void picture_level(sketch *page, const stage *on, bool shows_clips);

void picture_group(sketch *page, const tn_world *world, uint32_t index, tn_pose pose,
                   bool shows_clips);

void picture_mesh(sketch *page, const tn_mesh *mesh, tn_pose pose, colour tint);

/* A face of a polyhedron, with its edges. */
void picture_face(sketch *page, const tn_convex *convex, uint32_t index, tn_pose pose, colour tint);

typedef struct casting {
    float fraction; /* of the way from the previous poses to the present ones */
    tn_id subject;
    bool hides_subject; /* the camera is inside it */
    bool shows_wireframe, shows_clips;
} casting;

void picture_objects(sketch *page, const stage *on, const casting *cast);

/* The yaw at which a body points, whether it turns or only has a facing. */
float heading_of(const stage *on, tn_id id);

/* Of a sphere about the body's origin that holds it roughly, however it turns. */
float radius_of(const stage *on, tn_id id);

#endif

/* Models for actors and vehicles, whose collision shapes say little of what they are or which
 * way they face. Each is about as large as that shape, which the wireframe shows. */
#ifndef VIEWER_FIGURES_H
#define VIEWER_FIGURES_H

#include "draw/sketch.h"
#include "viewer.h"

void figure_actor(sketch *page, const stage *on, const tn_object *object, tn_pose pose);

/* An arrow on the roof of a body whose facing turns no shape. */
void figure_arrow(sketch *page, const tn_object *object, tn_pose pose, float yaw);

/* The wheels that a vehicle reports; false if there are none. */
bool figure_wheels(sketch *page, const stage *on, const tn_object *chassis, tn_pose drawn,
                   bool shows_forces);

/* For a box on such wheels, and for a ball without them. */
void figure_kart(sketch *page, tn_pose pose, tn_vec3 half, colour tint);
void figure_car(sketch *page, tn_vec3 centre, float yaw, float radius, colour tint);

#endif

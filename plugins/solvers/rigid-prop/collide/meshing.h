/* Two bodies that both turn fast on the spot, as gears do, take their parts past each other on
 * curves that no straight sweep follows. Contacts made for such a sweep would jam them. Pure
 * geometry. */
#ifndef RIGID_MESHING_H
#define RIGID_MESHING_H

#include "common/shape/distance.h"

/* A step's motion, in the ground's axes and from the moving body's centre. */
typedef struct meshing_path {
    tn_vec3 turn, ground_turn;
    tn_vec3 ground_centre;
    float margin; /* that parts need which only pass each other */
} meshing_path;

/* Whether the two overlap by less than their mean thickness all the way, which the next steps can
 * work off. False where they are too thin for their speed to tell. */
bool passes_by(const meshing_path *path, const convex_solid *solid, const convex_solid *ground);

#endif

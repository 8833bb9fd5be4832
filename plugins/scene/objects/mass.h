/* A body's mass, centre of mass and inertia, from its shapes. */
#ifndef SCENE_MASS_H
#define SCENE_MASS_H

#include <tenon/solver.h>

#include "common/shape/mass.h"

/* Fills in whichever of mass, density, centre and inertia are unset. A mass that is given is shared
 * out among the shapes in proportion to their densities. */
void mass_complete(tn_body *body, const mass_distribution *shapes, const tn_body_defaults *defaults,
                   float metre);

/* The spin that an angular impulse adds; both are in the body's axes. */
tn_vec3 mass_spin_from(const tn_body *body, tn_vec3 angular_impulse);

/* The same in the world's axes, for a body that is turned so, and with its locks. */
tn_vec3 mass_spin_in_world(const tn_body *body, tn_quat rotation, tn_vec3 angular_impulse);

/* Whether the inertia resists turning about every axis. */
int mass_inertia_is_positive(const tn_body *body);

#endif

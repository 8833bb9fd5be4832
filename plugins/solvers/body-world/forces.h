/* The forces in touches, for the scene to tell. No motion depends on them.
 *
 * A braced body does not yield to a push, so the impulse never reaches what braces it. It is kept
 * as the body's burden and passed down when the step ends: a floor bears all of a stack. */
#ifndef BODY_WORLD_FORCES_H
#define BODY_WORLD_FORCES_H

#include "touches.h"

/* The impulse is on that side of the touch. */
static inline void add_impulse(touch *contact, const body *item, tn_vec3 impulse)
{
    contact->impulse = tn_add_scaled(contact->impulse, impulse, side_of(contact, item) ? -1 : 1);
}

static inline void add_burden(body_world *world, const body *item, tn_vec3 impulse)
{
    if (tn_dot(impulse, impulse) > 0) {
        tn_vec3 *burden = &outline_of(world, item)->burden;
        *burden = tn_add(*burden, impulse);
        world->has_burdens = true;
    }
}

void pass_burdens_down(body_world *world);

/* As tn_solver_contacts.contacts. */
void visit_contacts(body_world *world, tn_id id, tn_touch_visitor visit, void *context);

#endif

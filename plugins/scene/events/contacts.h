/* A body's present contacts, as the solver has them. */
#ifndef SCENE_CONTACTS_H
#define SCENE_CONTACTS_H

#include "scene.h"

/* From a solver that tells no more, they are its touches as it last reported them. */
void visit_contacts(const struct scene *scene, const object *item, tn_touch_visitor visit,
                    void *context);

/* As in tn_bodies. */
uint32_t list_contacts(const tn_bodies *bodies, tn_id id, tn_body_contact *contacts,
                       uint32_t capacity);

#endif

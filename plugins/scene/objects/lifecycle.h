/* Adding, changing and removing objects, with the solver kept in step. */
#ifndef SCENE_LIFECYCLE_H
#define SCENE_LIFECYCLE_H

#include "scene.h"

/* On success the object owns `character`, which is NULL for a body. */
tn_status add_object(struct scene *scene, const tn_body *body, actor *character, object **added,
                     tn_error *error);
tn_status redefine_object(struct scene *scene, object *item, const tn_body *body, tn_error *error);
void remove_object(struct scene *scene, object *item);
void place_object(struct scene *scene, object *item, tn_pose pose);
tn_status ignore_objects(struct scene *scene, object *a, object *b, bool ignored, tn_error *error);

/* Stops an object that has left the supported range, and reports it. */
tn_status hold_at_edge(struct scene *scene, object *item, tn_error *error);

/* The definition, with all that the object keeps for itself. */
tn_body present_body(const object *item);

/* Tells the solver that an object's shape or solidity has changed. */
tn_status update_solver_body(struct scene *scene, const object *item, tn_error *error);

/* Tells the solver whether two objects pass through each other: when the game said so, or when one
 * is an actor that the other carries. */
tn_status update_solver_pair(const struct scene *scene, const object *a, const object *b,
                             tn_error *error);

/* For a solver that cannot restore itself: takes every object from it, or gives it every one. */
void empty_solver(struct scene *scene);
tn_status fill_solver(struct scene *scene, tn_error *error);

/* For a change that stands whatever the solver said. One that had no memory for it is emptied, and
 * is given everything anew before its next step. */
static inline void refill_solver_unless_ok(struct scene *scene, tn_status status)
{
    if (status != TN_OK) {
        empty_solver(scene);
    }
}

#endif

/* Bodies' shapes. Bodies with the same ones share a place in store.colliders. */
#ifndef RIGID_SHAPES_H
#define RIGID_SHAPES_H

#include "store.h"

/* Takes a collider over, even when memory runs out, and counts one more user of its place. */
bool colliders_enter(shape_library *library, rigid_store *store, collider *shapes, uint32_t *place);
void colliders_leave(shape_library *library, rigid_store *store, uint32_t place);

/* Empties a list, and keeps its memory or releases that too. */
void colliders_clear(shape_library *library, collider_slots *slots);
void colliders_release(shape_library *library, collider_slots *slots);

/* Gives each collider the mark of its place in this list. */
void colliders_mark(const collider_slots *slots);

/* Sets what follows from a body's shapes, once it has its centre and its principal axes. */
void measure_body(const collider *shapes, rigid_body *body);

/* Not for the level. */
static inline const collider *shapes_of(const rigid_store *store, const rigid_body *body)
{
    return store->colliders.items[body->shapes].shapes;
}

static inline const part_set *parts_of(const rigid_store *store, const rigid_body *body)
{
    return &shapes_of(store, body)->parts;
}

static inline bool has_several_parts(const rigid_store *store, uint32_t body)
{
    return parts_of(store, &store->bodies.items[body])->parts.count > 1;
}

/* The frame of a body's parts, measured from `origin`. */
static inline frame body_frame(const rigid_body *body, tn_vec3 origin)
{
    const matrix axes = matrix_from_quat(body->rotation);
    return (frame){axes,
                   tn_sub(tn_sub(body->centre, origin), matrix_apply(&axes, body->local_centre))};
}

#endif

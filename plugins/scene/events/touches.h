/* What touches what, and the collision and landing events that follow from it.
 *
 * A pair of objects may have many touches, and the level is in many pieces. An event marks only the
 * first to begin and the last to end of those between two objects, or of those with the level that
 * face one way. New touches are always taken before old ones are dropped, so a body that passes
 * from one piece to the next raises nothing. */
#ifndef SCENE_TOUCHES_H
#define SCENE_TOUCHES_H

#include "scene.h"

bool same_surface(tn_vec3 a, tn_vec3 b);

/* Of two touches with the same first side. */
bool same_collision(const population *all, const touch *a, const touch *b);

/* What the object stands on, or TN_ID_NONE. */
tn_id ground_of(const population *all, const object *item);

tn_status take_solver_touches(struct scene *scene, const tn_touch *changes, uint32_t count,
                              tn_error *error);

/* An actor's own touches are renewed every tick: doubted, confirmed by what its mover met, and
 * ended unless `persists` finds them still there. */
void doubt_own_touches(population *all, const object *item);
tn_status touch_by_actor(struct scene *scene, const object *item, const tn_bump *bump,
                         tn_error *error);
tn_status end_doubted_touches(struct scene *scene, const object *item,
                              bool (*persists)(const struct scene *, const object *, touch *),
                              tn_error *error);

/* Without events. */
void forget_touches(population *all, const object *item);

/* Puts a touch between live objects at the front of their lists. False when memory runs out. */
bool link_touch(const tn_host *host, population *all, touch contact);

/* The touch after this one in the object's list, or NO_INDEX. */
static inline uint32_t next_touch(const population *all, uint32_t index, tn_id id)
{
    const touch *contact = &all->touches.items[index];
    return contact->next[contact->ids[1] == id];
}

#endif

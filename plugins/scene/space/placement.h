/* Where objects are. Moving one only notes it; the tree hears when somebody is about to search. */
#ifndef SCENE_PLACEMENT_H
#define SCENE_PLACEMENT_H

#include "common/shape/bounds.h"
#include "scene.h"

static inline void note_change(population *all, object *item)
{
    all->changes++;
    if (!item->dirty) {
        item->dirty = true;
        all->dirty.items[all->dirty.count++] = tn_id_slot(item->id);
    }
}

static inline bool has_moved(const population *all, const object *item)
{
    return item->moved_at == all->tick;
}

static inline tn_pose previous_pose(const population *all, const object *item)
{
    return has_moved(all, item) ? item->previous : item->pose;
}

/* Travels there during this tick. */
static inline void move_object(population *all, object *item, tn_pose pose)
{
    item->previous = item->sensed ? item->pose : previous_pose(all, item);
    item->sensed = false;
    item->moved_at = all->tick;
    item->pose = pose;
    note_change(all, item);
}

/* Is there without having travelled. */
static inline void teleport_object(population *all, object *item, tn_pose pose)
{
    item->pose = item->previous = pose;
    item->teleports++;
    note_change(all, item);
}

tn_bounds object_bounds(const object *item, tn_pose pose);

/* Around where it is and where it came from in this tick. */
tn_bounds travel_bounds(const population *all, const object *item);

/* Visits those of its shapes that may overlap the bounds when it has that pose. */
void visit_shapes(const object *item, tn_pose pose, tn_bounds bounds,
                  bool (*visit)(void *context, uint32_t shape), void *context);

/* How fast the part of the object that is at a point moves. */
tn_vec3 velocity_at(const object *item, tn_vec3 point);

/* Brings the tree up to date. */
void update_tree(struct scene *scene);

typedef bool (*object_test)(const population *all, const object *item, tn_bounds bounds);

/* Counts the objects near the bounds that pass the test, and writes the first `capacity` by slot.
 */
uint32_t collect_objects(const population *all, tn_bounds bounds, object_test test, tn_id *ids,
                         uint32_t capacity);

#endif

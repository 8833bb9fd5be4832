/* The store of objects: ids, names and the lists by kind. It knows nothing of the solver. */
#ifndef SCENE_SLOTS_H
#define SCENE_SLOTS_H

#include "definition.h"

/* NULL for a stale id and for TN_ID_WORLD. Adding an object moves all the others. */
static inline object *find_object(const population *all, tn_id id)
{
    const uint32_t slot = tn_id_slot(id);
    object *found = slot < all->objects.count ? &all->objects.items[slot] : NULL;
    return found && found->id == id && found->definition ? found : NULL;
}

/* The object, if it is one that the solver is moving. */
static inline object *find_simulated(const struct scene *scene, tn_id id)
{
    object *item = find_object(&scene->now, id);
    return item && item->kind == TN_BODY_DYNAMIC && !(item->flags & TN_OBJECT_OUT_OF_RANGE) &&
                   !scene->solver_is_behind
               ? item
               : NULL;
}

/* What has left the range is held where it is. */
static inline uint32_t kind_in_solver(const object *item)
{
    const bool is_held = item->kind == TN_BODY_DYNAMIC && item->flags & TN_OBJECT_OUT_OF_RANGE;
    return is_held ? TN_BODY_FIXED : item->kind;
}

tn_id find_named(const population *all, const char *name);

/* Makes room in every list for so many slots, so that nothing later can fail for want of it. */
bool reserve_slots(const tn_host *host, population *all, uint32_t count);

/* The id that the next object will have. */
tn_id upcoming_id(const population *all);

/* Takes the slot of upcoming_id(), for which there must be room. */
object *claim_slot(population *all);

/* Lists an object whose id, definition, name and actor have been put into its slot. */
void enrol_object(population *all, object *item);

/* Gives it another definition, and returns the old one. */
definition *swap_definition(population *all, object *item, definition *replacement);

/* Likewise. The name is free, or NULL. */
char *swap_name(population *all, object *item, char *name);

/* Its definition, its actor and its name. */
void release_belongings(const tn_host *host, const object *item);

/* Releases those, and frees its slot. */
void vacate_slot(const tn_host *host, population *all, object *item);

population population_empty(void);
void population_release(const tn_host *host, population *all);

/* The place in an ordered list of the first slot that is not below this one. */
uint32_t slot_position(const index_list *list, uint32_t slot);

/* A copy for tn_host.release, or NULL when memory runs out. */
char *copy_text(const tn_host *host, const char *text);

/* An actor that is zeroed but for its mover and that mover's settings with the changes. */
tn_status actor_allocate(const tn_host *host, const tn_provider *mover, const char *changes,
                         actor **made, tn_error *error);
void actor_release(const tn_host *host, actor *character);

#endif

/* The fields of objects, materials and loads in a snapshot. Each function writes, reads or hashes.
 */
#ifndef SCENE_RECORDS_H
#define SCENE_RECORDS_H

#include "common/io/transfer.h"
#include "scene.h"

/* All of an object that a tick can change. */
void transfer_motion(transfer *way, const population *all, object *item);

/* The rest of its definition, but for the shapes. */
void transfer_design(transfer *way, tn_body *body);

/* What the scene works out is stored unset, so that reading repeats the very steps of adding it. */
tn_body design_as_given(const struct scene *scene, const definition *item);

/* Version 1 has an object's motion and design mingled. */
void read_object_of_version_1(transfer *way, const struct scene *scene, object *item,
                              tn_body *body);

/* All but its mover and that mover's settings. */
void transfer_actor(transfer *way, actor *character);

/* False when memory runs out. */
bool transfer_materials(transfer *way, const tn_host *host, material_list *list);
bool transfer_loads(transfer *way, const tn_host *host, population *all);
bool transfer_late_commands(transfer *way, const tn_host *host, population *all);

/* These two do not depend on the numbers that a level gives its groups. */
uint64_t design_digest(const struct scene *scene, const definition *item);
uint64_t group_digest(const tn_group *group);

#define fail_damaged(error) tn_fail((error), TN_BAD_INPUT, "the scene's state is damaged")

#endif

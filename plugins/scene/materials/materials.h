/* Materials by name: the game's, the ini's and the levels' own. */
#ifndef SCENE_MATERIALS_H
#define SCENE_MATERIALS_H

#include "scene.h"

tn_materials materials_table(struct scene *scene);

/* All unset for NULL, and for a name that nobody has defined. */
tn_surface material_named(const struct scene *scene, const char *name);

/* Checks a definition. */
tn_status material_make(const char *name, const tn_surface *surface, material *made,
                        tn_error *error);
tn_status refuse_bad_surface(const tn_surface *surface, tn_error *error);

int compare_material_names(const char *a, const char *b);
void sort_materials(material_list *list);

/* After any of the lists has changed. */
void note_materials(struct scene *scene);

/* After the worlds have. Only a new one can fail, for want of memory. */
bool gather_level_materials(struct scene *scene);

/* Refuses a world with a material that the ini or the game has given more than the solver has. */
tn_status refuse_level_materials(const struct scene *scene, const tn_world *world, tn_error *error);

/* Fills in the request's surfaces. False when memory runs out. */
bool offer_level_surfaces(struct scene *scene, tn_step_request *request);

#endif

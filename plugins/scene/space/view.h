/* The worlds and the objects, merged behind the world interface. The tree must be up to date. */
#ifndef SCENE_VIEW_H
#define SCENE_VIEW_H

#include "scene.h"

/* Sets up a view in place, of everything or as `viewer` collides. */
void view_begin(view *seen, const struct scene *scene, const object *viewer);

/* Lists the objects around, to make the many queries of one actor's step cheap. */
void view_learn_neighbourhood(view *seen, tn_bounds bounds);

/* From now on, shows whatever of these contents overlaps the hull as if it had been pushed just
 * clear, except for `kept`. The viewer can then leave it or move along it, but go no deeper. That
 * is how a prop that leans into an actor neither moves nor traps it. */
void view_make_room(view *seen, tn_hull hull, tn_vec3 position, uint32_t contents, tn_id kept);

/* 0 for an actor that nothing collides with. A group has the contents of its pieces instead. */
uint32_t contents_of(const object *item);

/* Against one object at a pose, whatever the filter's ids and categories. */
tn_trace_hit trace_object(const struct scene *scene, const object *item, tn_pose pose,
                          const tn_trace_request *request);

/* The same, and which of its shapes was hit. */
tn_trace_hit trace_shapes(const struct scene *scene, const object *item, tn_pose pose,
                          const tn_trace_request *request, uint32_t *shape);

#endif

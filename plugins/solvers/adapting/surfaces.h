/* Which shape and which face of a level a source stands for, and what that is made of. */
#ifndef ADAPTING_SURFACES_H
#define ADAPTING_SURFACES_H

#include "adapter.h"

/* Lists a body's shapes, unless its sources are just their indices and it has one surface. False
 * when memory runs out. */
bool list_shape_records(const struct adapter *adapter, const tn_body *body, shape_records *records);

/* Gives the list to a body, and releases the one that it had. */
void replace_shape_records(struct adapter *adapter, proxy *body, shape_records records);

/* Of a group, whose sources begin at that number. */
shape_record record_of_group(const tn_shape *shape, uint32_t first_source);

/* Takes the level's surfaces from the request. False when memory runs out. */
bool take_level_surfaces(struct adapter *adapter, const tn_step_request *request);

/* Tells the engine of a body's surfaces if they have changed. False when memory runs out. */
bool resurface_body(struct adapter *adapter, uint32_t index);

uint32_t shape_of_source(const struct adapter *adapter, uint32_t index, uint32_t source);

/* The name of the second body's face, or NULL. */
const char *face_material(const struct adapter *adapter, const contact_sides *sides);

/* Whether any of a body's touches drags it along. */
bool is_on_a_belt(const struct adapter *adapter, uint32_t index);

#endif

/* How definitions, actors, materials and loads are written in a snapshot. */
#ifndef SCENE_RECORDS_H
#define SCENE_RECORDS_H

#include "common/io/bytes.h"
#include "scene.h"

/* With the object's present pose and velocities. */
void write_definition(const tn_sink *sink, const struct scene *scene, const object *item);
void write_actor(const tn_sink *sink, const actor *character);

/* What these make is the caller's, also after a failure. */
tn_status read_definition(byte_reader *reader, struct scene *scene, uint32_t version,
                          definition **made, tn_error *error);
tn_status read_actor(byte_reader *reader, const struct scene *scene, uint32_t version, actor **made,
                     tn_error *error);

/* Reading returns false when memory runs out. */
void write_materials(const tn_sink *sink, const population *all);
bool read_materials(byte_reader *reader, const tn_host *host, population *all);
void write_loads(const tn_sink *sink, const population *all);
bool read_loads(byte_reader *reader, const tn_host *host, population *all);

#define fail_damaged(error) tn_fail((error), TN_BAD_INPUT, "the scene's state is damaged")

#endif

/* A level of convex pieces, triangles and height fields behind the world interface. World plugins
 * differ only in where they get the geometry. All lengths here are native. Builders copy what they
 * are given. */
#ifndef COMMON_LEVEL_LEVEL_H
#define COMMON_LEVEL_LEVEL_H

#include <stdbool.h>
#include <tenon/body.h>
#include <tenon/height_field.h>
#include <tenon/host.h>
#include <tenon/world.h>

#include "common/math/precise.h"

typedef struct level level;
typedef struct level_builder level_builder;

/* NULL when memory runs out. It begins with group 0, and with material 0 named "". */
level_builder *level_begin(const tn_host *host);
void level_abandon(level_builder *builder);

/* The index of the material of that name, added if it is new. */
tn_status level_add_material(level_builder *builder, const char *name, uint32_t *material,
                             tn_error *error);
/* What the level itself says of a material that has been added. */
void level_describe_material(level_builder *builder, uint32_t material, tn_surface surface);

tn_status level_add_group(level_builder *builder, uint32_t *group, tn_error *error);

/* In doubles, since corners are found by intersecting sides. */
typedef struct brush_side {
    double normal[3]; /* unit, outward */
    double offset;
    uint32_t material;
} brush_side;

/* The solid behind all the sides. Sides may repeat, or only touch it as a compiler's bevels do.
 * TN_BAD_INPUT, with the cause alone as its message ("it is unbounded"), adds nothing and leaves
 * the builder usable. */
tn_status level_add_brush(level_builder *builder, uint32_t group, const brush_side *sides,
                          uint32_t side_count, uint32_t contents, tn_error *error);

/* The same into group 0, for planes of one material that lie in a frame of unit axes. */
tn_status level_add_planes(level_builder *builder, const tn_plane *planes, uint32_t count,
                           const dvec axes[3], dvec origin, tn_cell_kind kind, tn_error *error);

/* Triangles without area are dropped. Vertices that coincide are welded, across meshes too. */
tn_status level_add_mesh(level_builder *builder, uint32_t group, const tn_mesh *mesh,
                         tn_error *error);

/* Into group 0, with its ranges worked out. Its samples and cells are not copied. */
tn_status level_add_height_field(level_builder *builder, const tn_height_field *given,
                                 tn_error *error);
tn_status level_check_field_size(uint32_t columns, uint32_t rows, tn_error *error);

/* Memory that lasts as long as the level: zeroed, or a block of the host's. NULL when memory runs
 * out, and the block is then released. */
void *level_allocate(level_builder *builder, uint64_t size);
void *level_adopt(level_builder *builder, void *block);

tn_status level_add_entity(level_builder *builder, const tn_entity *entity, tn_error *error);
tn_status level_add_spawn(level_builder *builder, tn_spawn spawn, tn_error *error);

/* For brushes that join a level after their entity has. Both must have been added. */
void level_set_entity_group(level_builder *builder, uint32_t entity, uint32_t group);
void level_set_game(level_builder *builder, uint32_t game);

/* Whatever is added after this has no say in the level's hash: a map's models, without which it is
 * still the same level to a snapshot. */
void level_end_identity(level_builder *builder);

/* Uses up the builder, on failure too. `scale` and `summary` are those of tn_geometry. */
tn_status level_finish(level_builder *builder, float scale, const char *summary, level **result,
                       tn_error *error);

/* Does now what our solvers would do for each piece as the level is added to them. False when
 * memory runs out. */
bool level_prepare_pieces(level *self);

/* For a mesh_world_maker: a level whose one movable group is a shape's triangles. */
tn_status level_from_shape(const tn_host *host, const tn_convex *triangles, tn_shape *shape,
                           level **result, tn_error *error);

const tn_world *level_world(const level *self);
void level_destroy(level *self);

/* For the descriptor of a plugin whose instance is a level. */
void level_destroy_instance(void *instance);
const void *level_table(void *instance, const char *interface);

#endif

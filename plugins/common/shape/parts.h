/* Shapes, pieces and triangles as convex parts, with a tree over them: all that a body or a world
 * collides with. A set never changes once it is built. */
#ifndef COMMON_SHAPE_PARTS_H
#define COMMON_SHAPE_PARTS_H

#include <tenon/body.h>
#include <tenon/tree.h>

#include "common/base/array.h"
#include "common/math/precise.h"
#include "common/spatial/tree.h"
#include "solid.h"

#define MOST_SHAPES 0x7fffffu /* of a body */

/* One cache line. */
typedef struct convex_part {
    union {
        struct {
            tn_vec3 corner, sides[2], normal; /* of a triangle */
        };
        struct {
            tn_pose offset;
            tn_vec3 half;
            float radius;
        };
    };
    solid_kind kind : 8;
    bool is_turned : 1;  /* its offset has a rotation */
    uint32_t shape : 23; /* of its body */
    /* Within a group: its piece, then its mesh, then a height field's kind of cell, counted on. */
    uint32_t source;
    const polytope *hull;
} convex_part;

/* For tn_tree.prepared: a convex_part for each piece, as this version lays them out. */
#define PARTS_LAYOUT "tenon " TENON_VERSION " convex parts"

typedef struct part_set {
    ARRAY(convex_part) parts;
    ARRAY(void *) blocks; /* that hold the polytopes of pieces */
    tree *tree;           /* NULL unless there are several parts */
    tn_bounds bounds;     /* all zero for none */
    bool has_triangles;
    bool is_lent;  /* its parts are the world's */
    bool is_moved; /* by parts_place; only parts_overlap and parts_at then know where a part is */

    /* A level's set may use the world's own tree. Its parts are then only the pieces, each in its
     * place, and parts_at() makes the triangles when they are asked for. */
    const tn_geometry *level;
    const tn_tree *shared; /* or NULL */
    uint32_t contents;     /* of the level, those that count */
    uint32_t first_of_fields, field_count;
    tn_bounds own_bounds; /* before it was moved */
    dvec zero;
} part_set;

/* A box, a sphere, a capsule or a cylinder; or a convex shape and its polytope. */
convex_part part_of_shape(const tn_shape *shape, const polytope *hull);

/* These add to a set that began zeroed, and return false when memory runs out. A group gives what
 * has any of the contents, and must outlive the set. */
bool parts_add_shape(const tn_host *host, part_set *set, const tn_shape *shape,
                     const polytope *hull, uint32_t contents);
bool parts_finish(const tn_host *host, part_set *set);
/* In place of those two: a world's static level. */
bool parts_of_level(const tn_host *host, part_set *set, const tn_world *world, uint32_t contents);
/* Puts the zero of such a level somewhere else. */
void parts_place(part_set *set, dvec zero);
void parts_release(const tn_host *host, part_set *set);

/* Visits each part whose bounds may overlap these, until `visit` returns false. Any thread. */
void parts_overlap(const part_set *set, tn_bounds bounds,
                   bool (*visit)(void *context, uint32_t part), void *context);

/* Makes a triangle of a level, or any part of one that is moved. False if it has no area. */
bool parts_make(const part_set *set, uint32_t index, convex_part *made);

/* A part that parts_overlap has visited, perhaps in `spare`; NULL for one without area. */
static inline const convex_part *parts_at(const part_set *set, uint32_t index, convex_part *spare)
{
    if (index < set->parts.count && !set->is_moved) {
        return &set->parts.items[index];
    }
    return parts_make(set, index, spare) ? spare : NULL;
}

/* Of a triangle that lies in one of a level's meshes; or else NULL. */
static inline const uint32_t *parts_corners(const part_set *set, uint32_t index)
{
    return index >= set->parts.count && index < set->first_of_fields
               ? &set->level->groups->meshes->indices[3 * (size_t)(index - set->parts.count)]
               : NULL;
}

/* What a part is made from comes from memory in these two steps. */
static inline __attribute__((always_inline)) void parts_prefetch(const part_set *set,
                                                                 uint32_t index)
{
    __builtin_prefetch(index < set->parts.count ? (const void *)&set->parts.items[index]
                                                : parts_corners(set, index));
}

static inline __attribute__((always_inline)) void parts_prefetch_vertices(const part_set *set,
                                                                          uint32_t index)
{
    const uint32_t *corners = parts_corners(set, index);
    for (uint32_t i = 0; corners && i < 3; i++) {
        __builtin_prefetch(&set->level->groups->meshes->vertices[corners[i]]);
    }
}

/* Whether a part is a triangle, and then its corner and its two sides. It may have no area. */
static inline bool parts_triangle(const part_set *set, uint32_t index, quad rows[3])
{
    const uint32_t *corners = parts_corners(set, index);
    if (corners && !set->is_moved) {
        const tn_vec3 *vertices = set->level->groups->meshes->vertices;
        rows[0] = quad_load(&vertices[corners[0]]);
        rows[1] = quad_load(&vertices[corners[1]]) - rows[0];
        rows[2] = quad_load(&vertices[corners[2]]) - rows[0];
        return true;
    }
    if (index < set->parts.count && set->parts.items[index].kind != SOLID_TRIANGLE) {
        return false;
    }
    convex_part spare;
    const convex_part *part = parts_at(set, index, &spare);
    part = part ? part : &spare;
    rows[0] = quad_load(&part->corner);
    rows[1] = quad_load(&part->sides[0]);
    rows[2] = quad_load(&part->sides[1]);
    return true;
}

/* As in convex_part. */
uint32_t parts_source(const part_set *set, uint32_t index);

static inline uint32_t parts_shape(const part_set *set, uint32_t index)
{
    return index < set->parts.count ? set->parts.items[index].shape : 0;
}

/* Of the group that a part's source is in. The normal leaves the part, in the group's axes. */
uint32_t source_material(const tn_geometry *level, uint32_t group, uint32_t source, tn_vec3 normal);
uint32_t source_contents(const tn_geometry *level, uint32_t group, uint32_t source);

/* A part's solid, given the frame of its set. It is made where it is wanted, since a copy of what
 * was just written would stall the processor. */
static inline __attribute__((always_inline)) void
place_part(const convex_part *part, const frame *placed, convex_solid *solid)
{
    const bool is_triangle = part->kind == SOLID_TRIANGLE;
    solid->frame.origin = frame_apply(placed, is_triangle ? part->corner : part->offset.position);
    solid->half = is_triangle ? tn_vec(0, 0, 0) : part->half;
    solid->radius = is_triangle ? 0 : part->radius;
    solid->kind = part->kind;
    solid->hull = part->hull;
    matrix *axes = &solid->frame.axes;
    if (is_triangle || part->is_turned) {
        const matrix own = is_triangle ? (matrix){part->sides[0], part->sides[1], part->normal}
                                       : matrix_from_quat(part->offset.rotation);
        axes->x = matrix_apply(&placed->axes, own.x);
        axes->y = matrix_apply(&placed->axes, own.y);
        axes->z = matrix_apply(&placed->axes, own.z);
    } else {
        axes->x = placed->axes.x;
        axes->y = placed->axes.y;
        axes->z = placed->axes.z;
    }
}

static inline convex_solid part_solid(const convex_part *part, const frame *placed)
{
    convex_solid solid;
    place_part(part, placed, &solid);
    return solid;
}

/* Of a box, a sphere, a capsule or a cylinder; `pose` includes its offset. */
static inline convex_solid shape_solid(const tn_shape *shape, tn_pose pose)
{
    const convex_part part = part_of_shape(shape, NULL);
    return (convex_solid){frame_of(pose), part.half, part.radius, part.kind, NULL};
}

#endif

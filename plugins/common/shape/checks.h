/* What makes a shape acceptable, and what it asks of a solver. */
#ifndef COMMON_SHAPE_CHECKS_H
#define COMMON_SHAPE_CHECKS_H

#include <stdbool.h>
#include <tenon/body.h>
#include <tenon/error.h>

#include "common/base/array.h"

#define LEAST_SIZE_METRES 1e-5f
#define MOST_MESH_TRIANGLES 4000000u

typedef ARRAY(const tn_world *) world_list;

/* What shapes may refer to, and how large they may be. */
typedef struct shape_rules {
    const world_list *worlds;
    float metre;
    float range; /* of each coordinate */
} shape_rules;

/* The place of a world in the list, or its count. */
uint32_t world_list_find(const world_list *worlds, const tn_world *world);

tn_status shape_check(const tn_shape *shape, const shape_rules *rules, tn_error *error);

/* A unit rotation stays as it is, so that passing a definition back changes no bit of it. */
tn_quat rotation_made_unit(tn_quat q);

/* With only the fields that its kind uses, so that nobody meets what a caller left in others. */
tn_shape shape_tidy(const tn_shape *given);

typedef struct shape_need {
    const char *capability; /* of a solver; NULL for none */
    const char *purpose;    /* as in "a dynamic capsule" */
} shape_need;

shape_need shape_needs(const tn_shape *shape, bool dynamic);

#endif

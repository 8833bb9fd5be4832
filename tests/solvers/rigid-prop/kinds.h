/* Every kind of prop and of ground, for tests that try them all. */
#ifndef SOLVERS_KINDS_H
#define SOLVERS_KINDS_H

#include "yard.h"

typedef enum prop_kind {
    CRATE,
    PLATE,
    STICK,
    BALL,
    PILL,
    BARREL,
    COIN,
    ROCK,
    TABLE, /* a compound of boxes */
    DUMBBELL,
    CUP, /* an open mesh, its mouth upward */
    PROP_KINDS
} prop_kind;

/* All have their top at z = 0, and but for the last they are flat for 6 m around the origin. */
typedef enum ground_kind {
    SLAB,
    BRUSH_TILES,
    WEDGE_TILES,
    FINE_MESH,
    MESH_TILES, /* closed cubes, with their buried faces */
    BODY_TILES,
    COMPOUND_TILES, /* of one kinematic body */
    HILLS,
    GROUND_KINDS
} ground_kind;

/* It is within `size` of its position. */
tn_id add_prop(yard *in, tn_body body, prop_kind kind, float size);

yard open_ground(setting choice, ground_kind kind);

/* In joules a kilogram. */
double energy_of(const yard *in, tn_id id);

/* In degrees: how far its z axis is from upright. */
float tilt_of(const yard *in, tn_id id);

#endif

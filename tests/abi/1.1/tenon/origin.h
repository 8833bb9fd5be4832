/* A floating origin, for worlds larger than floats can cover. Since ABI 1.1.
 *
 * Every position that the scene takes or gives is measured from its origin. The origin, and the
 * point from which each world measures its own geometry, are sites on a map of doubles. They all
 * begin at zero. */
#ifndef TENON_ORIGIN_H
#define TENON_ORIGIN_H

#include "error.h"
#include "world.h"

#define TN_ORIGIN "tenon.origin/1"
#define TN_ORIGIN_FOLLOWER "tenon.origin-follower/1"
#define TN_SOLVER_ORIGIN "tenon.solver-origin/1"

#define TN_FARTHEST_SITE 1e12 /* along each axis, in native length */

typedef struct tn_site {
    double x, y, z;
} tn_site;

/* Offered by the scene, with the rules on threads of TN_BODIES. */
typedef struct tn_origin tn_origin;
struct tn_origin {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* Moves the origin to a point of the scene, which subtracts `to` from every position. Nothing
     * wakes and no event is raised; events that were raised earlier keep their points. A refusal
     * changes nothing: of a solver without TN_SOLVER_ORIGIN, of an object that would be out of
     * range, and from a system between TN_PHASE_ACTORS and TN_PHASE_SOLVER. */
    tn_status (*shift)(const tn_origin *origin, tn_vec3 to, tn_error *error);

    /* The sum of all shifts. A restore brings back the one that was saved. */
    tn_site (*site)(const tn_origin *origin);

    /* As tn_bodies.add_world, which puts a world's zero at the map's; this puts it at any site. */
    tn_status (*add_world)(const tn_origin *origin, const tn_world *world, const tn_site *site,
                           tn_error *error);

    /* Where a world's zero is in the scene: add it to what the world itself lists or answers. For
     * NULL, or a world that has not been added, it is where the map's zero is. */
    tn_vec3 (*world_position)(const tn_origin *origin, const tn_world *world);
};

/* Offered by a system that keeps positions from one tick to the next. The scene calls it within
 * tn_origin.shift, but not in a restore, so keep what is not saved as on the map, and convert that
 * as it is used. */
typedef struct tn_origin_follower tn_origin_follower;
struct tn_origin_follower {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* Subtracts `to` from each. The scene has already moved. */
    void (*shift)(const tn_origin_follower *follower, tn_vec3 to);
};

/* Offered by a solver beside TN_SOLVER, for the scene alone. Neither call wakes a body or ends a
 * touch. */
typedef struct tn_solver_origin tn_solver_origin;
struct tn_solver_origin {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* Subtracts `to` from every body's position and target, and from each joint's frame that is in
     * the world. The scene then places each world. */
    void (*shift)(const tn_solver_origin *solver, tn_vec3 to);

    /* Says where the zero of a world's static level is: after adding it, after a shift and after a
     * restore, and so it is no part of the solver's state. */
    void (*place_world)(const tn_solver_origin *solver, const tn_world *world, const tn_site *zero);
};

#endif

/* All of an assembly's joints at once, by a sparse Cholesky factor in double precision. Sweeps hand
 * a load along a chain one link at a time, and only the lighter link's share of it; this carries it
 * whole. For chains and trees it takes linear time, as David Baraff showed.
 *
 * A light link under great tension would still shiver, as the tension turns it back faster than a
 * substep can follow. So it is given as much more inertia as that geometric stiffness calls for,
 * after Andrews, Teichmann and Kry, and only while it does. */
#ifndef RIGID_EXACT_H
#define RIGID_EXACT_H

#include "../solve/kernels.h"

enum exact_kind {
    EXACT_LOCK,
    EXACT_DRIVE,
    EXACT_LIMIT
};

/* As joint_row and joint_freedom. */
typedef struct exact_row {
    tn_vec3 linear, angular[2];
    float low, high, give, most, impulse;
    float caution;      /* the share that is added to its diagonal */
    uint32_t bodies[2]; /* rows of the group */
    /* The stiffness that each unit of its force adds: to each body's turning, and to both's moving.
     */
    float levers[2], sway;
    uint8_t kind, state;
    bool is_angle;
    double change;
    float *source;
} exact_row;

/* Its moving, and then its turning about each principal axis. */
typedef struct exact_body {
    double velocity[6];
    double compliance[4]; /* the inverse of its inertia as inflated, in a row's coordinates */
    float inflation[4];   /* that inertia over its own */
    float drag[4];        /* what damping adds to it, which carries no momentum */
    float carried[4];     /* the same in the last substep */
    float held[6];        /* the velocity that the added inertia has kept from it in this one */
    float stiffness[2];
    uint32_t first; /* of its rows in the matrix */
    bool is_listed;
} exact_body;

uint64_t exact_bytes(const assembly *own);

static inline exact_row *exact_rows(const workspace *work, const assembly *own)
{
    return (exact_row *)(work->exact + own->offset);
}

/* Once a step, when the rows have their bodies and impulses. */
void exact_begin(const workspace *work, const assembly *own);

/* Changes the rows' impulses and the bodies' velocities. */
void exact_solve(const workspace *work, const assembly *own, bool is_biased);

#endif

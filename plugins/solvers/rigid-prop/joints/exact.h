/* All of an assembly's joints at once, by a sparse Cholesky factor in double precision. Sweeps hand
 * a load along a chain one link at a time, and only the lighter link's share of it; this carries it
 * whole. For chains and trees it takes linear time, as David Baraff showed.
 *
 * Rows stay in their joints' lanes, where their speeds are measured and their impulses applied.
 * Only their equations are taken out. */
#ifndef RIGID_EXACT_H
#define RIGID_EXACT_H

#include "bundle.h"
#include "common/math/quad.h"
#include "inflation.h"

enum row_state {
    AT_LOW, /* its speed is held at `low` */
    AT_HIGH,
    RELEASED, /* it has no impulse */
    PUSHING,  /* it has its most */
    PULLING,
    UNCHANGED,
};

typedef struct exact_row {
    uint32_t equations[LANES];
    wide_mask state;
    wide_mask was_held; /* when the matrix was factored */
    wide change;
} exact_row;

/* It follows a bundle's freedoms. */
typedef struct exact_bundle {
    uint32_t bodies[2][LANES]; /* of the set */
    wide gives[2];             /* of a rigid length, and of an angle */
    wide caution;
    /* The stiffness that each unit of impulse adds to the bodies' turning. A distance has a lever
     * of its own on the first, and also stiffens their moving. */
    wide levers[2], angle_lever, distance_lever, sway;
    exact_row rows[];
} exact_bundle;

_Static_assert(sizeof(exact_bundle) == EXACT_JOINT_FLOATS * sizeof(wide) &&
                   sizeof(exact_row) == EXACT_ROW_FLOATS * sizeof(wide),
               "the plan leaves room for them");

/* An assembly_set's bytes begin with this. */
typedef struct exact_system {
    equation_set equations;
    exact_body *bodies, *bodies_end;
    uint32_t first_bundle, end_bundle;
    bool is_factored;
} exact_system;

/* Where the rest of them begin. */
typedef struct system_layout {
    uint64_t bodies, rows, panels, entries, sums, reciprocals, values, skyline, ends, end;
} system_layout;

static inline system_layout layout_of_system(const assembly_set *set)
{
    const uint64_t panels = set->size.panels, rows = panels * PANEL_ROWS;
    system_layout at;
    at.bodies = aligned(sizeof(exact_system));
    at.rows = at.bodies + aligned(set->size.bodies * sizeof(exact_body));
    at.panels = at.rows + (rows + 1) * sizeof(row_equation);
    at.entries = at.panels + panels * sizeof(equation_panel);
    at.sums = at.entries + set->size.tiles * sizeof(panel_column[PANEL_ROWS]);
    at.reciprocals = at.sums + rows * sizeof(panel_column);
    at.values = at.reciprocals + rows * sizeof(double);
    at.skyline = at.values + rows * sizeof(double);
    at.ends = at.skyline + panels * sizeof(skyline_panel);
    at.end = aligned(at.ends + 2 * rows * sizeof(end_link));
    return at;
}

INLINE exact_system *system_at(const workspace *work, uint32_t index)
{
    return (exact_system *)(work->exact + work->assembly_sets[index].offset);
}

#define FOR_EACH_EXACT_BODY(body, system)                                                          \
    for (exact_body * (body) = (system)->bodies; (body) != (system)->bodies_end; (body)++)

typedef struct exact_strip {
    joint_strip joints;
    exact_bundle *bundle;
    uint32_t rows;         /* as rows_in has them */
    uint32_t bounded_rows; /* all but the locks that nothing can break */
} exact_strip;

INLINE exact_strip exact_strip_at(const workspace *work, uint32_t bundle)
{
    const joint_strip joints = joint_strip_at(work, bundle, false, false);
    const joint_layout all = joints.batch->layout;
    return (exact_strip){joints, (exact_bundle *)(joints.freedoms + joints.freedom_count),
                         rows_in(all),
                         rows_in(all) ^ (all.traits & JOINT_UNBREAKABLE ? all.locks : 0u)};
}

/* What a strip's rows do to their bodies. */
typedef struct joint_push {
    joint_jacobian impulse;
    /* The sizes of their impulses along axes, along a distance, and about axes. */
    wide tension, distance_tension, torsion;
} joint_push;

INLINE void add_tension(joint_push *push, uint32_t measure, wide impulse)
{
    if (measure <= TN_JOINT_Z) {
        push->tension += wide_abs(impulse);
    } else if (measure == TN_JOINT_DISTANCE) {
        push->distance_tension += wide_abs(impulse);
    } else {
        push->torsion += wide_abs(impulse);
    }
}

/* Lanes share bodies, so they are added one by one. */
INLINE void push_bodies(const exact_system *system, exact_strip strip, const joint_push *push)
{
    const exact_bundle *bundle = strip.bundle;
    const wide sway = push->distance_tension * bundle->sway;
    const wide turning = push->torsion * bundle->angle_lever;
    quad pushes[LANES][2][2];
    lane_places places;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < LANES; i++) {
        places.at[i] = (char *)pushes[i];
    }
    scatter(&places, 0, sub3((wide3){0}, push->impulse.linear), sway);
    scatter(&places, sizeof(quad), sub3((wide3){0}, push->impulse.a),
            push->tension * bundle->levers[0] + push->distance_tension * bundle->distance_lever +
                turning);
    scatter(&places, 2 * sizeof(quad), push->impulse.linear, sway);
    scatter(&places, 3 * sizeof(quad), push->impulse.b,
            (push->tension + push->distance_tension) * bundle->levers[1] + turning);
    const uint32_t *joints = strip.joints.batch->joints + strip.joints.lane;
    exact_body *bodies = system->bodies;
    for (uint32_t i = 0; i < LANES && joints[i] != NONE; i++) {
#pragma GCC unroll 2
        for (uint32_t side = 0; side < 2; side++) {
            quad *impulse = (quad *)bodies[bundle->bodies[side][i]].impulse;
            impulse[0] += pushes[i][side][0];
            impulse[1] += pushes[i][side][1];
        }
    }
}

#endif

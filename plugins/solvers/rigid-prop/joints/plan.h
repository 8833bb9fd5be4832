/* The joints' part of a step's plan. They join islands as contacts do, and have colours and batches
 * of their own.
 *
 * An assembly is a set of dynamic bodies that joints connect. One that may have to carry a load
 * along its length is solved exactly (exact.h), if its joints have an order that makes that cheap,
 * as those of chains, trees and ladders do. The others' joints are solved one by one, in lanes. */
#ifndef RIGID_JOINT_PLAN_H
#define RIGID_JOINT_PLAN_H

#include "../solve/plan.h"

/* In floats of one lane: a joint as the kernels hold it, and what each of its rows adds. A ball
 * joint needs less of its locks, and a bare one less of itself. */
#define JOINT_FLOATS 34u
#define BARE_BALL_FLOATS 16u
#define LOCK_FLOATS 26u
#define BALL_LOCK_FLOATS 12u
#define FREEDOM_FLOATS 46u
#define EXACT_JOINT_FLOATS 10u
#define EXACT_ROW_FLOATS 4u

#define PANEL_ROWS 4u /* as in skyline.h */

/* A second, of rigid_joint.strain: errors of about two slops, and of six. */
#define STRAINED_SLOPS 200.0f
#define OVERSTRAINED_SLOPS 600.0f

/* In plan.members: the row of a body that holds one joint, and that it cannot move. */
#define ANCHOR_ROW (1u << 31)

/* Joints of one colour, or some of those that are solved exactly. */
typedef struct joint_batch {
    uint32_t joints[BATCH_LANES]; /* NONE in the lanes at the end that are not used */
    uint32_t rows[2][BATCH_LANES];
    joint_layout layout; /* the rows that any of them has, and the traits that all do */
    uint8_t lock_count, drive_count, freedom_count; /* a freedom is a drive or a limit */
    bool is_ball; /* its only locks hold two points together, and it neither breaks nor is solved
                     exactly */
    bool is_exact;
    uint32_t offset; /* among the group's joints, in floats of one lane */
} joint_batch;

typedef struct joint_link {
    uint32_t joint;
    uint32_t nodes[2]; /* either may be NONE */
    uint32_t bucket;   /* its colour at first, or NONE if it is solved exactly */
    uint32_t order;    /* then its place in the plan's order */
    joint_layout layout;
    bool is_stressed, was_stressed; /* as in rigid_joint */
} joint_link;

/* What joints add to a body_node. An assembly's first also stands for all of it. */
typedef struct joint_node {
    uint32_t assembly;
    uint32_t joint_count, body_count;
    float mass, most_inverse_mass;
    float island_mass; /* in an island's first node, if there is any belt */
    float arm_squared; /* of its furthest anchor, from its origin */
    colour_set colours;
    uint32_t visit; /* the last search that reached it */
    uint32_t first; /* in that search's order, the first of its joints */
    uint32_t place; /* and its own among the bodies */
    bool is_anchored, is_overstrained;
    bool is_limp;    /* a ball joint of it has friction, as a ragdoll's do */
    bool is_levered; /* an anchor lies well outside its body, which is then light to the joint */
    bool is_exact;
} joint_node;

/* Of the equations of one assembly or several. What anchors a joint counts as a body, and a tile is
 * a square part of a panel. */
typedef struct assembly_size {
    uint32_t bodies, panels;
    uint64_t tiles;
} assembly_size;

/* One that is solved exactly. */
typedef struct assembly {
    index_span joints; /* of the plan's order */
    uint32_t node;
    uint32_t lane; /* its first, among those of its group's exact joints */
    assembly_size size;
    assembly_size before; /* of those that come before it in its set */
    float mass, reach;    /* of all its bodies, summed */
    bool has_loops;
    bool is_slung;  /* it is long, and hangs from several anchors */
    bool is_draped; /* a taut link of it bears on something, as a chain's does on a peg */
    bool opens_set;
} assembly;

/* Assemblies that are solved as one, in batches of their own: a large one, or several small ones.
 */
typedef struct assembly_set {
    index_span lanes; /* of its group's joints */
    assembly_size size;
    uint64_t offset; /* of its bytes among its group's */
} assembly_set;

/* A place in an assembly's order. */
typedef struct ordered_joint {
    uint32_t link, assembly;
    uint32_t bodies[2]; /* counted within the assembly */
    uint32_t first_row; /* of those that share a body with it */
    /* These are sums over the places before it. */
    uint32_t rows;
    uint64_t envelope;
} ordered_joint;

typedef struct joint_plan {
    bits awake;
    index_list listed;
    index_list link_of; /* by joint */
    ARRAY(joint_link) links;
    ARRAY(joint_node) nodes;
    uint32_t visit;
    index_list frontier;
    ARRAY(ordered_joint) order;
    ARRAY(assembly) assemblies;
    ARRAY(assembly_set) sets; /* by group */
    index_list buckets;
    ARRAY(index_span) colours; /* of batches, counted within the group */
    ARRAY(joint_batch) batches;
} joint_plan;

static inline uint32_t own_node(const joint_link *link)
{
    return link->nodes[link->nodes[0] == NONE];
}

/* Of an assembly's first node. What anchors it may close one. */
static inline bool has_loops(const joint_node *first)
{
    return first->joint_count >= first->body_count + first->is_anchored;
}

static inline uint32_t floats_of(const joint_batch *batch)
{
    return (batch->is_ball && batch->freedom_count == 0 ? BARE_BALL_FLOATS : JOINT_FLOATS) +
           batch->lock_count * (batch->is_ball ? BALL_LOCK_FLOATS : LOCK_FLOATS) +
           batch->freedom_count * FREEDOM_FLOATS +
           (batch->is_exact
                ? EXACT_JOINT_FLOATS + (batch->lock_count + batch->freedom_count) * EXACT_ROW_FLOATS
                : 0);
}

/* A bit for each row, in their order: a byte of locks, one of drives and one of limits. */
static inline uint32_t rows_in(joint_layout layout)
{
    return layout.locks | (uint32_t)layout.drives << 8 | (uint32_t)layout.limits << 16;
}

/* Of the first of some rows, given as such bits. */
static inline uint32_t measure_of_row(uint32_t rows)
{
    return (uint32_t)__builtin_ctz(rows) % TN_JOINT_MEASURES;
}

static inline uint32_t rows_of(joint_layout layout)
{
    return (uint32_t)__builtin_popcount(rows_in(layout));
}

static inline index_span exact_batches(const joint_plan *plan, const island_group *group)
{
    return plan->colours.items[group->joint_colours.first + group->joint_colours.count];
}

/* In the order of plan_make. False when memory runs out. */
bool link_joints(struct rigid_solver *rigid);
void relieve_belts(struct rigid_solver *rigid);
bool count_joints(struct rigid_solver *rigid);
void fill_joint_batches(struct rigid_solver *rigid);

/* Of two bodies, once the plan is made. */
bool share_assembly(const struct rigid_solver *rigid, uint32_t a, uint32_t b);

/* order.c: adds the assembly of this first node to the plan's, unless that would be too dear. */
void order_assembly(struct rigid_solver *rigid, uint32_t first);

void joint_plan_release(const tn_host *host, joint_plan *plan);

#endif

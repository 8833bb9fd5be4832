/* The order in which a step's contacts are solved. It is made afresh in every step, from nothing
 * but which bodies have contacts, so islands split by themselves and none of it needs saving.
 *
 * An island is a set of awake bodies that contacts and joints join. Small islands are packed into
 * groups that fit a core's cache. Within a group, contacts of one colour share no dynamic body, so
 * lanes and threads can solve them at once. None of this depends on the width or the threads. */
#ifndef RIGID_PLAN_H
#define RIGID_PLAN_H

#include <stdatomic.h>

#include "../store/store.h"

struct rigid_solver;

#define BATCH_LANES 8u

/* Bodies plus contacts. With some 400 bytes to a contact, a group stays in a second-level cache. */
#define GROUP_WEIGHT 640u

/* The size of a contact as the kernels hold it, and what each point and a turntable add. */
#define CONSTRAINT_FLOATS 38u
#define POINT_FLOATS 11u
#define TURNTABLE_FLOATS 3u

/* Contacts of one colour. Rows count within the group. Lanes that are not used have row 0, and only
 * a colour's last batch has any, so no two threads write that row at once. */
typedef struct contact_batch {
    uint32_t pairs[BATCH_LANES]; /* NONE in the lanes at the end that are not used */
    uint32_t contacts[BATCH_LANES];
    uint32_t rows[2][BATCH_LANES];
    int32_t struck[BATCH_LANES];     /* all ones where the contact is struck or deep */
    uint8_t turntables[BATCH_LANES]; /* as in node_link */
    uint32_t point_count;            /* the most of any lane */
    uint16_t floats;                 /* of one lane's constraint */
    bool is_static;                  /* whether every second body is fixed */
    bool has_turntables;
    uint32_t offset; /* of its constraints among the group's, in floats of one lane */
} contact_batch;

/* A part of one of the plan's arrays. */
typedef struct index_span {
    uint32_t first, count;
} index_span;

/* What a heavy body does to a light one that it strikes. */
typedef enum island_squeeze {
    NOT_SQUEEZED,
    SQUEEZED, /* but for friction, it could wedge it out */
    CRUSHED,  /* with less than every sweep, it would */
} island_squeeze;

typedef struct island_group {
    index_span rows;     /* of plan.members: row 0, dynamic bodies, then kinematic ones */
    uint32_t body_count; /* dynamic */
    uint32_t weight;     /* of its islands */
    uint32_t substeps;
    uint32_t sweeps;   /* the most of each kind in a substep, on average */
    uint32_t slowness; /* about how many plain ones it would take to settle */
    island_squeeze squeeze;
    index_span batches;
    index_span colours;
    uint32_t constraint_floats; /* of one lane, over all its batches */
    /* Contacts with fixed things get colours of their own, after the others, so that the level has
     * the last word on a prop that is pressed against it. */
    uint32_t moving_colours, static_colours;
    uint32_t idle_colours; /* as idle.h has them; they come before all those */
    /* As joints/plan.h has them. */
    index_span joint_batches, joint_colours, assembly_sets;
    uint32_t joint_floats;
    uint64_t exact_bytes;
} island_group;

enum node_flag {
    NODE_STRUCK = 1 << 0,
    NODE_ANCHORED = 1 << 1, /* friction holds it to something that is not dynamic */
    NODE_LOADED = 1 << 2,
    NODE_CARRIED = 1 << 3, /* it touches a kinematic body that moves */
    NODE_FORCED = 1 << 4,
    NODE_RESTLESS = 1 << 5, /* it has not been slow for long enough to sleep */
    NODE_DRIVEN = 1 << 6,   /* it is near a kinematic body that moves, or a joint does work on it */
    NODE_STRADDLES = 1 << 7, /* it lands on several bodies that are not dynamic */
    NODE_JOINTED = 1 << 8,
    NODE_TETHERED = 1 << 9,  /* it has a joint with what is not dynamic */
    NODE_STRAINED = 1 << 10, /* a joint of it is well out of place */
    NODE_OVERSTRAINED = 1 << 11,
    NODE_TEARING = 1 << 12,  /* it has joints, and is about to strike something fast */
    NODE_DANGLING = 1 << 13, /* its assembly hangs by joints that are swept */
    NODE_EXACT = 1 << 14,    /* or is solved exactly */
    NODE_LOCKED = 1 << 15,   /* along an axis */
};

#define HOLDING_POINTS 3u /* at which friction holds a body at rest */

/* The colours of the constraints that a body has. */
typedef struct colour_set {
    uint32_t low; /* a bit for each of the first */
    uint32_t high;
} colour_set;

#define LOW_COLOURS 32u

/* The first colour that neither has. Past the low ones they simply count up, which wastes some but
 * has no limit. */
static inline uint32_t take_colour(colour_set *a, colour_set *b)
{
    const uint32_t free = ~(a->low | b->low);
    if (free) {
        const uint32_t colour = (uint32_t)__builtin_ctz(free);
        a->low |= 1u << colour;
        b->low |= 1u << colour;
        return colour;
    }
    const uint32_t high = a->high > b->high ? a->high : b->high;
    a->high = b->high = high + 1;
    return LOW_COLOURS + high;
}

/* Turns the counts of a colour's buckets into their first lanes, from a batch on. Returns its
 * batches, counted from its group's first. */
static inline index_span lay_out_colour(uint32_t *buckets, uint32_t count, uint32_t batch,
                                        uint32_t first_of_group)
{
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t own = buckets[i];
        buckets[i] = batch * BATCH_LANES + lanes;
        lanes += own;
    }
    return (index_span){batch - first_of_group, (lanes + BATCH_LANES - 1) / BATCH_LANES};
}

/* An awake body. An island's first node also stands for all of it. */
typedef struct body_node {
    uint32_t island; /* its first node, once the plan is made */
    uint32_t weight; /* how much work it is: bodies and contacts */
    uint32_t group, row;
    colour_set colours;
    uint32_t static_colours;
    uint32_t idle_colours; /* a bit for each */
    uint32_t grip;         /* how many of its points friction holds */
    uint8_t efforts[2], imbalance;
    bool is_axled; /* a joint holds it to what is not dynamic, but for one axis at most */
    uint16_t flags, island_flags;
    bool has_landed; /* on a body that is not dynamic, in a pair that is linked already */
    bool may_be_turntable, may_be_tense;
    bool is_piled;                  /* of a small island: lively bodies in it bear on each other */
    bool is_demanding;              /* of an island: its idle contacts are set apart */
    bool is_crushing;               /* of an island: its masses are very uneven, but for ballast */
    bool is_draped;                 /* of an island: as an assembly in it is */
    atomic_bool is_rider;           /* that riders.c is to look at */
    atomic_bool is_deep;            /* in something that is not dynamic */
    float tension, tension_damping; /* forces times arms, as tension.h has them */
    float sleep_speed;              /* under which it counts as at rest */
    _Atomic float lost_share;       /* of its move, to continuous collision among props */
} body_node;

/* A contact between nodes. */
typedef struct node_link {
    uint32_t pair, contact;
    uint32_t nodes[2]; /* the second may be NONE */
    uint32_t colour;
    uint32_t bucket;
    uint8_t point_count;
    uint8_t turntable; /* a bit for each side that is one, as turntables.h has it */
    bool is_static, struck, is_idle, is_loaded;
    bool is_kinematic; /* the second body is kinematic or an actor */
} node_link;

typedef struct solve_plan {
    ARRAY(body_node) nodes; /* one for each awake body, in order */
    index_list node_of;     /* by body */
    ARRAY(node_link) links;
    index_list buckets;
    ARRAY(island_group) groups;
    index_list members;        /* bodies, and for a kinematic row its pair */
    ARRAY(index_span) colours; /* of batches, counted within the group */
    ARRAY(contact_batch) batches;
    uint32_t most_imbalance; /* of any island */
    bool has_demands;        /* some island may want more substeps or sweeps */
} solve_plan;

/* Union and find, among nodes of any size that begin with their parent's index. A set's root is its
 * first node. */
static inline uint32_t *parent_of(void *nodes, size_t size, uint32_t index)
{
    return (uint32_t *)((char *)nodes + index * size);
}

static inline uint32_t find_root(void *nodes, size_t size, uint32_t index)
{
    for (uint32_t *parent; *(parent = parent_of(nodes, size, index)) != index;) {
        index = *parent = *parent_of(nodes, size, *parent);
    }
    return index;
}

/* Returns whether they were apart. */
static inline bool join_sets(void *nodes, size_t size, uint32_t a, uint32_t b)
{
    a = find_root(nodes, size, a);
    b = find_root(nodes, size, b);
    *parent_of(nodes, size, a > b ? a : b) = a < b ? a : b;
    return a != b;
}

/* For the awake bodies and the close pairs. False when memory runs out. */
bool plan_make(struct rigid_solver *rigid);
void plan_release(const tn_host *host, solve_plan *plan);

#endif

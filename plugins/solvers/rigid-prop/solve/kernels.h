/* The wide part of solving: Erin Catto's soft step, on one group's rows and batches.
 *
 * Rows hold spin in coordinates where the body's inertia is the identity: the true spin is the
 * row's, times the body's inertia factor. One vector then serves both to measure a contact's speed
 * and to apply its impulse, and a sweep needs no inertia at all. */
#ifndef RIGID_KERNELS_H
#define RIGID_KERNELS_H

#include "../joints/plan.h"

/* A body's velocity, or how far it has moved in this step. */
typedef struct body_row {
    tn_vec3 linear;
    float inverse_mass; /* rides along, as the transposes bring it for free */
    tn_vec3 angular;
    float unused;
} body_row;

/* A matrix that gives the inverse inertia when multiplied by its transpose. The rest rides along.
 */
typedef struct inertia_columns {
    tn_vec3 x;
    float twist_radius; /* the least of its contacts */
    tn_vec3 y;
    float unused;
    tn_vec3 z;
    int32_t axial; /* a mask: as rigid_body.is_axial */
} inertia_columns;

/* How a contact that overlaps acts as a damped spring. */
typedef struct contact_softness {
    float rate;  /* speed apart, for each unit of overlap */
    float share; /* of the rigid impulse that is applied; the rest of the old one leaks away */
    float sag;   /* with the fewest substeps, for each unit of impulse over mass */
} contact_softness;

/* What a group is solved with. */
typedef struct solve_terms {
    const struct rigid_solver *rigid;
    contact_softness softness[2]; /* for moving contacts, then static ones */
    contact_softness joint_softness;
    float substep, substep_rate; /* seconds, and their inverse */
    uint32_t substep_count;
    float lead;      /* the mean time of a step's impulses, from its start */
    float past_lead; /* from then to the middle of the substep */
    float bow;       /* the sum of those so far, times the substep */
    float free_gap;  /* a point that is further apart is left alone by the relaxing sweep */
    float push_speed, pull_speed, impact_speed, slop;
    float momentum;      /* the share of the last change that is carried on */
    bool is_gripping;    /* the settling sweep has friction */
    bool lands_twice;    /* a landing has its head start in the relaxing sweep too */
    bool has_moved;      /* in this step */
    bool is_repeated;    /* the substep is not the first */
    bool is_first_sweep; /* of its kind in the substep */
} solve_terms;

/* For the lanes that are not used; each thread has its own. */
typedef struct blank_contact {
    pair_contact contact;
    contact_manifold manifold;
    rigid_joint joint;
    tn_joint definition;
} blank_contact;

/* One group while it is being solved. */
typedef struct workspace {
    solve_terms terms;
    const contact_batch *batches, *batches_end;
    const uint32_t *members; /* as in the plan */
    uint32_t body_count;     /* dynamic ones, from row 1 on */
    body_row *velocities;
    body_row *earlier; /* the velocities at the start of the substep */
    body_row *moves;
    body_row *start,
        *forced; /* of a small or jointed group: its first velocities, and a substep of forces on */
    inertia_columns *factors;
    float *constraints;
    float *history; /* as momentum.h has it, or NULL */
    /* These are for a group with joints. */
    const joint_batch *joint_batches, *joint_batches_end;
    const assembly_set *assembly_sets;
    tn_quat *turns; /* by row: its rotation within the step; or NULL */
    float *joints;
    uint8_t *exact;
    blank_contact *blank;
    atomic_bool *bounces; /* some contact is to */
} workspace;

static inline uint64_t aligned(uint64_t bytes)
{
    return (bytes + TN_ALIGNMENT - 1) / TN_ALIGNMENT * TN_ALIGNMENT;
}

/* Works on some of a group's batches or rows. */
typedef void kernel(const workspace *work, index_span span);

/* Works on some of one of the solver's lists. Jobs are numbered in the order of their spans. */
typedef void span_job(struct rigid_solver *rigid, index_span span, uint32_t job);

/* For the joints of a colour, or for some sets of assemblies. The former prepare and linearise
 * themselves.
 */
typedef struct joint_kernels {
    kernel *warm_start, *biased, *relax;
} joint_kernels;

typedef struct kernel_table {
    span_job *predict;  /* awake bodies: sets their travels and fits */
    span_job *search;   /* searching bodies: finds their new pairs */
    span_job *find_due; /* active pairs: lists those to collide as `fresh`, and the `close` ones */
    span_job *age;      /* active pairs: ends their step, and lists those with news as `fresh` */
    kernel *load;       /* rows: fills them in from their bodies */
    kernel *prepare;    /* batches: makes constraints of manifolds */
    kernel *warm_start; /* a colour: applies the last step's impulses */
    kernel *biased;     /* a colour: solves with springs that push overlaps apart */
    kernel *advance;    /* rows: moves them by one substep */
    kernel *relax;      /* a colour: takes the springs' speed out again, and solves friction */
    kernel *settle;     /* a colour: the same, with friction only where it is gripping */
    kernel *grip;       /* a colour: the biased sweep, with friction */
    kernel *carry_on;   /* all rows: adds momentum to the last sweep's changes */
    kernel *repeat;     /* rows: starts a substep with the last one's forces and impulses */
    kernel *keep;       /* batches: writes impulses and separations back to the manifolds */
    kernel *bounce;     /* a colour */
    bool (*is_loaded)(const workspace *work, index_span colour);
    kernel *move; /* rows: moves their bodies by them */

    kernel *prepare_joints, *keep_joints; /* joint batches */
    kernel *turn;                         /* rows: turns them by one substep */
    kernel *linearise; /* joint batches: makes their rows for the present poses */
    kernel *begin_assemblies;
    joint_kernels joints, assemblies;
    mesh_kernels meshes;
} kernel_table;

const kernel_table *kernels_4(void);
const kernel_table *kernels_8(void);

#endif

/* All that the solver remembers from one step to the next. But for the colliders, it is flat arrays
 * without pointers, so a checkpoint is a plain copy of each. */
#ifndef RIGID_STORE_H
#define RIGID_STORE_H

#include <tenon/joint.h>

#include "../collide/parts.h"
#include "bits.h"
#include "common/io/copies.h"
#include "common/shape/collider.h"
#include "common/spatial/moving_tree.h"

/* A body's index is its id's slot plus one. The first is the static level, which stands for group 0
 * of every world. */
#define LEVEL 0u

/* How much of a body's definition lies in its shapes. */
typedef struct body_outline {
    tn_bounds bounds; /* in the body's axes, about its centre */
    float reach;      /* from the centre to the furthest point */
    float swing;      /* how far its surface can advance when it turns by a radian */
    float thickness;  /* the radius of a ball that fits into its thinnest part */
} body_outline;

/* Four cache lines. The first two are laid out in rows of four floats for the wide kernels. */
typedef struct rigid_body {
    tn_vec3 centre;  /* of mass; of its bounds if it is not dynamic */
    float rest_time; /* for which it has been slow enough to sleep */
    tn_quat rotation;
    tn_vec3 velocity;
    float max_speed;
    tn_vec3 spin; /* its angular velocity */
    float damping;

    /* The square roots of the inverse principal moments of inertia, with the middle one in y. All
     * zero when it cannot turn. */
    tn_vec3 inertia_factor;
    float inverse_mass;
    tn_quat principal; /* the axes of those, within the body's */
    union {
        struct {
            tn_vec3 force, torque; /* on a dynamic body */
        };
        tn_pose target; /* of a kinematic body's centre, while it is in store.driven */
        tn_vec3 stride; /* how far an actor has led a joint since the last step */
    };
    float gravity_scale;

    /* Its fat AABB: it has a pair with all that meets it. That of a fast body travels with it
     * during the step, so that bodies which fly side by side need no pairs. */
    tn_bounds fat_bounds;
    tn_vec3 fat_shift;
    body_outline outline;

    tn_id id; /* TN_ID_NONE in a free place */
    uint64_t category, mask;
    tn_vec3 local_centre; /* from the origin that its pose refers to */
    float friction, bounciness;
    uint32_t first_end; /* of its list of pairs */
    union {
        uint32_t leaf;  /* of an obstacle, in store.obstacles */
        uint32_t locks; /* of a dynamic body: TN_BODY_LOCKS */
    };
    uint32_t kind : 3;
    uint32_t is_axial : 1; /* it is round about its principal z axis */
    uint32_t is_one_way : 1;
    uint32_t has_surfaces : 1; /* its collider has */
    uint32_t is_moving_mesh : 1;
    uint32_t shapes : 25; /* its place in store.colliders */
} rigid_body;

#define KIND_MASK 0x7u
#define SHAPES_MASK 0x1ffffffu

_Static_assert(sizeof(rigid_body) == 256, "four cache lines");

typedef struct pair_key {
    uint32_t bodies[2]; /* the first is dynamic */
} pair_key;

enum pair_flag {
    PAIR_DEAD = 1 << 0,    /* it only waits to report the end of its touches */
    PAIR_STALE = 1 << 1,   /* it is new, or a body of it was changed other than by solving */
    PAIR_FRESH = 1 << 2,   /* it was collided in this step */
    PAIR_STATIC = 1 << 3,  /* the second body is fixed */
    PAIR_SEATED = 1 << 4,  /* it has one manifold, of two convex bodies that touch */
    PAIR_SMOOTH = 1 << 5,  /* it was cleared of seams in this step */
    PAIR_IN_LEGS = 1 << 6, /* its manifolds follow their turning already, by collide/legs.c */
};

/* Two bodies whose fat bounds meet. An "end" is a pair's index times two plus a side, and a body's
 * ends are linked in no particular order. */
typedef struct body_pair {
    /* A row of four words for the wide kernels. */
    float slack;     /* how far its bodies may yet move before it is collided again */
    float allowance; /* the slack that it had then */
    uint8_t flags;
    uint8_t manifold_count; /* of its contacts with points */
    uint8_t news;           /* within a step: a contact of it has something to report */
    uint8_t struck;         /* within a step: one of them was */
    uint32_t first_contact;

    pair_key key;
    simplex_cache features; /* the nearest ones, if both bodies are convex */
    uint32_t next[2], previous[2];
    uint32_t unused[2];
} body_pair;

enum contact_flag {
    CONTACT_TOUCHING = 1 << 0, /* as last reported */
    CONTACT_TURNED = 1 << 1,   /* its new normal is far from the one that was reported */
    CONTACT_STRUCK = 1 << 2,   /* it met fast in the last step, or is about to */
    CONTACT_DEEP = 1 << 3,     /* the first body is well inside a fixed or kinematic one */
    CONTACT_ON_FACE = 1 << 4,  /* shifted by a side: the normal is that of a face of that body */
    CONTACT_FORCED = 1 << 6,   /* an actor or a door is pushing as hard as it can */
    CONTACT_PRESSED = 1 << 7,  /* in some substep of the last step */
};

#define LINGER_SLOPS 4.0f /* how far apart a touch ends */

typedef enum contact_nearness {
    APART,
    LINGERING, /* near enough for a touch to go on, but not for one to begin */
    MEETING,
} contact_nearness;

#define MOST_CONTACTS MOST_PATCHES /* of a pair */

/* Where a pair meets in one direction, however many of their parts do. Its manifold has the same
 * place in an array of its own. Two rows for the wide kernels. */
typedef struct pair_contact {
    uint32_t next;       /* of the same pair */
    uint8_t point_count; /* 0 while it only waits to report the end of its touch */
    uint8_t nearness;
    uint8_t flags;
    uint8_t grip;       /* 0 without a load, 1 if it slips, or else 1 more than its loaded points */
    uint8_t efforts[2]; /* that its load calls for; see solve/effort.h */
    uint8_t serial;     /* below MOST_CONTACTS; no other contact of the pair has it */
    uint8_t imbalance;  /* the binary logarithm of the ratio of two dynamic bodies' masses */
    float closing;      /* the speed at which they met in this step */

    tn_vec3 reported_normal;
    float girth; /* half the least width of the thinner body */
} pair_contact;

#define NO_POINT 1e9f /* the separation of a point that a manifold does not have */

/* In the world's axes. Rows of four floats, which the wide kernels transpose. */
typedef struct contact_manifold {
    tn_vec3 normal; /* out of the second body */
    float friction;
    tn_vec3 between; /* added to a point, gives it from the second body's centre */
    float bounciness;
    patch_point points[PATCH_POINTS]; /* from the first body's centre */
    float forces[PATCH_POINTS];       /* these three are of the last substep, and start the next */
    tn_vec3 friction_force;
    float twist_torque;
    tn_quat rotations[2]; /* of the bodies, when it was made */
} contact_manifold;

/* What few steps need of a contact, in an array of its own. */
typedef struct contact_extra {
    part_origin origin;
    float rolling_torques[2];       /* about its tangents, in the last substep */
    float held_speed, held_impulse; /* of an impact that goes on into the next step, or zeros */
} contact_extra;

#define LENGTH_BITS 0x07u /* of a joint's measures */
#define TWIST_BITS 0x38u

enum joint_trait {
    JOINT_PINNED = 1 << 0, /* its two anchors are held together */
    JOINT_WINDS = 1 << 1,
    JOINT_AXLED = 1 << 2,   /* it turns about one axis at most */
    JOINT_RUNNING = 1 << 3, /* a drive of it has a speed */
    JOINT_BRAKED = 1 << 4,  /* it has friction */
    JOINT_COLLIDES = 1 << 5,
    JOINT_PASSIVE = 1 << 6, /* it has no motor and no spring */
    JOINT_UNBREAKABLE = 1 << 7,
};

/* The rows that a joint has, a bit for each measure. */
typedef struct joint_layout {
    uint8_t locks, drives, limits;
    uint8_t traits;
} joint_layout;

/* What every step needs of a joint, in rows of four for the wide kernels. Its definition has the
 * same place in an array of its own. */
typedef struct rigid_joint {
    uint32_t bodies[2];
    joint_layout layout;
    uint16_t is_used;
    uint16_t is_stressed; /* it was last solved exactly, among loops */
    struct {
        tn_vec3 position; /* its frame's */
        uint32_t next;    /* in its body's list */
    } ends[2];
    tn_vec3 force; /* as in tn_joint_load */
    float strain;  /* the greatest speed at which it was last taking an error back */
    tn_vec3 torque;
    float twist; /* with its whole turns, if it winds */
    /* Of each measure's lock or limit, and of its drive. They are the last substep's, and start the
     * next. */
    float forces[TN_JOINT_MEASURES], drive_forces[TN_JOINT_MEASURES];
} rigid_joint;

typedef struct collider_slot {
    collider *shapes; /* NULL in a free place; its mark is the place plus one */
    uint32_t users;
    uint32_t first_user; /* only while a snapshot is written */
} collider_slot;

typedef ARRAY(collider_slot) collider_slots;

typedef struct store_counts {
    uint32_t props;            /* dynamic bodies */
    uint32_t locked, surfaced; /* bodies with locks, and with surfaces */
    uint32_t moving_meshes;
    uint32_t pairs;               /* in use */
    uint32_t first_free;          /* no pair before this one is free */
    uint32_t first_free_collider; /* likewise */
} store_counts;

typedef struct rigid_store {
    ARRAY(rigid_body) bodies;
    collider_slots colliders;
    ARRAY(uint64_t) ignored; /* two bodies' indices each, in rising order */
    bits awake;              /* dynamic bodies */
    bits driven;             /* kinematic bodies with a target */
    bits searching;          /* bodies that may have pairs to find */
    bits ballasted;          /* bodies that had ballast in their last step */
    moving_tree obstacles;   /* of the bodies that are not dynamic */

    ARRAY(body_pair) pairs;
    ARRAY(pair_contact) contacts;
    ARRAY(contact_manifold) manifolds;
    ARRAY(contact_extra) extras;
    index_list spare_contacts;
    index_list table; /* pairs by their keys */
    bits used;        /* pairs */
    bits active;      /* pairs that the next step looks at */

    ARRAY(rigid_joint) joints;
    ARRAY(tn_joint) joint_definitions;
    index_list first_joints; /* by body; it may be short, where the rest have none */
    store_counts counts;
} rigid_store;

/* Every array but that of the colliders. */
#define STORE_ARRAYS(store)                                                                        \
    ARRAY_HANDLES(ARRAY_HANDLE(&(store)->bodies), ARRAY_HANDLE(&(store)->ignored),                 \
                  ARRAY_HANDLE(&(store)->awake), ARRAY_HANDLE(&(store)->driven),                   \
                  ARRAY_HANDLE(&(store)->searching), ARRAY_HANDLE(&(store)->ballasted),            \
                  ARRAY_HANDLE(&(store)->obstacles.nodes), ARRAY_HANDLE(&(store)->pairs),          \
                  ARRAY_HANDLE(&(store)->contacts), ARRAY_HANDLE(&(store)->manifolds),             \
                  ARRAY_HANDLE(&(store)->extras), ARRAY_HANDLE(&(store)->spare_contacts),          \
                  ARRAY_HANDLE(&(store)->table), ARRAY_HANDLE(&(store)->used),                     \
                  ARRAY_HANDLE(&(store)->active), ARRAY_HANDLE(&(store)->joints),                  \
                  ARRAY_HANDLE(&(store)->joint_definitions), ARRAY_HANDLE(&(store)->first_joints))

/* A store with the level in it and nothing else. Release it after a failure too. */
bool store_begin(const tn_host *host, rigid_store *store);
void store_release(shape_library *library, rigid_store *store);

/* Makes room for bodies with indices below `count`. */
bool store_reserve_bodies(const tn_host *host, rigid_store *store, uint32_t count);

static inline uint32_t body_index(tn_id id)
{
    return tn_id_slot(id) + 1;
}

static inline uint32_t locks_of(const rigid_body *body)
{
    return body->kind == TN_BODY_DYNAMIC ? body->locks : 0;
}

/* As a body comes, by 1, or goes, by -1. */
static inline void count_traits(store_counts *counts, const rigid_body *body, int change)
{
    counts->locked += locks_of(body) ? (uint32_t)change : 0;
    counts->moving_meshes += body->is_moving_mesh ? (uint32_t)change : 0;
    counts->surfaced += body->has_surfaces ? (uint32_t)change : 0;
}

static inline float manifold_load(const contact_manifold *manifold)
{
    const float *forces = manifold->forces;
    return forces[0] + forces[1] + forces[2] + forces[3];
}

static inline float manifold_nearest(const contact_manifold *manifold)
{
    const patch_point *points = manifold->points;
    return tn_min(tn_min(points[0].separation, points[1].separation),
                  tn_min(points[2].separation, points[3].separation));
}

#endif

/* The solver's data, which its files share. */
#ifndef BODY_WORLD_H
#define BODY_WORLD_H

#include <tenon/solver_contacts.h>

#include "common/collision/placed_world.h"
#include "grid.h"

/* Ends a list that is linked by index. */
#define NO_INDEX UINT32_MAX

enum form {
    FORM_BOX, /* upright */
    FORM_SPHERE,
    FORM_OTHER, /* never dynamic: tilted, convex, of several shapes, or a world's group */
};

enum progress {
    WAITING,
    MOVING,
    MOVED,
};

/* The steps in which a dynamic body did more than rest on what it met. */
enum {
    JOLTED_NOW = 1,
    JOLTED_BEFORE = 2,
};

/* What every step reads. */
typedef struct body {
    tn_id id; /* TN_ID_NONE while the slot is free */
    uint8_t kind;
    uint8_t form;
    uint8_t progress; /* in this step */
    uint8_t shoves;   /* how often it has been set going again after its turn */
    bool travels;     /* it is kinematic, and has a target for this step */
    bool grounded;    /* after the last step */
    bool unsettled;   /* it may be inside the level */
    bool ignores;     /* it may be in an ignored pair */
    uint8_t locks;    /* TN_BODY_LOCK_X, Y and Z; only of a dynamic body */
    bool one_way;
    uint8_t jolts;  /* JOLTED_NOW and JOLTED_BEFORE */
    tn_vec3 centre; /* of its bounds */
    tn_vec3 half;
    /* A rider's includes its carrier's upward speed, which is `lift`, but not its sideways one. */
    tn_vec3 velocity;
    tn_vec3 force;
    tn_vec3 carried; /* how far, in this step */
    tn_vec3 spent;   /* the part of its velocity by which it has already moved in this step */
    float lift;
    float calm;      /* seconds near its anchor; see lodging.h */
    float time_left; /* as a share of this step */
    float inverse_mass;
    float bounciness, ground_drag, damping, gravity_scale, max_speed;
    uint32_t first_touch; /* in this step */
    uint32_t last_touch;  /* the first of the last step's */
    tn_id carrier;        /* the kinematic body under it, or under its stack */
    tn_vec3 offset;       /* of a dynamic body's centre from its position */
} body;

/* A shape, and for a convex one the points from which its hull was wrapped. */
typedef struct part {
    tn_shape shape;
    tn_surface surface;
    tn_convex *hull;
    tn_vec3 *points;
    uint32_t point_count;
} part;

/* What few steps read. */
typedef struct outline {
    part *parts;
    uint64_t parts_hash; /* by which a checkpoint knows equal parts; 0 without any */
    uint32_t part_count;
    tn_vec3 anchor;
    tn_vec3 remainder; /* see far.h */
    tn_vec3 burden;    /* see forces.h */
    uint64_t category, mask;
} outline;

/* Of a body that is not dynamic. */
typedef struct placement {
    tn_pose pose;
    tn_pose other; /* while it travels: its target before the step, and its start during it */
    tn_bounds way; /* around both, during the step */
} placement;

enum {
    MOST_NEIGHBOURS = 31
};

/* See neighbours.h. Its claim is in the grid. */
typedef struct neighbourhood {
    uint8_t count;
    bool crowded; /* they did not all fit, so the grid must be asked */
    bool clear_of_level;
    uint32_t slots[MOST_NEIGHBOURS];
} neighbourhood;

/* A line along which a body's centre is over a flat floor and clear of the rest of the level. */
typedef struct runway {
    tn_vec3 start;
    tn_vec3 direction;
    float length;
    bool laid;
} runway;

/* A dynamic body in contact with another body or with one surface of the level. */
typedef struct touch {
    tn_id ids[2];
    tn_vec3 normal;   /* out of the second */
    tn_vec3 reported; /* the normal as the scene last heard it */
    tn_vec3 impulse;  /* on the first, in this step */
    uint32_t part;
    uint32_t next[2]; /* in the list of each side that is dynamic */
    bool pressed;     /* there is no gap */
    bool braced[2];   /* that side leans on something that cannot give way */
    bool struck;      /* in this step */
    bool ended;
} touch;

typedef struct id_pair {
    tn_id first, second;
} id_pair;

typedef ARRAY(placed_world) world_list;

/* checkpoint.c names every field that one step hands to the next. */
typedef struct body_world {
    const tn_host *host;
    const world_list *levels;
    uint64_t edition; /* rises whenever any body gains or loses parts */
    float skin;       /* overlaps up to this deep count as touching */
    float dt;
    tn_vec3 gravity;
    tn_vec3 up;
    bool has_riders;   /* may be true when there are none */
    bool has_surfaces; /* of bodies; likewise */
    bool has_far;      /* claims; likewise */
    bool has_burdens;
    bool may_have_heap; /* a claim has met very many since the last step */
    bool out_of_memory;
    const tn_surface *const *level_surfaces; /* the step's */

    /* By slot. Only `bodies` keeps its count. */
    ARRAY(body) bodies;
    ARRAY(outline) outlines;
    ARRAY(placement) placements;
    ARRAY(neighbourhood) neighbourhoods;
    ARRAY(runway) runways;
    grid claims;
    ARRAY(touch) touches; /* oldest first */
    ARRAY(id_pair) ignored;

    /* Each has room for every slot. */
    ARRAY(uint32_t) travellers; /* kinematic bodies with a target */
    ARRAY(uint32_t) found;
    ARRAY(uint32_t) turns;
    ARRAY(uint32_t) movers; /* those that slid in this step, as they finished */
    ARRAY(tn_motion) motions;
    ARRAY(tn_touch) changes;
    ARRAY(tn_touch_detail) impacts; /* for the changes, and when the step ends for the hits too */
    ARRAY(tn_touch_detail) hits;    /* within touches that already stood */
} body_world;

/* NULL for a stale id and for TN_ID_WORLD. */
static inline body *find_body(const body_world *world, tn_id id)
{
    const uint32_t slot = tn_id_slot(id);
    return id && slot < world->bodies.count && world->bodies.items[slot].id == id
               ? &world->bodies.items[slot]
               : NULL;
}

/* NULL stands for the level, here and in every file. */
static inline bool is_dynamic(const body *item)
{
    return item && item->kind == TN_BODY_DYNAMIC;
}

static inline outline *outline_of(const body_world *world, const body *item)
{
    return &world->outlines.items[tn_id_slot(item->id)];
}

static inline placement *placement_of(const body_world *world, const body *item)
{
    return &world->placements.items[tn_id_slot(item->id)];
}

static inline tn_bounds bounds_of(const body *item)
{
    return tn_bounds_around(item->centre, item->half);
}

/* The part of a vector along the axes on which the body may move. */
static inline tn_vec3 unlocked(const body *item, tn_vec3 v)
{
    return !item->locks ? v
                        : tn_vec(item->locks & TN_BODY_LOCK_X ? 0 : v.x,
                                 item->locks & TN_BODY_LOCK_Y ? 0 : v.y,
                                 item->locks & TN_BODY_LOCK_Z ? 0 : v.z);
}

/* A surface's normal as the body feels it. Sliding along that breaks no lock. */
static inline tn_vec3 felt_normal(const body *item, tn_vec3 normal)
{
    return item->locks ? tn_normalize(unlocked(item, normal)) : normal;
}

static inline tn_vec3 sideways(const body_world *world, tn_vec3 v)
{
    return tn_add_scaled(v, world->up, -tn_dot(v, world->up));
}

static inline tn_vec3 acceleration_of(const body_world *world, const body *item)
{
    return unlocked(item, tn_add_scaled(tn_scale(world->gravity, item->gravity_scale), item->force,
                                        item->inverse_mass));
}

/* How far the part of a kinematic body that began this step at a point goes in it. */
static inline tn_vec3 travel_at(const body_world *world, const body *item, tn_vec3 point)
{
    if (!item->travels) {
        return tn_vec(0, 0, 0);
    }
    const placement *place = placement_of(world, item);
    if (tn_quat_equal(place->pose.rotation, place->other.rotation)) {
        return tn_sub(place->pose.position, place->other.position);
    }
    return tn_sub(tn_pose_apply(place->pose, tn_pose_unapply(place->other, point)), point);
}

#endif

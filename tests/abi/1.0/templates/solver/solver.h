/* A solver for boxes and spheres that slide, stack and bounce but never turn. Any other shape, and
 * a box that is turned, collides as its upright bounds. It tests every pair of bodies, which is
 * fine for hundreds. It saves no state of its own, so the scene restores it by adding the bodies
 * again. */
#ifndef SOLVER_H
#define SOLVER_H

#include <tenon/host.h>
#include <tenon/solver.h>

/* Bodies this near touch, and an overlap this shallow is left alone. */
#define SLOP_METRES 0.002f

typedef struct settings {
    int32_t iterations;
} settings;

/* An array that grows with the host's memory and never shrinks, so a steady step takes none. */
typedef struct list {
    void *items;
    uint32_t count, capacity;
} list;

typedef struct part {
    tn_shape shape;
    tn_bounds bounds; /* in the shape's own frame */
} part;

typedef struct body {
    tn_id id;      /* TN_ID_NONE in a free slot */
    tn_body given; /* with the present pose and velocity; its shapes are in `parts` */
    part *parts;
    float inverse_mass; /* 0 unless it is dynamic */
    tn_vec3 force;
    tn_pose target;
} body;

typedef struct pair {
    tn_id a, b;
} pair;

/* A dynamic body `a` that is near something, for the length of one step. */
typedef struct contact {
    body *a, *b;
    tn_touch touch;
    float depth, friction;
    float least_speed; /* at which the two must part; negative while there is a gap to close */
    float push;        /* the impulses so far, along the normal and across it */
    tn_vec3 grip;
} contact;

typedef struct solver {
    tn_solver table;
    const tn_host *host;
    const settings *tuning;
    body level;    /* stands for every world in a contact */
    list worlds;   /* of const tn_world * */
    list bodies;   /* of body, by the slot of its id */
    list ignored;  /* of pair */
    list contacts; /* of contact */
    list touching; /* of tn_touch, as last reported */
    list motions;  /* of tn_motion, for the report */
    list changes;  /* of tn_touch, for the report */
} solver;

/* bodies.c */
tn_status list_reserve(const solver *self, list *array, uint32_t capacity, size_t item_size,
                       tn_error *error);
tn_solver solver_table(solver *self);
int are_ignored(const solver *self, tn_id a, tn_id b);

/* contacts.c */
tn_status find_contacts(solver *self, float dt, tn_error *error);

/* touches.c; `touching` and `changes` must have room for all old and new touches. */
void report_touches(solver *self);

/* step.c */
tn_status solver_step(const tn_solver *table, const tn_step_request *request,
                      tn_step_report *report, tn_error *error);

#endif

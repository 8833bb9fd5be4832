/* Stands in for the scene: gives a solver complete bodies, steps it, holds every report to the
 * contract and remembers what it said. All that goes in and out here is in metres, whatever the
 * simulation's unit. */
#ifndef VALIDATE_YARD_H
#define VALIDATE_YARD_H

#include <tenon/solver.h>

#include "../rig.h"
#include "../room.h"

#define GRAVITY 10.0f
#define MOST_SHAPES 4u
#define MOST_PROPS 32u
#define MOST_TOUCHES 1024u

/* How far from exact a resting body may lie, in metres. Engines keep up to 2 cm of slop. */
#define SLOP 0.03f

/* A body to be, with its shapes. A convex one is the box of its `half`, and a mesh is that box as a
 * tray: open at the top, and facing inward. */
typedef struct design {
    tn_body body;
    tn_shape shapes[MOST_SHAPES];
    bool has_surfaces;
    tn_surface surfaces[MOST_SHAPES];
} design;

/* A body, as the solver last reported it. */
typedef struct prop {
    tn_id id;
    bool live, dynamic, asleep;
    bool reported; /* in the last step */
    tn_vec3 position, velocity, spin;
    tn_quat rotation;
} prop;

typedef struct touch_list {
    uint32_t count;
    tn_touch items[MOST_TOUCHES];
} touch_list;

enum yard_material {
    YARD_PLASTER,
    YARD_ICE,
    YARD_MATERIALS
};

typedef struct yard {
    rig *on;
    const tn_solver *solver;
    float metre;
    room level;
    tn_height_field field;               /* for a check to add to the level */
    tn_step_request step;                /* a check may change it; sleep is off to begin with */
    tn_surface surfaces[YARD_MATERIALS]; /* on ice, in native length; unset to begin with */
    const tn_surface *world_surfaces;
    prop props[MOST_PROPS];
    uint32_t joint_count; /* ever added */
    touch_list touching;  /* begun and not ended */
    touch_list changes;   /* in the last step */
} yard;

void yard_open(rig *on);
void yard_close(rig *on);

/* The yard with gravity and the room, or with neither. */
yard *yard_on_ground(rig *on);
yard *yard_in_space(rig *on);
/* On ground whose floor, triangles and deck have a second material on top. */
yard *yard_on_ice(rig *on);
void yard_remove_world(yard *in);

/* A solver whose bodies have a ground drag by default uses that in place of friction. */
bool yard_drags(const yard *in);

/* 10 kg, with a friction of 0.5 and no bounce. */
design design_of(uint32_t kind, tn_shape shape, float x, float y, float z);
design crate_at(float x, float y, float z);                 /* a dynamic cube of 1 m */
design ball_at(float x, float y, float z);                  /* a dynamic sphere, 1 m across */
design slab_at(uint32_t kind, float x, float y, float top); /* 4 m square and 0.4 m thick */

/* A shape's surface, unset until a check fills it in. */
tn_surface *design_surface(design *plan, uint32_t shape);

/* Adds the body or redefines it, without the yard's keeping track. */
void yard_hand_over(const yard *in, tn_id id, design plan, bool is_new);

/* A prop takes the first free slot, with a new generation. */
prop *yard_add(yard *in, design plan);
void yard_redefine(yard *in, prop *body, design plan);
void yard_remove(yard *in, prop *body);
void yard_place(yard *in, prop *body, tn_vec3 position);
void yard_set_target(yard *in, prop *body, tn_vec3 position);
void yard_set_velocity(yard *in, prop *body, tn_vec3 velocity, tn_vec3 spin);
void yard_add_force(yard *in, prop *body, tn_vec3 force, tn_vec3 torque);
void yard_ignore(yard *in, const prop *a, const prop *b, bool ignored);

/* The solver's own report, unchecked and in native length. */
tn_step_report yard_step_unchecked(const yard *in);
void yard_step(yard *in, uint32_t count);

/* Between the two in either order, with the normal out of `b`; TN_ID_WORLD may be `b`. */
bool yard_touching(const yard *in, tn_id a, tn_id b);
bool yard_find_change(const yard *in, tn_id a, tn_id b, uint32_t change, tn_touch *found);

void require_at_rest(const prop *body, tn_vec3 position);

extern const suite flight_suite, contact_suite, driving_suite, touch_suite, sleep_suite;
extern const suite surface_suite, restraint_suite, impact_suite, landscape_suite, origin_suite;
extern const suite joint_suite, joint_capability_suite;

#endif

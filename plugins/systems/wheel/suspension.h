/* One wheel for one tick: a sphere that slides down an axis until it meets the ground, and the
 * spring that this leaves compressed. The steps are those of Mario Kart Wii, as its community has
 * described them. */
#ifndef WHEEL_SUSPENSION_H
#define WHEEL_SUSPENSION_H

#include <stdbool.h>

#include "design.h"

/* The cosine of the steepest thing that a wheel climbs. Steeper ones are left to the chassis. */
#define STEEPEST_GROUND 0.3f

/* What the wheels of one vehicle share. */
typedef struct suspension_tick {
    const tn_world *world;
    const tn_id *litter; /* props that are too slight to stand on */
    uint32_t litter_count;
    tn_pose pose;    /* of the chassis */
    tn_vec3 upright; /* its z, with a bike's lean taken out */
    float lean;      /* the sine of that lean */
    float extension_speed;
    float dt, metre;
    bool just_placed; /* so that a wheel has no earlier place to have moved from */
} suspension_tick;

/* Each stage's result, in the world's frame. */
typedef struct suspension {
    tn_vec3 top, axis;
    tn_vec3 hitbox;    /* its centre, where it looked for the ground */
    tn_vec3 retracted; /* where that is at the top of the travel */
    tn_vec3 push_out;  /* that freed it */
    float room;        /* the extension that the ground leaves; negative when bottomed out */
    float extension;   /* within the travel */
    float rate;        /* of compression */
    float lift;        /* the acceleration that it gives the vehicle, along the ground's normal */
    tn_contact ground; /* its object is TN_ID_NONE in the air */
} suspension;

suspension suspend_wheel(const suspension_tick *tick, const mount *wheel, float last_extension);

/* The rules by which it finds the ground, for those who look further ahead. */
tn_trace_hit trace_ground(const suspension_tick *tick, tn_hull hull, tn_vec3 from, tn_vec3 to);
bool can_stand_on(const suspension_tick *tick, tn_vec3 axis, tn_vec3 normal, uint32_t contents);

#endif

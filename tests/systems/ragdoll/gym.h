/* A floor at z = 0 with a ragdoll named "bob", and what the tests measure of it. */
#ifndef RAGDOLL_GYM_H
#define RAGDOLL_GYM_H

#include <tenon/joints.h>
#include <tenon/ragdolls.h>

#include "support/stage.h"
#include "support/testing.h"

#define GYM                                                                                        \
    "[modules]\nworld = boxes\nmover = source\nsolver = rigid-prop\nsystems = ragdoll, script\n"   \
    "[block floor]\nmin = -90 -90 -1 m\nmax = 90 90 0 m\n"
#define GRAVITY "[scene]\ngravity = 0 0 -9.81 m/s2\n"
#define DEGREE TN_RADIANS_PER_DEGREE

typedef struct gym {
    stage on;
    const tn_ragdolls *ragdolls;
    const tn_joints *joints;
    float metre;
    tn_id bob; /* or TN_ID_NONE */
} gym;

static const char *const units[] = {"metre", "inch"};

static inline gym gym_open(const char *unit, const char *more)
{
    gym in = {.on = stage_open("[simulation]\nunits = %s\nrate = 60\n" GYM "%s", unit, more)};
    in.ragdolls = sim_table(in.on.sim, TN_RAGDOLLS);
    in.joints = sim_table(in.on.sim, TN_JOINTS);
    in.metre = in.on.sim->host->metre;
    in.bob = in.on.bodies->find(in.on.bodies, "bob.pelvis");
    return in;
}

typedef struct figure {
    tn_id bodies[TN_PERSON_BONES];
    tn_pose poses[TN_PERSON_BONES];
} figure;

static inline figure figure_of(const gym *in, tn_id id)
{
    figure seen;
    assert_int_equal(in->ragdolls->read(in->ragdolls, id, seen.bodies, seen.poses, TN_PERSON_BONES),
                     TN_PERSON_BONES);
    return seen;
}

static inline tn_bounds bounds_of(const gym *in, tn_id id)
{
    const figure seen = figure_of(in, id);
    tn_bounds whole = tn_body_read(in->on.bodies, id).bounds;
    for (uint32_t i = 1; i < TN_PERSON_BONES; i++) {
        whole = tn_bounds_merge(whole, tn_body_read(in->on.bodies, seen.bodies[i]).bounds);
    }
    return whole;
}

#endif

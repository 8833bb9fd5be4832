/* Gives a solver joints as the scene would. As in the yard, all here is in metres. */
#ifndef VALIDATE_JOINING_H
#define VALIDATE_JOINING_H

#include <tenon/solver_joints.h>

#include "yard.h"

/* Those of crate_at. */
#define CRATE_MASS 10.0f
#define CRATE_INERTIA (CRATE_MASS / 6)
#define CRATE_WEIGHT (CRATE_MASS * GRAVITY)

/* How far a lock or a limit may give, in metres or in radians. */
#define GIVE 0.02f

typedef struct joining {
    tn_id id;
    const prop *bodies[2]; /* NULL for the world */
    tn_pose frames[2];
} joining;

/* Requires it to be complete. */
const tn_solver_joints *joints_of(const yard *in);

/* The joint's x lies along the world's z. A distance joint ends at the second body's origin. */
joining yard_join(yard *in, tn_joint joint, const prop *a, const prop *b, tn_vec3 anchor);
void yard_rejoin(const yard *in, const joining *made, tn_joint joint);
void yard_unjoin(const yard *in, const joining *made);
tn_joint_load yard_load(const yard *in, const joining *made);

/* Steps with a force and a torque on the body. Returns how far it turned about z, in radians. */
float yard_push(yard *in, prop *body, tn_vec3 force, tn_vec3 torque, uint32_t steps);

static inline tn_joint with_limit(tn_joint joint, uint32_t measure, float least, float most)
{
    joint.limits[measure] = tn_limit_between(least, most);
    return joint;
}

static inline tn_joint with_drive(tn_joint joint, uint32_t measure, tn_joint_drive drive)
{
    joint.drives[measure] = drive;
    return joint;
}

#endif

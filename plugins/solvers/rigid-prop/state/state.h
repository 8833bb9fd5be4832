/* Saving and restoring. Both kinds of chunk begin with the hashes of the worlds, in order. */
#ifndef RIGID_STATE_H
#define RIGID_STATE_H

#include "../rigid.h"
#include "common/io/bytes.h"

#define STATE_VERSION 2u

/* state.c */
tn_state rigid_state(rigid_solver *rigid);

/* A snapshot has the bodies, the pairs of them that ignore each other, and then the caches: fat
 * bounds and pairs. Trees, lists and tables are rebuilt, since no result depends on their order. */
void snapshot_write(rigid_solver *rigid, const tn_sink *sink);

/* Into a store that has just begun. TN_BAD_INPUT and TN_NO_MEMORY come without a message. */
tn_status snapshot_read(rigid_solver *rigid, byte_reader *reader, rigid_store *store);

/* joints.c: the end of a snapshot. Reading returns false when memory runs out. */
void joints_write(const rigid_store *store, const tn_sink *sink);
bool joints_read(const tn_host *host, byte_reader *reader, rigid_store *store);

enum body_flag {
    BODY_AWAKE = 1 << 0,
    BODY_DRIVEN = 1 << 1, /* the others are TN_BODY_LOCKS and TN_BODY_ONE_WAY */
};

/* Where the plain numbers of a record are, in the order of the file. */
typedef struct float_run {
    size_t offset;
    size_t bytes;
} float_run;

#define FLOATS(type, field)                                                                        \
    {                                                                                              \
        offsetof(type, field), sizeof(((type *)0)->field)                                          \
    }

static const float_run body_floats[] = {
    FLOATS(rigid_body, centre),         FLOATS(rigid_body, rotation),
    FLOATS(rigid_body, velocity),       FLOATS(rigid_body, spin),
    FLOATS(rigid_body, local_centre),   FLOATS(rigid_body, inverse_mass),
    FLOATS(rigid_body, inertia_factor), FLOATS(rigid_body, principal),
    FLOATS(rigid_body, damping),        FLOATS(rigid_body, gravity_scale),
    FLOATS(rigid_body, max_speed),      FLOATS(rigid_body, rest_time),
    FLOATS(rigid_body, friction),       FLOATS(rigid_body, bounciness),
};

static const float_run manifold_floats[] = {
    FLOATS(contact_manifold, normal),         FLOATS(contact_manifold, friction),
    FLOATS(contact_manifold, between),        FLOATS(contact_manifold, bounciness),
    FLOATS(contact_manifold, points),         FLOATS(contact_manifold, forces),
    FLOATS(contact_manifold, friction_force), FLOATS(contact_manifold, twist_torque),
    FLOATS(contact_manifold, rotations),
};

#endif

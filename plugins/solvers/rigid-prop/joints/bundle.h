/* Joints in lanes. A joint is a few rows, each a Jacobian with an impulse.
 *
 * The rows of its locks are solved together, by their Cholesky factor. Each limit and drive is then
 * a freedom: a row with the locks projected out of it, so that it feels the mass which the locks
 * give it, such as a door's about its hinge, and leaves them as they are. One sweep therefore
 * solves a joint on its own exactly. */
#ifndef RIGID_JOINT_BUNDLE_H
#define RIGID_JOINT_BUNDLE_H

#include "../lanes/rotations.h"
#include "../solve/constraint.h"
#include "common/math/joint_measures.h"

#define NO_BOUND 1e15f /* stands for infinity, which would make NaN of a lane without mass */

/* What an impulse does to the second body, and takes from the first. */
typedef struct joint_jacobian {
    wide3 linear, a, b;
} joint_jacobian;

/* A ball's lock ends after two of `coupling`. A large net is bound by memory, not by arithmetic. */
typedef struct joint_row {
    angular_jacobian angular;
    wide impulse;
    wide total; /* of the substeps before this one */
    wide mass;  /* a lock's is its pivot's reciprocal */
    wide low;   /* the least speed that it allows; a lock allows no other */
    /* A lock's row of the factor. For a freedom, how much of each lock is projected out. */
    wide coupling[TN_JOINT_MEASURES];
    wide3 linear;
    wide3 axis; /* of an angle, in space */
    wide_mask is_used;
    wide value; /* at which a lock holds its measure */
} joint_row;

typedef struct joint_freedom {
    joint_row row;
    joint_jacobian projected;
    wide high;
    wide give;  /* a spring's speed for each unit of impulse; 0 where it is rigid */
    wide share; /* as in contact_softness */
    wide most;  /* impulse */
    wide_mask kind;
    wide least_position, most_position; /* for a drive, those of a hard limit */
    wide target, speed, stiffness, damping;
} joint_freedom;

/* Its locks follow it, and then its freedoms. */
typedef struct joint_bundle {
    /* These are in space, as the step begins. */
    wide3 arms[2];
    wide3 apart;       /* the second centre from the first */
    wide inverse_mass; /* of both */
    /* A substep begins by repeating the last one's impulses. This makes them those of the rows as
     * they have turned since. A bare ball ends after the first. */
    angular_jacobian pending;
    wide3 pending_linear;
    wide4 frames[2];
    wide_mask is_pinned, winds;
    wide_mask distance_axes, swing_axes;
    wide twist;
    /* The impulses of a force and of a torque that break it, even in one substep. It gives way to
     * more, so that what breaks it carries on. */
    wide breaking[2];
} joint_bundle;

_Static_assert(sizeof(joint_bundle) == JOINT_FLOATS * sizeof(wide) &&
                   offsetof(joint_bundle, pending_linear) == BARE_BALL_FLOATS * sizeof(wide) &&
                   sizeof(joint_row) == LOCK_FLOATS * sizeof(wide) &&
                   offsetof(joint_row, coupling[2]) == BALL_LOCK_FLOATS * sizeof(wide) &&
                   sizeof(joint_freedom) == FREEDOM_FLOATS * sizeof(wide),
               "the plan leaves room for them");

/* One bundle's share of a batch. Its freedoms are its drives and then its limits, by measure. */
typedef struct joint_strip {
    const joint_batch *batch;
    uint32_t lane; /* its first */
    bool is_ball, is_bare;
    uint32_t lock_count, drive_count, freedom_count;
    joint_bundle *bundle;
    wide *locks;
    joint_freedom *freedoms;
} joint_strip;

/* Where `is_ball` and `is_bare` are constants, the compiler drops what such joints do not need. */
INLINE joint_strip joint_strip_at(const workspace *work, uint32_t bundle, bool is_ball,
                                  bool is_bare)
{
    const joint_batch *batch = &work->joint_batches[bundle / BUNDLES_PER_BATCH];
    const uint32_t lane = bundle % BUNDLES_PER_BATCH * LANES;
    const uint32_t lock_count = is_ball ? 3 : batch->lock_count;
    wide *start = (wide *)(work->joints + (size_t)batch->offset * BATCH_LANES +
                           (size_t)lane * floats_of(batch));
    wide *locks = start + (is_bare ? BARE_BALL_FLOATS : JOINT_FLOATS);
    wide *freedoms = locks + (size_t)lock_count * (is_ball ? BALL_LOCK_FLOATS : LOCK_FLOATS);
    return (joint_strip){batch,
                         lane,
                         is_ball,
                         is_bare,
                         lock_count,
                         is_bare ? 0 : batch->drive_count,
                         is_bare ? 0 : batch->freedom_count,
                         (joint_bundle *)start,
                         locks,
                         (joint_freedom *)freedoms};
}

/* Runs `work_on(work, strip)` for each bundle in a span of batches that has any joint. */
#define FOR_EACH_JOINT_STRIP(work, span, work_on)                                                  \
    for (uint32_t i = (span).first * BUNDLES_PER_BATCH;                                            \
         i < ((span).first + (span).count) * BUNDLES_PER_BATCH; i++) {                             \
        const joint_batch *each = &(work)->joint_batches[i / BUNDLES_PER_BATCH];                   \
        if (each->joints[(size_t)i % BUNDLES_PER_BATCH * LANES] == NONE) {                         \
            continue;                                                                              \
        }                                                                                          \
        if (!each->is_ball) {                                                                      \
            work_on(work, joint_strip_at(work, i, false, false));                                  \
        } else if (each->freedom_count > 0) {                                                      \
            work_on(work, joint_strip_at(work, i, true, false));                                   \
        } else {                                                                                   \
            work_on(work, joint_strip_at(work, i, true, true));                                    \
        }                                                                                          \
    }

INLINE joint_row *lock_at(joint_strip strip, uint32_t index)
{
    return (joint_row *)(strip.locks +
                         (size_t)index * (strip.is_ball ? BALL_LOCK_FLOATS : LOCK_FLOATS));
}

INLINE wide3 unit3(uint32_t axis)
{
    return splat3(tn_vec(axis == 0 ? 1.0f : 0, axis == 1 ? 1.0f : 0, axis == 2 ? 1.0f : 0));
}

INLINE joint_jacobian jacobian_of(const joint_row *row)
{
    return (joint_jacobian){row->linear, row->angular.a, row->angular.b};
}

INLINE joint_jacobian lock_jacobian(joint_strip strip, uint32_t index)
{
    const joint_row *row = lock_at(strip, index);
    return strip.is_ball ? (joint_jacobian){unit3(index), row->angular.a, row->angular.b}
                         : jacobian_of(row);
}

INLINE lane_places joint_places(void *records, size_t size, joint_strip strip, int side)
{
    return lanes_in(records, size, strip.batch->rows[side] + strip.lane);
}

/* The locks count first. */
INLINE joint_row *row_at(joint_strip strip, uint32_t index)
{
    return index < strip.lock_count ? lock_at(strip, index)
                                    : &strip.freedoms[index - strip.lock_count].row;
}

INLINE void add_jacobian(joint_jacobian *sum, joint_jacobian part, wide factor)
{
    sum->linear = add3(sum->linear, scale3(part.linear, factor));
    sum->a = add3(sum->a, scale3(part.a, factor));
    sum->b = add3(sum->b, scale3(part.b, factor));
}

INLINE wide speed_of(joint_jacobian jacobian, const wide_bodies *bodies)
{
    return dot3(jacobian.linear, sub3(bodies->linear[1].xyz, bodies->linear[0].xyz)) +
           (dot3(jacobian.b, bodies->angular[1]) - dot3(jacobian.a, bodies->angular[0]));
}

/* Of the substep that has ended. */
INLINE void tally_rows(joint_strip strip)
{
#pragma GCC unroll 3
    for (uint32_t i = 0; i < strip.lock_count; i++) {
        lock_at(strip, i)->total += lock_at(strip, i)->impulse;
    }
    for (uint32_t i = 0; i < strip.freedom_count; i++) {
        strip.freedoms[i].row.total += strip.freedoms[i].row.impulse;
    }
}

/* Solves the locks' equations in place. */
INLINE void solve_locks(joint_strip strip, wide *values)
{
    const uint32_t count = strip.lock_count;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            values[i] -= lock_at(strip, i)->coupling[j] * values[j];
        }
    }
#pragma GCC unroll 3
    for (uint32_t i = count; i-- > 0;) {
        values[i] *= lock_at(strip, i)->mass;
        for (uint32_t j = i + 1; j < count; j++) {
            values[i] -= lock_at(strip, j)->coupling[i] * values[j];
        }
    }
}

kernel WIDE(prepare_joints), WIDE(keep_joints), WIDE(turn_rows), WIDE(linearise_joints);
kernel WIDE(warm_start_joints), WIDE(biased_joints), WIDE(relax_joints);
kernel WIDE(begin_assemblies), WIDE(warm_start_assemblies), WIDE(biased_assemblies),
    WIDE(relax_assemblies);

#endif

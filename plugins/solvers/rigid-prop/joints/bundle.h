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

#define NO_BOUND 1e15f /* stands for infinity, which would make NaN of a lane without mass */

/* What an impulse does to the second body, and takes from the first. */
typedef struct joint_jacobian {
    wide3 linear, a, b;
} joint_jacobian;

typedef struct joint_row {
    joint_jacobian jacobian;
    wide impulse;
    wide total; /* of all substeps */
    wide mass;  /* a lock's is its pivot's reciprocal */
    wide low;   /* the least speed that it allows; a lock allows no other */
    wide_mask is_used;
    wide value; /* at which a lock holds its measure */
    /* A lock's row of the factor. For a freedom, how much of each lock is projected out. */
    wide coupling[TN_JOINT_MEASURES];
    wide3 axis; /* of an angle, in space */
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

typedef struct joint_bundle {
    /* These are in space, as the step begins. */
    wide3 arms[2];
    wide3 apart; /* the second centre from the first */
    wide3 columns[2][3];
    wide inverse_mass; /* of both */
    /* A substep begins by repeating the last one's impulses. This makes them those of the rows as
     * they have turned since. */
    joint_jacobian pending;
    wide4 frames[2];
    wide_mask is_pinned, winds;
    wide_mask distance_axes, swing_axes;
    wide twist;
    joint_row locks[];
} joint_bundle;

_Static_assert(sizeof(joint_bundle) == JOINT_FLOATS * sizeof(wide) &&
                   sizeof(joint_row) == LOCK_FLOATS * sizeof(wide) &&
                   sizeof(joint_freedom) == FREEDOM_FLOATS * sizeof(wide),
               "the plan leaves room for them");

/* One bundle's share of a batch. Its freedoms are its drives and then its limits, by measure. */
typedef struct joint_strip {
    const joint_batch *batch;
    uint32_t lane; /* its first */
    uint32_t lock_count, drive_count, freedom_count;
    joint_bundle *bundle;
    joint_freedom *freedoms;
} joint_strip;

INLINE joint_strip joint_strip_at(const workspace *work, uint32_t bundle)
{
    const joint_batch *batch = &work->joint_batches[bundle / BUNDLES_PER_BATCH];
    const uint32_t lane = bundle % BUNDLES_PER_BATCH * LANES;
    const uint32_t locks = batch->lock_count, freedoms = batch->freedom_count;
    const size_t floats = JOINT_FLOATS + locks * LOCK_FLOATS + freedoms * FREEDOM_FLOATS;
    joint_bundle *start =
        (joint_bundle *)(work->joints + (size_t)batch->offset * BATCH_LANES + lane * floats);
    return (joint_strip){batch,
                         lane,
                         locks,
                         batch->drive_count,
                         freedoms,
                         start,
                         (joint_freedom *)(start->locks + locks)};
}

/* Runs `work_on(work, strip, is_ball)` for each bundle in a span of batches that has any joint.
 * `is_ball` is a constant, and means that its only locks hold two points together. */
#define FOR_EACH_JOINT_STRIP(work, span, work_on)                                                  \
    for (uint32_t i = (span).first * BUNDLES_PER_BATCH;                                            \
         i < ((span).first + (span).count) * BUNDLES_PER_BATCH; i++) {                             \
        joint_strip each = joint_strip_at(work, i);                                                \
        if (each.batch->joints[each.lane] == NONE) {                                               \
            continue;                                                                              \
        }                                                                                          \
        if (each.lock_count == 3 && each.batch->layout.traits & JOINT_PINNED) {                    \
            each.lock_count = 3;                                                                   \
            work_on(work, each, true);                                                             \
        } else {                                                                                   \
            work_on(work, each, false);                                                            \
        }                                                                                          \
    }

INLINE lane_places joint_places(void *records, size_t size, joint_strip strip, int side)
{
    return lanes_in(records, size, strip.batch->rows[side] + strip.lane);
}

/* The locks count first. */
INLINE joint_row *row_at(joint_strip strip, uint32_t index)
{
    return index < strip.lock_count ? &strip.bundle->locks[index]
                                    : &strip.freedoms[index - strip.lock_count].row;
}

INLINE bool is_angle(uint32_t measure)
{
    return (1u << measure) & (TWIST_BITS | 1u << TN_JOINT_SWING);
}

INLINE void add_jacobian(joint_jacobian *sum, const joint_jacobian *part, wide factor)
{
    sum->linear = add3(sum->linear, scale3(part->linear, factor));
    sum->a = add3(sum->a, scale3(part->a, factor));
    sum->b = add3(sum->b, scale3(part->b, factor));
}

/* Solves the locks' equations in place. */
INLINE void solve_locks(const joint_row *locks, uint32_t count, wide *values)
{
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            values[i] -= locks[i].coupling[j] * values[j];
        }
    }
#pragma GCC unroll 3
    for (uint32_t i = count; i-- > 0;) {
        values[i] *= locks[i].mass;
        for (uint32_t j = i + 1; j < count; j++) {
            values[i] -= locks[j].coupling[i] * values[j];
        }
    }
}

kernel WIDE(prepare_joints), WIDE(keep_joints), WIDE(turn_rows), WIDE(linearise_joints);
kernel WIDE(warm_start_joints), WIDE(biased_joints), WIDE(relax_joints);
kernel WIDE(begin_assemblies), WIDE(warm_start_assemblies), WIDE(biased_assemblies),
    WIDE(relax_assemblies);

#endif

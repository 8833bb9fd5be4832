/* Contacts in lanes, and what the wide kernels share in handling them. Wherever a function takes
 * `is_static`, it is a constant at the call, and the compiler drops all work on the second body. */
#ifndef RIGID_CONSTRAINT_H
#define RIGID_CONSTRAINT_H

#include "../lanes/lanes.h"
#include "../rigid.h"

#define BUNDLES_PER_BATCH (BATCH_LANES / LANES)

/* How an impulse in some direction turns each body, which is also how its spin moves the point. */
typedef struct angular_jacobian {
    wide3 a, b;
} angular_jacobian;

#define LIVELY 0.5f /* the bounciness above which an impact is handed on, one body at a time */

typedef struct constraint_point {
    angular_jacobian jacobian;
    wide mass;
    wide impulse;
    wide separation;
    wide first_separation;
    wide closing; /* before the step */
} constraint_point;

/* A manifold in each lane. Friction acts once, in the middle of the points. */
typedef struct contact_bundle {
    wide3 tangents[2];
    angular_jacobian slide_jacobians[2];
    wide slide_impulses[2];
    wide slide_mass;
    angular_jacobian twist_jacobian;
    wide twist_impulse, twist_mass, twist_radius;
    wide friction;
    wide_mask landing; /* several points that close fast, did in the last step, or are deep */
    wide pull;         /* the acceleration that a bounce has to rise against */
    wide pressed;      /* the greatest impulse of any substep */
    wide total;        /* of all of them */
    wide3 normal;
    constraint_point points[];
} contact_bundle;

_Static_assert(sizeof(contact_bundle) == CONSTRAINT_FLOATS * sizeof(wide) &&
                   sizeof(constraint_point) == POINT_FLOATS * sizeof(wide),
               "the plan leaves room for them");

/* The two bodies of each lane. */
typedef struct wide_bodies {
    wide4 linear[2]; /* with the inverse mass */
    wide3 angular[2];
} wide_bodies;

/* One bundle's share of a batch. */
typedef struct batch_strip {
    const contact_batch *batch;
    uint32_t lane; /* its first */
    contact_bundle *bundle;
} batch_strip;

INLINE batch_strip strip_at(const workspace *work, uint32_t bundle)
{
    const contact_batch *batch = &work->batches[bundle / BUNDLES_PER_BATCH];
    const uint32_t lane = bundle % BUNDLES_PER_BATCH * LANES;
    float *start =
        work->constraints + (size_t)batch->offset * BATCH_LANES + (size_t)lane * batch->floats;
    return (batch_strip){batch, lane, (contact_bundle *)start};
}

/* Runs `work_on(work, strip, is_static)` for each bundle in a span of batches that has any contact.
 */
#define FOR_EACH_STRIP(work, span, work_on)                                                        \
    for (uint32_t i = (span).first * BUNDLES_PER_BATCH;                                            \
         i < ((span).first + (span).count) * BUNDLES_PER_BATCH; i++) {                             \
        const batch_strip each = strip_at(work, i);                                                \
        if (each.batch->pairs[each.lane] == NONE) {                                                \
            continue;                                                                              \
        }                                                                                          \
        if (each.batch->is_static) {                                                               \
            work_on(work, each, true);                                                             \
        } else {                                                                                   \
            work_on(work, each, false);                                                            \
        }                                                                                          \
    }

/* A strip's sweep is one long chain of dependent steps, which leaves the processor half idle. Two
 * of one colour share no body, so their steps can take turns. `count` is a constant at the call. */
#define MOST_ABREAST 2u

typedef struct strips_abreast {
    batch_strip strips[MOST_ABREAST];
    uint32_t count;
} strips_abreast;

#define FOR_EACH_ABREAST(k, abreast)                                                               \
    _Pragma("GCC unroll 2") for (uint32_t k = 0; (k) < (abreast).count; (k)++)

/* As FOR_EACH_STRIP, within one colour. Only its last strips can be empty. */
#define FOR_STRIPS_ABREAST(work, span, work_on)                                                    \
    for (uint32_t i = (span).first * BUNDLES_PER_BATCH,                                            \
                  end = i + (span).count * BUNDLES_PER_BATCH;                                      \
         i < end; i += MOST_ABREAST) {                                                             \
        const batch_strip first = strip_at(work, i), second = strip_at(work, i + (i + 1 < end));   \
        const bool is_alone = i + 1 == end || second.batch->pairs[second.lane] == NONE;            \
        if (first.batch->is_static) {                                                              \
            is_alone ? work_on(work, (strips_abreast){{first, first}, 1}, true)                    \
                     : work_on(work, (strips_abreast){{first, second}, 2}, true);                  \
        } else {                                                                                   \
            is_alone ? work_on(work, (strips_abreast){{first, first}, 1}, false)                   \
                     : work_on(work, (strips_abreast){{first, second}, 2}, false);                 \
        }                                                                                          \
    }

INLINE lane_places places_of(void *records, size_t size, batch_strip strip, int side)
{
    return lanes_in(records, size, strip.batch->rows[side] + strip.lane);
}

INLINE void gather_side(body_row *rows, batch_strip strip, int side, wide_bodies *bodies)
{
    const lane_places places = places_of(rows, sizeof(body_row), strip, side);
    bodies->linear[side] = gather(&places, offsetof(body_row, linear));
    bodies->angular[side] = gather(&places, offsetof(body_row, angular)).xyz;
}

INLINE wide_bodies gather_bodies(body_row *rows, batch_strip strip, bool is_static)
{
    wide_bodies bodies = {0};
    gather_side(rows, strip, 0, &bodies);
    if (!is_static) {
        gather_side(rows, strip, 1, &bodies);
    }
    return bodies;
}

INLINE void scatter_side(body_row *rows, batch_strip strip, int side, const wide_bodies *bodies)
{
    const lane_places places = places_of(rows, sizeof(body_row), strip, side);
    scatter(&places, offsetof(body_row, linear), bodies->linear[side].xyz, bodies->linear[side].w);
    scatter(&places, offsetof(body_row, angular), bodies->angular[side], (wide){0});
}

INLINE void scatter_bodies(body_row *rows, batch_strip strip, const wide_bodies *bodies,
                           bool is_static)
{
    scatter_side(rows, strip, 0, bodies);
    if (!is_static) {
        scatter_side(rows, strip, 1, bodies);
    }
}

INLINE wide3 through_factor(const wide3 columns[3], wide3 torque)
{
    return (wide3){dot3(columns[0], torque), dot3(columns[1], torque), dot3(columns[2], torque)};
}

INLINE wide3 relative_linear(const wide_bodies *bodies, bool is_static)
{
    return is_static ? bodies->linear[0].xyz : sub3(bodies->linear[0].xyz, bodies->linear[1].xyz);
}

/* Of a batch with turntables: what their turning adds to the relative acceleration. */
INLINE wide3 *centripetal_of(batch_strip strip)
{
    return (wide3 *)(strip.bundle->points + strip.batch->point_count);
}

/* The same with that acceleration, times a time if the rows are velocities. */
INLINE wide3 relative_curving(batch_strip strip, const wide_bodies *bodies, float time,
                              bool is_static)
{
    const wide3 straight = relative_linear(bodies, is_static);
    return !is_static && __builtin_expect(strip.batch->has_turntables, false)
               ? add3(straight, scale3(*centripetal_of(strip), wide_splat(time)))
               : straight;
}

/* What the bodies' turning adds to the motion at a jacobian. */
INLINE wide relative_angular(const wide_bodies *bodies, const angular_jacobian *jacobian,
                             bool is_static)
{
    const wide own = dot3(jacobian->a, bodies->angular[0]);
    return is_static ? own : own - dot3(jacobian->b, bodies->angular[1]);
}

INLINE void apply_linear(wide_bodies *bodies, wide3 impulse, bool is_static)
{
    bodies->linear[0].xyz = add3(bodies->linear[0].xyz, scale3(impulse, bodies->linear[0].w));
    if (!is_static) {
        bodies->linear[1].xyz = sub3(bodies->linear[1].xyz, scale3(impulse, bodies->linear[1].w));
    }
}

INLINE void apply_angular(wide_bodies *bodies, const angular_jacobian *jacobian, wide impulse,
                          bool is_static)
{
    bodies->angular[0] = add3(bodies->angular[0], scale3(jacobian->a, impulse));
    if (!is_static) {
        bodies->angular[1] = sub3(bodies->angular[1], scale3(jacobian->b, impulse));
    }
}

/* Each lane's record in an array, or the blank one where its user is NONE. */
INLINE lane_places records_or_blank(void *records, size_t size, const uint32_t *indices,
                                    const uint32_t *users, void *blank)
{
    lane_places places;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < LANES; i++) {
        places.at[i] = users[i] == NONE ? blank : (char *)records + indices[i] * size;
    }
    return places;
}

/* In an array that is ordered as the contacts are. */
INLINE lane_places records_of(batch_strip strip, void *records, size_t size, void *blank)
{
    return records_or_blank(records, size, strip.batch->contacts + strip.lane,
                            strip.batch->pairs + strip.lane, blank);
}

INLINE lane_places manifolds_of(const workspace *work, batch_strip strip)
{
    return records_of(strip, work->terms.rigid->store.manifolds.items, sizeof(contact_manifold),
                      &work->blank->manifold);
}

/* Manifolds lie in an order that the processor cannot predict from here. */
INLINE void fetch_next_manifolds(const workspace *work, batch_strip strip, bool with_contacts)
{
    enum {
        AHEAD = 2 /* batches */
    };
    if (work->batches_end - strip.batch <= AHEAD) {
        return;
    }
    const rigid_store *store = &work->terms.rigid->store;
#pragma GCC unroll 8
    for (uint32_t i = strip.lane; i < strip.lane + LANES; i++) {
        const uint32_t place = strip.batch[AHEAD].contacts[i];
        const contact_manifold *manifold = &store->manifolds.items[place];
        __builtin_prefetch(&manifold->normal);
        __builtin_prefetch(&manifold->points[2]);
        __builtin_prefetch(&manifold->twist_torque);
        if (with_contacts) {
            __builtin_prefetch(&store->contacts.items[place]);
        }
    }
}

kernel WIDE(prepare_constraints), WIDE(keep_constraints), WIDE(carry_on);

#endif

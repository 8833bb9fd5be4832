/* Joints into lanes, and their forces back into the store. Compiled for each width. */
#include "bundle.h"

#define SURE_BREAK 1.1f
#define LEAST_BREAK 1e-12f     /* so that a joint that any load breaks has one to report */
#define STRAIN_ARM_SLOPS 80.0f /* at which an angle's error counts as a length */
#define DEFINITION(field) offsetof(tn_joint, field)

/* Each lane's record in an array that is ordered as the joints are. */
INLINE lane_places joint_records(joint_strip strip, void *records, size_t size, void *blank)
{
    const uint32_t *joints = strip.batch->joints + strip.lane;
    return records_or_blank(records, size, joints, joints, blank);
}

INLINE lane_places joints_of(const workspace *work, joint_strip strip)
{
    const rigid_store *store = &work->terms.rigid->store;
    for (uint32_t i = strip.lane;
         i < strip.lane + LANES && strip.batch + 1 < work->joint_batches_end; i++) {
        const uint32_t index = strip.batch[1].joints[i];
        const rigid_joint *next = &store->joints.items[index == NONE ? 0 : index];
        __builtin_prefetch(next);
        __builtin_prefetch(&next->force);
        __builtin_prefetch(&next->forces[3]);
    }
    return joint_records(strip, store->joints.items, sizeof(rigid_joint), &work->blank->joint);
}

INLINE lane_places definitions_of(const workspace *work, joint_strip strip)
{
    return joint_records(strip, work->terms.rigid->store.joint_definitions.items, sizeof(tn_joint),
                         &work->blank->definition);
}

/* A definition is seven cache lines, of which a joint with freedoms reads most. */
INLINE void fetch_next_definitions(const workspace *work, joint_strip strip)
{
    for (uint32_t i = strip.lane;
         i < strip.lane + LANES && strip.batch + 1 < work->joint_batches_end; i++) {
        const uint32_t index = strip.batch[1].joints[i];
        const char *next = (const char *)&work->terms.rigid->store.joint_definitions
                               .items[index == NONE ? 0 : index];
        for (size_t at = DEFINITION(frames); at < DEFINITION(drives[TN_JOINT_DISTANCE]);
             at += TN_ALIGNMENT) {
            __builtin_prefetch(next + at);
        }
    }
}

INLINE wide_mask has_bit(wide_mask word, uint32_t bit)
{
    return (word & (int32_t)bit) != 0;
}

/* Returns its centre. */
INLINE wide3 prepare_end(const workspace *work, joint_strip strip, const lane_places *joints,
                         int side)
{
    joint_bundle *bundle = strip.bundle;
    lane_places bodies;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < LANES; i++) {
        const uint32_t index = ((const rigid_joint *)joints->at[i])->bodies[side];
        bodies.at[i] = (char *)&work->terms.rigid->store.bodies.items[index];
    }
    const wide4 rotation = gather(&bodies, offsetof(rigid_body, rotation));
    const wide3 anchor =
        gather(joints, side ? offsetof(rigid_joint, ends[1]) : offsetof(rigid_joint, ends[0])).xyz;
    bundle->arms[side] = wide_rotate(
        rotation, sub3(anchor, gather(&bodies, offsetof(rigid_body, local_centre)).xyz));
    if (!strip.is_bare) {
        const lane_places definitions = definitions_of(work, strip);
        bundle->frames[side] =
            wide_multiply(rotation, gather(&definitions, side ? DEFINITION(frames[1].rotation)
                                                              : DEFINITION(frames[0].rotation)));
    }
    const lane_places rows = joint_places(work->velocities, sizeof(body_row), strip, side);
    const wide inverse_mass = gather(&rows, offsetof(body_row, linear)).w;
    bundle->inverse_mass = side ? bundle->inverse_mass + inverse_mass : inverse_mass;
    return gather(&bodies, offsetof(rigid_body, centre)).xyz;
}

/* One of an array of floats in each joint. */
INLINE wide gather_float(const lane_places *joints, size_t array, uint32_t index)
{
    const wide4 four = gather(joints, array + index / 4 * sizeof(float[4]));
    return index & 2 ? (index & 1 ? four.w : four.xyz.z) : (index & 1 ? four.xyz.y : four.xyz.x);
}

/* Its Jacobian is zero, so that the first linearising makes its whole impulse pending. */
INLINE void begin_row(joint_row *row, wide_mask is_used, wide force, float substep, bool is_short)
{
    row->angular = (angular_jacobian){0};
    row->impulse = wide_select(is_used, force * substep, (wide){0});
    row->total = (wide){0};
    if (!is_short) {
        row->linear = (wide3){0};
        row->is_used = is_used;
    }
}

static void prepare_freedom(const workspace *work, const lane_places *joints,
                            const lane_places *definitions, wide_mask layout, uint32_t measure,
                            bool is_drive, joint_freedom *freedom)
{
    const float substep = work->terms.substep;
    const size_t forces =
        is_drive ? offsetof(rigid_joint, drive_forces) : offsetof(rigid_joint, forces);
    begin_row(&freedom->row, has_bit(layout, 1u << (measure + (is_drive ? 8 : 16))),
              gather_float(joints, forces, measure), substep, false);
    const wide4 limit = gather(definitions, DEFINITION(limits) + measure * sizeof(tn_joint_limit));
    const wide bound = wide_splat(1e9f);
    const wide_mask binds = is_drive ? limit.xyz.z == 0 : freedom->row.is_used;
    freedom->least_position = wide_select(binds, wide_max(limit.xyz.x, -bound), -bound);
    freedom->most_position = wide_select(binds, wide_min(limit.xyz.y, bound), bound);
    if (!is_drive) {
        freedom->stiffness = limit.xyz.z;
        freedom->damping = limit.w;

        return;
    }
    const size_t drive = DEFINITION(drives) + measure * sizeof(tn_joint_drive);
    const wide4 first = gather(definitions, drive);
    const wide4 last = gather(definitions, drive + offsetof(tn_joint_drive, speed));
    freedom->kind = (wide_mask)first.xyz.x;
    freedom->target = first.xyz.y;
    freedom->speed = last.xyz.x;
    freedom->stiffness = last.xyz.y;
    freedom->damping = last.xyz.z;
    freedom->most = wide_min(last.w * substep, wide_splat(NO_BOUND));
}

INLINE void prepare_strip(const workspace *work, joint_strip strip)
{
    joint_bundle *bundle = strip.bundle;
    const joint_layout all = strip.batch->layout;

    const lane_places joints = joints_of(work, strip);
    const wide3 first = prepare_end(work, strip, &joints, 0);
    bundle->apart = sub3(prepare_end(work, strip, &joints, 1), first);
    bundle->pending = (angular_jacobian){0};
    const lane_places definitions = definitions_of(work, strip);

    /* A joint_layout's bytes, the first lowest. */
    wide_mask layout = {0};
#pragma GCC unroll 8
    for (uint32_t i = 0; i < LANES; i++) {
        const joint_layout own = ((const rigid_joint *)joints.at[i])->layout;
        layout[i] = own.locks | own.drives << 8 | own.limits << 16 | (own.traits & INT8_MAX) << 24;
    }
    if (!strip.is_bare) {
        fetch_next_definitions(work, strip);
        bundle->pending_linear = (wide3){0};
        const wide4 axes = gather(&definitions, DEFINITION(distance_axes));
        bundle->is_pinned = has_bit(layout, JOINT_PINNED << 24);
        bundle->winds = has_bit(layout, JOINT_WINDS << 24);
        bundle->distance_axes = (wide_mask)axes.xyz.x;
        bundle->swing_axes = (wide_mask)axes.xyz.y;
        const float sure = SURE_BREAK * work->terms.rigid->request.dt;
        bundle->breaking[0] = wide_min(axes.xyz.z * sure + LEAST_BREAK, wide_splat(NO_BOUND));
        bundle->breaking[1] = wide_min(axes.w * sure + LEAST_BREAK, wide_splat(NO_BOUND));
        bundle->twist = gather(&joints, offsetof(rigid_joint, torque)).w;
    }
    uint32_t index = 0;
#pragma GCC unroll 3
    for (uint32_t left = strip.is_ball ? LENGTH_BITS : all.locks; left; left &= left - 1) {
        joint_row *lock = lock_at(strip, index++);
        const uint32_t measure = (uint32_t)__builtin_ctz(left);
        begin_row(lock, has_bit(layout, 1u << measure),
                  gather_float(&joints, offsetof(rigid_joint, forces), measure),
                  work->terms.substep, strip.is_ball);
        if (!strip.is_ball) {
            const wide value =
                gather(&definitions, DEFINITION(limits) + measure * sizeof(tn_joint_limit)).xyz.x;
            lock->value = wide_select(lock->is_used, value, (wide){0});
        }
    }
    joint_freedom *freedom = strip.freedoms;
    for (uint32_t left = strip.is_bare ? 0 : all.drives | (uint32_t)all.limits << 8; left;
         left &= left - 1) {
        const uint32_t bit = (uint32_t)__builtin_ctz(left);
        prepare_freedom(work, &joints, &definitions, layout, bit % 8, bit < 8, freedom);
        if (bit >= 8) {
            freedom->most = bundle->breaking[is_angle(bit % 8)];
        }
        freedom++;
    }
}

void WIDE(prepare_joints)(const workspace *work,
                          index_span span){FOR_EACH_JOINT_STRIP(work, span, prepare_strip)}

/* Adding zero turns -0 into 0, and what has overflowed is dropped. */
INLINE wide kept(wide value)
{
    return wide_select(wide_abs(value) < INFINITY, value + 0.0f, (wide){0});
}

INLINE wide3 kept3(wide3 v)
{
    return (wide3){kept(v.x), kept(v.y), kept(v.z)};
}

INLINE void keep_strip(const workspace *work, joint_strip strip)
{
    const joint_bundle *bundle = strip.bundle;
    const joint_layout all = strip.batch->layout;
    const lane_places joints = joints_of(work, strip);

    wide forces[2][TN_JOINT_MEASURES] = {0};
    wide3 force = {0}, torque = {0};
    wide strain = {0};
    uint32_t index = 0;

    for (uint32_t left = rows_in(all); left; left &= left - 1, index++) {
        const uint32_t bit = (uint32_t)__builtin_ctz(left), measure = bit % 8;
        const joint_row *row = row_at(strip, index);
        const wide mean = (row->total + row->impulse) / work->terms.rigid->request.dt;
        forces[bit / 8 == 1][measure] += kept(row->impulse / work->terms.substep);
        if (bit / 8 != 1) {
            const wide back = bit < 8 ? wide_abs(row->low)
                                      : wide_max(row->low, -((const joint_freedom *)row)->high);
            strain = wide_max(is_angle(measure) ? back * STRAIN_ARM_SLOPS * work->terms.slop : back,
                              strain);
        }
        if (is_angle(measure)) {
            torque = add3(torque, scale3(row->axis, mean));
        } else {
            force =
                add3(force, scale3(strip.is_ball && index < 3 ? unit3(index) : row->linear, mean));
        }
    }
    scatter(&joints, offsetof(rigid_joint, force), kept3(force), kept(strain));
    scatter(&joints, offsetof(rigid_joint, torque), kept3(torque),
            !strip.is_bare ? wide_select(bundle->winds, kept(bundle->twist), (wide){0})
                           : (wide){0});
    for (size_t i = 0; i < (!strip.is_bare ? 4 : 1); i++) {
        const wide *four = &forces[i / 2][i % 2 * 4];
        scatter(&joints, offsetof(rigid_joint, forces) + i * sizeof(float[4]),
                (wide3){four[0], four[1], four[2]}, four[3]);
    }
}

void WIDE(keep_joints)(const workspace *work, index_span span)
{
    FOR_EACH_JOINT_STRIP(work, span, keep_strip)
}

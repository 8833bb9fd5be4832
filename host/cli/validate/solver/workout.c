/* A solver's ordinary use: stacks that land and settle, a lift with a rider and, if it has joints,
 * a swinging chain. Nothing in it topples, so a solver that does not promise equal bits still ends
 * up in the same places. */
#include "joining.h"

#define FEW_COLUMNS 3u
#define CROWDED_COLUMNS 16u
#define LIFT_TICKS 60u

static tn_id id_of(uint32_t index)
{
    return (tn_id)1 << 32 | (index + 2);
}

static design lift_at(uint64_t tick)
{
    const float phase = (float)(tick % LIFT_TICKS) / LIFT_TICKS;
    return slab_at(TN_BODY_KINEMATIC, 0, 15, 1.1f - 0.1f * tn_sin_cos(360 * phase).cos);
}

static void hang_chain(yard *in, tn_id upper_id, tn_id lower_id)
{
    design plans[] = {crate_at(0, 0, 20), crate_at(0, 0, 18)};
    const prop upper = {.id = upper_id, .position = {0, 0, 20}, .rotation = tn_quat_identity()};
    const prop lower = {.id = lower_id, .position = {0, 0, 18}, .rotation = tn_quat_identity()};
    plans[1].body.velocity.x = 0.5f;
    yard_hand_over(in, upper_id, plans[0], true);
    yard_hand_over(in, lower_id, plans[1], true);
    yard_join(in, tn_joint_ball(), NULL, &upper, tn_vec(0, 0, 21));
    yard_join(in, tn_joint_hinge(), &upper, &lower, tn_vec(0, 0, 19));
}

static void begin_workout(rig *on)
{
    yard *in = yard_on_ground(on);
    uint32_t count = 0;
    yard_hand_over(in, id_of(count++), lift_at(0), true);
    yard_hand_over(in, id_of(count++), crate_at(0, 15, 1.5f), true);
    yard_hand_over(in, id_of(count++), ball_at(1.3f, ROOM_MESH_Y + 0.5f, 2), true);
    if (is_listed(&on->tested->offers, TN_SOLVER_JOINTS)) {
        hang_chain(in, id_of(count), id_of(count + 1));
        count += 2;
    }
    const uint32_t columns = on->options.crowded ? CROWDED_COLUMNS : FEW_COLUMNS;
    for (uint32_t i = 0; i < columns * columns; i++) {
        const uint32_t row = i / columns;
        const float x = 1.12f * (float)(i % columns) - 8.4f;
        const float y = 1.12f * (float)row - 8.4f;
        const float drop = 0.1f * (float)(i % 7) / (float)columns;
        yard_hand_over(in, id_of(count++), crate_at(x, y, 0.5f + drop), true);
        yard_hand_over(in, id_of(count++), crate_at(x, y, 1.52f + 4 * drop), true);
    }
}

static void work_out(rig *on, uint64_t tick, trail *seen)
{
    const yard *in = on->state;
    const tn_vec3 target = lift_at(tick + 1).body.pose.position;
    in->solver->set_target(in->solver, id_of(0), tn_pose_at(tn_scale(target, in->metre)));
    const tn_step_report report = yard_step_unchecked(in);
    for (uint32_t i = 0; i < report.motion_count; i++) {
        const tn_motion *motion = &report.motions[i];
        trail_mix(seen, motion, offsetof(tn_motion, asleep));
        if (tn_id_slot(motion->id) < TRAIL_PLACES) {
            seen->places[tn_id_slot(motion->id)] = tn_scale(motion->pose.position, 1 / in->metre);
        }
    }
    for (uint32_t i = 0; i < report.touch_count; i++) {
        const tn_touch *touch = &report.touches[i];
        trail_mix(seen, (tn_id[]){touch->a, touch->b, touch->change}, 3 * sizeof(tn_id));
    }
}

const role solver_role = {
    .interface = TN_SOLVER,
    .key = "solver",
    .state_size = sizeof(yard),
    .open = yard_open,
    .close = yard_close,
    .begin_workout = begin_workout,
    .work_out = work_out,
    .suites = (const suite *const[]){&flight_suite, &contact_suite, &driving_suite, &touch_suite,
                                     &sleep_suite, &surface_suite, &restraint_suite,
                                     &landscape_suite, &impact_suite, &origin_suite, &joint_suite,
                                     &joint_capability_suite, NULL},
};

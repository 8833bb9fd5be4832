/* Joints as they and their bodies are added, changed, removed and restored. */
#include "bench.h"

#define SLEEPING_TICKS (4 * RATE)

static tn_id hang(const bench *at, tn_id from, tn_id cube, tn_vec3 anchor)
{
    return join(at, tn_joint_ball(), from, cube, anchor, ALONG_X);
}

static void assert_falls(bench *at, tn_id cube)
{
    run(at, RATE / 2);
    assert_near(velocity_of(at, cube).z, -GRAVITY / 2, 0.05f);
}

static tn_joint colliding(tn_joint joint)
{
    joint.flags |= TN_JOINT_COLLIDE;
    return joint;
}

/* Drops a cube down a rail onto another. Two cubes of 1 m meet over 1 m apart. */
static bool is_stopped(bench *at, tn_id cube)
{
    tn_body_set_position(at->on.bodies, cube, tn_vec(0, 0, 2 * at->metre));
    launch(at, cube, NOTHING, NOTHING);
    run(at, 2 * RATE / 3);
    return position_of(at, cube).z > 0.9f;
}

static void joined_bodies_collide_only_if_every_joint_says_so(void **state)
{
    const uint32_t kinds[] = {TN_BODY_FIXED, TN_BODY_DYNAMIC};
    for (uint32_t i = 0; i < TN_COUNT(kinds); i++) {
        bench *at = under_gravity(state);
        const tn_id base = add_body(at, kinds[i], NOTHING), cube = add_cube(at, tn_vec(0, 0, 2));
        join(at, tn_joint_fixed(), TN_ID_WORLD, base, NOTHING, ALONG_X);
        const tn_id rail = join(at, tn_joint_slider(), base, cube, NOTHING, ALONG_Z);
        assert_false(is_stopped(at, cube));
        rejoin(at, rail, colliding(tn_joint_slider()));
        assert_true(is_stopped(at, cube));
        const tn_id rope = join(at, tn_joint_distance(0, 99), cube, base, ALONG_X, ALONG_Z);
        run(at, 2 * RATE / 3);
        assert_below(position_of(at, cube).z, 0);
        at->joints->remove(at->joints, rope);
        assert_true(is_stopped(at, cube));
    }
}

static void a_joint_leaves_an_ignored_pair_ignored(void **state)
{
    bench *at = under_gravity(state);
    const tn_id base = add_body(at, TN_BODY_FIXED, NOTHING), cube = add_cube(at, tn_vec(0, 0, 2));
    assert_ok(at->on.bodies->ignore(at->on.bodies, base, cube, 1, &error));
    at->joints->remove(at->joints, join(at, tn_joint_slider(), base, cube, NOTHING, ALONG_Z));
    assert_false(is_stopped(at, cube));
    join(at, tn_joint_slider(), base, cube, NOTHING, ALONG_Z);
    assert_ok(at->on.bodies->ignore(at->on.bodies, base, cube, 0, &error));
    assert_false(is_stopped(at, cube));
}

static void a_sleeper_falls_when_its_joint_or_its_support_is_removed(void **state)
{
    bench *at = under_gravity(state);
    const tn_id hook = add_body(at, TN_BODY_FIXED, tn_vec(5, 0, 2));
    const tn_id first = add_cube(at, NOTHING), second = add_cube(at, tn_vec(5, 0, 0));
    const tn_id joint = hang(at, TN_ID_WORLD, first, ALONG_Z);
    hang(at, hook, second, tn_vec(5, 0, 1));
    run(at, SLEEPING_TICKS);
    assert_int_equal(is_asleep(at, first) && is_asleep(at, second), can(state, TN_CAN_SLEEP));
    at->joints->remove(at->joints, joint);
    assert_falls(at, first);
    assert_vec_near(position_of(at, second), tn_vec(5, 0, 0), GIVE);
    at->on.bodies->remove(at->on.bodies, hook);
    assert_falls(at, second);
}

static void joined_bodies_wake_together(void **state)
{
    need(state, TN_CAN_SLEEP);
    bench *at = in_space(state);
    tn_id cubes[4];
    for (int i = 0; i < 4; i++) {
        cubes[i] = add_cube(at, tn_vec((float)(3 * i), 0, 0));
        if (i > 0) {
            hang(at, cubes[i - 1], cubes[i], tn_vec((float)(3 * i - 1), 0, 0));
        }
    }
    run(at, SLEEPING_TICKS);
    assert_true(is_asleep(at, cubes[3]));
    launch(at, cubes[0], tn_vec(-4, 0, 0), NOTHING);
    run(at, RATE / 2);
    assert_vec_near(velocity_of(at, cubes[3]), tn_vec(-1, 0, 0), 0.02f);
}

static void a_sleeper_follows_a_body_of_any_kind_on_either_side(void **state)
{
    const uint32_t kinds[] = {TN_BODY_FIXED, TN_BODY_KINEMATIC, TN_BODY_ACTOR};
    for (uint32_t i = 0; i < 2 * TN_COUNT(kinds); i++) {
        bench *at = in_space(state);
        tn_id leader = TN_ID_NONE;
        if (kinds[i / 2] == TN_BODY_ACTOR) {
            const tn_actor actor = {.size = sizeof actor};
            assert_ok(at->on.actors->add(at->on.actors, &actor, &leader, &error));
        } else {
            leader = add_body(at, kinds[i / 2], NOTHING);
        }
        const tn_id cube = add_cube(at, tn_vec(3, 0, 0));
        join(at, tn_joint_fixed(), i % 2 ? cube : leader, i % 2 ? leader : cube, tn_vec(3, 0, 0),
             ASKEW);
        run(at, SLEEPING_TICKS);
        tn_body_set_position(at->on.bodies, leader, tn_vec(0, 0.2f * at->metre, 0));
        run(at, RATE);
        assert_vec_near(tn_sub(position_of(at, cube), position_of(at, leader)), tn_vec(3, 0, 0),
                        GIVE);
        assert_near(position_of(at, cube).y, 0.2f, GIVE);
    }
}

static void a_moving_kinematic_body_gives_its_velocity(void **state)
{
    bench *at = under_gravity(state);
    const tn_id crane = add_body(at, TN_BODY_KINEMATIC, tn_vec(0, 0, 3));
    const tn_id cube = add_cube(at, NOTHING);
    hang(at, crane, cube, NOTHING);
    run(at, SLEEPING_TICKS);
    launch(at, crane, ASKEW, NOTHING);
    run(at, RATE);
    assert_vec_near(velocity_of(at, cube), ASKEW, 0.01f);
    assert_vec_near(position_of(at, cube), ASKEW, GIVE);
}

static void change_body(const bench *at, tn_id id, uint32_t kind, float mass)
{
    tn_body body = tn_body_definition(at->on.bodies, id);
    body.kind = kind;
    body.mass = mass;
    assert_ok(at->on.bodies->redefine(at->on.bodies, id, &body, &error));
}

static void a_joint_outlasts_its_bodys_changes_of_kind_and_mass(void **state)
{
    bench *at = under_gravity(state);
    const tn_id cube = add_body(at, TN_BODY_FIXED, NOTHING);
    const tn_id joint = join(at, driven(tn_joint_hinge(), TN_JOINT_TWIST_X, tn_drive_speed(1, 999)),
                             TN_ID_WORLD, cube, NOTHING, ALONG_Z);
    const uint32_t kinds[] = {TN_BODY_FIXED, TN_BODY_DYNAMIC, TN_BODY_DYNAMIC, TN_BODY_FIXED,
                              TN_BODY_DYNAMIC};
    for (uint32_t i = 0; i < TN_COUNT(kinds); i++) {
        const float is_dynamic = kinds[i] == TN_BODY_DYNAMIC ? 1.0f : 0.0f,
                    mass = MASS * (float)(i + 1);
        change_body(at, cube, kinds[i], mass);
        run(at, RATE / 2);
        assert_vec_near(position_of(at, cube), NOTHING, GIVE);
        assert_near(spin_of(at, cube).z, is_dynamic, 0.01f);
        assert_near(load_of(at, joint).force.z / (mass * GRAVITY), is_dynamic, 0.02f);
    }
}

static void a_body_that_is_placed_comes_back_to_its_joint(void **state)
{
    bench *at = under_gravity(state);
    const tn_id cube = add_cube(at, NOTHING);
    hang(at, TN_ID_WORLD, cube, NOTHING);
    run(at, SLEEPING_TICKS);
    tn_body_set_position(at->on.bodies, cube, tn_scale(ASKEW, at->metre / 2));
    run(at, RATE);
    assert_vec_near(position_of(at, cube), NOTHING, GIVE);
}

static void a_redefined_joint_keeps_its_load_and_takes_its_new_shape(void **state)
{
    bench *at = under_gravity(state);
    const tn_id cube = add_cube(at, NOTHING);
    const tn_id joint = join(at, tn_joint_fixed(), TN_ID_WORLD, cube, NOTHING, ALONG_Z);
    run(at, SLEEPING_TICKS);
    rejoin(at, joint, limited(tn_joint_slider(), TN_JOINT_X, -2, 0));
    assert_near(load_of(at, joint).force.z, WEIGHT, 0.02f * WEIGHT);
    assert_falls(at, cube);
    run(at, RATE);
    assert_vec_near(position_of(at, cube), tn_vec(0, 0, -2), GIVE);
}

static void a_motor_may_be_set_in_every_tick(void **state)
{
    bench *at = under_gravity(state);
    const tn_id joint =
        join(at, tn_joint_slider(), TN_ID_WORLD, add_cube(at, NOTHING), NOTHING, ASKEW);
    float expected = 0;
    for (int tick = 0; tick < 2 * RATE; tick++) {
        const float speed = sinf((float)tick * DT);
        rejoin(at, joint, driven(tn_joint_slider(), TN_JOINT_X, tn_drive_speed(speed, INFINITY)));
        run(at, 1);
        expected += speed * DT;
        assert_near(measure(at, joint, TN_JOINT_X), expected, GIVE);
    }
    rejoin(at, joint, tn_joint_slider());
    run(at, RATE / 2);
    assert_near(tn_dot(load_of(at, joint).force, ASKEW), 0, 0.02f * WEIGHT);
}

static void a_restore_brings_back_joints_their_motors_and_their_turns(void **state)
{
    const uint32_t purposes[] = {TN_STATE_SNAPSHOT, TN_STATE_CHECKPOINT};
    const bool winds = can(state, TN_CAN_WINDING_JOINTS);
    for (uint32_t i = 0; i < TN_COUNT(purposes); i++) {
        bench *at = under_gravity(state);
        const tn_joint reel =
            driven(tn_joint_hinge(), TN_JOINT_TWIST_X, tn_drive_speed(8, INFINITY));
        const tn_id cube = add_cube(at, NOTHING), loose = add_cube(at, tn_vec(5, 0, 0));
        const tn_id joint = join(at, winds ? limited(reel, TN_JOINT_TWIST_X, -1, 10) : reel,
                                 TN_ID_WORLD, cube, NOTHING, ASKEW);
        run(at, RATE);
        const saved before = sim_save(at->on.sim, purposes[i]);
        run(at, RATE / 2);
        const uint64_t hash = tn_sim_hash(at->on.sim->sim);
        at->joints->remove(at->joints, joint);
        hang(at, TN_ID_WORLD, loose, position_of(at, loose));
        run(at, 5);
        sim_restore(at->on.sim, before);
        saved_free(before);
        run(at, RATE / 2);
        assert_vec_near(position_of(at, cube), NOTHING, GIVE);
        assert_near(measure(at, joint, TN_JOINT_TWIST_X), winds ? 10 : 12, winds ? GIVE : 8 * DT);
        assert_near(velocity_of(at, loose).z, -1.5f * GRAVITY, 0.05f);
        assert_true(!can(state, TN_CAN_EXACT_RESTORE) || tn_sim_hash(at->on.sim->sim) == hash);
    }
}

static void joints_hold_while_hundreds_come_and_go(void **state)
{
    bench *at = under_gravity(state);
    tn_id cubes[600], joints[TN_COUNT(cubes)];
    for (uint32_t i = 0; i < TN_COUNT(cubes); i++) {
        const tn_vec3 place = {(float)(2 * (i % 25)), (float)(2 * (i - i % 25)) / 25, 0};
        cubes[i] = add_cube(at, place);
        joints[i] = join(at, tn_joint_hinge(), TN_ID_WORLD, cubes[i], place, ASKEW);
    }
    for (uint32_t i = 0; i < TN_COUNT(cubes); i += 3) {
        at->joints->remove(at->joints, joints[i]);
    }
    run(at, 6);
    for (uint32_t i = 0; i < TN_COUNT(cubes); i++) {
        assert_near(velocity_of(at, cubes[i]).z, i % 3 ? 0 : -6 * GRAVITY * DT, 0.01f);
    }
}

int test_changes(bench *at)
{
    const struct CMUnitTest tests[] = {
        TEST(joined_bodies_collide_only_if_every_joint_says_so),
        TEST(a_joint_leaves_an_ignored_pair_ignored),
        TEST(a_sleeper_falls_when_its_joint_or_its_support_is_removed),
        TEST(joined_bodies_wake_together),
        TEST(a_sleeper_follows_a_body_of_any_kind_on_either_side),
        TEST(a_moving_kinematic_body_gives_its_velocity),
        TEST(a_joint_outlasts_its_bodys_changes_of_kind_and_mass),
        TEST(a_body_that_is_placed_comes_back_to_its_joint),
        TEST(a_redefined_joint_keeps_its_load_and_takes_its_new_shape),
        TEST(a_motor_may_be_set_in_every_tick),
        TEST(a_restore_brings_back_joints_their_motors_and_their_turns),
        TEST(joints_hold_while_hundreds_come_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

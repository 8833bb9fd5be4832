/* Moving at once, by compass, and jumping. */
#include "field.h"

static tn_id add_walker(field *in, int which, float x, float y)
{
    return which % 2
               ? field_box(in, TN_BODY_KINEMATIC, tn_vec(x, y, 0.4f), tn_vec(0.8f, 0.8f, 0.8f))
               : field_sphere(in, TN_BODY_KINEMATIC, tn_vec(x, y, 0.4f), 0.4f);
}

static tn_walk_result walk_by(field *in, tn_id id, float x, float y, float z)
{
    tn_walk_result result = tn_walk_by(in->walking, id, native(in, x, y, z));
    result.moved = metric(in, result.moved);
    return result;
}

FIELD_TEST(a_walker_stops_at_a_thin_wall_and_slides_along_it, GROUNDS)
{
    field_floor(in);
    field_block(in, tn_vec(-50, 2.4f, 0), tn_vec(50, 2.41f, 3));
    field_build(in);
    for (int i = 0; i < 2; i++) {
        const tn_id walker = add_walker(in, i, -20.0f * (float)i, 0);
        for (int step = 0; step < 2; step++) {
            const tn_walk_result free = walk_by(in, walker, 0, 1, 0);
            assert_false(free.blocked || free.hit_count);
        }
        assert_false(walk_by(in, walker, 1, 0, 0).blocked);
        assert_false(walk_by(in, walker, 0, -1, 0).blocked);
        const tn_walk_result bump = walk_by(in, walker, 0, 10, 0);
        assert_true(bump.blocked && bump.hit_count == 1 && bump.hits[0] == bump.obstacle);
        assert_vec_near(bump.moved, tn_vec(0, 1, 0), 1e-4);
        assert_vec_near(bump.normal, tn_vec(0, -1, 0), 1e-6);
        const tn_walk_result slide = walk_by(in, walker, 3, 4, 0);
        assert_true(slide.blocked);
        assert_vec_near(slide.moved, tn_vec(3, 0, 0), 1e-3);
        assert_near(slide.freedom, 0.36, 1e-4);
    }
    run_ticks(in, 2);
    assert_silence(in);
}

FIELD_TEST(a_wall_of_flush_pieces_never_snags, GROUNDS)
{
    field_floor(in);
    for (int i = 0; i < 32; i++) {
        const float x = (float)(i * 13 % 32);
        field_block(in, tn_vec(x, 0.4f, 0), tn_vec(x + 1, 2, 3));
    }
    field_build(in);
    uint64_t seed = 1;
    for (int i = 0; i < 8; i++) {
        const tn_id walker = add_walker(in, i, 0.6f, 0);
        for (int step = 0; step < 29; step++) {
            const float along = i < 2 ? 1 : i < 4 ? 0.5f : random_between(&seed, 0.01f, 1);
            const tn_walk_result result = walk_by(in, walker, along, 0.3f, 0);
            assert_vec_near(result.moved, tn_vec(along, 0, 0), 1e-3);
            assert_vec_near(result.normal, tn_vec(0, -1, 0), 1e-3);
        }
        in->on.bodies->remove(in->on.bodies, walker);
    }
}

FIELD_TEST(a_corner_lists_both_walls_in_order_and_a_sphere_rounds_a_post, UNITS)
{
    const tn_id east = field_box(in, TN_BODY_FIXED, tn_vec(3.9f, 0, 1), tn_vec(1, 9, 3));
    const tn_id north = field_box(in, TN_BODY_FIXED, tn_vec(0, 1.9f, 1), tn_vec(9, 1, 3));
    const tn_id walker = add_walker(in, 0, 0, 0);
    const tn_walk_result result = walk_by(in, walker, 9, 9, 0);
    assert_vec_near(result.moved, tn_vec(3, 1, 0), 1e-3);
    assert_true(result.hit_count == 2 && result.hits[0] == north && result.hits[1] == east);
    assert_near(result.freedom, 0, 1e-6);

    field_box(in, TN_BODY_FIXED, tn_vec(3.8f, -9, 1), tn_vec(1, 1, 3));
    assert_true(walk_by(in, walker, 0, -12, 0).blocked);
    assert_below(position_of(in, walker).y, -10.8);
    assert_between(position_of(in, walker).x, 2.7, 2.9001);
}

FIELD_TEST(a_move_that_grazes_a_corner_ends_beside_it, UNITS)
{
    const tn_id post = field_box(in, TN_BODY_FIXED, tn_vec(0, 0.9f, 1), tn_vec(1, 1, 3));
    for (int i = 0; i < 16; i++) {
        const int tenths_of_a_millimetre = i / 2;
        const tn_id walker = add_walker(in, i, -2, 1e-4f * (float)tenths_of_a_millimetre);
        walk_by(in, walker, 2, 0, 0);
        assert_false(in->on.queries->overlaps(in->on.queries, walker, post));
        assert_below(position_of(in, walker).y, 5e-5);
        in->on.bodies->remove(in->on.bodies, walker);
    }
}

/* A box that is turned by an angle a reaches 0.4 (cos a + sin a) along the wall's normal. */
FIELD_TEST(a_box_stops_where_it_touches_a_turned_wall, GROUNDS)
{
    field_slab(in, tn_vec(4, 0, 1), tn_vec(1, 20, 3), tn_vec(0, 0, 30));
    field_build(in);
    const tn_vec3 into = {sqrtf(3) / 2, 0.5f, 0};
    const tn_id walker = add_walker(in, 1, 0, 0);
    for (int i = 0; i < 3; i++) {
        assert_true(walk_by(in, walker, 5 * into.x, 5 * into.y, 0).blocked);
        assert_near(tn_dot(position_of(in, walker), into),
                    4 * into.x - 0.5 - 0.4 * (into.x + into.y), 2e-5);
    }
}

FIELD_TEST(no_walk_among_turned_blocks_ends_in_one, UNITS)
{
    enum {
        SIDE = 6
    };
    uint64_t seed = 1;
    tn_id blocks[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int row = i / SIDE;
        const tn_vec3 at = {2.0f * (float)(i % SIDE) - 5, 2.0f * (float)row - 5, 1};
        blocks[i] = field_box(in, TN_BODY_FIXED, at, tn_vec(1, 0.7f, 9));
        const tn_quat turn = tn_quat_about(tn_vec(0, 0, 1), random_between(&seed, 0, 180));
        in->on.bodies->place(in->on.bodies, blocks[i], (tn_pose){tn_scale(at, in->metre), turn});
    }
    int bumps = 0, overlaps = 0;
    for (int which = 0; which < 2; which++) {
        const tn_id walker = add_walker(in, which, 0, 0);
        for (int step = 0; step < 1000; step++) {
            const tn_vec3 home = tn_scale(position_of(in, walker), -0.1f);
            const float x = home.x + random_between(&seed, -1, 1);
            bumps += (int)walk_by(in, walker, x, home.y + random_between(&seed, -1, 1), 0).blocked;
            for (int i = 0; i < SIDE * SIDE; i++) {
                overlaps += (int)in->on.queries->overlaps(in->on.queries, walker, blocks[i]);
            }
        }
        assert_near(position_of(in, walker).z, 0.4, 1e-6);
        in->on.bodies->remove(in->on.bodies, walker);
    }
    assert_between(bumps, 500, 2000);
    assert_int_equal(overlaps, 0);
}

FIELD_TEST(a_crate_of_any_mass_gives_way_until_it_is_jammed, GROUNDS | SOLVERS)
{
    field_floor(in);
    field_block(in, tn_vec(6, -9, 0), tn_vec(7, 9, 3));
    field_build(in);
    for (int i = 0; i < 2; i++) {
        const tn_id walker = add_walker(in, i, 0, 3.0f * (float)i);
        const tn_id crate = field_cube(in, 2, 3.0f * (float)i, 0.5f);
        field_set(in, crate, mass, 5000);
        run_for(in, 0.5f);
        forget_events(in);
        for (int step = 0; step < 40; step++) {
            const tn_walk_result result = walk_by(in, walker, 0.1f, 0, 0);
            assert_false(result.blocked);
            assert_true(step < 12 || result.hits[0] == crate);
            run_ticks(in, 1);
        }
        assert_near(position_of(in, crate).x, 4.9, 0.01);
        assert_true(strcmp(in->setup.solver, "body-world") != 0 || in->on.log_count == 0);
        assert_true(walk_by(in, walker, 5, 0, 0).obstacle == crate);
        assert_near(position_of(in, crate).x, 5.5, 0.01);
        assert_near(position_of(in, walker).x, 4.6, 0.01);
    }
}

FIELD_TEST(a_crate_pushes_no_other_and_masks_are_respected, UNITS)
{
    set_gravity(in, 0);
    const tn_id walker = add_walker(in, 0, 0, 0);
    const tn_id ghost = field_box(in, TN_BODY_FIXED, tn_vec(1, 0, 0), tn_vec(0.1f, 9, 9));
    field_set(in, ghost, mask, 2);
    field_cube(in, 3, 0, 0.5f);
    const tn_id second = field_cube(in, 5, 0, 0.5f);
    assert_vec_near(walk_by(in, walker, 9, 0, 0).moved, tn_vec(3.1f, 0, 0), 1e-3);
    assert_near(position_of(in, second).x, 5, 1e-6);
}

FIELD_TEST(a_ball_of_any_size_is_pushed_along_the_floor_in_silence, GROUNDS)
{
    field_floor(in);
    field_build(in);
    const float radii[] = {0.1f, 0.6f, 1.5f};
    for (uint32_t i = 0; i < TN_COUNT(radii); i++) {
        const float radius = radii[i];
        const tn_id walker = add_walker(in, 0, (float)i * 4, 0);
        const tn_id ball =
            field_sphere(in, TN_BODY_DYNAMIC, tn_vec((float)i * 4, 2, radius), radius);
        run_ticks(in, 5);
        forget_events(in);
        for (int step = 0; step < 100; step++) {
            assert_false(walk_by(in, walker, 0, 0.05f, 0).blocked);
            run_ticks(in, 1);
        }
        assert_silence(in);
        /* Two touching balls on one floor stand 2 sqrt(r R) apart. */
        assert_vec_near(position_of(in, ball),
                        tn_vec((float)i * 4, 5 + 2 * sqrtf(0.4f * radius), radius), 3e-3);
    }
}

FIELD_TEST(sensors_answer_at_once_and_only_once, SOLVERS)
{
    const tn_events *events = in->on.events;
    const tn_id walker = add_walker(in, 0, 0, 0);
    const tn_id wire = field_box(in, TN_BODY_SENSOR, tn_vec(0, 3, 0), tn_vec(4, 0.02f, 4));
    const tn_id coin = field_sphere(in, TN_BODY_SENSOR, tn_vec(0, 10, 0.4f), 0.5f);
    field_set(in, coin, tag, "coin");
    assert_false(walk_by(in, walker, 0, 10, 0).blocked);
    assert_true(tn_event_entered(events, walker) == wire && tn_event_left(events, walker) == wire);
    assert_true(tn_event_entered_tag(events, in->on.bodies, walker, "coin") == coin);
    assert_true(tn_event_triggered(events, coin) == walker);
    assert_false(tn_event_entered(events, coin) || tn_event_triggered(events, walker));
    tn_id zones[2];
    assert_int_equal(in->on.queries->sensors_of(in->on.queries, walker, zones, 2), 1);
    assert_true(zones[0] == coin);
    run_ticks(in, 3);
    assert_silence(in);
    walk_by(in, walker, 5, 0, 0);
    assert_true(tn_event_left(events, walker) == coin);
    tn_body_set_position(in->on.bodies, walker, native(in, 0, 0, 0));
    run_ticks(in, 3);
    assert_silence(in);
}

static void a_scripted_dash_crosses_a_sensor_once(void **state)
{
    for (int dynamic = 0; dynamic < 2; dynamic++) {
        stage on = stage_open(
            "[modules]\nsolver = body-world\nsystems = walk, script\n[body hero]\nkind = %s\n"
            "velocity = 1 0 0\n[body wire]\nkind = sensor\nposition = 5 0 0\n"
            "[script hero]\n1 = move_by 10 0 0\n",
            dynamic ? "dynamic" : "kinematic");
        stage_run(&on, 5);
        assert_int_equal(on.log_count, 2);
        assert_int_equal(stage_event(&on, TN_EVENT_LEFT, 0).tick, 2);
        stage_close(&on);
    }
}

FIELD_TEST(facing_and_pitch_steer_every_move, UNITS)
{
    const tn_walking *walking = in->walking;
    const tn_id drone = field_sphere(in, TN_BODY_KINEMATIC, tn_vec(0, 0, 0), 0.4f);
    assert_near(tn_walk_turn(walking, drone, 45), 45, 0);
    assert_near(tn_walk_turn(walking, drone, -90), 315, 0);
    assert_near(tn_walk_turn(walking, drone, 45), 0, 0);
    tn_walk_forward(walking, drone, in->metre);
    tn_walk_turn(walking, drone, 450);
    tn_walk_forward(walking, drone, -2 * in->metre);
    assert_near(tn_walk_tilt(walking, drone, 30), 30, 0);
    tn_walk_strafe(walking, drone, 3 * in->metre);
    tn_walk_up(walking, drone, -in->metre);
    assert_vec_near(position_of(in, drone), tn_vec(-2, -2, -1), 1e-5);
    assert_vec_near(metric(in, tn_walk_forward(walking, drone, 2 * in->metre).moved),
                    tn_vec(sqrtf(3), 0, 1), 1e-5);
    assert_near(tn_walk_tilt(walking, drone, -200), -90, 0);

    tn_body_set_position(in->on.bodies, drone, tn_vec(0, 0, 0));
    tn_walk_look_at(walking, drone, native(in, -3, -4, 12));
    tn_walk_forward(walking, drone, 13 * in->metre);
    assert_vec_near(position_of(in, drone), tn_vec(-3, -4, 12), 1e-4);
    assert_string_equal(tn_compass_name(tn_walk_facing(walking, drone)), "south west");
    assert_string_equal(tn_compass_name(-22), "north");
    in->on.bodies->set_gravity(in->on.bodies, tn_vec(5, 0, 0));
    assert_vec_near(metric(in, tn_walk_up(walking, drone, in->metre).moved), tn_vec(-1, 0, 0),
                    1e-5);
}

FIELD_TEST(a_jump_reaches_its_height_in_its_time, RATES | SOLVERS)
{
    static const struct {
        float height, seconds[2]; /* under the Earth's gravity and twice that */
    } jumps[] = {{0.5f, {0.64f, 0.45f}},
                 {1, {0.90f, 0.64f}},
                 {1.5f, {1.11f, 0.78f}},
                 {2.5f, {1.43f, 1.01f}}};
    const bool exact = strcmp(in->setup.solver, "body-world") == 0;
    field_floor(in);
    const tn_id hero = field_cube(in, 0, 0, 0.5f);
    field_set(in, hero, bounciness, 0);
    for (uint32_t i = 0; i < 2 * TN_COUNT(jumps); i++) {
        const float height = jumps[i / 2].height;
        set_gravity(in, i % 2 ? 19.62f : 9.81f);
        run_for(in, 1);
        forget_events(in);
        assert_true(tn_walk_jump(in->walking, hero, height * in->metre));
        float peak = 0;
        int ticks = 0;
        for (; count_of(in, TN_EVENT_LANDED) == 0 && ticks < 999; ticks++) {
            assert_false(tn_walk_jump(in->walking, hero, height * in->metre));
            run_ticks(in, 1);
            peak = tn_max(peak, position_of(in, hero).z - 0.5f);
        }
        assert_near(peak, height, height * (exact ? 1e-4 : 0.05));
        assert_near((double)ticks / in->setup.rate, jumps[i / 2].seconds[i % 2],
                    0.005 + 1.0 / in->setup.rate);
    }
}

FIELD_TEST(a_jump_from_a_lift_counts_from_the_lift_and_needs_gravity, RATES)
{
    const tn_id lift = field_box(in, TN_BODY_KINEMATIC, tn_vec(0, 0, -0.5f), tn_vec(3, 3, 1));
    const tn_id hero = field_cube(in, 0, 0, 0.5f);
    field_set(in, hero, gravity_scale, 2);
    for (int way = -1; way <= 1; way += 2) {
        set_velocity(in, lift, 0, 0, 2.0f * (float)way);
        run_for(in, 1);
        assert_true(tn_walk_jump(in->walking, hero, 0.1f * in->metre));
        float peak = 0;
        for (int tick = ticks_in(in, 0.5f); tick > 0; tick--) {
            run_ticks(in, 1);
            peak = tn_max(peak, position_of(in, hero).z - position_of(in, lift).z - 1);
        }
        assert_near(peak, 0.1, 1e-3);
    }
    set_gravity(in, 0);
    assert_false(tn_walk_jump(in->walking, hero, 1) || tn_walk_jump(in->walking, lift, 1));
}

FIELD_TEST(a_body_that_was_just_lifted_or_teleported_off_the_floor_cannot_jump, SOLVERS)
{
    field_floor(in);
    field_build(in);
    const tn_id lifted = field_cube(in, 0, 0, 0.5f);
    const tn_id teleported = field_cube(in, 3, 0, 0.5f);
    const tn_id slid = field_cube(in, 6, 0, 0.5f);
    run_ticks(in, 10);
    walk_by(in, lifted, 0, 0, 1);
    tn_body_set_position(in->on.bodies, teleported, native(in, 3, 0, 9));
    walk_by(in, slid, 2, 0, 0);
    assert_false(tn_walk_jump(in->walking, lifted, in->metre));
    assert_false(tn_walk_jump(in->walking, teleported, in->metre));
    assert_true(tn_walk_jump(in->walking, slid, in->metre));
}

FIELD_TEST(stale_ids_and_bad_numbers_change_nothing, UNITS)
{
    const tn_walking *walking = in->walking;
    field_floor(in);
    const tn_id hero = field_cube(in, 0, 0, 0.5f);
    const tn_id wall = field_box(in, TN_BODY_FIXED, tn_vec(5, 0, 1), tn_vec(1, 1, 1));
    const tn_id gone = add_walker(in, 0, 3, 3);
    in->on.bodies->remove(in->on.bodies, gone);
    add_walker(in, 0, 3, 3);
    run_ticks(in, 2);
    const uint64_t before = tn_sim_hash(in->on.sim->sim);
    const struct {
        tn_id id;
        float number;
    } calls[] = {{gone, 1}, {TN_ID_NONE, 1}, {TN_ID_WORLD, 1}, {hero, NAN}, {hero, INFINITY}};
    for (uint32_t i = 0; i < TN_COUNT(calls); i++) {
        const tn_id id = calls[i].id;
        const float number = calls[i].number;
        const tn_walk_result result = tn_walk_by(walking, id, tn_vec(number, 0, 0));
        assert_false(result.blocked || result.hit_count || tn_length(result.moved) != 0);
        assert_near(tn_length(tn_walk_forward(walking, id, number).moved), 0, 0);
        assert_near(tn_walk_turn(walking, id, number), 0, 0);
        assert_near(tn_walk_tilt(walking, id, number), 0, 0);
        tn_walk_look_at(walking, id, tn_vec(number, 1, 1));
        assert_false(tn_walk_jump(walking, id, number));
        tn_body_kick(in->on.bodies, id, tn_vec(number, 0, 0));
        tn_body_push(in->on.bodies, id, tn_vec(number, 0, 0));
        tn_body_set_position(in->on.bodies, id, tn_vec(number, 0, 0));
    }
    assert_false(tn_walk_jump(walking, hero, 0) || tn_walk_jump(walking, hero, -1));
    assert_near(tn_length(tn_walk_forward(walking, wall, 1).moved), 0, 0);
    assert_string_equal(tn_walk_describe(walking, hero, gone).text, "");
    tn_error error;
    assert_false(tn_body_add(in->on.bodies, TN_BODY_FIXED, tn_vec(0, 0, 0), tn_shape_box(1, 0, 1),
                             NULL, &error));
    assert_contains(error.message, "above 0");
    assert_true(tn_sim_hash(in->on.sim->sim) == before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        field_test(a_walker_stops_at_a_thin_wall_and_slides_along_it),
        field_test(a_wall_of_flush_pieces_never_snags),
        field_test(a_corner_lists_both_walls_in_order_and_a_sphere_rounds_a_post),
        field_test(a_move_that_grazes_a_corner_ends_beside_it),
        field_test(a_box_stops_where_it_touches_a_turned_wall),
        field_test(no_walk_among_turned_blocks_ends_in_one),
        field_test(a_crate_of_any_mass_gives_way_until_it_is_jammed),
        field_test(a_crate_pushes_no_other_and_masks_are_respected),
        field_test(a_ball_of_any_size_is_pushed_along_the_floor_in_silence),
        field_test(sensors_answer_at_once_and_only_once),
        cmocka_unit_test(a_scripted_dash_crosses_a_sensor_once),
        field_test(facing_and_pitch_steer_every_move),
        field_test(a_jump_reaches_its_height_in_its_time),
        field_test(a_jump_from_a_lift_counts_from_the_lift_and_needs_gravity),
        field_test(a_body_that_was_just_lifted_or_teleported_off_the_floor_cannot_jump),
        field_test(stale_ids_and_bad_numbers_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "support/stage.h"

#define WITH_SOLVER IN_METRES "solver = rigid-prop\n"

static tn_id add_fixed(const stage *on, const char *name, tn_shape shape)
{
    tn_body body = tn_body_default();
    body.kind = TN_BODY_FIXED;
    body.name = name;
    body.density = 1000;
    body.shapes = &shape;
    body.shape_count = 1;
    tn_id id = TN_ID_NONE;
    assert_ok(on->bodies->add(on->bodies, &body, &id, &error));
    return id;
}

static void a_stale_id_does_nothing_and_reads_neutral(void **state)
{
    stage on = stage_open("[modules]\n");
    const tn_id old = add_fixed(&on, "rock", tn_shape_sphere(1));
    on.bodies->remove(on.bodies, old);
    const tn_id heir = add_fixed(&on, "rock", tn_shape_sphere(2));
    assert_int_equal(tn_id_slot(heir), tn_id_slot(old));

    tn_body_set_position(on.bodies, old, tn_vec(5, 5, 5));
    on.bodies->remove(on.bodies, old);
    assert_int_equal(tn_body_read(on.bodies, old).id, TN_ID_NONE);
    assert_string_equal(tn_body_read(on.bodies, old).name, "");
    assert_int_equal(stage_id(&on, "rock"), heir);
    assert_vec_near(stage_position(&on, "rock"), tn_vec(0, 0, 0), 0);
    assert_string_equal(tn_body_read(on.bodies, TN_ID_WORLD).name, "world");
    stage_close(&on);
}

static void names_are_found_among_many_that_come_and_go(void **state)
{
    stage on = stage_open("[body b]\nkind = fixed\ncount = 10 10 10\n");
    for (int i = 0; i < 1000; i += 3) {
        on.bodies->remove(on.bodies, stage_id(&on, text_of("b.%d", i)));
    }
    for (int i = 0; i < 1000; i++) {
        const tn_id id = on.bodies->find(on.bodies, text_of("b.%d", i));
        assert_string_equal(tn_body_read(on.bodies, id).name, i % 3 ? text_of("b.%d", i) : "");
    }
    stage_close(&on);
}

static void a_grid_counts_along_x_first(void **state)
{
    stage on = stage_open("[body b]\nkind = fixed\nposition = 1 2 3\ncount = 3 2 2\n"
                          "spacing = 10 20 30\n");
    assert_vec_near(stage_position(&on, "b.1"), tn_vec(11, 2, 3), 0);
    assert_vec_near(stage_position(&on, "b.3"), tn_vec(1, 22, 3), 0);
    assert_vec_near(stage_position(&on, "b.11"), tn_vec(21, 22, 33), 0);
    assert_int_equal(on.bodies->find(on.bodies, "b.12"), TN_ID_NONE);
    stage_close(&on);
}

static void many_poses_come_in_one_call(void **state)
{
    stage on = stage_open(IN_METRES "mover = kinematic\n[body lift]\nkind = kinematic\n"
                                    "velocity = 0 0 10\ncount = 3 1 1\n"
                                    "[actor a]\nposition = 9 0 0\nyaw = 180\n",
                          10);
    const tn_id gone = stage_id(&on, "lift.0");
    on.bodies->remove(on.bodies, gone);
    stage_run(&on, 1);
    tn_id ids[] = {TN_ID_NONE, TN_ID_NONE, gone, stage_id(&on, "a")};
    assert_int_equal(on.bodies->list(on.bodies, ids, 2), 3);
    assert_int_equal(ids[0], on.bodies->next(on.bodies, TN_ID_NONE));
    assert_int_equal(ids[1], on.bodies->next(on.bodies, ids[0]));
    assert_int_equal(ids[2], gone);

    ids[0] = stage_id(&on, "lift.2");
    for (int quarters = 1; quarters <= 4; quarters += 3) {
        tn_pose poses[TN_COUNT(ids)];
        on.bodies->poses(on.bodies, ids, TN_COUNT(ids), (float)quarters / 4, poses);
        assert_vec_near(poses[0].position, tn_vec(2, 0, (float)quarters / 4), 1e-6);
        assert_vec_near(poses[2].position, tn_vec(0, 0, 0), 0);
        assert_near(fabsf(poses[3].rotation.z), 1, 1e-6);
    }
    stage_close(&on);
}

static void a_pose_between_ticks_has_that_share_of_the_turn(void **state)
{
    for (int degrees = 1; degrees < 60; degrees += 6) {
        stage on = stage_open("[body fan]\nkind = kinematic\nspin = 0 0 %d\n", 60 * degrees);
        stage_run(&on, 1);
        const tn_id fan = stage_id(&on, "fan");
        tn_pose pose;
        on.bodies->poses(on.bodies, &fan, 1, 0.2f, &pose);
        assert_near(2 * tn_atan2(pose.rotation.z, pose.rotation.w), 0.2 * degrees, 0.01);
        stage_close(&on);
    }
}

static void a_pyramid_narrows_by_one_a_row(void **state)
{
    stage on = stage_open("[body b]\nkind = fixed\nbox = 2 2 1\npyramid = 3\n");
    assert_vec_near(stage_position(&on, "b.0"), tn_vec(-2, 0, 0), 0);
    assert_vec_near(stage_position(&on, "b.4"), tn_vec(1, 0, 1), 0);
    assert_vec_near(stage_position(&on, "b.5"), tn_vec(0, 0, 2), 0);
    stage_close(&on);
}

static void a_cube_of_32_inches_weighs_322_kilograms(void **state)
{
    stage on = stage_open(IN_INCHES "solver = rigid-prop\n[body crate]\nbox = 32 32 32\n", 64);
    const tn_body crate = tn_body_definition(on.bodies, stage_id(&on, "crate"));
    assert_near(crate.mass, 600 * pow(32 * 0.0254, 3), 0.001);
    assert_near(crate.inertia.x / crate.mass, 32 * 32 / 6.0, 0.001);
    assert_near(crate.friction, 0.8, 1e-6);
    assert_near(crate.bounciness, 0.1, 1e-6);
    assert_near(tn_body_definition(on.bodies, TN_ID_WORLD).friction, 0.8, 1e-6);
    stage_close(&on);
}

static void round_shapes_have_their_textbook_inertia(void **state)
{
    stage on = stage_open("[modules]\n");
    const tn_body ball = tn_body_definition(on.bodies, add_fixed(&on, NULL, tn_shape_sphere(2)));
    assert_near(ball.mass, 1000 * TN_PI * 32 / 3, 0.01);
    assert_near(ball.inertia.z / ball.mass, 0.4 * 4, 1e-5);

    const double r = 0.3, h = 0.8;
    const double tube = 1000 * TN_PI * r * r * h, caps = 1000 * TN_PI * r * r * r * 4 / 3;
    const tn_body pill =
        tn_body_definition(on.bodies, add_fixed(&on, NULL, tn_shape_capsule(0.3f, 0.8f)));
    assert_near(pill.inertia.z, tube * r * r / 2 + caps * r * r * 0.4, 1e-4);
    assert_near(pill.inertia.x,
                tube * (h * h / 12 + r * r / 4) + caps * (r * r * 0.4 + h * h / 4 + 3 * h * r / 8),
                1e-4);
    stage_close(&on);
}

static void a_hull_of_a_turned_box_weighs_like_that_box(void **state)
{
    tn_shape box = tn_shape_box(1, 2, 3);
    box.offset = (tn_pose){{4, -1, 2}, tn_quat_from_angles(tn_vec(20, 40, 70))};
    tn_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = tn_pose_apply(
            box.offset, tn_vec(i & 1 ? 0.5f : -0.5f, i & 2 ? 1 : -1, i & 4 ? 1.5f : -1.5f));
    }
    stage on = stage_open("[modules]\n");
    const tn_convex cloud = {.vertices = corners, .vertex_count = 8};
    const tn_body hull =
        tn_body_definition(on.bodies, add_fixed(&on, NULL, tn_shape_convex(&cloud)));
    const tn_body turned = tn_body_definition(on.bodies, add_fixed(&on, NULL, box));
    assert_near(hull.mass, 6000, 0.1);
    assert_vec_near(hull.centre, box.offset.position, 1e-5);
    assert_vec_near(hull.inertia, turned.inertia, 0.1);
    assert_vec_near(hull.inertia_products, turned.inertia_products, 0.1);
    /* The trace does not depend on the axes. */
    assert_near(turned.inertia.x + turned.inertia.y + turned.inertia.z, 6000 * 14 / 6.0, 0.1);
    stage_close(&on);
}

static void a_model_is_the_box_around_it_turned_to_z_up(void **state)
{
    scratch_text("post.obj", "v 0 0 0\nv 1 0 0\nv 0 4 0\nv 0 0 2\n");
    stage on = stage_open("[body m]\nkind = fixed\nmodel = post.obj\nposition = 10 0 0\n"
                          "[body h]\nkind = fixed\nhull = post.obj\nscale = 2\ndensity = 3\n");
    assert_vec_near(stage_read(&on, "m").bounds.min, tn_vec(10, -2, 0), 1e-6);
    assert_vec_near(stage_read(&on, "m").bounds.max, tn_vec(11, 0, 4), 1e-6);
    assert_near(tn_body_definition(on.bodies, stage_id(&on, "h")).mass, 3 * 2 * 8 * 4 / 6.0, 1e-4);
    stage_close(&on);
}

static void a_new_mass_brings_a_new_inertia(void **state)
{
    stage on = stage_open(WITH_SOLVER "[body crate]\nmass = 6\ntag = old\n", 60);
    const tn_id id = stage_id(&on, "crate");
    tn_body body = tn_body_definition(on.bodies, id);
    body.mass = 12;
    assert_ok(on.bodies->redefine(on.bodies, id, &body, &error));
    body = tn_body_definition(on.bodies, id);
    assert_near(body.inertia.x, 2, 1e-6);
    assert_string_equal(body.tag, "old");

    body.density = 60;
    assert_ok(on.bodies->redefine(on.bodies, id, &body, &error));
    assert_near(tn_body_definition(on.bodies, id).mass, 60, 1e-4);
    stage_close(&on);
}

static void an_impulse_off_centre_spins_the_body(void **state)
{
    stage on = stage_open(WITH_SOLVER "[body crate]\nmass = 6\nposition = 5 0 0\n", 60);
    on.bodies->add_impulse(on.bodies, stage_id(&on, "crate"), tn_vec(0, 12, 0), tn_vec(5.5f, 0, 0));
    stage_run(&on, 1);
    assert_near(stage_read(&on, "crate").velocity.y, 2, 1e-5);
    assert_vec_near(stage_read(&on, "crate").spin, tn_vec(0, 0, 6), 1e-3);
    stage_close(&on);
}

static void the_previous_pose_lags_exactly_one_tick(void **state)
{
    stage on = stage_open(WITH_SOLVER "[body crate]\nspin = 0 0 90\n", 60);
    for (int tick = 0; tick < 5; tick++) {
        const tn_pose before = stage_read(&on, "crate").pose;
        stage_run(&on, 1);
        assert_true(tn_pose_equal(stage_read(&on, "crate").previous, before));
        assert_false(tn_pose_equal(stage_read(&on, "crate").pose, before));
    }
    tn_body_set_position(on.bodies, stage_id(&on, "crate"), tn_vec(9, 9, 9));
    assert_vec_near(stage_read(&on, "crate").previous.position, tn_vec(9, 9, 9), 0);
    stage_close(&on);
}

static void what_leaves_the_range_is_held_and_reported_once(void **state)
{
    stage on =
        stage_open(WITH_SOLVER "mover = source\n[body crate]\nposition = 0 0 -5990\n"
                               "[actor faller]\nposition = 5 0 -5990\n[body train]\n"
                               "kind = kinematic\nposition = 119990 0 0\nvelocity = 20 0 0\n",
                   60);
    stage_run(&on, 200);
    assert_int_equal(stage_count(&on, TN_EVENT_OUT_OF_RANGE), 3);
    assert_vec_near(stage_position(&on, "crate"), tn_vec(0, 0, -6000), 0);
    assert_vec_near(stage_position(&on, "faller"), tn_vec(5, 0, -6000), 0);
    assert_vec_near(stage_position(&on, "train"), tn_vec(120000, 0, 0), 0);

    tn_body_set_position(on.bodies, stage_id(&on, "crate"), tn_vec(0, 0, 0));
    stage_run(&on, 60);
    assert_near(stage_read(&on, "crate").velocity.z, -9.81, 0.01);
    stage_close(&on);
}

static void a_refusal_names_the_line_and_the_cause(void **state)
{
    scratch_text("flat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\n");
    const char *const cases[][3] = {
        {"[body a]\nbox = 1 1 1\nsphere = 1\n", "test.ini:3:", "both \"box\" and \"sphere\""},
        {"[body a]\n", "test.ini:1:", "needs a solver"},
        {"[actor a]\n", "test.ini:1:", "needs a mover"},
        {"[body a]\nkind = fixed\nhull = flat.obj\n", "test.ini:3:", "flat.obj"},
        {"[body a]\nkind = fixed\nmodel = absent.obj\n", "test.ini:3:", "absent.obj"},
        {"[body a]\nkind = fixed\nposition = 0 0 130000\n", "test.ini:1:", "supported range"},
        {"[body world]\nkind = fixed\n", "test.ini:1:", "the level's name"},
        {"[body a]\nkind = fixed\ncount = 1000 1000 1000\n", "test.ini:1:", "at most 1000000"},
        {"[modules]\nmover = source\n[body a]\nkind = fixed\n[actor a]\n",
         "test.ini:5:", "already"},
        {"[modules]\nmover = source\n[actor a]\nspawn = 0\n", "test.ini:4:", "no spawn points"},
        {"[modules]\nmover = source\n[actor a]\nmover = other\n", "test.ini:4:", "\"other\""},
    };
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        const char *message = sim_refusal("%s", cases[i][0]);
        assert_contains(message, cases[i][1]);
        assert_contains(message, cases[i][2]);
    }
}

static void numbers_that_are_not_finite_change_nothing(void **state)
{
    stage on = stage_open(WITH_SOLVER "[body crate]\n", 60);
    const tn_id id = stage_id(&on, "crate");
    const uint64_t hash = tn_sim_hash(on.sim->sim);
    const tn_vec3 bad = {0, NAN, INFINITY};
    tn_body_set_position(on.bodies, id, bad);
    tn_body_set_velocity(on.bodies, id, bad);
    on.bodies->add_force(on.bodies, id, bad, bad);
    on.bodies->add_impulse(on.bodies, id, bad, bad);
    on.bodies->set_gravity(on.bodies, bad);
    tn_body body = tn_body_definition(on.bodies, id);
    body.damping = NAN;
    assert_int_equal(on.bodies->redefine(on.bodies, id, &body, NULL), TN_BAD_INPUT);
    assert_int_equal(tn_sim_hash(on.sim->sim), hash);
    stage_close(&on);
}

static void a_world_can_come_and_go_while_the_game_runs(void **state)
{
    stage on = stage_open(WITH_SOLVER "mover = source\n[body crate]\nposition = 0 0 1\n"
                                      "[actor a]\nposition = 2 0 0\n",
                          60);
    tn_module *module = NULL;
    assert_ok(tn_module_load(on.sim->sim, "boxes", "[block floor]\nmin = -5 -5 -1\nmax = 5 5 0\n",
                             &module, &error));
    const tn_world *world = tn_module_table(module, TN_WORLD);
    assert_ok(on.bodies->add_world(on.bodies, world, &error));
    stage_run(&on, 180);
    assert_near(stage_position(&on, "crate").z, 0.5, 0.01);
    assert_int_equal(stage_read(&on, "crate").ground, TN_ID_WORLD);

    on.bodies->remove_world(on.bodies, world);
    tn_module_unload(module);
    stage_run(&on, 60);
    assert_near(stage_read(&on, "crate").velocity.z, -9.81, 0.2);
    assert_near(stage_read(&on, "a").velocity.z, -9.81, 0.2);
    assert_int_equal(stage_read(&on, "crate").ground, TN_ID_NONE);
    stage_close(&on);
}

static void a_missing_size_or_an_unknown_flag_is_refused(void **state)
{
    stage on = stage_open("[modules]\nmover = source\n");
    const tn_shape ball = tn_shape_sphere(1);
    tn_body body = tn_body_default();
    body.kind = TN_BODY_FIXED;
    body.shapes = &ball;
    body.shape_count = 1;
    body.flags = 0x8000;
    tn_error error = {""};
    assert_int_equal(on.bodies->add(on.bodies, &body, NULL, &error), TN_UNSUPPORTED);
    body.size = 0;
    assert_int_equal(on.bodies->add(on.bodies, &body, NULL, &error), TN_BAD_INPUT);
    assert_contains(error.message, "tn_body.size");
    tn_actor actor = {.name = "late", .flags = 0x80};
    assert_int_equal(on.actors->add(on.actors, &actor, NULL, &error), TN_BAD_INPUT);
    assert_contains(error.message, "tn_actor.size");
    actor.size = sizeof actor;
    assert_int_equal(on.actors->add(on.actors, &actor, NULL, &error), TN_UNSUPPORTED);
    assert_int_equal(on.bodies->next(on.bodies, TN_ID_NONE), TN_ID_NONE);
    stage_close(&on);

    tn_sim *sim = NULL;
    const tn_sim_options options = {.size = sizeof options, .flags = 0x80};
    assert_int_equal(tn_sim_open_text("", "a.ini", &options, &sim, NULL), TN_UNSUPPORTED);
}

static void an_absurd_speed_or_gravity_is_held_at_the_limit(void **state)
{
    stage on = stage_open("[body a]\nkind = kinematic\n");
    on.bodies->set_velocity(on.bodies, stage_id(&on, "a"), tn_vec(3e38f, 1, 0),
                            tn_vec(0, 0, -1e30f));
    assert_vec_near(stage_read(&on, "a").velocity, tn_vec(1e8f, 1, 0), 0);
    assert_vec_near(stage_read(&on, "a").spin, tn_vec(0, 0, -1e6f), 0);
    on.bodies->set_gravity(on.bodies, tn_vec(0, 0, -1e20f));
    assert_vec_near(on.bodies->gravity(on.bodies), tn_vec(0, 0, -1e5f), 0);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stale_id_does_nothing_and_reads_neutral),
        cmocka_unit_test(names_are_found_among_many_that_come_and_go),
        cmocka_unit_test(a_grid_counts_along_x_first),
        cmocka_unit_test(many_poses_come_in_one_call),
        cmocka_unit_test(a_pose_between_ticks_has_that_share_of_the_turn),
        cmocka_unit_test(a_pyramid_narrows_by_one_a_row),
        cmocka_unit_test(a_cube_of_32_inches_weighs_322_kilograms),
        cmocka_unit_test(round_shapes_have_their_textbook_inertia),
        cmocka_unit_test(a_hull_of_a_turned_box_weighs_like_that_box),
        cmocka_unit_test(a_model_is_the_box_around_it_turned_to_z_up),
        cmocka_unit_test(a_new_mass_brings_a_new_inertia),
        cmocka_unit_test(an_impulse_off_centre_spins_the_body),
        cmocka_unit_test(the_previous_pose_lags_exactly_one_tick),
        cmocka_unit_test(what_leaves_the_range_is_held_and_reported_once),
        cmocka_unit_test(a_refusal_names_the_line_and_the_cause),
        cmocka_unit_test(numbers_that_are_not_finite_change_nothing),
        cmocka_unit_test(a_world_can_come_and_go_while_the_game_runs),
        cmocka_unit_test(a_missing_size_or_an_unknown_flag_is_refused),
        cmocka_unit_test(an_absurd_speed_or_gravity_is_held_at_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

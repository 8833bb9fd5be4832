/* Materials, locks and one-way platforms. */
#include <tenon/materials.h>

#include "field.h"

/* A floor of the material: as a fixed body, or as the level. */
static stage open_floor_of(const char *material, bool is_level, int rate, const char *bodies)
{
    const char *floor = is_level
                            ? "[block floor]\nmin = -99 -99 -1\nmax = 99 99 0\n"
                            : "[body floor]\nkind = fixed\nbox = 198 198 1\nposition = 0 0 -0.5\n";
    return stage_open(IN_METRES "solver = body-world\n%s[material it]\n%s\n%smaterial = it\n%s",
                      rate, is_level ? "world = boxes\n" : "", material, floor, bodies);
}

static void friction_scales_the_ground_drag(void **state)
{
    static const float frictions[] = {0.05f, 0.2f, 0.8f, 2};
    for (uint32_t i = 0; i < 2 * TN_COUNT(frictions); i++) {
        stage on = open_floor_of(text_of("friction = %g", frictions[i / 2]), i % 2, 60,
                                 "[body crate]\nbox = 1 1 1\nposition = 0 0 0.5\n");
        stage_run(&on, 5);
        tn_body_set_velocity(on.bodies, stage_id(&on, "crate"), tn_vec(6, 0, 0));
        stage_run(&on, 600);
        /* The sum of a speed that keeps this share in each step. */
        const double kept = 1 - 8 * fmin(sqrt(frictions[i / 2] / 0.8), 1) / 60;
        assert_near(stage_position(&on, "crate").x, 6.0 / 60 * kept / (1 - kept), 1e-3);
        stage_close(&on);
    }
}

static void a_material_bounces_and_the_event_names_it(void **state)
{
    for (int i = 0; i < 4; i++) {
        const int rate = i / 2 ? 144 : 60;
        stage on = open_floor_of("bounciness = 0.5", i % 2, rate,
                                 "[body ball]\nsphere = 0.5\nposition = 0 0 4.5\nmass = 3\n");
        const tn_event *hit = NULL;
        for (int tick = 0; tick < rate && !hit; tick++) {
            stage_run(&on, 1);
            hit = tn_event_collided(on.events, stage_id(&on, "ball"));
        }
        tn_impact impact;
        assert_true(hit && on.events->impact(on.events, hit, &impact));
        assert_string_equal(impact.materials[1], "it");
        assert_near(impact.impulse, 3 * 1.5 * sqrt(2 * 9.81 * 4), 0.4);
        stage_run(&on, (int)(0.45f * (float)rate));
        assert_near(stage_position(&on, "ball").z, 0.5 + 4 * 0.5 * 0.5, 0.03);
        stage_close(&on);
    }
}

static void a_belt_takes_a_stack_along_in_silence(void **state)
{
    for (int i = 0; i < 4; i++) {
        stage on = open_floor_of("surface_velocity = 2 -1 0", i % 2, i / 2 ? 30 : 144,
                                 "[body low]\nbox = 1 1 1\nposition = 0 0 0.5\n"
                                 "[body high]\nbox = 1 1 1\nposition = 0 0 1.5\n");
        stage_run(&on, 5);
        on.log_count = 0;
        stage_run(&on, 400);
        assert_vec_near(stage_read(&on, "low").velocity, tn_vec(2, -1, 0), 1e-4);
        assert_vec_near(tn_sub(stage_position(&on, "high"), stage_position(&on, "low")),
                        tn_vec(0, 0, 1), 0.08);
        assert_int_equal(on.log_count, 0);
        stage_close(&on);
    }
}

FIELD_TEST(a_locked_axis_holds_against_forces_blows_and_slopes, RATES | GROUNDS)
{
    field_floor(in);
    field_slab(in, tn_vec(6, 0, 1), tn_vec(1, 8, 2), tn_vec(0, 0, 40));
    field_build(in);
    const tn_id bead = field_sphere(in, TN_BODY_DYNAMIC, tn_vec(0, 0, 1), 0.5f);
    field_set(in, bead, flags, TN_BODY_LOCK_Y | TN_BODY_LOCK_Z);
    const tn_id ball = field_sphere(in, TN_BODY_DYNAMIC, tn_vec(-3, -3, 1), 0.5f);
    field_set(in, ball, gravity_scale, 0);
    set_velocity(in, ball, 6, 6, 0);
    tn_body_push(in->on.bodies, bead, native(in, 0, 500, 500));
    run_for(in, 1);
    /* The blow is at 45 degrees, and the bead can take only its part along x. */
    assert_vec_near(velocity_of(in, bead), tn_vec(4, 0, 0), 1e-3);
    run_for(in, 2);
    assert_vec_near(position_of(in, bead), tn_vec(6 - 1 / tn_sin_cos(40).cos, 0, 1), 2e-3);
    assert_true(position_of(in, bead).y == 0);
    assert_near(tn_length(velocity_of(in, bead)), 0, 1e-4);
}

FIELD_TEST(a_one_way_platform_is_jumped_through_and_landed_on, RATES)
{
    for (int i = 0; i < 4; i++) {
        const float x = 10 * (float)i;
        const tn_id platform = field_box(in, i / 2 ? TN_BODY_KINEMATIC : TN_BODY_FIXED,
                                         tn_vec(x, 0, 2), tn_vec(4, 4, 0.4f));
        field_set(in, platform, flags, TN_BODY_ONE_WAY);
        set_velocity(in, platform, 0, 0, i / 2 ? 0.5f : 0);
        const tn_id jumper = i % 2 ? field_cube(in, x, 0, 0)
                                   : field_sphere(in, TN_BODY_DYNAMIC, tn_vec(x, 0, 0), 0.5f);
        const tn_id short_one = field_cube(in, x + 1.2f, 0, 0);
        set_velocity(in, jumper, 0, 0, 10);
        set_velocity(in, short_one, 0, 0, 6.5f);
        forget_events(in);
        run_for(in, 3);
        assert_int_equal(count_of(in, TN_EVENT_COLLISION_STARTED), 1);
        assert_near(position_of(in, jumper).z - position_of(in, platform).z, 0.7, 1e-3);
        assert_below(position_of(in, short_one).z, -10);
    }
}

static void a_snapshot_keeps_surfaces_locks_platforms_and_far_places(void **state)
{
    static const char *const bodies =
        "[body shelf]\nkind = fixed\nbox = 4 4 0.2\nposition = 0 9 2\none_way = on\n"
        "[body jumper]\nsphere = 0.3\nposition = 0 9 0.3\nvelocity = 0 0 8\nlock = x\n"
        "[body crate]\nbox = 1 1 1\nposition = 0 0 0.5\n"
        "[body drifter]\nsphere = 1\nposition = 90000 0 0\nvelocity = 0.1 0 0\ngravity_scale = 0\n";
    static const char *const belt = "friction = 0.1\nsurface_velocity = 2 0 0";
    stage first = open_floor_of(belt, false, 60, bodies);
    stage second = open_floor_of(belt, false, 60, bodies);
    stage_run(&first, 7);
    const saved snapshot = sim_save(first.sim, TN_STATE_SNAPSHOT);
    sim_restore(second.sim, snapshot);
    saved_free(snapshot);
    stage_run(&first, 90);
    stage_run(&second, 90);
    assert_int_equal(tn_sim_hash(second.sim->sim), tn_sim_hash(first.sim->sim));
    assert_near(stage_position(&second, "jumper").z, 2.4, 1e-3);
    stage_close(&first);
    stage_close(&second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(friction_scales_the_ground_drag),
        cmocka_unit_test(a_material_bounces_and_the_event_names_it),
        cmocka_unit_test(a_belt_takes_a_stack_along_in_silence),
        field_test(a_locked_axis_holds_against_forces_blows_and_slopes),
        field_test(a_one_way_platform_is_jumped_through_and_landed_on),
        cmocka_unit_test(a_snapshot_keeps_surfaces_locks_platforms_and_far_places),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

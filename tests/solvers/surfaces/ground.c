/* Materials under props: sliding, bouncing, rolling and belts. */
#include "yard.h"

#define PUCK "box = 0.5 0.5 0.2 m\nposition = 0 0 0.1 m\n"

static float sliding_distance(float speed, float own, float other)
{
    return speed * speed / (2 * sqrtf(own * other) * GRAVITY);
}

static void a_crate_slides_as_far_as_the_levels_material_lets_it(void **state)
{
    need(state, TN_CAN_SURFACES);
    const float frictions[] = {0.02f, 0.1f, 0.5f};
    for (uint32_t i = 0; i < TN_COUNT(frictions); i++) {
        yard *at = open_yard(
            state, "[material FLOOR]\nfriction = %g\n[body puck]\n" PUCK "velocity = 6 0 0 m/s\n",
            frictions[i]);
        stage_run(&at->on, 330);
        assert_within_percent(position_of(at, "puck").x, sliding_distance(6, 0.8f, frictions[i]),
                              3 * our_share(at, 0.4f));
    }
}

static void of_two_rules_for_combining_the_earlier_counts(void **state)
{
    need(state, TN_CAN_SURFACES);
    const struct {
        const char *floor, *puck;
        float friction;
    } pairs[] = {{"usual", "average", 0.5f},
                 {"multiply", "usual", 0.09f},
                 {"maximum", "minimum", 0.1f},
                 {"maximum", "multiply", 0.9f}};
    for (uint32_t i = 0; i < TN_COUNT(pairs); i++) {
        yard *at =
            open_yard(state,
                      "[material floor]\nfriction = 0.1\nfriction_combine = %s\n"
                      "bounciness = 0.8\nbounciness_combine = multiply\n"
                      "[material felt]\nfriction = 0.9\nfriction_combine = %s\n"
                      "[body puck]\n" PUCK "material = felt\nvelocity = 6 0 0 m/s\n"
                      "[body ball]\nsphere = 0.2 m\nposition = 0 3 20.2 m\nbounciness = 0.5\n",
                      pairs[i].floor, pairs[i].puck);
        float rebound = 0;
        for (int tick = 0; tick < 420; tick++) {
            stage_run(&at->on, 1);
            rebound = tn_max(velocity_of(at, "ball").z, rebound);
        }
        assert_within_percent(position_of(at, "puck").x,
                              sliding_distance(6, pairs[i].friction, pairs[i].friction),
                              3 * our_share(at, 0.5f));
        assert_within_3_percent(rebound, 0.4f * sqrtf(2 * GRAVITY * 20));
    }
}

static void a_bodys_own_key_wins_over_its_material(void **state)
{
    const char *const own[] = {"", "friction = 0.4\n"};
    for (uint32_t i = 0; i < 2; i++) {
        yard *at = open_yard(state,
                             "[material soap]\nfriction = 0.05\n[body puck]\n" PUCK
                             "material = soap\nvelocity = 6 0 0 m/s\n%s",
                             own[i]);
        stage_run(&at->on, 240);
        assert_within_percent(position_of(at, "puck").x,
                              sliding_distance(6, i ? 0.4f : 0.05f, 0.8f),
                              3 * our_share(at, 0.35f));
    }
}

static void each_shape_of_a_compound_has_its_own_material(void **state)
{
    need(state, TN_CAN_SURFACES);
    for (int turn = 0; turn <= 180; turn += 180) {
        yard *at = open_yard(state,
                             "[material soap]\nfriction = 0.05\n[body sled]\nposition = 0 0 0.1 "
                             "m\nvelocity = 6 0 0 m/s\nrotation = %d 0 0\n"
                             "[shape runner]\nbody = sled\nbox = 1 1 0.1 m\nposition = 0 0 -0.05 "
                             "m\nmaterial = soap\n"
                             "[shape seat]\nbody = sled\nbox = 1 1 0.1 m\nposition = 0 0 0.05 m\n",
                             turn);
        stage_run(&at->on, 240);
        assert_within_percent(position_of(at, "sled").x,
                              sliding_distance(6, turn ? 0.8f : 0.05f, 0.8f),
                              3 * our_share(at, 0.5f));
    }
}

static void a_puck_that_leaves_the_ice_stops_on_the_floor_beyond(void **state)
{
    need(state, TN_CAN_SURFACES);
    const float bank = solver_has(state, TN_CAN_SEAMLESS) ? 1 : 0.98f;
    yard *at = open_yard(
        state,
        "[material ice]\nfriction = 0\n[block rink]\nmin = -1 -1 0 m\nmax = 10 1 1 m\nmaterial = "
        "ice\n"
        "[block bank]\nmin = 10 -1 0 m\nmax = 30 1 %g m\n"
        "[body puck]\ncylinder = 0.1 0.05 m\nposition = 0 0 1.025 m\nvelocity = 8 0 0 m/s\n",
        bank);
    stage_run(&at->on, 180);
    assert_near(position_of(at, "puck").x, 10 + sliding_distance(8, 0.8f, 0.8f),
                0.2 * our_share(at, 0.1f));
}

static void a_ball_bounces_by_the_floors_bounciness(void **state)
{
    need(state, TN_CAN_SURFACES);
    yard *at = open_yard(
        state,
        "[material floor]\nbounciness = 0.8\n[body ball]\nsphere = 0.2 m\nposition = 0 0 5.2 m\n");
    float top = 0;
    stage_run(&at->on, 70);
    for (int tick = 0; tick < 80; tick++) {
        stage_run(&at->on, 1);
        top = tn_max(position_of(at, "ball").z - 0.2f, top);
    }
    assert_within_percent(sqrtf(top / 5), 0.8, 3 * our_share(at, 0.05f));
}

/* It slows by c g / (1 + I / m r^2). */
static void rolling_resistance_stops_balls_and_barrels_where_it_should(void **state)
{
    need(state, TN_CAN_ROLLING_RESISTANCE);
    const struct {
        const char *text;
        float radius, inertia, resistance;
    } cases[] = {
        {"sphere = 0.1 m\nrolling_resistance = 0.05\n", 0.1f, 0.4f, 0.05f},
        {"sphere = 0.6 m\n[material floor]\nrolling_resistance = 0.2\n", 0.6f, 0.4f, 0.2f},
        {"cylinder = 0.3 0.9 m\nrotation = 90 0 0\nrolling_resistance = 0.1\n", 0.3f, 0.5f, 0.1f}};
    const bool barrels_rumble = solver_is(state, "box3d") || solver_is(state, "bullet");
    for (uint32_t i = 0; i < (barrels_rumble ? 2 : TN_COUNT(cases)); i++) {
        const float radius = cases[i].radius;
        yard *at = open_yard(
            state, "[body it]\nposition = 0 0 %g m\nvelocity = 3 0 0 m/s\nspin = 0 %g 0 rad/s\n%s",
            radius, 3 / radius, cases[i].text);
        stage_run(&at->on, 720);
        assert_within_percent(position_of(at, "it").x,
                              9 * (1 + cases[i].inertia) / (2 * cases[i].resistance * GRAVITY),
                              3 * our_share(at, 0.2f));
        assert_true(is_asleep(at, "it"));
    }
}

static void a_belt_brings_a_crate_to_its_speed_and_keeps_it_awake(void **state)
{
    need(state, TN_CAN_SURFACE_VELOCITY);
    const struct {
        const char *text;
        tn_vec3 velocity;
    } belts[] = {
        {"position = 0 0 0.1 m\n[material floor]\nsurface_velocity = 2 0 0 m/s\n", {2, 0, 0}},
        {"position = 0 0 0.1 m\n[material floor]\nsurface_velocity = 0 0.03 5 m/s\n",
         {0, 0.03f, 0}},
        {"position = 0 0 0.1 m\nsurface_velocity = 1 0 0 m/s\n", {-1, 0, 0}},
        {"position = 0 0 1.1 m\n[body belt]\nkind = fixed\nbox = 40 4 1 m\nposition = 0 0 0.5 m\n"
         "rotation = 0 0 90\nsurface_velocity = 2 0 0 m/s\n",
         {0, 2, 0}}};
    for (uint32_t i = 0; i < TN_COUNT(belts); i++) {
        yard *at = open_yard(state, "[body crate]\nbox = 0.5 0.5 0.2 m\n%s", belts[i].text);
        stage_run(&at->on, 180);
        assert_vec_near(velocity_of(at, "crate"), belts[i].velocity,
                        0.03 * tn_length(belts[i].velocity));
    }
}

static void a_material_that_changes_is_felt_by_what_sleeps_on_it(void **state)
{
    need(state, TN_CAN_SURFACE_VELOCITY);
    yard *at = open_yard(state, "[body puck]\n" PUCK);
    const tn_materials *materials = sim_table(at->on.sim, TN_MATERIALS);
    stage_run(&at->on, 150);
    assert_true(is_asleep(at, "puck"));
    tn_surface belt = tn_surface_unset();
    belt.velocity = tn_vec(at->metre, 0, 0);
    assert_ok(materials->define(materials, "floor", &belt, &error));
    stage_run(&at->on, 30);
    assert_within_3_percent(velocity_of(at, "puck").x, 1);
}

int test_ground(yard *at)
{
    const struct CMUnitTest tests[] = {
        TEST(a_crate_slides_as_far_as_the_levels_material_lets_it),
        TEST(of_two_rules_for_combining_the_earlier_counts),
        TEST(a_bodys_own_key_wins_over_its_material),
        TEST(each_shape_of_a_compound_has_its_own_material),
        TEST(a_puck_that_leaves_the_ice_stops_on_the_floor_beyond),
        TEST(a_ball_bounces_by_the_floors_bounciness),
        TEST(rolling_resistance_stops_balls_and_barrels_where_it_should),
        TEST(a_belt_brings_a_crate_to_its_speed_and_keeps_it_awake),
        TEST(a_material_that_changes_is_felt_by_what_sleeps_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

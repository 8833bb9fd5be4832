/* How hard things meet and press, and what they are made of. */
#include "yard.h"

static void an_impact_has_the_momentum_that_it_turned_round(void **state)
{
    need(state, TN_SOLVER_CONTACTS);
    const char *const shapes[] = {"sphere = 0.25 m", "box = 0.5 0.5 0.5 m", "cylinder = 0.3 0.5 m"};
    const float heights[] = {0.31f, 1, 2.17f, 12}, masses[] = {1, 1000};
    for (uint32_t i = 0; i < 48; i++) {
        const float height = heights[i % 4], mass = masses[i / 4 % 2],
                    bounciness = i / 8 % 2 ? 0.5f : 0;
        yard *at =
            open_yard(state, "[body it]\n%s\nposition = 0 0 %g m\nmass = %g\nbounciness = %g\n",
                      shapes[i / 16], 0.25f + height, mass, bounciness);
        assert_within_percent(await_impact(at, TN_EVENT_COLLISION_STARTED, 200).impulse,
                              mass * (1 + bounciness) * sqrtf(2 * GRAVITY * height),
                              3 * our_share(at, 0.05f));
    }
}

static void two_props_meet_with_their_reduced_mass(void **state)
{
    need(state, TN_SOLVER_CONTACTS);
    yard *at = open_yard(
        state,
        "[body a]\nsphere = 0.3 m\nposition = -1 0 30 m\nmass = 2\nbounciness = 0.4\nvelocity = 5 "
        "0 0 m/s\n"
        "[body b]\nsphere = 0.3 m\nposition = 1.03 0 30 m\nmass = 6\nvelocity = -2 0 0 m/s\n");
    assert_within_3_percent(await_impact(at, TN_EVENT_COLLISION_STARTED, 60).impulse,
                            1.5 * 7 * 1.4);
}

static void an_event_names_the_shapes_and_materials_that_met(void **state)
{
    need(state, TN_SOLVER_CONTACTS);
    yard *at = open_yard(state, "[body hammer]\nposition = 0 0 2 m\nmaterial = wood\n[shape "
                                "handle]\nbody = hammer\nbox = 0.1 0.1 1 m\n"
                                "[shape head]\nbody = hammer\nbox = 0.4 0.4 0.2 m\nposition = 0 0 "
                                "-0.6 m\nmaterial = steel\n");
    const tn_impact impact = await_impact(at, TN_EVENT_COLLISION_STARTED, 60);
    assert_int_equal(impact.shapes[0], 1);
    assert_string_equal(impact.materials[0], "steel");
    assert_string_equal(impact.materials[1], "floor");
}

static void a_plank_that_topples_slaps_the_floor_once(void **state)
{
    need(state, TN_SOLVER_CONTACTS);
    /* Under Bullet the shortest leaves the floor as it falls, so its slap is a new collision. */
    for (int length = solver_is(state, "bullet") ? 2 : 1; length <= 4; length++) {
        const float lean = 10 * TN_RADIANS_PER_DEGREE;
        yard *at = open_yard(
            state,
            "[body plank]\nbox = 0.1 0.5 %d m\nposition = 0 0 %g m\nrotation = 0 10 0\nmass = 20\n",
            length, ((float)length * cosf(lean) + 0.1f * sinf(lean)) / 2);
        assert_above(await_impact(at, TN_EVENT_IMPACT, 300).impulse, 10);
        stage_run(&at->on, 200);
        /* Under these two it does rebound, and comes down again. */
        const bool rebounds = solver_is(state, "jolt") || solver_is(state, "bullet");
        assert_between(stage_count(&at->on, TN_EVENT_IMPACT), 1, rebounds ? 2 : 1);
    }
}

static void resting_sliding_and_rolling_are_silent(void **state)
{
    need(state, TN_SOLVER_CONTACTS);
    /* Box3D's cylinder is a prism, which does hop at speed. */
    const int speed = solver_is(state, "box3d") ? 3 : 8;
    yard *at = open_yard(
        state,
        "[body stack]\nbox = 0.5 0.5 0.5 m\nposition = 0 -4 0.25 m\ncount = 1 1 4\n"
        "[body puck]\nbox = 0.5 0.5 0.2 m\nposition = 0 -2 0.1 m\nvelocity = 12 0 0 "
        "m/s\nfriction = 0.1\n"
        "[body ball]\nsphere = 0.2 m\nposition = 0 0 0.2 m\nvelocity = 12 0 0 m/s\n"
        "[body barrel]\ncylinder = 0.3 0.9 m\nrotation = 90 0 0\nposition = 0 2 0.3 "
        "m\nvelocity = %d 0 0 m/s\n"
        "[body log]\ncapsule = 0.2 1 m\nrotation = 90 0 0\nposition = 0 5 0.2 m\nvelocity = "
        "8 0 0 m/s\n",
        speed);
    stage_run(&at->on, 240);
    assert_int_equal(stage_count(&at->on, TN_EVENT_IMPACT), 0);
}

static void need_forces(void **state)
{
    need(state, TN_SOLVER_CONTACTS);
    const yard *at = *state;
    const tn_solver_contacts *table = tn_sim_table(at->on.sim->sim, TN_SOLVER_CONTACTS);
    if (!table->contacts) {
        skip();
    }
}

static void contacts_bear_the_weight_above_them_awake_and_asleep(void **state)
{
    need_forces(state);
    yard *at = open_yard(
        state, "[body lower]\nbox = 1 1 1 m\nposition = 0 0 0.5 m\nmass = 30\nmaterial = wood\n"
               "[body upper]\nbox = 0.5 0.5 0.5 m\nposition = 0 0 1.25 m\nmass = 10\n");
    for (int ticks = 25; ticks < 300; ticks *= 8) {
        stage_run(&at->on, ticks);
        tn_body_contact contacts[4];
        assert_int_equal(
            at->on.bodies->contacts(at->on.bodies, stage_id(&at->on, "lower"), contacts, 4), 2);
        assert_int_equal(contacts[0].other, TN_ID_WORLD);
        assert_string_equal(contacts[0].materials[0], "wood");
        assert_string_equal(contacts[0].materials[1], "floor");
        assert_within_3_percent(contacts[0].force.z / at->metre, 40 * GRAVITY);
        assert_within_3_percent(contacts[1].force.z / at->metre, -10 * GRAVITY);
        assert_near(contacts[1].point.z / at->metre, 1, 0.03);
    }
    assert_true(is_asleep(at, "lower"));
}

static void a_contacts_force_has_its_friction(void **state)
{
    need_forces(state);
    yard *at = open_yard(
        state,
        "[body puck]\nbox = 1 1 0.2 m\nposition = 0 0 0.1 m\nmass = 5\nvelocity = 9 0 0 m/s\n");
    stage_run(&at->on, 30);
    tn_body_contact contact;
    assert_int_equal(at->on.bodies->contacts(at->on.bodies, stage_id(&at->on, "puck"), &contact, 1),
                     1);
    assert_within_3_percent(contact.force.x / at->metre, -0.8 * 5 * GRAVITY);
    assert_near(contact.point.x / at->metre, position_of(at, "puck").x, 0.5);
}

static void a_blow_on_what_stands_on_the_floor_is_one_event_with_all_its_impulse(void **state)
{
    if (!solver_is(state, "rigid-prop")) {
        skip();
    }
    /* From heights that put the blow at every moment of a tick. */
    for (int i = 0; i < 16; i++) {
        const float mass = i % 2 ? 2000 : 50, height = 5 + 0.011f * (float)i;
        yard *at = open_yard(
            state,
            "[body crate]\nbox = 1 1 1 m\nposition = 0 0 0.5 m\nmass = 20\nbounciness = 0\n"
            "[body it]\nsphere = 0.2 m\nposition = 0 0 %g m\nmass = %g\nbounciness = 0\n",
            1.2f + height, mass);
        stage_run(&at->on, 30);
        assert_within_3_percent(await_impact(at, TN_EVENT_COLLISION_STARTED, 60).impulse,
                                mass * sqrtf(2 * GRAVITY * height));
        for (int tick = 0; tick < 10; tick++) {
            stage_run(&at->on, 1);
            assert_null(tn_event_find(at->on.events, TN_EVENT_IMPACT, stage_id(&at->on, "it")));
        }
    }
}

int test_impacts(yard *at)
{
    const struct CMUnitTest tests[] = {
        TEST(an_impact_has_the_momentum_that_it_turned_round),
        TEST(two_props_meet_with_their_reduced_mass),
        TEST(an_event_names_the_shapes_and_materials_that_met),
        TEST(a_plank_that_topples_slaps_the_floor_once),
        TEST(resting_sliding_and_rolling_are_silent),
        TEST(contacts_bear_the_weight_above_them_awake_and_asleep),
        TEST(a_contacts_force_has_its_friction),
        TEST(a_blow_on_what_stands_on_the_floor_is_one_event_with_all_its_impulse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

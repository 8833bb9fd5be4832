/* What gives way to an actor, and what an actor gives way to. */
#include "support/stage.h"

#define YARD                                                                                       \
    IN_METRES "world = boxes\nmover = %s\nsolver = rigid-prop\nsystems = %s\n[block floor]\nmin "  \
              "= -99 -99 -1\nmax = 99 99 0\n"

static float jump_height(const char *mover, const char *hat)
{
    stage on = stage_open(YARD "[actor player]\n%s", 60, mover, "carry", hat);
    stage_run(&on, 60);
    stage_command(&on, "player", (tn_command){.buttons = TN_BUTTON_JUMP});
    float top = 0;
    for (int tick = 0; tick < 30; tick++) {
        stage_run(&on, 1);
        stage_command(&on, "player", (tn_command){.buttons = TN_BUTTON_JUMP});
        top = tn_max(stage_position(&on, "player").z, top);
    }
    stage_close(&on);
    return top;
}

static void a_box_on_the_head_takes_its_share_of_a_jump(void **state)
{
    const char *const movers[] = {"source", "kinematic", "parkour"};
    for (uint32_t i = 0; i < TN_COUNT(movers); i++) {
        const float free = jump_height(movers[i], "");
        const char *hat = "[body hat]\nbox = 0.2 0.2 0.1\nposition = 0 0 2.1\nbounciness = "
                          "0\ncount = 1 1 %d\nmass = %g\n";
        assert_between(jump_height(movers[i], text_of(hat, 1, 0.05)) / free, 0.85, 1.01);
        assert_between(jump_height(movers[i], text_of(hat, 3, 0.05)) / free, 0.85, 1.01);
        assert_between(jump_height(movers[i], text_of(hat, 1, 80.0)) / free, 0.1, 0.35);
    }
}

static void a_prop_in_the_air_gives_way_by_the_ratio_of_the_masses(void **state)
{
    const float masses[] = {0.05f, 20, 80, 2000};
    for (uint32_t i = 0; i < TN_COUNT(masses); i++) {
        stage on = stage_open(
            YARD "[actor player]\nposition = 0 0 90\nvelocity = 22 0 0\n"
                 "[body it]\nbox = 0.3 0.3 0.3\nposition = 3 0 90.5\nmass = %g\nbounciness = 0\n",
            60, "source", "carry", masses[i]);
        stage_run(&on, 20);
        const float common = 22 * 80 / (80 + masses[i]);
        assert_near(stage_read(&on, "player").velocity.x, common, 0.03 * common);
        assert_near(stage_read(&on, "it").velocity.x, common, 0.03 * common);
        stage_close(&on);
    }
}

static void a_heavy_or_wedged_crate_still_stops_a_runner_dead(void **state)
{
    const char *const crates[] = {"mass = 200\n",
                                  "mass = 1\n[block wall]\nmin = 6.5 -9 0\nmax = 7 9 3\n"};
    for (uint32_t i = 0; i < TN_COUNT(crates); i++) {
        stage on = stage_open(YARD "[actor player]\n[body it]\nposition = 6 0 0.5\n%s", 60,
                              "source", "carry", crates[i]);
        stage_command(&on, "player", (tn_command){.forward = 1});
        stage_run(&on, 90);
        assert_near(stage_position(&on, "it").x, 6, 0.01);
        assert_near(stage_read(&on, "player").velocity.x, 0, 0.01);
        stage_close(&on);
    }
}

static void a_light_plate_is_not_pressed_into_the_wall(void **state)
{
    for (int plates = 1; plates <= 3; plates += 2) {
        stage on = stage_open(YARD "[block wall]\nmin = 4 -9 0\nmax = 5 9 3\n[actor player]\n"
                                   "[body it]\nbox = 0.05 1 1.5\nmass = 100 g\n"
                                   "position = %g 0 0.75\ncount = %d 1 1\n",
                              60, "source", "carry", 4.024 - 0.05 * plates, plates);
        stage_command(&on, "player", (tn_command){.forward = 1});
        for (int tick = 0; tick < 120; tick++) {
            stage_run(&on, 1);
            assert_below(stage_read(&on, text_of("it.%d", plates - 1)).bounds.max.x, 4.002);
        }
        assert_above(stage_position(&on, "player").x, 3.4);
        stage_close(&on);
    }
}

static void only_with_knockback_does_a_prop_move_an_actor(void **state)
{
    const float masses[] = {1, 80, 1000};
    for (uint32_t i = 0; i < 6; i++) {
        const float mass = masses[i / 2];
        stage on = stage_open(YARD "[actor player]\nposition = 0 0 90\nknockback = %d\n"
                                   "[body it]\nsphere = 0.3\nposition = -2 0 90.7\nvelocity = 10 0 "
                                   "0\nmass = %g\nbounciness = 0\n",
                              60, "source", "script", i % 2, mass);
        stage_run(&on, 20);
        const float common = i % 2 ? 10 * mass / (80 + mass) : 0;
        assert_near(stage_read(&on, "player").velocity.x, common, 0.13 * common);
        assert_near(80 * stage_read(&on, "player").velocity.x +
                        mass * stage_read(&on, "it").velocity.x,
                    i % 2 ? 10 * mass : 0, 1.1 * mass);
        stage_close(&on);
    }
}

static void a_boulder_presses_nobody_into_a_wall(void **state)
{
    stage on = stage_open(
        YARD "[block wall]\nmin = 2 -9 0\nmax = 2.1 9 5\n[actor player]\nknockback = on\n"
             "[body it]\nsphere = 0.9\nposition = -4 0 0.9\nvelocity = 15 0 0\nmass = 5000\n",
        60, "source", "carry");
    stage_run(&on, 240);
    assert_between(stage_position(&on, "player").x, 1.5, 2 - 16 * 0.0254);
    assert_below(stage_position(&on, "it").x, 0.35);
    assert_int_equal(stage_count(&on, TN_EVENT_STUCK), 0);
    assert_between(stage_count(&on, TN_EVENT_IMPACT), 0, 5);
    stage_close(&on);
}

static void a_crate_that_strikes_a_falling_actor_takes_it_along_without_spinning(void **state)
{
    stage on = stage_open(
        YARD "[actor player]\nposition = 0 0 90\nknockback = on\n"
             "[body it]\nbox = 0.4 0.4 0.4\nposition = -1 0 91\nvelocity = 10 0 0\nmass = 1500\n",
        60, "source", "carry");
    stage_run(&on, 30);
    const float player = stage_read(&on, "player").velocity.x;
    assert_near(player, 1.1 * 15000 / 1580, 0.3);
    assert_near(80 * player + 1500 * stage_read(&on, "it").velocity.x, 15000, 450);
    assert_below(tn_length(stage_read(&on, "it").spin), 0.5);
    stage_close(&on);
}

static void a_boulder_pushes_an_actor_along_the_floor_in_silence(void **state)
{
    stage on = stage_open(
        YARD "[actor player]\nknockback = on\n[body it]\nsphere = 1\nposition = -1.6 0 1\n"
             "velocity = 4 0 0\nspin = 0 4 0 rad/s\nmass = 3000\n",
        60, "source", "carry");
    for (int tick = 0; tick < 120; tick++) {
        stage_run(&on, 1);
        assert_near(stage_position(&on, "it").z, 1, 0.005);
    }
    /* Only the actor's friction brakes it, with at most 4 times its momentum a second. */
    assert_between(stage_read(&on, "it").velocity.x, 4 * 0.97 - 2 * 4 * 80 * 4 / 3000.0, 4);
    assert_above(stage_position(&on, "player").x, 6);
    assert_int_equal(stage_count(&on, TN_EVENT_IMPACT), 0);
    stage_close(&on);
}

static void an_actor_strikes_a_prop_with_their_reduced_mass(void **state)
{
    const float masses[] = {0.05f, 80, 1000};
    for (uint32_t i = 0; i < TN_COUNT(masses); i++) {
        stage on = stage_open(YARD "[actor player]\nposition = 0 0 90\nvelocity = 5 0 0\n"
                                   "[body it]\nbox = 0.4 0.4 0.4\nposition = 1 0 91\nmass = %g\n",
                              60, "source", "carry", masses[i]);
        const tn_event *event = NULL;
        for (int tick = 0; tick < 20 && !event; tick++) {
            stage_run(&on, 1);
            event = tn_event_of(on.events, TN_EVENT_COLLISION_STARTED, stage_id(&on, "player"));
        }
        tn_impact impact;
        assert_true(on.events->impact(on.events, event, &impact));
        assert_near(impact.impulse / (5 * 80 * masses[i] / (80 + masses[i])), 1, 0.03);
        stage_close(&on);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_on_the_head_takes_its_share_of_a_jump),
        cmocka_unit_test(a_prop_in_the_air_gives_way_by_the_ratio_of_the_masses),
        cmocka_unit_test(a_heavy_or_wedged_crate_still_stops_a_runner_dead),
        cmocka_unit_test(a_light_plate_is_not_pressed_into_the_wall),
        cmocka_unit_test(only_with_knockback_does_a_prop_move_an_actor),
        cmocka_unit_test(a_boulder_presses_nobody_into_a_wall),
        cmocka_unit_test(a_crate_that_strikes_a_falling_actor_takes_it_along_without_spinning),
        cmocka_unit_test(a_boulder_pushes_an_actor_along_the_floor_in_silence),
        cmocka_unit_test(an_actor_strikes_a_prop_with_their_reduced_mass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

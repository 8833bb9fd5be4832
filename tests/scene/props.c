/* Actors and props without the carry system: each is solid to the other, and neither drives it. */
#include "support/stage.h"

#define ON_A_FLOOR                                                                                 \
    IN_METRES "world = boxes\nmover = source\nsolver = rigid-prop\nsystems = %s\n"                 \
              "[block floor]\nmin = -99 -99 -1\nmax = 99 99 0\n"

static const float HALF_WIDTH = 16 * 0.0254f;

static float overlap_with_props(const stage *on, const char *name)
{
    const tn_mover_state body = stage_actor(on, name).mover;
    const tn_contact_request request = tn_contacts_at(body.hull, body.position, TN_CONTENTS_PROP);
    const tn_world *view = on->queries->view(on->queries);
    tn_contact deepest;
    return view->contacts(view, &request, &deepest, 1) ? deepest.depth : 0;
}

static void meet_a_crate(int rate, double start, bool wall, const char *systems)
{
    stage on = stage_open(ON_A_FLOOR "%s[actor walker]\n[body crate]\nposition = %g 0 0.5\n"
                                     "mass = 200\nfriction = 0\nvelocity = -4 0 0\n",
                          rate, systems,
                          wall ? "[block wall]\nmin = -2 -9 0\nmax = -0.41 9 3\n" : "", start);
    for (int tick = 0; tick < 3 * rate; tick++) {
        /* Against the wall it waits for the crate before it walks. */
        stage_command(&on, "walker", (tn_command){.forward = wall && tick < rate ? 0.0f : 0.3f});
        const float before = stage_position(&on, "walker").x;
        stage_run(&on, 1);
        const float now = stage_position(&on, "walker").x;
        assert_above(now, before);
        assert_below(overlap_with_props(&on, "walker"), 0.01);
        assert_below(now, stage_position(&on, "crate").x);
    }
    assert_int_equal(stage_count(&on, TN_EVENT_STUCK), 0);
    assert_above(stage_read(&on, "crate").velocity.x, 0);
    stage_close(&on);
}

static void a_heavy_crate_neither_passes_nor_pushes_a_walker(void **state)
{
    for (int i = 0; i < 40; i++) {
        meet_a_crate(i % 5 ? 60 : 30, 3 + 0.0037 * i, i % 2, i % 4 < 2 ? "carry" : "script");
    }
}

static void a_prop_that_leans_on_an_actor_does_not_move_it(void **state)
{
    for (int degrees = 0; degrees < 45; degrees += 11) {
        stage on = stage_open(ON_A_FLOOR "[actor post]\n[body crate]\nposition = 1.5 0 0.5\n"
                                         "rotation = 0 0 %d\nmass = 200\nfriction = 0\n",
                              60, "carry", degrees);
        for (int tick = 0; tick < 600; tick++) {
            stage_command(&on, "post", (tn_command){.forward = 0.02f});
            on.bodies->add_force(on.bodies, stage_id(&on, "crate"), tn_vec(-1000, 0, 0),
                                 tn_vec(0, 0, 0));
            stage_run(&on, 1);
            assert_above(stage_position(&on, "post").x, 0);
        }
        stage_close(&on);
    }
}

static void walking_alone_never_drives_a_prop(void **state)
{
    stage on = stage_open(ON_A_FLOOR "[actor walker]\n[body crate]\nposition = 3 0 0.5\nmass = 1\n",
                          60, "script");
    stage_command(&on, "walker", (tn_command){.forward = 1});
    stage_run(&on, 180);
    assert_vec_near(stage_position(&on, "crate"), tn_vec(3, 0, 0.5f), 0.002);
    assert_near(stage_position(&on, "walker").x, 2.5 - HALF_WIDTH, 0.003);
    stage_close(&on);
}

static void standing_on_a_crate_disturbs_nothing(void **state)
{
    const int masses[] = {1, 20, 200};
    for (int i = 0; i < 6; i++) {
        stage on = stage_open(ON_A_FLOOR "[body crate]\nbox = 0.5 0.5 0.5\nposition = 0 0 0.25\n"
                                         "mass = %d\n[body can]\nbox = 0.07 0.07 0.12\n"
                                         "position = 0.335 0 0.06\n[actor stander]\n"
                                         "position = %g 0 0.51\n",
                              60, "carry", masses[i % 3], i < 3 ? 0 : 0.3);
        const tn_vec3 start = stage_position(&on, "stander");
        stage_run(&on, 600);
        assert_vec_near(stage_position(&on, "stander"), tn_vec(start.x, 0, 0.5f), 0.005);
        assert_vec_near(stage_position(&on, "crate"), tn_vec(0, 0, 0.25f), 0.005);
        stage_command(&on, "stander", (tn_command){.buttons = TN_BUTTON_JUMP});
        stage_run(&on, 30);
        assert_above(stage_position(&on, "stander").z, 1.5);
        assert_vec_near(stage_position(&on, "can"), tn_vec(0.335f, 0, 0.06f), 0.002);
        assert_int_equal(stage_read(&on, "can").flags, TN_OBJECT_ASLEEP);
        stage_close(&on);
    }
}

static void a_prop_rests_on_a_head_until_the_head_leaves(void **state)
{
    stage on = stage_open(ON_A_FLOOR "[actor porter]\n[body hat]\nbox = 0.3 0.3 0.3\n"
                                     "position = 0 0 2.5\n",
                          60, "carry");
    stage_run(&on, 240);
    assert_near(stage_position(&on, "hat").z, 72 * 0.0254 + 0.15, 0.01);
    assert_near(stage_position(&on, "porter").z, 0, 0.001);
    stage_command(&on, "porter", (tn_command){.forward = 1});
    stage_run(&on, 120);
    assert_above(stage_position(&on, "porter").x, 10);
    assert_near(stage_position(&on, "hat").z, 0.15, 0.01);
    stage_close(&on);
}

static void an_actor_buried_in_a_heap_does_not_pass_through_it(void **state)
{
    stage on = stage_open(ON_A_FLOOR "[body heap]\nbox = 0.3 0.3 0.3\nposition = -1.2 -1.2 0.15\n"
                                     "count = 9 9 7\n[actor buried]\nposition = 0 0 0.2\n",
                          60, "script");
    stage_command(&on, "buried", (tn_command){.forward = 1});
    stage_run(&on, 30);
    assert_below(stage_position(&on, "buried").x, 0.3);
    assert_int_not_equal(stage_read(&on, "buried").ground, TN_ID_NONE);
    assert_int_equal(stage_count(&on, TN_EVENT_STUCK), 0);
    stage_close(&on);
}

static void masks_and_ignored_pairs_let_an_actor_through(void **state)
{
    stage on = stage_open(ON_A_FLOOR "[actor walker]\n[body masked]\nposition = 2 0 0.5\nmask = 2\n"
                                     "[body ignored]\nposition = 4 0 0.5\n",
                          60, "carry");
    assert_ok(
        on.bodies->ignore(on.bodies, stage_id(&on, "walker"), stage_id(&on, "ignored"), 1, &error));
    stage_command(&on, "walker", (tn_command){.forward = 1});
    stage_run(&on, 60);
    assert_above(stage_position(&on, "walker").x, 7);
    assert_vec_near(stage_position(&on, "masked"), tn_vec(2, 0, 0.5f), 0.002);
    assert_vec_near(stage_position(&on, "ignored"), tn_vec(4, 0, 0.5f), 0.002);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heavy_crate_neither_passes_nor_pushes_a_walker),
        cmocka_unit_test(a_prop_that_leans_on_an_actor_does_not_move_it),
        cmocka_unit_test(walking_alone_never_drives_a_prop),
        cmocka_unit_test(standing_on_a_crate_disturbs_nothing),
        cmocka_unit_test(a_prop_rests_on_a_head_until_the_head_leaves),
        cmocka_unit_test(an_actor_buried_in_a_heap_does_not_pass_through_it),
        cmocka_unit_test(masks_and_ignored_pairs_let_an_actor_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

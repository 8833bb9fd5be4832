/* Materials by name, what actors and traces make of them, and retuning an actor. */
#include <tenon/materials.h>

#include "support/stage.h"

#define FLOOR "[block floor]\nmin = -99 -99 -1\nmax = 99 99 0\nmaterial = floor\n"
#define YARD IN_METRES "world = boxes\nmover = %s\nsolver = rigid-prop\n" FLOOR

static const char *const movers[] = {"source", "kinematic", "parkour"};

static float speed_gained(const char *mover, const char *text)
{
    stage on = stage_open(YARD "[actor player]\n%s", 240, mover, text);
    stage_run(&on, 60);
    stage_command(&on, "player", (tn_command){.forward = 1});
    stage_run(&on, 1);
    const float speed = stage_read(&on, "player").velocity.x;
    stage_close(&on);
    return speed;
}

static void every_movers_grip_is_the_grounds_friction_over_the_usual(void **state)
{
    for (uint32_t i = 0; i < TN_COUNT(movers); i++) {
        const float usual = speed_gained(movers[i], "");
        assert_near(speed_gained(movers[i], "[material floor]\nfriction = 0.2\n") / usual, 0.25,
                    0.01);
        assert_near(speed_gained(movers[i], "[material floor]\nfriction = 3\n") / usual, 1, 0);
        assert_near(
            speed_gained(
                movers[i],
                "position = 0 0 0.51\n[body ice]\nkind = fixed\nbox = 9 9 1\nfriction = 0.4\n") /
                usual,
            0.5, 0.01);
    }
}

static void a_belt_carries_an_actor_who_keeps_its_speed_in_a_jump(void **state)
{
    for (uint32_t i = 0; i < TN_COUNT(movers); i++) {
        stage on = stage_open(YARD "[actor player]\n[material floor]\nsurface_velocity = 0 2 0\n",
                              60, movers[i]);
        stage_run(&on, 120);
        const float start = stage_position(&on, "player").y;
        stage_run(&on, 60);
        assert_near(stage_position(&on, "player").y - start, 2, 0.02);
        stage_command(&on, "player", (tn_command){.buttons = TN_BUTTON_JUMP});
        stage_run(&on, 2);
        assert_int_equal(stage_read(&on, "player").ground, TN_ID_NONE);
        assert_near(stage_read(&on, "player").velocity.y, 2, 0.06);
        stage_close(&on);
    }
}

static void an_actor_jumps_up_through_a_one_way_platform(void **state)
{
    for (uint32_t i = 0; i < 2 * TN_COUNT(movers); i++) {
        stage on = stage_open(
            YARD "[actor player]\nvelocity = 0 0 %d\n[body ledge]\nkind = fixed\nbox = 3 3 0.2\n"
                 "position = 0 0 2.4\none_way = on\n",
            60, movers[i / 2], i % 2 ? 13 : 5);
        stage_run(&on, 240);
        assert_near(stage_position(&on, "player").z, i % 2 ? 2.5 : 0, 0.002);
        assert_int_equal(stage_count(&on, TN_EVENT_STUCK), 0);
        stage_close(&on);
    }
}

static void traces_and_an_actors_events_name_materials(void **state)
{
    stage on = stage_open(
        YARD "[actor player]\nposition = 5 0 1\n[body table]\nkind = fixed\nmaterial = "
             "oak\nposition = 0 0 1\n"
             "[shape top]\nbody = table\nbox = 1 1 0.1\n[shape mat]\nbody = table\nbox = 1 1 "
             "0.1\nposition = 1 0 0\nmaterial = felt\n"
             "[material felt]\nsurface_velocity = 0 3 0\n[material oak]\nbounciness = 0.5\n",
        60, "source");
    const tn_world *view = on.queries->view(on.queries);
    assert_string_equal(
        tn_world_trace(view, tn_hull_ray(), tn_vec(0, 0, 2), tn_vec(0, 0, 0), TN_MASK_SOLID)
            .material,
        "oak");
    const tn_trace_hit hit =
        tn_world_trace(view, tn_hull_ray(), tn_vec(1, 0, 2), tn_vec(1, 0, 0), TN_MASK_SOLID);
    assert_string_equal(hit.material, "felt");
    assert_vec_near(hit.velocity, tn_vec(0, 3, 0), 1e-6);
    assert_near(tn_surface_of(sim_table(on.sim, TN_MATERIALS), hit.object, hit.material).bounciness,
                0.5, 0);
    while (!tn_event_collided(on.events, stage_id(&on, "player"))) {
        stage_run(&on, 1);
    }
    const tn_event *event = tn_event_collided(on.events, stage_id(&on, "player"));
    tn_impact impact;
    assert_true(on.events->impact(on.events, event, &impact));
    assert_string_equal(impact.materials[1], "floor");
    assert_near(impact.impulse, 80 * event->speed, 1e-3);
    stage_close(&on);
}

static void a_definition_that_is_passed_back_still_follows_its_material(void **state)
{
    stage on = stage_open(YARD "[material soap]\nfriction = 0.1\n[body it]\nmaterial = soap\n", 60,
                          "source");
    const tn_materials *materials = sim_table(on.sim, TN_MATERIALS);
    const tn_id id = stage_id(&on, "it");
    tn_body body = tn_body_definition(on.bodies, id);
    assert_near(body.friction, 0.1f, 0);
    assert_ok(on.bodies->redefine(on.bodies, id, &body, &error));
    const saved states[] = {sim_save(on.sim, TN_STATE_CHECKPOINT),
                            sim_save(on.sim, TN_STATE_SNAPSHOT)};
    for (uint32_t i = 0; i < TN_COUNT(states); i++) {
        tn_surface rough = tn_surface_unset();
        rough.friction = 2;
        assert_ok(materials->define(materials, "Soap", &rough, &error));
        assert_near(tn_body_definition(on.bodies, id).friction, 2, 0);
        sim_restore(on.sim, states[i]);
        assert_near(tn_body_definition(on.bodies, id).friction, 0.1f, 0);
        saved_free(states[i]);
    }
    stage_close(&on);
}

static void bad_materials_and_locks_are_refused_at_their_lines(void **state)
{
    const char *const cases[][3] = {
        {"[material ice]\n[material ICE]\n", "test.ini:2:", "twice"},
        {"[material ice]\nbounciness = 2\n", "test.ini:2:", "bounciness"},
        {"[body a]\nkind = fixed\nlock = x rxy\n", "test.ini:3:", "not \"rxy\""},
        {"[modules]\nsolver = rigid-prop\n[body a]\none_way = on\n",
         "test.ini:3:", "fixed or kinematic"},
        {text_of("[material %0200d]\n", 0), "test.ini:1:", "127 bytes"},
    };
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        const char *message = sim_refusal("%s", cases[i][0]);
        assert_contains(message, cases[i][1]);
        assert_contains(message, cases[i][2]);
    }
}

static void an_actors_settings_and_mover_change_while_it_runs_and_roll_back(void **state)
{
    stage on = stage_open(YARD "[actor player]\nsource.max_speed = 3\n", 60, "source, kinematic");
    const tn_id id = stage_id(&on, "player");
    stage_command(&on, "player", (tn_command){.forward = 1});
    stage_run(&on, 90);
    const saved before = sim_save(on.sim, TN_STATE_CHECKPOINT);
    assert_ok(on.actors->tune(on.actors, id, "MAX_SPEED", "5", &error));
    assert_int_equal(on.actors->tune(on.actors, id, "max_sped", "9", NULL), TN_BAD_INPUT);
    stage_run(&on, 90);
    assert_near(stage_read(&on, "player").velocity.x, 5, 0.01);
    const tn_vec3 position = stage_position(&on, "player");
    assert_ok(on.actors->set_mover(on.actors, id, "kinematic", NULL, &error));
    tn_actor now = {.size = sizeof now};
    assert_true(on.actors->definition(on.actors, id, &now));
    assert_string_equal(now.mover, "kinematic");
    assert_vec_near(now.position, position, 0);
    assert_near(now.velocity.x, 5, 0.01);
    stage_run(&on, 30);
    assert_int_equal(stage_read(&on, "player").ground, TN_ID_WORLD);
    sim_restore(on.sim, before);
    stage_run(&on, 90);
    assert_near(stage_read(&on, "player").velocity.x, 3, 0.01);
    saved_free(before);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_movers_grip_is_the_grounds_friction_over_the_usual),
        cmocka_unit_test(a_belt_carries_an_actor_who_keeps_its_speed_in_a_jump),
        cmocka_unit_test(an_actor_jumps_up_through_a_one_way_platform),
        cmocka_unit_test(traces_and_an_actors_events_name_materials),
        cmocka_unit_test(a_definition_that_is_passed_back_still_follows_its_material),
        cmocka_unit_test(bad_materials_and_locks_are_refused_at_their_lines),
        cmocka_unit_test(an_actors_settings_and_mover_change_while_it_runs_and_roll_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

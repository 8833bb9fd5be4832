/* SetParent and ClearParent. */
#include "maps.h"

/* A door that turns a quarter about the origin in a second, and a relay that attaches "load". */
static stage play_crane(const char *class_name, const char *parent)
{
    const char *arm = "targetname=arm;origin=0 0 200;distance=90;speed=90;wait=-1;spawnflags=16";
    return play(
        "source",
        level_with(block("func_door_rotating", arm, -8, -8, 192, 8, 8, 208),
                   block(class_name, "targetname=load;spawnflags=4096", 92, -8, 192, 108, 8, 208),
                   point("logic_relay", text_of("targetname=hook;OnTrigger=load,SetParent,%s,0,-1;"
                                                "OnUser1=arm,SetParent,load,0,-1",
                                                parent)),
                   NULL),
        STANDING);
}

static void tell_and_wait(stage *on, const char *name, const char *input)
{
    assert_int_equal(send(on, name, input), 1);
    stage_run(on, RATE + 4);
}

static void a_wall_goes_with_its_new_parent_from_where_it_is_until_it_is_cleared(void **state)
{
    stage on = play_crane("func_brush", "arm");
    tell_and_wait(&on, "arm", "Open");
    tell_and_wait(&on, "hook", "Trigger");
    assert_vec_near(stage_position(&on, "load"), tn_vec(100, 0, 200), 0.01);
    tell_and_wait(&on, "hook", "FireUser1"); /* which would close a circle */

    const saved snapshot = sim_save(on.sim, TN_STATE_SNAPSHOT);
    stage_close(&on);
    on = play_crane("func_brush", "arm");
    sim_restore(on.sim, snapshot);
    saved_free(snapshot);
    tell_and_wait(&on, "arm", "Close");
    assert_vec_near(stage_position(&on, "load"), tn_vec(0, -100, 200), 0.01);
    assert_vec_near(tn_rotate(stage_read(&on, "load").pose.rotation, tn_vec(1, 0, 0)),
                    tn_vec(0, -1, 0), 0.001);
    tell_and_wait(&on, "load", "ClearParent");
    tell_and_wait(&on, "arm", "Open");
    assert_vec_near(stage_position(&on, "load"), tn_vec(0, -100, 200), 0.01);
    stage_close(&on);
}

static void a_template_that_is_carried_makes_its_members_around_it(void **state)
{
    const char *arm = "targetname=arm;origin=0 0 200;distance=90;speed=90;wait=-1;spawnflags=16";
    const char *const classes[] = {"func_brush", "func_physbox"};
    for (uint32_t i = 0; i < TN_COUNT(classes); i++) {
        stage on =
            play("source",
                 level_with(
                     block("func_door_rotating", arm, -8, -8, 192, 8, 8, 208),
                     block(classes[i], "targetname=load;spawnflags=4096", 92, -8, 192, 108, 8, 208),
                     point("point_template",
                           "targetname=maker;origin=50 0 200;parentname=arm;Template01=load"),
                     NULL),
                 STANDING);
        tell_and_wait(&on, "arm", "Open");
        assert_int_equal(send(&on, "maker", "ForceSpawn"), 1);
        stage_run(&on, 2);
        assert_vec_near(stage_position(&on, "load"), tn_vec(0, 100, 200), 1);
        stage_close(&on);
    }
}

static void a_prop_is_carried_and_falls_when_it_is_let_go(void **state)
{
    stage on = play_crane("func_physbox", "arm");
    tell_and_wait(&on, "hook", "Trigger");
    tell_and_wait(&on, "arm", "Open");
    assert_vec_near(stage_position(&on, "load"), tn_vec(0, 100, 200), 0.01);
    send(&on, "load", "ClearParent");
    tell_and_wait(&on, "load", "Wake");
    stage_run(&on, RATE);
    assert_near(stage_position(&on, "load").z, 8, 0.25);
    stage_close(&on);
}

static void what_is_attached_to_an_actor_follows_it_and_goes_with_it(void **state)
{
    stage on = play_crane("func_brush", "!activator");
    const tn_entities *entities = sim_table(on.sim, TN_ENTITIES);
    stage_run(&on, 4);
    entities->send(entities, "hook", "Trigger", stage_id(&on, "player"));
    stage_run(&on, 4);
    put_player(&on, 300, 50, 0);
    stage_run(&on, 4);
    assert_vec_near(stage_position(&on, "load"), tn_vec(400, 50, 200), SKIN);
    on.bodies->remove(on.bodies, stage_id(&on, "player"));
    stage_run(&on, 1);
    assert_false(on.bodies->find(on.bodies, "load"));
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_goes_with_its_new_parent_from_where_it_is_until_it_is_cleared),
        cmocka_unit_test(a_template_that_is_carried_makes_its_members_around_it),
        cmocka_unit_test(a_prop_is_carried_and_falls_when_it_is_let_go),
        cmocka_unit_test(what_is_attached_to_an_actor_follows_it_and_goes_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

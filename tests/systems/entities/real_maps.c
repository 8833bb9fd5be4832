/* Scripted players on maps that other people made. Places and sizes are read from the map files. */
#include "maps.h"
#include "support/openarena.h"

static stage play_at(const char *file, const char *position, const char *script)
{
    return play(
        "auto", file,
        text_of("[actor player]\nposition = %s\n[script player]\n0 = %s\n", position, script));
}

static void assert_on_entity(const stage *on, tn_id id, const char *class_name)
{
    assert_string_equal(tn_body_tag(on->bodies, id), class_name);
}

/* Its deck is drawn at 320 and rests 192 lower. */
static void a_player_walks_onto_a_lift_and_rides_it_up(void **state)
{
    stage on = play_at(openarena_map("oa_dm7"), "540 -1152 129", "forward 1");
    run_until(&on, TN_EVENT_RISING, 1);
    stage_command(&on, "player", (tn_command){.forward = 0});
    assert_near(stage_position(&on, "player").z, 128, 4);
    run_until(&on, TN_EVENT_RAISED, 1);
    assert_near(stage_position(&on, "player").z, 320, SKIN);
    assert_on_entity(&on, stage_read(&on, "player").ground, "func_plat");
    stage_close(&on);
}

/* The door is 8 thick, and its far side is at y -1952. */
static void a_player_opens_a_door_and_walks_through(void **state)
{
    stage on = play_at(openarena_map("oa_bases5"), "-384 -2110 -127", "forward 1, yaw 90");
    assert_on_entity(&on, run_until(&on, TN_EVENT_OPENING, 1).a, "func_door");
    stage_run(&on, 2 * RATE);
    assert_above(stage_position(&on, "player").y, -1952 + 16);
    stage_close(&on);
}

static void a_player_takes_a_jump_pad_to_its_target(void **state)
{
    stage on = play_at(openarena_map("wrackdm17"), "136 0 86", "forward 0");
    const tn_vec3 target = target_of(&on, run_until(&on, TN_EVENT_LAUNCHED, 1).b);
    while (stage_read(&on, "player").velocity.z > 0) {
        stage_run(&on, 1);
    }
    /* The games aim the pad's middle at the target, and the feet leave from within the pad. */
    assert_vec_near(stage_position(&on, "player"), target, 16);
    stage_close(&on);
}

static void a_player_goes_through_a_teleporter(void **state)
{
    stage on = play_at(openarena_map("aggressor"), "128 520 140", "forward 1, yaw 90");
    const tn_vec3 target = target_of(&on, run_until(&on, TN_EVENT_TELEPORTED, 1).b);
    assert_vec_near(stage_position(&on, "player"), tn_add(target, tn_vec(0, 0, -23)), SKIN);
    stage_close(&on);
}

/* From the middle of each teleporter and jump pad. */
static void assert_all_send_somewhere(const char *file, const char *game, uint32_t teleporters,
                                      uint32_t pads)
{
    stage on = play("auto", file, "[actor player]\n");
    assert_contains(on.sim->log.notes, text_of("by the rules of %s\n", game));
    const tn_id player = stage_id(&on, "player");
    for (tn_id id = TN_ID_NONE; (id = on.bodies->next(on.bodies, id));) {
        const tn_object sensor = tn_body_read(on.bodies, id);
        const bool pad = strcmp(sensor.tag, "trigger_push") == 0;
        if (!pad && !strstr(sensor.tag, "teleport")) {
            continue;
        }
        const char *event = pad ? TN_EVENT_LAUNCHED : TN_EVENT_TELEPORTED;
        const uint32_t before = stage_count(&on, event);
        tn_body_set_position(on.bodies, player, tn_bounds_centre(sensor.bounds));
        tn_body_set_velocity(on.bodies, player, tn_vec(0, 0, 0));
        run_until(&on, event, before + 1);
        stage_run(&on, 4);
        assert_false(stage_actor(&on, "player").flags & TN_ACTOR_STUCK);
        (*(pad ? &pads : &teleporters))--;
    }
    assert_int_equal(teleporters, 0);
    assert_int_equal(pads, 0);
    stage_close(&on);
}

static void the_teleporters_and_pads_of_each_quake_work(void **state)
{
    assert_all_send_somewhere(data_path("levels/spirit1dm1.map"), "Quake", 3, 0);
    assert_all_send_somewhere(data_path("levels/spirit2dm4.map"), "Quake II", 1, 3);
    assert_all_send_somewhere(data_path("levels/spirit3ctfduel1.map"), "Quake III", 3, 7);
}

/* Its one spawn point is beside a thick door. */
static void a_crowd_is_not_left_inside_a_door(void **state)
{
    stage on = play("auto", data_path("levels/sm224_rabbit.map"), "[actor bot]\ncount = 16\n");
    stage_run(&on, 4);
    assert_int_equal(stage_count(&on, TN_EVENT_STUCK), 0);
    stage_close(&on);
}

static void a_source_map_and_its_compiled_form_have_the_same_sensor(void **state)
{
    const char *text = data_path("levels/tf2_test2.vmf");
    const char *compiled = data_path("levels/tf2_test2.bsp");
    stage first = play("auto", text, "");
    stage second = play("auto", compiled, "");
    assert_contains(first.sim->log.notes, "by the rules of Source");
    const tn_object a =
        tn_body_read(first.bodies, tn_body_next_with_tag(first.bodies, "trigger_capture_area", 0));
    const tn_object b = tn_body_read(
        second.bodies, tn_body_next_with_tag(second.bodies, "trigger_capture_area", 0));
    assert_int_equal(a.kind, TN_BODY_SENSOR);
    assert_vec_near(a.bounds.min, b.bounds.min, 0.01);
    assert_vec_near(a.bounds.max, b.bounds.max, 0.01);
    stage_close(&first);
    stage_close(&second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_walks_onto_a_lift_and_rides_it_up),
        cmocka_unit_test(a_player_opens_a_door_and_walks_through),
        cmocka_unit_test(a_player_takes_a_jump_pad_to_its_target),
        cmocka_unit_test(a_player_goes_through_a_teleporter),
        cmocka_unit_test(the_teleporters_and_pads_of_each_quake_work),
        cmocka_unit_test(a_crowd_is_not_left_inside_a_door),
        cmocka_unit_test(a_source_map_and_its_compiled_form_have_the_same_sensor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Saving and restoring, memory, and levels of nonsense. */
#include "maps.h"

/* Something of every kind is going on, with messages on their way. */
static const char *busy_level(void)
{
    scratch_text("game/box.obj", "v -8 -8 -8\nv 8 8 8\n");
    return level_with(
        block("func_door",
              "targetname=gate;movedir=-90 0 0;speed=400;wait=0.2;OnFullyOpen=wall,Toggle,,0.3,3",
              0, -64, 0, 8, 64, 128),
        block("func_brush", "targetname=wall", 100, -64, 0, 108, 64, 128),
        point("logic_timer", "RefireTime=0.7;OnTimer=gate,Toggle,,0.9,-1"),
        block("func_train", "target=a", 0, 0, 0, 64, 64, 16),
        point("path_corner", "targetname=a;target=b;origin=0 200 8"),
        point("path_corner", "targetname=b;target=a;origin=90 200 8;wait=0.1"),
        block("func_plat", "height=64", -300, -64, 56, -172, 64, 72),
        block("trigger_push", "spawnflags=1;pushdir=0 0 0;speed=40", -900, -900, 0, 900, 900, 9),
        block("trigger_hurt", "spawnflags=1;damage=50", -900, -900, 0, 900, 900, 9),
        block("func_physbox", "targetname=bob;spawnflags=16384", -150, 0, 80, -134, 16, 96),
        point("phys_ballsocket", "attach1=bob;origin=-100 8 120;forcelimit=700"),
        block("trigger_multiple",
              "spawnflags=1;OnTrigger=!activator,AddOutput,targetname "
              "low,0.3,-1;OnEndTouch=!activator,AddOutput,gravity 0.5,0,-1",
              -250, -99, 0, -150, 99, 20),
        point("prop_physics", "model=box;origin=-50 0 50"), NULL);
}

#define CROWD                                                                                      \
    "models = game\n[actor bot]\ncount = 4\nposition = -200 0 9\n[script bot]\n0 = wander 3\n"

static void a_snapshot_from_any_moment_carries_on_in_another_simulation(void **state)
{
    const char *file = busy_level();
    stage on = play("source", file, CROWD);
    stage other = play("source", file, CROWD);
    for (int round = 0; round < 12; round++) {
        const saved snapshot = sim_save(on.sim, TN_STATE_SNAPSHOT);
        stage_run(&other, 7);
        sim_restore(other.sim, snapshot);
        stage_run(&on, 53);
        stage_run(&other, 53);
        assert_int_equal(tn_sim_hash(other.sim->sim), tn_sim_hash(on.sim->sim));
        saved_free(snapshot);
    }
    assert_above(stage_count(&on, TN_EVENT_RESPAWNED), 1);
    assert_above(stage_count(&on, TN_EVENT_OPENED), 1);
    stage_close(&other);
    stage_close(&on);
}

/* Its level has a door half shut under the old flag for starting open, a message on its way, wires
 * that are used up, and a physics brush on a rope, which that format knew as a wall. */
static void a_snapshot_of_format_1_carries_on_by_todays_rules(void **state)
{
    stage on = stage_around(
        sim_open_file(source_path("tests/systems/entities/fixtures/1/hall.ini"), NULL));
    size_t size = 0;
    const char *bytes =
        file_contents(source_path("tests/systems/entities/fixtures/1/hall.snapshot"), &size);
    sim_restore(on.sim, (saved){(uint8_t *)bytes, size, size});
    assert_near(stage_position(&on, "hatch").z, 64.5, 0.001);
    assert_int_equal(run_until(&on, TN_EVENT_CLOSED, 1).tick, 1 + 2 * RATE);
    stage_run(&on, 2 * RATE);
    assert_int_equal(stage_count(&on, TN_EVENT_OPENING), 1);
    assert_int_equal(stage_event(&on, TN_EVENT_OPENING, 0).tick, 1 + 2 * RATE);
    for (uint32_t i = 0; i < stage_count(&on, TN_EVENT_TRIGGERED); i++) {
        assert_true(stage_event(&on, TN_EVENT_TRIGGERED, i).a != TN_ID_NONE); /* never the relay */
    }
    assert_near(stage_position(&on, "hatch").z, 32, 0.001);
    assert_near(stage_position(&on, "box").z, 50, 0.5);
    assert_near(stage_read(&on, "fan").spin.z / TN_RADIANS_PER_DEGREE, 45, 0.1);
    stage_close(&on);
}

static void no_failed_allocation_leaks(void **state)
{
    sim_fail_each_allocation(0, 3,
                             text_of(IN_INCHES
                                     "world = brush\nmover = source\nsolver = rigid-prop\n"
                                     "systems = script, entities\n[brush]\nfile = %s\n"
                                     "[entities]\ngame = source\n" CROWD,
                                     RATE, busy_level()));
}

static void working_doors_and_triggers_allocate_nothing(void **state)
{
    stage on = play(
        "quake3",
        level_with(block("func_door", "targetname=gate;angle=-1;wait=0.1", 200, 0, 0, 208, 64, 64),
                   block("trigger_multiple", "target=gate;wait=1;delay=2", -32, -32, 0, 32, 32, 16),
                   NULL),
        "[actor player]\nposition = 0 0 0\n");
    stage_run(&on, 4 * RATE);
    const uint64_t before = on.sim->memory.allocations;
    stage_run(&on, 10 * RATE);
    assert_int_equal(on.sim->memory.allocations, before);
    assert_above(stage_count(&on, TN_EVENT_CLOSED), 10);
    stage_close(&on);
}

#define PICK(list) (list)[(uint32_t)random_between(seed, 0, TN_COUNT(list) - 0.01f)]

static const char *random_entity(uint64_t *seed)
{
    static const char *const classes[] = {"func_door",
                                          "func_door_rotating",
                                          "func_door_secret",
                                          "func_movelinear",
                                          "func_plat",
                                          "func_button",
                                          "func_train",
                                          "func_tracktrain",
                                          "path_corner",
                                          "path_track",
                                          "func_rotating",
                                          "func_bobbing",
                                          "func_pendulum",
                                          "func_wall",
                                          "func_breakable",
                                          "trigger_multiple",
                                          "trigger_teleport",
                                          "target_teleporter",
                                          "point_teleport",
                                          "trigger_push",
                                          "target_push",
                                          "trigger_hurt",
                                          "target_kill",
                                          "target_relay",
                                          "func_timer",
                                          "logic_auto",
                                          "item_key",
                                          "func_physbox",
                                          "func_conveyor",
                                          "func_water",
                                          "phys_hinge",
                                          "phys_slideconstraint",
                                          "phys_spring",
                                          "filter_multi",
                                          "trigger_gravity",
                                          "trigger_catapult",
                                          "trigger_momentum_onehop",
                                          "trigger_momentum_push"};
    static const char *const keys[] = {
        "speed",      "wait",  "lip",   "height", "delay",  "dmg",     "distance",  "spawnflags",
        "spawnflags", "angle", "phase", "count",  "wheels", "gravity", "massscale", "health"};
    static const char *const numbers[] = {"0",     "-1",    "1",   "33",   "1029",
                                          "0.001", "1e-44", "1e9", "-1e9", "nan"};
    static const char *const links[] = {"target",  "target",  "killtarget", "parentname",
                                        "team",    "attach1", "filtername", "filter01",
                                        "altpath", "landmark"};
    static const char *const names[] = {"a", "b", "c"};
    static const char *const inputs[] = {"Use",         "Open",       "Close",  "Toggle",
                                         "Reverse",     "Kill",       "Enable", "SetSpeed",
                                         "SetPosition", "RefireTime", "Disable"};
    const char *text =
        text_of("targetname=%s;target=%s;%s=%s;OnTrigger=%s,%s,%s,0,-1", PICK(names), PICK(names),
                PICK(links), PICK(names), PICK(names), PICK(inputs), PICK(numbers));
    for (int i = 0; i < 3; i++) {
        text = text_of("%s;%s=%s", text, PICK(keys), PICK(numbers));
    }
    const int x = (int)random_between(seed, -96, 32);
    return random_between(seed, 0, 1) < 0.3f
               ? point(PICK(classes), text_of("origin=%d 0 40;%s", x, text))
               : block(PICK(classes), text, x, -32, 0, x + 64, 32, 16);
}

static void levels_of_nonsense_run_and_save_without_a_fault(void **state)
{
    static const char *const games[] = {"quake", "quake2", "quake3", "source"};
    uint64_t seed = 5;
    for (uint32_t round = 0; round < 120; round++) {
        const char *entities = "";
        for (int i = 0; i < 12; i++) {
            entities = text_of("%s%s", entities, random_entity(&seed));
        }
        stage on = play(games[round % 4], level_with(entities, NULL),
                        "[actor player]\nposition = 0 0 17\n[script player]\n0 = wander 1\n");
        send(&on, "a", "Use");
        send(&on, "b", "Enable");
        stage_run(&on, RATE);
        for (tn_id id = TN_ID_NONE; (id = on.bodies->next(on.bodies, id));) {
            assert_true(tn_vec_finite(tn_body_position(on.bodies, id)));
        }
        const saved snapshot = sim_save(on.sim, TN_STATE_SNAPSHOT);
        sim_restore(on.sim, snapshot);
        saved_free(snapshot);
        stage_close(&on);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_snapshot_from_any_moment_carries_on_in_another_simulation),
        cmocka_unit_test(a_snapshot_of_format_1_carries_on_by_todays_rules),
        cmocka_unit_test(no_failed_allocation_leaks),
        cmocka_unit_test(working_doors_and_triggers_allocate_nothing),
        cmocka_unit_test(levels_of_nonsense_run_and_save_without_a_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

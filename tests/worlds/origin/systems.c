/* Each system that keeps positions, in two runs of which only one shifts its origin. */
#include <tenon/origin.h>
#include <tenon/wheels.h>

#include "support/stage.h"

typedef struct twins {
    stage still, moved;
} twins;

static void run_both(twins *both, int ticks, tn_vec3 to)
{
    const tn_origin *origin = sim_table(both->moved.sim, TN_ORIGIN);
    assert_ok(origin->shift(origin, to, &error));
    stage_run(&both->still, ticks);
    stage_run(&both->moved, ticks);
}

static void assert_alike(const twins *both, double tolerance)
{
    const tn_origin *origin = sim_table(both->moved.sim, TN_ORIGIN);
    const tn_bodies *bodies = both->still.bodies;
    for (tn_id id = TN_ID_NONE; (id = bodies->next(bodies, id));) {
        assert_vec_near(
            tn_sub(tn_body_position(both->moved.bodies, id), origin->world_position(origin, NULL)),
            tn_body_position(bodies, id), tolerance);
    }
}

static void close_both(twins *both)
{
    stage_close(&both->still);
    stage_close(&both->moved);
}

static void karts_keep_to_their_route_and_respawn_on_it(void **state)
{
    const char *path = source_path("config/kart.ini");
    twins both = {stage_around(sim_open_file(path, NULL)), stage_around(sim_open_file(path, NULL))};
    for (int round = 0; round < 10; round++) {
        run_both(&both, 30, stage_position(&both.moved, "kart"));
    }
    assert_above(stage_position(&both.still, "kart").x, 20);
    assert_alike(&both, 0.05);
    for (const stage *on = &both.still; on <= &both.moved; on++) {
        const tn_wheels *wheels = sim_table(on->sim, TN_WHEELS);
        wheels->respawn(wheels, stage_id(on, "kart"));
    }
    run_both(&both, 2, tn_vec(0, 300, 0));
    assert_int_equal(stage_count(&both.moved, TN_EVENT_RESPAWNED), 1);
    assert_alike(&both, 0.05);
    close_both(&both);
}

static const char *brush(int x0, int y0, int z0, int x1, int y1, int z1)
{
    return text_of(
        "{\n(%d 0 0) (%d 1 0) (%d 0 1) a 0 0 0 1 1\n(%d 0 0) (%d 0 1) (%d 1 0) a 0 0 0 1 1\n"
        "(0 %d 0) (0 %d 1) (1 %d 0) a 0 0 0 1 1\n(0 %d 0) (1 %d 0) (0 %d 1) a 0 0 0 1 1\n"
        "(0 0 %d) (1 0 %d) (0 1 %d) a 0 0 0 1 1\n(0 0 %d) (0 1 %d) (1 0 %d) a 0 0 0 1 1\n}\n",
        x0, x0, x0, x1, x1, x1, y0, y0, y0, y1, y1, y1, z0, z0, z0, z1, z1, z1);
}

/* The player opens a door, is teleported over a pit, and respawns. */
static void doors_teleporters_and_spawn_points_come_along(void **state)
{
    scratch_text("level.map",
                 "{\n\"classname\" \"worldspawn\"\n%s}\n{\n\"classname\" \"func_door\"\n"
                 "\"angle\" \"-1\"\n\"speed\" \"400\"\n%s}\n"
                 "{\n\"classname\" \"trigger_teleport\"\n\"target\" \"pit\"\n%s}\n"
                 "{\n\"classname\" \"info_teleport_destination\"\n\"targetname\" \"pit\"\n"
                 "\"origin\" \"0 900 0\"\n}\n"
                 "{\n\"classname\" \"info_player_start\"\n\"origin\" \"0 0 24\"\n}\n",
                 brush(-99, -99, -9, 400, 99, 0), brush(120, -99, 0, 128, 99, 128),
                 brush(300, -99, 0, 332, 99, 128));
    const char *ini =
        text_of(IN_INCHES "world = brush\nmover = source\nsystems = entities, script\n"
                          "[brush]\nfile = level.map\n[actor player]\nspawn = 0\n"
                          "[script player]\n0 = forward 1\n",
                60);
    twins both = {stage_open("%s", ini), stage_open("%s", ini)};
    for (int round = 0; round < 30; round++) {
        run_both(&both, 10, tn_vec(64, -32, 256));
        assert_alike(&both, 0.1);
    }
    assert_above(stage_count(&both.moved, "teleported"), 1);
    assert_above(stage_count(&both.moved, "died"), 1);
    assert_int_equal(both.moved.log_count, both.still.log_count);
    close_both(&both);
}

static void a_car_drives_on_past_the_range(void **state)
{
    stage on = stage_open(IN_METRES "systems = car, script\n[car truck]\npreset = truck\n"
                                    "position = 0 119900 1.5\n[script truck]\n0 = throttle 1\n"
                                    "[script scene]\n60 = shift 0 119900 0\n",
                          60);
    stage_run(&on, 1200);
    assert_above(stage_position(&on, "truck").y, 150);
    assert_below(stage_position(&on, "truck").y, 500);
    assert_int_equal(stage_count(&on, TN_EVENT_OUT_OF_RANGE), 0);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(karts_keep_to_their_route_and_respawn_on_it),
        cmocka_unit_test(doors_teleporters_and_spawn_points_come_along),
        cmocka_unit_test(a_car_drives_on_past_the_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

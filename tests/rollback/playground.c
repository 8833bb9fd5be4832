/* Materials, loads, blasts, water and changes of mover, under rollback and in a recording. */
#include <tenon/materials.h>

#include "cli/expect.h"
#include "game.h"

enum {
    ROUNDS = 8,
    TICKS_A_ROUND = 15,
};

/* What a game does in one round. Each call changes the hash. */
static void meddle(stage *on, int round)
{
    const tn_materials *materials = sim_table(on->sim, TN_MATERIALS);
    const tn_id player = stage_id(on, "player");
    const uint64_t before = tn_sim_hash(on->sim->sim);
    tn_surface belt = tn_surface_unset();
    belt.friction = 0.3f;
    belt.velocity = tn_vec(1, 0, 0);
    const tn_load load = {stage_id(on, "raft"), {0, 0, -900}, {50, 0, 0}, 90, 10};
    tn_body door = tn_body_definition(on->bodies, stage_id(on, "revolving_door"));
    door.flags = TN_BODY_LOCK_Y;
    door.material = "ice";
    switch (round) {
    case 0:
        assert_ok(materials->define(materials, "grass", &belt, &error));
        break;
    case 1:
        assert_ok(on->bodies->add_load(on->bodies, &load, &error));
        break;
    case 2:
        on->bodies->explode(on->bodies, tn_vec(11, 9, 0.2f), 8, 300);
        break;
    case 3:
        assert_ok(on->actors->tune(on->actors, player, "max_speed", "2 m/s", &error));
        break;
    case 4:
        assert_ok(on->actors->set_mover(on->actors, player, "source", "gravity = 3", &error));
        break;
    case 5:
        assert_ok(on->bodies->redefine(on->bodies, stage_id(on, "revolving_door"), &door, &error));
        break;
    default:
        tn_body_push(on->bodies, stage_id(on, "log"), tn_vec(0, 400, 0));
    }
    assert_int_not_equal(tn_sim_hash(on->sim->sim), before);
    assert_ok(tn_sim_advance(on->sim->sim, 2.0 / 60, NULL, &error));
    stage_run(on, TICKS_A_ROUND);
}

static void every_call_rolls_back_and_is_saved(void **state)
{
    for (uint32_t purpose = 0; purpose < 2; purpose++) {
        stage on = stage_around(sim_open_file(source_path("config/playground.ini"), NULL));
        for (int round = 0; round < ROUNDS; round++) {
            const saved start = sim_save(on.sim, purpose ? TN_STATE_SNAPSHOT : TN_STATE_CHECKPOINT);
            const uint64_t first = tn_sim_hash(on.sim->sim);
            meddle(&on, round);
            const uint64_t last = tn_sim_hash(on.sim->sim);
            sim_restore(on.sim, start);
            assert_int_equal(tn_sim_hash(on.sim->sim), first);
            meddle(&on, round);
            assert_int_equal(tn_sim_hash(on.sim->sim), last);
            saved_free(start);
        }
        stage_close(&on);
    }
}

static void every_call_is_replayed(void **state)
{
    recorded game = recorded_open(NULL, source_path("config/playground.ini"));
    for (int round = 0; round < ROUNDS; round++) {
        meddle(&game.on, round);
    }
    const uint64_t hash = tn_sim_hash(game.on.sim->sim);
    assert_ok(recorded_finish(&game, scratch_path("game"), &error));
    const outcome replay = run_shell("tenon replay game --folder %s", source_path("config"));
    succeeds(replay);
    assert_contains(text_of("%s%s", replay.output, replay.messages),
                    text_of("%016llx", (unsigned long long)hash));
}

static void running_out_of_memory_anywhere_is_clean(void **state)
{
    sim_fail_each_allocation(
        0, 12,
        "[modules]\nworld = boxes\nmover = source\nsolver = rigid-prop\n"
        "systems = carry, buoyancy, script\n[scene]\ngravity = 0 0 -10\n"
        "[block floor]\nmin = -9 -9 -3\nmax = 9 9 -1\nmaterial = sand\n"
        "[material sand]\nrolling_resistance = 0.2\n"
        "[body pool]\nkind = liquid\nbox = 8 8 2\nposition = 0 0 -1\n"
        "[body raft]\nbox = 2 2 0.4\ndensity = 300\nlock = rz\nmaterial = wood\n"
        "[body ball]\nsphere = 0.2\nposition = 6 0 -0.7\nvelocity = 0 0 -3\n"
        "[actor player]\nposition = 0 0 0.21\nknockback = on\n"
        "[script player]\n3 = tune max_speed 1\n"
        "[script scene]\n5 = belt sand 1 0 0, explode 5 0 -0.5 9 50\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_rolls_back_and_is_saved),
        cmocka_unit_test(every_call_is_replayed),
        cmocka_unit_test(running_out_of_memory_anywhere_is_clean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

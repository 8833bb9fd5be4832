/* Source's env_physexplosion, with the figures of its published source. */
#include "maps.h"

/* A cube is 100 in from it, behind a wall; a player's eyes are as far, on the other side. */
static stage set_off(const char *keys)
{
    stage on = play(
        "source",
        level_with(point("env_physexplosion", text_of("targetname=bomb;origin=0 0 64;%s", keys)),
                   block("func_physbox", "targetname=cube;spawnflags=4096", 92, -8, 56, 108, 8, 72),
                   block("func_brush", "", 40, -64, 0, 48, 64, 128), NULL),
        "[actor player]\nposition = -100 0 0\n");
    stage_run(&on, 2);
    send(&on, "bomb", "Explode");
    stage_run(&on, 1);
    return on;
}

/* 300 kg in/s for each point of damage, up to 100 points; each 2.5 in takes one off. */
static void a_prop_gets_an_impulse_by_its_distance_and_the_explosions_keys(void **state)
{
    static const struct {
        const char *keys;
        float impulse;
    } cases[] = {{"magnitude=100", 60 * 300},
                 {"magnitude=1000;spawnflags=1", 100 * 300},
                 {"magnitude=10;radius=200", 300},
                 {"magnitude=10", 0},
                 {"magnitude=100;radius=99", 0},
                 {"magnitude=100;spawnflags=8", 0},
                 {"magnitude=100;spawnflags=8;inner_radius=50", 60 * 300},
                 {"magnitude=100;spawnflags=4;origin=0 0 10", 60 * 300},
                 {"magnitude=100;targetentityname=other", 0},
                 {"magnitude=10;targetentityname=cube", 300}};
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        stage on = set_off(cases[i].keys);
        const tn_body cube = tn_body_definition(on.bodies, stage_id(&on, "cube"));
        assert_vec_near(tn_scale(cube.velocity, cube.mass), tn_vec(cases[i].impulse, 0, 0), 1);
        stage_close(&on);
    }
}

static void a_player_is_hurt_spared_or_thrown(void **state)
{
    static const struct {
        const char *keys;
        uint32_t hurts;
        float speed;
    } cases[] = {{"magnitude=100", 1, 0},
                 {"magnitude=100;spawnflags=1", 0, 0},
                 {"magnitude=100;spawnflags=2", 0, 200},
                 {"magnitude=100;spawnflags=2;radius=125", 0, 160}};
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        stage on = set_off(cases[i].keys);
        assert_int_equal(stage_count(&on, TN_EVENT_HURT), cases[i].hurts);
        assert_near(stage_read(&on, "player").velocity.x, -cases[i].speed * (1 + 0.5 / RATE), 0.1);
        stage_close(&on);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prop_gets_an_impulse_by_its_distance_and_the_explosions_keys),
        cmocka_unit_test(a_player_is_hurt_spared_or_thrown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "yard.h"

#include <pthread.h>
#include <tenon/state.h>

#define HEAP                                                                                       \
    "[body cube]\ncount = 5 5 4\nspacing = 1.3 1.3 1.6 m\nposition = 0 0 1 m\n"                    \
    "rotation = 20 10 0\n"

static uint64_t hash_after_falling(const setting *chosen)
{
    stage yard = stage_open("%s", yard_ini(chosen, HEAP));
    stage_run(&yard, 60);
    assert_above(stage_count(&yard, TN_EVENT_COLLISION_STARTED), 100);
    const uint64_t hash = tn_sim_hash(yard.sim->sim);
    stage_close(&yard);
    return hash;
}

static void threads_change_nothing(void **state)
{
    setting threaded = *(setting *)*state;
    threaded.threads = 3;
    assert_int_equal(hash_after_falling(&threaded), hash_after_falling(*state));
}

typedef struct rival {
    const char *ini;
    uint64_t hash;
} rival;

static void *run_rival(void *context)
{
    rival *run = context;
    tn_sim *sim = NULL;
    if (tn_sim_open_text(run->ini, "rival.ini", NULL, &sim, NULL) == TN_OK) {
        for (int tick = 0; tick < 60; tick++) {
            (void)tn_sim_tick(sim, NULL);
        }
        run->hash = tn_sim_hash(sim);
        tn_sim_close(sim);
    }
    return NULL;
}

static void simulations_on_other_threads_change_nothing(void **state)
{
    const char *ini = yard_ini(*state, HEAP);
    rival rivals[] = {{ini, 0}, {ini, 0}};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, run_rival, &rivals[i]), 0);
    }
    const uint64_t alone = hash_after_falling(*state);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    assert_int_equal(rivals[0].hash, alone);
    assert_int_equal(rivals[1].hash, alone);
}

static void a_crowd_that_arrives_disturbs_nobody(void **state)
{
    stage yard = yard_open(state, "[body sleeper]\nposition = -10 0 0.5 m\n"
                                  "[body drifter]\nposition = -20 0 5 m\ngravity_scale = 0\n");
    settle(&yard, "sleeper");
    launch(&yard, "drifter", 0, 1, 0);
    const tn_shape ball = tn_shape_sphere(native(&yard, 0.25f, 0, 0).x);
    tn_body body = tn_body_default();
    for (int row = 0; row < 25; row++) {
        for (int column = 0; column < 25; column++) {
            body.pose.position = native(&yard, (float)row, (float)column, 0.25f);
            add_body(&yard, NULL, body, &ball, 1);
        }
    }
    stage_run(&yard, 2);
    assert_true(is_asleep(&yard, "sleeper"));
    assert_vec_near(velocity_of(&yard, "drifter"), tn_vec(0, 1, 0), 1e-5);
    assert_int_equal(stage_count(&yard, TN_EVENT_COLLISION_STARTED), 1 + 25 * 25);
    stage_close(&yard);
}

static void restoring_again_and_again_carries_on_from_the_snapshot(void **state)
{
    stage yard = yard_open(state, "[body low]\nposition = 0 0 0.5 m\ncount = 4 4 2\n"
                                  "[body thrown]\nposition = 10 0 20 m\nvelocity = 3 0 0 m/s\n");
    stage_run(&yard, 30);
    const saved snapshot = sim_save(yard.sim, TN_STATE_SNAPSHOT);
    stage_run(&yard, 10);
    const tn_vec3 expected = where(&yard, "thrown");
    for (int i = 0; i < 100; i++) {
        sim_restore(yard.sim, snapshot);
    }
    stage_run(&yard, 10);
    assert_vec_near(where(&yard, "thrown"), expected, 1e-4);
    assert_near(where(&yard, "low.31").z, 1.5, 0.03);
    saved_free(snapshot);
    stage_close(&yard);
}

static void running_out_of_the_hosts_memory_leaks_nothing(void **state)
{
    sim_fail_each_allocation(0, 2,
                             yard_ini(*state, "[body a]\nposition = 0 0 0.5 m\ncount = 1 1 2\n"));
}

static void the_arena_plays_through_with_only_the_solver_changed(void **state)
{
    const setting *chosen = *state;
    stage on = stage_around(sim_open_file(source_path("config/arena.ini"),
                                          text_of("modules.solver=%s", chosen->solver), NULL));
    const tn_vec3 target = stage_position(&on, "stack.2");
    stage_run(&on, 120);
    const tn_vec3 player = stage_position(&on, "player"), parcel = stage_position(&on, "parcel");
    assert_above(player.y, 150);
    assert_between(parcel.y - player.y, 16 + 12, 128);
    assert_above(parcel.z, 36);

    stage_run(&on, 520);
    assert_int_equal(stage_event(&on, "thrown", 0).b, stage_id(&on, "parcel"));
    float farthest = 0;
    for (int i = 0; i < 15; i++) {
        farthest = tn_max(farthest, stage_position(&on, text_of("stack.%d", i)).y - target.y);
    }
    assert_above(farthest, 24);
    assert_above(stage_position(&on, "crate").x, 128 + 100);
    assert_near(stage_position(&on, "crate").z, 16, 1);
    assert_int_equal(stage_count(&on, TN_EVENT_STUCK), 0);
    stage_close(&on);
}

/* An engine that leaves contacts out says so. Dice within Jolt's 2 cm of each other have dozens
 * each. */
static void a_dense_block_has_all_its_contacts_from_the_first_step(void **state)
{
    const float sides[] = {0.5f, 0.015f};
    for (uint32_t i = 0; i < TN_COUNT(sides); i++) {
        const float side = sides[i];
        stage yard = yard_open(state,
                               "[body cube]\nbox = %g %g %g m\ncount = 7 7 5\n"
                               "spacing = %g %g %g m\nposition = 0 0 %g m\n",
                               side, side, side, side, side, side, side / 2);
        stage_run(&yard, 3);
        assert_int_equal(yard.sim->log.warning_count, 0);
        stage_close(&yard);
    }
}

static void a_heap_that_gathers_has_all_its_contacts(void **state)
{
    stage yard = yard_open(state, "[body bead]\nsphere = 0.006 m\ncount = 7 7 5\n"
                                  "spacing = 0.013 0.013 0.3 m\nposition = 0 0 0.1 m\n");
    stage_run(&yard, 45);
    assert_int_equal(yard.sim->log.warning_count, 0);
    stage_close(&yard);
}

int test_running(setting *chosen)
{
    const struct CMUnitTest tests[] = {
        TEST(the_arena_plays_through_with_only_the_solver_changed),
        TEST(threads_change_nothing),
        TEST(simulations_on_other_threads_change_nothing),
        TEST(a_crowd_that_arrives_disturbs_nobody),
        TEST(a_dense_block_has_all_its_contacts_from_the_first_step),
        TEST(a_heap_that_gathers_has_all_its_contacts),
        TEST(restoring_again_and_again_carries_on_from_the_snapshot),
        TEST(running_out_of_the_hosts_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Equal bits, saving and restoring, and memory. */
#include <stdlib.h>
#include <tenon/solver.h>

#include "rigs.h"
#include "yard.h"

/* A bit of everything: all forms, hills, a moving paddle, an ignored pair, a boulder and a hole in
 * the ids. */
static yard open_busy(const char *more, bool filled)
{
    yard in = yard_open(IMPERIAL, more);
    yard_mesh(&in, 30, 1, hills);
    yard_block(&in, 0, tn_vec(2, -9, -1), tn_vec(3, 9, 3), TN_CONTENTS_SOLID);
    yard_build(&in);
    if (filled) {
        const tn_id gone = yard_add(&in, prop_at(0, 0, 20), HULL, 1);
        tn_body paddle = prop_at(0, 0, 0.5f);
        paddle.kind = TN_BODY_KINEMATIC;
        paddle.spin.z = 1;
        const tn_id id = yard_add_shape(&in, paddle, tn_shape_box(3, 0.2f, 1));
        assert_ok(in.bodies->ignore(in.bodies, id, yard_add(&in, prop_at(0, 0, 1), BOX, 0.5f), 1,
                                    &error));
        yard_add(&in, prop_at(-9, 0, 0.3f), BOX, 0.5f);
        yard_heap(&in, 3, 4, 0.6f);
        tn_body boulder = prop_at(-9, 0.1f, 3);
        boulder.mass = 1e5f;
        yard_add(&in, boulder, SPHERE, 1);
        in.bodies->remove(in.bodies, gone);
    }
    return in;
}

static uint64_t hash_of(const yard *in)
{
    return tn_sim_hash(in->stage.sim->sim);
}

/* One island big enough for the threads to share, which the heap bombards, and many small ones, one
 * of them under a boulder; and the same of joints. */
static uint64_t hash_with(const char *more)
{
    static const char net[] =
        "[body knot]\nsphere = 0.2\ncount = 30 30 1\nposition = -30 20 9\n[joint peg]\nb = knot.0\n"
        "[joint warp]\nkind = ball\na = knot.0\nb = knot.30\ncount = 30 29 1\n"
        "[joint weft]\nkind = ball\na = knot.0\nb = knot.1\ncount = 29 30 1\nstep = 1 30 0\n";
    yard in = yard_with_floor(METRIC, text_of("%s[body big]\npyramid = 36\nbox = 0.2 0.2 0.2\n"
                                              "position = 0 0 0.1\n[body small]\npyramid = 5\n"
                                              "count = 6 6 1\nspacing = 7 3 0\n"
                                              "position = 20 0 0.5\n%s%s",
                                              more, net, chain_text(6, 500, false, "hinge")));
    yard_heap(&in, 7, 6, 0.5f);
    tn_body boulder = prop_at(20, 0.1f, 7);
    boulder.mass = 1e6f;
    yard_add(&in, boulder, SPHERE, 2);
    yard_run(&in, 1);
    const uint64_t hash = hash_of(&in);
    yard_close(&in);
    return hash;
}

static void the_bits_are_the_same_at_any_width_and_thread_count(void **state)
{
    const uint64_t hash = hash_with("");
    assert_int_equal(hash_with("simd = baseline\n"), hash);
    assert_int_equal(hash_with("threads = 2\n"), hash);
    assert_int_equal(hash_with("threads = 5\nsimd = baseline\n"), hash);
    assert_int_not_equal(hash_with("[rigid-prop]\nsubsteps = 5\n"), hash);
}

/* Impulses that are carried on with momentum share their lanes with contacts that are landing. */
static void the_bits_are_the_same_at_any_width_under_boulders(void **state)
{
    const char *const widths[] = {"simulation.simd=auto", "simulation.simd=baseline"};
    uint64_t hashes[2];
    for (uint32_t i = 0; i < 2; i++) {
        test_sim *sim = sim_open_file(source_path("config/bench/boulders.ini"), widths[i], NULL);
        sim_tick(sim, 300);
        hashes[i] = tn_sim_hash(sim->sim);
        sim_close(sim);
    }
    assert_int_equal(hashes[1], hashes[0]);
}

static void run_backwards(void *context, tn_job job, void *job_context, uint32_t count)
{
    while (count > 0) {
        job(job_context, --count);
    }
}

static void jobs_may_run_one_after_another_in_any_order(void **state)
{
    const char *path = source_path("config/bench/pyramid.ini");
    const char *threads = "simulation.threads=3";
    tn_sim_options options = {.size = sizeof options};
    test_sim *serial = sim_prepare(&options);
    options.run_jobs = run_backwards;
    options.overrides = &threads;
    options.override_count = 1;
    assert_ok(tn_sim_open(path, &options, &serial->sim, &error));
    test_sim *plain = sim_open_file(path, NULL);
    sim_tick(serial, 10);
    sim_tick(plain, 10);
    assert_int_equal(tn_sim_hash(serial->sim), tn_sim_hash(plain->sim));
    sim_close(serial);
    sim_close(plain);
}

static void a_snapshot_continues_bit_for_bit_in_a_fresh_instance(void **state)
{
    yard in = open_busy("", true);
    for (int round = 0; round < 8; round++) {
        const saved snapshot = sim_save(in.stage.sim, TN_STATE_SNAPSHOT);
        yard fresh = open_busy("threads = 2\n", false);
        sim_restore(fresh.stage.sim, snapshot);
        assert_int_equal(hash_of(&fresh), hash_of(&in));
        stage_run(&in.stage, 25);
        stage_run(&fresh.stage, 25);
        assert_int_equal(hash_of(&fresh), hash_of(&in));
        saved_free(snapshot);
        yard_close(&fresh);
    }
    yard_close(&in);
}

static void a_checkpoint_undoes_ticks_additions_and_removals(void **state)
{
    yard in = open_busy("", true);
    for (int round = 0; round < 8; round++) {
        const saved checkpoint = sim_save(in.stage.sim, TN_STATE_CHECKPOINT);
        stage_run(&in.stage, 20);
        const uint64_t hash = hash_of(&in);
        in.bodies->remove(in.bodies, in.bodies->next(in.bodies, TN_ID_NONE));
        yard_heap(&in, 2, 1 + round, 0.7f);
        stage_run(&in.stage, 3);
        sim_restore(in.stage.sim, checkpoint);
        stage_run(&in.stage, 20);
        assert_int_equal(hash_of(&in), hash);
        saved_free(checkpoint);
    }
    yard_close(&in);
}

static const tn_state *solver_state(const yard *in)
{
    const tn_host *host = in->stage.sim->host;
    const tn_provider *provider = host->find(host, TN_STATE, 0);
    for (uint32_t i = 1; strcmp(provider->plugin, "rigid-prop") != 0; i++) {
        provider = host->find(host, TN_STATE, i);
    }
    return provider->table;
}

static tn_chunk chunk_of(const tn_state *solver, saved *bytes)
{
    const tn_sink sink = saved_sink(bytes, TN_STATE_SNAPSHOT);
    solver->save(solver, &sink);
    return (tn_chunk){.size = sizeof(tn_chunk),
                      .version = solver->version,
                      .bytes = bytes->bytes,
                      .byte_count = bytes->size};
}

static void a_damaged_snapshot_is_refused_or_harmless(void **state)
{
    yard in = open_busy("", true);
    stage_run(&in.stage, 40);
    const tn_state *solver = solver_state(&in);
    const tn_solver *stepper = sim_table(in.stage.sim, TN_SOLVER);
    saved bytes = {0};
    tn_chunk chunk = chunk_of(solver, &bytes);
    const uint64_t hash = solver->hash(solver);
    tn_error refusal;
    for (chunk.byte_count = 0; chunk.byte_count < bytes.size; chunk.byte_count += 211) {
        assert_int_equal(solver->check(solver, &chunk, &refusal), TN_BAD_INPUT);
        assert_contains(refusal.message, "rigid-prop");
    }
    assert_int_equal(solver->hash(solver), hash);

    chunk.byte_count = bytes.size;
    const tn_step_request request = {.size = sizeof request,
                                     .dt = in.dt,
                                     .gravity = {0, 0, -800},
                                     .world_friction = 0.8f,
                                     .sleep = 1};
    uint64_t seed = 5;
    int refused = 0;
    for (int i = 0; i < 1500; i++) {
        uint8_t *byte = &bytes.bytes[(size_t)random_between(&seed, 0, (float)bytes.size - 1)];
        const uint8_t flip = 1 << i % 8;
        *byte ^= flip;
        if (solver->check(solver, &chunk, NULL) == TN_OK) {
            tn_step_report report;
            solver->commit(solver, &chunk);
            assert_ok(stepper->step(stepper, &request, &report, &error));
        } else {
            refused++;
        }
        *byte ^= flip;
    }
    assert_above(refused, 100);
    assert_ok(solver->check(solver, &chunk, &error));
    solver->commit(solver, &chunk);
    assert_int_equal(solver->hash(solver), hash);
    saved_free(bytes);
    yard_close(&in);
}

static void a_snapshot_of_other_worlds_is_refused(void **state)
{
    yard in = open_busy("", true);
    yard other = yard_with_floor(IMPERIAL, "");
    saved bytes = {0};
    const tn_chunk chunk = chunk_of(solver_state(&in), &bytes);
    const tn_state *solver = solver_state(&other);
    tn_error refusal;
    assert_int_equal(solver->check(solver, &chunk, &refusal), TN_BAD_INPUT);
    assert_contains(refusal.message, "other worlds");
    saved_free(bytes);
    yard_close(&in);
    yard_close(&other);
}

static void a_steady_tick_allocates_nothing(void **state)
{
    test_sim *sim = sim_open_file(source_path("config/bench/pyramid.ini"), "simulation.threads=2",
                                  "body cube.pyramid=20", NULL);
    sim_tick(sim, 60);
    const uint64_t allocations = sim->memory.allocations;
    sim_tick(sim, 120);
    assert_int_equal(sim->memory.allocations, allocations);
    sim_close(sim);
}

static void no_failed_allocation_leaks(void **state)
{
    sim_fail_each_allocation(0, 20,
                             "[modules]\nworld = boxes\nsolver = rigid-prop\n[scene]\n"
                             "gravity = 0 0 -10\n[block floor]\nmin = -9 -9 -1\nmax = 9 9 0\n"
                             "[body a]\npyramid = 4\nposition = 0 0 0.6\n");
}

static void a_step_or_a_check_that_runs_out_of_memory_can_be_made_again(void **state)
{
    uint64_t expected = 0;
    bool failed = true;
    for (uint64_t attempt = 0; failed; attempt++) {
        yard in = open_busy("", true);
        const tn_state *solver = solver_state(&in);
        const tn_solver *stepper = sim_table(in.stage.sim, TN_SOLVER);
        const tn_step_request request = {.size = sizeof request,
                                         .dt = in.dt,
                                         .gravity = {0, 0, -800},
                                         .world_friction = 0.8f,
                                         .sleep = 1};
        counted_memory *memory = &in.stage.sim->memory;
        saved bytes = {0};
        const tn_chunk chunk = chunk_of(solver, &bytes);
        memory->fail_at = attempt ? memory->allocations + attempt : 0;
        int failures = 0;
        for (int done = 0; done < 12;) {
            tn_step_report report;
            const tn_status status = done == 11 ? solver->check(solver, &chunk, NULL)
                                                : stepper->step(stepper, &request, &report, NULL);
            assert_true(status == TN_OK || (status == TN_NO_MEMORY && failures++ == 0));
            done += status == TN_OK;
        }
        memory->fail_at = 0;
        expected = attempt ? expected : solver->hash(solver);
        assert_int_equal(solver->hash(solver), expected);
        failed = failures > 0 || attempt == 0;
        saved_free(bytes);
        yard_close(&in);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bits_are_the_same_at_any_width_and_thread_count),
        cmocka_unit_test(the_bits_are_the_same_at_any_width_under_boulders),
        cmocka_unit_test(jobs_may_run_one_after_another_in_any_order),
        cmocka_unit_test(a_snapshot_continues_bit_for_bit_in_a_fresh_instance),
        cmocka_unit_test(a_checkpoint_undoes_ticks_additions_and_removals),
        cmocka_unit_test(a_damaged_snapshot_is_refused_or_harmless),
        cmocka_unit_test(a_snapshot_of_other_worlds_is_refused),
        cmocka_unit_test(a_steady_tick_allocates_nothing),
        cmocka_unit_test(no_failed_allocation_leaks),
        cmocka_unit_test(a_step_or_a_check_that_runs_out_of_memory_can_be_made_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

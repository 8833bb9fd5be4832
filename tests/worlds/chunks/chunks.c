/* A level from the game's memory, through threads, rollback and recordings. */
#include <pthread.h>
#include <tenon/record.h>

#include "hills.h"
#include "support/replays.h"
#include "support/stage.h"

#define SKIN (0.0254 / 32)
#define WITH_CHUNKS IN_METRES "solver = %s\nsystems = chunks\n"
#define CRATE "[body crate]\nposition = 0 0 0.6\n"

static const tn_vec3 square[] = {{-9, -9, 0}, {9, -9, 0}, {9, 9, 0}, {-9, 9, 0}};
static const uint32_t halves[] = {0, 1, 2, 0, 2, 3};

static const tn_world_chunk *prepare(const tn_chunks *chunks, tn_world_chunk_parts parts)
{
    const tn_world_chunk *chunk = NULL;
    parts.size = sizeof parts;
    assert_ok(chunks->prepare(chunks, &parts, &chunk, &error));
    return chunk;
}

static const tn_world_chunk *prepare_floor(const tn_chunks *chunks, float height)
{
    const tn_world_chunk_mesh mesh = {square, halves, .vertex_count = 4, .triangle_count = 2,
                                      .pose.position.z = height};
    return prepare(chunks, (tn_world_chunk_parts){.meshes = &mesh, .mesh_count = 1});
}

static tn_trace_hit ray(const stage *on, tn_vec3 from, tn_vec3 to)
{
    return tn_world_trace(on->queries->level(on->queries), tn_hull_ray(), from, to, TN_MASK_SOLID);
}

static void parts_collide_at_their_poses_and_with_their_materials(void **state)
{
    static const tn_world_chunk_material materials[] = {
        {.name = "grass"}, {.name = "ice"}, {"pond", .contents = TN_CONTENTS_WATER}};
    static const tn_vec3 corner[] = {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 4}};
    static const uint16_t samples[] = {0, 100, 200, 0, 100, 200};
    const tn_quat quarter = tn_quat_about(tn_vec(0, 0, 1), 90);
    const tn_world_chunk_mesh mesh = {square, halves, (const uint8_t[]){1, 0},
                                      4,      2,      .pose = {{0, 0, 2}, quarter}};
    const tn_world_chunk_hull hull = {corner, 4, 2, .pose = {{20, 0, 0}, quarter}};
    const tn_world_chunk_height_field field = {samples,
                                               (const uint8_t[]){TN_WORLD_CHUNK_HOLE, 1},
                                               3,
                                               2,
                                               .spacing = {2, 2, 0.01f},
                                               .pose = {{40, 0, 0}, quarter}};
    stage on = stage_open(WITH_CHUNKS, 60, "rigid-prop");
    const tn_chunks *chunks = sim_table(on.sim, TN_CHUNKS);
    assert_ok(
        tn_world_chunk_add(chunks,
                           prepare(chunks, (tn_world_chunk_parts){0, 3, materials, &mesh, &hull,
                                                                  &field, 1, 1, 1, .site = {0}}),
                           &error));
    assert_near(ray(&on, tn_vec(5, 5, 9), tn_vec(5, 5, 0)).position.z, 2 + SKIN, 1e-5);
    assert_string_equal(ray(&on, tn_vec(5, 5, 9), tn_vec(5, 5, 0)).material, "ice");
    assert_string_equal(ray(&on, tn_vec(-5, -5, 9), tn_vec(-5, -5, 0)).material, "grass");
    const tn_world *level = on.queries->level(on.queries);
    assert_int_equal(level->contents(level, tn_vec(19, 1, 1), TN_MASK_ALL), TN_CONTENTS_WATER);
    assert_int_equal(level->contents(level, tn_vec(21, 1, 1), TN_MASK_ALL), 0);
    assert_near(ray(&on, tn_vec(39, 1, 9), tn_vec(39, 1, -9)).fraction, 1, 0);
    const tn_trace_hit slope = ray(&on, tn_vec(39, 3, 9), tn_vec(39, 3, -9));
    assert_near(slope.position.z, 1.5, 2 * SKIN);
    assert_vec_near(slope.normal, tn_normalize(tn_vec(0, -1, 2)), 1e-5);
    assert_string_equal(slope.material, "ice");
    stage_close(&on);
}

static void adding_takes_no_more_memory_for_more_hulls(void **state)
{
    static const tn_vec3 stump[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}, {0, 0, -2}};
    static tn_world_chunk_hull hulls[900];
    for (uint32_t i = 0; i < TN_COUNT(hulls); i++) {
        hulls[i] = (tn_world_chunk_hull){stump, TN_COUNT(stump), .pose.position.x = 3 * (float)i};
    }
    const char *const solvers[] = {"rigid-prop", "body-world"};
    for (uint32_t solver = 0; solver < TN_COUNT(solvers); solver++) {
        uint64_t taken[2];
        for (uint32_t i = 0; i < 2; i++) {
            stage on = stage_open(WITH_CHUNKS CRATE, 60, solvers[solver]);
            const tn_chunks *chunks = sim_table(on.sim, TN_CHUNKS);
            const tn_world_chunk *chunk =
                prepare(chunks, (tn_world_chunk_parts){.hulls = hulls, .hull_count = i ? 900 : 20});
            const uint64_t before = on.sim->memory.bytes;
            assert_ok(tn_world_chunk_add(chunks, chunk, &error));
            taken[i] = on.sim->memory.bytes - before;
            stage_run(&on, 60);
            assert_near(stage_position(&on, "crate").z, 0.5, 0.005);
            stage_close(&on);
        }
        assert_near(taken[1], taken[0], 256); /* the allocator rounds */
    }
}

static void adding_takes_no_more_memory_for_a_larger_chunk(void **state)
{
    uint64_t taken[2];
    for (uint32_t i = 0; i < 2; i++) {
        const tn_world_chunk_height_field field = hills_field(i ? 129 : 9);
        const tn_world_chunk_mesh mesh = hills_mesh(&field);
        stage on = stage_open(WITH_CHUNKS, 60, "rigid-prop");
        const tn_chunks *chunks = sim_table(on.sim, TN_CHUNKS);
        const tn_world_chunk *chunk = prepare(
            chunks, (tn_world_chunk_parts){
                        .meshes = &mesh, .fields = &field, .mesh_count = 1, .field_count = 1});
        const uint64_t before = on.sim->memory.bytes;
        on.sim->memory.peak_bytes = before;
        assert_ok(tn_world_chunk_add(chunks, chunk, &error));
        taken[i] = on.sim->memory.peak_bytes - before;
        hills_free(&field, &mesh);
        stage_close(&on);
    }
    assert_near(taken[1], taken[0], 256); /* the allocator rounds */
}

typedef struct errand {
    const tn_chunks *chunks;
    float height;
    const tn_world_chunk *made[20];
} errand;

static void *prepare_floors(void *context)
{
    errand *job = context;
    for (uint32_t i = 0; i < TN_COUNT(job->made); i++) {
        job->made[i] = prepare_floor(job->chunks, job->height - (float)i);
    }
    return NULL;
}

static void chunks_are_prepared_on_other_threads_while_it_runs(void **state)
{
    stage on = stage_open(WITH_CHUNKS CRATE, 60, "rigid-prop");
    const tn_chunks *chunks = sim_table(on.sim, TN_CHUNKS);
    const tn_world_chunk *floor = prepare_floor(chunks, 0);
    errand jobs[] = {{chunks, .height = -1}, {chunks, .height = -50}};
    pthread_t threads[TN_COUNT(jobs)];
    for (uint32_t i = 0; i < TN_COUNT(jobs); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, prepare_floors, &jobs[i]), 0);
    }
    for (int tick = 0; tick < 60; tick++) {
        assert_ok(tn_world_chunk_add(chunks, floor, &error));
        stage_run(&on, 1);
        chunks->remove(chunks, floor->key);
    }
    for (uint32_t i = 0; i < TN_COUNT(jobs); i++) {
        pthread_join(threads[i], NULL);
        assert_ok(tn_world_chunk_add(chunks, jobs[i].made[1], &error));
    }
    assert_near(stage_position(&on, "crate").z, 0.5, 0.01);
    stage_run(&on, 90);
    assert_near(stage_position(&on, "crate").z, -1.5, 0.01);
    stage_close(&on);
}

/* The crate lands, its floor goes, and it lands on a lower one. */
static void swap_floors(stage *on, const tn_world_chunk *upper, const tn_world_chunk *lower)
{
    const tn_chunks *chunks = sim_table(on->sim, TN_CHUNKS);
    stage_run(on, 10);
    assert_ok(tn_world_chunk_add(chunks, lower, &error));
    stage_run(on, 3);
    chunks->remove(chunks, upper->key);
    stage_run(on, 50);
    assert_near(stage_position(on, "crate").z, -0.5, 0.01);
}

/* Returns the hash at the end. */
static uint64_t play_with_a_rollback(stage *on)
{
    const tn_chunks *chunks = sim_table(on->sim, TN_CHUNKS);
    const tn_world_chunk *upper = prepare_floor(chunks, 0), *lower = prepare_floor(chunks, -1);
    assert_ok(tn_world_chunk_add(chunks, upper, &error));
    stage_run(on, 12);
    const saved before = sim_save(on->sim, TN_STATE_CHECKPOINT);
    const uint64_t start = tn_sim_hash(on->sim->sim);
    swap_floors(on, upper, lower);
    const uint64_t end = tn_sim_hash(on->sim->sim);
    sim_restore(on->sim, before);
    assert_int_equal(tn_sim_hash(on->sim->sim), start);
    swap_floors(on, upper, lower);
    assert_int_equal(tn_sim_hash(on->sim->sim), end);

    chunks->release(chunks, upper);
    tn_error error;
    assert_int_equal(tn_sim_restore(on->sim->sim, before.bytes, before.size, &error), TN_BAD_INPUT);
    assert_contains(error.message, "has been released");
    assert_int_equal(tn_sim_hash(on->sim->sim), end);
    saved_free(before);
    return end;
}

static void a_rollback_brings_back_the_chunks_and_a_recording_holds_them(void **state)
{
    static const char *const solvers[] = {"rigid-prop", "body-world"};
    for (uint32_t i = 0; i < TN_COUNT(solvers); i++) {
        saved tape = {0};
        const tn_sink sink = saved_sink(&tape, TN_STATE_SNAPSHOT);
        tn_sim_options options = {0};
        test_sim *sim = sim_prepare(&options);
        tn_recorder *recorder = NULL;
        assert_ok(tn_recorder_create(&sink, &options, &recorder, &error));
        assert_ok(tn_sim_open(scratch_text("game.ini", WITH_CHUNKS CRATE, 60, solvers[i]), &options,
                              &sim->sim, &error));
        sim->host = tn_sim_host(sim->sim);
        stage on = stage_around(sim);
        const uint64_t end = play_with_a_rollback(&on);
        assert_ok(tn_recorder_finish(recorder, &error));
        stage_close(&on);
        tn_recorder_destroy(recorder);

        assert_replays(tape, 12 + 2 * 63, end);
        saved_free(tape);
    }
}

static const tn_world *load_yard(const stage *on, const char *plugin, const char *text)
{
    tn_module *module = NULL;
    assert_ok(tn_module_load(on->sim->sim, plugin, text, &module, &error));
    return tn_module_table(module, TN_WORLD);
}

#define SHED "[block shed]\nmin = 20 20 0\nmax = 22 22 2\n"

static void a_rollback_puts_chunks_back_among_other_worlds(void **state)
{
    for (uint32_t gone = 1; gone < 8; gone++) {
        stage on = stage_open(WITH_CHUNKS CRATE, 60, "rigid-prop");
        const tn_chunks *chunks = sim_table(on.sim, TN_CHUNKS);
        const tn_world *others[] = {
            load_yard(
                &on, "brush",
                text_of("[brush]\nfile = %s\n", source_path("tests/rollback/fixtures/1/yard.map"))),
            load_yard(&on, "boxes", SHED)};
        const tn_world_chunk *floors[3];
        for (uint32_t i = 0; i < 3; i++) {
            floors[i] = prepare_floor(chunks, -(float)i);
            assert_ok(tn_world_chunk_add(chunks, floors[i], &error));
            assert_ok(i < 2 ? on.bodies->add_world(on.bodies, others[i], &error) : TN_OK);
        }
        const tn_id gate = tn_body_add(on.bodies, TN_BODY_FIXED, tn_vec(0, 0, 9),
                                       tn_shape_group(others[0], 1), "gate", NULL);
        stage_run(&on, 12);
        const saved before = sim_save(on.sim, TN_STATE_CHECKPOINT);
        stage_run(&on, 30);
        const uint64_t end = tn_sim_hash(on.sim->sim);
        for (uint32_t i = 0; i < 3; i++) {
            chunks->remove(chunks, gone >> i & 1 ? floors[i]->key : 0);
        }
        assert_ok(gone == 7 ? tn_world_chunk_add(chunks, floors[0], &error) : TN_OK);
        sim_restore(on.sim, before);
        stage_run(&on, 30);
        assert_int_equal(tn_sim_hash(on.sim->sim), end);
        assert_ptr_equal(on.queries->world(on.queries, 3), others[1]);
        assert_near(tn_body_position(on.bodies, gate).z, 9, 0);
        saved_free(before);
        stage_close(&on);
    }
}

static void a_rollback_that_other_worlds_prevent_changes_nothing(void **state)
{
    for (int has_site = 0; has_site < 2; has_site++) {
        stage on = stage_open(WITH_CHUNKS CRATE, 60, "rigid-prop");
        const tn_chunks *chunks = sim_table(on.sim, TN_CHUNKS);
        const tn_origin *origin = sim_table(on.sim, TN_ORIGIN);
        const tn_world *shed = load_yard(&on, "boxes", SHED);
        const tn_world_chunk *floor = prepare_floor(chunks, 0);
        assert_ok(tn_world_chunk_add(chunks, floor, &error));
        assert_ok(origin->add_world(origin, shed, &(tn_site){has_site, 0, 0}, &error));
        const saved before = sim_save(on.sim, TN_STATE_CHECKPOINT);
        chunks->remove(chunks, floor->key);
        on.bodies->remove_world(on.bodies, has_site ? NULL : shed);
        const uint64_t hash = tn_sim_hash(on.sim->sim);
        tn_error error;
        assert_int_not_equal(tn_sim_restore(on.sim->sim, before.bytes, before.size, &error), TN_OK);
        assert_contains(error.message, has_site ? "a site of its own" : "another level");
        assert_int_equal(tn_sim_hash(on.sim->sim), hash);
        saved_free(before);
        stage_close(&on);
    }
}

static void a_rollback_tells_a_moved_world_from_a_shifted_origin(void **state)
{
    stage on = stage_open(WITH_CHUNKS CRATE, 60, "rigid-prop");
    const tn_chunks *chunks = sim_table(on.sim, TN_CHUNKS);
    const tn_origin *origin = sim_table(on.sim, TN_ORIGIN);
    const tn_world *shed = load_yard(&on, "boxes", SHED);
    assert_ok(origin->add_world(origin, shed, &(tn_site){0.1, 1e6 / 3, 0}, &error));
    const uint64_t first = tn_sim_hash(on.sim->sim);
    const saved before = sim_save(on.sim, TN_STATE_CHECKPOINT);
    assert_ok(origin->shift(origin, tn_vec(3000.7f, -0.3f, 9), &error));
    sim_restore(on.sim, before);
    assert_int_equal(tn_sim_hash(on.sim->sim), first);

    on.bodies->remove_world(on.bodies, shed);
    assert_ok(origin->add_world(origin, shed, &(tn_site){0.11, 1e6 / 3, 0}, &error));
    assert_ok(tn_world_chunk_add(chunks, prepare_floor(chunks, 0), &error));
    const uint64_t hash = tn_sim_hash(on.sim->sim);
    tn_error error;
    assert_int_not_equal(tn_sim_restore(on.sim->sim, before.bytes, before.size, &error), TN_OK);
    assert_contains(error.message, "another level");
    assert_int_equal(tn_sim_hash(on.sim->sim), hash);
    saved_free(before);
    stage_close(&on);
}

static void bad_parts_are_refused_with_the_part_and_the_cause(void **state)
{
    static const uint16_t samples[4];
    const struct {
        tn_world_chunk_parts parts;
        const char *cause;
    } cases[] = {
        {{.meshes = &(tn_world_chunk_mesh){square, halves, NULL, 3, .triangle_count = 2},
          .mesh_count = 1},
         "mesh 0: its triangle 1 has vertex 3, of only 3"},
        {{.meshes = &(tn_world_chunk_mesh){square, halves, NULL, 4, 2, .material = 7},
          .mesh_count = 1},
         "mesh 0: it has material 7, of only 1"},
        {{.meshes = &(tn_world_chunk_mesh){square, NULL, NULL, 4, .triangle_count = 2},
          .mesh_count = 1},
         "is NULL, but its count is not 0"},
        {{.hulls = &(tn_world_chunk_hull){square, .point_count = 4}, .hull_count = 1},
         "hull 0: the hull has no volume"},
        {{.hulls = &(tn_world_chunk_hull){square, 4, .pose.position.x = NAN}, .hull_count = 1},
         "hull 0: a number of it is not finite"},
        {{.fields = &(tn_world_chunk_height_field){samples, NULL, 4, .rows = 1}, .field_count = 1},
         "height field 0: it has 4 by 1 samples"},
        {{.fields = &(tn_world_chunk_height_field){samples, NULL, 2, .rows = 2}, .field_count = 1},
         "height field 0: it needs cells of at least"}};
    stage on = stage_open(WITH_CHUNKS, 60, "rigid-prop");
    const tn_chunks *chunks = sim_table(on.sim, TN_CHUNKS);
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        tn_world_chunk_parts parts = cases[i].parts;
        parts.size = sizeof parts;
        const tn_world_chunk *chunk = NULL;
        tn_error error;
        assert_int_equal(chunks->prepare(chunks, &parts, &chunk, &error), TN_BAD_INPUT);
        assert_contains(error.message, cases[i].cause);
    }
    stage_close(&on);
}

static void damaged_bytes_are_refused_or_do_no_harm(void **state)
{
    static const tn_vec3 corner[] = {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 4}};
    static const uint16_t samples[6];
    stage on = stage_open(WITH_CHUNKS CRATE, 60, "rigid-prop");
    const tn_chunks *chunks = sim_table(on.sim, TN_CHUNKS);
    const tn_world_chunk *sound = prepare(
        chunks,
        (tn_world_chunk_parts){
            0, 1, &(tn_world_chunk_material){.name = "sand"},
            &(tn_world_chunk_mesh){square, halves, (const uint8_t[2]){0}, 4, .triangle_count = 2},
            &(tn_world_chunk_hull){corner, .point_count = 4},
            &(tn_world_chunk_height_field){samples, (const uint8_t[2]){0}, 3, 2,
                                           .spacing = {1, 1, 1}},
            1, 1, 1, .site = {0}});
    uint32_t refused = 0;
    for (uint32_t i = 0; i < sound->byte_count; i++) {
        uint8_t bytes[512];
        memcpy(bytes, sound->bytes, sound->byte_count);
        assert_int_equal(chunks->add(chunks, bytes, i, NULL), TN_BAD_INPUT);
        bytes[i] ^= 0xff;
        refused += chunks->add(chunks, bytes, sound->byte_count, NULL) != TN_OK;
    }
    stage_run(&on, 1);
    assert_between(refused, 80, sound->byte_count - 80);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_collide_at_their_poses_and_with_their_materials),
        cmocka_unit_test(adding_takes_no_more_memory_for_a_larger_chunk),
        cmocka_unit_test(adding_takes_no_more_memory_for_more_hulls),
        cmocka_unit_test(chunks_are_prepared_on_other_threads_while_it_runs),
        cmocka_unit_test(a_rollback_brings_back_the_chunks_and_a_recording_holds_them),
        cmocka_unit_test(a_rollback_tells_a_moved_world_from_a_shifted_origin),
        cmocka_unit_test(bad_parts_are_refused_with_the_part_and_the_cause),
        cmocka_unit_test(damaged_bytes_are_refused_or_do_no_harm),
        cmocka_unit_test(a_rollback_puts_chunks_back_among_other_worlds),
        cmocka_unit_test(a_rollback_that_other_worlds_prevent_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

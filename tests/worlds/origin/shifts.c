/* Shifting the origin, under the solver that the argument names. */
#include <tenon/casts.h>
#include <tenon/chunks.h>
#include <tenon/joints.h>
#include <tenon/record.h>
#include <tenon/slide.h>

#include "support/replays.h"
#include "support/stage.h"

#define SKIN (0.0254 / 32)

static const char *solver;

#define YARD                                                                                       \
    IN_METRES "world = boxes\nmover = source\nsolver = %s\nsystems = carry, script\n"              \
              "[block floor]\nmin = -60 -60 -1\nmax = 60 60 0\n"                                   \
              "[block wall]\nmin = 20 -60 0\nmax = 21 60 3\n"                                      \
              "[body stack]\nbox = 0.6 0.6 0.6\nposition = 3.1 7.3 0.3\ncount = 1 1 3\n"           \
              "[body plinth]\nkind = fixed\nposition = -7.7 3.3 0.5\n"                             \
              "[body vase]\nbox = 0.3 0.3 0.3\nposition = -7.7 3.3 1.15\n"                         \
              "[body zone]\nkind = sensor\nbox = 3 3 3\nposition = 3 7 1\n"                        \
              "[body step]\nbox = 2 2 0.4\nposition = -3.3 -9.1 0.2\n"                             \
              "[actor idler]\nposition = -3.3 -9.1 0.41\n"

#define BUSTLE                                                                                     \
    "[body ball]\nsphere = 0.3\nposition = 12 0 2\nvelocity = 9 1 0\nbounciness = 0.5\n"           \
    "[body lift]\nkind = kinematic\nbox = 3 3 0.2\nposition = 0 -20 1\nvelocity = 1 0 0.5\n"       \
    "[body load]\nbox = 0.5 0.5 0.5\nposition = 1 -19 1.35\n"                                      \
    "[actor rider]\nposition = -0.5 -20.5 1.11\n"                                                  \
    "[actor runner]\nposition = 10 30 0\n[script runner]\n0 = forward 1\n39 = jump 1\n"

#define PENDULUM                                                                                   \
    "[body bob]\nsphere = 0.2\nposition = -20 1 5\n"                                               \
    "[joint string]\nkind = ball\na = world\nb = bob\nanchor = -20 0 6\n"

#define PLUMB_LINE                                                                                 \
    "[body plumb]\nsphere = 0.2\nposition = -20.1 0 5\n"                                           \
    "[joint line]\nkind = ball\na = world\nb = plumb\nanchor = -20.1 0 6\n"

static bool is_rigid(void)
{
    return strcmp(solver, "body-world") != 0;
}

static bool is_ours(void)
{
    return !is_rigid() || strcmp(solver, "rigid-prop") == 0;
}

static void shift(const stage *on, tn_vec3 to)
{
    const tn_origin *origin = sim_table(on->sim, TN_ORIGIN);
    assert_ok(origin->shift(origin, to, &error));
}

static tn_vec3 on_map(const stage *on, tn_id id)
{
    const tn_origin *origin = sim_table(on->sim, TN_ORIGIN);
    return tn_sub(tn_body_position(on->bodies, id), origin->world_position(origin, NULL));
}

static void sleepers_stay_asleep_and_no_event_is_raised(void **state)
{
    stage on = stage_open(YARD "%s", 60, solver, is_rigid() ? PLUMB_LINE : "");
    stage_run(&on, 200);
    const uint32_t events = on.log_count;
    const tn_id top = stage_id(&on, "stack.2");
    const tn_vec3 before = on_map(&on, top);
    static const tn_vec3 ways[] = {{1000.3f, -77.7f, 0}, {-3000, 0.001f, 250.1f}, {2000, 78, -250}};
    for (uint32_t i = 0; i < TN_COUNT(ways); i++) {
        shift(&on, ways[i]);
        for (int tick = 0; tick < 10; tick++) {
            stage_run(&on, 1);
            assert_true(!is_rigid() || !on.bodies->next_awake(on.bodies, TN_ID_NONE));
        }
        assert_vec_near(on_map(&on, top), before, 1e-3);
    }
    assert_int_equal(on.log_count, events);

    /* The floor and the plinth came along. */
    tn_body_wake(on.bodies, top);
    tn_body_wake(on.bodies, stage_id(&on, "vase"));
    stage_run(&on, 30);
    assert_vec_near(on_map(&on, top), before, 2e-3);
    assert_near(on_map(&on, stage_id(&on, "vase")).z, 1.15, 5e-3);
    assert_int_equal(on.log_count, events);
    stage_close(&on);
}

static void what_moves_goes_on_as_if_nothing_had_happened(void **state)
{
    const char *ini = text_of(YARD BUSTLE "%s", 60, solver, is_rigid() ? PENDULUM : "");
    stage still = stage_open("%s", ini), moved = stage_open("%s", ini);
    for (int round = 0; round < 12; round++) {
        stage_run(&still, 10);
        stage_run(&moved, 10);
        shift(&moved, tn_scale(tn_vec(40.5f, -31.25f, 17), round % 2 ? -0.9f : 1));
    }
    for (tn_id id = TN_ID_NONE; (id = still.bodies->next(still.bodies, id));) {
        print_message("%s\n", tn_body_read(still.bodies, id).name);
        assert_vec_near(on_map(&moved, id), on_map(&still, id), 0.01);
    }
    assert_int_equal(moved.log_count, still.log_count);
    assert_above(stage_count(&moved, TN_EVENT_JUMPED), 1);
    stage_close(&still);
    stage_close(&moved);
}

static void go_on_with_shifts(stage *on)
{
    stage_run(on, 7);
    shift(on, tn_vec(900.1f, 0, -3));
    stage_run(on, 20);
    shift(on, tn_vec(0, -2000, 0));
    stage_run(on, 20);
}

static void rollback_snapshots_and_recordings_work_across_it(void **state)
{
    const char *path =
        scratch_text("game.ini", YARD BUSTLE "%s", 60, solver, is_rigid() ? PENDULUM : "");
    saved tape = {0};
    const tn_sink sink = saved_sink(&tape, TN_STATE_SNAPSHOT);
    tn_sim_options options = {0};
    test_sim *sim = sim_prepare(&options);
    tn_recorder *recorder = NULL;
    assert_ok(tn_recorder_create(&sink, &options, &recorder, &error));
    assert_ok(tn_sim_open(path, &options, &sim->sim, &error));
    sim->host = tn_sim_host(sim->sim);
    stage on = stage_around(sim);
    shift(&on, tn_vec(5, 6, 7));
    stage_run(&on, 10);
    const saved checkpoint = sim_save(sim, TN_STATE_CHECKPOINT);
    const saved snapshot = sim_save(sim, TN_STATE_SNAPSHOT);
    go_on_with_shifts(&on);
    const uint64_t end = tn_sim_hash(sim->sim);
    const tn_vec3 vase = stage_position(&on, "vase"), top = stage_position(&on, "stack.2");

    stage other = stage_around(sim_open_file(path, NULL));
    sim_restore(sim, checkpoint);
    sim_restore(other.sim, snapshot);
    for (stage *again = &on; again; again = again == &on ? &other : NULL) {
        go_on_with_shifts(again);
        assert_true(!is_ours() || tn_sim_hash(again->sim->sim) == end);
        assert_vec_near(stage_position(again, "vase"), vase, 0.01);
        assert_vec_near(stage_position(again, "stack.2"), top, 0.02);
    }
    const uint64_t recorded = tn_sim_hash(sim->sim);
    assert_ok(tn_recorder_finish(recorder, &error));
    stage_close(&on);
    stage_close(&other);
    tn_recorder_destroy(recorder);

    assert_replays(tape, 10 + 2 * 47, recorded);
    saved_free(tape);
    saved_free(checkpoint);
    saved_free(snapshot);
}

/* Ten metres of a road along x, of triangles or a height field by turns. */
static const tn_world_chunk *stretch_of_road(const tn_chunks *chunks, double start, bool is_field)
{
    static const tn_vec3 corners[] = {{0, -5, 0}, {10, -5, 0}, {10, 5, 0}, {0, 5, 0}};
    static const uint32_t halves[] = {0, 1, 2, 0, 2, 3};
    static const uint16_t samples[9];
    const tn_world_chunk_mesh mesh = {corners, halves, .vertex_count = 4, .triangle_count = 2};
    const tn_world_chunk_height_field field = {
        samples, NULL, 3, 3, .spacing = {5, 5, 1}, .pose.position.y = -5};
    const tn_world_chunk_parts parts = {sizeof parts,
                                        .meshes = &mesh,
                                        .fields = &field,
                                        .mesh_count = !is_field,
                                        .field_count = is_field,
                                        .site = {start, 0, 0}};
    const tn_world_chunk *chunk = NULL;
    assert_ok(chunks->prepare(chunks, &parts, &chunk, &error));
    return chunk;
}

static void chunks_are_exact_and_seamless_ten_thousand_kilometres_out(void **state)
{
    stage on = stage_open(IN_METRES "mover = source\nsolver = %s\nsystems = chunks\n", 60, solver);
    const tn_chunks *chunks = sim_table(on.sim, TN_CHUNKS);
    const tn_world_chunk *early = stretch_of_road(chunks, 1e7 + 0.25, false);
    shift(&on, tn_vec(1e7f, 0, 0));
    assert_ok(tn_world_chunk_add(chunks, early, &error));
    assert_ok(tn_world_chunk_add(chunks, stretch_of_road(chunks, 1e7 + 10.25, true), &error));
    assert_true(tn_raycast(on.queries, tn_vec(0.251f, 0, 1), tn_vec(0, 0, -1), 9, 0).body);
    assert_false(tn_raycast(on.queries, tn_vec(0.249f, 0, 1), tn_vec(0, 0, -1), 9, 0).body);

    tn_id walker = TN_ID_NONE;
    const tn_actor actor = {sizeof actor, .position = {5, 2, 0.01f}};
    assert_ok(on.actors->add(on.actors, &actor, &walker, &error));
    on.actors->set_command(on.actors, walker, &(tn_command){.forward = 1});
    const tn_id crate = tn_body_add(on.bodies, TN_BODY_DYNAMIC, tn_vec(10.25f, -2, 0.6f),
                                    tn_shape_box(1, 1, 1), "", NULL);
    stage_run(&on, 20);
    const uint32_t events = on.log_count;
    for (int tick = 0; tick < 60; tick++) {
        shift(&on, tn_horizontal(tn_body_position(on.bodies, walker)));
        stage_run(&on, 1);
        assert_near(tn_body_position(on.bodies, walker).z, SKIN, 1e-5);
    }
    assert_below(tn_body_position(on.bodies, crate).x, -1);
    assert_near(tn_body_position(on.bodies, crate).z, 0.5, 0.01);
    assert_int_equal(on.log_count, events);
    stage_close(&on);
}

/* Floats are 8 mm apart there, which is ten skins. */
static void one_large_level_is_exact_once_the_origin_is_near(void **state)
{
    scratch_text("slope.obj",
                 "v 99990 -9 0\nv 100022 -9 16\nv 100022 9 16\nv 99990 9 0\nf 1 2 3 4\n");
    stage on = stage_open(IN_METRES "world = mesh\nsolver = %s\n[mesh]\nfile = slope.obj\nup = z\n",
                          60, is_ours() ? solver : "rigid-prop");
    shift(&on, tn_vec(100000, 0, 0));
    shift(&on, tn_vec(0.001f, 0, 0));
    const tn_world *view = on.queries->view(on.queries);
    const tn_casts *casts = sim_table(on.sim, TN_CASTS);
    const double secant = sqrt(1.25);
    for (int i = 0; i < 50; i++) {
        const tn_vec3 from = {0.0007f * (float)i, 0, 9}, down = {0, 0, -9};
        const double ground = (10.001 + from.x) / 2;
        const tn_trace_hit hit =
            tn_world_trace(view, tn_hull_sphere(0.5f), from, tn_add(from, down), TN_MASK_SOLID);
        assert_near(hit.position.z, ground + (0.5 + SKIN) * secant, 2e-5);
        assert_near(tn_raycast(on.queries, from, down, 9, 0).point.z, ground, 2e-5);
        tn_contact contact;
        const tn_contact_request request =
            tn_contacts_at(tn_hull_sphere(0.6f), hit.position, TN_MASK_SOLID);
        assert_int_equal(view->contacts(view, &request, &contact, 1), 1);
        assert_near(contact.point.z, (10.001 + contact.point.x) / 2, 2e-5);
        tn_shape ball = tn_shape_sphere(0.5f);
        tn_cast_hit cast;
        ball.offset.position = from;
        assert_ok(casts->sweep(casts, &ball, down, NULL, &cast, &error));
        assert_near(9 - cast.distance, ground + 0.5 * secant, 2e-4);
    }
    const tn_id ball = tn_body_add(on.bodies, TN_BODY_DYNAMIC, tn_vec(0, 0, 5.56f),
                                   tn_shape_sphere(0.5f), "", NULL);
    for (int tick = 0; tick < 30; tick++) {
        stage_run(&on, 1);
        const tn_vec3 centre = tn_body_position(on.bodies, ball);
        assert_near((centre.z - (10.001 + centre.x) / 2) / secant, 0.5, SKIN);
    }
    stage_close(&on);
}

static const tn_geometry *geometry_of_1_0(const tn_world *world)
{
    static tn_geometry older;
    older = *(*(const tn_world *const *)(world + 1))->geometry(world);
    older.size = offsetof(tn_geometry, surfaces);
    return &older;
}

static void a_world_that_knows_nothing_of_it_is_moved_too(void **state)
{
    test_sim *owner =
        sim_open_bare("[modules]\nworld = boxes\n[block a]\nmin = 0 0 0\nmax = 4 4 1\n");
    const tn_world *real = sim_table(owner, TN_WORLD);
    struct {
        tn_world table;
        const tn_world *real;
    } older = {*real, real};
    older.table.geometry = geometry_of_1_0;
    stage on =
        stage_open(IN_METRES "solver = %s\n[body crate]\nposition = 52 2 11.6\n", 60, solver);
    const tn_origin *origin = sim_table(on.sim, TN_ORIGIN);
    assert_ok(origin->add_world(origin, &older.table, &(tn_site){50, 0, 10}, &error));
    shift(&on, tn_vec(100, 0, 0));
    stage_run(&on, 40);
    assert_vec_near(stage_position(&on, "crate"), tn_vec(-48, 2, 11.5f), 0.01);
    assert_vec_near(origin->world_position(origin, &older.table), tn_vec(-50, 0, 10), 0);
    assert_near(tn_raycast(on.queries, tn_vec(-60, 1, 10.5f), tn_vec(1, 0, 0), 99, 0).distance, 10,
                1e-4);
    const tn_world *level = on.queries->level(on.queries);
    assert_int_equal(level->contents(level, tn_vec(-49, 1, 10.5f), TN_MASK_ALL), TN_CONTENTS_SOLID);
    stage_close(&on);
    sim_close(owner);
}

static void a_shift_that_would_strand_something_is_refused_and_changes_nothing(void **state)
{
    stage on = stage_open(YARD, 60, solver);
    const tn_origin *origin = sim_table(on.sim, TN_ORIGIN);
    const uint64_t hash = tn_sim_hash(on.sim->sim);
    tn_error error;
    assert_int_equal(origin->shift(origin, tn_vec(7000, 0, 0), &error), TN_BAD_INPUT);
    assert_contains(error.message, is_rigid() ? "\"stack.0\"" : "\"idler\"");
    assert_contains(error.message, "over 6000 m");
    assert_int_equal(origin->shift(origin, tn_vec(NAN, 0, 0), &error), TN_BAD_INPUT);
    assert_contains(error.message, "finite");
    assert_int_equal(tn_sim_hash(on.sim->sim), hash);
    stage_close(&on);
}

int main(int count, char **arguments)
{
    solver = count > 1 ? arguments[1] : "rigid-prop";
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sleepers_stay_asleep_and_no_event_is_raised),
        cmocka_unit_test(what_moves_goes_on_as_if_nothing_had_happened),
        cmocka_unit_test(rollback_snapshots_and_recordings_work_across_it),
        cmocka_unit_test(chunks_are_exact_and_seamless_ten_thousand_kilometres_out),
        cmocka_unit_test(one_large_level_is_exact_once_the_origin_is_near),
        cmocka_unit_test(a_world_that_knows_nothing_of_it_is_moved_too),
        cmocka_unit_test(a_shift_that_would_strand_something_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

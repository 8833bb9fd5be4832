/* Structs that end where 1.0's did, each just before a page that cannot be touched. */
#include <sys/mman.h>
#include <tenon/solver.h>
#include <tenon/state.h>
#include <unistd.h>

#include "support/stage.h"

#define OLD(type, item, first_new_field) fenced((item), offsetof(type, first_new_field))
#define BLOCK "[block floor]\nmin = -9 -9 -1\nmax = 9 9 0\n"

static void *fenced(const void *sized, uint32_t size)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(pages != MAP_FAILED);
    assert_int_equal(mprotect(pages + page, page, PROT_NONE), 0);
    return memcpy(memcpy(pages + page - size, sized, size), &size, sizeof size);
}

static const char *built(const char *plugin)
{
    if (access(text_of(BUILD_FOLDER "/plugins/%s.so", plugin), F_OK) != 0) {
        skip();
    }
    return plugin;
}

/* Another world with its geometry cut short. */
typedef struct old_world {
    tn_world table;
    const tn_geometry *geometry;
    test_sim *owner;
} old_world;

static const tn_geometry *old_geometry(const tn_world *world)
{
    return ((const old_world *)world)->geometry;
}

static old_world old_floor(void)
{
    test_sim *owner = sim_open_bare("[modules]\nworld = boxes\n" BLOCK);
    const tn_world *real = sim_table(owner, TN_WORLD);
    old_world old = {*real, OLD(tn_geometry, real->geometry(real), surfaces), owner};
    old.table.geometry = old_geometry;
    return old;
}

/* A ball of radius 0.5, complete as a solver is given one. */
static const tn_body *old_ball(uint32_t kind, tn_vec3 position)
{
    static tn_shape ball;
    ball = tn_shape_sphere(0.5f);
    tn_body body = tn_body_default();
    body.kind = kind;
    body.pose.position = position;
    body.shapes = &ball;
    body.shape_count = 1;
    body.mass = body.density = 1;
    body.centre = tn_vec(0, 0, 0);
    body.inertia = tn_vec(0.1f, 0.1f, 0.1f);
    body.friction = 0.5f;
    body.bounciness = body.ground_drag = 0;
    return OLD(tn_body, &body, material);
}

static void restore_from_an_old_chunk(const tn_state *table)
{
    saved bytes = {0};
    const tn_sink sink = saved_sink(&bytes, TN_STATE_SNAPSHOT);
    const uint64_t hash = table->hash(table);
    table->save(table, &sink);
    const tn_chunk whole = {
        .version = table->version, .bytes = bytes.bytes, .byte_count = bytes.size};
    const tn_chunk *chunk = OLD(tn_chunk, &whole, migration);
    assert_ok(table->check(table, chunk, &error));
    table->commit(table, chunk);
    assert_int_equal(table->hash(table), hash);
    saved_free(bytes);
}

static void a_solver_rests_a_ball_on_a_floor(void **state)
{
    test_sim *sim = sim_open_bare("[modules]\nsolver = %s\n", built(*state));
    const tn_solver *solver = sim_table(sim, TN_SOLVER);
    const old_world floor = old_floor();
    const tn_id ball = (tn_id)1 << 32, post = ball + 1;
    assert_ok(solver->add_world(solver, &floor.table, &error));
    assert_ok(solver->add(solver, ball, old_ball(TN_BODY_DYNAMIC, tn_vec(0, 0, 5)), &error));
    assert_ok(solver->add(solver, post, old_ball(TN_BODY_FIXED, tn_vec(3, 0, 1)), &error));
    assert_ok(solver->redefine(solver, ball, old_ball(TN_BODY_DYNAMIC, tn_vec(0, 0, 1)), &error));
    const tn_step_request whole = {.dt = 1 / 60.0f, .gravity = {0, 0, -9.81f}};
    const tn_step_request *request = OLD(tn_step_request, &whole, surfaces_changed);
    tn_step_report report = {0};
    for (int step = 0; step < 60; step++) {
        assert_ok(solver->step(solver, request, &report, &error));
    }
    assert_int_equal(report.motion_count, 1);
    assert_near(report.motions->pose.position.z, 0.5, 0.02);
    const tn_state *own = tn_sim_table(sim->sim, TN_STATE);
    if (own) {
        restore_from_an_old_chunk(own);
    }
    sim_close(sim);
    sim_close(floor.owner);
}

static void a_mover_lands_and_runs(void **state)
{
    test_sim *sim = sim_open_bare("[modules]\nmover = %s\n", built(*state));
    const tn_mover *mover = sim_table(sim, TN_MOVER);
    const old_world floor = old_floor();
    const tn_move_request whole = {
        .dt = 1 / 60.0f, .world = &floor.table, .command.forward = 1, .gravity = {0, 0, -9.81f}};
    const tn_move_request *request = OLD(tn_move_request, &whole, events);
    tn_mover_state walker = {0};
    mover->reset(mover, NULL, &walker);
    walker.position.z = 0.2f;
    for (int move = 0; move < 40; move++) {
        mover->move(mover, request, &walker, &(tn_move_result){0});
    }
    assert_int_equal(walker.ground, TN_ID_WORLD);
    assert_above(walker.position.x, 0.5);
    sim_close(sim);
    sim_close(floor.owner);
}

static void the_scene_and_the_systems_take_them_too(void **state)
{
    stage on = stage_open(IN_METRES "solver = rigid-prop\nmover = source\n"
                                    "systems = entities, carry, wheel, car, walk, ragdoll\n"
                                    "[material ice]\nfriction = 0\n[kart kart]\nposition = 0 5 1\n",
                          60);
    const old_world floor = old_floor();
    assert_ok(on.bodies->add_world(on.bodies, &floor.table, &error));
    tn_id ball = TN_ID_NONE, player = TN_ID_NONE;
    const tn_actor actor = {.position = {3, 0, 0.2f}};
    assert_ok(on.bodies->add(on.bodies, old_ball(TN_BODY_DYNAMIC, tn_vec(0, 0, 1)), &ball, &error));
    assert_ok(on.actors->add(on.actors, OLD(tn_actor, &actor, mass), &player, &error));
    tn_body *read = OLD(tn_body, &(tn_body){0}, material);
    assert_true(on.bodies->definition(on.bodies, ball, read));
    assert_ok(on.bodies->redefine(on.bodies, ball, read, &error));
    assert_true(on.actors->definition(on.actors, player, OLD(tn_actor, &actor, mass)));
    stage_run(&on, 60);
    assert_near(tn_body_read(on.bodies, ball).pose.position.z, 0.5, 0.02);
    assert_int_equal(tn_actor_read(on.actors, player).mover.ground, TN_ID_WORLD);
    const tn_provider *provider = NULL;
    for (uint32_t i = 0; (provider = on.sim->host->find(on.sim->host, TN_STATE, i)); i++) {
        restore_from_an_old_chunk(provider->table);
    }
    stage_close(&on);
    sim_close(floor.owner);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(a_solver_rests_a_ball_on_a_floor, "rigid-prop"),
        cmocka_unit_test_prestate(a_solver_rests_a_ball_on_a_floor, "body-world"),
        cmocka_unit_test_prestate(a_solver_rests_a_ball_on_a_floor, "bullet"),
        cmocka_unit_test_prestate(a_solver_rests_a_ball_on_a_floor, "jolt"),
        cmocka_unit_test_prestate(a_solver_rests_a_ball_on_a_floor, "box3d"),
        cmocka_unit_test_prestate(a_mover_lands_and_runs, "source"),
        cmocka_unit_test_prestate(a_mover_lands_and_runs, "parkour"),
        cmocka_unit_test_prestate(a_mover_lands_and_runs, "kinematic"),
        cmocka_unit_test(the_scene_and_the_systems_take_them_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A game that keeps guessing wrong and rolling back must end where one that never guessed does. */
#include <tenon/car.h>
#include <tenon/entities.h>

#include "solvers.h"
#include "support/stage.h"

enum {
    TICKS = 300,
    DEPTH = 8,
    STORIES = 1 /* for each solver */
};

static stage open_yard(uint32_t solver)
{
    return stage_around(sim_open_file(source_path("tests/rollback/fixtures/1/yard.ini"),
                                      text_of("modules.solver=%s", solvers[solver].name),
                                      text_of("modules.systems=%s", solvers[solver].systems),
                                      NULL));
}

static uint32_t pick(uint64_t *seed, uint32_t count)
{
    return (uint32_t)random_between(seed, 0, (float)count) % count;
}

static tn_vec3 random_place(uint64_t *seed)
{
    const float x = random_between(seed, -150, 350);
    const float y = random_between(seed, -120, 120);
    return tn_vec(x, y, random_between(seed, 10, 80));
}

/* Mostly one that was spawned, so that the ini's own objects last a while. */
static tn_id random_object(const stage *on, uint64_t *seed)
{
    tn_id ids[512];
    uint32_t count = 0;
    const bool any = pick(seed, 8) == 0;
    for (tn_id id = TN_ID_NONE; (id = on->bodies->next(on->bodies, id)) && count < TN_COUNT(ids);) {
        if (any || tn_body_read(on->bodies, id).user_data) {
            ids[count++] = id;
        }
    }
    return count ? ids[pick(seed, count)] : TN_ID_NONE;
}

/* What the solver cannot do is refused, which is worth rolling back too. */
static void spawn(const stage *on, uint64_t *seed)
{
    const float size = 8 + 4 * (float)pick(seed, 3);
    const tn_vec3 corners[] = {{size, 0, 0}, {-7, 2, 1}, {1, 10, 0}, {0, -8, 2}, {0, 1, 11}};
    const tn_convex hull = {.vertices = corners, .vertex_count = TN_COUNT(corners)};
    const tn_shape shapes[] = {
        tn_shape_box(size, 16, 12), tn_shape_sphere(size),
        tn_shape_convex(&hull),     tn_shape_capsule(4, size),
        tn_shape_convex(&hull),     tn_shape_group(on->queries->world(on->queries, 0), 1),
        tn_shape_box(30, size, 4)};
    tn_body body = tn_body_default();
    body.kind = pick(seed, 2) ? TN_BODY_DYNAMIC : pick(seed, 4);
    body.name = pick(seed, 2) ? text_of("thing %u", pick(seed, 40)) : NULL;
    body.tag = pick(seed, 2) ? "red" : "blue";
    body.user_data = 1 + pick(seed, 1000);
    body.shapes = &shapes[pick(seed, 2) ? pick(seed, 2) : pick(seed, 5)];
    body.shape_count = pick(seed, 4) ? 1 : 3;
    body.pose.position = random_place(seed);
    body.velocity = tn_scale(random_place(seed), 0.1f);
    (void)on->bodies->add(on->bodies, &body, NULL, NULL);
}

static void spawn_actor(const stage *on, uint64_t *seed)
{
    tn_actor actor = {.size = sizeof actor, .user_data = 1};
    actor.position = random_place(seed);
    actor.settings = pick(seed, 2) ? text_of("max_speed = %u", 100 + pick(seed, 3)) : NULL;
    assert_ok(on->actors->add(on->actors, &actor, NULL, &error));
}

static void redefine(const stage *on, tn_id id, uint64_t *seed)
{
    const tn_shape ball = tn_shape_sphere(random_between(seed, 4, 12));
    tn_body body = tn_body_definition(on->bodies, id);
    body.kind = pick(seed, 4);
    body.friction = random_between(seed, 0, 1);
    if (pick(seed, 2)) {
        body.shapes = &ball;
        body.shape_count = 1;
    }
    (void)on->bodies->redefine(on->bodies, id, &body, NULL);
}

static void meddle(const stage *on, uint64_t *seed)
{
    const tn_bodies *bodies = on->bodies;
    const tn_entities *entities = sim_table(on->sim, TN_ENTITIES);
    const tn_id id = random_object(on, seed);
    const tn_id other = random_object(on, seed);
    const tn_vec3 place = random_place(seed);
    const tn_command command = {.forward = 1, .yaw = place.x, .buttons = pick(seed, 16)};
    switch (pick(seed, 16)) {
    case 0:
    case 1:
    case 2:
        bodies->remove(bodies, id);
        break;
    case 3:
        redefine(on, id, seed);
        break;
    case 4:
        assert_ok(bodies->ignore(bodies, id, other, pick(seed, 4) > 0, &error));
        bodies->face(bodies, id, place.x, place.y);
        break;
    case 5:
        assert_ok(bodies->travel(bodies, id, place, &error));
        tn_body_set_position(bodies, other, random_place(seed));
        break;
    case 6:
        tn_body_push(bodies, id, tn_scale(place, 100));
        tn_body_kick(bodies, other, place);
        break;
    case 7:
        for (tn_id actor = TN_ID_NONE; (actor = on->actors->next(on->actors, actor));) {
            if (tn_body_read(bodies, actor).user_data) {
                on->actors->set_command(on->actors, actor, &command);
            }
        }
        break;
    case 8:
        spawn_actor(on, seed);
        break;
    case 9:
        entities->send(entities, "gate", "Use", id);
        tn_car_drive(sim_table(on->sim, TN_CARS), bodies->find(bodies, "van"), 1, 0, place.y / 120,
                     0);
        break;
    default:
        spawn(on, seed);
    }
}

static void meddle_in(const stage *on, uint64_t story)
{
    uint64_t seed = (story << 32 | tn_sim_ticks(on->sim->sim)) * 0x9e3779b97f4a7c15;
    for (uint32_t calls = pick(&seed, 4); calls > 0; calls--) {
        meddle(on, &seed);
    }
}

static void assert_same(const stage *a, const stage *b)
{
    tn_plugin_hash hashes[TN_MOST_PLUGINS];
    uint64_t expected[TN_MOST_PLUGINS] = {0};
    const uint32_t count = tn_sim_hashes(b->sim->sim, hashes);
    for (uint32_t i = 0; i < count; i++) {
        expected[i] = hashes[i].hash;
    }
    tn_error names;
    if (tn_hashes_differ(hashes, expected, tn_sim_hashes(a->sim->sim, hashes), &names)) {
        fail_msg("tick %d: %s", (int)tn_sim_ticks(a->sim->sim), names.message);
    }
    for (tn_id id = TN_ID_NONE; (id = b->bodies->next(b->bodies, id));) {
        const tn_object object = tn_body_read(b->bodies, id);
        assert_true(!*object.name || a->bodies->find(a->bodies, object.name) == id);
    }
}

static void assert_same_events(const stage *a, const stage *b)
{
    uint32_t count = 0, expected = 0;
    const tn_event *events = a->events->list(a->events, &count);
    const tn_event *others = b->events->list(b->events, &expected);
    assert_int_equal(count, expected);
    for (uint32_t i = 0; i < count; i++) {
        assert_string_equal(events[i].name, others[i].name);
        assert_true(events[i].a == others[i].a && events[i].b == others[i].b);
    }
}

/* It saves after the tick's calls, so that forces which have yet to act are saved too. */
static void guess_wrong(uint32_t solver, uint32_t purpose, uint64_t story)
{
    stage truth = open_yard(solver), guesser = open_yard(solver);
    uint64_t seed = story;
    for (int tick = 0; tick < TICKS; tick++) {
        meddle_in(&truth, story);
        meddle_in(&guesser, story);
        const saved before = sim_save(guesser.sim, purpose);
        for (uint32_t guess = 1 + pick(&seed, DEPTH); guess > 0; guess--) {
            meddle_in(&guesser, 1000 + (uint64_t)tick);
            sim_tick(guesser.sim, 1);
        }
        /* Back, forward to what was undone, and back again. */
        const uint64_t hash = tn_sim_hash(guesser.sim->sim);
        const saved after = sim_save(guesser.sim, TN_STATE_CHECKPOINT);
        sim_restore(guesser.sim, before);
        sim_restore(guesser.sim, after);
        assert_int_equal(tn_sim_hash(guesser.sim->sim), hash);
        sim_restore(guesser.sim, before);
        saved_free(before);
        saved_free(after);

        stage_run(&truth, 1);
        stage_run(&guesser, 1);
        assert_same(&guesser, &truth);
        assert_same_events(&guesser, &truth);
    }
    assert_above(stage_count(&truth, TN_EVENT_ENTERED), 20);
    assert_above(stage_count(&truth, TN_EVENT_COLLISION_ENDED), 20);
    stage_close(&truth);
    stage_close(&guesser);
}

static void checkpoints_undo_spawns_removals_and_all_other_calls(void **state)
{
    for (uint32_t i = 0; i < STORIES * TN_COUNT(solvers); i++) {
        guess_wrong(i % TN_COUNT(solvers), TN_STATE_CHECKPOINT, 1 + i);
    }
}

static void snapshots_undo_them_too(void **state)
{
    for (uint32_t i = 0; i < STORIES * TN_COUNT(solvers); i++) {
        guess_wrong(i % TN_COUNT(solvers), TN_STATE_SNAPSHOT, 101 + i);
    }
}

static void frames_of_several_ticks_end_as_single_ticks_do(void **state)
{
    stage single = open_yard(0), framed = open_yard(0);
    for (uint32_t frame = 0; frame < 100; frame++) {
        meddle_in(&single, 7);
        meddle_in(&framed, 7);
        /* This one takes the forces, which would otherwise last for the whole frame. */
        sim_tick(framed.sim, 1);
        sim_tick(single.sim, 1 + frame % 9);
        assert_ok(tn_sim_advance(framed.sim->sim, frame % 9 / 64.0, NULL, &error));
        assert_same(&framed, &single);
    }
    stage_close(&single);
    stage_close(&framed);
}

static void a_rollback_allocates_nothing_while_the_objects_stay(void **state)
{
    for (uint32_t solver = 0; solver < TN_COUNT(solvers); solver++) {
        stage on = open_yard(solver);
        stage_run(&on, 50);
        const saved checkpoint = sim_save(on.sim, TN_STATE_CHECKPOINT);
        /* body-world allocates for any new shape, in a tick as well. */
        stage_command(&on, "rider", (tn_command){.buttons = solver == 0 ? TN_BUTTON_DUCK : 0});
        stage_run(&on, 40);
        const uint64_t allocations = on.sim->memory.allocations;
        saved_free(sim_save(on.sim, TN_STATE_CHECKPOINT));
        sim_restore(on.sim, checkpoint);
        assert_int_equal(on.sim->memory.allocations, allocations);
        saved_free(checkpoint);
        stage_close(&on);
    }
}

static void a_rollback_that_runs_out_of_memory_changes_nothing(void **state)
{
    for (uint32_t solver = 0; solver < TN_COUNT(solvers); solver++) {
        stage on = open_yard(solver);
        for (int tick = 0; tick < 40; tick++) {
            meddle_in(&on, 3);
            stage_run(&on, 1);
        }
        const uint64_t saved_hash = tn_sim_hash(on.sim->sim);
        const saved checkpoint = sim_save(on.sim, TN_STATE_CHECKPOINT);
        tn_bodies_clear(on.bodies);
        const uint64_t hash = tn_sim_hash(on.sim->sim);
        tn_status status = TN_NO_MEMORY;
        uint64_t attempt = 0;
        while (status == TN_NO_MEMORY) {
            assert_int_equal(tn_sim_hash(on.sim->sim), hash);
            on.sim->memory.fail_at = on.sim->memory.allocations + ++attempt;
            status = tn_sim_restore(on.sim->sim, checkpoint.bytes, checkpoint.size, NULL);
        }
        assert_above(attempt, 40);
        assert_int_equal(tn_sim_hash(on.sim->sim), saved_hash);
        saved_free(checkpoint);
        stage_close(&on);
    }
}

static void a_checkpoint_outlives_the_reloading_of_its_level(void **state)
{
    const char *text =
        text_of("[brush]\nfile = %s\n", source_path("tests/rollback/fixtures/1/yard.map"));
    for (uint32_t solver = 0; solver < TN_COUNT(solvers); solver++) {
        stage on =
            stage_open(IN_INCHES "solver = %s\n[body ball]\nsphere = 3\nposition = 304 0 150\n", 64,
                       solvers[solver].name);
        tn_module *first = NULL, *second = NULL;
        assert_ok(tn_module_load(on.sim->sim, "brush", text, &first, &error));
        assert_ok(tn_module_load(on.sim->sim, "brush", text, &second, &error));
        const tn_world *old = tn_module_table(first, TN_WORLD);
        assert_ok(on.bodies->add_world(on.bodies, old, &error));
        tn_body_add(on.bodies, TN_BODY_FIXED, tn_vec(0, 0, 0), tn_shape_group(old, 1), "gate",
                    NULL);
        const saved checkpoint = sim_save(on.sim, TN_STATE_CHECKPOINT);
        stage_run(&on, 60);
        const uint64_t hash = tn_sim_hash(on.sim->sim);

        on.bodies->remove_world(on.bodies, old);
        tn_module_unload(first);
        tn_error refusal;
        assert_int_equal(tn_sim_restore(on.sim->sim, checkpoint.bytes, checkpoint.size, &refusal),
                         TN_BAD_INPUT);
        assert_contains(refusal.message, "another level");
        assert_ok(on.bodies->add_world(on.bodies, tn_module_table(second, TN_WORLD), &error));
        sim_restore(on.sim, checkpoint);
        stage_run(&on, 60);
        assert_int_equal(tn_sim_hash(on.sim->sim), hash);
        assert_near(stage_position(&on, "ball").z, 128 + 3, 0.5);
        saved_free(checkpoint);
        stage_close(&on);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checkpoints_undo_spawns_removals_and_all_other_calls),
        cmocka_unit_test(snapshots_undo_them_too),
        cmocka_unit_test(frames_of_several_ticks_end_as_single_ticks_do),
        cmocka_unit_test(a_rollback_allocates_nothing_while_the_objects_stay),
        cmocka_unit_test(a_rollback_that_runs_out_of_memory_changes_nothing),
        cmocka_unit_test(a_checkpoint_outlives_the_reloading_of_its_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

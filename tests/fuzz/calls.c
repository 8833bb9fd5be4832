/* A game that calls at random, with stale ids, absurd numbers and too little memory, cannot corrupt
 * a scene.
 *
 *     fuzz_calls [STORIES [FIRST]]
 */
#include <stdlib.h>
#include <tenon/joints.h>

#include "caller.h"
#include "exercise.h"
#include "rollback/solvers.h"

enum {
    TICKS = 24,
    CALLS_A_TICK = 14,
    USUAL_STORIES = 16,
};

static uint32_t story_count = USUAL_STORIES, first_story;

static void assert_names_and_places_hold(const stage *on)
{
    for (tn_id id = TN_ID_NONE; (id = on->bodies->next(on->bodies, id));) {
        const tn_object object = tn_body_read(on->bodies, id);
        assert_true(!*object.name || on->bodies->find(on->bodies, object.name) == id);
        const tn_vec3 far = tn_vec_abs(object.pose.position);
        assert_below(tn_max(far.x, tn_max(far.y, far.z)) * 0.0254, 120001);
    }
}

/* A call that cannot report a want of memory has to do without it. */
static void make_one_of(caller *game, const random_call *calls)
{
    uint32_t count = 1;
    while (calls[count]) {
        count++;
    }
    const tn_id id = any_id(game);
    const tn_vec3 place = vector(game, 0, 120);
    const tn_vec3 push = vector(game, -400, 400);
    counted_memory *memory = &game->on.sim->memory;
    memory->fail_at = game->is_starved ? memory->allocations + 1 + pick(game, 2) : 0;
    calls[pick(game, count)](game, id, place, push);
    memory->fail_at = 0;
}

static void make_calls(caller *game)
{
    for (uint32_t i = 0; i < CALLS_A_TICK; i++) {
        make_one_of(game, pick(game, 4) ? scene_calls : system_calls);
    }
    const uint64_t hash = tn_sim_hash(game->on.sim->sim);
    make_one_of(game, query_calls);
    make_one_of(game, query_calls);
    assert_int_equal(tn_sim_hash(game->on.sim->sim), hash);
}

/* It is refused only if the annex has come or gone, or if one of its chunks has been released or
 * would have to go back before the annex. */
static void roll_back(caller *game, saved checkpoint, uint64_t hash)
{
    tn_sim *sim = game->on.sim->sim;
    const uint64_t present = tn_sim_hash(sim);
    tn_error error;
    if (tn_sim_restore(sim, checkpoint.bytes, checkpoint.size, &error) == TN_OK) {
        assert_int_equal(tn_sim_hash(sim), hash);
        return;
    }
    if (!(game->has_changed_level && strstr(error.message, "another level")) &&
        !(has_annex(game) && strstr(error.message, "put back before a world"))) {
        assert_contains(error.message, "has been released");
    }
    assert_int_equal(tn_sim_hash(sim), present);
}

static caller open_game(uint32_t story, bool is_starved)
{
    const uint32_t solver = story % TN_COUNT(solvers);
    caller game = {.seed = (story + 1) * 0x9e3779b97f4a7c15,
                   .sanity = story % 4 < 2 ? 12 : 60,
                   .is_starved = is_starved};
    game.on = stage_around(sim_open_file(
        source_path("tests/rollback/fixtures/1/yard.ini"),
        text_of("modules.solver=%s", solvers[solver].name),
        text_of("modules.systems=%s, chunks, buoyancy%s", solvers[solver].systems,
                solver ? "" : ", ragdoll"),
        solver ? NULL : "ragdoll pair.count=2 1 1", "ragdoll pair.at_start=off", NULL));
    for (uint32_t i = 0; i < REMEMBERED; i++) {
        game.ids[i] = game.on.bodies->next(game.on.bodies, i ? game.ids[i - 1] : TN_ID_NONE);
    }
    return game;
}

static void play(uint32_t story, bool is_starved)
{
    print_message("story %u\n", story);
    caller game = open_game(story, is_starved), client = open_game(story, false);
    game.client = &client;
    load_annex(&game);
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        const uint64_t hash = tn_sim_hash(game.on.sim->sim);
        const saved checkpoint = sim_save(game.on.sim, TN_STATE_CHECKPOINT);
        game.has_changed_level = false;
        make_calls(&game);
        assert_true(is_small(game.on.sim));
        exercise(game.on.sim, 1);
        assert_names_and_places_hold(&game.on);
        if (pick(&game, 8) == 0) {
            roll_back(&game, checkpoint, hash);
        }
        saved_free(checkpoint);
        if (pick(&game, 2) == 0) {
            check_snapshot(game.on.sim);
        }
    }
    stage_close(&game.on);
    stage_close(&client.on);
}

static void random_calls_never_corrupt_a_scene(void **state)
{
    for (uint32_t story = first_story; story < first_story + story_count; story++) {
        play(story, false);
    }
    if (story_count >= USUAL_STORIES) {
        assert_every_call_has_succeeded();
    }
}

static void a_call_that_runs_out_of_memory_changes_nothing(void **state)
{
    /* Shifting the origin, setting a drive and posing a ragdoll never fail for want of it. */
    static const char *const allocating[] = {
        "bodies->add(",       "bodies->redefine(",    "bodies->add_load(",   "actors->add(",
        "actors->set_mover(", "actors->tune(",        "joints->add(",        "materials->define(",
        "casts->sweep(",      "net->capture(",        "net->catch_up(",      "wheels->add(",
        "ragdolls->add(",     "chunks->prepare(",     "tn_world_chunk_add(", "origin->add_world(",
        "ragdolls->spawn(",   "casts->overlap(",      "net->write_delta(",   "far->apply_delta(",
        "far->restart(",      "events->raise_impact("};
    for (uint32_t story = first_story; story < first_story + story_count; story++) {
        play(story, true);
    }
    for (uint32_t i = 0; i < TN_COUNT(allocating) && story_count >= USUAL_STORIES; i++) {
        assert_has_run_out_of_memory(allocating[i]);
    }
    if (HAS_GLTF && story_count >= USUAL_STORIES) {
        assert_has_run_out_of_memory("objects->add(");
    }
}

/* Only a move to a body that is newer than every joint takes memory, which is too rare to await. */
static void a_joint_that_cannot_move_for_want_of_memory_stays(void **state)
{
    caller game = open_game(0, true);
    const tn_bodies *bodies = game.on.bodies;
    const tn_joints *joints = sim_table(game.on.sim, TN_JOINTS);
    tn_joint joint = tn_joint_fixed();
    joint.bodies[0] = TN_ID_WORLD;
    joint.bodies[1] = stage_id(&game.on, "ball");
    tn_id id = TN_ID_NONE;
    assert_ok(joints->add(joints, &joint, NULL, &id, &error));
    for (uint32_t i = 0; i < 64; i++) {
        tn_body body = tn_body_definition(bodies, joint.bodies[1]);
        body.name = NULL;
        body.pose.position.y += 20;
        assert_ok(bodies->add(bodies, &body, &joint.bodies[1], &error));
        joint.frames[0].position = body.pose.position;
        ATTEMPT(&game, joints->redefine(joints, id, &joint, &error))
    }
    assert_has_run_out_of_memory("joints->redefine(");
    exercise(game.on.sim, 20);
    assert_vec_near(tn_body_position(bodies, joint.bodies[1]), joint.frames[0].position, 0.5);
    stage_close(&game.on);
}

int main(int count, char **words)
{
    story_count = count > 1 ? (uint32_t)strtoul(words[1], NULL, 10) : story_count;
    first_story = count > 2 ? (uint32_t)strtoul(words[2], NULL, 10) : 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_never_corrupt_a_scene),
        cmocka_unit_test(a_call_that_runs_out_of_memory_changes_nothing),
        cmocka_unit_test(a_joint_that_cannot_move_for_want_of_memory_stays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

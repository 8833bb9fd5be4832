/* A snapshot that is restored after the plugins, the ini or the level have changed. */
#include <tenon/car.h>
#include <tenon/entities.h>
#include <tenon/ragdolls.h>
#include <tenon/walk.h>
#include <tenon/wheels.h>

#include "brushes.h"
#include "common/base/hash.h"
#include "patching.h"

static void other_systems_leave_the_run_as_it_was_bit_for_bit(void **state)
{
    stage truth = played(RIGID FLOOR CRATE, 60);
    stage on = played(RIGID "systems = carry, script\n" FLOOR CRATE, 10);
    on = carry_over(&on, RIGID "systems = walk, car, wheel, ragdoll\n" FLOOR CRATE);
    assert_contains(on.sim->log.warnings, "state of \"carry\" is left out");
    stage_run(&on, 50);
    assert_vec_near(stage_position(&on, "crate"), stage_position(&truth, "crate"), 0);
    stage_close(&truth);
    stage_close(&on);
}

static void another_solver_and_mover_take_over_poses_and_velocities(void **state)
{
    stage on = played(RIGID FLOOR CRATE PLAYER, 10);
    const tn_object crate = stage_read(&on, "crate");
    on = carry_over(&on, "solver = body-world\nmover = parkour\n" FLOOR CRATE PLAYER);
    assert_vec_near(stage_position(&on, "crate"), crate.pose.position, 0);
    assert_vec_near(stage_read(&on, "crate").velocity, crate.velocity, 0);
    assert_contains(on.sim->log.warnings, "\"player\": now under another mover");
    stage_run(&on, 120);
    /* body-world's own drag of 8 a second stops it. */
    assert_near(stage_position(&on, "crate").x, crate.pose.position.x + crate.velocity.x / 8, 0.1);
    assert_near(stage_position(&on, "player").z, 0, 0.01);
    on = carry_over(&on, RIGID FLOOR CRATE PLAYER);
    stage_run(&on, 30);
    assert_near(stage_position(&on, "crate").z, 0.5, 0.01);
    stage_close(&on);
}

static void the_ini_applies_to_what_the_game_has_not_changed(void **state)
{
    const char *text = "[simulation]\n[scene]\ngravity = 0 0 -%d\n[modules]\n" RIGID FLOOR
                       "[body a]\nposition = 0 0 9\nmass = %d\n[body b]\nposition = 3 0 9\n"
                       "mass = %d\n" PLAYER "source.max_speed = %d\n";
    for (int is_meddled = 0; is_meddled < 2; is_meddled++) {
        stage old = stage_open(text, 10, 5, 5, 4), patched = stage_open(text, 3, 7, 7, 2);
        if (is_meddled) {
            old.bodies->set_gravity(old.bodies, tn_vec(0, 0, -20));
            assert_ok(
                old.actors->tune(old.actors, stage_id(&old, "player"), "max_speed", "6", &error));
        }
        tn_body body = tn_body_definition(old.bodies, stage_id(&old, "b"));
        body.mass = 11;
        assert_ok(old.bodies->redefine(old.bodies, stage_id(&old, "b"), &body, &error));
        stage_run(&old, 6);
        const saved snapshot = sim_save(old.sim, TN_STATE_SNAPSHOT);
        sim_restore(patched.sim, snapshot);
        assert_near(tn_body_definition(patched.bodies, stage_id(&patched, "a")).mass, 7, 0);
        assert_near(tn_body_definition(patched.bodies, stage_id(&patched, "b")).mass, 11, 0);
        stage_command(&patched, "player", (tn_command){.forward = 1});
        stage_run(&patched, 30);
        assert_near(stage_read(&patched, "a").velocity.z, is_meddled ? -12 : -1 - 1.5, 0.01);
        assert_near(stage_read(&patched, "player").velocity.x, is_meddled ? 6 : 2, 0.01);
        saved_free(snapshot);
        stage_close(&old);
        stage_close(&patched);
    }
}

static void a_level_of_bodies_follows_its_edits_and_ids_stay(void **state)
{
    stage on = played(RIGID FLOOR "[body post]\nkind = fixed\nposition = 0 9 0\n"
                                  "[body wall]\nkind = fixed\nposition = 0 -9 0\n"
                                  "[body coin]\nkind = sensor\nposition = 9 9 0\n"
                                  "[body keg]\nposition = -9 0 0.5\n" CRATE PLAYER,
                      20);
    on.bodies->remove(on.bodies, stage_id(&on, "coin"));
    const tn_id gem =
        tn_body_add(on.bodies, TN_BODY_DYNAMIC, tn_vec(7, 7, 1), tn_shape_sphere(1), NULL, NULL);
    const tn_object crate = stage_read(&on, "crate");
    const char *text = RIGID "[body lamp]\nkind = fixed\nposition = 0 0 9\n" FLOOR
                             "[body post]\nkind = fixed\nposition = 0 12 0\n"
                             "[body coin]\nkind = sensor\nposition = 9 9 0\n" CRATE PLAYER;
    /* The second time, it is a snapshot of a state that has been patched. */
    for (int round = 0; round < 2; round++) {
        on = carry_over(&on, text);
        assert_int_equal(on.sim->log.warning_count, round == 0 ? 2 : 0);
        assert_int_equal(stage_id(&on, "crate"), crate.id);
        assert_vec_near(stage_position(&on, "crate"), crate.pose.position, 0);
        assert_near(tn_body_position(on.bodies, gem).x, 7, 0);
        assert_near(stage_position(&on, "lamp").z, 9, 0);
        assert_near(stage_position(&on, "post").y, 12, 0);
        assert_near(stage_position(&on, "keg").x, -9, 0.001);
        assert_false(on.bodies->find(on.bodies, "wall") || on.bodies->find(on.bodies, "coin"));
    }
    stage_close(&on);
}

static void an_edit_to_a_world_wakes_what_it_leaves_in_the_air(void **state)
{
    stage on = played(RIGID "world = boxes\n" BLOCK "[block shelf]\nmin = -1 -1 0\nmax = 1 1 2\n"
                            "[body crate]\nposition = 0 0 2.5\n" PLAYER,
                      90);
    assert_true(stage_read(&on, "crate").flags & TN_OBJECT_ASLEEP);
    on = carry_over(&on, RIGID "world = boxes\n" BLOCK "[body crate]\nposition = 0 0 2.5\n" PLAYER);
    assert_contains(on.sim->log.warnings, "\"crate\": what it stood on has gone");
    assert_int_equal(stage_actor(&on, "player").mover.ground, TN_ID_WORLD);
    stage_run(&on, 90);
    assert_near(stage_position(&on, "crate").z, 0.5, 0.01);
    stage_close(&on);
}

static void what_would_be_walled_in_or_lost_refuses_and_changes_nothing(void **state)
{
    const char *world = RIGID "world = boxes\n" BLOCK PLAYER, *bodies = RIGID FLOOR CRATE;
    assert_refused(world, text_of("%s[block wall]\nmin = -2 3 0\nmax = 2 7 3\n", world),
                   "\"player\" at 0 5 0 would be inside a solid");
    assert_refused(world, RIGID "world = boxes\n[block pit]\nmin = -9 -9 -9\nmax = 9 9 -8\n" PLAYER,
                   "would have nothing under it");
    assert_refused(bodies, text_of("%s[body wall]\nkind = fixed\nbox = 9 9 9\n", bodies),
                   "would be inside a solid");
    assert_refused(bodies, RIGID CRATE, "\"crate\" at ");
}

static void joints_come_go_and_change_with_the_ini(void **state)
{
    const char *bodies = "[body a]\nposition = 0 0 5\n[body b]\nposition = 4 0 5\n"
                         "[body c]\nposition = 8 0 5\n";
    const char *rope = "[joint %s]\nkind = distance\na = world\nb = %s\nanchor = %d 0 6\n"
                       "anchor_b = %d 0 5\nlimits = 0 %d\n";
    stage on = played(text_of(RIGID FLOOR "%s%s%s", bodies, text_of(rope, "one", "a", 0, 0, 1),
                              text_of(rope, "two", "b", 4, 4, 1)),
                      2);
    on = carry_over(&on, text_of(RIGID "[body first]\nkind = fixed\n" FLOOR "%s%s%s", bodies,
                                 text_of(rope, "three", "c", 8, 8, 3),
                                 text_of(rope, "two", "b", 4, 4, 2)));
    assert_contains(on.sim->log.warnings, "\"one\": a joint that is left out");
    stage_run(&on, 120);
    assert_below(stage_position(&on, "a").z, 1.6);
    assert_near(stage_position(&on, "b").z, 4, 0.02);
    assert_near(stage_position(&on, "c").z, 3, 0.02);
    stage_close(&on);
}

/* The game's own body has the id that the first of them began with. */
static void the_objects_of_new_systems_and_sections_work_under_other_ids(void **state)
{
    const char *more = RIGID "systems = car, wheel, ragdoll\n" FLOOR "%s"
                             "[car van]\nposition = 0 20 1\n[kart racer]\nposition = 0 -20 1\n"
                             "[ragdoll guard]\nposition = 20 0 0\n";
    stage on = played(RIGID FLOOR, 1);
    (void)tn_body_add(on.bodies, TN_BODY_DYNAMIC, tn_vec(7, 7, 1), tn_shape_sphere(1), NULL, NULL);
    on = carry_over(&on, text_of(more, ""));
    on = carry_over(&on, text_of(more, "[car cab]\nposition = 9 20 1\n[kart rival]\nposition = 9 "
                                       "-20 1\n[ragdoll thief]\nposition = 20 9 0\n"));
    const tn_cars *cars = sim_table(on.sim, TN_CARS);
    const tn_wheels *wheels = sim_table(on.sim, TN_WHEELS);
    const tn_ragdolls *ragdolls = sim_table(on.sim, TN_RAGDOLLS);
    tn_car car;
    tn_kart kart;
    assert_true(cars->read(cars, stage_id(&on, "van"), &car, NULL) &&
                cars->read(cars, stage_id(&on, "cab"), &car, NULL));
    assert_true(wheels->kart(wheels, stage_id(&on, "racer"), &kart) &&
                wheels->kart(wheels, stage_id(&on, "rival"), &kart));
    const tn_id guard = ragdolls->next(ragdolls, TN_ID_NONE);
    assert_int_equal(guard, stage_id(&on, "guard.pelvis"));
    assert_int_equal(ragdolls->next(ragdolls, guard), stage_id(&on, "thief.pelvis"));
    stage_run(&on, 40);
    assert_below(
        tn_length(tn_sub(stage_position(&on, "thief.head"), stage_position(&on, "thief.pelvis"))),
        0.9);

    on = carry_over(&on, RIGID "systems = wheel\n" FLOOR);
    assert_contains(on.sim->log.warnings, "no [kart] for 2");
    assert_near(stage_position(&on, "rival").x, 9, 0.1);
    stage_close(&on);
}

static void a_text_map_follows_its_edits(void **state)
{
    const char *text = "systems = walk\n[tiles]\nfile = maze.txt\n";
    scratch_text("maze.txt", "#a#\n###\n");
    stage on = played(text, 1);
    scratch_text("maze.txt", "#.#.#\n#a#\n#.#\n");
    stage fresh = open_game(text);
    on = carry_over(&on, text);
    const tn_walking *walkings[] = {sim_table(on.sim, TN_WALKING),
                                    sim_table(fresh.sim, TN_WALKING)};
    const tn_map *map = walkings[0]->ini_map(walkings[0]), *own = walkings[1]->ini_map(walkings[1]);
    assert_int_equal(map->wall_count, 7);
    for (uint32_t i = 0; i < map->wall_count; i++) {
        const tn_object wall = tn_body_read(on.bodies, map->walls[i]);
        const tn_object twin = tn_body_read(fresh.bodies, own->walls[i]);
        assert_string_equal(wall.name, twin.name);
        assert_memory_equal(&wall.bounds, &twin.bounds, sizeof wall.bounds);
    }
    stage_close(&on);
    stage_close(&fresh);
}

static stage open_map(const char *systems, const char *before, const char *after)
{
    const char *door = "\"classname\" \"func_door\"\n\"angle\" \"-1\"\n\"speed\" \"32\"";
    scratch_text("level.map", "%s%s%s%s", FLOOR_ENTITY, before,
                 brush_entity(door, 500, 516, 0, 128), after);
    return stage_open(ON_THE_MAP, 64, systems, "quake");
}

static void a_door_goes_on_opening_after_entities_come_and_go_around_it(void **state)
{
    const char *wall =
        brush_entity("\"classname\" \"func_wall\"\n\"targetname\" \"wall\"", 900, 916, 0, 64);
    const char *gate = brush_entity("\"classname\" \"func_door\"", 1500, 1516, 0, 64);
    stage bare = open_map("", "", wall), old = open_map("entities", "", wall);
    stage patched = open_map("entities", text_of("{\n\"classname\" \"light\"\n}\n%s", gate), "");
    const saved without = sim_save(bare.sim, TN_STATE_SNAPSHOT);
    sim_restore(old.sim, without);
    const tn_entities *entities = sim_table(old.sim, TN_ENTITIES);
    const tn_id door = stage_id(&old, "func_door.1");
    assert_int_equal(entities->send(entities, "func_door.1", "Open", TN_ID_NONE), 1);
    stage_run(&old, 64);
    const saved snapshot = sim_save(old.sim, TN_STATE_SNAPSHOT);
    sim_restore(patched.sim, snapshot);
    stage_run(&old, 64);
    stage_run(&patched, 64);
    assert_int_equal(stage_id(&patched, "func_door.3"), door);
    assert_near(tn_body_read(patched.bodies, door).bounds.min.z, 64, 1);
    assert_vec_near(tn_body_position(patched.bodies, door), tn_body_position(old.bodies, door), 0);
    assert_near(stage_read(&patched, "func_door.2").bounds.min.x, 1500, 0.1);
    assert_false(patched.bodies->find(patched.bodies, "wall"));
    saved_free(without);
    saved_free(snapshot);
    stage_close(&bare);
    stage_close(&old);
    stage_close(&patched);
}

/* It rises 32 a second, through 120. */
static void a_door_that_is_moved_while_it_opens_stops_at_its_top(void **state)
{
    const char *door =
        "\"classname\" \"func_door\"\n\"angle\" \"-1\"\n\"speed\" \"32\"\n\"wait\" \"-1\"";
    const char *relay = "{\n\"classname\" \"trigger_relay\"\n\"targetname\" \"bell\"\n}\n";
    scratch_text("level.map", "%s%s%s", FLOOR_ENTITY, brush_entity(door, 500, 516, 0, 128), relay);
    stage old = stage_open(ON_THE_MAP, 64, "entities", "quake");
    scratch_text("level.map", "%s%s", FLOOR_ENTITY, brush_entity(door, 900, 916, 0, 128));
    stage patched = stage_open(ON_THE_MAP, 64, "entities", "quake");
    const tn_entities *entities = sim_table(old.sim, TN_ENTITIES);
    assert_int_equal(entities->send(entities, "func_door.1", "Open", TN_ID_NONE), 1);
    stage_run(&old, 64);
    const saved snapshot = sim_save(old.sim, TN_STATE_SNAPSHOT);
    sim_restore(patched.sim, snapshot);
    assert_contains(patched.sim->log.warnings, "\"bell\": its state is left out");
    assert_vec_near(stage_read(&patched, "func_door.1").bounds.min, tn_vec(900, -64, 32), 1);
    stage_run(&patched, 400);
    assert_vec_near(stage_read(&patched, "func_door.1").bounds.min, tn_vec(900, -64, 120), 0.1);
    saved_free(snapshot);
    stage_close(&old);
    stage_close(&patched);
}

static void a_module_that_the_game_loaded_is_saved(void **state)
{
    stage on = open_game(FLOOR);
    tn_module *module = NULL;
    assert_ok(tn_module_load(on.sim->sim, "car", "[car van]\nposition = 0 0 1\n", &module, &error));
    const tn_cars *cars = tn_module_table(module, TN_CARS);
    for (uint32_t purpose = 0; purpose < 2; purpose++) {
        cars->set_load(cars, stage_id(&on, "van"), 50);
        const saved before = sim_save(on.sim, purpose);
        cars->set_load(cars, stage_id(&on, "van"), 90);
        sim_restore(on.sim, before);
        tn_car car;
        assert_true(cars->read(cars, stage_id(&on, "van"), &car, NULL));
        assert_near(car.load, 50, 0);
        saved_free(before);
    }
    stage_close(&on);
}

static void running_out_of_memory_in_a_patch_changes_nothing(void **state)
{
    stage old = played(RIGID FLOOR "[body post]\nkind = fixed\nposition = 9 9 0\n" CRATE PLAYER, 5);
    stage on = open_game(RIGID "systems = car\n[actor bot]\nposition = 5 5 0\n" FLOOR CRATE PLAYER
                               "[car van]\nposition = 0 20 1\n[joint tie]\nkind = ball\na = world\n"
                               "b = crate\n");
    const saved snapshot = sim_save(old.sim, TN_STATE_SNAPSHOT);
    const uint64_t hash = tn_sim_hash(on.sim->sim);
    tn_status status = TN_NO_MEMORY;
    for (uint64_t attempt = 1; status == TN_NO_MEMORY; attempt++) {
        assert_int_equal(tn_sim_hash(on.sim->sim), hash);
        on.sim->memory.fail_at = on.sim->memory.allocations + attempt;
        status = tn_sim_restore(on.sim->sim, snapshot.bytes, snapshot.size, NULL);
    }
    assert_int_equal(status, TN_OK);
    saved_free(snapshot);
    stage_close(&old);
    stage_close(&on);
}

/* Each byte in turn, under a good checksum. */
static void a_damaged_snapshot_in_a_patched_game_is_refused_whole_or_runs(void **state)
{
    const char *tie = "[joint tie]\nkind = ball\na = post\nb = crate\n";
    stage old = played(
        text_of(RIGID FLOOR "[body post]\nkind = fixed\nposition = 9 9 0\n" CRATE PLAYER "%s", tie),
        5);
    stage on = open_game(text_of(RIGID "[body post]\nkind = fixed\nposition = 9 8 0\n[actor bot]\n"
                                       "position = 5 5 0\n" FLOOR CRATE PLAYER "%s",
                                 tie));
    const saved snapshot = sim_save(old.sim, TN_STATE_SNAPSHOT);
    const uint64_t end = snapshot.size - sizeof end;
    uint64_t seed = 4;
    int opened = 0;
    for (uint64_t at = 32; at < end; at++) {
        const uint8_t kept = snapshot.bytes[at];
        snapshot.bytes[at] ^= (uint8_t)(1 << (int)random_between(&seed, 0, 7.9f));
        const uint64_t sum = hash_bytes(HASH_START, snapshot.bytes, end);
        memcpy(snapshot.bytes + end, &sum, sizeof sum);
        const uint64_t hash = tn_sim_hash(on.sim->sim);
        if (tn_sim_restore(on.sim->sim, snapshot.bytes, snapshot.size, NULL) == TN_OK) {
            opened++;
            assert_ok(tn_sim_tick(on.sim->sim, &error));
        } else {
            assert_int_equal(tn_sim_hash(on.sim->sim), hash);
        }
        snapshot.bytes[at] = kept;
    }
    assert_between(opened, 100, end - 100);
    saved_free(snapshot);
    stage_close(&old);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_systems_leave_the_run_as_it_was_bit_for_bit),
        cmocka_unit_test(another_solver_and_mover_take_over_poses_and_velocities),
        cmocka_unit_test(the_ini_applies_to_what_the_game_has_not_changed),
        cmocka_unit_test(a_level_of_bodies_follows_its_edits_and_ids_stay),
        cmocka_unit_test(an_edit_to_a_world_wakes_what_it_leaves_in_the_air),
        cmocka_unit_test(what_would_be_walled_in_or_lost_refuses_and_changes_nothing),
        cmocka_unit_test(joints_come_go_and_change_with_the_ini),
        cmocka_unit_test(the_objects_of_new_systems_and_sections_work_under_other_ids),
        cmocka_unit_test(a_text_map_follows_its_edits),
        cmocka_unit_test(a_door_goes_on_opening_after_entities_come_and_go_around_it),
        cmocka_unit_test(a_door_that_is_moved_while_it_opens_stops_at_its_top),
        cmocka_unit_test(a_module_that_the_game_loaded_is_saved),
        cmocka_unit_test(a_damaged_snapshot_in_a_patched_game_is_refused_whole_or_runs),
        cmocka_unit_test(running_out_of_memory_in_a_patch_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

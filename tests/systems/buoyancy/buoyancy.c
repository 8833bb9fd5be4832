/* Floating, sinking and drifting. The water's surface is at z = 0. */
#include <stdlib.h>
#include <tenon/entities.h>

#include "rollback/brushes.h"
#include "support/stage.h"

#define PI ((float)TN_PI)
#define DRY                                                                                        \
    IN_METRES "world = boxes\nmover = source\nsolver = rigid-prop\nsystems = buoyancy\n[block "    \
              "bed]\nmin = -90 -90 -61\nmax = 90 90 -60\n"
#define SEA                                                                                        \
    DRY "[block sea]\nmin = -90 -90 -60\nmax = 90 90 0\ncontents = water\nmaterial = brine\n"

#define BOWL_OBJ                                                                                   \
    "v -1 -1 -0.25\nv 1 -1 -0.25\nv -1 1 -0.25\nv 1 1 -0.25\nv -1 -1 0.25\nv 1 -1 0.25\nv -1 1 "   \
    "0.25\nv 1 1 0.25\n"                                                                           \
    "f 1 5 7 3\nf 2 4 8 6\nf 1 2 6 5\nf 3 7 8 4\nf 1 3 4 2\n"

static void every_shape_floats_at_its_draught_and_sleeps(void **state)
{
    scratch_text("bowl.obj", BOWL_OBJ);
    const float segment = (PI / 3 - sqrtf(3) / 4) / PI; /* of a circle, half a radius deep */
    const struct {
        const char *text;
        float bottom, draught;
    } cases[] = {
        {"box = 2 2 0.5\ndensity = 600\n", 0.25f, 0.3f},
        {"box = 0.1 0.1 0.02\ndensity = 500\n", 0.01f, 0.01f},
        {"sphere = 0.5\ndensity = 156.25\n", 0.5f, 0.25f},
        {"cylinder = 1 0.4\ndensity = 750\n", 0.2f, 0.3f},
        {text_of("cylinder = 0.4 3\nrotation = 90 0 0\ndensity = %g\n", 1000 * segment), 0.4f,
         0.2f},
        {"capsule = 0.3 2\nrotation = 0 90 0\ndensity = 500\n", 0.3f, 0.3f},
        {"hull = bowl.obj\nup = z\ndensity = 400\n", 0.25f, 0.2f},
        {"mesh = bowl.obj\nup = z\nmass = 600\n", 0.25f, 0.15f},
        {"box = 3 2 0.5\ndensity = 400\n[shape s]\nbody = it\nbox = 2 3 0.5\n", 0.25f, 0.2f},
    };
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        stage on = stage_open(SEA "[body it]\nposition = 0 0 %g\n%s", i % 2 ? 30 : 120,
                              cases[i].bottom + 0.1f, cases[i].text);
        stage_run(&on, i % 2 ? 600 : 2400);
        assert_near((cases[i].bottom - stage_position(&on, "it").z) / cases[i].draught, 1, 0.03);
        assert_true(stage_read(&on, "it").flags & TN_OBJECT_ASLEEP);
        stage_close(&on);
    }
}

static void a_light_body_that_is_dropped_in_never_rises_above_its_start(void **state)
{
    const char *const shapes[] = {
        "box = 1 1 1\nmass = 2", "box = 1 1 1\nmass = 2\nrotation = 30 20 0",
        "sphere = 0.5\nmass = 0.05", "box = 3 2 0.01\nmass = 0.1\nrotation = 5 0 0",
        "capsule = 0.1 1\nmass = 0.2"};
    const float heights[] = {0.9f, 1.6f, 7.3f, 40};
    for (uint32_t i = 0; i < 60; i++) {
        const int rate = 30 << i / 20;
        const float start = heights[i % 4];
        stage on =
            stage_open(SEA "[body it]\n%s\nposition = 0 0 %g\n", rate, shapes[i / 4 % 5], start);
        for (int tick = 0; tick < 8 * rate; tick++) {
            stage_run(&on, 1);
            assert_below(stage_position(&on, "it").z, start);
        }
        assert_between(stage_position(&on, "it").z, -0.01, 0.9);
        stage_close(&on);
    }
}

/* Its apparent weight is then the drag: damping times the displaced mass, and the form's. */
static void what_sinks_or_rises_reaches_its_terminal_speed(void **state)
{
    const float densities[] = {2, 700, 2500};
    for (uint32_t i = 0; i < TN_COUNT(densities); i++) {
        stage on =
            stage_open(SEA "[body it]\nposition = 0 0 -30\ndensity = %g\n", 60, densities[i]);
        stage_run(&on, 240);
        const float speed = -stage_read(&on, "it").velocity.z;
        assert_near((1000 * speed + 500 * speed * fabsf(speed)) / ((densities[i] - 1000) * 9.81f),
                    1, 0.03);
        stage_close(&on);
    }
}

static void a_current_carries_what_floats_at_its_own_speed(void **state)
{
    const char *const currents[] = {"[buoyancy]\ncurrent = 1.5 0 0\n",
                                    "[material brine]\nsurface_velocity = 1.5 0 0\n"};
    for (uint32_t i = 0; i < 4; i++) {
        stage on = stage_open(SEA "%s[body it]\nbox = 1 1 0.3\nposition = 0 0 %d\ndensity = %d\n",
                              60, currents[i % 2], i < 2 ? 0 : -9, i < 2 ? 500 : 1000);
        stage_run(&on, 480);
        assert_vec_near(stage_read(&on, "it").velocity, tn_vec(1.5f, 0, 0), 0.03);
        stage_close(&on);
    }
}

static void a_plank_that_is_stood_on_end_comes_to_lie_flat(void **state)
{
    stage on = stage_open(SEA "[body it]\nbox = 0.1 0.5 2\nrotation = 0 3 0\ndensity = 500\n", 60);
    stage_run(&on, 1500);
    assert_above(fabsf(tn_rotate(stage_read(&on, "it").pose.rotation, tn_vec(1, 0, 0)).z), 0.999);
    assert_true(stage_read(&on, "it").flags & TN_OBJECT_ASLEEP);
    stage_close(&on);
}

static void a_games_own_liquid_floats_props_and_actors_until_it_is_drained(void **state)
{
    stage on = stage_open(
        DRY "[body tank]\nkind = liquid\nbox = 20 20 10\nposition = 0 0 -55\ndensity = 2000\n"
            "[body it]\nbox = 2 2 1\nposition = 0 0 -49\ndensity = 500\n[actor diver]\nposition = "
            "5 5 -56\n",
        60);
    stage_run(&on, 900);
    assert_near(stage_position(&on, "it").z, -49.75, 0.007);
    assert_true(stage_read(&on, "it").flags & TN_OBJECT_ASLEEP);
    assert_int_equal(stage_actor(&on, "diver").mover.water_level, 3);
    on.bodies->remove(on.bodies, stage_id(&on, "tank"));
    stage_run(&on, 200);
    assert_near(stage_position(&on, "it").z, -59.5, 0.01);
    stage_close(&on);
}

static void a_solver_without_loads_floats_bodies_too(void **state)
{
    for (int mass = 2; mass <= 600; mass *= 300) {
        stage on =
            stage_open(IN_METRES "world = boxes\nsolver = body-world\nsystems = buoyancy\n[block "
                                 "sea]\nmin = -9 -9 -9\nmax = 9 9 0\n"
                                 "contents = water\n[body it]\nposition = 0 0 2\nmass = %d\n",
                       60, mass);
        stage_run(&on, 900);
        assert_near((0.5 - stage_position(&on, "it").z) * 1000 / mass, 1, 0.03);
        stage_close(&on);
    }
}

static void a_seam_between_two_pieces_of_water_is_water(void **state)
{
    for (int depth = 0; depth <= 4; depth += 4) {
        stage on = stage_open(DRY "[block west]\nmin = -9 -9 -9\nmax = 0 9 0\ncontents = water\n"
                                  "[block east]\nmin = 0 -9 -9\nmax = 9 9 0\ncontents = water\n"
                                  "[body it]\nbox = 2 2 0.4\nposition = 0 0 %d\ndensity = 250\n",
                              60, -depth);
        stage_run(&on, 900);
        assert_near(stage_position(&on, "it").z, 0.1, 0.003);
        stage_close(&on);
    }
}

/* It is hinged 1 m over the water, and its middle is over the land. With a share w of its 8 m wet,
 * the moments balance at 1000 w (1 - w / 2) = density / 2. */
static void a_pole_that_leans_from_a_bank_floats_at_its_end(void **state)
{
    stage on = stage_open(DRY "[block pool]\nmin = 4.5 -9 -9\nmax = 20 9 0\ncontents = water\n"
                              "[body it]\nbox = 8 0.2 0.05\nposition = 4 0 1\ndensity = 360\n"
                              "[joint bank]\nkind = hinge\nb = it\nanchor = 0 0 1\naxis = 0 1 0\n",
                          60);
    stage_run(&on, 1200);
    const float wet = 0.2f, drop = 1 / (1 - wet);
    assert_near(stage_position(&on, "it").z, 1 - drop / 2, 0.02);
    stage_close(&on);
}

static void a_light_body_stops_drifting_and_turning_at_a_low_tick_rate(void **state)
{
    stage on = stage_open(
        SEA "[body it]\nposition = 0 0 3\nrotation = 40 25 0\nspin = 0 0 90\nmass = 2\n", 30);
    stage_run(&on, 450);
    assert_true(stage_read(&on, "it").flags & TN_OBJECT_ASLEEP);
    stage_close(&on);
}

static void a_liquid_that_is_a_mesh_is_refused(void **state)
{
    static const tn_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    const tn_convex sheet = tn_triangles(corners, 3, (const uint32_t[]){0, 1, 2}, 1);
    const tn_shape shape = tn_shape_mesh(&sheet);
    tn_body pool = tn_body_default();
    pool.kind = TN_BODY_SENSOR;
    pool.flags = TN_BODY_LIQUID;
    pool.shapes = &shape;
    pool.shape_count = 1;
    stage on = stage_open(DRY, 60);
    tn_error error;
    assert_int_equal(on.bodies->add(on.bodies, &pool, NULL, &error), TN_BAD_INPUT);
    assert_contains(error.message, "no inside");
    stage_close(&on);
}

/* Each is as dense as the water, so its first tick's fall tells the share of it that is dry. */
static void what_crosses_a_liquids_side_is_lifted_by_its_wet_part(void **state)
{
    const struct {
        const char *text;
        float share;
    } cases[] = {
        {"box = 2 2 2\nposition = -0.5 -4 -4\n", 0.75f},
        {"box = 2 2 2\nposition = 0 -4 -4\nrotation = 10 20 30\n", 0.5f},
        {"box = 2 2 2\nposition = 0.8 -4 -4\n", 0.1f},
        {"box = 2 2 2\nposition = 0.5 0.5 0.5\n", 1 / 64.0f}, /* at a corner */
        {"box = 2 2 2\nposition = -4 -4 -9.5\n", 0.25f},      /* underneath */
        {"box = 8 1 1\nposition = 3 -4 -4\n", 0.25f},         /* across to the other */
        {"box = 2 2 2\nposition = -5 0 -4\n", 0.75f},         /* in the bend */
        {"sphere = 1\nposition = 0.5 -4 -4\n", 5 / 32.0f},    /* h^2 (3 - h) / 4 */
        {"cylinder = 1 2\nposition = 0 -4 0.5\n", 0.125f},
    };
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        stage on = stage_open(DRY "[buoyancy]\nwave_damping = 0\n"
                                  "[block pool]\nmin = -9 -9 -9\nmax = 0 0 0\ncontents = water\n"
                                  "[block arm]\nmin = -9 0 -9\nmax = -5 9 0\ncontents = water\n"
                                  "[body other]\nkind = liquid\ndensity = 1000\nbox = 4 9 9\n"
                                  "position = 8 -4 -4\n[body it]\ndensity = 1000\n%s",
                              1000, cases[i].text);
        stage_run(&on, 1);
        assert_near(1 + stage_read(&on, "it").velocity.z / 9.81e-3, cases[i].share, 0.003);
        stage_close(&on);
    }
}

/* Its bounds reach out of the pool, though it does not. */
static void a_beach_ball_floats_in_a_round_tub_as_at_sea(void **state)
{
    stage on = stage_open(DRY "[body tub]\nkind = liquid\ndensity = 1000\ncylinder = 0.55 2\n"
                              "position = 0 0 -1\n[body it]\nsphere = 0.5\nposition = 0 0 0.6\n"
                              "mass = %g\n",
                          60, 1000 * PI * 0.01f * 0.01f * (0.5f - 0.01f / 3));
    stage_run(&on, 300);
    assert_near(stage_position(&on, "it").z, 0.49, 0.0005);
    assert_true(stage_read(&on, "it").flags & TN_OBJECT_ASLEEP);
    stage_close(&on);
}

#define PUDDLE                                                                                     \
    DRY "[buoyancy]\ndamping = 0\nwave_damping = 0\n"                                              \
        "[block puddle]\nmin = -9 -9 -0.5\nmax = 9 9 0\ncontents = water\n"
#define FAST_CUBE                                                                                  \
    "[body it]\nbox = 0.2 0.2 0.2\ndensity = 2000\nposition = 0 0 %g\nvelocity = 0 0 %g\n"

/* Under form drag alone, speed falls by e in each 2 m / (density area), which is 0.8 m here. The
 * cube is wet over the water's depth and its own. */
static void shallow_water_slows_a_fast_body_at_any_tick_rate(void **state)
{
    for (int i = 0; i < 120; i++) {
        const int rate = 30 << i % 2;
        const float speed = i % 4 < 2 ? 40 : 100, start = 0.15f + 0.053f * (float)(i >> 2);
        stage on = stage_open(PUDDLE FAST_CUBE, rate, start, -speed);
        for (int tick = 0; tick < rate && stage_position(&on, "it").z > -0.6f; tick++) {
            stage_run(&on, 1);
        }
        assert_near(-stage_read(&on, "it").velocity.z / speed / expf(-0.7f / 0.8f), 1, 0.1);
        stage_close(&on);
    }
}

static void water_under_a_floor_slows_nothing_above_it(void **state)
{
    stage on =
        stage_open(PUDDLE "[block lid]\nmin = -9 -9 0\nmax = 9 9 0.05\n" FAST_CUBE, 60, 0.6, -60.0);
    stage_run(&on, 3);
    assert_near(stage_event(&on, TN_EVENT_COLLISION_STARTED, 0).speed, 60, 0.5);
    stage_close(&on);
}

#define RAFT "[body it]\nbox = 2 2 1\ndensity = 500\nposition = 0 0 %g\n"

static void assert_comes_to_rest_at(stage *on, float height)
{
    stage_run(on, 900);
    assert_near(stage_position(on, "it").z, height, 0.01);
    assert_true(stage_read(on, "it").flags & TN_OBJECT_ASLEEP);
}

static void a_sleeper_answers_a_change_of_its_mass_or_of_the_liquids(void **state)
{
    stage on = stage_open(DRY "[body tank]\nkind = liquid\nbox = 9 9 9\nposition = 0 0 -4.5\n"
                              "density = 1000\n" RAFT,
                          60, 0.0);
    assert_comes_to_rest_at(&on, 0);
    tn_body tank = tn_body_definition(on.bodies, stage_id(&on, "tank"));
    tank.density = 2000;
    assert_ok(on.bodies->redefine(on.bodies, stage_id(&on, "tank"), &tank, &error));
    assert_comes_to_rest_at(&on, 0.25f);
    tn_body raft = tn_body_definition(on.bodies, stage_id(&on, "it"));
    raft.mass = 1000;
    assert_ok(on.bodies->redefine(on.bodies, stage_id(&on, "it"), &raft, &error));
    assert_comes_to_rest_at(&on, 0.375f);
    stage_close(&on);
}

static void a_sleeper_answers_a_world_of_water_that_comes_and_goes(void **state)
{
    stage on = stage_open(DRY RAFT, 60, -59.5);
    assert_comes_to_rest_at(&on, -59.5f);
    tn_module *flood = NULL;
    assert_ok(tn_module_load(on.sim->sim, "boxes",
                             "[block flood]\nmin = -9 -9 -60\nmax = 9 9 -57\ncontents = water\n",
                             &flood, &error));
    assert_ok(on.bodies->add_world(on.bodies, tn_module_table(flood, TN_WORLD), &error));
    assert_comes_to_rest_at(&on, -57);
    on.bodies->remove_world(on.bodies, tn_module_table(flood, TN_WORLD));
    assert_comes_to_rest_at(&on, -59.5f);
    stage_close(&on);
}

static void a_sleeper_goes_down_with_a_levels_moving_water(void **state)
{
    const char *water = brush_entity("\"classname\" \"func_water\"\n\"targetname\" \"tide\"\n"
                                     "\"angle\" \"-2\"\n\"speed\" \"25\"\n\"lip\" \"150\"",
                                     -64, 64, 100, 300);
    char *map = strdup(water);
    for (char *texture = map; (texture = strstr(texture, " a 0 "));) {
        *++texture = '*';
    }
    scratch_text("level.map", "%s%s", FLOOR_ENTITY, map);
    free(map);
    stage on =
        stage_open(IN_INCHES "world = brush\nsolver = rigid-prop\nsystems = entities buoyancy\n"
                             "[brush]\nfile = level.map\n[entities]\ngame = quake2\n"
                             "[body it]\nbox = 40 40 16\ndensity = 500\nposition = 0 0 300\n",
                   60);
    assert_comes_to_rest_at(&on, 300);
    const tn_entities *entities = sim_table(on.sim, TN_ENTITIES);
    entities->send(entities, "tide", "Use", TN_ID_NONE);
    stage_run(&on, 900);
    const float level = stage_read(&on, "tide").bounds.max.z;
    assert_below(level, 260);
    assert_near(stage_position(&on, "it").z, level, 0.2);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_floats_at_its_draught_and_sleeps),
        cmocka_unit_test(a_light_body_that_is_dropped_in_never_rises_above_its_start),
        cmocka_unit_test(what_sinks_or_rises_reaches_its_terminal_speed),
        cmocka_unit_test(a_current_carries_what_floats_at_its_own_speed),
        cmocka_unit_test(a_plank_that_is_stood_on_end_comes_to_lie_flat),
        cmocka_unit_test(a_games_own_liquid_floats_props_and_actors_until_it_is_drained),
        cmocka_unit_test(a_solver_without_loads_floats_bodies_too),
        cmocka_unit_test(a_liquid_that_is_a_mesh_is_refused),
        cmocka_unit_test(a_seam_between_two_pieces_of_water_is_water),
        cmocka_unit_test(a_pole_that_leans_from_a_bank_floats_at_its_end),
        cmocka_unit_test(a_light_body_stops_drifting_and_turning_at_a_low_tick_rate),
        cmocka_unit_test(what_crosses_a_liquids_side_is_lifted_by_its_wet_part),
        cmocka_unit_test(a_beach_ball_floats_in_a_round_tub_as_at_sea),
        cmocka_unit_test(shallow_water_slows_a_fast_body_at_any_tick_rate),
        cmocka_unit_test(water_under_a_floor_slows_nothing_above_it),
        cmocka_unit_test(a_sleeper_answers_a_change_of_its_mass_or_of_the_liquids),
        cmocka_unit_test(a_sleeper_answers_a_world_of_water_that_comes_and_goes),
        cmocka_unit_test(a_sleeper_goes_down_with_a_levels_moving_water),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

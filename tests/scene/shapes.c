/* Cylinders, meshes and [shape] sections: their mass, and what queries and sensors make of them. */
#include "support/stage.h"

#define PLAIN "[modules]\nsolver = rigid-prop\n"

/* A cube of 2 m, which without its lid is a cup. */
#define CUP_OBJ                                                                                    \
    "v -1 -1 -1\nv 1 -1 -1\nv -1 1 -1\nv 1 1 -1\nv -1 -1 1\nv 1 -1 1\nv -1 1 1\nv 1 1 1\n"         \
    "f 1 5 7 3\nf 2 4 8 6\nf 1 2 6 5\nf 3 7 8 4\nf 1 3 4 2\n"
#define LID_OBJ "f 5 6 8 7\n"

static tn_body definition_of(const char *text)
{
    stage on = stage_open(PLAIN "[body a]\ndensity = 1000\n%s", text);
    const tn_body body = tn_body_definition(on.bodies, stage_id(&on, "a"));
    stage_close(&on);
    return body;
}

static void a_cylinder_weighs_and_turns_as_the_formulas_say(void **state)
{
    const tn_body body = definition_of("cylinder = 0.5 2\n");
    const float mass = 1000 * (float)TN_PI * 0.25f * 2, across = mass * (3 * 0.25f + 4) / 12;
    assert_near(body.mass, mass, 0.01);
    assert_vec_near(body.inertia, tn_vec(across, across, mass * 0.25f / 2), 0.01);
}

static void a_closed_mesh_is_solid_and_an_open_one_a_sheet(void **state)
{
    scratch_text("cube.obj", CUP_OBJ LID_OBJ);
    scratch_text("cup.obj", CUP_OBJ);
    const tn_body cube = definition_of("mesh = cube.obj\nup = z\n");
    assert_near(cube.mass, 8000, 0.1);
    assert_near(cube.inertia.x, 8000.0 * 4 / 6, 0.1);
    const tn_body cup = definition_of("mesh = cup.obj\nup = z\n");
    assert_near(cup.mass, 1000 * 5 * 4 * 0.01, 0.01);
    assert_vec_near(cup.centre, tn_vec(0, 0, -0.2f), 1e-4);
}

static void parts_have_their_own_places_and_densities(void **state)
{
    const tn_body body = definition_of("[shape light]\nbody = a\nbox = 1 1 1\nposition = -1 0 0\n"
                                       "[shape heavy]\nbody = a\nbox = 1 1 1\nposition = 1 0 0\n"
                                       "density = 3000\n");
    assert_int_equal(body.shape_count, 2);
    assert_near(body.mass, 4000, 0.01);
    assert_vec_near(body.centre, tn_vec(0.5f, 0, 0), 1e-5);
}

static void overlapping_parts_count_their_mass_once(void **state)
{
    const tn_body twins = definition_of("sphere = 1\n[shape b]\nbody = a\nsphere = 1\n");
    assert_near(twins.mass / (4000 * TN_PI / 3), 1, 0.01);
    const tn_body cross = definition_of("box = 3 1 1\n[shape b]\nbody = a\nbox = 3 1 1\n"
                                        "rotation = 0 0 90\n");
    assert_near(cross.mass / 5000, 1, 0.01);
    /* Both bars, less the cube that they share. */
    assert_near(cross.inertia.z / (2 * 3000.0 * 10 / 12 - 1000.0 / 6), 1, 0.01);
    const tn_body bar = definition_of("box = 2 1 1\n[shape b]\nbody = a\nbox = 2 1 1\n"
                                      "position = 1 0 0\n");
    assert_near(bar.mass / 3000, 1, 0.01);
    assert_near(bar.centre.x, 0.5, 0.01);
}

static void a_part_of_nothing_is_refused_at_its_line(void **state)
{
    assert_contains(sim_refusal(PLAIN "[body a]\n[shape b]\nbody = c\nsphere = 1\n"),
                    "test.ini:5:");
    assert_contains(sim_refusal(PLAIN "[body a]\n[shape b]\nbody = a\n"), "test.ini:4:");
    assert_contains(sim_refusal("[modules]\nsolver = body-world\n[body a]\ncylinder = 1 1\n"),
                    "cylinders");
}

static void rays_meet_the_true_cylinder_and_the_front_of_a_mesh(void **state)
{
    scratch_text("cup.obj", CUP_OBJ);
    stage on = stage_open(PLAIN "[body drum]\nkind = fixed\ncylinder = 1 2\n"
                                "[body cup]\nmesh = cup.obj\nup = z\nposition = 0 9 0\n");
    const tn_ray_hit side = tn_raycast(on.queries, tn_vec(5, 0.6f, 0.9f), tn_vec(-1, 0, 0), 9, 0);
    assert_near(side.distance, 4.2, 0.002);
    assert_vec_near(side.normal, tn_vec(0.8f, 0.6f, 0), 0.002);
    assert_near(tn_raycast(on.queries, tn_vec(0.7f, 0.7f, 5), tn_vec(0, 0, -1), 9, 0).distance, 4,
                0.002);
    assert_true(tn_raycast(on.queries, tn_vec(0.72f, 0.72f, 5), tn_vec(0, 0, -1), 9, 0).body ==
                TN_ID_NONE);
    const tn_ray_hit bottom = tn_raycast(on.queries, tn_vec(0.3f, 9, -5), tn_vec(0, 0, 1), 9, 0);
    assert_true(bottom.body == stage_id(&on, "cup"));
    assert_near(bottom.distance, 4, 0.002);
    stage_close(&on);
}

static void a_player_stands_on_a_barrel_and_is_stopped_by_its_side(void **state)
{
    stage on =
        stage_open(IN_METRES "solver = rigid-prop\nmover = source\n"
                             "[body floor]\nkind = fixed\ncylinder = 20 1\nposition = 0 0 -0.5\n"
                             "[body drum]\nkind = fixed\ncylinder = 1 2\nposition = 3 0 1\n[actor "
                             "a]\nposition = 0 0 0.1\n",
                   60);
    stage_command(&on, "a", (tn_command){.forward = 1});
    stage_run(&on, 120);
    assert_vec_near(stage_position(&on, "a"), tn_vec(2 - 16 * 0.0254f, 0, 0), 0.003);
    stage_close(&on);
}

/* The sensor passes through the bounds of each, at a corner that the shape leaves empty. */
static void sensors_and_overlaps_use_the_true_shapes(void **state)
{
    scratch_text("wedge.obj", "v -1 -1 -1\nv 1 -1 -1\nv 1 -1 1\nv -1 1 -1\nv 1 1 -1\nv 1 1 1\n");
    const char *shapes[] = {"hull = wedge.obj\nup = z", "cylinder = 1 2\nrotation = 90 0 0",
                            "box = 1.4 2 1.4\nrotation = 0 45 0",
                            "capsule = 1 1\nrotation = 90 0 0"};
    for (uint32_t i = 0; i < 2 * TN_COUNT(shapes); i++) {
        const uint32_t meets = i % 2;
        stage on = stage_open(PLAIN "[body s]\nkind = sensor\nsphere = 0.1\nposition = %s\n"
                                    "[body b]\n%s\nposition = 0 -3 0\nvelocity = 0 3 0\n",
                              meets ? "-0.05 0 0.05" : "-0.85 0 0.85", shapes[i / 2]);
        stage_run(&on, 60);
        assert_int_equal(on.queries->overlaps(on.queries, stage_id(&on, "s"), stage_id(&on, "b")),
                         meets);
        stage_run(&on, 60);
        assert_int_equal(stage_count(&on, TN_EVENT_ENTERED), meets);
        stage_close(&on);
    }
}

static void running_out_of_memory_for_any_shape_leaks_nothing(void **state)
{
    scratch_text("cup.obj", CUP_OBJ);
    sim_fail_each_allocation(0, 3,
                             PLAIN "[body cup]\nmesh = cup.obj\nup = z\n"
                                   "[body a]\ncylinder = 0.2 0.4\nposition = 0 0 -0.8\n[shape "
                                   "b]\nbody = a\nhull = cup.obj\nscale = 0.1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cylinder_weighs_and_turns_as_the_formulas_say),
        cmocka_unit_test(a_closed_mesh_is_solid_and_an_open_one_a_sheet),
        cmocka_unit_test(parts_have_their_own_places_and_densities),
        cmocka_unit_test(overlapping_parts_count_their_mass_once),
        cmocka_unit_test(a_part_of_nothing_is_refused_at_its_line),
        cmocka_unit_test(rays_meet_the_true_cylinder_and_the_front_of_a_mesh),
        cmocka_unit_test(a_player_stands_on_a_barrel_and_is_stopped_by_its_side),
        cmocka_unit_test(sensors_and_overlaps_use_the_true_shapes),
        cmocka_unit_test(running_out_of_memory_for_any_shape_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

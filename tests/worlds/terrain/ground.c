/* Rays, players, props and wheels on height fields. */
#include <stdlib.h>
#include <tenon/height_field.h>

#include "support/stage.h"

#define SKIN (0.0254 / 32)
#define ON_TERRAIN "world = terrain\n[terrain]\nfile = %s\n"

/* Noise up to `roughness`, on a slope of `rise` a column. */
static const char *write_heights(uint32_t columns, uint32_t rows, float roughness, uint32_t rise)
{
    uint16_t *samples = malloc(sizeof *samples * columns * rows);
    uint64_t seed = 18;
    for (uint32_t i = 0; i < columns * rows; i++) {
        samples[i] =
            (uint16_t)(random_between(&seed, 0, roughness) + (float)(rise * (i % columns)));
    }
    const char *path = scratch_bytes("heights.r16", samples, sizeof *samples * columns * rows);
    free(samples);
    return path;
}

static tn_vec3 random_vector(uint64_t *seed, float reach)
{
    const float x = random_between(seed, -reach, reach), y = random_between(seed, -reach, reach);
    return tn_vec(x, y, random_between(seed, -reach, reach));
}

static void no_ray_slips_through_a_vertex_or_an_edge(void **state)
{
    static const char *const places[] = {"", "position = 4900 -4900 100\n",
                                         "rotation = 20 -35 50\n"};
    const char *path = write_heights(37, 22, 65535, 0);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < TN_COUNT(places); i++) {
        test_sim *sim = sim_open_bare("[modules]\n" ON_TERRAIN
                                      "columns = 37\nsize = 25.3 17.1\nheight = 0 0.7\n%s",
                                      path, places[i]);
        const tn_world *world = sim_table(sim, TN_WORLD);
        const tn_height_field *field = world->geometry(world)->height_fields;
        for (uint32_t k = 0; k < 34 * 19 * 16; k++) {
            const uint32_t column = 1 + k / 16 % 34, row = 1 + k / 16 / 34;
            const tn_vec3 target =
                tn_lerp(tn_height_field_vertex(field, column, row),
                        tn_height_field_vertex(field, column + (k & 1), row + (k >> 1 & 1)), 0.5f);
            const tn_vec3 up = tn_add(tn_vec(0, 0, 1), random_vector(&seed, k & 4 ? 0.25f : 0));
            const tn_vec3 way = tn_rotate(field->rotation, tn_scale(up, k & 8 ? 300 : 1));
            const tn_trace_hit hit = tn_world_trace(world, tn_hull_ray(), tn_add(target, way),
                                                    tn_sub(target, way), TN_MASK_SOLID);
            assert_vec_near(hit.position, target, 0.01);
        }
        sim_close(sim);
    }
}

/* The same triangles, found through a tree and not through the quadtree. */
static const char *write_as_obj(const tn_height_field *field)
{
    FILE *file = fopen(scratch_path("heights.obj"), "w");
    for (uint32_t i = 0; i < tn_height_field_triangle_count(field); i++) {
        tn_vec3 corners[3];
        tn_height_field_triangle(field, i, corners);
        for (uint32_t k = 0; k < 3; k++) {
            fprintf(file, "v %.9g %.9g %.9g\n", corners[k].x, corners[k].y, corners[k].z);
        }
        fputs("f -3 -2 -1\n", file);
    }
    fclose(file);
    return scratch_path("heights.obj");
}

static void every_hull_meets_it_as_it_meets_the_same_triangles(void **state)
{
    const tn_hull hulls[] = {tn_hull_ray(), tn_hull_sphere(0.4f), tn_hull_capsule(0.3f, 1.8f),
                             tn_hull_box(tn_vec(-0.4f, -0.4f, 0), tn_vec(0.4f, 0.4f, 1.8f))};
    uint64_t seed = 2;
    for (int turned = 0; turned < 2; turned++) {
        test_sim *sim = sim_open_bare("[modules]\n" ON_TERRAIN
                                      "columns = 70\nheight = -3 3\nrotation = %d 0 %d\n",
                                      write_heights(70, 45, 20000, 600), 10 * turned, 30 * turned);
        const tn_world *world = sim_table(sim, TN_WORLD);
        test_sim *other = sim_open_bare("[modules]\nworld = mesh\n[mesh]\nup = z\nfile = %s\n",
                                        write_as_obj(world->geometry(world)->height_fields));
        uint32_t hits = 0;
        for (uint32_t i = 0; i < 4000; i++) {
            tn_vec3 start = random_vector(&seed, 40), move = random_vector(&seed, i & 4 ? 80 : 3);
            start.z /= 8;
            move.z = -fabsf(move.z) / 4;
            const tn_trace_hit hit =
                tn_world_trace(world, hulls[i % 4], start, tn_add(start, move), TN_MASK_SOLID);
            const tn_trace_hit expected = tn_world_trace(sim_table(other, TN_WORLD), hulls[i % 4],
                                                         start, tn_add(start, move), TN_MASK_SOLID);
            assert_near(hit.fraction, expected.fraction, 0);
            assert_vec_near(hit.normal, expected.normal, 0);
            assert_int_equal(hit.flags, expected.flags);
            hits += hit.fraction < 1;
        }
        assert_above(hits, 400);
        sim_close(other);
        sim_close(sim);
    }
}

/* The ini's tile is west of x = 0, and a loaded one carries its slope on to the east. */
static stage open_tiles(const char *modules, const char *objects, float rise, bool is_split)
{
    const char *path = write_heights(52, 52, 0, 1285);
    const char *form = "[terrain]\nfile = %s\nsize = %g 30\nheight = %g %g\nposition = %g 0 0\n";
    stage on = stage_open(IN_METRES "world = terrain\n%s%s%s", 60, modules,
                          is_split ? text_of(form, path, 30.0, -rise, 0.0, -15.0)
                                   : text_of(form, path, 60.0, -rise, rise, 0.0),
                          objects);
    if (is_split) {
        tn_module *tile = NULL;
        assert_ok(tn_module_load(on.sim->sim, "terrain", text_of(form, path, 30.0, 0.0, rise, 15.0),
                                 &tile, &error));
        assert_ok(on.bodies->add_world(on.bodies, tn_module_table(tile, TN_WORLD), &error));
    }
    return on;
}

static void nothing_feels_the_seam_between_tiles(void **state)
{
    static const char *const travellers[][2] = {
        {"mover = source\nsystems = script\n",
         "[actor it]\nposition = -6 0.1 0.05\n[script it]\n0 = forward 1\n"},
        {"mover = kinematic\nsystems = script\n",
         "[actor it]\nposition = -4 0.1 0.05\n[script it]\n0 = forward 1\n"},
        {"solver = rigid-prop\n",
         "[body it]\nbox = 0.5 0.5 0.5\nfriction = 0\nposition = -6 0.1 0.25\nvelocity = 6 0 0\n"},
        {"solver = rigid-prop\n",
         "[body it]\nsphere = 0.25\nposition = -6 0 0.25\nvelocity = 8 0 0\n"},
        {"solver = body-world\n",
         "[body it]\nsphere = 0.25\nground_drag = 0\nposition = -6 0 0.25\nvelocity = 6 0 0\n"},
        {"solver = rigid-prop\nsystems = wheel\n",
         "[kart it]\nposition = -6 0 0.5\nthrottle = 1\n"}};
    for (uint32_t i = 0; i < 2 * TN_COUNT(travellers); i++) {
        const float rise = i % 2 ? 0.6f : 0;
        stage tiles = open_tiles(travellers[i / 2][0], travellers[i / 2][1], rise, true);
        stage whole = open_tiles(travellers[i / 2][0], travellers[i / 2][1], rise, false);
        for (int tick = 0; tick < 150; tick++) {
            stage_run(&tiles, 1);
            stage_run(&whole, 1);
            if (tick > 45) {
                assert_vec_near(stage_read(&tiles, "it").velocity,
                                stage_read(&whole, "it").velocity, 0.02);
            }
        }
        assert_above(stage_position(&tiles, "it").x, 1);
        assert_near(stage_position(&tiles, "it").z, 0.5, 0.51);
        assert_int_equal(tiles.log_count, whole.log_count);
        stage_close(&tiles);
        stage_close(&whole);
    }
}

static void fast_props_stay_above_rough_ground(void **state)
{
    stage on =
        stage_open(IN_METRES "solver = rigid-prop\n" ON_TERRAIN "height = 0 0.5\n"
                             "[body box]\nbox = 0.2 0.2 0.2\nposition = -9 -9 3\ncount = 8 8 "
                             "1\nspacing = 1.13 2.27 0\nvelocity = 3 0 -100\nspin = 900 400 0\n"
                             "[body ball]\nsphere = 0.1\nposition = 1 -9 3\ncount = 8 8 1\nspacing "
                             "= 1 2 0\nvelocity = 0 0 -100\n",
                   60, write_heights(201, 201, 65535, 0));
    stage_run(&on, 30);
    for (tn_id id = TN_ID_NONE; (id = on.bodies->next(on.bodies, id));) {
        const tn_vec3 at = tn_body_position(on.bodies, id);
        assert_below(tn_world_trace(on.queries->level(on.queries), tn_hull_ray(), at,
                                    tn_vec(at.x, at.y, -1), TN_MASK_SOLID)
                         .fraction,
                     0.9999);
    }
    stage_close(&on);
}

static void a_sample_costs_under_two_and_a_half_bytes_with_a_solver_and_at_the_peak(void **state)
{
    uint64_t peaks[2];
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t side = i ? 1025 : 2;
        test_sim *sim = sim_open("[modules]\nsolver = rigid-prop\n" ON_TERRAIN "[body crate]\n",
                                 write_heights(side, side, 100, 0));
        sim_tick(sim, 1);
        peaks[i] = sim->memory.peak_bytes;
        sim_close(sim);
    }
    assert_between((peaks[1] - peaks[0]) / (1025.0 * 1025), 2, 2.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_ray_slips_through_a_vertex_or_an_edge),
        cmocka_unit_test(every_hull_meets_it_as_it_meets_the_same_triangles),
        cmocka_unit_test(nothing_feels_the_seam_between_tiles),
        cmocka_unit_test(fast_props_stay_above_rough_ground),
        cmocka_unit_test(a_sample_costs_under_two_and_a_half_bytes_with_a_solver_and_at_the_peak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

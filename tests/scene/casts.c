/* Rays and swept shapes. */
#include <stdlib.h>
#include <tenon/casts.h>

#include "support/stage.h"

#define RANGE                                                                                      \
    "[simulation]\nthreads = 2\n[modules]\nworld = boxes\nmover = source\nsolver = rigid-prop\n"
#define WALL "[block wall]\nmin = 30 -9 -9\nmax = 30.5 9 9\nmaterial = brick\n"
#define ALONG_X tn_vec(1, 0, 0)
#define ORIGIN tn_vec(0, 0, 0)

#define CUBE_OBJ                                                                                   \
    "v -1 -1 -1\nv 1 -1 -1\nv -1 1 -1\nv 1 1 -1\nv -1 -1 1\nv 1 -1 1\nv -1 1 1\nv 1 1 1\n"         \
    "f 1 5 7 3\nf 2 4 8 6\nf 1 2 6 5\nf 3 7 8 4\nf 1 3 4 2\nf 5 6 8 7\n"

static stage open_row(void)
{
    scratch_text("cube.obj", CUBE_OBJ);
    return stage_open(
        RANGE WALL
        "[block lining]\nmin = 30.5 -9 -9\nmax = 30.7 9 9\nmaterial = plaster\n"
        "[body ball]\nsphere = 1\nposition = 3 0 0\nmaterial = rubber\ncategory = 2\n"
        "[body diamond]\nrotation = 0 0 45\nposition = 6 0.2 0\n"
        "[body log]\ncapsule = 0.5 1\nrotation = 0 90 0\nposition = 9 0 0\n"
        "[body drum]\ncylinder = 0.5 2\nposition = 12 0.3 0\n"
        "[body rock]\nhull = cube.obj\nposition = 15 0 0\n"
        "[body shell]\nmesh = cube.obj\nposition = 18 0.1 0.3\nmaterial = tin\n"
        "[body pair]\nposition = 21 0 0\n[shape a]\nbody = pair\nbox = 1 1 1\nposition = 2 0 0\n"
        "[shape b]\nbody = pair\nsphere = 0.5\nmaterial = glass\n"
        "[body zone]\nkind = sensor\nposition = 27 0 0\n");
}

static void a_ray_passes_through_every_shape_and_comes_out_where_it_should(void **state)
{
    stage on = open_row();
    const tn_casts *casts = sim_table(on.sim, TN_CASTS);
    const float chord = sqrtf(0.5f) - 0.2f;
    const struct {
        const char *body, *material;
        uint32_t shape;
        float entry, exit;
    } expected[] = {{"ball", "rubber", 0, 2, 4},
                    {"diamond", "", 0, 6 - chord, 6 + chord},
                    {"log", "", 0, 8, 10},
                    {"drum", "", 0, 11.6f, 12.4f},
                    {"rock", "", 0, 14, 16},
                    {"shell", "tin", 0, 17, 19},
                    {"pair", "glass", 1, 20.5f, 21.5f},
                    {"pair", "", 0, 22.5f, 23.5f},
                    {"world", "brick", 0, 30, 30.5f},
                    {"world", "plaster", 0, 30.5f, 30.7f}};
    tn_passage found[16];
    const tn_ray ray = {ORIGIN, {7, 0, 0}, INFINITY};
    assert_int_equal(casts->pierce(casts, &ray, NULL, found, 16), TN_COUNT(expected));
    for (uint32_t i = 0; i < TN_COUNT(expected); i++) {
        assert_string_equal(tn_body_read(on.bodies, found[i].entry.body).name, expected[i].body);
        assert_string_equal(found[i].entry.material, expected[i].material);
        assert_int_equal(found[i].entry.shape, expected[i].shape);
        assert_near(found[i].entry.point.x, expected[i].entry, 2e-4);
        assert_near(found[i].exit.x, expected[i].exit, 2e-4);
        assert_below(found[i].entry.normal.x, -0.7);
        assert_above(found[i].exit_normal.x, 0.7);
    }
    assert_int_equal(casts->pierce(casts, &ray, NULL, found, 3), 3);
    assert_near(found[2].entry.distance, 8, 1e-5);
    assert_int_equal(casts->pierce(casts, &(tn_ray){{30.1f, 0, 0}, ALONG_X, 0.5f}, NULL, found, 16),
                     2);
    assert_near(found[0].entry.distance, 0, 0);
    assert_near(found[1].exit_distance, 0.5, 0);
    stage_close(&on);
}

static void masks_and_ignore_lists_choose_what_a_ray_sees(void **state)
{
    stage on = open_row();
    const tn_casts *casts = sim_table(on.sim, TN_CASTS);
    const tn_id ignored[] = {stage_id(&on, "diamond"), stage_id(&on, "log"), TN_ID_WORLD};
    tn_cast_filter filter = {TN_MASK_SOLID, 2, ignored, 1};
    assert_int_equal(tn_cast_ray(casts, ORIGIN, ALONG_X, 99, &filter).body, stage_id(&on, "drum"));
    filter.contents = TN_CONTENTS_TRIGGER;
    assert_int_equal(tn_cast_ray(casts, ORIGIN, ALONG_X, 99, &filter).body, stage_id(&on, "zone"));
    filter.contents = TN_CONTENTS_SOLID;
    assert_int_equal(tn_cast_ray(casts, ORIGIN, ALONG_X, 99, &filter).body, TN_ID_WORLD);
    filter.ignore_count = 3;
    assert_int_equal(tn_cast_ray(casts, ORIGIN, ALONG_X, 99, &filter).body, TN_ID_NONE);
    stage_close(&on);
}

static tn_vec3 random_point(uint64_t *seed, float size)
{
    const float x = random_between(seed, -size, size), y = random_between(seed, -size, size);
    return tn_vec(x, y, random_between(seed, -size, size));
}

/* The view's traces are the reference: they share no code with the rays, and stop a skin short. */
static void many_rays_agree_with_traces_while_bodies_move_come_and_go(void **state)
{
    enum {
        RAYS = 300
    };
    stage on = stage_open(RANGE WALL "[body a]\nbox = 1 0.6 0.3\ncount = 6 6 5\nspacing = 4 4 "
                                     "4\nposition = -7 -7 -7\nspin = 50 70 90\nvelocity = 3 0 0\n"
                                     "[body b]\ncapsule = 0.3 1\ncount = 6 6 5\nspacing = 4 4 "
                                     "4\nposition = -5 -5 -5\nspin = 80 0 0\n"
                                     "[actor c]\nposition = 0 0 9\n");
    const tn_casts *casts = sim_table(on.sim, TN_CASTS);
    uint64_t seed = 5;
    uint32_t hit_count = 0, grazes = 0;
    for (int round = 0; round < 30; round++) {
        stage_run(&on, 5);
        on.bodies->remove(on.bodies, stage_id(&on, text_of("b.%d", round)));
        for (int i = 0; i < 3; i++) {
            tn_body_add(on.bodies, TN_BODY_FIXED, random_point(&seed, 9), tn_shape_sphere(0.6f),
                        NULL, NULL);
        }
        tn_ray rays[RAYS];
        tn_cast_hit hits[RAYS];
        for (uint32_t i = 0; i < RAYS; i++) {
            rays[i].origin = random_point(&seed, 9);
            rays[i].direction = tn_normalize(random_point(&seed, 1));
            rays[i].reach = 40;
        }
        casts->rays(casts, rays, RAYS, NULL, hits);
        const tn_world *view = on.queries->view(on.queries);
        for (uint32_t i = 0; i < RAYS; i++) {
            const tn_vec3 from = rays[i].origin, way = rays[i].direction;
            const tn_trace_hit trace = tn_world_trace(view, tn_hull_ray(), from,
                                                      tn_add_scaled(from, way, 40), TN_MASK_SOLID);
            if (!trace.flags && hits[i].body == trace.object &&
                tn_dot(hits[i].normal, way) < -0.2f) {
                assert_near(hits[i].distance, 40 * trace.fraction, 0.01);
                hit_count++;
            }
            grazes += !trace.flags && hits[i].body != trace.object;
            const tn_cast_hit alone = tn_cast_ray(casts, from, way, 40, NULL);
            assert_true(alone.body == hits[i].body && alone.distance == hits[i].distance);
        }
    }
    /* A skin widens what a trace meets by a few parts in a thousand. */
    assert_below(grazes, 0.01 * hit_count);
    stage_close(&on);
}

static void a_turned_shape_is_swept_up_to_its_first_corner(void **state)
{
    stage on =
        stage_open(RANGE WALL "[block floor]\nmin = -9 -9 -2\nmax = 10 9 -0.5\n[block beyond]\nmin "
                              "= 10 -9 -2\nmax = 30 9 -0.5\n"
                              "[body post]\ncylinder = 1 1\nposition = 0 6 0\nmaterial = iron\n");
    const tn_casts *casts = sim_table(on.sim, TN_CASTS);
    tn_shape box = tn_shape_box(1, 1, 1);
    box.offset.rotation = tn_quat_about(tn_vec(0, 0, 1), 45);
    tn_cast_hit hit;
    assert_ok(casts->sweep(casts, &box, tn_vec(99, 0, 0), NULL, &hit, &error));
    assert_string_equal(hit.material, "brick");
    assert_near(hit.distance, 30 - sqrtf(0.5f), 1e-3);
    assert_vec_near(hit.normal, tn_vec(-1, 0, 0), 1e-3);
    assert_near(hit.point.x, 30, 1e-3);
    assert_ok(casts->sweep(casts, &box, tn_vec(0, 8, 0), NULL, &hit, &error));
    assert_string_equal(hit.material, "iron");
    assert_near(hit.distance, 5 - sqrtf(0.5f), 1e-3);
    assert_ok(casts->sweep(casts, &box, tn_vec(0, 0, 8), NULL, &hit, &error));
    assert_int_equal(hit.body, TN_ID_NONE);

    tn_id ids[4];
    uint32_t count = 0;
    tn_shape pole = tn_shape_capsule(0.1f, 12);
    assert_ok(casts->overlap(casts, &box, NULL, ids, 4, &count, &error));
    assert_int_equal(count, 0);
    pole.offset.rotation = tn_quat_about(ALONG_X, 85);
    assert_ok(casts->overlap(casts, &pole, NULL, ids, 4, &count, &error));
    assert_int_equal(count, 2);
    assert_true(ids[0] == TN_ID_WORLD && ids[1] == stage_id(&on, "post"));
    pole.radius = -1;
    assert_int_equal(casts->sweep(casts, &pole, ALONG_X, NULL, &hit, NULL), TN_BAD_INPUT);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ray_passes_through_every_shape_and_comes_out_where_it_should),
        cmocka_unit_test(masks_and_ignore_lists_choose_what_a_ray_sees),
        cmocka_unit_test(many_rays_agree_with_traces_while_bodies_move_come_and_go),
        cmocka_unit_test(a_turned_shape_is_swept_up_to_its_first_corner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

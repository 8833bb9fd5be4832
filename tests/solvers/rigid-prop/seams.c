/* A surface made of flush parts must feel like one slab. */
#include "yard.h"

typedef enum paving {
    BRUSHES, /* in a running bond, so they meet in T-junctions */
    TRIANGLES,
    MESH_CUBES, /* with their buried faces, as modellers export them */
    FIXED_BODIES,
    RESTING_BODIES,
    PAVINGS,
} paving;

#define CROSSING_TICKS 60

/* The same kind of surface in one piece. */
static yard open_slab(setting choice, paving kind)
{
    yard in = yard_open(choice, "");
    const float top = kind == RESTING_BODIES ? -1 : 0;
    yard_block(&in, 0, tn_vec(-9, -9, -2), tn_vec(9, 9, top), TN_CONTENTS_SOLID);
    yard_build(&in);
    if (kind == RESTING_BODIES) {
        yard_add_shape(&in, prop_at(0, 0, -0.5f), tn_shape_box(8, 4, 1));
    }
    return in;
}

static yard open_paved(setting choice, paving kind)
{
    yard in = yard_open(choice, "");
    if (kind == TRIANGLES) {
        yard_mesh(&in, 80, 0.15f, NULL);
    }
    yard_block(&in, 0, tn_vec(-9, -9, -2), tn_vec(9, 9, -1), TN_CONTENTS_SOLID);
    for (int i = 0; i < 8 * 4 && kind != TRIANGLES; i++) {
        const int row = i / 8;
        const tn_vec3 centre = {(float)(i % 8) - 3.5f + (row % 2 ? 0.4f : 0), (float)row - 1.5f,
                                -0.5f};
        const tn_bounds cube = tn_bounds_around(centre, tn_vec(0.5f, 0.5f, 0.5f));
        tn_body body = prop_at(centre.x, centre.y, centre.z);
        body.kind = kind == FIXED_BODIES ? TN_BODY_FIXED : TN_BODY_DYNAMIC;
        if (kind == BRUSHES) {
            yard_block(&in, 0, cube.min, cube.max, TN_CONTENTS_SOLID);
        } else if (kind == MESH_CUBES) {
            yard_mesh_box(&in, cube);
        } else {
            yard_add(&in, body, BOX, 1);
        }
    }
    yard_build(&in);
    yard_run(&in, kind == RESTING_BODIES ? 0.25f : 0);
    return in;
}

/* Sends a form across at 5 m/s: the sphere rolling, the others without friction. Returns how many
 * events that raised. */
static uint32_t cross(yard in, form shape, int attempt, tn_vec3 velocities[CROSSING_TICKS])
{
    const tn_sincos heading = tn_sin_cos(5 * (float)attempt);
    tn_body body = prop_at(-2.5f + 0.013f * (float)attempt, attempt ? -0.7f : 0, 0.1f);
    body.friction = shape == SPHERE ? 0.8f : 0;
    body.pose.rotation = tn_quat_about(tn_vec(0, 0, 1), attempt % 2 ? 25 : 0);
    const tn_id id = yard_add(&in, body, shape, 0.2f);
    yard_run(&in, 0.2f);
    in.bodies->set_velocity(
        in.bodies, id, tn_scale(tn_vec(heading.cos, heading.sin, 0), 5 * in.metre),
        tn_scale(tn_vec(-heading.sin, heading.cos, 0), shape == SPHERE ? 50 : 0));
    const uint32_t events = in.stage.log_count;
    for (int tick = 0; tick < CROSSING_TICKS; tick++) {
        stage_run(&in.stage, 1);
        velocities[tick] = yard_velocity(&in, id);
    }
    const uint32_t raised = in.stage.log_count - events;
    yard_close(&in);
    return raised;
}

static void compare_with_slab(setting choice, paving kind, form shape, int attempt)
{
    tn_vec3 paved[CROSSING_TICKS];
    tn_vec3 whole[CROSSING_TICKS];
    const uint32_t events = cross(open_paved(choice, kind), shape, attempt, paved);
    cross(open_slab(choice, kind), shape, attempt, whole);
    for (int tick = 0; tick < CROSSING_TICKS; tick++) {
        assert_near(paved[tick].z, 0, 0.01);
        assert_near(tn_length(paved[tick]) / tn_length(whole[tick]), 1, 0.001);
    }
    /* Bodies are things of their own, and meeting the next one is an event. */
    assert_true(events == 0 || kind == FIXED_BODIES || kind == RESTING_BODIES);
}

static void cross_in_every_way(paving kind)
{
    IN_EACH (choice) {
        FOR_EACH_FORM (shape) {
            for (int attempt = 0; attempt < 6; attempt++) {
                compare_with_slab(choice, kind, shape, attempt);
            }
        }
    }
}

static void seams_between_brushes_are_not_felt(void **state)
{
    cross_in_every_way(BRUSHES);
}

static void seams_between_triangles_are_not_felt(void **state)
{
    cross_in_every_way(TRIANGLES);
}

static void the_buried_faces_of_a_mesh_are_not_felt(void **state)
{
    cross_in_every_way(MESH_CUBES);
}

static void seams_between_fixed_bodies_are_not_felt(void **state)
{
    cross_in_every_way(FIXED_BODIES);
}

static void seams_between_resting_bodies_are_not_felt(void **state)
{
    cross_in_every_way(RESTING_BODIES);
}

static void a_crate_with_friction_is_pushed_slowly_over_seams(void **state)
{
    for (int i = 0; i < SETTINGS * RESTING_BODIES; i++) {
        yard in = open_paved(i % SETTINGS, i / SETTINGS);
        tn_body body = prop_at(-1.5f, -0.5f, 0.15f);
        body.mass = 10;
        const tn_id id = yard_add_shape(&in, body, tn_shape_box(0.9f, 0.6f, 0.3f));
        yard_run(&in, 0.25f);
        const float force = 10 * (0.8f * in.gravity + 0.5f) * in.metre;
        for (int tick = 0; tick < 180; tick++) {
            in.bodies->add_force(in.bodies, id, tn_vec(force, 0, 0), tn_vec(0, 0, 0));
            stage_run(&in.stage, 1);
        }
        assert_near(yard_velocity(&in, id).x, 0.5f * 180 * in.dt, 0.1);
        yard_close(&in);
    }
}

static void a_box_slides_onto_a_ramp_and_over_a_ridge(void **state)
{
    IN_EACH (choice) {
        for (int attempt = 0; attempt < 16; attempt++) {
            const tn_sincos bend = tn_sin_cos(attempt % 2 ? 5 : -5);
            const tn_plane ramp[] = {{{-bend.sin, 0, bend.cos}, 0},
                                     {{-1, 0, 0}, 0},
                                     {{1, 0, 0}, 9},
                                     {{0, 1, 0}, 9},
                                     {{0, -1, 0}, 9},
                                     {{0, 0, -1}, 2}};
            yard in = yard_open(choice, "");
            yard_block(&in, 0, tn_vec(-9, -9, -2), tn_vec(0, 9, 0), TN_CONTENTS_SOLID);
            yard_brush(&in, ramp, TN_COUNT(ramp));
            yard_build(&in);
            tn_body body = prop_at(-1 - 0.006f * (float)attempt, 0, 0.2f);
            body.friction = 0;
            body.velocity.x = 5;
            const tn_id id = yard_add(&in, body, BOX, 0.4f);
            yard_run(&in, 0.7f);
            const float speed = tn_length(yard_velocity(&in, id));
            const float climb = yard_position(&in, id).z - 0.2f;
            /* It loses only its speed across the slope, and what it gains by dropping onto it. */
            const float lost = 25 * bend.sin * bend.sin + 2 * in.gravity * 0.2f * fabsf(bend.sin);
            assert_between(speed * speed + 2 * in.gravity * climb, 25 - lost, 25);
            yard_close(&in);
        }
    }
}

/* One of a ring of blocks about the origin, whose inner faces meet. */
static void add_facet(yard *in, paving kind, float radius, float middle, float width)
{
    const tn_sincos out = tn_sin_cos(middle);
    if (kind == FIXED_BODIES) {
        const tn_sincos half = tn_sin_cos(width / 2);
        tn_body body = prop_at((radius + 0.5f) * out.cos, (radius + 0.5f) * out.sin, 1);
        body.kind = TN_BODY_FIXED;
        body.pose.rotation = tn_quat_about(tn_vec(0, 0, 1), middle);
        yard_add_shape(in, body, tn_shape_box(1, 2 * radius * half.sin / half.cos, 2));
        return;
    }
    const tn_sincos from = tn_sin_cos(middle - width / 2), to = tn_sin_cos(middle + width / 2);
    const tn_plane block[] = {{{-out.cos, -out.sin, 0}, -radius},
                              {{out.cos, out.sin, 0}, radius + 1},
                              {{from.sin, -from.cos, 0}, 0},
                              {{-to.sin, to.cos, 0}, 0},
                              {{0, 0, 1}, 2},
                              {{0, 0, -1}, 0}};
    yard_brush(in, block, TN_COUNT(block));
}

/* Each facet turns it by a small angle, and takes the speed that goes into that. */
static void a_box_slides_round_a_curved_wall(void **state)
{
    for (int attempt = 0; attempt < 48; attempt++) {
        const float width = attempt % 2 ? 3 : 1.5f;
        const float radius = 12 + 1.5f * (float)(attempt % 24);
        const float speed = 12 + 6 * (float)(attempt % 4);
        yard in = yard_open(attempt % 3 ? METRIC : IMPERIAL, "");
        yard_block(&in, 0, tn_vec(-60, -60, -1), tn_vec(60, 60, 0), TN_CONTENTS_SOLID);
        for (int i = -2; (float)i * width < 66; i++) {
            add_facet(&in, attempt < 24 ? BRUSHES : FIXED_BODIES, radius, width * (float)i, width);
        }
        yard_build(&in);
        tn_body body = prop_at(radius - 0.26f, 0, 0.25f);
        body.friction = 0;
        body.velocity.y = speed;
        const tn_id id = yard_add(&in, body, BOX, 0.5f);
        yard_run(&in, radius / speed);
        assert_between(tn_length(yard_velocity(&in, id)), 0.9f * speed, speed);
        yard_close(&in);
    }
}

static void a_real_step_is_felt(void **state)
{
    IN_EACH (choice) {
        for (int attempt = 0; attempt < 16; attempt++) {
            yard in = yard_open(choice, "");
            yard_block(&in, 0, tn_vec(-9, -9, -1), tn_vec(0, 9, 0), TN_CONTENTS_SOLID);
            yard_block(&in, 0, tn_vec(0, -9, -1), tn_vec(9, 9, attempt % 2 ? 0.006f : 0.01f),
                       TN_CONTENTS_SOLID);
            yard_build(&in);
            tn_body body = prop_at(-1 - 0.001f * (float)attempt, 0, 0.2f);
            body.friction = 0;
            body.velocity.x = 1;
            const tn_id id = yard_add(&in, body, BOX, 0.4f);
            yard_run(&in, 2);
            assert_below(yard_position(&in, id).x, -0.19);
            yard_close(&in);
        }
    }
}

static void add_mesh_step(yard *in, float height)
{
    yard_mesh_box(in, (tn_bounds){{-9, -9, -1}, {0, 9, 0}});
    yard_mesh_box(in, (tn_bounds){{0, -9, -1}, {9, 9, height}});
}

static void so_is_a_low_step_of_a_mesh(void **state)
{
    for (int millimetres = 5; millimetres <= 12; millimetres++) {
        yard in = yard_open(METRIC, "");
        add_mesh_step(&in, 0.001f * (float)millimetres);
        yard_build(&in);
        for (int i = 0; i < 12; i++) {
            const float thickness = i % 2 ? 0.1f : 0.002f * (float)millimetres;
            tn_body body = prop_at(-0.9f - 0.01f * (float)i, 0, thickness / 2);
            body.friction = 0;
            body.velocity = tn_vec(2 + (float)i, 0.3f, 0);
            const tn_id id = yard_add_shape(&in, body, tn_shape_box(0.8f, 0.6f, thickness));
            yard_run(&in, 0.4f);
            assert_below(yard_velocity(&in, id).x, 0.9f * body.velocity.x);
            in.bodies->remove(in.bodies, id);
        }
        yard_close(&in);
    }
}

/* Within half a millimetre, and the same for the same vertex. */
static float rough(float x, float y)
{
    uint64_t seed = (uint64_t)(4 * x + 1000 * (4 * y + 100) + 100) * 0x9e3779b97f4a7c15;
    return random_between(&seed, -0.0005f, 0.0005f);
}

/* Its slopes are under half a degree, so they can turn only a hundredth of the speed. */
static void a_rough_mesh_has_no_walls(void **state)
{
    yard in = yard_open(METRIC, "");
    yard_mesh(&in, 64, 0.25f, rough);
    yard_build(&in);
    uint64_t seed = 3;
    for (int i = 0; i < 24; i++) {
        const float thickness = i % 3 ? 0.012f : 0.6f;
        const tn_sincos way = tn_sin_cos(random_between(&seed, 0, 360));
        tn_body body = prop_at(random_between(&seed, -1, 1), 0, thickness / 2 + 0.0005f);
        body.friction = 0;
        body.velocity = tn_vec(5 * way.cos, 5 * way.sin, 0);
        const tn_id id = yard_add_shape(&in, body,
                                        i % 2 ? tn_shape_cylinder(0.3f, thickness)
                                              : tn_shape_box(0.84f, 0.6f, thickness));
        for (int tick = 0; tick < 60; tick++) {
            yard_run(&in, in.dt);
            assert_vec_near(yard_velocity(&in, id), body.velocity, 0.2f);
        }
        in.bodies->remove(in.bodies, id);
    }
    yard_close(&in);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seams_between_brushes_are_not_felt),
        cmocka_unit_test(seams_between_triangles_are_not_felt),
        cmocka_unit_test(the_buried_faces_of_a_mesh_are_not_felt),
        cmocka_unit_test(seams_between_fixed_bodies_are_not_felt),
        cmocka_unit_test(seams_between_resting_bodies_are_not_felt),
        cmocka_unit_test(a_crate_with_friction_is_pushed_slowly_over_seams),
        cmocka_unit_test(a_box_slides_onto_a_ramp_and_over_a_ridge),
        cmocka_unit_test(a_box_slides_round_a_curved_wall),
        cmocka_unit_test(a_real_step_is_felt),
        cmocka_unit_test(so_is_a_low_step_of_a_mesh),
        cmocka_unit_test(a_rough_mesh_has_no_walls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

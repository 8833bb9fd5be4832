#include "yard.h"

#include "common/level/level.h"

/* Jolt lets bodies sink by 2 cm, the most of the three. */
#define SINK 0.025

static tn_body body_at(const stage *yard, float x, float y, float z)
{
    tn_body body = tn_body_default();
    body.pose.position = native(yard, x, y, z);
    return body;
}

static tn_shape box_at(const stage *yard, float size, tn_vec3 offset)
{
    size *= yard->sim->host->metre;
    tn_shape box = tn_shape_box(size, size, size);
    box.offset.position = native(yard, offset.x, offset.y, offset.z);
    return box;
}

static void each_shape_rests_at_its_own_height(void **state)
{
    stage yard = yard_open(state, "[body box]\nbox = 1 2 0.6 m\nposition = 0 0 1 m\n"
                                  "[body ball]\nsphere = 0.4 m\nposition = 4 0 1 m\n"
                                  "[body upright]\ncapsule = 0.3 1 m\nposition = 8 0 1 m\n"
                                  "lock_rotation = on\n"
                                  "[body lying]\ncapsule = 0.3 1 m\nposition = 12 0 1 m\n"
                                  "rotation = 90 0 0\n"
                                  "[body stub]\ncapsule = 0.25 0 m\nposition = 16 0 1 m\n");
    const tn_vec3 corners[] = {native(&yard, 0, 0, 1), native(&yard, 1, 0, 1),
                               native(&yard, 0, 1, 1), native(&yard, 0.3f, 0.3f, 1.5f)};
    const tn_convex tent = {.vertices = corners, .vertex_count = 4};
    const tn_shape hull = tn_shape_convex(&tent);
    add_body(&yard, "tent", body_at(&yard, 20, 0, -0.8f), &hull, 1);
    stage_run(&yard, 120);
    assert_near(where(&yard, "box").z, 0.3, SINK);
    assert_near(where(&yard, "ball").z, 0.4, SINK);
    assert_near(where(&yard, "upright").z, 0.8, SINK);
    assert_near(where(&yard, "lying").z, 0.3, SINK);
    assert_near(where(&yard, "stub").z, 0.25, SINK);
    assert_near(where(&yard, "tent").z, -1, SINK);
    stage_close(&yard);
}

static void a_hull_of_many_corners_is_taken(void **state)
{
    stage yard = yard_open(state, "\n");
    tn_vec3 corners[200];
    for (size_t i = 0; i < 100; i++) {
        const tn_sincos turn = tn_sin_cos(3.6f * (float)i);
        corners[2 * i] = native(&yard, turn.cos, turn.sin, -0.25f);
        corners[2 * i + 1] = native(&yard, turn.cos, turn.sin, 0.25f);
    }
    const tn_convex drum = {.vertices = corners, .vertex_count = 200};
    const tn_shape hull = tn_shape_convex(&drum);
    tn_body plinth = body_at(&yard, 0, 0, 2);
    plinth.kind = TN_BODY_FIXED;
    add_body(&yard, "plinth", plinth, &hull, 1);
    add_body(&yard, "drum", body_at(&yard, 0, 0, 2.6f), &hull, 1);
    stage_run(&yard, 120);
    assert_near(where(&yard, "drum").z, 2.5, SINK);
    stage_close(&yard);
}

static void a_compound_stands_on_its_legs(void **state)
{
    stage yard = yard_open(state, "[body under]\nbox = 0.5 0.5 0.5 m\nposition = 0 0 0.25 m\n");
    tn_shape parts[] = {box_at(&yard, 0.5f, tn_vec(-1, -1, -1)),
                        box_at(&yard, 0.5f, tn_vec(1, -1, -1)),
                        tn_shape_capsule(native(&yard, 0.25f, 0, 0).x, native(&yard, 2, 0, 0).x),
                        box_at(&yard, 0.5f, tn_vec(0, 0, 0))};
    parts[2].offset = (tn_pose){native(&yard, 0, 1, -1), tn_quat_about(tn_vec(0, 1, 0), 90)};
    add_body(&yard, "stool", body_at(&yard, 0, 0, 1.4f), parts, TN_COUNT(parts));
    stage_run(&yard, 120);
    assert_vec_near(where(&yard, "stool"), tn_vec(0, 0, 1.25f), 2 * SINK);
    assert_vec_near(where(&yard, "under"), tn_vec(0, 0, 0.25f), 0.005);
    stage_close(&yard);
}

static void a_body_spins_about_its_centre_of_mass(void **state)
{
    stage yard = yard_open(state, "\n");
    const tn_shape box = box_at(&yard, 1, tn_vec(0, 0, 0));
    tn_body body = body_at(&yard, 0, 0, 10);
    body.gravity_scale = 0;
    body.centre = native(&yard, 0.4f, 0, 0);
    body.spin = tn_vec(0, 0, 90 * TN_RADIANS_PER_DEGREE);
    add_body(&yard, "a", body, &box, 1);
    stage_run(&yard, 60);
    assert_vec_near(where(&yard, "a"), tn_vec(0.4f, -0.4f, 10), 0.002);
    assert_vec_near(velocity_of(&yard, "a"), tn_vec(0, 0, 0), 1e-4);
    stage_close(&yard);
}

static void a_torque_goes_through_the_whole_inertia_tensor(void **state)
{
    stage yard = yard_open(state, "\n");
    const float metre = yard.sim->host->metre;
    const tn_shape box = box_at(&yard, 1, tn_vec(0, 0, 0));
    tn_body body = body_at(&yard, 0, 0, 10);
    body.gravity_scale = 0;
    body.inertia = tn_scale(tn_vec(4, 5, 6), metre * metre);
    body.inertia_products = tn_scale(tn_vec(1, -0.5f, 0.25f), metre * metre);
    add_body(&yard, "a", body, &box, 1);
    /* The tensor times a spin of (0.1, 0.2, 0.3). */
    const tn_vec3 momentum = {0.45f, 1.175f, 1.8f};
    yard.bodies->add_force(yard.bodies, stage_id(&yard, "a"), tn_vec(0, 0, 0),
                           tn_scale(momentum, metre * metre / DT));
    stage_run(&yard, 1);
    assert_vec_near(stage_read(&yard, "a").spin, tn_vec(0.1f, 0.2f, 0.3f), 0.001);
    stage_close(&yard);
}

/* A square of 8 m in quads of 1 m, each a mesh of its own. */
static void add_sheet(const stage *yard, level_builder *builder, uint32_t group, float x, float z,
                      uint32_t contents)
{
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    for (int row = -4; row < 4; row++) {
        for (int column = -4; column < 4; column++) {
            const float u = x + (float)column, v = (float)row;
            const tn_vec3 corners[] = {native(yard, u, v, z), native(yard, u + 1, v, z),
                                       native(yard, u + 1, v + 1, z), native(yard, u, v + 1, z)};
            const tn_mesh quad = {corners, indices, 4, 2, contents, 0};
            assert_ok(level_add_mesh(builder, group, &quad, &error));
        }
    }
}

/* A wedge whose top is at z, over x - 2 to x + 2. */
static void add_wedge(const stage *yard, level_builder *builder, uint32_t group, float x, float z)
{
    const double metre = yard->sim->host->metre;
    const brush_side sides[] = {{{0, 0, 1}, z * metre, 0},
                                {{0, 1, 0}, 2 * metre, 0},
                                {{0, -1, 0}, 2 * metre, 0},
                                {{0.6, 0, -0.8}, (0.6 * (x + 2) - 0.8 * z) * metre, 0},
                                {{-0.6, 0, -0.8}, (-0.6 * (x - 2) - 0.8 * z) * metre, 0}};
    assert_ok(level_add_brush(builder, group, sides, 5, TN_CONTENTS_SOLID, &error));
}

/* A sheet at the origin and a wedge at x = 10, both at a height of 3, under a sheet of player clip.
 * Group 1 is the same at x = 20 and 30. */
static struct level *add_terraces(const stage *yard)
{
    level_builder *builder = level_begin(yard->sim->host);
    uint32_t group = 0;
    assert_ok(level_add_group(builder, &group, &error));
    add_sheet(yard, builder, 0, 0, 3, TN_CONTENTS_SOLID);
    add_sheet(yard, builder, 0, 0, 4.2f, TN_CONTENTS_PLAYER_CLIP);
    add_wedge(yard, builder, 0, 10, 3);
    add_sheet(yard, builder, group, 20, 3, TN_CONTENTS_SOLID);
    add_wedge(yard, builder, group, 30, 3);
    struct level *terraces = NULL;
    assert_ok(level_finish(builder, 1, "", &terraces, &error));
    assert_ok(yard->bodies->add_world(yard->bodies, level_world(terraces), &error));
    return terraces;
}

static void remove_terraces(const stage *yard, struct level *terraces)
{
    yard->bodies->remove_world(yard->bodies, level_world(terraces));
    level_destroy(terraces);
}

static void a_world_holds_bodies_until_it_is_removed(void **state)
{
    stage yard = yard_open(state, "[body a]\nposition = 0.3 0.3 4.8 m\n"
                                  "[body b]\nposition = 10 0 3.6 m\n"
                                  "[body c]\nposition = 20 0 3.6 m\n");
    struct level *terraces = add_terraces(&yard);
    settle(&yard, "a");
    settle(&yard, "c");
    assert_near(where(&yard, "a").z, 3.5, SINK);
    assert_near(where(&yard, "b").z, 3.5, SINK);
    assert_near(where(&yard, "c").z, 0.5, SINK);

    remove_terraces(&yard, terraces);
    const uint32_t ended = stage_count(&yard, TN_EVENT_COLLISION_ENDED);
    stage_run(&yard, 1);
    assert_int_equal(stage_count(&yard, TN_EVENT_COLLISION_ENDED), ended + 2);
    assert_true(is_asleep(&yard, "c"));
    stage_run(&yard, 150);
    assert_near(where(&yard, "a").z, 0.5, SINK);
    stage_close(&yard);
}

static void a_movable_group_lifts_what_lies_on_it(void **state)
{
    stage yard = yard_open(state, "[body a]\nposition = 20.3 0.3 3.5 m\n"
                                  "[body b]\nposition = 30 0 3.5 m\n");
    struct level *terraces = add_terraces(&yard);
    const tn_shape group = tn_shape_group(level_world(terraces), 1);
    tn_body lift = tn_body_default();
    lift.kind = TN_BODY_KINEMATIC;
    lift.velocity = native(&yard, 0, 0, 0.5f);
    add_body(&yard, "lift", lift, &group, 1);
    stage_run(&yard, 120);
    assert_near(where(&yard, "a").z, 4.5, SINK);
    assert_near(where(&yard, "b").z, 4.5, SINK);
    remove_terraces(&yard, terraces);
    stage_close(&yard);
}

static void a_ball_rolls_over_a_welded_mesh_undisturbed(void **state)
{
    stage yard = yard_open(state, "[body a]\nsphere = 0.25 m\nposition = -3.5 0.2 3.25 m\n"
                                  "friction = 0\nbounciness = 0\n");
    struct level *terraces = add_terraces(&yard);
    stage_run(&yard, 30);
    launch(&yard, "a", 3, 0.5f, 0);
    stage_run(&yard, 120);
    assert_vec_near(velocity_of(&yard, "a"), tn_vec(3, 0.5f, 0), 0.03);
    assert_int_equal(stage_count(&yard, TN_EVENT_COLLISION_STARTED), 1);
    remove_terraces(&yard, terraces);
    stage_close(&yard);
}

static void a_cylinder_rests_on_a_mesh_body(void **state)
{
    scratch_text("shelf.obj", "v -3 -3 0\nv 3 -3 0\nv 3 3 0\nv -3 3 0\nf 1 2 3 4\n");
    stage yard =
        yard_open(state,
                  "[body shelf]\nkind = fixed\nmesh = shelf.obj\nup = z\nscale = %g\n"
                  "position = 0 0 2 m\n[body a]\ncylinder = 0.4 1 m\nposition = 1 -1 2.6 m\n",
                  strcmp(((const setting *)*state)->units, "inch") == 0 ? 39.37 : 1);
    settle(&yard, "a");
    assert_near(where(&yard, "a").z, 2.5, SINK);
    stage_close(&yard);
}

static void a_small_die_ends_flat(void **state)
{
    stage yard = yard_open(state, "[body a]\nbox = 0.02 0.02 0.02 m\nposition = 0 0 0.1 m\n"
                                  "rotation = 30 20 0\nspin = 200 0 0\nmass = 8 g\n");
    settle(&yard, "a");
    const tn_vec3 up =
        tn_vec_abs(tn_unrotate(stage_read(&yard, "a").pose.rotation, tn_vec(0, 0, 1)));
    assert_above(tn_max(up.x, tn_max(up.y, up.z)), 0.999);
    stage_close(&yard);
}

/* 51,200 triangles in cells of 10 cm, beside 2,100 brushes. */
static struct level *add_large_level(const stage *yard)
{
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    level_builder *builder = level_begin(yard->sim->host);
    for (int i = 0; i < 160 * 160; i++) {
        const int column = i % 160, row = i / 160;
        tn_vec3 corners[4];
        for (int k = 0; k < 4; k++) {
            corners[k] = native(yard, (float)(column + (k == 1 || k == 2)) / 10 - 8,
                                (float)(row + (k >= 2)) / 10 - 8, 3);
        }
        const tn_mesh quad = {corners, indices, 4, 2, TN_CONTENTS_SOLID, 0};
        assert_ok(level_add_mesh(builder, 0, &quad, &error));
    }
    for (int i = 0; i < 2100; i++) {
        const int column = i % 70, layer = i / 70;
        add_wedge(yard, builder, 0, 20 + 5 * (float)column, 3 + 2 * (float)layer);
    }
    struct level *large = NULL;
    assert_ok(level_finish(builder, 1, "", &large, &error));
    assert_ok(yard->bodies->add_world(yard->bodies, level_world(large), &error));
    return large;
}

static void a_large_level_holds_a_large_box_on_small_cells(void **state)
{
    stage yard = yard_open(state, "[body a]\nbox = 4 2 1 m\nposition = 0 0 3.8 m\n"
                                  "[body b]\nposition = 25 0 61.6 m\n");
    struct level *large = add_large_level(&yard);
    stage_run(&yard, 60);
    assert_near(where(&yard, "a").z, 3.5, SINK);
    assert_near(where(&yard, "b").z, 61.5, SINK);
    remove_terraces(&yard, large);
    stage_close(&yard);
}

int test_shapes(setting *chosen)
{
    const struct CMUnitTest tests[] = {
        TEST(each_shape_rests_at_its_own_height),
        TEST(a_cylinder_rests_on_a_mesh_body),
        TEST(a_small_die_ends_flat),
        TEST(a_large_level_holds_a_large_box_on_small_cells),
        TEST(a_hull_of_many_corners_is_taken),
        TEST(a_compound_stands_on_its_legs),
        TEST(a_body_spins_about_its_centre_of_mass),
        TEST(a_torque_goes_through_the_whole_inertia_tensor),
        TEST(a_world_holds_bodies_until_it_is_removed),
        TEST(a_movable_group_lifts_what_lies_on_it),
        TEST(a_ball_rolls_over_a_welded_mesh_undisturbed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "site.h"

#include "common/math/convex_hull.h"

static float reach(const tn_vec3 *points, uint32_t count, tn_vec3 direction)
{
    float most = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        most = tn_max(most, tn_dot(points[i], direction));
    }
    return most;
}

static tn_convex *hull_of(const tn_host *host, const tn_vec3 *points, uint32_t count, double size)
{
    tn_convex *convex = NULL;
    assert_ok(polytope_from_points(host, points, count, &convex, &error));
    const double tolerance = 2e-4 * size;
    assert_above(assert_closed_and_convex(convex, tolerance), 0);
    for (uint32_t i = 0; i < count * convex->face_count; i++) {
        const tn_plane plane = convex->planes[i / count];
        assert_below(tn_dot(plane.normal, points[i % count]) - plane.offset, tolerance);
    }
    /* Nor does it stick out anywhere: it reaches as far as the points do. */
    uint64_t seed = 9;
    for (int trial = 0; trial < 200; trial++) {
        const tn_vec3 direction = tn_normalize(random_vector(&seed, 1));
        assert_near(reach(convex->vertices, convex->vertex_count, direction),
                    reach(points, count, direction), tolerance);
    }
    return convex;
}

static void a_turned_lattice_gives_a_box_of_six_faces(void **state)
{
    const tn_host *host = fake_host_open(METRES);
    uint64_t seed = 1;
    for (int trial = 0; trial < 200; trial++) {
        const tn_pose pose = {random_vector(&seed, 20), random_rotation(&seed)};
        tn_vec3 points[64];
        for (int i = 0; i < 64; i++) {
            const tn_vec3 local = {(float)(i & 3), (float)(i >> 2 & 3) * 2, (float)(i >> 4) / 3};
            points[i] = trial ? tn_pose_apply(pose, local) : local;
        }
        tn_convex *convex = hull_of(host, points, 64, 6);
        assert_int_equal(convex->face_count, 6);
        assert_int_equal(convex->vertex_count, 8);
        assert_near(assert_closed_and_convex(convex, 1e-3), 3 * 6 * 1, 1e-3);
        host->release(host, convex);
    }
    fake_host_close(host);
}

static void clouds_balls_and_cones_of_any_size_are_wrapped(void **state)
{
    const tn_host *host = fake_host_open(METRES);
    uint64_t seed = 2;
    for (int trial = 0; trial < 150; trial++) {
        const float size = trial % 2 ? 0.01f : 500;
        const uint32_t count = 4 + (uint32_t)trial;
        const tn_quat turn = random_rotation(&seed);
        tn_vec3 points[160];
        for (uint32_t i = 0; i < count; i++) {
            const tn_sincos around = tn_sin_cos(360 * (float)i / (float)count);
            const tn_vec3 cone = i ? tn_vec(around.cos, around.sin, 0) : tn_vec(0, 0, 1);
            const tn_vec3 any = random_vector(&seed, 1);
            const tn_vec3 point = trial % 3 == 0 ? any : trial % 3 == 1 ? tn_normalize(any) : cone;
            points[i] = tn_scale(tn_rotate(turn, point), size);
        }
        host->release(host, hull_of(host, points, count, size));
    }
    fake_host_close(host);
}

static void points_without_volume_are_refused(void **state)
{
    const tn_host *host = fake_host_open(METRES);
    uint64_t seed = 3;
    const tn_quat turn = random_rotation(&seed);
    tn_vec3 points[20];
    for (int i = 0; i < 20; i++) {
        const tn_vec3 any = random_vector(&seed, 1);
        points[i] = tn_rotate(turn, tn_vec(any.x, any.y, 0));
    }
    tn_convex *convex = NULL;
    tn_error error;
    assert_int_equal(polytope_from_points(host, points, 20, &convex, &error), TN_BAD_INPUT);
    assert_contains(error.message, "no volume");
    assert_int_equal(polytope_from_points(host, points, 3, &convex, &error), TN_BAD_INPUT);
    assert_contains(error.message, "at least 4 points");
    points[7].y = NAN;
    assert_int_equal(polytope_from_points(host, points, 20, &convex, &error), TN_BAD_INPUT);
    assert_contains(error.message, "point 7");
    fake_host_close(host);
}

static void no_failed_allocation_leaks(void **state)
{
    const tn_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}, {0.1f, 0.1f, 0.1f}};
    tn_status status = TN_NO_MEMORY;
    for (uint64_t fail_at = 1; status != TN_OK; fail_at++) {
        const tn_host *host = fake_host_open(METRES);
        fake_of(host)->memory.fail_at = fail_at;
        tn_convex *convex = NULL;
        status = polytope_from_points(host, points, 5, &convex, NULL);
        assert_true(status == TN_OK || status == TN_NO_MEMORY);
        if (status == TN_OK) {
            assert_near(assert_closed_and_convex(convex, 1e-6), 1, 1e-6);
        }
        host->release(host, convex);
        fake_host_close(host);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turned_lattice_gives_a_box_of_six_faces),
        cmocka_unit_test(clouds_balls_and_cones_of_any_size_are_wrapped),
        cmocka_unit_test(points_without_volume_are_refused),
        cmocka_unit_test(no_failed_allocation_leaks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

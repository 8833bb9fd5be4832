#include "solvers/adapting/weld.h"

#include "support/fake_host.h"

#define SIDE 20

static void weld_grid(const tn_host *host, welded_mesh *mesh, bool reversed)
{
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            const float x = (float)column, y = (float)row;
            const tn_vec3 a = {x, y, 0}, b = {x + 1, y, 0}, c = {x + 1, y + 1, -0.0f};
            const tn_vec3 d = {x, y + 1, 0};
            assert_true(
                weld_triangle(host, mesh, (tn_vec3[]){reversed ? c : a, b, reversed ? a : c}, 0));
            assert_true(
                weld_triangle(host, mesh, (tn_vec3[]){reversed ? c : a, reversed ? a : c, d}, 0));
        }
    }
}

static void each_side_of_a_sheet_shares_its_own_corners(void **state)
{
    const tn_host *host = fake_host_open(METRES);
    const uint32_t corners = (SIDE + 1) * (SIDE + 1), indices = 6 * SIDE * SIDE;
    welded_mesh mesh = {0};
    weld_grid(host, &mesh, false);
    assert_int_equal(mesh.vertices.count, corners);
    weld_grid(host, &mesh, true);
    assert_int_equal(mesh.vertices.count, 2 * corners);
    assert_int_equal(mesh.indices.count, 2 * indices);
    for (uint32_t i = 0; i < mesh.indices.count; i++) {
        assert_int_equal(mesh.indices.items[i] / corners, i / indices);
    }
    weld_release(host, &mesh);
    fake_host_close(host);
}

static void a_triangle_without_area_is_left_out(void **state)
{
    const tn_host *host = fake_host_open(METRES);
    welded_mesh mesh = {0};
    assert_true(weld_triangle(host, &mesh, (tn_vec3[]){{0, 0, 0}, {1, 1, 1}, {2, 2, 2}}, 0));
    assert_int_equal(mesh.indices.count, 0);
    weld_release(host, &mesh);
    fake_host_close(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_side_of_a_sheet_shares_its_own_corners),
        cmocka_unit_test(a_triangle_without_area_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

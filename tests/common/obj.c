#include "common/io/obj.h"

#include "support/fake_host.h"
#include "support/files.h"

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

static const char mixed[] =
    "# a comment\r\nmtllib a.mtl\r\n"
    "v 0 0 0 1\r\nv 1 0 0 0.5 0.5 0.5\r\n\tv 0 \\\r\n 1 0 # up\r\n"
    "vt 0 0\r\nvn 0 0 1\r\n"
    "f 1 2 3\r\n"
    "g left wall \r\nusemtl Material#2\r\nf 1/1 2/1/1 3//1\r\nf -3 -2 -1\r\n"
    "usemtl unused\r\nusemtl ice\r\nf 4 3 2\r\nv 1 1 0";

static void real_models_have_their_counts_and_bounds(void **state)
{
    const struct {
        const char *name;
        uint32_t vertices, triangles;
        tn_bounds bounds;
    } models[] = {
        {"dungeon", 5101, 10133, {{-25.015f, -0.003f, -90.041f}, {49.305f, 40.177f, 8.891f}}},
        {"nav_test", 884, 1612, {{-28.889f, -4.87f, -46.3f}, {62.495f, 17.011f, 31.053f}}},
        {"cornell_box", 76, 36, {{0, 0, 0}, {556, 548.8f, 559.2f}}},
    };
    for (uint32_t i = 0; i < TN_COUNT(models); i++) {
        const char *path = data_path(text_of("levels/%s.obj", models[i].name));
        const tn_host *host = fake_host_open(METRES);
        obj_model model;
        assert_ok(obj_read(host, path, &model, &error));
        assert_int_equal(model.vertex_count, models[i].vertices);
        assert_int_equal(model.triangle_count, models[i].triangles);
        tn_bounds bounds = {model.vertices[0], model.vertices[0]};
        for (uint32_t v = 0; v < model.vertex_count; v++) {
            bounds = tn_bounds_merge(bounds, (tn_bounds){model.vertices[v], model.vertices[v]});
        }
        assert_vec_near(bounds.min, models[i].bounds.min, 0.001);
        assert_vec_near(bounds.max, models[i].bounds.max, 0.001);
        obj_release(host, &model);
        fake_host_close(host);
    }
}

static void faces_take_every_form_of_index_and_fall_into_parts(void **state)
{
    const tn_host *host = fake_host_open(METRES);
    obj_model model;
    assert_ok(obj_read(host, scratch_text("a.obj", "%s", mixed), &model, &error));
    const uint32_t indices[] = {0, 1, 2, 0, 1, 2, 0, 1, 2, 3, 2, 1};
    assert_int_equal(model.triangle_count, 4);
    assert_memory_equal(model.indices, indices, sizeof indices);
    assert_vec_near(model.vertices[2], tn_vec(0, 1, 0), 0);
    assert_int_equal(model.part_count, 3);
    assert_string_equal(model.parts[0].material, "");
    assert_string_equal(model.parts[1].group, "left wall");
    assert_string_equal(model.parts[1].material, "Material#2");
    assert_int_equal(model.parts[1].triangle_count, 2);
    assert_string_equal(model.parts[2].material, "ice");
    assert_int_equal(model.parts[2].first_triangle, 3);
    obj_release(host, &model);
    fake_host_close(host);
}

/* A U of area 7, begun at each of its corners. */
static void a_concave_face_is_covered_exactly(void **state)
{
    const tn_host *host = fake_host_open(METRES);
    for (int first = 0; first < 8; first++) {
        const char *text =
            "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 2 3 0\nv 2 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nf";
        for (int i = 0; i < 8; i++) {
            text = text_of("%s %d", text, (first + i) % 8 + 1);
        }
        obj_model model;
        assert_ok(obj_read(host, scratch_text("u.obj", "%s", text), &model, &error));
        float area = 0;
        for (size_t i = 0; i < model.triangle_count; i++) {
            const tn_vec3 a = model.vertices[model.indices[3 * i]];
            const tn_vec3 b = model.vertices[model.indices[3 * i + 1]];
            const tn_vec3 c = model.vertices[model.indices[3 * i + 2]];
            const float twice = tn_cross(tn_sub(b, a), tn_sub(c, a)).z;
            assert_above(twice, 0);
            area += twice / 2;
        }
        assert_near(area, 7, 0);
        obj_release(host, &model);
    }
    fake_host_close(host);
}

static void a_bad_file_is_refused_with_line_and_cause(void **state)
{
    const char *const cases[][2] = {
        {"", "bad.obj: no vertices"},
        {"v 1 2\n", "bad.obj:1: a vertex needs 3 numbers, not 2"},
        {"\nv 1 2,5 3\n", "bad.obj:2: expected a number, not \"2,5\"; write a point"},
        {"v 1 nan 3\n", "bad.obj:1: expected a number"},
        {"v 1 1e39 3\n", "bad.obj:1: expected a number"},
        {TRIANGLE "f 1 2\n", "bad.obj:4: a face needs at least 3 corners"},
        {TRIANGLE "f 0 1 2\n", "bad.obj:4: expected a vertex's number"},
        {TRIANGLE "f 1 2 -4\n", "bad.obj:4: a face uses vertex -4"},
        {TRIANGLE "f 1 2 4294967297\nf 1 2 3\n", "bad.obj:4: a face uses vertex 4294967297"},
    };
    const tn_host *host = fake_host_open(METRES);
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        obj_model model;
        tn_error error;
        assert_int_equal(obj_read(host, scratch_text("bad.obj", "%s", cases[i][0]), &model, &error),
                         TN_BAD_INPUT);
        assert_contains(error.message, cases[i][1]);
    }
    fake_host_close(host);
}

static void running_out_of_memory_leaks_nothing(void **state)
{
    const char *path = scratch_text("a.obj", "%s", mixed);
    tn_status status = TN_NO_MEMORY;
    for (uint64_t failing = 1; status == TN_NO_MEMORY; failing++) {
        const tn_host *host = fake_host_open(METRES);
        fake_of(host)->memory.fail_at = failing;
        tn_vec3 *vertices = NULL;
        uint32_t count = 0;
        status = obj_read_vertices(host, path, &vertices, &count, NULL);
        assert_int_equal(count, status == TN_OK ? 4 : 0);
        host->release(host, vertices);
        fake_host_close(host);
    }
    assert_int_equal(status, TN_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_models_have_their_counts_and_bounds),
        cmocka_unit_test(faces_take_every_form_of_index_and_fall_into_parts),
        cmocka_unit_test(a_concave_face_is_covered_exactly),
        cmocka_unit_test(a_bad_file_is_refused_with_line_and_cause),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

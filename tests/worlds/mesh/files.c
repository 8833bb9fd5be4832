/* What the mesh world makes of OBJ and KCL files, whole and damaged. */
#include <tenon/world.h>

#include "writers.h"

#define MESH "[modules]\nworld = mesh\n[mesh]\nfile = %s\n"
#define TRIANGLE "v 0 1 0\nv 0 1 4\nv 4 1 0\nf -3 -2 -1\n"

/* Where the fields of a KCL file of one triangle are. */
enum {
    POSITION = 0x3c,
    PRISM = 0x78,
    ONE_PRISM_BYTES = 0x90
};

static tn_trace_hit look_down(const test_sim *sim, float x, float y)
{
    return tn_world_trace(sim_table(sim, TN_WORLD), tn_hull_ray(), tn_vec(x, y, 50),
                          tn_vec(x, y, -50), UINT32_MAX);
}

static const tn_group *static_group(const test_sim *sim)
{
    const tn_world *world = sim_table(sim, TN_WORLD);
    return world->geometry(world)->groups;
}

static void a_file_is_scaled_and_turned_from_y_up(void **state)
{
    const char *obj = scratch_text("one.obj", TRIANGLE);
    const char *paths[] = {obj, write_kcl("one.kcl", obj, 1, false),
                           write_kcl("nameless", obj, 1, false)};
    for (uint32_t i = 0; i < TN_COUNT(paths); i++) {
        test_sim *sim = sim_open_bare(MESH "scale = 2\n", paths[i]);
        assert_vec_near(static_group(sim)->bounds.min, tn_vec(0, -8, 2), 1e-5);
        assert_vec_near(static_group(sim)->bounds.max, tn_vec(8, 0, 2), 1e-5);
        assert_vec_near(look_down(sim, 1, -1).normal, tn_vec(0, 0, 1), 1e-6);
        sim_close(sim);
        sim = sim_open_bare(MESH "up = z\n", paths[i]);
        assert_vec_near(static_group(sim)->bounds.max, tn_vec(4, 1, 4), 1e-5);
        sim_close(sim);
    }
}

static void a_material_or_else_a_group_gives_the_contents(void **state)
{
    static const struct {
        const char *line, *material;
        uint32_t contents;
    } rows[] = {
        {"usemtl Off-Road.001", "Off-Road.001", TN_CONTENTS_SOLID | TN_CONTENTS_OFF_ROAD},
        {"g wall", "wall", TN_CONTENTS_SOLID | TN_CONTENTS_WALL},
        {"g wall\nusemtl waterfall", "waterfall", TN_CONTENTS_SOLID},
        {"usemtl fall_boundary", "fall_boundary", TN_CONTENTS_FALL},
        {"usemtl road.old", "road.old", TN_CONTENTS_SOLID},
    };
    for (uint32_t i = 0; i < TN_COUNT(rows); i++) {
        test_sim *sim = sim_open_bare(MESH, scratch_text("one.obj", "%s\n" TRIANGLE, rows[i].line));
        assert_string_equal(look_down(sim, 1, -1).material, rows[i].material);
        assert_int_equal(look_down(sim, 1, -1).contents, rows[i].contents);
        sim_close(sim);
    }
}

static void copy_one_prism(uint8_t bytes[ONE_PRISM_BYTES])
{
    size_t size = 0;
    const char *whole =
        file_contents(write_kcl("one.kcl", scratch_text("one.obj", TRIANGLE), 1, false), &size);
    assert_int_equal(size, ONE_PRISM_BYTES);
    memcpy(bytes, whole, ONE_PRISM_BYTES);
}

static void every_kcl_type_falls_in_its_documented_class(void **state)
{
    const uint32_t floors = 0x20e80dff;
    const uint32_t walls = 0xc010b000;
    uint8_t bytes[ONE_PRISM_BYTES];
    copy_one_prism(bytes);
    for (uint32_t type = 0; type < 32; type++) {
        put_u16(bytes + PRISM + 14, type | 0xffe0);
        test_sim *sim = sim_open_bare(MESH, scratch_bytes("typed.kcl", bytes, sizeof bytes));
        const uint32_t contents = look_down(sim, 1, -1).contents;
        assert_int_equal(!!(contents & TN_CONTENTS_SOLID), (floors | walls) >> type & 1);
        assert_int_equal(!!(contents & TN_CONTENTS_WALL), walls >> type & 1);
        assert_int_equal(!!(contents & TN_CONTENTS_OFF_ROAD), type >= 2 && type <= 4);
        assert_int_equal(!!(contents & TN_CONTENTS_BOOST), type == 6 || type == 7);
        assert_int_equal(!!(contents & TN_CONTENTS_FALL), type == 0x10 || type == 0x0a);
        sim_close(sim);
    }
}

static void the_corners_of_neighbouring_prisms_are_welded(void **state)
{
    const char *obj = write_grid("hills.obj", 40, 1.37, 2);
    test_sim *sim = sim_open_bare(MESH, write_kcl("hills.kcl", obj, 1, true));
    assert_int_equal(static_group(sim)->meshes[0].triangle_count, 2 * 40 * 40);
    assert_int_equal(static_group(sim)->meshes[0].vertex_count, 41 * 41);
    sim_close(sim);
}

static void a_damaged_kcl_is_refused_with_offset_and_cause(void **state)
{
    static const struct {
        uint32_t at, word;
        const char *message;
    } rows[] = {
        {0, 0x3c000000,
         "offset 0x0: a Wii KCL file begins with 0x3c, not 0x3c000000; it is little"},
        {0, 0x59617a30, "Yaz0 archive"},
        {4, 0x10, "offset 0x4: the normals would start at 0x10, before the positions"},
        {8, 0xfffffff8, "offset 0x8: the prisms would start at 0x100000008, past the end"},
        {12, PRISM, "offset 0x78: there are no prisms"},
        {PRISM + 4, 0x00070000, "offset 0x7c: prism 1 uses position 7, but the file has only 1"},
        {PRISM + 8, 0x00010004, "offset 0x82: prism 1 uses normal 4, but the file has only 4"},
        {POSITION + 4, 0x7fc00000, "offset 0x3c: position 0 is not finite"},
        {PRISM, 0x7f800000, "offset 0x78: none of the 1 prisms describes a triangle"},
    };
    uint8_t bytes[ONE_PRISM_BYTES];
    for (uint32_t i = 0; i < TN_COUNT(rows); i++) {
        copy_one_prism(bytes);
        put_u32(bytes + rows[i].at, rows[i].word);
        const char *message = sim_refusal_bare(MESH, scratch_bytes("bad.kcl", bytes, sizeof bytes));
        assert_contains(message, "bad.kcl: offset 0x");
        assert_contains(message, rows[i].message);
    }
    copy_one_prism(bytes);
    for (size_t size = 0; size < PRISM + 16; size += 5) {
        assert_contains(sim_refusal_bare(MESH, scratch_bytes("cut.kcl", bytes, size)),
                        "cut.kcl: offset 0x");
    }
}

static void a_prism_without_area_is_skipped_with_a_warning(void **state)
{
    const char *obj = scratch_text("two.obj", TRIANGLE "v 8 1 0\nf 1 3 4\n");
    test_sim *sim = sim_open_bare(MESH, write_kcl("two.kcl", obj, 1, false));
    assert_int_equal(static_group(sim)->meshes[0].triangle_count, 1);
    assert_contains(sim->log.warnings, "two.kcl: offset 0xc4: skipped a prism");
    sim_close(sim);
}

static void a_damaged_obj_is_refused_with_line_and_cause(void **state)
{
    assert_contains(sim_refusal_bare(MESH, scratch_text("bad.obj", TRIANGLE "f 1 2 9\n")),
                    "bad.obj:5: a face uses vertex 9");
    assert_contains(sim_refusal_bare(MESH, scratch_text("bad.obj", "v 0 0 0\n")),
                    "bad.obj: no faces");
    assert_contains(sim_refusal_bare(MESH, scratch_text("arena.MAP", "{\n}\n")),
                    "arena.MAP: mesh reads OBJ and KCL; use the brush world");
    assert_contains(sim_refusal_bare("[modules]\nworld = mesh\n"), "[mesh] needs a level");
}

static void running_out_of_memory_leaks_nothing(void **state)
{
    const char *obj = scratch_text("one.obj", TRIANGLE);
    sim_fail_each_allocation(0, 1, text_of(MESH, write_kcl("one.kcl", obj, 1, false)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_scaled_and_turned_from_y_up),
        cmocka_unit_test(a_material_or_else_a_group_gives_the_contents),
        cmocka_unit_test(every_kcl_type_falls_in_its_documented_class),
        cmocka_unit_test(the_corners_of_neighbouring_prisms_are_welded),
        cmocka_unit_test(a_damaged_kcl_is_refused_with_offset_and_cause),
        cmocka_unit_test(a_prism_without_area_is_skipped_with_a_warning),
        cmocka_unit_test(a_damaged_obj_is_refused_with_line_and_cause),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

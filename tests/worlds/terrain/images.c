/* Height maps, material maps and holes, in each of a PNG's forms. */
#include <png.h>
#include <tenon/height_field.h>

#include "support/stage.h"

#define SKIN (0.0254 / 32)
#define ON_TERRAIN "[modules]\nworld = terrain\n[terrain]\nfile = %s\n"

typedef struct form {
    int colour, depth, interlace;
} form;

/* Each pixel's first channel is a value, and its others are full. A palette is grey, from white. */
static const char *write_png(const char *name, form as, uint32_t columns, uint32_t rows,
                             const uint16_t *values)
{
    FILE *file = fopen(scratch_path(name), "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, columns, rows, as.depth, as.colour, as.interlace, 0, 0);
    png_color palette[256];
    for (int i = 0; i < 256; i++) {
        palette[i] = (png_color){255 - i, 0, 0};
    }
    if (as.colour == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, palette, 1 << as.depth);
    }
    png_set_gAMA(png, info, 0.45);
    png_write_info(png, info);
    png_set_packing(png);
    const uint32_t wide = as.depth == 16, stride = (uint32_t)png_get_channels(png, info) << wide;
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--) {
        for (uint32_t y = 0; y < rows; y++) {
            uint8_t row[256];
            memset(row, 255, sizeof row);
            for (uint32_t x = 0; x < columns; x++) {
                row[(size_t)x * stride] = (uint8_t)(values[y * columns + x] >> 8 * wide);
                row[x * stride + wide] = (uint8_t)values[y * columns + x];
            }
            png_write_row(png, row);
        }
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    return scratch_path(name);
}

static tn_trace_hit ray_down(const test_sim *sim, float x, float y)
{
    return tn_world_trace(sim_table(sim, TN_WORLD), tn_hull_ray(), tn_vec(x, y, 300),
                          tn_vec(x, y, -300), TN_MASK_SOLID);
}

static const tn_height_field *field_of(const test_sim *sim)
{
    const tn_world *world = sim_table(sim, TN_WORLD);
    return world->geometry(world)->height_fields;
}

static void every_form_gives_the_same_ground_with_its_first_row_north(void **state)
{
    static const form forms[] = {{PNG_COLOR_TYPE_GRAY, 8, 0},
                                 {PNG_COLOR_TYPE_GRAY, 16, 0},
                                 {PNG_COLOR_TYPE_RGB, 8, 1},
                                 {PNG_COLOR_TYPE_RGBA, 16, 1},
                                 {PNG_COLOR_TYPE_GA, 8, 0},
                                 {PNG_COLOR_TYPE_PALETTE, 8, 0},
                                 {-1, 16, 0}};
    for (const form *as = forms; as < forms + TN_COUNT(forms); as++) {
        uint16_t values[11 * 9];
        for (uint32_t i = 0; i < TN_COUNT(values); i++) {
            values[i] = (uint16_t)(as->colour == PNG_COLOR_TYPE_PALETTE ? 255 - i
                                   : as->depth == 16                    ? 257 * i
                                                                        : i);
        }
        const char *path = as->colour < 0 ? scratch_bytes("hills.r16", values, sizeof values)
                                          : write_png("hills.png", *as, 11, 9, values);
        test_sim *sim = sim_open_bare(
            ON_TERRAIN "columns = 11\nsize = 20 8\nheight = -5 20.5\nposition = 100 0 1\n", path);
        for (uint32_t i = 0; i < TN_COUNT(values); i++) {
            assert_vec_near(tn_height_field_vertex(field_of(sim), i % 11, 8 - i / 11),
                            tn_vec(90 + 2 * (i % 11), 4 - (int)(i / 11), -4 + 0.1f * i), 1e-5);
        }
        assert_near(ray_down(sim, 100, 0).position.z, -4 + 4.9, 2 * SKIN);
        assert_near(ray_down(sim, 110.1f, 0).fraction, 1, 0);
        sim_close(sim);
    }
}

static void cells_take_their_materials_and_holes_from_maps_of_any_size(void **state)
{
    static const uint16_t flat[5 * 5], paint[] = {0, 1, 2, 0}, mask[] = {1, 1, 1, 0};
    const char *ini = text_of(
        ON_TERRAIN "material_map = %s\nholes = %s\n", scratch_bytes("flat.raw", flat, sizeof flat),
        write_png("paint.png", (form){PNG_COLOR_TYPE_PALETTE, 2, 0}, 2, 2, paint),
        write_png("mask.png", (form){PNG_COLOR_TYPE_GRAY, 1, 0}, 2, 2, mask));
    test_sim *sim = sim_open_bare("%smaterials = grass, off road ,rock\n", ini);
    assert_string_equal(ray_down(sim, -1.5f, 0.5f).material, "grass");
    assert_string_equal(ray_down(sim, 0.5f, 1.5f).material, "off road");
    assert_int_equal(ray_down(sim, 0.5f, 1.5f).contents, TN_CONTENTS_SOLID | TN_CONTENTS_OFF_ROAD);
    assert_string_equal(ray_down(sim, -0.5f, -0.5f).material, "rock");
    assert_near(ray_down(sim, 0.1f, -0.1f).fraction, 1, 0);
    sim_close(sim);
    assert_contains(sim_refusal_bare("%smaterials = grass, sand\n", ini),
                    "paint.png: the cell in column 0 and row 3 has material 2");
    sim_fail_each_allocation(TN_SIM_NO_SCENE, 0, text_of("%smaterials = a, b, c\n", ini));
}

static void a_material_map_of_16_bits_counts_in_ones_or_as_an_editor_widened_it(void **state)
{
    static const uint16_t flat[5 * 5];
    for (uint16_t one = 1; one <= 257; one += 256) {
        test_sim *sim = sim_open_bare(
            ON_TERRAIN "material_map = %s\nmaterials = grass, sand\n",
            scratch_bytes("flat.raw", flat, sizeof flat),
            write_png("paint.png", (form){PNG_COLOR_TYPE_GRAY, 16, 0}, 2, 1, (uint16_t[]){0, one}));
        assert_string_equal(ray_down(sim, -1.5f, 0.5f).material, "grass");
        assert_string_equal(ray_down(sim, 1.5f, 0.5f).material, "sand");
        sim_close(sim);
    }
}

static void damage_is_refused_with_its_place(void **state)
{
    static const uint16_t values[9 * 9];
    size_t size = 0;
    const char *bytes =
        file_contents(write_png("a.png", (form){PNG_COLOR_TYPE_GRAY, 8, 0}, 9, 9, values), &size);
    assert_contains(sim_refusal_bare(ON_TERRAIN, scratch_bytes("cut.png", bytes, size - 20)),
                    "cut.png: it is no sound PNG, at byte ");
    assert_contains(sim_refusal_bare(ON_TERRAIN, scratch_bytes("odd.r16", values, 20)),
                    "odd.r16: it is no PNG, and its 20 bytes are no square");
    assert_contains(sim_refusal_bare(ON_TERRAIN, scratch_bytes("one.r16", values, 2)),
                    "one.r16: it has 1 by 1 samples");
    assert_contains(sim_refusal_bare(ON_TERRAIN "height = 5 1\n", "a.png"),
                    "test.ini:5: [terrain] height is the least and then");
}

static void real_maps_have_their_listed_sums_and_corners(void **state)
{
    static const struct {
        const char *name;
        uint32_t side, sum, corners[4];
    } maps[] = {{"heightmap_bowl", 129, 2816565, {0, 253, 254, 254}},
                {"raylib", 128, 1304074, {5, 0, 3, 0}},
                {"urho3d", 1025, 105030542, {243, 103, 81, 98}}};
    for (uint32_t i = 0; i < TN_COUNT(maps); i++) {
        test_sim *sim = sim_open_bare(ON_TERRAIN "height = 0 255\n",
                                      data_path(text_of("models/heights/%s.png", maps[i].name)));
        const uint32_t last = maps[i].side - 1;
        double sum = 0;
        for (uint32_t k = 0; k < maps[i].side * maps[i].side; k++) {
            sum += tn_height_field_vertex(field_of(sim), k % maps[i].side, k / maps[i].side).z;
        }
        assert_near(sum, maps[i].sum, 0);
        for (uint32_t k = 0; k < 4; k++) {
            assert_vec_near(tn_height_field_vertex(field_of(sim), k % 2 * last, (1 - k / 2) * last),
                            tn_vec((k % 2 ? 0.5f : -0.5f) * last, (k < 2 ? 0.5f : -0.5f) * last,
                                   maps[i].corners[k]),
                            0);
        }
        sim_close(sim);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_the_same_ground_with_its_first_row_north),
        cmocka_unit_test(cells_take_their_materials_and_holes_from_maps_of_any_size),
        cmocka_unit_test(a_material_map_of_16_bits_counts_in_ones_or_as_an_editor_widened_it),
        cmocka_unit_test(damage_is_refused_with_its_place),
        cmocka_unit_test(real_maps_have_their_listed_sums_and_corners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

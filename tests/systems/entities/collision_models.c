/* Props that collide by the convex pieces of a .phy, from a folder or from a map's own pack. */
#include <stdlib.h>

#include "maps.h"

typedef struct bytes {
    uint8_t at[4096];
    uint32_t size;
} bytes;

static void put(bytes *file, const void *more, size_t size)
{
    assert_true(file->size + size <= sizeof file->at);
    memcpy(file->at + file->size, more, size);
    file->size += (uint32_t)size;
}

#define PUT(file, type, ...) put((file), (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

enum {
    LEDGE_BYTES = 16 + 3 * 16 + 8 * 16
};

/* The reader wraps the corners that triangles name, so three triangles do for eight. */
static void put_box(bytes *file, tn_bounds box)
{
    PUT(file, uint32_t, 16 + 3 * 16, 0, 0, 3, 0, 0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 0);
    for (int i = 0; i < 8; i++) {
        const tn_vec3 corner =
            tn_scale(tn_vec(i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                            i & 4 ? box.max.z : box.min.z),
                     0.0254f);
        PUT(file, float, corner.x, -corner.z, corner.y, 0);
    }
}

/* An L of 12 kg: a slab 64 by 32 and 8 thick, with a post up to 48 on its +x end. */
static bytes bench(void)
{
    static const char text[] = "solid {\n\"index\" \"0\"\n\"mass\" \"12.000000\"\n}\n";
    bytes file = {.size = 0};
    PUT(&file, uint32_t, 16, 0, 1, 0, 28 + 48 + 2 * LEDGE_BYTES + 3 * 28);
    put(&file, "VPHY", 4);
    PUT(&file, uint32_t, 0x100, [5] = 0);
    PUT(&file, uint32_t, [8] = 48 + 2 * LEDGE_BYTES, [11] = 0);
    put_box(&file, (tn_bounds){{-32, -16, 0}, {32, 16, 8}});
    put_box(&file, (tn_bounds){{24, -16, 8}, {32, 16, 48}});
    PUT(&file, int32_t, 56, [6] = 0);
    PUT(&file, int32_t, 0, -28 - 2 * LEDGE_BYTES, [6] = 0);
    PUT(&file, int32_t, 0, -56 - LEDGE_BYTES, [6] = 0);
    put(&file, text, sizeof text);
    return file;
}

static float height_at(const stage *on, float x, float y)
{
    return tn_raycast(on->queries, tn_vec(x, y, 150), tn_vec(0, 0, -1), 999, TN_ID_NONE).point.z;
}

static stage play_with(const bytes *model, const char *class_name, const char *keys)
{
    scratch_bytes("game/models/bench.phy", model->at, model->size);
    return play(
        "source",
        level_with(point(class_name, text_of("targetname=bench;model=Models/Bench.mdl;%s", keys)),
                   NULL),
        "models = game\n");
}

static void a_physics_prop_has_its_pieces_and_their_mass(void **state)
{
    const bytes model = bench();
    stage on = play_with(&model, "prop_physics", "origin=0 0 20;angles=0 90 0");
    stage_run(&on, 2 * RATE);
    assert_near(height_at(&on, 0, -20), 8, 0.25);
    assert_near(height_at(&on, 0, 28), 48, 0.25);
    assert_near(tn_body_definition(on.bodies, stage_id(&on, "bench")).mass, 12, 0);
    assert_int_equal(on.sim->log.warning_count, 0);
    stage_close(&on);
}

static void scenery_is_solid_by_its_pieces_by_a_box_or_not_at_all(void **state)
{
    static const struct {
        const char *class_name, *keys;
        float height;
    } props[] = {{"prop_static", "solid=6", 8},  {"prop_static", "solid=2", 48},
                 {"prop_static", "solid=0", 0},  {"prop_static", "uniformscale=2", 16},
                 {"prop_dynamic", "solid=6", 8}, {"prop_dynamic", "spawnflags=256", 0}};
    const bytes model = bench();
    for (uint32_t i = 0; i < TN_COUNT(props); i++) {
        stage on = play_with(&model, props[i].class_name, props[i].keys);
        assert_near(height_at(&on, -20, 0), props[i].height, 0.01);
        stage_close(&on);
    }
}

static void a_jointed_model_is_not_solid_where_its_first_bone_would_put_it(void **state)
{
    const bytes one = bench();
    const uint32_t solid_size = 4 + 28 + 48 + 2 * LEDGE_BYTES + 3 * 28;
    bytes two = {.size = 0};
    PUT(&two, uint32_t, 16, 0, 2, 0);
    put(&two, one.at + 16, solid_size);
    put(&two, one.at + 16, one.size - 16);
    stage on = play_with(&two, "prop_dynamic", "solid=6");
    assert_near(height_at(&on, -20, 0), 0, 0.01);
    assert_contains(on.sim->log.warnings, "an animation places the solids of \"Models/Bench.mdl\"");
    stage_close(&on);
    on = play_with(&two, "prop_static", "solid=6");
    assert_near(height_at(&on, -20, 0), 8, 0.01);
    stage_close(&on);
}

static void a_damaged_collision_model_is_named_and_never_read_out_of_bounds(void **state)
{
    bytes model = bench();
    model.size = 200;
    stage on = play_with(&model, "prop_physics", "a=b");
    assert_contains(on.sim->log.warnings, "bench.phy: it is cut short or damaged");
    stage_close(&on);
    static const int32_t words[] = {-28, INT32_MAX, 0x7fc00000};
    for (uint32_t at = 0; at + 4 <= bench().size; at += 4) {
        model = bench();
        memcpy(model.at + at, &words[at / 4 % TN_COUNT(words)], 4);
        on = play_with(&model, "prop_static", "a=b");
        assert_between(height_at(&on, -20, 0), 0, 150);
        stage_close(&on);
    }
}

static uint32_t checksum_of(const bytes *file)
{
    uint32_t sum = ~0u;
    for (uint32_t bit = 0; bit < 8 * file->size; bit++) {
        sum = (sum >> 1) ^ ((sum ^ (uint32_t)file->at[bit / 8] >> bit % 8) & 1 ? 0xedb88320u : 0);
    }
    return ~sum;
}

/* A zip archive of one stored file. */
static bytes pack_of(const char *name, const bytes *file)
{
    const uint16_t length = (uint16_t)strlen(name);
    bytes zip = {.size = 0};
    PUT(&zip, uint16_t, 0x4b50, 0x0403, 10, [6] = 0);
    PUT(&zip, uint32_t, checksum_of(file), file->size, file->size, length);
    put(&zip, name, length);
    put(&zip, file->at, file->size);
    const uint32_t directory = zip.size;
    PUT(&zip, uint16_t, 0x4b50, 0x0201, 10, 10, [7] = 0);
    PUT(&zip, uint32_t, checksum_of(file), file->size, file->size, length);
    PUT(&zip, uint16_t, [6] = 0);
    put(&zip, name, length);
    PUT(&zip, uint32_t, 0x06054b50, 0, 0x10001, zip.size - directory, directory);
    PUT(&zip, uint16_t, 0);
    return zip;
}

/* A real room with a pack, and one static prop that faces -x from 0 0 10. */
static const char *room_with(const bytes *pack)
{
    size_t size = 0;
    const char *room = file_contents(data_path("levels/tf2_lobby.bsp"), &size);
    const uint32_t end = (uint32_t)size;
    bytes props = {.size = 0};
    PUT(&props, uint32_t, 1, 0x73707270, 10 << 16, end + 20, 12 + 128 + 72, 1);
    put(&props, (char[128]){"models/bench.mdl"}, 128);
    PUT(&props, uint32_t, 0, 1);
    PUT(&props, float, 0, 0, 10, 0, 180, 0);
    PUT(&props, uint8_t, [6] = 6, [47] = 0);
    uint8_t *whole = malloc(size + props.size + pack->size);
    memcpy(whole, room, size);
    memcpy(whole + size, props.at, props.size);
    memcpy(whole + size + props.size, pack->at, pack->size);
    memcpy(whole + 8 + (size_t)16 * 35, (uint32_t[]){end, props.size}, 8);
    memcpy(whole + 8 + (size_t)16 * 40, (uint32_t[]){end + props.size, pack->size}, 8);
    scratch_bytes("room.bsp", whole, size + props.size + pack->size);
    free(whole);
    return "room.bsp";
}

static uint64_t level_hash(const stage *on)
{
    const tn_world *world = on->queries->world(on->queries, 0);
    return world->geometry(world)->hash;
}

static void a_compiled_maps_static_prop_comes_from_the_folder_or_its_own_pack(void **state)
{
    const bytes model = bench(), pack = pack_of("Models/bench.phy", &model), none = {.size = 0};
    stage plain = play("auto", data_path("levels/tf2_lobby.bsp"), "");
    scratch_bytes("game/models/bench.phy", model.at, model.size);
    for (int packed = 0; packed < 2; packed++) {
        stage on = packed ? stage_open(IN_INCHES "world = brush\n[brush]\nfile = %s\n", RATE,
                                       room_with(&pack))
                          : play("auto", room_with(&none), "models = game\n");
        if (!strstr(on.sim->log.warnings, "install libzip-dev")) {
            assert_near(height_at(&on, 20, 0), 18, 0.01);
            assert_near(height_at(&on, -28, 0), 58, 0.01);
        }
        assert_true(level_hash(&on) == level_hash(&plain));
        stage_close(&on);
    }
    stage_close(&plain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_physics_prop_has_its_pieces_and_their_mass),
        cmocka_unit_test(scenery_is_solid_by_its_pieces_by_a_box_or_not_at_all),
        cmocka_unit_test(a_jointed_model_is_not_solid_where_its_first_bone_would_put_it),
        cmocka_unit_test(a_damaged_collision_model_is_named_and_never_read_out_of_bounds),
        cmocka_unit_test(a_compiled_maps_static_prop_comes_from_the_folder_or_its_own_pack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

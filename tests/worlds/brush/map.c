#include "loading.h"

#define WORLD "{\n\"classname\" \"worldspawn\"\n"
#define QUAKE3 "// Game: Quake 3\n"
#define PLAIN " 0 0 0 1 1"
#define BOTH_CLIPS (TN_CONTENTS_PLAYER_CLIP | TN_CONTENTS_MONSTER_CLIP)

static const tn_bounds cube = {{0, 0, 0}, {64, 64, 64}};

static void every_dialect_of_side_gives_the_same_brush(void **state)
{
    const char *const endings[] = {
        "{fence 0 0 0 1 1",
        "\"{fence\" 0 0 0 nan 1",
        "{fence [ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1",
        "{fence [1 0 0 0] [0 -1 0 0] 0 1 1 0 0 0",
        "{fence 0 0 0 0.5 0.5 134217728 0 0 // detail",
        "( ( 0.5 0 0 ) ( 0 0.5 0 ) ) {fence 0 0 0",
    };
    for (uint32_t i = 0; i < TN_COUNT(endings); i++) {
        const char *sides = box_sides(cube, endings[i], endings[i]);
        const loaded map = endings[i][0] == '('
                               ? load_text(WORLD "{\nbrushDef\n{\n%s}\n}\n}", sides)
                               : load_text(WORLD "{\n%s}\n}", sides);
        assert_int_equal(map.geometry->groups[0].piece_count, 1);
        assert_vec_near(map.geometry->groups[0].bounds.min, cube.min, 0);
        assert_vec_near(map.geometry->groups[0].bounds.max, cube.max, 0);
        assert_string_equal(shoot(map, tn_vec(9, 9, 99), tn_vec(9, 9, 0)).material, "{fence");
        unload(map);
    }
}

static void textures_and_flags_mean_what_their_game_means(void **state)
{
    const struct {
        const char *header, *first, *rest;
        uint32_t contents;
    } cases[] = {
        {"", "sky1" PLAIN, NULL, TN_CONTENTS_SOLID},
        {"", "*04water1" PLAIN, NULL, TN_CONTENTS_WATER},
        {"", "*teleport" PLAIN, NULL, TN_CONTENTS_WATER},
        {"", "*SLIME0" PLAIN, NULL, TN_CONTENTS_SLIME},
        {"", "*lava1" PLAIN, "skip" PLAIN, TN_CONTENTS_LAVA},
        {"", "water" PLAIN, NULL, TN_CONTENTS_SOLID},
        {"", "CLIP" PLAIN, NULL, BOTH_CLIPS},
        {"", "clipboard" PLAIN, NULL, TN_CONTENTS_SOLID},
        {"", "skip" PLAIN, NULL, TN_CONTENTS_SOLID},
        {"", "hint" PLAIN, "skip" PLAIN, 0},
        {"", "trigger" PLAIN, NULL, TN_CONTENTS_SOLID},
        {"", "ladder" PLAIN, NULL, TN_CONTENTS_LADDER},
        {"", "e1u1/clip" PLAIN, NULL, BOTH_CLIPS},
        {"", "e1u1/skip" PLAIN, NULL, 0},
        {"", "e1u1/blue" PLAIN " 32 40 0", "e1u1/rock" PLAIN, TN_CONTENTS_WATER},
        {"", "e1u1/light" PLAIN " 64 0 0", NULL, 0},
        {"", "e1u1/glass" PLAIN " 2 16 0", NULL, TN_CONTENTS_SOLID},
        {"", "e1u1/rungs" PLAIN " 536870912 0 0", NULL, TN_CONTENTS_SOLID | TN_CONTENTS_LADDER},
        {QUAKE3, "base/glass" PLAIN " 536870912 0 0", NULL, TN_CONTENTS_SOLID},
        {"", "common/clip" PLAIN, NULL, TN_CONTENTS_PLAYER_CLIP},
        {"", "common/botclip" PLAIN, NULL, 0},
        {"", "common/caulk" PLAIN, NULL, TN_CONTENTS_SOLID},
        {"", "liquids/clear_calm1" PLAIN, "common/nodraw" PLAIN, TN_CONTENTS_WATER},
        {"", "liquids/lavahell" PLAIN, "common/caulk" PLAIN, TN_CONTENTS_LAVA},
        {"", "sfx/flare" PLAIN, "common/nodrawnonsolid" PLAIN, 0},
        {QUAKE3, "ctf/ctfwater" PLAIN, NULL, TN_CONTENTS_WATER},
        {QUAKE3, "base/waterpipe" PLAIN, NULL, TN_CONTENTS_SOLID},
        {QUAKE3, "base/wall_slime" PLAIN, "base/wall" PLAIN, TN_CONTENTS_SOLID},
    };
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        const char *rest = cases[i].rest ? cases[i].rest : cases[i].first;
        const loaded map = load_text("%s" WORLD "{\n%s}\n}", cases[i].header,
                                     box_sides(cube, cases[i].first, rest));
        if (contents_at(map, 32, 32, 32) != cases[i].contents) {
            fail_msg("%s gives %#x", cases[i].first, contents_at(map, 32, 32, 32));
        }
        unload(map);
    }
}

static void a_class_decides_where_its_brushes_go_even_when_it_comes_last(void **state)
{
    const struct {
        const char *name;
        uint32_t in_level, in_group;
    } cases[] = {
        {"func_group", TN_CONTENTS_SOLID, 0},
        {"func_detail", TN_CONTENTS_SOLID, 0},
        {"func_detail_wall", TN_CONTENTS_SOLID, 0},
        {"func_detail_illusionary", 0, 0},
        {"func_illusionary", 0, 0},
        {"func_ladder", TN_CONTENTS_LADDER, 0},
        {"func_door", 0, TN_CONTENTS_SOLID},
        {"trigger_push", 0, TN_CONTENTS_TRIGGER},
    };
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        const loaded map =
            load_text(WORLD "}\n{\n%s\"classname\" \"%s\"\n}", cube_at(0, "wood"), cases[i].name);
        assert_int_equal(contents_at(map, 32, 32, 32), cases[i].in_level);
        assert_int_equal(map.geometry->entities[1].group, cases[i].in_group != 0);
        if (cases[i].in_group) {
            assert_int_equal(map.geometry->groups[1].pieces[0].contents, cases[i].in_group);
        }
        unload(map);
    }
}

static void an_origin_brush_becomes_the_origin_field(void **state)
{
    const loaded map =
        load_text(WORLD "}\n{\n\"classname\" \"func_rotating\"\n\"origin\" \"1 1 1\"\n%s%s}",
                  cube_at(0, "wood"), cube_at(-100.5f, "origin"));
    assert_string_equal(tn_entity_value(&map.geometry->entities[1], "origin"),
                        "-68.500 32.000 32.000");
    assert_int_equal(map.geometry->groups[1].piece_count, 1);
    assert_vec_near(map.geometry->groups[1].bounds.min, cube.min, 0);
    unload(map);
}

static void spawn_points_are_at_the_feet_in_file_order(void **state)
{
    const loaded map = load_text(
        WORLD
        "}\n"
        "{ \"classname\" \"team_CTF_redspawn\" \"origin\" \"1 2 24\" \"angle\" \"90\" }\n"
        "{ \"classname\" \"info_player_intermission\" \"origin\" \"9 9 9\" }\n"
        "{ \"classname\" \"info_player_deathmatch\" \"origin\" \"0,5 0 0\" }\n"
        "{ \"classname\" \"info_player_start\" \"origin\" \"3 4 0\" \"angles\" \"5 45 0\" }\n");
    assert_int_equal(map.geometry->spawn_count, 2);
    assert_vec_near(map.geometry->spawns[0].position, tn_vec(1, 2, 0), 0);
    assert_near(map.geometry->spawns[0].yaw, 90, 0);
    assert_vec_near(map.geometry->spawns[1].position, tn_vec(3, 4, -24), 0);
    assert_near(map.geometry->spawns[1].yaw, 45, 0);
    assert_contains(map.log->warnings, "test.map:6: entity 3: \"origin\" is ignored");
    assert_contains(map.log->warnings, "decimal comma");
    unload(map);
}

static void a_broken_brush_is_skipped_with_its_place_and_the_rest_loads(void **state)
{
    const char *sides = box_sides((tn_bounds){{100, 0, 0}, {164, 64, 64}}, "a" PLAIN, "a" PLAIN);
    const char *const broken[] = {
        strchr(sides, '\n') + 1,
        box_sides((tn_bounds){{164, 0, 0}, {100, 64, 64}}, "a" PLAIN, "a" PLAIN),
        box_sides((tn_bounds){{100, 0, 0}, {100, 64, 64}}, "a" PLAIN, "a" PLAIN),
        text_of("( 0 0 0 ) ( 1 1 1 ) ( 2 2 2 ) a" PLAIN "%s", strchr(sides, '\n')),
        "",
    };
    for (uint32_t i = 0; i < TN_COUNT(broken); i++) {
        const loaded map = load_text(WORLD "}\n{\n\"classname\" \"func_group\"\n%s{\n%s}\n%s}",
                                     cube_at(0, "a"), broken[i], cube_at(200, "a"));
        assert_contains(map.log->warnings, "test.map:14: entity 1, brush 1 is skipped: it ");
        assert_contains(map.geometry->summary, "skipped 1 brush: not a closed solid");
        assert_int_equal(contents_at(map, 32, 32, 32), TN_CONTENTS_SOLID);
        assert_int_equal(contents_at(map, 132, 32, 32), 0);
        assert_int_equal(contents_at(map, 232, 32, 32), TN_CONTENTS_SOLID);
        unload(map);
    }
}

static const char *door(const char *texture, const char *comment, const char *line_end)
{
    const char *first = text_of("%s" PLAIN, texture);
    const char *text =
        text_of(WORLD "}\n{\n\"classname\" \"func_door\"\n%s{\n%s}\n%s{\n%s}\n}\n", comment,
                box_sides(cube, first, "wood" PLAIN), comment,
                box_sides(tn_bounds_shift(cube, tn_vec(0, 64, 16)), first, "wood" PLAIN));
    const char *result = "";
    for (const char *line = text; *line; line = strchr(line, '\n') + 1) {
        result = text_of("%s%.*s%s", result, (int)strcspn(line, "\n"), line, line_end);
    }
    return result;
}

static void a_door_with_skip_sides_is_hit_like_a_plain_one(void **state)
{
    const loaded plain = load_text("%s", door("wood", "", "\n"));
    for (int variant = 0; variant < 6; variant++) {
        const char *const line_ends[] = {"\n", "\r\n", "\r"};
        const loaded map = load_text(
            "%s", door("skip", variant % 2 ? "// brush 0\n" : "", line_ends[variant / 2]));
        uint64_t seed = 1;
        int skip_hits = 0;
        for (int i = 0; i < 300; i++) {
            const float y = random_between(&seed, -40, 170);
            const float z = random_between(&seed, -40, 120);
            const tn_vec3 start = {i % 2 ? -50 : 120, y, z};
            tn_trace_request request =
                tn_trace_between(tn_hull_ray(), start, tn_vec(32, y, 40), TN_MASK_PLAYER);
            request.filter.group = 1;
            tn_trace_hit expected, hit;
            plain.world->trace(plain.world, &request, &expected);
            map.world->trace(map.world, &request, &hit);
            assert_near(hit.fraction, expected.fraction, 0);
            assert_vec_near(hit.normal, expected.normal, 0);
            skip_hits += strcmp(hit.material, "skip") == 0;
        }
        assert_above(skip_hits, 30);
        unload(map);
    }
    unload(plain);
}

static void bad_syntax_is_refused_with_line_and_cause(void **state)
{
    const char *const cases[][2] = {
        {"// nothing\n", "test.map: there is nothing in it"},
        {"\nhello", "test.map:2: no level begins with \"hello\""},
        {WORLD, "test.map:3: the text ends without the \"}\" that closes line 1"},
        {WORLD "\"key\" }", "test.map:3: expected a value in quotes, not \"}\""},
        {WORLD "\"key\" \"value\n}", "test.map:3: this quote is never closed"},
        {WORLD "}\n}", "test.map:4: expected \"{\", not \"}\""},
        {WORLD "{\n( 0 0,5 0 )", "test.map:4: expected a number, not \"0,5\"; write a point"},
        {WORLD "{\n( 0 1e300 0 )", "test.map:4: a coordinate is far outside"},
        {WORLD "{\n( 0 0 0 ) ( 1 0 0 ) a", "test.map:4: expected \"(\", not \"a\""},
        {WORLD "{\nterrainDef {", "test.map:4: expected a brush's sides"},
        {WORLD "{\npatchDef2 { a ( 4 3 0 0 0 )", "test.map:4: a patch has a wrong width"},
        {"Version 2\n{", "this is a Doom 3"},
    };
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        assert_contains(refusal_of_bytes(blob_of_text(cases[i][0])), cases[i][1]);
    }
    static uint8_t kcl[] = {0, 0, 0, 0x3c};
    assert_contains(refusal_of_bytes((blob){kcl, sizeof kcl}), "KCL; use the mesh world");
}

static void a_pool_with_caulked_sides_is_water_and_fog_is_nothing(void **state)
{
    static const struct {
        const char *top, *rest;
        uint32_t contents;
    } brushes[] = {{"liquids/clear_calm1", "common/watercaulk", TN_CONTENTS_WATER},
                   {"sfx/anything", "common/lavacaulk", TN_CONTENTS_LAVA},
                   {"sfx/hellfog", "common/nodraw", 0},
                   {"sfx/hellfog", "base_wall/brick", TN_CONTENTS_SOLID}};
    for (uint32_t i = 0; i < TN_COUNT(brushes); i++) {
        const loaded map = load_text("// Game: Quake 3\n{\n{\n%s}\n}\n",
                                     box_sides((tn_bounds){{0, 0, 0}, {64, 64, 64}},
                                               text_of("%s 0 0 0 1 1", brushes[i].top),
                                               text_of("%s 0 0 0 1 1", brushes[i].rest)));
        assert_int_equal(contents_at(map, 32, 32, 32), brushes[i].contents);
        unload(map);
    }
}

static void a_layer_that_is_left_out_of_export_is_absent_with_all_in_it(void **state)
{
    for (int omits_default = 0; omits_default < 2; omits_default++) {
        const loaded map =
            load_text("{ \"classname\" \"worldspawn\" \"_tb_layer_omit_from_export\" \"%d\"\n%s}\n"
                      "{ \"classname\" \"func_group\" \"_tb_type\" \"_tb_layer\" \"_tb_id\" \"7\"\n"
                      "\"_tb_layer_omit_from_export\" \"%d\"\n%s}\n"
                      "{ \"classname\" \"func_group\" \"_tb_id\" \"2\" \"_tb_layer\" \"7\"\n%s}\n"
                      "{ \"classname\" \"func_detail\" \"_tb_group\" \"2\"\n%s}\n"
                      "{ \"classname\" \"info_player_start\"\n}\n",
                      omits_default, cube_at(0, "a"), !omits_default, cube_at(100, "a"),
                      cube_at(200, "a"), cube_at(300, "a"));
        assert_int_equal(map.geometry->groups[0].piece_count, omits_default ? 3 : 1);
        assert_int_equal(map.geometry->spawn_count, !omits_default);
        assert_contains(map.geometry->summary, "left out of export");
        unload(map);
    }
}

static void a_value_may_run_over_lines_with_escaped_quotes(void **state)
{
    static const char *const values[] = {"a\n\\\"b\\\"\nc", "a \\\"b\\\"\n", "5\\\"\nlong",
                                         "c:\\maps\\"};
    for (uint32_t i = 0; i < TN_COUNT(values); i++) {
        const loaded map =
            load_text("{\n\"note\" \"%s\"\n\"next\" \"1\"\n%s}\n", values[i], cube_at(0, "a"));
        assert_string_equal(tn_entity_value(&map.geometry->entities[0], "note"), values[i]);
        assert_string_equal(tn_entity_value(&map.geometry->entities[0], "next"), "1");
        unload(map);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pool_with_caulked_sides_is_water_and_fog_is_nothing),
        cmocka_unit_test(a_layer_that_is_left_out_of_export_is_absent_with_all_in_it),
        cmocka_unit_test(a_value_may_run_over_lines_with_escaped_quotes),
        cmocka_unit_test(every_dialect_of_side_gives_the_same_brush),
        cmocka_unit_test(textures_and_flags_mean_what_their_game_means),
        cmocka_unit_test(a_class_decides_where_its_brushes_go_even_when_it_comes_last),
        cmocka_unit_test(an_origin_brush_becomes_the_origin_field),
        cmocka_unit_test(spawn_points_are_at_the_feet_in_file_order),
        cmocka_unit_test(a_broken_brush_is_skipped_with_its_place_and_the_rest_loads),
        cmocka_unit_test(a_door_with_skip_sides_is_hit_like_a_plain_one),
        cmocka_unit_test(bad_syntax_is_refused_with_line_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

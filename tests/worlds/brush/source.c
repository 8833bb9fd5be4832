/* Hammer's VMF, and the variants of Source's compiled maps. */
#include <stdlib.h>

#include "loading.h"
#include "writers.h"

#ifdef HAS_LZMA
#include <lzma.h>
#endif

#define WORLD "world\n{\n\"classname\" \"worldspawn\"\n"
#define ENTRY(index) (8 + 16 * (index))

/* A cube from the origin to 64, with `on_top` in the block of its top side. */
static const char *solid(const char *material, const char *on_top)
{
    const char *text = "solid\n{\n\"id\" \"42\"\n";
    for (int side = 0; side < 6; side++) {
        text = text_of("%sside { \"plane\" \"%s\" \"material\" \"%s\" %s }\n", text,
                       box_side_points((tn_bounds){{0, 0, 0}, {64, 64, 64}}, side).text, material,
                       side == 5 ? on_top : "");
    }
    return text_of("%s}\n", text);
}

static void materials_mean_what_source_means(void **state)
{
    const struct {
        const char *material;
        uint32_t contents;
    } cases[] = {
        {"TOOLS/TOOLSNODRAW", TN_CONTENTS_SOLID},
        {"TOOLS/TOOLSPLAYERCLIP", TN_CONTENTS_PLAYER_CLIP},
        {"tools/toolsclip_wood", TN_CONTENTS_PLAYER_CLIP | TN_CONTENTS_MONSTER_CLIP},
        {"TOOLS\\TOOLSINVISIBLELADDER", TN_CONTENTS_SOLID | TN_CONTENTS_LADDER},
        {"TOOLS/TOOLSSKIP", 0},
        {"TOOLS/TOOLSBLOCKLIGHT", 0},
        {"NATURE/WATER_CANALS03", TN_CONTENTS_WATER},
    };
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        const loaded map = load_text(WORLD "%s}", solid(cases[i].material, ""));
        assert_int_equal(contents_at(map, 32, 32, 32), cases[i].contents);
        unload(map);
    }
}

static void outputs_become_fields_and_hidden_objects_are_left_out(void **state)
{
    const loaded map = load_text(
        WORLD "hidden { %s } }\nhidden { entity { \"classname\" \"light\" } }\n"
              "entity { \"classname\" \"func_button\" \"origin\" \"32 32 32\" %s\n"
              "connections { \"OnPressed\" \"a,Open,,0,-1\" \"OnPressed\" \"b,Open,,1,-1\" }\n"
              "editor { \"color\" \"0 0 0\" } }",
        solid("a", ""), solid("a", ""));
    const tn_entity *button = &map.geometry->entities[1];
    assert_int_equal(map.geometry->groups[0].piece_count, 0);
    assert_int_equal(button->field_count, 4);
    assert_string_equal(button->fields[3].key, "OnPressed");
    assert_string_equal(button->fields[3].value, "b,Open,,1,-1");
    assert_vec_near(map.geometry->groups[button->group].bounds.max, tn_vec(64, 64, 64), 0);
    assert_contains(map.geometry->summary, "skipped 2 objects: hidden");
    unload(map);
}

static void the_class_makes_a_trigger_and_not_the_texture(void **state)
{
    static const char *const classes[] = {"func_button", "func_brush", "trigger_once",
                                          "func_of_a_mod"};
    for (uint32_t i = 0; i < TN_COUNT(classes); i++) {
        const loaded map = load_text(WORLD "}\nentity { \"classname\" \"%s\" %s }", classes[i],
                                     solid("tools/toolstrigger", ""));
        assert_int_equal(map.geometry->groups[1].pieces[0].contents,
                         i < 2 ? TN_CONTENTS_SOLID : TN_CONTENTS_TRIGGER);
        unload(map);
    }
}

static const char *instance_of(const char *file, const char *fields)
{
    return text_of("entity { \"classname\" \"func_instance\" \"file\" \"%s\" %s }\n", file, fields);
}

static void an_instance_is_placed_turned_named_and_given_its_variables(void **state)
{
    scratch_text(
        "maps/parts/inner.vmf",
        WORLD "%s}\n"
              "entity { \"classname\" \"func_door\" \"targetname\" \"door\" \"movedir\" \"0 0 0\"\n"
              "\"parentname\" \"@lift\" \"speed\" \"$Speed\" \"origin\" \"10 0 0\" %s\n"
              "connections { \"OnOpen\" \"lamp,Kill,,0,-1\" \"OnClose\" \"!self,Lock,,0,-1\" } }",
        solid("a", ""), solid("a", ""));
    scratch_text(
        "maps/parts/outer.vmf", WORLD "}\n%s",
        instance_of("inner",
                    "\"targetname\" \"b\" \"origin\" \"100 0 0\" \"replace01\" \"$speed $pace\""));
    const loaded map = load_path(scratch_text(
        "maps/own/map.vmf", WORLD "}\n%s",
        instance_of("Parts\\Outer.vmf", "\"targetname\" \"a\" \"origin\" \"0 0 500\" \"angles\" "
                                        "\"0 90 0\" \"replace01\" \"$pace 7\"")));
    const tn_entity *door = &map.geometry->entities[3];
    assert_int_equal(map.log->warning_count, 0);
    assert_string_equal(tn_entity_value(door, "targetname"), "a-b-door");
    assert_string_equal(tn_entity_value(door, "parentname"), "@lift");
    assert_string_equal(tn_entity_value(door, "speed"), "7");
    assert_string_equal(tn_entity_value(door, "OnOpen"), "a-b-lamp,Kill,,0,-1");
    assert_string_equal(tn_entity_value(door, "OnClose"), "!self,Lock,,0,-1");
    assert_string_equal(tn_entity_value(door, "origin"), "0.000 110.000 500.000");
    assert_string_equal(tn_entity_value(door, "movedir"), "0.000 90.000 0.000");
    for (uint32_t group = 0; group < 2; group++) {
        assert_vec_near(map.geometry->groups[group].bounds.min, tn_vec(-64, 100, 500), 1e-4);
        assert_vec_near(map.geometry->groups[group].bounds.max, tn_vec(0, 164, 564), 1e-4);
    }
    unload(map);
}

static void an_instance_that_is_missing_outside_or_in_itself_is_warned_about(void **state)
{
    const char *secret = scratch_text("secret.vmf", WORLD "%s}", solid("a", ""));
    const char *const cases[][2] = {{"gone.vmf", "maps/gone.vmf"},
                                    {"../secret.vmf", "leads out of the map's folder"},
                                    {"a/../../secret", "leads out of the map's folder"},
                                    {secret, "leads out of the map's folder"},
                                    {"map.vmf", "it contains itself"}};
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        const loaded map =
            load_path(scratch_text("maps/map.vmf", WORLD "}\n%s", instance_of(cases[i][0], "")));
        assert_contains(map.log->warnings, "map.vmf:5: entity ");
        assert_contains(map.log->warnings, cases[i][1]);
        assert_int_equal(map.geometry->groups[0].piece_count, 0);
        unload(map);
    }
}

/* Clockwise from above, the corner after (64, 0) is (0, 0): so rows advance along -x. */
static void a_displacement_replaces_its_solid_and_adds_up_its_moves(void **state)
{
    const char *lifted =
        "dispinfo { \"power\" \"2\" \"startposition\" \"[64 0 64]\" \"elevation\" \"2\"\n"
        "normals { \"row1\" \"0 0 1 0 0 1 0 0 1 0 0 1 0 0 1\" }\n"
        "distances { \"row1\" \"0 0 0 10 0\" }\n"
        "offsets { \"row1\" \"0 0 0 0 0 0 0 0 0 0 0 5 0 0 0\" } }";
    const loaded map = load_text(WORLD "%s}", solid("grass", lifted));
    const tn_trace_hit peak = shoot(map, tn_vec(48, 48, 200), tn_vec(48, 48, 0));
    assert_near(peak.position.z, 64 + 2 + 10 + 5, 0.1);
    assert_string_equal(peak.material, "grass");
    assert_near(shoot(map, tn_vec(16, 16, 200), tn_vec(16, 16, 0)).position.z, 66 + SKIN, 1e-3);
    assert_int_equal(contents_at(map, 32, 32, 32), 0);
    unload(map);

    const loaded passable =
        load_text(WORLD "%s}", solid("fog", "dispinfo { \"power\" \"2\" \"flags\" \"14\" }"));
    assert_near(shoot(passable, tn_vec(16, 16, 200), tn_vec(16, 16, 0)).fraction, 1, 0);
    unload(passable);
}

static void a_bad_vmf_is_refused_with_line_and_cause(void **state)
{
    const char *const cases[][2] = {
        {"versioninfo { }", "test.map: it has no \"world\" block"},
        {WORLD "a { b { c {", "test.map:4: the text ends without"},
        {WORLD "solid { side { } } }", "test.map:4: this side has no \"plane\""},
        {WORLD "solid { side { \"plane\" \"(0 0 0)\" } } }",
         "test.map:4: \"plane\" needs 9 numbers"},
        {text_of(WORLD "%s}", solid("a", "dispinfo { \"power\" \"9\" }")),
         "test.map:12: \"power\" must be from 1 to 4"},
        {text_of(WORLD "%s}",
                 solid("a", "dispinfo { \"power\" \"2\" normals { \"row17\" \"\" } }")),
         "expected row0 to row16"},
        {text_of(WORLD "%s}",
                 solid("a", "dispinfo { \"power\" \"2\" distances { \"row0\" \"1\" } }")),
         "\"row0\" needs 5 numbers"},
    };
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        assert_contains(refusal_of_bytes(blob_of_text(cases[i][0])), cases[i][1]);
    }
}

/* Frees `file`, and returns a copy in which a lump has other contents, at the end. */
static blob replace_lump(blob file, uint32_t index, const void *contents, uint32_t size)
{
    uint8_t *bytes = realloc((void *)file.bytes, file.size + size);
    const uint32_t entry[] = {(uint32_t)file.size, size};
    memcpy(bytes + file.size, contents, size);
    memcpy(bytes + ENTRY(index), entry, sizeof entry);
    return (blob){bytes, file.size + size};
}

static blob lump_of(blob file, uint32_t index)
{
    return (blob){file.bytes + word_at(file, ENTRY(index)), word_at(file, ENTRY(index) + 4)};
}

static void assert_same_level(blob variant, blob original)
{
    const loaded a = load_bytes(variant);
    const loaded b = load_bytes(original);
    assert_true(a.geometry->hash == b.geometry->hash);
    assert_string_equal(a.geometry->summary, b.geometry->summary);
    unload(a);
    unload(b);
}

static void version_19_has_longer_leaves(void **state)
{
    const blob original = blob_of_file(data_path("levels/tf2_test2.bsp"));
    const blob leaves = lump_of(original, 10);
    const size_t count = leaves.size / 32;
    uint8_t *longer = calloc(count, 56);
    for (size_t i = 0; i < count; i++) {
        memcpy(longer + 56 * i, leaves.bytes + 32 * i, 30);
    }
    const blob changed =
        replace_lump(with_word(original, 4, 19), 10, longer, (uint32_t)(56 * count));
    const blob old = with_word(changed, ENTRY(10) + 8, 0);
    assert_same_level(old, original);
    free(longer);
    free_blob(changed);
    free_blob(old);
}

#ifdef HAS_LZMA
/* Valve's header is "LZMA" and two sizes, before the five bytes that begin a .lzma file. */
static blob compress_lump(blob file, uint32_t index)
{
    const blob plain = lump_of(file, index);
    const size_t room = 2 * plain.size + 256;
    uint8_t *packed = malloc(room);
    lzma_options_lzma options;
    lzma_lzma_preset(&options, 0);
    lzma_stream stream = LZMA_STREAM_INIT;
    assert_int_equal(lzma_alone_encoder(&stream, &options), LZMA_OK);
    stream.next_in = plain.bytes;
    stream.avail_in = plain.size;
    stream.next_out = packed + 4;
    stream.avail_out = room - 4;
    assert_int_equal(lzma_code(&stream, LZMA_FINISH), LZMA_STREAM_END);
    const uint32_t sizes[] = {(uint32_t)plain.size, (uint32_t)stream.total_out - 13};
    lzma_end(&stream);
    memcpy(packed + 12, packed + 4, 5);
    memcpy(packed + 4, sizes, sizeof sizes);
    memcpy(packed, (char[]){'L', 'Z', 'M', 'A'}, 4);
    file = replace_lump(file, index, packed, sizes[1] + 17);
    free(packed);
    return file;
}

static void compressed_lumps_give_the_same_level(void **state)
{
    const blob original = blob_of_file(data_path("levels/tf2_test2.bsp"));
    blob file = with_word(original, 4, 20);
    for (uint32_t index = 0; index < 64; index++) {
        file = lump_of(file, index).size ? compress_lump(file, index) : file;
    }
    assert_same_level(file, original);

    const uint32_t planes = word_at(file, ENTRY(1));
    const blob cut = with_word(file, planes + 8, 20);
    const blob huge = with_word(file, planes + 4, 0x7ffffff0);
    assert_contains(refusal_of_bytes(cut), "the plane lump's LZMA data is damaged");
    assert_contains(refusal_of_bytes(huge), "of LZMA that give 2147483632");
    free_blob(cut);
    free_blob(huge);
    free_blob(file);
}
#else
static void compressed_lumps_name_the_missing_package(void **state)
{
    const blob original = blob_of_file(data_path("levels/tf2_lobby.bsp"));
    const blob file = replace_lump(with_word(original, 4, 20), 1, "LZMA\1\0\0\0\1\0\0\0abcdef", 18);
    assert_contains(refusal_of_bytes(file), "install liblzma-dev");
    free_blob(file);
}
#endif

static void a_model_is_listed_where_its_entity_stands(void **state)
{
    const blob original = blob_of_file(data_path("levels/tf2_test2.bsp"));
    const loaded compiled = load_bytes(original);
    const loaded source = load_path(data_path("levels/tf2_test2.vmf"));
    assert_int_equal(compiled.geometry->group_count, 2);
    assert_int_equal(source.geometry->group_count, 2);
    const tn_group *group = &compiled.geometry->groups[1];
    assert_int_equal(group->pieces[0].contents, TN_CONTENTS_TRIGGER);
    assert_vec_near(group->bounds.min, source.geometry->groups[1].bounds.min, 0.01);
    assert_vec_near(group->bounds.max, source.geometry->groups[1].bounds.max, 0.01);
    unload(compiled);
    unload(source);
}

static void a_tree_with_a_loop_is_refused(void **state)
{
    const blob original = blob_of_file(data_path("levels/tf2_lobby.bsp"));
    const blob file = with_word(original, word_at(original, ENTRY(5)) + 4, 0);
    assert_contains(refusal_of_bytes(file), "node 0 leads back to node 0");
    free_blob(file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(materials_mean_what_source_means),
        cmocka_unit_test(outputs_become_fields_and_hidden_objects_are_left_out),
        cmocka_unit_test(the_class_makes_a_trigger_and_not_the_texture),
        cmocka_unit_test(an_instance_is_placed_turned_named_and_given_its_variables),
        cmocka_unit_test(an_instance_that_is_missing_outside_or_in_itself_is_warned_about),
        cmocka_unit_test(a_displacement_replaces_its_solid_and_adds_up_its_moves),
        cmocka_unit_test(a_bad_vmf_is_refused_with_line_and_cause),
        cmocka_unit_test(version_19_has_longer_leaves),
#ifdef HAS_LZMA
        cmocka_unit_test(compressed_lumps_give_the_same_level),
#else
        cmocka_unit_test(compressed_lumps_name_the_missing_package),
#endif
        cmocka_unit_test(a_model_is_listed_where_its_entity_stands),
        cmocka_unit_test(a_tree_with_a_loop_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

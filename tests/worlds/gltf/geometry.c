/* Plain geometry, Godot's suffixes, and damaged files. */
#include <sys/stat.h>
#include <unistd.h>

#include "writing.h"

static void assert_bounds(const stage *on, tn_vec3 least, tn_vec3 most)
{
    assert_vec_near(level_of(on)->groups->bounds.min, least, 1e-5);
    assert_vec_near(level_of(on)->groups->bounds.max, most, 1e-5);
}

static void nodes_are_placed_with_y_up_and_a_mirror_keeps_the_outside_out(void **state)
{
    stage on = open_gltf(TETRA "'scenes':[{'nodes':[0]}],'nodes':["
                               "{'translation':[10,2,3],'scale':[-2,1,1],'children':[1]},"
                               "{'mesh':0,'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,1,0,0,1]},{'mesh':0}]",
                         "");
    assert_int_equal(triangle_count(&on), 4);
    assert_bounds(&on, tn_vec(6, -4, 2), tn_vec(8, -3, 3));
    assert_vec_near(ray_down(&on, 7.8f, -3.1f).normal, tn_normalize(tn_vec(-1, -2, 2)), 1e-5);
    stage_close(&on);
}

static void instances_and_morph_weights_move_the_vertices(void **state)
{
    stage on = open_gltf(TETRA "'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':"
                               "{'attributes':{'TRANSLATION':0}}}}]",
                         "");
    assert_int_equal(triangle_count(&on), 16);
    assert_bounds(&on, tn_vec(0, -2, 0), tn_vec(2, 0, 2));
    stage_close(&on);

    on =
        open_gltf(TETRA_BUFFER
                  "'bufferViews':[" TETRA_VIEWS "],'accessors':[" TETRA_ACCESSORS "],"
                  "'meshes':[{'weights':[1],'primitives':[{'attributes':{'POSITION':0},'indices':1,"
                  "'targets':[{'POSITION':0}]}]}],'nodes':[{'mesh':0,'weights':[0.5]}]",
                  "");
    assert_bounds(&on, tn_vec(0, -1.5f, 0), tn_vec(1.5f, 0, 1.5f));
    stage_close(&on);
}

static void a_buffer_may_be_in_base64_or_have_an_escaped_name(void **state)
{
    write_gltf("'nodes':[]");
    size_t size = 0;
    const char *bytes = file_contents(scratch_path("level/tetra.bin"), &size);
    scratch_bytes("level/sub/a b.bin", bytes, size);
    static const char *const uris[] = {
        "./sub/a%20b.bin", "sub\\\\a b.bin",
        "data:application/"
        "octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAA"
        "AAAAAAAIA/AAIBAAEDAAMCAQID"};
    for (uint32_t i = 0; i < TN_COUNT(uris); i++) {
        stage on = open_gltf(text_of("'buffers':[{'uri':'%s','byteLength':60}]," TETRA_PARTS
                                     "'nodes':[{'mesh':0}]",
                                     uris[i]),
                             "");
        assert_bounds(&on, tn_vec(0, -1, 0), tn_vec(1, 0, 1));
        stage_close(&on);
    }
}

static void godots_suffixes_say_what_collides(void **state)
{
    static const struct {
        const char *name;
        uint32_t triangles, pieces, bodies;
    } cases[] = {
        {"Wall-col", 4, 0, 0},    {"Wall-COL.001", 4, 0, 0},     {"Wall_colonly 2", 4, 0, 0},
        {"a$convcol b", 0, 1, 0}, {"Rock-convcolonly", 0, 1, 0}, {"Crate-rigid", 0, 0, 1},
        {"Protocol", 8, 0, 0},    {"Guide-noimp", 4, 0, 0},      {"Paths-navmesh", 4, 0, 0}};
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        stage on = open_gltf(text_of(TETRA "'nodes':[{'name':'%s','mesh':0},"
                                           "{'mesh':0,'translation':[5,0,0]}]",
                                     cases[i].name),
                             "");
        assert_int_equal(triangle_count(&on), cases[i].triangles);
        assert_int_equal(level_of(&on)->groups->piece_count, cases[i].pieces);
        assert_int_equal(on.bodies->find(on.bodies, cases[i].name) != 0, cases[i].bodies);
        stage_close(&on);
    }
    stage on = open_gltf(TETRA "'nodes':[{'name':'a-rigid','mesh':0},{'mesh':0},"
                               "{'name':'Spawn','translation':[1,2,3]}]",
                         "colliders = both\n");
    assert_int_equal(triangle_count(&on), 4);
    assert_vec_near(level_of(&on)->spawns->position, tn_vec(1, -3, 2), 0);
    assert_near(level_of(&on)->spawns->yaw, -90, 1e-4);
    stage_close(&on);
}

static const char *refusal_of(const char *members)
{
    return sim_refusal(ON_GLTF, 60, write_gltf(members));
}

static void a_file_never_reaches_outside_its_folder(void **state)
{
    write_gltf("'nodes':[]");
    const char *outside = scratch_text("outside.bin", "%060d", 0);
    assert_int_equal(symlink(outside, scratch_path("level/link.bin")), 0);
    assert_int_equal(mkfifo(scratch_path("level/pipe.bin"), 0600), 0);
    const char *const cases[][2] = {{"../outside.bin", "outside the file's folder"},
                                    {"%2e%2e%2foutside.bin", "outside the file's folder"},
                                    {"..\\\\outside.bin", "outside the file's folder"},
                                    {outside, "outside the file's folder"},
                                    {"scheme://tetra.bin", "outside the file's folder"},
                                    {"link.bin", "a link that leads outside"},
                                    {"pipe.bin", "not a plain file"},
                                    {"gone.bin", "cannot read"}};
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        const char *message = refusal_of(
            text_of("'buffers':[{'uri':'%s','byteLength':60}]," TETRA_PARTS "'nodes':[{'mesh':0}]",
                    cases[i][0]));
        assert_contains(message, "test.gltf: buffers[0]: ");
        assert_contains(message, cases[i][1]);
    }
}

#define WITH_ACCESSORS(first, second)                                                              \
    TETRA_BUFFER "'bufferViews':[" TETRA_VIEWS "]," TETRA_MESH                                     \
                 "'nodes':[{'mesh':0}],'accessors':["                                              \
                 "{'componentType':5126,'type':'VEC3'," first                                      \
                 "},{'componentType':5121,'type':'SCALAR'," second "}]"

static void damage_is_refused_with_its_place(void **state)
{
    static const char *const cases[][2] = {
        {"\n'nodes':[,]", "test.gltf:2:10: it is not glTF's JSON"},
        {"'nodes':[{'name':'Wall','mesh':3}]",
         "nodes[0] \"Wall\": \"mesh\" names item 3 of \"meshes\", which has 0"},
        {"'nodes':[{'scale':[1,2]}]", "nodes[0]: \"scale\" must be 3 numbers"},
        {"'nodes':[{},{'children':[2]},{'children':[1]}]", "nodes[1]: its parents form a circle"},
        {"'nodes':[{'children':[2]},{'children':[2]},{}]", "nodes[2]: it is a child of both"},
        {"'extensionsRequired':['ACME_x']", "requires the extension ACME_x"},
        {TETRA "'nodes':[{'mesh':0,'scale':[1e30,1,1]}]",
         "nodes[0]: its vertex 2 is not finite, or too far"},
        {"'buffers':[{'uri':'tetra.bin','byteLength':64}]," TETRA_PARTS "'nodes':[{'mesh':0}]",
         "buffers[0]: its data is cut short: 60 bytes of 64"},
        {WITH_ACCESSORS("'bufferView':0,'count':5", "'count':3"),
         "accessors[0]: it ends at byte 60 of a view of 48"},
        {WITH_ACCESSORS("'count':3", "'bufferView':1,'count':12"),
         "meshes[0]: its index 5 names vertex 3, of only 3"},
        {WITH_ACCESSORS("'count':3", "'count':4000000000"),
         "over 8000000 triangles, which is the limit"}};
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        assert_contains(refusal_of(cases[i][0]), cases[i][1]);
    }
    static const uint32_t cut_short[] = {0x46546c67, 2, 28, 64, 0x4e4f534a, 0, 0};
    assert_contains(sim_refusal(ON_GLTF, 60, scratch_bytes("cut.glb", cut_short, sizeof cut_short)),
                    "cut.glb: the chunk at byte 12 runs past");
}

static void running_out_of_memory_leaks_nothing(void **state)
{
    sim_fail_each_allocation(
        0, 1, text_of(ON_GLTF, 60, source_path("tests/fuzz/inputs/gltf/seed-khronos.gltf")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_are_placed_with_y_up_and_a_mirror_keeps_the_outside_out),
        cmocka_unit_test(instances_and_morph_weights_move_the_vertices),
        cmocka_unit_test(a_buffer_may_be_in_base64_or_have_an_escaped_name),
        cmocka_unit_test(godots_suffixes_say_what_collides),
        cmocka_unit_test(a_file_never_reaches_outside_its_folder),
        cmocka_unit_test(damage_is_refused_with_its_place),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

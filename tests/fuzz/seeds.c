#include "seeds.h"

#include "support/sim.h"

#include <glob.h>
#include <stdlib.h>
#include <tenon/bodies.h>
#include <tenon/chunks.h>
#include <tenon/materials.h>
#include <tenon/netcode.h>
#include <unistd.h>

#include "worlds/brush/writers.h"
#include "worlds/mesh/writers.h"

#ifdef HAS_LIBZIP
#include <zip.h>
#endif

#define FIXTURES "tests/rollback/fixtures/1/"

static const char *quake3_bsp(void)
{
    const quake3_box boxes[] = {{{{-99, -99, -9}, {99, 99, 0}}, 1, 8},
                                {{{0, 0, 0}, {64, 64, 64}}, 32, 0},
                                {{{0, 0, 0}, {9, 9, 9}}, 1, 0}};
    const tn_vec3 patch[9] = {{0, 0, 0},  {9, 0, 40}, {20, 0, 0},  {0, 9, 0},  {9, 9, 40},
                              {20, 9, 0}, {0, 20, 0}, {9, 20, 40}, {20, 20, 0}};
    const char *entities = "{ \"classname\" \"worldspawn\" }\n"
                           "{ \"classname\" \"func_bobbing\" \"model\" \"*1\" \"height\" \"8\" }\n"
                           "{ \"classname\" \"info_player_start\" \"origin\" \"-30 2 25\" }";
    const blob file = write_quake3_bsp((quake3_level){entities, boxes, 3, 1, patch, 1});
    const char *path = scratch_bytes("seed.bsp", file.bytes, file.size);
    free_blob(file);
    return path;
}

/* Without its seal. */
static const char *delta(void)
{
    test_sim *sim = sim_open("[modules]\nmover = source\nsolver = rigid-prop\n[actor a]\n[body b]\n"
                             "position = 2 0 0.5\n[body c]\nkind = sensor\nsphere = 1\n"
                             "[joint j]\nkind = hinge\na = world\nb = b\nlimits = 0 9\n");
    const tn_bodies *bodies = sim_table(sim, TN_BODIES);
    const tn_materials *materials = sim_table(sim, TN_MATERIALS);
    const tn_surface surface = tn_surface_unset();
    assert_ok(
        bodies->ignore(bodies, bodies->find(bodies, "a"), bodies->find(bodies, "b"), 1, &error));
    assert_ok(materials->define(materials, "ice", &surface, &error));
    const tn_netcode *net = sim_table(sim, TN_NETCODE);
    saved bytes = {0};
    const tn_sink sink = saved_sink(&bytes, 0);
    assert_ok(net->capture(net, 0, NULL, &error));
    assert_ok(net->write_delta(net, 0, &sink, &error));
    const char *path = scratch_bytes("seed.delta", bytes.bytes, bytes.size - sizeof(uint32_t));
    saved_free(bytes);
    sim_close(sim);
    return path;
}

static const char *chunk(void)
{
    static const tn_vec3 points[] = {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {1, 1, 2}};
    static const uint32_t indices[] = {0, 1, 3, 1, 2, 3};
    static const uint16_t samples[] = {0, 9, 0, 4, 99, 2};
    static const uint8_t cells[] = {1, 0};
    const tn_world_chunk_parts parts = {
        sizeof parts,
        2,
        (tn_world_chunk_material[]){{.name = "ice"}, {.name = "road"}},
        &(tn_world_chunk_mesh){points, indices, cells, .vertex_count = 4, .triangle_count = 2},
        &(tn_world_chunk_hull){points, .point_count = 4},
        &(tn_world_chunk_height_field){samples, cells, 3, 2, .spacing = {2, 2, 0.01f}},
        .mesh_count = 1,
        .hull_count = 1,
        .field_count = 1};
    test_sim *sim = sim_open("[modules]\nsystems = chunks\n");
    const tn_chunks *chunks = sim_table(sim, TN_CHUNKS);
    const tn_world_chunk *made = NULL;
    assert_ok(chunks->prepare(chunks, &parts, &made, &error));
    const char *path = scratch_bytes("seed.chunk", made->bytes, made->byte_count);
    sim_close(sim);
    return path;
}

static const char *shared_object(void)
{
    return SEED_PLUGIN;
}

static const char *pack(void)
{
#ifdef HAS_LIBZIP
    const char *path = scratch_path("seed.pk3");
    zip_t *archive = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    zip_file_add(archive, "maps/seed.bsp", zip_source_file(archive, quake3_bsp(), 0, 0), 0);
    zip_file_add(archive, "readme.txt", zip_source_buffer(archive, "a seed", 6, 0), 0);
    assert_int_equal(zip_close(archive), 0);
    return path;
#else
    return NULL;
#endif
}

static const char *model(void)
{
    uint8_t header[408] = {'I', 'D', 'S', 'T', 48};
    memcpy(header + 104, &(tn_bounds){{-10, -20, 0}, {30, 20, 48}}, sizeof(tn_bounds));
    return scratch_bytes("seed.mdl", header, sizeof header);
}

static const char *kcl(void)
{
    return write_kcl("seed.kcl", source_path("tests/fuzz/inputs/obj/seed.obj"), 1, false);
}

static const char *vehicle(void)
{
    const bike_files files = the_bike();
    return scratch_bytes("seed.vehicle", &files, sizeof files);
}

/* Without its lighting and other lumps that have nothing to do with collision, so that more of the
 * mutations count. NULL without the test data. */
static const char *slim_source_bsp(const char *name)
{
    static const uint8_t lumps[] = {0,  1,  2,  3,  5,  6,  7,  10, 12,
                                    13, 14, 17, 18, 19, 26, 33, 43, 44};
    enum {
        HEADER_SIZE = 8 + 64 * 16 + 4
    };
    const char *folder = getenv("TENON_TEST_DATA");
    const char *path = text_of("%s/levels/%s", folder ? folder : "", name);
    if (access(path, R_OK) != 0) {
        return NULL;
    }
    size_t size = 0, used = HEADER_SIZE;
    const char *whole = file_contents(path, &size);
    uint8_t *slim = calloc(1, size);
    assert_non_null(slim);
    memcpy(slim, whole, 8);
    for (size_t i = 0; i < TN_COUNT(lumps); i++) {
        const size_t at = 8 + (size_t)16 * lumps[i];
        uint32_t entry[4];
        memcpy(entry, whole + at, sizeof entry);
        memcpy(slim + used, whole + entry[0], entry[1]);
        entry[0] = (uint32_t)used;
        memcpy(slim + at, entry, sizeof entry);
        used += entry[1];
    }
    path = scratch_bytes(name, slim, used);
    free(slim);
    return path;
}

static const char *source_lobby(void)
{
    return slim_source_bsp("tf2_lobby.bsp");
}

static const char *source_displacements(void)
{
    return slim_source_bsp("tf2_disp.bsp");
}

static const char *source_tools(void)
{
    return slim_source_bsp("csgo_tooltextures.bsp");
}

/* NULL without the test data. */
static const char *real_model(const char *name)
{
    const char *folder = getenv("TENON_TEST_DATA");
    const char *path = text_of("%s/models/%s", folder ? folder : "", name);
    return access(path, R_OK) == 0 ? path : NULL;
}

static const char *glb(void)
{
    return real_model("geometry/Box.glb");
}

static const char *compressed_glb(void)
{
    return HAS_MESHOPTIMIZER ? real_model("geometry/BoxMeshopt.glb") : NULL;
}

static const char *png(void)
{
    return HAS_PNG ? real_model("heights/raylib.png") : NULL;
}

static const struct {
    const char *target;
    const char *pattern; /* among the project's files */
    const char *(*write)(void);
} seeds[] = {
    {"ini", "config/*.ini", NULL},
    {"ini", FIXTURES "yard.ini", NULL},
    {"quake3-bsp", NULL, quake3_bsp},
    {"source-bsp", NULL, source_lobby},
    {"source-bsp", NULL, source_displacements},
    {"source-bsp", NULL, source_tools},
    {"pack", NULL, pack},
    {"map", FIXTURES "yard.map", NULL},
    {"model", NULL, model},
    {"kcl", NULL, kcl},
    {"gltf", NULL, glb},
    {"gltf", NULL, compressed_glb},
    {"heights", NULL, png},
    {"vehicle", NULL, vehicle},
    {"text-map", "config/levels/*.txt", NULL},
    {"snapshot", FIXTURES "*.snapshot", NULL},
    {"recording", FIXTURES "*.recording", NULL},
    {"snapshot", FIXTURES "../2/*.snapshot", NULL},
    {"recording", FIXTURES "../2/*.recording", NULL},
    {"delta", NULL, delta},
    {"chunk", NULL, chunk},
    {"instance", "tests/fuzz/inputs/vmf/seed*", NULL},
    {"shared-object", NULL, shared_object},
};

static void visit_matches(const fuzz_target *target, const char *pattern, bool are_sound,
                          seed_visitor visit)
{
    glob_t found = {0};
    (void)glob(source_path(pattern), 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        visit(target, found.gl_pathv[i], are_sound || strstr(found.gl_pathv[i], "/seed"));
    }
    globfree(&found);
}

void visit_seeds(const fuzz_target *target, seed_visitor visit)
{
    visit_matches(target, text_of("tests/fuzz/inputs/%s/*", target->name), false, visit);
    for (size_t i = 0; i < TN_COUNT(seeds); i++) {
        if (strcmp(seeds[i].target, target->name) != 0) {
            continue;
        }
        if (seeds[i].pattern) {
            visit_matches(target, seeds[i].pattern, true, visit);
        } else {
            const char *path = seeds[i].write();
            if (path) {
                visit(target, path, true);
            }
        }
    }
}

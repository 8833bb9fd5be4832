/* Levels by their own authors. Counts, bounds and spawn origins are from an independent parser. */
#include "loading.h"
#include "support/openarena.h"

typedef struct listed {
    const char *file;
    const char *format;
    uint32_t entities, brushes;
    tn_bounds bounds;
    tn_vec3 spawn;      /* the entity's origin */
    float spawn_height; /* of that above the feet; negative where there is none */
} listed;

static const listed levels[] = {
    {"spirit1dm1.map",
     "Quake .map",
     191,
     1014,
     {{-1280, -800, -288}, {2080, 2624, 544}},
     {96, -16, 248},
     24},
    {"spirit2dm4.map",
     "Quake II .map",
     79,
     1004,
     {{-1024, -1216, -128}, {1024, 768, 768}},
     {256, -192, 16},
     24},
    {"spirit3ctfduel1.map",
     "Quake III .map",
     445,
     1684,
     {{-832, -768, -384}, {1344, 3840, 1216}},
     {480, -352, -40},
     24},
    {"sm224_rabbit.map",
     "Valve 220 .map",
     189,
     1595,
     {{-4096, -4096, -1280}, {4096, 4096, 3072}}, /* without its omitted layer */
     {-224, 256, 152},
     24},
    {"q1_lobby.map", "Valve 220 .map", 3, 6, {{-200, -200, -200}, {200, 200, 200}}, {0, 0, 8}, 24},
#ifdef HAS_LIBZIP
    {"de4th_run1.pk3",
     "Quake III BSP",
     93,
     1375,
     {{-1920, -768, 0}, {1600, 768, 4096}},
     {-1256, 0, 832},
     24},
#endif
    {"tf2_test2.vmf",
     "Hammer VMF",
     48,
     80,
     {{-1024, -1344, -320}, {704, 320, 256}},
     {608, -960, -152},
     0},
    {"tf2_test2.bsp",
     "Source BSP",
     24,
     75,
     {{-1024, -1344, -320}, {704, 320, 256}},
     {608, -960, -152},
     0},
    {"tf2_disp.vmf",
     "Hammer VMF",
     1,
     8,
     {{-16376, -16376, -16376}, {16376, 16376, 16376}},
     {0, 0, 0},
     -1},
    {"tf2_disp.bsp",
     "Source BSP",
     1,
     6,
     {{-16376, -16376, -16376}, {16376, 16376, 16376}},
     {0, 0, 0},
     -1},
    {"tf2_lobby.vmf", "Hammer VMF", 4, 6, {{-256, -256, -256}, {256, 256, 256}}, {0, 0, 0}, 0},
    {"tf2_lobby.bsp", "Source BSP", 4, 6, {{-256, -256, -256}, {256, 256, 256}}, {0, 0, 0}, 0},
    {"csgo_tooltextures.bsp",
     "Source BSP",
     2,
     41,
     {{-32, -32, -32}, {544, 544, 544}},
     {256, 256, 8},
     0},
    {"l4d2_tooltextures.bsp",
     "Source BSP",
     2,
     29,
     {{-32, -32, -32}, {544, 544, 544}},
     {256, 256, 8},
     0},
};

static const char *level_path(const char *file)
{
    return data_path(text_of("levels/%s", file));
}

static tn_bounds bounds_of_pieces(const tn_geometry *geometry)
{
    tn_bounds bounds = geometry->groups[0].pieces[0].bounds;
    for (uint32_t group = 0; group < geometry->group_count; group++) {
        for (uint32_t i = 0; i < geometry->groups[group].piece_count; i++) {
            bounds = tn_bounds_merge(bounds, geometry->groups[group].pieces[i].bounds);
        }
    }
    return bounds;
}

static bool has_spawn_at(const tn_geometry *geometry, tn_vec3 feet)
{
    for (uint32_t i = 0; i < geometry->spawn_count; i++) {
        if (tn_vec_equal(geometry->spawns[i].position, feet)) {
            return true;
        }
    }
    return false;
}

static void every_level_has_its_listed_counts_bounds_and_spawn(void **state)
{
    for (const listed *facts = levels; facts < levels + TN_COUNT(levels); facts++) {
        const loaded map = load_path(level_path(facts->file));
        assert_contains(map.geometry->summary,
                        text_of(": %s\n%u entit%s, %u brushes", facts->format, facts->entities,
                                facts->entities == 1 ? "y" : "ies", facts->brushes));
        /* One lists its solid static props after its entities. */
        const uint32_t static_props = strcmp(facts->file, "tf2_test2.bsp") == 0 ? 13 : 0;
        assert_int_equal(map.geometry->entity_count, facts->entities + static_props);
        assert_vec_near(bounds_of_pieces(map.geometry).min, facts->bounds.min, 0.01);
        assert_vec_near(bounds_of_pieces(map.geometry).max, facts->bounds.max, 0.01);
        assert_int_equal(
            has_spawn_at(map.geometry, tn_sub(facts->spawn, tn_vec(0, 0, facts->spawn_height))),
            facts->spawn_height >= 0);
        assert_string_equal(map.log->warnings, "");
        unload(map);
    }
}

static uint32_t count_pieces(const char *file, uint32_t mask, uint32_t contents)
{
    const loaded map = load_path(level_path(file));
    uint32_t count = 0;
    for (uint32_t i = 0; i < map.geometry->groups[0].piece_count; i++) {
        count += (map.geometry->groups[0].pieces[i].contents & mask) == contents;
    }
    unload(map);
    return count;
}

static void source_maps_have_their_listed_clips_and_ladders(void **state)
{
    const uint32_t clip = TN_CONTENTS_PLAYER_CLIP;
    const uint32_t solid_ladder = TN_CONTENTS_LADDER | TN_CONTENTS_SOLID;
    assert_int_equal(count_pieces("tf2_test2.bsp", clip, clip), 4);
    assert_int_equal(count_pieces("tf2_test2.vmf", clip, clip), 4);
    assert_int_equal(count_pieces("csgo_tooltextures.bsp", clip, clip), 20);
    assert_int_equal(count_pieces("csgo_tooltextures.bsp", solid_ladder, solid_ladder), 1);
    assert_int_equal(count_pieces("csgo_tooltextures.bsp", solid_ladder, TN_CONTENTS_LADDER), 1);
}

static void a_quake_bsp_is_refused_by_name(void **state)
{
    const char *message = refusal_of_path(level_path("q1_lobby.bsp"));
    assert_contains(message, "q1_lobby.bsp: this is a Quake BSP (version 29)");
    assert_contains(message, "load the .map");
    assert_contains(refusal_of_path(level_path("dungeon.obj")), "use the mesh world");
}

static tn_vec3 random_point(uint64_t *seed, tn_bounds within)
{
    tn_vec3 point;
    point.x = random_between(seed, within.min.x, within.max.x);
    point.y = random_between(seed, within.min.y, within.max.y);
    point.z = random_between(seed, within.min.z, within.max.z);
    return point;
}

/* A hull flies from stop to stop, so it only ever starts where a player can be. */
static void assert_source_and_compiled_agree(const char *name, tn_vec3 home, tn_bounds targets,
                                             int least_terrain_hits)
{
    const char *path = level_path(text_of("%s.vmf", name));
    const loaded source = load_path(path);
    const loaded compiled = load_path(level_path(text_of("%s.bsp", name)));
    uint64_t seed = 7;
    tn_vec3 at = home;
    int terrain_hits = 0;
    for (int i = 0; i < 10000; i++) {
        const tn_hull hull = i % 4 == 3 ? tn_hull_ray() : player_hull();
        const tn_vec3 start = i % 4 == 3 ? tn_add(at, tn_vec(0, 0, 36)) : at;
        const tn_vec3 end = random_point(&seed, targets);
        const tn_trace_hit a = tn_world_trace(source.world, hull, start, end, TN_MASK_PLAYER);
        const tn_trace_hit b = tn_world_trace(compiled.world, hull, start, end, TN_MASK_PLAYER);
        assert_int_equal(a.flags, b.flags);
        assert_vec_near(a.position, b.position, 0.05);
        assert_vec_near(a.normal, b.normal, 0.01);
        /* Only the displacements of these maps have blended materials. */
        terrain_hits += span_has(span_of(b.material), "blend");
        if (i % 4 != 3) {
            at = i % 200 == 0 || b.flags ? home : tn_lerp(at, b.position, 0.9f);
        }
    }
    assert_above(terrain_hits, least_terrain_hits);
    unload(source);
    unload(compiled);
}

static void each_vmf_agrees_with_its_compiled_map(void **state)
{
    assert_source_and_compiled_agree("tf2_lobby", tn_vec(0, 0, 1),
                                     tn_bounds_around(tn_vec(0, 0, 0), tn_vec(400, 400, 400)), 0);
    assert_source_and_compiled_agree("tf2_test2", tn_vec(608, -960, -150),
                                     (tn_bounds){{-1024, -1344, -400}, {704, 320, 256}}, 0);
    /* These two begin above displacements. */
    assert_source_and_compiled_agree("tf2_test2", tn_vec(0, -512, -100),
                                     (tn_bounds){{-400, -900, -500}, {600, 100, 100}}, 200);
    assert_source_and_compiled_agree("tf2_disp", tn_vec(0, 0, 300),
                                     tn_bounds_around(tn_vec(0, 0, 0), tn_vec(450, 200, 300)), 200);
}

static double area_of_curves(const char *path)
{
    const loaded map = load_path(path);
    const tn_group *level_group = &map.geometry->groups[0];
    double area = 0;
    for (const tn_mesh *mesh = level_group->meshes;
         mesh < level_group->meshes + level_group->mesh_count; mesh++) {
        for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i += 3) {
            const dvec twice = dvec_area(dvec_from(mesh->vertices[mesh->indices[i]]),
                                         dvec_from(mesh->vertices[mesh->indices[i + 1]]),
                                         dvec_from(mesh->vertices[mesh->indices[i + 2]]));
            area += dvec_length(twice) / 2;
        }
    }
    unload(map);
    return area;
}

/* The two formats order a patch's control points differently. */
static void a_quake3_map_has_the_curves_of_its_compiled_map(void **state)
{
    const char *compiled = openarena_map("oa_spirit3");
    const double area = area_of_curves(level_path("spirit3ctfduel1.map"));
    assert_above(area, 1e6);
    assert_near(area_of_curves(compiled) / area, 1, 1e-4);
}

static void all_of_openarena_loads_with_spawn_points(void **state)
{
    for (uint32_t i = 0; i < OPENARENA_MAP_COUNT; i++) {
        const loaded map = load_path(openarena_map(openarena_map_names[i]));
        assert_above(map.geometry->groups[0].piece_count, 1);
        assert_above(map.geometry->spawn_count, 1);
        unload(map);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_level_has_its_listed_counts_bounds_and_spawn),
        cmocka_unit_test(source_maps_have_their_listed_clips_and_ladders),
        cmocka_unit_test(a_quake_bsp_is_refused_by_name),
        cmocka_unit_test(each_vmf_agrees_with_its_compiled_map),
        cmocka_unit_test(a_quake3_map_has_the_curves_of_its_compiled_map),
        cmocka_unit_test(all_of_openarena_loads_with_spawn_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

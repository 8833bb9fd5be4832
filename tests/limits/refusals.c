/* An input past a limit is refused by name, and never for want of the memory that it asks for. */
#include <stdlib.h>
#include <sys/resource.h>
#include <tenon/bodies.h>
#include <tenon/events.h>
#include <unistd.h>

#include "large.h"
#include "worlds/brush/writers.h"

#ifdef HAS_LIBZIP
#include <zip.h>
#endif

#define MEBIBYTE (UINT64_C(1) << 20)
#define BRUSH(file) "[modules]\nworld = brush\n[brush]\nfile = " file "\n"

static const char *refusal_within(uint32_t mebibytes, const char *path)
{
    tn_sim_options options = {0};
    test_sim *sim = sim_prepare(&options);
    sim->memory.most_bytes = mebibytes * MEBIBYTE;
    tn_error error = {""};
    const tn_status status = tn_sim_open(path, &options, &sim->sim, &error);
    sim_close(sim);
    if (status != TN_BAD_INPUT) {
        fail_msg("status %u: %s", status, error.message);
    }
    return text_of("%s", error.message);
}

#define refusal_of(mebibytes, ...) refusal_within(mebibytes, scratch_text("test.ini", __VA_ARGS__))

/* It takes no room on the disk. */
static const char *hollow_file(const char *name, uint64_t size)
{
    const char *path = scratch_text(name, "%s", "");
    assert_int_equal(truncate(path, (off_t)size), 0);
    return path;
}

static void a_file_that_is_too_large_is_not_read(void **state)
{
    assert_contains(refusal_within(1, hollow_file("huge.ini", 64 * MEBIBYTE)),
                    "huge.ini: too large; the limit is 64 MiB");
    hollow_file("huge.map", 2048 * MEBIBYTE);
    assert_contains(refusal_of(1, BRUSH("huge.map")), "huge.map: too large; the limit is 2048 MiB");
}

static void too_many_objects_are_refused_before_any_is_made(void **state)
{
    assert_contains(refusal_of(1, "[body a]\nkind = fixed\ncount = 1000 1000 1\n[body b]\n"),
                    "test.ini:4: [body b]: that makes 1000001 bodies, actors and joints");
    assert_contains(refusal_of(1, "[body a%0300d]\ncount = 2 1 1\n", 0), "at most 255 bytes");
    assert_contains(refusal_of(1, "[modules]\nsolver = rigid-prop\nsystems = wheel\n"
                                  "[kart k]\ncount = 100 100 11\n"),
                    "test.ini:4: [kart k]: that makes 110000 vehicles");
    assert_contains(
        refusal_within(8, write_large(large_input_named("walls of a text map"), 1000001)),
        "large.txt: it has over 1000000 runs");
}

static void a_long_script_for_a_large_group_is_refused(void **state)
{
    large_input group = *large_input_named("script lines");
    group.ini = "[modules]\nmover = source\nsystems = script\n"
                "[actor a]\ncount = 2000\nsolid = off\n[script a]\n";
    assert_contains(refusal_within(16, write_large(&group, 2001)),
                    "test.ini:7: with this script for 2000 objects there are 4002000 controls");
}

static void a_polygon_or_a_hull_of_too_many_corners_is_refused(void **state)
{
    FILE *file = fopen(scratch_path("ball.obj"), "w");
    assert_non_null(file);
    enum {
        POINTS = 4097
    };
    /* A spiral that covers a sphere evenly. */
    for (int i = 0; i < POINTS; i++) {
        const double y = 1 - (2 * i + 1.0) / POINTS, across = sqrt(1 - y * y);
        (void)fprintf(file, "v %f %f %f\n", across * cos(2.4 * i), y, across * sin(2.4 * i));
    }
    assert_int_equal(fflush(file), 0);
    const char *ini = "[body a]\nkind = fixed\nhull = ball.obj\n";
    assert_contains(refusal_of(4, "%s", ini), "ball.obj: the hull has over 2048 corners");
    for (int i = 0; i < POINTS; i++) {
        (void)fprintf(file, i ? " %d" : "f %d", i + 1);
    }
    assert_int_equal(fclose(file), 0);
    assert_contains(refusal_of(4, "%s", ini), "ball.obj:4098: a face has 4097 corners");
}

static void a_small_map_cannot_use_its_records_without_end(void **state)
{
    static quake3_box boxes[300];
    for (uint32_t i = 0; i < TN_COUNT(boxes); i++) {
        boxes[i] = (quake3_box){{{0, 0, 0}, {64, 64, 64}}, 1, 0};
    }
    const quake3_level plan = {.entities = "{ \"classname\" \"worldspawn\" }",
                               .boxes = boxes,
                               .box_count = TN_COUNT(boxes)};
    const blob file = write_quake3_bsp(plan);
    uint8_t *brushes = (uint8_t *)file.bytes + word_at(file, 8 + 8 * 8);
    for (size_t i = 0; i < TN_COUNT(boxes); i++) {
        memcpy(brushes + 12 * i, (const uint32_t[]){0, 1000}, 8);
    }
    scratch_bytes("shared.bsp", file.bytes, file.size);
    free_blob(file);
    assert_contains(refusal_of(16, BRUSH("shared.bsp")), "too often for a map of this size");
}

static void curves_cannot_make_triangles_without_end(void **state)
{
    FILE *file = fopen(scratch_path("curves.map"), "w");
    assert_non_null(file);
    (void)fputs("{\n\"classname\" \"worldspawn\"\n", file);
    /* Each has 64 by 64 blocks of 1,024 triangles. */
    for (int patch = 0; patch < 9; patch++) {
        (void)fputs("{\npatchDef2\n{\nbase/wall\n( 129 129 0 0 0 )\n(\n", file);
        for (int i = 0; i < 129 * 129; i++) {
            (void)fprintf(file, "%s( %d %d %d 0 0 )%s", i % 129 ? " " : "( ", i / 129, i % 129,
                          i % 2 * 2000, i % 129 == 128 ? " )\n" : "");
        }
        (void)fputs(")\n}\n}\n", file);
    }
    (void)fputs("}\n", file);
    assert_int_equal(fclose(file), 0);
    assert_contains(refusal_of(300, BRUSH("curves.map")), "make over 8000000 triangles");
}

static void a_lump_that_unpacks_too_far_is_not_unpacked(void **state)
{
    static uint32_t map[1 << 16] = {0, 20, 2048, sizeof map - 2048};
    memcpy(map, "VBSP", 4);
    memcpy(map + 512, "LZMA", 4);
    map[513] = 512 * MEBIBYTE + 1;
    map[514] = sizeof map - 4096;
    scratch_bytes("bomb.bsp", map, sizeof map);
    assert_contains(refusal_of(2, BRUSH("bomb.bsp")),
                    "bomb.bsp: with the entity lump it unpacks to over 512 MiB");
}

static void a_packed_map_that_unpacks_too_far_is_not_unpacked(void **state)
{
#ifdef HAS_LIBZIP
    static const uint8_t zeros[1 << 20];
    const char *path = scratch_path("bomb.pk3");
    zip_t *archive = zip_open(path, ZIP_CREATE, NULL);
    zip_file_add(archive, "a.bsp", zip_source_buffer(archive, zeros, sizeof zeros, 0), 0);
    zip_set_file_compression(archive, 0, ZIP_CM_STORE, 0);
    assert_int_equal(zip_close(archive), 0);

    /* The directory has the unpacked size 24 bytes into the entry. */
    size_t size = 0;
    char *pack = (char *)file_contents(path, &size);
    char *entry = memmem(pack, size, "PK\1\2", 4);
    assert_non_null(entry);
    memcpy(entry + 24, &(uint32_t){512 * MEBIBYTE + 1}, 4);
    scratch_bytes("bomb.pk3", pack, size);
    assert_contains(refusal_of(2, BRUSH("bomb.pk3")), "bomb.pk3: a.bsp unpacks to over 512 MiB");
#else
    skip();
#endif
}

static void blocks_nested_a_million_deep_are_read_without_a_stack(void **state)
{
    FILE *file = fopen(scratch_path("deep.vmf"), "w");
    assert_non_null(file);
    (void)fputs("world\n{\n", file);
    for (int i = 0; i < 1000000; i++) {
        (void)fputs("hidden{", file);
    }
    assert_int_equal(fclose(file), 0);
    assert_contains(refusal_of(16, BRUSH("deep.vmf")), "deep.vmf:3: the text ends without");
}

static void a_want_of_memory_names_the_ini(void **state)
{
    tn_sim_options options = {0};
    test_sim *sim = sim_prepare(&options);
    tn_error error = {""};
    tn_status status = TN_NO_MEMORY;
    for (uint64_t kibibytes = 64; status == TN_NO_MEMORY; kibibytes += 64) {
        sim->memory.most_bytes = kibibytes << 10;
        status = tn_sim_open_text("[modules]\nsolver = rigid-prop\n[body a]\ncount = 30 30 1\n",
                                  "crowd.ini", &options, &sim->sim, &error);
        assert_contains(error.message, "crowd.ini");
    }
    assert_int_equal(status, TN_OK);
    sim_close(sim);
}

static const char *const solvers[] = {SOLVERS};

#define HEAP(keys) "[body heap]\nsphere = 0.5\nposition = 1 2 3\n" keys
#define ON_ONE_SPOT "count = 1000 1 1\nspacing = 0 0 0\n"

static test_sim *open_weightless(const char *solver, const char *sections)
{
    test_sim *sim =
        sim_open("[modules]\nsolver = %s\n[scene]\ngravity = 0 0 0\n%s", solver, sections);
    sim->memory.most_bytes = 256 * MEBIBYTE;
    return sim;
}

static void assert_tick_refused(test_sim *sim, const char *words)
{
    tn_error error = {""};
    assert_int_equal(tn_sim_tick(sim->sim, &error), TN_BAD_INPUT);
    assert_contains(error.message, words);
    assert_contains(error.message, "pairs; spread them out, or give them masks");
}

static void line_up(const tn_bodies *bodies, tn_vec3 at, float spacing)
{
    for (tn_id id = TN_ID_NONE; (id = bodies->next(bodies, id)); at.x += spacing) {
        bodies->place(bodies, id, tn_pose_at(at));
    }
}

static uint32_t count_events(const test_sim *sim, const char *name)
{
    const tn_events *events = sim_table(sim, TN_EVENTS);
    uint32_t listed = 0, count = 0;
    const tn_event *list = events->list(events, &listed);
    for (uint32_t i = 0; i < listed; i++) {
        count += strcmp(list[i].name, name) == 0;
    }
    return count;
}

static void a_heap_on_one_spot_is_refused_until_it_is_thinned(void **state)
{
    for (size_t i = 0; i < TN_COUNT(solvers); i++) {
        test_sim *sim = open_weightless(solvers[i], "[body far]\nposition = 90 0 0\n" HEAP(
                                                        "count = 2000 1 1\nspacing = 0 0 0\n"));
        sim->memory.most_bytes = 64 * MEBIBYTE;
        assert_tick_refused(sim, "bodies lie on one spot, at 1 2 3");
        assert_tick_refused(sim, "bodies lie on one spot, at 1 2 3");
        const tn_bodies *bodies = sim_table(sim, TN_BODIES);
        for (int removed = 0; removed < 1990; removed++) {
            bodies->remove(bodies, bodies->next(bodies, TN_ID_NONE));
        }
        sim_tick(sim, 2);
        sim_close(sim);
    }
}

static void a_heap_that_is_slightly_spread_is_refused(void **state)
{
    for (size_t i = 0; i < TN_COUNT(solvers); i++) {
        test_sim *sim =
            open_weightless(solvers[i], HEAP("count = 100 10 1\nspacing = 0.02 0.04 0\n"));
        assert_tick_refused(sim, "that they make over 250000 pairs");
        sim_close(sim);
    }
}

static void a_heap_made_by_teleports_is_refused_until_it_is_spread(void **state)
{
    for (size_t i = 0; i < TN_COUNT(solvers); i++) {
        test_sim *sim = open_weightless(solvers[i], HEAP("count = 1000 1 1\nspacing = 2 0 0\n"));
        const tn_bodies *bodies = sim_table(sim, TN_BODIES);
        sim_tick(sim, 1);
        line_up(bodies, tn_vec(4, 50, 6), 0);
        assert_tick_refused(sim, "bodies lie on one spot, at 4 50 6");

        /* Only the first two overlap, and that pair must not have been lost. */
        line_up(bodies, tn_vec(0, 0, 0), 2);
        const tn_id first = bodies->next(bodies, TN_ID_NONE);
        bodies->place(bodies, first, tn_pose_at(tn_vec(1.1f, 0, 0)));
        sim_tick(sim, 5);
        tn_object pushed;
        assert_true(bodies->read(bodies, first, &pushed));
        if (!(pushed.pose.position.x < 1.099f)) {
            fail_msg("%s leaves it at %g", solvers[i], (double)pushed.pose.position.x);
        }
        sim_close(sim);
    }
}

/* Each batch of 500 posts makes 75,000 pairs with the 150, by the corners of their bounds. */
static void a_heap_that_grows_over_several_ticks_is_refused(void **state)
{
    for (size_t i = 0; i < TN_COUNT(solvers); i++) {
        test_sim *sim = open_weightless(
            solvers[i],
            "[body posts]\nkind = fixed\nsphere = 0.5\nposition = 9 0 0\ncount = 50 40 1\n" HEAP(
                "count = 150 1 1\nspacing = 0 0 0\ncategory = 2\nmask = 1\nlock = x y z\n"));
        const tn_bodies *bodies = sim_table(sim, TN_BODIES);
        sim->memory.most_bytes = 0;
        tn_id post = TN_ID_NONE;
        for (int moved = 0; moved < 2000; moved++) {
            sim_tick(sim, moved % 500 == 0);
            post = bodies->next(bodies, post);
            bodies->place(bodies, post, tn_pose_at(tn_vec(1.9f, 2.9f, 3.9f)));
        }
        assert_tick_refused(sim, "bodies lie on one spot, at 1 2 3");
        sim_close(sim);
    }
}

/* Jolt takes its memory from the process, and 600 bodies on one spot want over 500 MB. */
static void a_want_of_room_for_jolts_contacts_is_a_status(void **state)
{
#ifdef CAN_STARVE_JOLT
    test_sim *sim = open_weightless("jolt", HEAP("count = 600 1 1\nspacing = 0 0 0\n"));
    FILE *sizes = fopen("/proc/self/statm", "r");
    char pages[64] = "";
    assert_true(sizes && fgets(pages, sizeof pages, sizes) && fclose(sizes) == 0);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_AS, &usual), 0);
    const struct rlimit tight = {strtoull(pages, NULL, 10) * (rlim_t)getpagesize() + 100 * MEBIBYTE,
                                 usual.rlim_max};
    assert_int_equal(setrlimit(RLIMIT_AS, &tight), 0);
    const tn_status heaped = tn_sim_tick(sim->sim, NULL);
    line_up(sim_table(sim, TN_BODIES), tn_vec(0, 0, 0), 2);
    const tn_status spread = tn_sim_tick(sim->sim, NULL);
    assert_int_equal(setrlimit(RLIMIT_AS, &usual), 0);
    assert_int_equal(heaped, TN_NO_MEMORY);
    assert_int_equal(spread, TN_OK);
    sim_close(sim);
#else
    skip();
#endif
}

static void a_heap_whose_masks_keep_it_apart_is_not_refused(void **state)
{
    for (size_t i = 0; i < TN_COUNT(solvers); i++) {
        test_sim *sim =
            open_weightless(solvers[i], HEAP(ON_ONE_SPOT "category = 0x8000\nmask = 1\n"));
        sim_tick(sim, 1);
        assert_int_equal(count_events(sim, TN_EVENT_COLLISION_STARTED), 0);
        sim_close(sim);
        sim = open_weightless(solvers[i], HEAP(ON_ONE_SPOT "kind = fixed\n"));
        sim_tick(sim, 1);
        sim_close(sim);
    }
}

#define ZONES(keys) "[body zone]\nkind = sensor\nposition = 1 2 3\nspacing = 0 0 0\n" keys
#define DEBRIS HEAP(ON_ONE_SPOT "category = 2\nmask = 1\n")

static void a_heap_of_sensors_is_refused_until_it_is_thinned(void **state)
{
    test_sim *sim = open_weightless("body-world", ZONES("count = 251 1 1\n") DEBRIS);
    assert_tick_refused(sim, "sensors and bodies lie on one spot, at 1 2 3");
    assert_int_equal(count_events(sim, TN_EVENT_ENTERED), 0);
    const tn_bodies *bodies = sim_table(sim, TN_BODIES);
    for (int removed = 0; removed < 248; removed++) {
        bodies->remove(bodies, bodies->next(bodies, TN_ID_NONE));
    }
    sim_tick(sim, 1);
    assert_int_equal(count_events(sim, TN_EVENT_ENTERED), 3 * 1000);
    sim_close(sim);
}

static void sensors_that_mask_a_heap_out_are_not_refused(void **state)
{
    test_sim *sim = open_weightless("body-world", ZONES("count = 1000 1 1\nmask = 1\n") DEBRIS);
    sim_tick(sim, 1);
    assert_int_equal(count_events(sim, TN_EVENT_ENTERED), 0);
    sim_close(sim);
}

static void a_hundred_zones_around_every_body_are_not_refused(void **state)
{
    test_sim *sim = open_weightless("body-world", ZONES("count = 100 1 1\nbox = 500 500 500\n")
                                                      HEAP("count = 60 50 1\nspacing = 2 2 0\n"));
    sim_tick(sim, 1);
    assert_int_equal(count_events(sim, TN_EVENT_ENTERED), 100 * 3000);
    sim_close(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_is_too_large_is_not_read),
        cmocka_unit_test(too_many_objects_are_refused_before_any_is_made),
        cmocka_unit_test(a_long_script_for_a_large_group_is_refused),
        cmocka_unit_test(a_polygon_or_a_hull_of_too_many_corners_is_refused),
        cmocka_unit_test(a_small_map_cannot_use_its_records_without_end),
        cmocka_unit_test(curves_cannot_make_triangles_without_end),
        cmocka_unit_test(a_lump_that_unpacks_too_far_is_not_unpacked),
        cmocka_unit_test(a_packed_map_that_unpacks_too_far_is_not_unpacked),
        cmocka_unit_test(blocks_nested_a_million_deep_are_read_without_a_stack),
        cmocka_unit_test(a_want_of_memory_names_the_ini),
        cmocka_unit_test(a_heap_on_one_spot_is_refused_until_it_is_thinned),
        cmocka_unit_test(a_heap_that_is_slightly_spread_is_refused),
        cmocka_unit_test(a_heap_made_by_teleports_is_refused_until_it_is_spread),
        cmocka_unit_test(a_heap_that_grows_over_several_ticks_is_refused),
        cmocka_unit_test(a_want_of_room_for_jolts_contacts_is_a_status),
        cmocka_unit_test(a_heap_whose_masks_keep_it_apart_is_not_refused),
        cmocka_unit_test(a_heap_of_sensors_is_refused_until_it_is_thinned),
        cmocka_unit_test(sensors_that_mask_a_heap_out_are_not_refused),
        cmocka_unit_test(a_hundred_zones_around_every_body_are_not_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

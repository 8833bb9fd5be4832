/* Levels from text. */
#include "field.h"

static const char ROOM[] = "####\n#P.#\n#.C#\n####";

static const tn_map *build(const field *in, const char *text, float tile)
{
    const tn_map *map = NULL;
    assert_ok(in->walking->build_map(in->walking, text, tile * in->metre, &map, &error));
    return map;
}

static void assert_is_the_room(const field *in, const tn_map *map)
{
    assert_int_equal(map->wall_count, 6);
    assert_int_equal(map->marker_count, 2);
    assert_vec_near(metric(in, *tn_map_point(map, 'P')), tn_vec(3, 5, 0), 1e-5);
    assert_vec_near(metric(in, *tn_map_point(map, 'C')), tn_vec(5, 3, 0), 1e-5);
    assert_vec_near(metric(in, tn_vec(map->width, map->depth, 0)), tn_vec(8, 8, 0), 1e-5);
    const tn_object top = tn_body_read(in->on.bodies, map->walls[0]);
    assert_true(top.kind == TN_BODY_FIXED);
    assert_string_equal(top.tag, "wall");
    assert_vec_near(metric(in, top.bounds.min), tn_vec(0, 6, -125), 1e-5);
    assert_vec_near(metric(in, top.pose.position), tn_vec(4, 7, 1.5f), 1e-5);
    assert_vec_near(metric(in, top.bounds.max), tn_vec(8, 8, 3), 1e-5);
}

FIELD_TEST(a_map_is_the_same_however_it_was_typed_or_saved, UNITS)
{
    static const char *const texts[] = {ROOM, "\n\n    ####\n    #P #\n    # C#\n    ####\n  \n",
                                        "\xef\xbb\xbf\t####\r\n\t#P.#\r\n\t#.C#\r\n\t####\r\n",
                                        "####\r#P\xc2\xa0#\r#.C#\r####"};
    for (uint32_t i = 0; i < TN_COUNT(texts); i++) {
        run_ticks(in, 1);
        assert_is_the_room(in, build(in, texts[i], 2));
    }
    char wide[2 * sizeof ROOM] = "\xff\xfe";
    for (size_t i = 0; i < sizeof ROOM - 1; i++) {
        wide[2 + 2 * i] = ROOM[i];
    }
    const tn_map *map = NULL;
    assert_ok(in->walking->load_map(in->walking, scratch_bytes("wide.txt", wide, sizeof wide),
                                    2 * in->metre, &map, &error));
    assert_is_the_room(in, map);
    const tn_id wall = map->walls[0];
    in->walking->release_map(in->walking, map);
    assert_false(tn_body_read(in->on.bodies, wall).id);
}

FIELD_TEST(ragged_rows_are_floor_and_markers_come_in_reading_order, UNITS)
{
    const tn_map *map = build(in,
                              " C\xe2\x98\x85"
                              "C\n\nC#\n",
                              1);
    assert_vec_near(metric(in, tn_vec(map->width, map->depth, 0)), tn_vec(4, 3, 0), 1e-6);
    assert_vec_near(metric(in, *tn_map_point(map, 0x2605)), tn_vec(2.5f, 2.5f, 0), 1e-6);
    const tn_vec3 expected[] = {{1.5f, 2.5f, 0}, {3.5f, 2.5f, 0}, {0.5f, 0.5f, 0}};
    const tn_vec3 *point = NULL;
    for (uint32_t i = 0; i < TN_COUNT(expected); i++) {
        point = tn_map_next_point(map, 'C', point);
        assert_vec_near(metric(in, *point), expected[i], 1e-6);
    }
    assert_null(tn_map_next_point(map, 'C', point));
    assert_null(tn_map_point(map, 'P'));
    assert_null(tn_map_point(NULL, 'P'));
}

FIELD_TEST(an_empty_or_impossible_map_adds_nothing, UNITS)
{
    const tn_map *map = build(in, " \n\t\n", 1);
    assert_true(map->width == 0 && map->depth == 0 && map->wall_count == 0 &&
                map->marker_count == 0);
    assert_int_equal(build(in, "", 1)->wall_count, 0);
    const struct {
        const char *text;
        float tile;
        const char *cause;
    } refusals[] = {{ROOM, 0, "at least"},
                    {ROOM, -1, "at least"},
                    {ROOM, NAN, "at least"},
                    {NULL, 1, "NULL"},
                    {"\n#\n#.......#", 30000, "text map:3: the position"}};
    for (uint32_t i = 0; i < TN_COUNT(refusals); i++) {
        tn_error error;
        assert_int_equal(in->walking->build_map(in->walking, refusals[i].text,
                                                refusals[i].tile * in->metre, &map, &error),
                         TN_BAD_INPUT);
        assert_contains(error.message, refusals[i].cause);
        assert_null(map);
        assert_false(in->on.bodies->next(in->on.bodies, TN_ID_NONE));
    }
}

FIELD_TEST(a_walker_on_a_marker_never_gets_under_the_walls, UNITS)
{
    const tn_map *map = build(in, "######\n#P...#\n#.#..#\n#....#\n######", 2);
    const tn_id player =
        field_sphere(in, TN_BODY_KINEMATIC, metric(in, *tn_map_point(map, 'P')), 0.4f);
    const tn_ray_hit ahead = tn_raycast(in->on.queries, *tn_map_point(map, 'P'), tn_vec(1, 0, 0),
                                        99 * in->metre, player);
    assert_near(ahead.distance / in->metre, 7, 1e-5);
    uint64_t seed = 1;
    for (int step = 0; step < 4000; step++) {
        tn_walk_turn(in->walking, player, step % 3 ? 0 : random_between(&seed, -90, 90));
        tn_walk_forward(in->walking, player,
                        random_between(&seed, 0, step % 7 ? 1 : 30) * in->metre);
        const tn_vec3 at = position_of(in, player);
        assert_near(at.z, 0, 1e-4);
        assert_between(at.x, 2.399, 9.601);
        assert_between(at.y, 2.399, 7.601);
        assert_above(hypotf(tn_max(fabsf(at.x - 5) - 1, 0), tn_max(fabsf(at.y - 5) - 1, 0)), 0.399);
    }
    tn_body_set_position(in->on.bodies, player, native(in, 5.8f, 5, 0));
    tn_walk_by(in->walking, player, native(in, 0, 0.1f, 0));
    assert_vec_near(position_of(in, player), tn_vec(6.4f, 5.1f, 0), 1e-3);
}

FIELD_TEST(nor_does_a_walker_or_a_ray_that_points_down, UNITS)
{
    static const float pitches[] = {-0.01f, -1, -5, -20, -35};
    const tn_vec3 start = *tn_map_point(build(in, "######\n#P...#\n######", 2), 'P');
    for (uint32_t i = 0; i < TN_COUNT(pitches); i++) {
        for (int facing = 0; facing < 360; facing += 15) {
            const tn_vec3 way = tn_bearing_forward((float)facing, pitches[i]);
            const tn_ray_hit ahead = tn_raycast(in->on.queries, start, way, 9 * in->metre, 0);
            assert_string_equal(tn_body_tag(in->on.bodies, ahead.body), "wall");

            const tn_id player = field_sphere(in, TN_BODY_KINEMATIC, metric(in, start), 0.4f);
            in->on.bodies->face(in->on.bodies, player, (float)facing, pitches[i]);
            for (int step = 0; step < 30; step++) {
                tn_walk_forward(in->walking, player, in->metre);
                assert_between(position_of(in, player).x, 2.399, 9.601);
                assert_between(position_of(in, player).y, 2.399, 3.601);
            }
            in->on.bodies->remove(in->on.bodies, player);
        }
    }
}

FIELD_TEST(nor_does_a_ball, RATES)
{
    set_gravity(in, 0);
    build(in, "######\n#....#\n#.#..#\n#....#\n######", 2);
    const tn_id ball = field_sphere(in, TN_BODY_DYNAMIC, tn_vec(3, 3, 0), 0.4f);
    field_set(in, ball, bounciness, 1);
    set_velocity(in, ball, 12, 5, 0);
    run_for(in, 60);
    assert_near(position_of(in, ball).z, 0, 0);
    assert_between(position_of(in, ball).x, 2.399, 9.601);
    assert_near(tn_length(velocity_of(in, ball)), 13, 0.01);
}

static void the_ini_builds_a_map_or_says_why_not(void **state)
{
    scratch_text("room.txt", "%s", ROOM);
    scratch_text("empty.txt", "\n");
    const char *text = "[modules]\nsystems = walk\n[tiles]\nsize = 2\nfile = room.txt\n";
    stage on = stage_open("%s", text);
    const tn_walking *walking = sim_table(on.sim, TN_WALKING);
    assert_is_the_room(&(field){.on = on, .metre = 1}, walking->ini_map(walking));
    assert_true(stage_id(&on, "wall.5") == walking->ini_map(walking)->walls[5]);
    stage_close(&on);
    sim_fail_each_allocation(0, 1, text);

    on = stage_open("[modules]\nsystems = walk\n[tiles]\nfile = empty.txt\n");
    assert_contains(on.sim->log.warnings, "empty.txt: the map is empty");
    stage_close(&on);
    assert_contains(sim_refusal("[modules]\nsystems = walk\n[tiles]\nfile = lost.txt\n"),
                    "test.ini:4:");
    assert_contains(sim_refusal("[modules]\nsystems = walk\n[tiles]\nsize = 2\n"),
                    "needs a \"file\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        field_test(a_map_is_the_same_however_it_was_typed_or_saved),
        field_test(ragged_rows_are_floor_and_markers_come_in_reading_order),
        field_test(an_empty_or_impossible_map_adds_nothing),
        field_test(a_walker_on_a_marker_never_gets_under_the_walls),
        field_test(nor_does_a_walker_or_a_ray_that_points_down),
        field_test(nor_does_a_ball),
        cmocka_unit_test(the_ini_builds_a_map_or_says_why_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

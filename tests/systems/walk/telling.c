/* What a game asks in order to speak: directions, rays, searches and the frame's events. */
#include "field.h"

FIELD_TEST(directions_are_spoken_by_the_clock, UNITS)
{
    static const struct {
        float facing;
        tn_vec3 way;
        const char *words;
    } cases[] = {
        {0, {5, 0, 0}, "3 o'clock, 5 meters"},
        {0, {0, 1, 0}, "12 o'clock, 1 meter"},
        {0, {0, 10, 4}, "12 o'clock, 11 meters, 4 meters above"},
        {0, {0, 4, 4}, "12 o'clock, 6 meters, 4 meters above"},
        {0, {0, 0, -5}, "directly below, 5 meters"},
        {0, {0.4f, 0, 0.5f}, "directly above, 1 meter"},
        {0, {0, -2.5f, 0}, "6 o'clock, 3 meters"},
        {0, {0, 5, 0.9f}, "12 o'clock, 5 meters"},
        {0, {-5, 0, -1}, "9 o'clock, 5 meters, 1 meter below"},
        {0, {0, 0, 0}, "right here"},
        {90, {0, 0, 0}, "right here"},
        {200, {0.3f, -0.39f, -0.49f}, "right here"},
        {0, {0.5f, 0, 0}, "3 o'clock, 1 meter"},
        {300, {0, 8, 0}, "2 o'clock, 8 meters"},
        {0, {3, 3, 0}, "2 o'clock, 4 meters"},
        {15, {0, 3, 0}, "12 o'clock, 3 meters"},
        {15.1f, {0, 3, 0}, "11 o'clock, 3 meters"},
    };
    const tn_id player = field_sphere(in, TN_BODY_KINEMATIC, tn_vec(1, 2, 3), 0.4f);
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        const tn_id target =
            field_sphere(in, TN_BODY_SENSOR, tn_add(tn_vec(1, 2, 3), cases[i].way), 1);
        in->on.bodies->face(in->on.bodies, player, cases[i].facing, 40);
        assert_string_equal(tn_walk_describe(in->walking, player, target).text, cases[i].words);
    }
}

static void an_actor_describes_from_where_it_looks(void **state)
{
    stage on = stage_open("[modules]\nmover = source\nsystems = walk\n[actor player]\nyaw = 180\n"
                          "[body bell]\nkind = sensor\nposition = 0 7 0\n");
    const tn_walking *walking = sim_table(on.sim, TN_WALKING);
    assert_string_equal(
        tn_walk_describe(walking, stage_id(&on, "player"), stage_id(&on, "bell")).text,
        "3 o'clock, 7 meters");
    stage_close(&on);
}

static tn_ray_hit cast(const field *in, tn_vec3 from, tn_vec3 way, float reach, tn_id ignore)
{
    tn_ray_hit hit =
        tn_raycast(in->on.queries, tn_scale(from, in->metre), way, reach * in->metre, ignore);
    hit.distance /= in->metre;
    hit.point = metric(in, hit.point);
    return hit;
}

FIELD_TEST(a_ray_ends_on_the_surface_itself, GROUNDS)
{
    const tn_vec3 origin = {0, 0, 0};
    const tn_vec3 north = {0, 7, 0};
    field_block(in, tn_vec(-20, 9.5f, -0.5f), tn_vec(20, 10.5f, 0.5f));
    field_build(in);
    const tn_id player = field_sphere(in, TN_BODY_KINEMATIC, origin, 0.4f);
    field_sphere(in, TN_BODY_SENSOR, tn_vec(0, 5, 0), 1);
    const tn_ray_hit hit = cast(in, origin, north, INFINITY, player);
    assert_near(hit.distance, 9.5, 1e-3);
    assert_vec_near(hit.normal, tn_vec(0, -1, 0), 1e-6);
    assert_vec_near(hit.point, tn_vec(0, 9.5f, 0), 1e-3);
    assert_near(cast(in, origin, tn_vec(4, 3, 0), 20, player).distance, 9.5 * 5 / 3, 1e-4);
    assert_true(cast(in, origin, north, 9.5f, player).body == hit.body);
    assert_false(cast(in, origin, north, 9.499f, player).body);

    const tn_ray_hit own = cast(in, origin, north, 20, TN_ID_NONE);
    assert_true(own.body == player);
    assert_near(own.distance, 0.4, 1e-6);
    assert_near(cast(in, tn_vec(3, 0, 0), tn_vec(-1, 0, 0), 20, TN_ID_NONE).distance, 2.6, 1e-5);
    const tn_id crate = field_cube(in, -5, 0, 0);
    const tn_ray_hit inside = cast(in, tn_vec(-5, 0, 0), north, 20, player);
    assert_true(inside.body == crate && inside.distance == 0 && tn_length(inside.normal) == 0);

    assert_false(cast(in, origin, origin, 20, player).body ||
                 cast(in, origin, north, NAN, player).body);
    assert_false(cast(in, tn_vec(NAN, 0, 0), north, 20, player).body ||
                 cast(in, origin, north, -1, 0).body);
    assert_false(cast(in, origin, tn_vec(NAN, 1, 0), 20, 0).body ||
                 cast(in, origin, tn_vec(INFINITY, 1, 0), 20, 0).body);
}

FIELD_TEST(searches_find_by_distance_shape_and_tag, UNITS)
{
    const tn_bodies *bodies = in->on.bodies;
    const tn_queries *queries = in->on.queries;
    const tn_id far = field_box(in, TN_BODY_FIXED, tn_vec(5, 0, 0), tn_vec(8, 2, 2));
    const tn_id zone = field_sphere(in, TN_BODY_SENSOR, tn_vec(0, 2, 0), 1);
    const tn_id near = field_sphere(in, TN_BODY_KINEMATIC, tn_vec(0, 1, 0), 1);
    const tn_id beyond = field_cube(in, 0, -5.1f, 0);
    tn_id ids[4] = {0};
    assert_int_equal(queries->in_radius(queries, tn_vec(0, 0, 0), 5 * in->metre, ids, 2), 3);
    assert_true(ids[0] == near && ids[1] == zone && ids[2] == TN_ID_NONE);
    assert_int_equal(queries->in_radius(queries, tn_vec(0, 0, 0), NAN, NULL, 0), 0);
    assert_int_equal(queries->at_point(queries, native(in, 1, 1, 0), ids, 4), 2);
    assert_true(ids[0] == near && ids[1] == far);
    assert_int_equal(queries->at_point(queries, native(in, 0.9f, 2.9f, 0), ids, 4), 0);
    assert_int_equal(queries->at_point(queries, native(in, 0, 2.9f, 0), ids, 4), 1);
    assert_int_equal(queries->at_point(queries, tn_vec(NAN, 0, 0), ids, 4), 0);
    assert_true(queries->overlaps(queries, zone, near) && queries->overlaps(queries, near, zone));
    assert_false(queries->overlaps(queries, near, far) || queries->overlaps(queries, zone, far));
    assert_near(tn_body_distance(bodies, zone, beyond) / in->metre, 7.1, 1e-5);

    field_set(in, far, tag, "enemy");
    field_set(in, beyond, tag, "enemy");
    assert_true(tn_body_nearest_with_tag(bodies, native(in, 0, -1, 0), "enemy") == beyond);
    assert_false(tn_body_nearest_with_tag(bodies, tn_vec(0, 0, 0), "friend"));
    assert_true(tn_body_next_with_tag(bodies, "enemy", TN_ID_NONE) == far);
    assert_true(tn_body_next_with_tag(bodies, "enemy", far) == beyond);
    assert_false(tn_body_next_with_tag(bodies, "enemy", beyond));

    run_ticks(in, 1);
    forget_events(in);
    tn_bodies_clear(bodies);
    run_ticks(in, 1);
    assert_silence(in);
    assert_false(bodies->next(bodies, TN_ID_NONE) || queries->overlaps(queries, zone, near));
    assert_int_equal(queries->sensors_of(queries, near, ids, 4), 0);
    assert_true(isinf(tn_body_distance(bodies, zone, near)));
    assert_string_equal(tn_body_tag(bodies, far), "");
}

FIELD_TEST(shortcuts_find_the_events_of_all_the_ticks_in_a_frame, UNITS)
{
    const tn_events *events = in->on.events;
    const tn_id floor = field_box(in, TN_BODY_FIXED, tn_vec(0, 0, -0.5f), tn_vec(9, 9, 1));
    const tn_id hero = field_cube(in, 0, 0, 0.52f);
    assert_ok(tn_sim_advance(in->on.sim->sim, 1, NULL, &error));
    assert_int_equal(tn_sim_ticks(in->on.sim->sim), 8);
    assert_near(tn_event_landed(events, hero)->speed / in->metre, sqrt(2 * 9.81 * 0.02), 0.02);
    assert_null(tn_event_landed(events, floor));
    assert_true(tn_event_other(tn_event_collided(events, floor), floor) == hero);
    assert_true(tn_event_involves(tn_event_collided(events, hero), floor));
    run_ticks(in, 1);
    assert_null(tn_event_collided(events, hero));
}

static void a_kart_describes_from_where_it_points(void **state)
{
    stage on = stage_open(IN_METRES "solver = rigid-prop\nsystems = wheel, walk\n"
                                    "[kart mine]\nyaw = 180\nposition = 0 0 0\n"
                                    "[body flag]\nkind = fixed\nposition = 0 20 0\n",
                          60);
    const tn_words words = tn_walk_describe(sim_table(on.sim, TN_WALKING), stage_id(&on, "mine"),
                                            stage_id(&on, "flag"));
    assert_contains(words.text, "3 o'clock, 20 meters");
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        field_test(directions_are_spoken_by_the_clock),
        cmocka_unit_test(an_actor_describes_from_where_it_looks),
        cmocka_unit_test(a_kart_describes_from_where_it_points),
        field_test(a_ray_ends_on_the_surface_itself),
        field_test(searches_find_by_distance_shape_and_tag),
        field_test(shortcuts_find_the_events_of_all_the_ticks_in_a_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

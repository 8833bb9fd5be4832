/* Up to 100 km out, where floats are 8 mm apart. */
#include "field.h"

/* Of a position there, in either unit. */
#define ROUNDING 0.016

static const tn_vec3 places[] = {{9000, 0, 0}, {-40000, 70000, 0}, {99900, -99900, 0}};

static tn_vec3 at(uint32_t place, float x, float y, float z)
{
    return tn_add(places[place], tn_vec(x, y, z));
}

/* Floors with a wall 5 m east of each place. */
static void build_yards(field *in)
{
    for (uint32_t i = 0; i < TN_COUNT(places); i++) {
        field_block(in, at(i, -32, -32, -1), at(i, 32, 32, 0));
        field_block(in, at(i, 5, -32, 0), at(i, 6, 32, 3));
    }
    field_build(in);
}

FIELD_TEST(a_slow_body_keeps_its_speed, RATES)
{
    set_gravity(in, 0);
    for (uint32_t i = 0; i < TN_COUNT(places); i++) {
        const tn_id ball = field_sphere(in, TN_BODY_DYNAMIC, places[i], 0.1f);
        set_velocity(in, ball, 0.05f, -1.5f, 0);
        run_for(in, 10);
        assert_vec_near(position_of(in, ball), at(i, 0.5f, -15, 0), ROUNDING);
    }
}

FIELD_TEST(a_crate_lands_slides_along_a_wall_and_is_heard_once_for_each, RATES | GROUNDS)
{
    build_yards(in);
    for (uint32_t i = 0; i < 4 * TN_COUNT(places); i++) {
        const tn_vec3 start = at(i / 4, 0.013f * (float)i, 0, 1);
        const tn_id body = i % 2 ? field_sphere(in, TN_BODY_DYNAMIC, start, 0.31f)
                                 : field_box(in, TN_BODY_DYNAMIC, start, tn_vec(0.62f, 1, 0.62f));
        field_set(in, body, ground_drag, 0);
        run_for(in, 1);
        assert_int_equal(count_of(in, TN_EVENT_LANDED), 1);
        forget_events(in);
        for (int tick = 0; tick < ticks_in(in, 4); tick++) {
            set_velocity(in, body, i % 4 < 2 ? 1.5f : 40, 0.7f, 0);
            run_ticks(in, 1);
        }
        assert_vec_near(position_of(in, body), at(i / 4, 4.69f, 2.8f, 0.31f), ROUNDING);
        assert_int_equal(in->on.log_count, 1);
        in->on.bodies->remove(in->on.bodies, body);
        run_ticks(in, 1);
        forget_events(in);
    }
}

FIELD_TEST(balls_exchange_momentum_and_glance_off_a_turned_wall_as_they_do_at_home, RATES)
{
    set_gravity(in, 0);
    for (uint32_t i = 0; i < TN_COUNT(places); i++) {
        field_slab(in, at(i, 6, 0, 0), tn_vec(1, 20, 4), tn_vec(0, 0, 45));
        const tn_id cue = field_sphere(in, TN_BODY_DYNAMIC, places[i], 0.05f);
        const tn_id ball = field_sphere(in, TN_BODY_DYNAMIC, at(i, 1, 0, 0), 0.05f);
        field_set(in, ball, bounciness, 1);
        set_velocity(in, cue, 3, 0, 0);
        forget_events(in);
        run_for(in, 3);
        assert_vec_near(velocity_of(in, cue), tn_vec(0, 0, 0), 1e-3);
        assert_vec_near(velocity_of(in, ball), tn_vec(0, -3, 0), 1e-3);
        assert_int_equal(count_of(in, TN_EVENT_COLLISION_STARTED), 2);
    }
}

/* Two walls whose faces are 1.5 m from the start along `into`, and 11.5 m along `along`. */
typedef struct turned_corner {
    tn_vec3 start, into, along;
} turned_corner;

enum {
    CORNERS = 32
};

static void build_corners(field *in, turned_corner corners[CORNERS])
{
    uint64_t seed = 5;
    for (int i = 0; i < CORNERS; i++) {
        const float far = 3100 * (float)i, yaw = random_between(&seed, 3, 87);
        const turned_corner made = corners[i] = (turned_corner){
            {far, 0.7f * far, 0}, tn_view_forward(yaw, 0), tn_view_forward(yaw + 90, 0)};
        field_slab(in, tn_add_scaled(made.start, made.into, 2), tn_vec(1, 60, 4),
                   tn_vec(0, 0, yaw));
        field_slab(in, tn_add_scaled(made.start, made.along, 12), tn_vec(9, 1, 4),
                   tn_vec(0, 0, yaw));
    }
    field_build(in);
}

static tn_id add_slider(field *in, uint32_t kind, tn_vec3 start, bool is_sphere)
{
    return is_sphere ? field_sphere(in, kind, start, 0.3f)
                     : field_box(in, kind, start, tn_vec(0.6f, 0.6f, 0.6f));
}

/* The walls' places are rounded as well as the body's. */
static void assert_in_corner(field *in, tn_id body, const turned_corner *corner, bool is_sphere)
{
    const float reach = is_sphere ? 0.3f : 0.3f * (corner->into.x + corner->into.y);
    const tn_vec3 way = tn_sub(position_of(in, body), corner->start);
    assert_vec_near(tn_vec(tn_dot(way, corner->into), tn_dot(way, corner->along), way.z),
                    tn_vec(1.5f - reach, 11.5f - reach, 0), 2 * ROUNDING);
}

FIELD_TEST(a_body_slides_along_a_turned_wall_into_a_corner_and_is_heard_twice, GROUNDS)
{
    turned_corner corners[CORNERS];
    build_corners(in, corners);
    set_gravity(in, 0);
    for (int i = 0; i < 2 * CORNERS; i++) {
        const turned_corner *corner = &corners[i / 2];
        const tn_id body = add_slider(in, TN_BODY_DYNAMIC, corner->start, i % 2);
        const tn_vec3 velocity = tn_add_scaled(tn_scale(corner->along, 12), corner->into, 4);
        forget_events(in);
        for (int tick = 0; tick < ticks_in(in, 1.2f); tick++) {
            set_velocity(in, body, velocity.x, velocity.y, 0);
            run_ticks(in, 1);
        }
        assert_in_corner(in, body, corner, i % 2);
        assert_int_equal(in->on.log_count, 2);
        in->on.bodies->remove(in->on.bodies, body);
        run_ticks(in, 1);
    }
}

FIELD_TEST(a_walker_slides_along_a_turned_wall_into_a_corner_and_stays_there, GROUNDS)
{
    turned_corner corners[CORNERS];
    build_corners(in, corners);
    for (int i = 0; i < 2 * CORNERS; i++) {
        const turned_corner *corner = &corners[i / 2];
        const tn_id walker = add_slider(in, TN_BODY_KINEMATIC, corner->start, i % 2);
        const tn_vec3 step = tn_add_scaled(corner->along, corner->into, 0.4f);
        for (int steps = 1; steps <= 30; steps++) {
            tn_walk_by(in->walking, walker, tn_scale(step, in->metre));
            if (steps >= 12) {
                assert_in_corner(in, walker, corner, i % 2);
            }
        }
        in->on.bodies->remove(in->on.bodies, walker);
    }
}

/* Without drag it gains g sin 20 degrees along the slope. */
FIELD_TEST(a_body_slides_down_a_slope_in_silence, GROUNDS)
{
    for (uint32_t i = 0; i < TN_COUNT(places); i++) {
        field_slab(in, places[i], tn_vec(60, 8, 1), tn_vec(0, 20, 0));
    }
    field_build(in);
    for (uint32_t i = 0; i < 4 * TN_COUNT(places); i++) {
        const tn_id body =
            add_slider(in, TN_BODY_DYNAMIC, at(i / 4, 0.013f * (float)i, 0, 1.2f), i % 2);
        field_set(in, body, ground_drag, 0);
        run_for(in, 1);
        forget_events(in);
        run_for(in, 2);
        assert_near(tn_length(velocity_of(in, body)), 3 * 9.81 * tn_sin_cos(20).sin, 0.02);
        assert_silence(in);
        in->on.bodies->remove(in->on.bodies, body);
    }
}

FIELD_TEST(a_walker_is_stopped_by_a_wall_however_often_it_tries, GROUNDS)
{
    build_yards(in);
    for (uint32_t i = 0; i < 8 * TN_COUNT(places); i++) {
        const float radius = 0.4f + 0.001f * (float)(i % 8);
        const tn_id player = field_sphere(in, TN_BODY_KINEMATIC, at(i / 8, 0, 0, 1), radius);
        for (int step = 0; step < 20; step++) {
            const tn_walk_result result = tn_walk_by(in->walking, player, native(in, 1, 0.5f, 0));
            assert_int_equal(result.blocked, step >= 4);
        }
        assert_near(position_of(in, player).x, at(i / 8, 5 - radius, 0, 0).x, ROUNDING);
        assert_near(position_of(in, player).y, at(i / 8, 0, 10, 0).y, 20 * ROUNDING / 2);
        in->on.bodies->remove(in->on.bodies, player);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        field_test(a_slow_body_keeps_its_speed),
        field_test(a_crate_lands_slides_along_a_wall_and_is_heard_once_for_each),
        field_test(balls_exchange_momentum_and_glance_off_a_turned_wall_as_they_do_at_home),
        field_test(a_body_slides_along_a_turned_wall_into_a_corner_and_is_heard_twice),
        field_test(a_walker_slides_along_a_turned_wall_into_a_corner_and_stays_there),
        field_test(a_body_slides_down_a_slope_in_silence),
        field_test(a_walker_is_stopped_by_a_wall_however_often_it_tries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

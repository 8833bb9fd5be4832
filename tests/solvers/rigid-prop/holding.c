/* What must hold: thin stacks, friction on a turntable, a drum, a cup, and a prop in the way. */
#include "kinds.h"

static void stack(setting choice, tn_shape shape, float thickness, int count)
{
    yard in = yard_with_floor(choice, "");
    tn_id ids[20];
    for (int i = 0; i < count; i++) {
        ids[i] = yard_add_shape(&in, prop_at(0, 0, ((float)i + 0.5f) * thickness), shape);
    }
    yard_run(&in, 5);
    for (int i = 1; i < count; i++) {
        assert_above(yard_position(&in, ids[i]).z - yard_position(&in, ids[i - 1]).z,
                     0.7 * thickness);
        assert_true(yard_asleep(&in, ids[i]));
    }
    assert_between(yard_position(&in, ids[count - 1]).z / (count - 0.5) / thickness, 0.9, 1.01);
    yard_close(&in);
}

static void thin_things_stack_and_sleep(void **state)
{
    for (setting choice = METRIC; choice < DISTANT; choice++) {
        stack(choice, tn_shape_box(1, 1, 0.01f), 0.01f, 20);
        stack(choice, tn_shape_cylinder(0.12f, 0.008f), 0.008f, 12);
        stack(choice, tn_shape_box(0.024f, 0.024f, 0.002f), 0.002f, 10);
        stack(choice, tn_shape_cylinder(0.012f, 0.002f), 0.002f, 10);
    }
}

static void a_crate_keeps_its_place_on_a_turntable(void **state)
{
    for (int i = 0; i < 6; i++) {
        const float spin = i % 2 ? 1 : 2.2f, radius = 2 / spin / spin;
        const prop_kind kinds[] = {CRATE, BARREL, TABLE};
        yard in = yard_open(METRIC, "");
        tn_body table = prop_at(0, 0, -0.1f);
        table.kind = TN_BODY_KINEMATIC;
        table.spin = tn_vec(0, 0, spin);
        const tn_id disc = yard_add_shape(&in, table, tn_shape_cylinder(5, 0.2f));
        tn_body body = prop_at(radius, 0, 0.3f);
        body.velocity.y = radius * spin;
        body.spin = table.spin;
        const tn_id id = add_prop(&in, body, kinds[i / 2], 0.5f);
        yard_run(&in, 1);
        const tn_vec3 seat =
            tn_pose_unapply(tn_body_read(in.bodies, disc).pose, yard_position(&in, id));
        yard_run(&in, 60);
        assert_vec_near(tn_pose_unapply(tn_body_read(in.bodies, disc).pose, yard_position(&in, id)),
                        seat, 0.02);
        yard_close(&in);
    }
}

static void nothing_escapes_a_drum_at_three_radians_a_second(void **state)
{
    for (int doublings = 0; doublings < 3; doublings++) {
        const float radius = ldexpf(1, doublings);
        yard in = yard_open(METRIC, "");
        tn_shape parts[22];
        for (uint32_t i = 0; i < TN_COUNT(parts); i++) {
            const tn_quat turn =
                tn_quat_about(tn_vec(0, 1, 0), i < 16 ? 22.5f * (float)i : 90 * (float)i);
            parts[i] = i < 16   ? tn_shape_box(0.42f * radius, 2, 0.05f)
                       : i < 20 ? tn_shape_box(0.04f, 2, 0.3f * radius)
                                : tn_shape_box(2.1f * radius, 0.05f, 2.1f * radius);
            const tn_vec3 out = i < 20 ? tn_vec(0, 0, i < 16 ? radius : 0.85f * radius)
                                       : tn_vec(0, i % 2 ? 1 : -1, 0);
            parts[i].offset = (tn_pose){tn_rotate(turn, out), turn};
        }
        tn_body drum = prop_at(0, 0, 0);
        drum.kind = TN_BODY_KINEMATIC;
        drum.spin = tn_vec(0, 3, 0);
        drum.shapes = parts;
        drum.shape_count = TN_COUNT(parts);
        assert_ok(in.bodies->add(in.bodies, &drum, NULL, &error));
        tn_id ids[64];
        for (int i = 0; i < 64; i++) {
            const tn_vec3 cell = {(float)(i & 3) - 1.5f, (float)(i >> 2 & 3) - 1.5f,
                                  (float)(i >> 4) - 1.5f};
            ids[i] = add_prop(&in, prop_at(0.3f * cell.x, 0.3f * cell.y, 0.3f * cell.z),
                              i % PROP_KINDS, 0.14f);
        }
        yard_run(&in, 12);
        for (int i = 0; i < 64; i++) {
            const tn_vec3 at = yard_position(&in, ids[i]);
            assert_true(hypotf(at.x, at.z) < 1.02f * radius && fabsf(at.y) < 1);
        }
        yard_close(&in);
    }
}

static void a_struck_prop_does_not_pass_through_another(void **state)
{
    for (int i = 0; i < 3 * CUP; i++) {
        yard in = yard_open(METRIC, "");
        tn_body body = prop_at(-1, 0, 0);
        body.gravity_scale = 0;
        const tn_id struck = add_prop(&in, body, i % CUP, 0.1f);
        body.pose.position.x = -0.5f;
        body.mass = 2000;
        const tn_id wall = yard_add_shape(&in, body, tn_shape_box(0.04f, 40, 40));
        body.pose.position.x = -1.3f;
        body.mass = 3 * tn_body_definition(in.bodies, struck).mass;
        body.velocity.x = i < CUP ? 30.0f : i < 2 * CUP ? 100.0f : 300.0f;
        const tn_id hammer = yard_add_shape(&in, body, tn_shape_box(0.2f, 0.2f, 0.2f));
        for (int tick = 0; tick < 10; tick++) {
            stage_run(&in.stage, 1);
            assert_below(yard_position(&in, struck).x, yard_position(&in, wall).x);
            assert_below(yard_position(&in, hammer).x, yard_position(&in, wall).x);
        }
        yard_close(&in);
    }
}

static void a_moving_cup_holds_things(void **state)
{
    for (int i = 0; i < 2 * PROP_KINDS; i++) {
        yard in = yard_with_floor(METRIC, "");
        tn_body body = prop_at(0, 0, 0.5f);
        body.friction = 0.1f;
        const tn_id cup = add_prop(&in, body, CUP, 1);
        const tn_id thing = add_prop(&in, prop_at(0.05f, 0, 1.2f), i / 2, 0.25f);
        yard_run(&in, 1);
        for (int tick = 0; tick < 180; tick++) {
            const float speed = (i % 2 ? 3.0f : 1.0f) * sinf((float)tick / 10);
            in.bodies->set_velocity(in.bodies, cup, tn_vec(speed, 1, 0), tn_vec(0, 0, 1));
            stage_run(&in.stage, 1);
        }
        const tn_vec3 at =
            tn_pose_unapply(tn_body_read(in.bodies, cup).pose, yard_position(&in, thing));
        assert_vec_near(at, tn_vec(0, 0, 0), 0.87);
        assert_true(fabsf(at.x) < 0.5f && fabsf(at.y) < 0.5f && at.z > -0.5f);
        yard_close(&in);
    }
}

/* Its middle ends below the faces that it hangs on. */
static void a_cup_hangs_on_a_post_of_triangles(void **state)
{
    for (setting choice = METRIC; choice < DISTANT; choice++) {
        yard in = yard_open(choice, "");
        yard_mesh_box(&in, (tn_bounds){{-0.2f, -0.2f, -3}, {0.2f, 0.2f, 0}});
        yard_build(&in);
        tn_body body = prop_at(0, 0, -0.3f);
        body.pose.rotation = tn_quat_about(tn_vec(1, 0, 0), 180);
        const tn_id cup = add_prop(&in, body, CUP, 1);
        yard_run(&in, 3);
        assert_vec_near(yard_position(&in, cup), tn_vec(0, 0, -0.5f), 0.005);
        yard_close(&in);
    }
}

static void what_nothing_holds_stays_awake(void **state)
{
    yard in = yard_with_floor(METRIC, "");
    tn_body body = prop_at(0, 0, 5);
    body.gravity_scale = 0;
    body.velocity.x = 0.004f;
    const tn_id drifter = add_prop(&in, body, CRATE, 1);
    /* As on a slope of a third of a degree. */
    in.bodies->set_gravity(in.bodies, tn_vec(-0.057f, 0, -9.81f));
    body = prop_at(0, 5, 0.25f);
    body.velocity.x = 0.1f;
    body.spin.y = 0.4f;
    const tn_id ball = add_prop(&in, body, BALL, 0.5f);
    const tn_id crate = add_prop(&in, prop_at(0, 9, 0.5f), CRATE, 1);
    yard_run(&in, 10);
    assert_near(yard_position(&in, drifter).x, 0.04, 1e-4);
    assert_near(yard_velocity(&in, ball).x, 0.1 - 10 * 0.057 * 5 / 7, 0.01);
    assert_true(yard_asleep(&in, crate));
    yard_close(&in);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thin_things_stack_and_sleep),
        cmocka_unit_test(a_crate_keeps_its_place_on_a_turntable),
        cmocka_unit_test(nothing_escapes_a_drum_at_three_radians_a_second),
        cmocka_unit_test(a_struck_prop_does_not_pass_through_another),
        cmocka_unit_test(a_moving_cup_holds_things),
        cmocka_unit_test(a_cup_hangs_on_a_post_of_triangles),
        cmocka_unit_test(what_nothing_holds_stays_awake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

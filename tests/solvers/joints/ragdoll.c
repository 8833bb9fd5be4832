/* Many joints at once, under contacts: a person of eleven capsules. */
#include "bench.h"

typedef struct limb {
    tn_vec3 from, to; /* its joint is at the first */
    float radius;
    uint32_t parent;
    float cone; /* in degrees; 0 for a hinge about y */
} limb;

static const limb limbs[] = {
    {{0, 0, 0.9f}, {0, 0, 1.1f}, 0.12f, 0, 0},
    {{0, 0, 1.1f}, {0, 0, 1.5f}, 0.13f, 0, 30},
    {{0, 0, 1.5f}, {0, 0, 1.8f}, 0.1f, 1, 40},
    {{0, 0.2f, 1.45f}, {0, 0.5f, 1.35f}, 0.05f, 1, 80},
    {{0, 0.5f, 1.35f}, {0.1f, 0.55f, 1.05f}, 0.04f, 3, 0},
    {{0, -0.2f, 1.45f}, {0, -0.5f, 1.35f}, 0.05f, 1, 80},
    {{0, -0.5f, 1.35f}, {0.1f, -0.55f, 1.05f}, 0.04f, 5, 0},
    {{0, 0.1f, 0.9f}, {0, 0.12f, 0.5f}, 0.07f, 0, 60},
    {{0, 0.12f, 0.5f}, {0, 0.12f, 0.05f}, 0.05f, 7, 0},
    {{0, -0.1f, 0.9f}, {0, -0.12f, 0.5f}, 0.07f, 0, 60},
    {{0, -0.12f, 0.5f}, {0, -0.12f, 0.05f}, 0.05f, 9, 0},
};

static tn_id add_limb(const bench *at, const limb *part)
{
    const tn_vec3 span = tn_scale(tn_sub(part->to, part->from), at->metre);
    const float radius = part->radius * at->metre;
    const tn_shape capsule =
        tn_shape_capsule(radius, tn_max(tn_length(span) - 2 * radius, 0.02f * at->metre));
    tn_body body = tn_body_default();
    body.shapes = &capsule;
    body.shape_count = 1;
    body.pose = tn_joint_frame(tn_add_scaled(tn_scale(part->from, at->metre), span, 0.5f), span);
    body.pose.rotation = tn_quat_multiply(body.pose.rotation, tn_quat_about(ALONG_Y, 90));
    tn_id id = TN_ID_NONE;
    assert_ok(at->on.bodies->add(at->on.bodies, &body, &id, &error));
    return id;
}

static void add_floor(const bench *at)
{
    const tn_shape slab = tn_shape_box(20 * at->metre, 20 * at->metre, at->metre);
    tn_body body = tn_body_default();
    body.kind = TN_BODY_FIXED;
    body.shapes = &slab;
    body.shape_count = 1;
    body.pose.position.z = -at->metre;
    assert_ok(at->on.bodies->add(at->on.bodies, &body, NULL, &error));
}

static tn_joint joint_of(const limb *part, tn_joint_drive drive)
{
    if (part->cone == 0) {
        return driven(limited(tn_joint_hinge(), TN_JOINT_TWIST_X, 0, 2), TN_JOINT_TWIST_X, drive);
    }
    return limited(limited(driven_ball(drive), TN_JOINT_SWING, 0, part->cone * DEGREES),
                   TN_JOINT_TWIST_X, -0.5f, 0.5f);
}

static void add_person(const bench *at, tn_joint_drive drive, tn_id *bodies, tn_id *joints)
{
    bodies[0] = add_limb(at, &limbs[0]);
    for (uint32_t i = 1; i < TN_COUNT(limbs); i++) {
        const limb *part = &limbs[i];
        bodies[i] = add_limb(at, part);
        joints[i] = join(at, joint_of(part, drive), bodies[part->parent], bodies[i], part->from,
                         part->cone == 0 ? ALONG_Y : tn_sub(part->to, part->from));
    }
}

/* Bodies on the ground press on their limits, which give more than under one body's weight. */
static void a_ragdoll_falls_and_comes_to_rest_within_its_limits(void **state)
{
    need(state, TN_CAN_BALL_DRIVES);
    const float give = 5 * DEGREES;
    for (int direction = 0; direction < 360; direction += 72) {
        bench *at = under_gravity(state);
        tn_id bodies[TN_COUNT(limbs)], joints[TN_COUNT(limbs)];
        add_floor(at);
        add_person(at, tn_drive_speed(0, 1), bodies, joints);
        launch(at, bodies[1], tn_rotate(tn_quat_about(ALONG_Z, (float)direction), tn_vec(3, 0, 0)),
               NOTHING);
        run(at, 8 * RATE);
        for (uint32_t i = 1; i < TN_COUNT(limbs); i++) {
            const tn_joint_limit twist =
                joint_of(&limbs[i], (tn_joint_drive){0}).limits[TN_JOINT_TWIST_X];
            assert_between(position_of(at, bodies[i]).z, -0.5f, 0.2f);
            assert_below(tn_length(velocity_of(at, bodies[i])), 0.05f);
            assert_below(measure(at, joints[i], TN_JOINT_DISTANCE), 2 * GIVE * our_share(at, 0.2f));
            assert_below(measure(at, joints[i], TN_JOINT_SWING), limbs[i].cone * DEGREES + give);
            assert_between(measure(at, joints[i], TN_JOINT_TWIST_X), twist.least - give,
                           twist.most + give);
        }
    }
}

static void a_ragdoll_on_springs_comes_back_to_its_pose(void **state)
{
    need(state, TN_CAN_BALL_DRIVES);
    need(state, TN_CAN_JOINT_SPRINGS);
    bench *at = in_space(state);
    tn_id bodies[TN_COUNT(limbs)], joints[TN_COUNT(limbs)];
    /* A scaled spring goes by its own two bodies, and at the waist would be slow to settle. */
    add_person(at, (tn_joint_drive){TN_DRIVE_SPRING, 0, 0, 30, 6, INFINITY}, bodies, joints);
    /* Or the blow would leave the whole of it spinning, with its limbs flung out. */
    join(at, tn_joint_fixed(), TN_ID_WORLD, bodies[0], limbs[0].from, ALONG_X);
    launch(at, bodies[4], tn_vec(5, 0, 0), NOTHING);
    run(at, 5);
    assert_above(measure(at, joints[3], TN_JOINT_SWING), 2 * ANGULAR_GIVE);
    run(at, 4 * RATE);
    for (uint32_t i = 1; i < TN_COUNT(limbs); i++) {
        assert_below(measure(at, joints[i], TN_JOINT_SWING), ANGULAR_GIVE * our_share(at, 0.08f));
        assert_near(measure(at, joints[i], TN_JOINT_TWIST_X), 0,
                    ANGULAR_GIVE * our_share(at, 0.05f));
    }
}

int test_ragdoll(bench *at)
{
    const struct CMUnitTest tests[] = {
        TEST(a_ragdoll_falls_and_comes_to_rest_within_its_limits),
        TEST(a_ragdoll_on_springs_comes_back_to_its_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

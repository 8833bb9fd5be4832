/* Every kind of prop is thrown at every kind of ground, from seeded heights, turns and speeds.
 *
 *     throws [ROUNDS]
 */
#include "kinds.h"

#include <stdlib.h>

/* In metres: props rest within this, and a contact may give back the height that it took. */
#define SLOP 0.0025

static uint32_t rounds = 2;

static tn_body random_throw(uint64_t *seed, float size)
{
    tn_body body = prop_at(0, 0, 0.5f + size);
    body.pose.position = tn_add(body.pose.position, tn_vec_abs(random_vector(seed, 1)));
    body.pose.rotation = random_rotation(seed);
    body.velocity = random_vector(seed, 2);
    body.velocity.z = -random_between(seed, 0, 4) * random_between(seed, 0, 4);
    body.spin = random_vector(seed, 12);
    body.bounciness = tn_max(random_between(seed, -0.8f, 0.8f), 0);
    body.friction = random_between(seed, 0, 1);
    return body;
}

/* Without friction, a flat floor can only push upward. Any edge that is felt would show. */
static void throw_at(yard *in, ground_kind ground, prop_kind kind, bool slides, uint64_t seed)
{
    const uint64_t story = seed;
    const float size = random_between(&seed, 0.2f, 1.2f);
    tn_body body = random_throw(&seed, size);
    body.friction = slides ? 0 : body.friction;
    const tn_id id = add_prop(in, body, kind, size);
    double before = energy_of(in, id), least = before;
    for (int tick = 0; tick < 110; tick++) {
        stage_run(&in->stage, 1);
        const double energy = energy_of(in, id);
        const tn_vec3 kick = tn_sub(yard_velocity(in, id), body.velocity);
        const bool grows = energy > least + in->gravity * SLOP + 1e-3 * fabs(before);
        const bool is_kicked = slides && ground != HILLS && hypotf(kick.x, kick.y) > 0.01f;
        const tn_vec3 at = yard_position(in, id);
        if (hypotf(at.x, at.y) > 5.5f - size) {
            break;
        }
        if (grows || is_kicked || at.z < (ground == HILLS ? hills(at.x, at.y) - 0.02f : 0)) {
            fail_msg("prop %d on ground %d, seed %llx, tick %d: gains %g J/kg, is kicked by %g "
                     "m/s, at z = %g",
                     kind, ground, (unsigned long long)story, tick, energy - least,
                     hypotf(kick.x, kick.y), at.z);
        }
        before = energy;
        least = fmin(energy, least);
    }
    in->bodies->remove(in->bodies, id);
}

static yard open_numbered(uint32_t ground)
{
    return open_ground(ground % 2 ? IMPERIAL : METRIC, ground / 2);
}

static void throw_numbered(yard *in, uint32_t ground, uint32_t prop)
{
    throw_at(in, ground / 2, prop / 2 % PROP_KINDS, prop % 2,
             (prop * 100ull + ground + 1) * 0x9e3779b97f4a7c15);
}

/* One throw in some hundreds is like these. */
static void nor_does_an_awkward_one(void **state)
{
    static const struct {
        uint32_t ground, prop;
    } awkward[] = {
        {6, 328},   /* a cup's near corner overtakes the lowest */
        {6, 587},   /* a rock turns another face down */
        {9, 341},   /* a barrel lands on its end */
        {8, 467},   /* a stick slides over a buried side */
        {9, 695},   /* a coin sinks beside one */
        {9, 1363},  /* a cup spins between two */
        {4, 1171},  /* a stick's end is on a seam */
        {11, 1231}, /* a cup slides onto another body */
        {1, 1245},  /* a coin wobbles too fast to be followed */
        {5, 1017},  /* so does a stick */
        {2, 1025},  /* a coin rolls on its rim */
        {10, 211},  /* another falls past the side of a body that is flush with the floor */
        {11, 907},  /* so does a stick */
        {11, 1743}, /* a stick's far end slaps down beside a seam */
        {10, 1111}, /* a barrel rolls over one, a little sunk */
        {15, 1215}, /* a whirling stick's fall is cut short */
        {15, 1324}, {14, 90}, /* a plate lands on a hump between its corners */
        {15, 68},   {14, 166},
    };
    for (size_t i = 0; i < TN_COUNT(awkward); i++) {
        yard in = open_numbered(awkward[i].ground);
        throw_numbered(&in, awkward[i].ground, awkward[i].prop);
        yard_close(&in);
    }
}

static void no_throw_gains_energy_or_feels_a_seam(void **state)
{
    for (uint32_t i = 0; i < 2 * GROUND_KINDS; i++) {
        yard in = open_numbered(i);
        for (uint32_t j = 0; j < 2 * PROP_KINDS * rounds; j++) {
            throw_numbered(&in, i, j);
        }
        yard_close(&in);
    }
}

static float swell(float x, float y)
{
    return 0.04f * tn_sin_cos(170 * x).sin * tn_sin_cos(115 * y).sin;
}

/* In metres: how far the deepest of a box's corners, or of a capsule's ends, is under the swell. */
static float depth_in_swell(const yard *in, tn_id id, tn_vec3 half, float radius)
{
    const tn_pose pose = {yard_position(in, id), tn_body_read(in->bodies, id).pose.rotation};
    float depth = 0;
    for (int i = 0; i < 8; i++) {
        const tn_vec3 at =
            tn_pose_apply(pose, tn_vec(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y,
                                       i & 4 ? half.z : -half.z));
        depth = tn_max(swell(at.x, at.y) + radius - at.z, depth);
    }
    return depth;
}

/* Most of its triangles are never collided, but buried under the plane of a few. */
static void a_fine_swell_holds_what_tumbles_on_it(void **state)
{
    yard in = yard_open(METRIC, "");
    yard_mesh(&in, 160, 0.06f, swell);
    yard_build(&in);
    uint64_t seed = 7;
    float deepest = 0;
    for (uint32_t i = 0; i < 12 * rounds; i++) {
        tn_body body = random_throw(&seed, 0.3f);
        body.velocity.z = 0;
        const tn_vec3 half = i % 2 ? tn_vec(0, 0, 0.4f) : tn_vec(0.3f, 0.2f, 0.15f);
        const float radius = i % 2 ? 0.15f : 0;
        const tn_id id = yard_add_shape(&in, body,
                                        i % 2 ? tn_shape_capsule(radius, 2 * half.z)
                                              : tn_shape_box(0.6f, 0.4f, 0.3f));
        for (int tick = 0; tick < 80; tick++) {
            stage_run(&in.stage, 1);
            deepest = tn_max(depth_in_swell(&in, id, half, radius), deepest);
        }
        assert_below(depth_in_swell(&in, id, half, radius), SLOP);
        in.bodies->remove(in.bodies, id);
    }
    assert_below(deepest, 4 * SLOP);
    yard_close(&in);
}

static tn_pose drop_level(yard *in, prop_kind kind, uint64_t seed)
{
    const float size = random_between(&seed, 0.3f, 1.5f);
    tn_body body = prop_at(0, 0, size);
    body.pose.position = tn_add(body.pose.position, tn_vec_abs(random_vector(&seed, 4)));
    body.pose.rotation = tn_quat_about(tn_vec(0, 0, 1), tn_max(random_between(&seed, -90, 90), 0));
    const tn_id id = add_prop(in, body, kind, size);
    yard_run(in, 1.5f);
    assert_below(
        tn_length(tn_cross(tn_sub(yard_position(in, id), body.pose.position), tn_vec(0, 0, 1))),
        0.02);
    const tn_pose pose = {yard_position(in, id), tn_body_read(in->bodies, id).pose.rotation};
    in->bodies->remove(in->bodies, id);
    return pose;
}

static void a_level_drop_ends_as_on_one_slab(void **state)
{
    const prop_kind standing[] = {CRATE, PLATE, STICK, BALL, BARREL, COIN, TABLE, CUP};
    yard slab = open_ground(METRIC, SLAB);
    for (ground_kind ground = BRUSH_TILES; ground < HILLS; ground++) {
        yard tiled = open_ground(METRIC, ground);
        for (uint32_t i = 0; i < TN_COUNT(standing) * rounds; i++) {
            const uint64_t seed = (i * 10ull + ground) * 0x9e3779b97f4a7c15;
            const tn_pose whole = drop_level(&slab, standing[i % TN_COUNT(standing)], seed);
            const tn_pose paved = drop_level(&tiled, standing[i % TN_COUNT(standing)], seed);
            const tn_quat turn = tn_quat_multiply(paved.rotation, tn_quat_invert(whole.rotation));
            assert_below(tn_length(tn_sub(paved.position, whole.position)), 0.02);
            assert_below(tn_length(tn_quat_to_turn(turn)), 2 * TN_PI / 180);
        }
        yard_close(&tiled);
    }
    yard_close(&slab);
}

/* Each block has a manifold of its own, and none of them alone holds the prop upright. */
static void a_landing_where_blocks_meet_is_square(void **state)
{
    yard in = open_ground(METRIC, BODY_TILES);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 100; i++) {
        tn_body body = prop_at(random_between(&seed, 0, 2), random_between(&seed, 0, 2), 2.5f);
        body.pose.rotation = tn_quat_about(tn_vec(0, 0, 1), random_between(&seed, 0, 90));
        const tn_id id = add_prop(&in, body, i % 2 ? BARREL : CRATE, 0.7f);
        yard_run(&in, 1.5f);
        const tn_vec3 moved = tn_sub(yard_position(&in, id), body.pose.position);
        assert_below(hypotf(moved.x, moved.y), 0.002);
        in.bodies->remove(in.bodies, id);
    }
    yard_close(&in);
}

/* A flat foot of 5 cm, and a wall that flares from it. */
static tn_id add_bowl(yard *in, tn_body body)
{
    enum {
        SIDES = 16
    };
    tn_vec3 corners[2 * SIDES + 1] = {0};
    uint32_t indices[SIDES][9];
    for (uint32_t i = 0; i < SIDES; i++) {
        const tn_sincos turn = tn_sin_cos(360.0f * (float)i / SIDES);
        const uint32_t own = 1 + 2 * i, next = 1 + 2 * ((i + 1) % SIDES);
        corners[own] = tn_vec(0.05f * turn.cos, 0.05f * turn.sin, 0);
        corners[own + 1] = tn_vec(0.1f * turn.cos, 0.1f * turn.sin, 0.04f);
        memcpy(indices[i], (uint32_t[]){0, next, own, own, next, next + 1, own, next + 1, own + 1},
               sizeof indices[i]);
    }
    const tn_convex bowl = tn_triangles(corners, TN_COUNT(corners), indices[0], 3 * SIDES);
    return yard_add_shape(in, body, tn_shape_mesh(&bowl));
}

/* Its floor has not been touched yet, and is no less there for that. */
static void a_prop_that_starts_at_speed_feels_no_seam(void **state)
{
    yard in = yard_with_floor(
        METRIC, "[body tile]\nkind = fixed\nbox = 2 2 0.1\ncount = 3 1 1\nposition = 0 0 0.05\n");
    for (int i = 0; i < 40; i++) {
        tn_body body = prop_at(0.7f + 0.007f * (float)i, 0.5f, 0.1f + 1e-8f * (float)(i % 4));
        body.velocity.x = 15;
        body.friction = 0;
        const tn_id id = add_bowl(&in, body);
        stage_run(&in.stage, 5);
        assert_vec_near(yard_velocity(&in, id), body.velocity, 0.01);
        in.bodies->remove(in.bodies, id);
    }
    yard_close(&in);
}

static void leaning_plates_come_to_rest(void **state)
{
    uint64_t seed = 1;
    yard in = yard_with_floor(METRIC, "");
    tn_id last = TN_ID_NONE;
    for (int i = 0; i < 12; i++) {
        tn_body body = prop_at(random_between(&seed, -0.1f, 0.1f),
                               random_between(&seed, -0.1f, 0.1f), 0.05f + 0.06f * (float)i);
        body.pose.rotation = tn_quat_from_turn(random_vector(&seed, 0.2f));
        last = yard_add_shape(&in, body, tn_shape_cylinder(0.12f, 0.01f));
    }
    yard_run(&in, 5);
    assert_true(yard_asleep(&in, last));
    yard_close(&in);
}

int main(int count, char **arguments)
{
    rounds = count > 1 ? (uint32_t)strtoul(arguments[1], NULL, 10) : rounds;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_throw_gains_energy_or_feels_a_seam),
        cmocka_unit_test(nor_does_an_awkward_one),
        cmocka_unit_test(a_fine_swell_holds_what_tumbles_on_it),
        cmocka_unit_test(a_level_drop_ends_as_on_one_slab),
        cmocka_unit_test(a_landing_where_blocks_meet_is_square),
        cmocka_unit_test(a_prop_that_starts_at_speed_feels_no_seam),
        cmocka_unit_test(leaning_plates_come_to_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

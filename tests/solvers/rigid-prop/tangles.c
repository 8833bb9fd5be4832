/* Seeded tangles of joints: trees, loops, joints that repeat each other and ones that cannot all
 * hold.
 *
 *     tangles [ROUNDS]
 */
#include <stdlib.h>

#include "rigs.h"
#include "yard.h"

#define MOST_BODIES 24u

#ifdef __SANITIZE_ADDRESS__
static uint32_t rounds = 4; /* each takes ten times as long */
#else
static uint32_t rounds = 20;
#endif

static uint32_t random_below(uint64_t *seed, uint32_t count)
{
    return (uint32_t)random_between(seed, 0, (float)count) % count;
}

/* It holds as it is made, and has nothing that does work. */
static tn_joint random_joint(uint64_t *seed)
{
    const uint32_t locks[] = {0x3f, 0x07, 0x07, 0x37, 0x37, 0x3e, 0x36, random_below(seed, 64)};
    tn_joint joint = tn_joint_locking(locks[random_below(seed, TN_COUNT(locks))]);
    for (uint32_t i = 0; i < TN_JOINT_MEASURES; i++) {
        if (tn_limit_is_locked(joint.limits[i])) {
            continue;
        }
        if (i <= TN_JOINT_Z || random_below(seed, 3) == 0) {
            joint.limits[i].least = -random_between(seed, 0, 1);
            joint.limits[i].most = random_between(seed, 0.1f, 1);
        }
        if (i < TN_JOINT_DISTANCE && random_below(seed, 4) == 0) {
            joint.drives[i] = tn_drive_speed(0, random_between(seed, 0, 5));
        }
    }
    return joint;
}

typedef enum tangle_kind {
    TREE,
    LOOPS,
    IMPOSSIBLE,
    TANGLE_KINDS
} tangle_kind;

static void add_tangle(const stage *on, tangle_kind kind, uint64_t seed, tn_vec3 origin)
{
    const tn_joints *joints = joints_of(on);
    const uint32_t count = 2 + random_below(&seed, MOST_BODIES - 2);
    const float spread = random_between(&seed, 0, 3);
    tn_id ids[MOST_BODIES] = {TN_ID_WORLD};
    tn_vec3 places[MOST_BODIES] = {origin};
    const bool is_loose = random_below(&seed, 2);
    for (uint32_t i = 1; i < count; i++) {
        const uint32_t parent = i - 1 - random_below(&seed, i < 3 ? i : 3);
        const tn_vec3 size =
            tn_add(tn_vec_abs(random_vector(&seed, 0.8f)), tn_vec(0.1f, 0.1f, 0.1f));
        const tn_shape shape = tn_shape_box(size.x, size.y, size.z);
        tn_body body = tn_body_default();
        places[i] = tn_add(places[parent], random_vector(&seed, 1));
        body.pose = (tn_pose){places[i], random_rotation(&seed)};
        body.shapes = &shape;
        body.shape_count = 1;
        body.mask = 0;
        body.mass = powf(10, random_between(&seed, 0, spread));
        body.velocity = random_vector(&seed, 5);
        body.spin = random_vector(&seed, 10);
        assert_ok(on->bodies->add(on->bodies, &body, &ids[i], &error));
        for (uint32_t more = kind == TREE ? 1 : 1 + random_below(&seed, 3), to = parent; more > 0;
             more--, to = random_below(&seed, i)) {
            tn_joint joint = random_joint(&seed);
            const tn_pose frame = {tn_lerp(places[i], places[to], 0.5f), random_rotation(&seed)};
            tn_joint_attach(&joint, on->bodies, ids[to], ids[i], frame);
            if (kind == IMPOSSIBLE && to != parent) {
                joint.frames[1].position =
                    tn_add(joint.frames[1].position, random_vector(&seed, 0.5f));
            }
            if (to > 0 || !is_loose) {
                assert_ok(joints->add(joints, &joint, NULL, NULL, &error));
            }
        }
    }
}

static stage open_space(const char *more)
{
    return stage_open("[modules]\nsolver = rigid-prop\n[simulation]\n%s", more);
}

/* With no gravity, all its energy is motion, which taking an error back must not add to. */
static void no_tangle_gains_energy_and_one_that_can_hold_does(void **state)
{
    for (uint32_t i = 0; i < rounds * TANGLE_KINDS; i++) {
        stage on = open_space("");
        add_tangle(&on, i % TANGLE_KINDS, (i + 1) * 0x9e3779b97f4a7c15, tn_vec(0, 0, 0));
        const double first = energy_in(&on);
        double most = 0, gap = 0;
        for (int tick = 0; tick < 120; tick++) {
            stage_run(&on, 1);
            most = isfinite(energy_in(&on)) ? fmax(energy_in(&on), most) : INFINITY;
            gap = tick < 30 || i % TANGLE_KINDS == IMPOSSIBLE ? 0 : fmax(gaps_of(&on).most, gap);
        }
        if (most > 1.01 * first || gap > 0.02) {
            fail_msg("tangle %u: has %g of its energy, and a gap of %g m", i, most / first, gap);
        }
        stage_close(&on);
    }
}

static void nor_does_one_that_swings(void **state)
{
    for (uint32_t i = 0; i < rounds; i++) {
        stage on = open_space("[scene]\ngravity = 0 0 -10\n");
        add_tangle(&on, i % IMPOSSIBLE, (i + 1) * 0xd1342543de82ef95, tn_vec(0, 0, 0));
        const double first = energy_in(&on);
        for (int tick = 0; tick < 200; tick++) {
            stage_run(&on, 1);
            assert_below(energy_in(&on), first + 0.01);
        }
        stage_close(&on);
    }
}

/* Its foot flies on freely until the wave from its pegs arrives, after 2 sqrt(l / g), or 5.7 s. */
static void a_net_that_its_own_weight_strains_swings_on(void **state)
{
    stage on = open_space(
        "[scene]\ngravity = 0 0 -10\n[body knot]\nsphere = 0.4\nmask = 0\ncount = 8 1 80\nspacing "
        "= 1 0 -1\n"
        "velocity = 0 3 0\n[joint peg]\nkind = ball\nb = knot.0\nanchor = 0 0 0.5\ncount = 8 1 1\n"
        "[joint warp]\nkind = ball\na = knot.0\nb = knot.8\nanchor = 0 0 -0.5\ncount = 8 1 79\n"
        "[joint weft]\nkind = ball\na = knot.0\nb = knot.1\nanchor = 0.5 0 0\ncount = 7 1 80\nstep "
        "= 1 0 8\n");
    stage_run(&on, 120);
    assert_near(stage_position(&on, "knot.639").y, 6, 0.3);
    stage_close(&on);
}

/* Tangles, and a net that is big enough for the threads to share. */
static stage open_tangles(const char *more)
{
    stage on = open_space(text_of(
        "%s[scene]\ngravity = 0 0 -10\n[body knot]\nsphere = 0.2\ncount = 30 30 1\nposition = 0 20 "
        "0\nspacing = 0.5 0.5 0\n"
        "[body rock]\nposition = 7 27 1\n[joint peg]\nb = knot.0\ncount = 2 2 1\nstep = 29 870 "
        "0\nbreak_force = 20000\n"
        "[joint warp]\nkind = ball\na = knot.0\nb = knot.30\ncount = 30 29 1\n"
        "[joint weft]\nkind = ball\na = knot.0\nb = knot.1\ncount = 29 30 1\nstep = 1 30 0\n",
        more));
    for (uint32_t i = 0; i < 12; i++) {
        add_tangle(&on, i % TANGLE_KINDS, (i + 1ull) * 0x2545f4914f6cdd1d,
                   tn_vec(10 * (float)i, 0, 0));
    }
    return on;
}

static uint64_t hash_after(stage *on, int ticks)
{
    stage_run(on, ticks);
    return tn_sim_hash(on->sim->sim);
}

static void the_bits_are_the_same_at_any_width_and_thread_count(void **state)
{
    const char *settings[] = {"threads = 1\n", "simd = baseline\n", "threads = 2\n",
                              "threads = 5\nsimd = baseline\n"};
    uint64_t hashes[TN_COUNT(settings)];
    for (size_t i = 0; i < TN_COUNT(settings); i++) {
        stage on = open_tangles(settings[i]);
        hashes[i] = hash_after(&on, 50);
        assert_int_equal(hashes[i], hashes[0]);
        stage_close(&on);
    }
}

static void saved_states_continue_bit_for_bit_through_breaks(void **state)
{
    stage on = open_tangles(""), other = open_tangles("threads = 2\n");
    stage_run(&on, 3);
    const saved snapshot = sim_save(on.sim, TN_STATE_SNAPSHOT),
                checkpoint = sim_save(on.sim, TN_STATE_CHECKPOINT);
    const uint32_t count = gaps_of(&on).count;
    const uint64_t hash = hash_after(&on, 60);
    assert_below(gaps_of(&on).count, count - 1);
    const saved later = sim_save(on.sim, TN_STATE_SNAPSHOT);
    const uint64_t later_hash = hash_after(&on, 10);
    sim_restore(on.sim, checkpoint);
    assert_int_equal(gaps_of(&on).count, count);
    assert_int_equal(hash_after(&on, 60), hash);
    sim_restore(other.sim, snapshot);
    assert_int_equal(hash_after(&other, 60), hash);
    sim_restore(other.sim, later);
    assert_int_equal(hash_after(&other, 10), later_hash);
    saved_free(snapshot);
    saved_free(checkpoint);
    saved_free(later);
    stage_close(&on);
    stage_close(&other);
}

static void joints_allocate_nothing_when_steady_and_leak_nothing(void **state)
{
    const char *text = text_of("[modules]\nsolver = rigid-prop\n[scene]\ngravity = 0 0 -10\n%s",
                               chain_text(4, 100, false, "hinge"));
    stage on = stage_open("%s", text);
    stage_run(&on, 200);
    const uint64_t allocations = on.sim->memory.allocations;
    stage_run(&on, 200);
    assert_int_equal(on.sim->memory.allocations, allocations);
    stage_close(&on);
    sim_fail_each_allocation(0, 3, text_of("%sbreak_force = 1\n", text));
}

int main(int count, char **arguments)
{
    rounds = count > 1 ? (uint32_t)strtoul(arguments[1], NULL, 10) : rounds;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_tangle_gains_energy_and_one_that_can_hold_does),
        cmocka_unit_test(nor_does_one_that_swings),
        cmocka_unit_test(a_net_that_its_own_weight_strains_swings_on),
        cmocka_unit_test(the_bits_are_the_same_at_any_width_and_thread_count),
        cmocka_unit_test(saved_states_continue_bit_for_bit_through_breaks),
        cmocka_unit_test(joints_allocate_nothing_when_steady_and_leak_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "probing.h"

#define TWO "[modules]\nsystems = probe, follower\n"

static saved save_after(uint32_t ticks, uint32_t purpose, const char *text)
{
    test_sim *sim = sim_open_bare("%s", text);
    sim_tick(sim, ticks);
    const saved state = sim_save(sim, purpose);
    sim_close(sim);
    return state;
}

static const char *refusal_of(test_sim *sim, const void *bytes, uint64_t size)
{
    const uint64_t hash = tn_sim_hash(sim->sim);
    tn_error error = {""};
    assert_int_equal(tn_sim_restore(sim->sim, bytes, size, &error), TN_BAD_INPUT);
    assert_int_equal(tn_sim_hash(sim->sim), hash);
    return text_of("%s", error.message);
}

static void a_snapshot_continues_in_a_simulation_with_another_order(void **state)
{
    const saved snapshot = save_after(4, TN_STATE_SNAPSHOT, "[modules]\nsystems = twin, probe\n");
    test_sim *sim = sim_open_bare("[modules]\nsystems = probe, twin\n");
    sim_restore(sim, snapshot);
    sim_tick(sim, 1);
    assert_int_equal(tn_sim_ticks(sim->sim), 5);
    assert_int_equal(probe_of(sim)->total, 15);
    saved_free(snapshot);
    sim_close(sim);
}

static void a_checkpoint_rolls_back_only_its_own_simulation(void **state)
{
    test_sim *sim = sim_open_bare(TWO);
    test_sim *other = sim_open_bare(TWO);
    sim_tick(sim, 2);
    const uint64_t hash = tn_sim_hash(sim->sim);
    const saved checkpoint = sim_save(sim, TN_STATE_CHECKPOINT);
    sim_tick(sim, 2);
    assert_int_not_equal(tn_sim_hash(sim->sim), hash);
    assert_contains(refusal_of(other, checkpoint.bytes, checkpoint.size), "another simulation's");
    sim_restore(sim, checkpoint);
    assert_int_equal(tn_sim_hash(sim->sim), hash);
    saved_free(checkpoint);
    sim_close(sim);
    sim_close(other);
}

static void any_cut_or_flipped_bit_is_refused_and_changes_nothing(void **state)
{
    const saved snapshot = save_after(3, TN_STATE_SNAPSHOT, TWO);
    test_sim *sim = sim_open_bare(TWO);
    for (uint64_t at = 0; at < snapshot.size; at++) {
        assert_contains(refusal_of(sim, snapshot.bytes, at),
                        at < 8 ? "not a Tenon snapshot" : "truncated");
        for (int bit = 0; bit < 8; bit++) {
            snapshot.bytes[at] ^= 1 << bit;
            (void)refusal_of(sim, snapshot.bytes, snapshot.size);
            snapshot.bytes[at] ^= 1 << bit;
        }
    }
    saved_free(snapshot);
    sim_close(sim);
}

/* FNV-1a by its published constants. */
static void seal(uint8_t *bytes, uint64_t size)
{
    uint64_t sum = 0xcbf29ce484222325;
    for (uint64_t i = 0; i < size - 8; i++) {
        sum = (sum ^ bytes[i]) * 0x100000001b3;
    }
    for (int i = 0; i < 8; i++) {
        bytes[size - 8 + i] = (uint8_t)(sum >> 8 * i);
    }
}

static void the_frame_has_its_documented_layout(void **state)
{
    uint8_t expected[] = "TENON\r\n\x1a"
                         "\1\0\0\0"
                         "\0\0\0\0"
                         "\1\0\0\0"
                         "\0\0\0\0"
                         "\3\0\0\0\0\0\0\0"
                         "\6\0\0\0\0\0\0\0"
                         "\0\0\0\0\0\0\0\0"
                         "\x08\0\0\0\0\0\0\0"
                         "\1\0\0\0"
                         "probe\0"
                         "\x30\0\0\0\0\0\0\0"
                         "checksum";
    seal(expected, sizeof expected - 1);
    const saved snapshot =
        save_after(3, TN_STATE_SNAPSHOT, WITH_PROBE "[simulation]\nunits = inch\n");
    assert_int_equal(snapshot.size, sizeof expected - 1);
    assert_memory_equal(snapshot.bytes, expected, snapshot.size);
    saved_free(snapshot);
}

static void a_faulty_directory_under_a_good_checksum_is_refused(void **state)
{
    const saved snapshot = save_after(3, TN_STATE_SNAPSHOT, TWO);
    test_sim *sim = sim_open_bare(TWO);
    const uint64_t directory = 32 + 2 * 16;
    for (uint64_t at = directory; at < snapshot.size - 8; at++) {
        /* With another letter, a name is that of a plugin that has since been removed. */
        const bool is_letter = snapshot.bytes[at] >= 'a' && snapshot.bytes[at] <= 'z';
        for (int bit = 1; bit < 8 && !is_letter; bit++) {
            snapshot.bytes[at] ^= 1 << bit;
            seal(snapshot.bytes, snapshot.size);
            (void)refusal_of(sim, snapshot.bytes, snapshot.size);
            snapshot.bytes[at] ^= 1 << bit;
        }
    }
    saved_free(snapshot);
    sim_close(sim);
}

static void other_units_or_one_refusal_change_nothing(void **state)
{
    static const char *const cases[][2] = {
        {TWO "[simulation]\nunits = inch\n", "the snapshot is in metres"},
        {TWO "[follower]\nrefuse_restore = on\n",
         "\"follower\" refuses its part of the snapshot: not today"},
    };
    const saved snapshot = save_after(3, TN_STATE_SNAPSHOT, TWO);
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        test_sim *sim = sim_open_bare("%s", cases[i][0]);
        assert_contains(refusal_of(sim, snapshot.bytes, snapshot.size), cases[i][1]);
        sim_close(sim);
    }
    saved_free(snapshot);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_snapshot_continues_in_a_simulation_with_another_order),
        cmocka_unit_test(a_checkpoint_rolls_back_only_its_own_simulation),
        cmocka_unit_test(any_cut_or_flipped_bit_is_refused_and_changes_nothing),
        cmocka_unit_test(the_frame_has_its_documented_layout),
        cmocka_unit_test(a_faulty_directory_under_a_good_checksum_is_refused),
        cmocka_unit_test(other_units_or_one_refusal_change_nothing),
    };
    return cmocka_run_group_tests(tests, use_fixtures, NULL);
}

/* Large inputs load whole, in memory that grows with them. benchmark.c has their times. */
#include "large.h"
#include "support/stage.h"

static double peak_for(const large_input *input, uint32_t count)
{
    test_sim *sim = sim_open_file(write_large(input, count), NULL);
    sim_tick(sim, 1);
    const double peak = (double)sim->memory.peak_bytes;
    sim_close(sim);
    return peak;
}

/* By a power of two, since arrays grow by doubling. */
static void eight_times_the_input_takes_at_most_nine_times_the_memory(void **state)
{
    for (const large_input *input = large_inputs; input->name; input++) {
        print_message("%s\n", input->name);
        assert_below(peak_for(input, 4000) / peak_for(input, 500), 9);
    }
}

static void a_hundred_thousand_bodies_are_where_their_sections_say(void **state)
{
    stage on = stage_around(
        sim_open_file(write_large(large_input_named("[body] sections"), 100000), NULL));
    assert_vec_near(stage_position(&on, "b99999"), tn_vec(3 * 99, 3 * 333, 1), 0);
    stage_close(&on);
}

static void a_crowd_of_thousands_spreads_until_each_has_room(void **state)
{
    stage on = stage_around(
        sim_open_file(write_large(large_input_named("actors on one spot"), 3000), NULL));
    for (tn_id id = TN_ID_NONE; (id = on.actors->next(on.actors, id));) {
        const tn_mover_state body = tn_actor_read(on.actors, id).mover;
        assert_true(tn_world_fits(on.queries->view_of(on.queries, id), body.hull, body.position,
                                  TN_CONTENTS_ACTOR));
    }
    stage_close(&on);
}

static void parents_nest_64_deep_and_no_deeper(void **state)
{
    const large_input *nested = large_input_named("nested entities");
    test_sim *sim = sim_open_file(write_large(nested, 1 + 65), NULL);
    assert_string_equal(sim->log.warnings, "");
    sim_close(sim);
    sim = sim_open_file(write_large(nested, 1 + 66), NULL);
    assert_int_equal(sim->log.warning_count, 1);
    assert_contains(sim->log.warnings,
                    "large.map: entity 1 (func_brush): it has over 64 ancestors");
    sim_close(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eight_times_the_input_takes_at_most_nine_times_the_memory),
        cmocka_unit_test(a_hundred_thousand_bodies_are_where_their_sections_say),
        cmocka_unit_test(a_crowd_of_thousands_spreads_until_each_has_room),
        cmocka_unit_test(parents_nest_64_deep_and_no_deeper),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

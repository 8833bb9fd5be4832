#include "support/stage.h"

#include <stdlib.h>

static const char *busy_scene(void)
{
    scratch_text("gem.obj", "v 9 0 0\nv -9 0 0\nv 0 9 0\nv 0 -9 0\nv 0 0 9\nv 0 0 -9\nv 0 0 0\n");
    return text_of(IN_INCHES "world = boxes\nmover = source\nsolver = rigid-prop\n"
                             "systems = carry, script\n"
                             "[block floor]\nmin = -4096 -4096 -16\nmax = 4096 4096 0\n"
                             "[body crate]\nbox = 20 20 20\nposition = 60 0 12\ncount = 2 2 2\n"
                             "spacing = 22 22 22\nmass = 10\n"
                             "[body gem]\nhull = gem.obj\nposition = 0 80 40\nspin = 90 0 30\n"
                             "[body lift]\nkind = kinematic\nbox = 64 64 8\nposition = -100 0 4\n"
                             "velocity = 0 0 10\nspin = 0 0 15\n"
                             "[body zone]\nkind = sensor\nbox = 90 90 90\nposition = 90 0 0\n"
                             "[actor rider]\nposition = -90 0 8\nsource.max_speed = 100\n"
                             "[actor porter]\npitch = -30\n"
                             "[script porter]\n20 = use 1\n30 = forward 1, yaw 20\n90 = attack 1\n",
                   64);
}

static void assert_same_events(const stage *a, const stage *b)
{
    uint32_t count = 0, other_count = 0;
    const tn_event *events = a->events->list(a->events, &count);
    const tn_event *others = b->events->list(b->events, &other_count);
    assert_int_equal(count, other_count);
    for (uint32_t i = 0; i < count; i++) {
        assert_string_equal(events[i].name, others[i].name);
        assert_true(events[i].a == others[i].a && events[i].b == others[i].b);
    }
}

static void a_fresh_simulation_continues_a_snapshot_bit_for_bit(void **state)
{
    for (int start = 0; start < 120; start += 13) {
        stage first = stage_open("%s", busy_scene());
        stage_run(&first, start);
        first.bodies->remove(first.bodies, stage_id(&first, "crate.7"));
        assert_ok(first.bodies->ignore(first.bodies, stage_id(&first, "crate.1"),
                                       stage_id(&first, "crate.5"), 1, &error));
        const saved snapshot = sim_save(first.sim, TN_STATE_SNAPSHOT);

        stage second = stage_open("%s", busy_scene());
        sim_restore(second.sim, snapshot);
        const tn_actor late = {.size = sizeof late, .name = "late", .position = {0, -200, 9}};
        assert_ok(first.actors->add(first.actors, &late, NULL, &error));
        assert_ok(second.actors->add(second.actors, &late, NULL, &error));
        for (int tick = 0; tick < 100; tick++) {
            assert_int_equal(tn_sim_hash(second.sim->sim), tn_sim_hash(first.sim->sim));
            stage_run(&first, 1);
            stage_run(&second, 1);
            assert_same_events(&first, &second);
        }
        saved_free(snapshot);
        stage_close(&first);
        stage_close(&second);
    }
}

/* Straight to the plugins, past the host's checksum. */
static void checking_a_damaged_chunk_changes_nothing(void **state)
{
    stage on = stage_open("%s", busy_scene());
    stage_run(&on, 40);
    const uint64_t hash = tn_sim_hash(on.sim->sim);
    const tn_provider *provider = NULL;
    uint64_t seed = 9;
    for (uint32_t i = 0; (provider = on.sim->host->find(on.sim->host, TN_STATE, i)); i++) {
        const tn_state *table = provider->table;
        saved good = {0};
        const tn_sink sink = saved_sink(&good, TN_STATE_SNAPSHOT);
        table->save(table, &sink);
        tn_chunk chunk = {.size = sizeof chunk,
                          .version = table->version,
                          .bytes = good.bytes,
                          .byte_count = good.size};
        assert_ok(table->check(table, &chunk, &error));
        for (int round = 0; round < 1000 && good.size > 0; round++) {
            const size_t at = (size_t)random_between(&seed, 0, (float)good.size) % good.size;
            const uint8_t kept = good.bytes[at];
            chunk.byte_count = at;
            assert_int_not_equal(table->check(table, &chunk, NULL), TN_OK);
            chunk.byte_count = good.size;
            good.bytes[at] = (uint8_t)random_between(&seed, 0, 256);
            (void)table->check(table, &chunk, NULL);
            good.bytes[at] = kept;
        }
        saved_free(good);
    }
    assert_int_equal(tn_sim_hash(on.sim->sim), hash);
    stage_close(&on);
}

static void a_steady_tick_allocates_nothing(void **state)
{
    stage on = stage_open("%s", busy_scene());
    stage_run(&on, 400);
    const uint64_t before = on.sim->memory.allocations;
    for (int tick = 0; tick < 200; tick++) {
        const uint32_t buttons = tick % 60 < 30 ? TN_BUTTON_JUMP : 0;
        stage_command(&on, "rider", (tn_command){.buttons = buttons});
        stage_run(&on, 1);
    }
    assert_int_equal(on.sim->memory.allocations, before);
    stage_close(&on);
}

static void running_out_of_memory_anywhere_is_an_error_without_a_leak(void **state)
{
    sim_fail_each_allocation(0, 25, busy_scene());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fresh_simulation_continues_a_snapshot_bit_for_bit),
        cmocka_unit_test(checking_a_damaged_chunk_changes_nothing),
        cmocka_unit_test(a_steady_tick_allocates_nothing),
        cmocka_unit_test(running_out_of_memory_anywhere_is_an_error_without_a_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

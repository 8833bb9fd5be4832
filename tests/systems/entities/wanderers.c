/* A crowd wanders OpenArena's maps with their entities running. The test takes the maps with the
 * most machinery; the benchmark, built with EVERY_MAP, takes all fifty. */
#include "support/openarena.h"
#include "support/stage.h"

#include <tenon/entities.h>

enum {
    PLAYERS = 16,
    TICKS = 5000,
};

static const char *const counted[] = {
    TN_EVENT_OPENED,   TN_EVENT_RAISED,     TN_EVENT_PRESSED,
    TN_EVENT_LAUNCHED, TN_EVENT_TELEPORTED, TN_EVENT_RESPAWNED,
    TN_EVENT_CRUSHED,  TN_EVENT_STUCK,      TN_EVENT_OUT_OF_RANGE};

typedef struct tally {
    uint32_t events[TN_COUNT(counted)];
    uint32_t trapped; /* at the end */
} tally;

static bool is_trapped(const stage *on, tn_id id)
{
    const tn_actor_state state = tn_actor_read(on->actors, id);
    const tn_world *view = on->queries->view_of(on->queries, id);
    return (state.flags & (TN_ACTOR_STUCK | TN_ACTOR_CRUSHED)) ||
           (tn_body_read(on->bodies, id).flags & TN_OBJECT_OUT_OF_RANGE) ||
           !tn_world_fits(view, state.mover.hull, state.mover.position,
                          TN_CONTENTS_SOLID | TN_CONTENTS_PLAYER_CLIP);
}

static void print_row(const char *name, const tally *row)
{
    printf("%-16s %7u", name, row->trapped);
    for (uint32_t i = 0; i < TN_COUNT(counted); i++) {
        printf(" %*u", (int)strlen(counted[i]), row->events[i]);
    }
    printf("\n");
}

static void wander(const char *name, tally *total)
{
    stage on = stage_open(
        IN_INCHES
        "world = brush\nmover = source\nsystems = script, entities\n"
        "[brush]\nfile = %s\n[actor bot]\ncount = %d\n"
        "[script bot]\n0 = wander 1\n"
        "[actor native]\ncount = %d\nsource.preset = quake3\n[script native]\n0 = wander 2\n",
        64, openarena_map(name), PLAYERS / 2, PLAYERS / 2);
    stage_run(&on, TICKS);
    tally row = {.trapped = 0};
    for (tn_id id = TN_ID_NONE; (id = on.actors->next(on.actors, id));) {
        row.trapped += is_trapped(&on, id);
    }
    total->trapped += row.trapped;
    for (uint32_t i = 0; i < TN_COUNT(counted); i++) {
        total->events[i] += row.events[i] = stage_count(&on, counted[i]);
    }
    print_row(name, &row);
    stage_close(&on);
}

static void no_wanderer_ends_stuck_or_inside_a_solid(void **state)
{
#ifdef EVERY_MAP
    const char *const *names = openarena_map_names;
    const uint32_t count = OPENARENA_MAP_COUNT;
#else
    static const char *const names[] = {"oa_dm2", "kaos2", "wrackdm17", "oa_shine", "oa_dm1"};
    const uint32_t count = TN_COUNT(names);
#endif
    (void)openarena_map(names[0]);
    printf("%-16s trapped", "map");
    for (uint32_t i = 0; i < TN_COUNT(counted); i++) {
        printf(" %s", counted[i]);
    }
    printf("\n");
    tally total = {.trapped = 0};
    for (uint32_t i = 0; i < count; i++) {
        wander(names[i], &total);
    }
    print_row("all", &total);
    assert_int_equal(total.trapped, 0);
    /* They did meet the machinery: everything up to respawning happened. */
    for (uint32_t i = 0; strcmp(counted[i], TN_EVENT_CRUSHED) != 0; i++) {
        assert_above(total.events[i], 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_wanderer_ends_stuck_or_inside_a_solid)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

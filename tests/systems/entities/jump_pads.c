/* Every jump pad of OpenArena's maps, taken by a player with the quake3 preset. The test takes
 * three maps; the benchmark, built with EVERY_MAP, takes all fifty. */
#include "maps.h"
#include "support/openarena.h"

#define QUAKE_RATE 125
#define GRAVITY 800.0f
#define STEP (1.0f / QUAKE_RATE)

typedef struct tally {
    uint32_t pads, clear, delivered;
    float worst_miss;
} tally;

/* The flight that Quake III's own rule gives: the velocity that takes the pad's middle to its
 * target at the top of an arc, set anew for as long as the player touches the pad. */
typedef struct flight {
    tn_vec3 end;
    int ticks;
    bool is_clear;
} flight;

static bool touches(const stage *on, tn_hull hull, tn_vec3 feet, tn_id pad, bool *any_other)
{
    const tn_world *view = on->queries->view(on->queries);
    const tn_contact_request request =
        tn_contacts_at(hull, feet, TN_CONTENTS_TRIGGER | TN_MASK_LIQUID);
    tn_contact contacts[16];
    bool found = false;
    for (uint32_t i = view->contacts(view, &request, contacts, TN_COUNT(contacts)); i-- > 0;) {
        const char *tag = tn_body_tag(on->bodies, contacts[i].object);
        found |= contacts[i].object == pad;
        *any_other |= contacts[i].object != pad && strcmp(tag, "field") != 0;
    }
    return found;
}

static flight fly(const stage *on, tn_id player, tn_id pad, tn_vec3 feet)
{
    const tn_hull hull = tn_actor_read(on->actors, player).mover.hull;
    const tn_vec3 way =
        tn_sub(target_of(on, pad), tn_bounds_centre(tn_body_read(on->bodies, pad).bounds));
    const float time = sqrtf(2 * fabsf(way.z) / GRAVITY);
    flight path = {feet, 0, way.z > 0};
    for (tn_vec3 velocity = tn_vec(0, 0, 1); path.is_clear && velocity.z > 0; path.ticks++) {
        bool is_diverted = false;
        if (touches(on, hull, path.end, pad, &is_diverted)) {
            velocity = tn_vec(way.x / time, way.y / time, GRAVITY * time);
        }
        const tn_vec3 next = tn_add(tn_add_scaled(path.end, velocity, STEP),
                                    tn_vec(0, 0, -GRAVITY * STEP * STEP / 2));
        const tn_trace_hit hit = tn_world_trace(on->queries->view_of(on->queries, player), hull,
                                                path.end, next, TN_MASK_PLAYER);
        path.is_clear = hit.fraction == 1 && !hit.flags && !is_diverted && velocity.z != 1;
        path.end = next;
        velocity.z -= GRAVITY * STEP;
    }
    return path;
}

/* From the pad's middle, or as near above that as the player fits. */
static void take_pad(stage *on, tn_id pad, const char *map, tally *total)
{
    const tn_id player = stage_id(on, "player");
    const tn_hull hull = tn_actor_read(on->actors, player).mover.hull;
    const tn_vec3 middle = tn_bounds_centre(tn_body_read(on->bodies, pad).bounds);
    const tn_vec3 start = tn_world_trace(on->queries->view_of(on->queries, player), hull,
                                         tn_add(middle, tn_vec(0, 0, 32)), middle, TN_MASK_PLAYER)
                              .position;
    put_player(on, start.x, start.y, start.z);
    const tn_vec3 feet = stage_position(on, "player");
    const flight path = fly(on, player, pad, feet);
    total->pads++;
    if (path.is_clear) {
        stage_run(on, path.ticks);
        const float miss = tn_length(tn_sub(stage_position(on, "player"), path.end));
        total->clear++;
        total->delivered += miss < 2;
        total->worst_miss = tn_max(total->worst_miss, miss);
        if (miss >= 2) {
            printf("%s: %s misses by %.1f in\n", map, tn_body_read(on->bodies, pad).name, miss);
        }
    }
}

static void every_pad_with_a_clear_path_throws_a_player_as_quake3_does(void **state)
{
#ifdef EVERY_MAP
    const char *const *names = openarena_map_names;
    const uint32_t count = OPENARENA_MAP_COUNT;
#else
    static const char *const names[] = {"wrackdm17", "oa_shine", "suspended"};
    const uint32_t count = TN_COUNT(names);
#endif
    tally total = {.pads = 0};
    for (uint32_t i = 0; i < count; i++) {
        stage on =
            stage_open(IN_INCHES "world = brush\nmover = source\nsystems = entities\n"
                                 "[source]\npreset = quake3\n[brush]\nfile = %s\n[actor player]\n",
                       QUAKE_RATE, openarena_map(names[i]));
        const tn_entities *entities = sim_table(on.sim, TN_ENTITIES);
        for (tn_id id = TN_ID_NONE; (id = tn_body_next_with_tag(on.bodies, "trigger_push", id));) {
            if (tn_entity_value(entities->record(entities, id), "target")) {
                take_pad(&on, id, names[i], &total);
            }
        }
        stage_close(&on);
    }
    printf("%u pads, %u with a clear path, %u delivered; the worst is %.2f in off\n", total.pads,
           total.clear, total.delivered, total.worst_miss);
    assert_above(total.clear, total.pads / 2.0);
    assert_int_equal(total.delivered, total.clear);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pad_with_a_clear_path_throws_a_player_as_quake3_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

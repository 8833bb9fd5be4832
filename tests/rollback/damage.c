/* Files that pass their checksum, and whose parts are at odds with each other. */
#include <tenon/calls.h>
#include <tenon/joints.h>
#include <tenon/netcode.h>
#include <tenon/record.h>

#include "game.h"
#include "patching.h"

static void append(saved *to, const void *bytes, uint64_t count)
{
    const tn_sink sink = saved_sink(to, TN_STATE_SNAPSHOT);
    sink.write(&sink, bytes, count);
}

/* With FNV-1a by its published constants. */
static void reseal(saved file)
{
    uint64_t sum = 0xcbf29ce484222325;
    for (uint64_t i = 0; i < file.size - sizeof sum; i++) {
        sum = (sum ^ file.bytes[i]) * 0x100000001b3;
    }
    memcpy(file.bytes + file.size - sizeof sum, &sum, sizeof sum);
}

static uint8_t *find_text(saved file, const char *text)
{
    uint8_t *found = memmem(file.bytes, file.size, text, strlen(text) + 1);
    assert_non_null(found);
    return found;
}

static uint64_t number_at(const uint8_t *bytes)
{
    uint64_t number = 0;
    memcpy(&number, bytes, sizeof number);
    return number;
}

/* Of two snapshots that each have the solver's chunk and then the scene's. */
static saved spliced(saved for_solver, saved for_scene)
{
    enum {
        HEADER = 32,
        FOOTER = 16,
        FIRST_ENTRY = 12 + sizeof "rigid-prop"
    };
    const uint64_t first = number_at(for_solver.bytes + for_solver.size - FOOTER);
    const uint64_t second = number_at(for_scene.bytes + for_scene.size - FOOTER);
    assert_string_equal((char *)for_solver.bytes + first + 12, "rigid-prop");
    const uint64_t scene_start = HEADER + (number_at(for_scene.bytes + second) + 15) / 16 * 16;
    saved whole = {0};
    append(&whole, for_solver.bytes, HEADER + (number_at(for_solver.bytes + first) + 15) / 16 * 16);
    append(&whole, for_scene.bytes + scene_start, second - scene_start);
    const uint64_t footer[] = {whole.size, 0};
    append(&whole, for_solver.bytes + first, FIRST_ENTRY);
    append(&whole, for_scene.bytes + second + FIRST_ENTRY,
           for_scene.size - FOOTER - second - FIRST_ENTRY);
    append(&whole, footer, sizeof footer);
    reseal(whole);
    return whole;
}

enum change {
    NOTHING,
    MORE_BODIES,
    NO_CRATE,
    FIXED_CRATE,
    A_JOINT,
    ANOTHER_JOINT,
    CHANGES
};

static saved saved_after(enum change change)
{
    stage on = played(RIGID FLOOR CRATE "[body ball]\nsphere = 0.5\nposition = 0 3 0.5\n", 5);
    const tn_id crate = stage_id(&on, "crate");
    tn_body body = tn_body_definition(on.bodies, crate);
    for (int i = 0; change == MORE_BODIES && i < 200; i++) {
        body.name = NULL;
        body.pose.position = tn_vec(-9, -9, 0.5f + 2 * (float)i);
        assert_ok(on.bodies->add(on.bodies, &body, NULL, &error));
    }
    if (change == NO_CRATE) {
        on.bodies->remove(on.bodies, crate);
    } else if (change == FIXED_CRATE) {
        body.kind = TN_BODY_FIXED;
        assert_ok(on.bodies->redefine(on.bodies, crate, &body, &error));
    } else if (change >= A_JOINT) {
        const tn_joints *joints = sim_table(on.sim, TN_JOINTS);
        tn_joint joint = tn_joint_locking(0);
        joint.bodies[0] = crate;
        joint.bodies[1] = change == A_JOINT ? TN_ID_WORLD : stage_id(&on, "ball");
        assert_ok(joints->add(joints, &joint, "tie", NULL, &error));
    }
    const saved snapshot = sim_save(on.sim, TN_STATE_SNAPSHOT);
    stage_close(&on);
    return snapshot;
}

/* Its hash, after which every object is removed. */
static uint64_t play_on(saved snapshot)
{
    stage on = open_game(RIGID FLOOR CRATE "[body ball]\nsphere = 0.5\nposition = 0 3 0.5\n");
    sim_restore(on.sim, snapshot);
    stage_run(&on, 3);
    const uint64_t hash = tn_sim_hash(on.sim->sim);
    for (tn_id id; (id = on.bodies->next(on.bodies, TN_ID_NONE));) {
        on.bodies->remove(on.bodies, id);
    }
    stage_run(&on, 1);
    stage_close(&on);
    saved_free(snapshot);
    return hash;
}

static void a_solvers_chunk_of_other_bodies_or_joints_counts_as_none(void **state)
{
    saved snapshots[CHANGES];
    for (enum change i = NOTHING; i < CHANGES; i++) {
        snapshots[i] = saved_after(i);
    }
    for (enum change scene = NOTHING; scene < CHANGES; scene++) {
        const saved without = spliced(snapshots[scene], snapshots[scene]);
        find_text(without, "rigid-prop")[0] = 'f';
        reseal(without);
        const uint64_t rebuilt = play_on(without);
        for (enum change solver = NOTHING; solver < CHANGES; solver++) {
            if (solver != scene) {
                assert_int_equal(play_on(spliced(snapshots[solver], snapshots[scene])), rebuilt);
            }
        }
    }
    for (enum change i = NOTHING; i < CHANGES; i++) {
        saved_free(snapshots[i]);
    }
}

static void assert_refuses(stage *on, saved snapshot, const char *cause)
{
    const uint64_t hash = tn_sim_hash(on->sim->sim);
    tn_error error = {""};
    reseal(snapshot);
    assert_int_equal(tn_sim_restore(on->sim->sim, snapshot.bytes, snapshot.size, &error),
                     TN_BAD_INPUT);
    assert_contains(error.message, cause);
    assert_int_equal(tn_sim_hash(on->sim->sim), hash);
    saved_free(snapshot);
    stage_close(on);
}

static void a_snapshot_without_the_scene_is_refused(void **state)
{
    test_sim *bare = sim_open_bare("[modules]\nsolver = rigid-prop\n");
    stage on = played(RIGID FLOOR CRATE, 1);
    assert_refuses(&on, sim_save(bare, TN_STATE_SNAPSHOT), "has no state of \"scene\"");
    sim_close(bare);
}

static void an_actor_of_a_props_shapes_is_refused(void **state)
{
    const tn_shape shapes[] = {tn_shape_cylinder(1, 1), tn_shape_sphere(1), tn_shape_sphere(2)};
    for (uint32_t count = 1; count <= 2; count++) {
        stage on = open_game(RIGID);
        tn_body body = tn_body_default();
        body.name = "changeling";
        body.shapes = &shapes[count - 1];
        body.shape_count = count;
        assert_ok(on.bodies->add(on.bodies, &body, NULL, &error));
        const saved snapshot = sim_save(on.sim, TN_STATE_SNAPSHOT);
        find_text(snapshot, body.name)[strlen(body.name) + 1] = TN_BODY_ACTOR;
        assert_refuses(&on, snapshot, "an actor is one box, sphere or capsule");
    }
}

/* A mover whose time stands still leaves the ground as it finds it. */
static void an_actor_that_stands_on_itself_touches_nothing(void **state)
{
    stage on = open_game(RIGID PLAYER "source.time_scale = 0\n");
    const tn_id player = stage_id(&on, "player");
    tn_actor_state own = stage_actor(&on, "player");
    own.mover.ground = player;
    on.actors->set_state(on.actors, player, &own);
    stage_run(&on, 3);
    assert_int_equal(stage_count(&on, TN_EVENT_COLLISION_STARTED), 0);
    stage_close(&on);
}

static void an_array_that_is_shorter_than_its_count_is_refused(void **state)
{
    static const char delta[] = "no delta";
    recorded game = recorded_open("[modules]\n", "game.ini");
    const tn_netcode *net = sim_table(game.on.sim, TN_NETCODE);
    assert_int_equal(net->apply_delta(net, (const uint8_t *)delta, sizeof delta, NULL),
                     TN_BAD_INPUT);
    assert_ok(recorded_finish(&game, scratch_path("whole"), &error));
    size_t size = 0;
    saved file = {(uint8_t *)file_contents(scratch_path("whole"), &size), 0, 0};
    file.size = size;
    find_text(file, delta)[sizeof delta + 2] = 1;
    reseal(file);
    tn_replay *replay = NULL;
    tn_error error = {""};
    const char *path = scratch_bytes("short", file.bytes, size);
    assert_int_equal(tn_replay_open(path, NULL, NULL, &replay, &error), TN_BAD_INPUT);
    assert_contains(error.message, "\"apply_delta\" has fewer items than it counts");
}

#define EVERY_SYSTEM                                                                               \
    RIGID "world = boxes\nsystems = entities, carry, wheel, car, walk, ragdoll, chunks\n" BLOCK    \
        CRATE PLAYER "[kart kart]\nposition = 9 0 1\n[car van]\nposition = -9 0 1\n"               \
          "[ragdoll doll]\nposition = 0 -9 1\n[joint tie]\nb = crate\n"

/* With NULL for the pointers in `absent`, and otherwise zeros that begin with their size. */
static void call_without(const tn_call *call, const void *table, tn_id id, uint32_t absent)
{
    _Alignas(max_align_t) char arguments[TN_MOST_ARGUMENT_BYTES] = {0};
    _Alignas(max_align_t) uint32_t rooms[TN_MOST_PARAMETERS][512] = {0};
    for (uint32_t i = 0; call->parameters[i].kind; i++) {
        const tn_parameter *parameter = &call->parameters[i];
        const int kind = (int)parameter->kind;
        char *argument = arguments + parameter->value.offset;
        const void *room = absent >> i & 1 && kind != TN_PARAMETER_ERROR ? NULL : rooms[i];
        rooms[i][0] = kind == TN_PARAMETER_SIZED ? parameter->size : strchr("tp", kind) ? '#' : 0;
        if (strchr("tpszaBASEHoe", kind)) {
            memcpy(argument, (const void *)&room, sizeof room);
        } else if (kind == TN_PARAMETER_ID) {
            memcpy(argument, &id, sizeof id);
        } else if (kind == TN_PARAMETER_WORD) {
            memcpy(argument, &(uint32_t){1}, sizeof(uint32_t));
        } else if (kind == TN_PARAMETER_NUMBER) {
            memcpy(argument, &(float){1}, sizeof(float));
        }
    }
    call->invoke(table, arguments);
}

static uint32_t pointers_of(const tn_call *call)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; call->parameters[i].kind; i++) {
        bits |= (uint32_t)(strchr("tpszaBASEHo", (int)call->parameters[i].kind) != NULL) << i;
    }
    return bits;
}

static void try_call(const char *interface, const tn_call *call)
{
    stage on = open_game(EVERY_SYSTEM);
    const void *table = sim_table(on.sim, interface);
    const uint32_t pointers = pointers_of(call);
    const tn_joints *joints = sim_table(on.sim, TN_JOINTS);
    const tn_id ids[] = {stage_id(&on, "crate"),       stage_id(&on, "player"),
                         stage_id(&on, "kart"),        stage_id(&on, "van"),
                         stage_id(&on, "doll.pelvis"), joints->find(joints, "tie")};
    for (uint32_t i = 0; i < TN_COUNT(ids); i++) {
        uint32_t absent = 0;
        do {
            call_without(call, table, ids[i], absent);
            absent = (absent - pointers) & pointers;
        } while (absent);
    }
    stage_run(&on, 1);
    stage_close(&on);
}

/* A recording can say of any pointer that it was NULL, and name a handle or a world that is not. */
static void every_recorded_call_survives_null_pointers(void **state)
{
    stage on = open_game(EVERY_SYSTEM);
    const tn_plugin *plugin = NULL;
    uint32_t tried = 0;
    for (uint32_t next = 0; (plugin = on.sim->host->plugin(on.sim->host, next)); next++) {
        for (uint32_t i = 0; i < plugin->interface_count; i++) {
            const tn_interface *interface = &plugin->interfaces[i];
            for (uint32_t k = 0; k < interface->call_count; k++) {
                if (interface->calls[k].proxy) {
                    try_call(interface->name, &interface->calls[k]);
                    tried++;
                }
            }
        }
    }
    assert_above(tried, 50);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_solvers_chunk_of_other_bodies_or_joints_counts_as_none),
        cmocka_unit_test(a_snapshot_without_the_scene_is_refused),
        cmocka_unit_test(an_actor_of_a_props_shapes_is_refused),
        cmocka_unit_test(an_actor_that_stands_on_itself_touches_nothing),
        cmocka_unit_test(an_array_that_is_shorter_than_its_count_is_refused),
        cmocka_unit_test(every_recorded_call_survives_null_pointers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

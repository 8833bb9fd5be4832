#include "targets.h"

#include <stdlib.h>
#include <tenon/chunks.h>
#include <tenon/netcode.h>
#include <tenon/queries.h>
#include <tenon/record.h>

#include "cli/sweeps.h"
#include "common/base/hash.h"
#include "exercise.h"
#include "platform/checksum.h"
#include "rollback/solvers.h"
#include "validator_reader.h"

/* For loading. A level that is as small as these inputs never needs so much. */
#define MOST_BYTES (UINT64_C(64) << 20)
#define MOST_TICKS_REPLAYED 48u
#define VEHICLE_BSP_BYTES 0x25cu

#define WITH_VISITORS                                                                              \
    "mover = source\nsolver = rigid-prop\n[scene]\ngravity = 0 0 -800 in/s2\n"                     \
    "[body crate]\ntag = visitor\nbox = 16 16 16 in\n[body ball]\ntag = visitor\nsphere = 8 in\n"  \
    "[actor guest]\ntag = visitor\nposition = 0 0 0\n[script guest]\n0 = wander 1\n"
#define BRUSH_LEVEL(file)                                                                          \
    "[simulation]\nunits = inch\nrate = 16\n[brush]\nfile = " file "\n[entities]\nmodels = .\n"    \
    "[modules]\nworld = brush\nsystems = entities, script\n" WITH_VISITORS "[actor player]\n"
#define LEVEL_OF(world, more)                                                                      \
    "[" world "]\nfile = input\n" more "[modules]\nworld = " world                                 \
    "\nsystems = script\n" WITH_VISITORS
#define ON_A_FLOOR(systems)                                                                        \
    "[modules]\nworld = boxes\nmover = source\nsolver = rigid-prop\nsystems = " systems "\n"       \
    "[scene]\ngravity = 0 0 -10\n[block floor]\nmin = -99 -99 -1\nmax = 99 99 0\n"

static struct {
    const char *folder, *ini, *input, *parts, *yard, *decoys;
    const char *solver_lines[TN_COUNT(solvers)][3];
    test_sim *traced; /* it never changes, and opening it would take most of the time */
} kept;

static test_sim *prepare_capped(tn_sim_options *options)
{
    options->plugin_path = kept.decoys;
    test_sim *sim = sim_prepare(options);
    sim->memory.most_bytes = MOST_BYTES;
    return sim;
}

static test_sim *open_capped(const fuzz_target *target)
{
    tn_sim_options options = {0};
    test_sim *sim = prepare_capped(&options);
    assert_ok(tn_sim_open_text(target->ini, kept.ini, &options, &sim->sim, &error));
    sim->host = tn_sim_host(sim->sim);
    return sim;
}

/* One line of text that names a file. All of them have absolute paths here. */
static void check_refusal(tn_status status, const tn_error *error, bool may_want_memory)
{
    bool is_clear = strchr(error->message, '/') != NULL;
    for (const char *at = error->message; *at; at++) {
        is_clear = is_clear && ((uint8_t)*at >= ' ' || *at == '\t');
    }
    if (status == TN_NO_MEMORY ? !may_want_memory : !is_clear) {
        fail_msg("status %u: %s", status, error->message);
    }
}

static bool open_and_run(const void *ini, size_t size, bool may_want_memory, uint32_t ticks)
{
    tn_sim_options options = {0};
    test_sim *sim = prepare_capped(&options);
    tn_error error = {""};
    const tn_status status = tn_sim_open_bytes(ini, size, kept.ini, &options, &sim->sim, &error);
    if (status == TN_OK) {
        sim->host = tn_sim_host(sim->sim);
        bring_objects_to_level(sim);
        exercise(sim, ticks);
        check_snapshot(sim);
    } else {
        check_refusal(status, &error, may_want_memory);
    }
    sim_close(sim);
    return status == TN_OK;
}

static void write_input(const fuzz_target *target, const uint8_t *bytes, size_t size)
{
    char path[4096];
    (void)snprintf(path, sizeof path, "%s%s", kept.folder, target->file ? target->file : "input");
    write_file(path, bytes, size);
}

static bool run_file(const fuzz_target *target, const uint8_t *bytes, size_t size)
{
    write_input(target, bytes, size);
    return open_and_run(target->ini, strlen(target->ini), false, 4);
}

/* For a format in which a few bytes can stand for much. */
static bool run_packed_file(const fuzz_target *target, const uint8_t *bytes, size_t size)
{
    write_input(target, bytes, size);
    return open_and_run(target->ini, strlen(target->ini), true, 4);
}

/* The input is the end of the ini. */
static bool run_ini(const fuzz_target *target, const uint8_t *bytes, size_t size)
{
    const size_t start = strlen(target->ini);
    uint8_t *text = malloc(start + size + (size == 0));
    assert_non_null(text);
    memcpy(text, target->ini, start);
    memcpy(text + start, bytes, size);
    const bool accepted = open_and_run(text, start + size, true, start ? 10 : 3);
    free(text);
    return accepted;
}

/* A copy with the right checksum, which would otherwise turn nearly every input away. */
static uint8_t *sealed(const uint8_t *bytes, size_t size)
{
    uint8_t *copy = malloc(size + (size == 0));
    assert_non_null(copy);
    memcpy(copy, bytes, size);
    if (size >= sizeof(uint64_t)) {
        const uint64_t sum = checksum_add(CHECKSUM_START, copy, size - sizeof sum);
        memcpy(copy + size - sizeof sum, &sum, sizeof sum);
    }
    return copy;
}

static bool run_snapshot(const fuzz_target *target, const uint8_t *bytes, size_t size)
{
    (void)target;
    const bool is_second = memmem(bytes, size, solvers[1].name, strlen(solvers[1].name));
    tn_sim_options options = {.overrides = kept.solver_lines[is_second], .override_count = 3};
    test_sim *sim = prepare_capped(&options);
    assert_ok(tn_sim_open(kept.yard, &options, &sim->sim, &error));
    sim->host = tn_sim_host(sim->sim);
    const uint64_t hash = tn_sim_hash(sim->sim);

    uint8_t *snapshot = sealed(bytes, size);
    tn_error error = {""};
    const tn_status status = tn_sim_restore(sim->sim, snapshot, size, &error);
    free(snapshot);
    if (status == TN_OK) {
        exercise(sim, 3);
    } else {
        tn_error_locate(&error, (tn_place){.file = kept.input});
        check_refusal(status, &error, false);
        assert_int_equal(tn_sim_hash(sim->sim), hash);
    }
    sim_close(sim);
    return status == TN_OK;
}

/* It is given a good seal. */
static bool run_delta(const fuzz_target *target, const uint8_t *bytes, size_t size)
{
    test_sim *sim = open_capped(target);
    const uint64_t hash = tn_sim_hash(sim->sim);
    const tn_netcode *net = sim_table(sim, TN_NETCODE);
    const uint32_t seal = (uint32_t)(hash_words(HASH_START, bytes, size) >> 32);
    uint8_t *delta = malloc(size + sizeof seal);
    assert_non_null(delta);
    memcpy(delta, bytes, size);
    memcpy(delta + size, &seal, sizeof seal);
    const tn_status status = net->apply_delta(net, delta, (uint32_t)(size + sizeof seal), NULL);
    free(delta);
    if (status == TN_OK) {
        exercise(sim, 2);
    } else if (status != TN_NO_MEMORY) {
        assert_int_equal(tn_sim_hash(sim->sim), hash);
    }
    sim_close(sim);
    return status == TN_OK;
}

static bool run_recording(const fuzz_target *target, const uint8_t *bytes, size_t size)
{
    (void)target;
    uint8_t *recording = sealed(bytes, size);
    write_file(kept.input, recording, size);
    free(recording);

    tn_sim_options options = {0};
    test_sim *sim = prepare_capped(&options);
    tn_replay *replay = NULL;
    tn_error error = {""};
    tn_status status = tn_replay_open(kept.input, kept.folder, &options, &replay, &error);
    if (status == TN_OK) {
        sim->sim = tn_replay_sim(replay);
        sim->host = tn_sim_host(sim->sim);
        for (uint32_t i = 0; i < MOST_TICKS_REPLAYED && status == TN_OK && is_small(sim); i++) {
            status = tn_replay_step(replay, &error);
        }
        if (status == TN_OK) {
            exercise(sim, 1);
        }
        sim->sim = NULL;
    }
    if (status != TN_OK) {
        check_refusal(status, &error, true);
    }
    tn_replay_close(replay);
    sim_close(sim);
    return status == TN_OK;
}

/* A vehicle's BSP, then its bike parts. */
static bool run_vehicle(const fuzz_target *target, const uint8_t *bytes, size_t size)
{
    const size_t first = size < VEHICLE_BSP_BYTES ? size : VEHICLE_BSP_BYTES;
    write_file(kept.parts, bytes + first, size - first);
    return run_file(target, bytes, first);
}

/* As a replay gives it. */
static bool run_chunk(const fuzz_target *target, const uint8_t *bytes, size_t size)
{
    test_sim *sim = open_capped(target);
    const tn_chunks *chunks = sim_table(sim, TN_CHUNKS);
    tn_error error = {""};
    const tn_status status = chunks->add(chunks, bytes, (uint32_t)size, &error);
    if (status == TN_OK) {
        bring_objects_to_level(sim);
        exercise(sim, 4);
        check_snapshot(sim);
    } else {
        tn_error_locate(&error, (tn_place){.file = kept.input});
        check_refusal(status, &error, false);
    }
    sim_close(sim);
    return status == TN_OK;
}

/* What `tenon trace` prints has to be numbers. */
static bool run_trace_lines(const fuzz_target *target, const uint8_t *bytes, size_t size)
{
    write_input(target, bytes, size);
    FILE *lines = fopen(kept.input, "rb");
    assert_non_null(lines);
    sweeps all = {0};
    tn_error error = {""};
    const tn_status status = read_sweeps(lines, &all, &error);
    assert_int_equal(fclose(lines), 0);
    if (status == TN_OK) {
        kept.traced = kept.traced ? kept.traced : open_capped(target);
        const tn_queries *queries = sim_table(kept.traced, TN_QUERIES);
        const tn_world *level = queries->level(queries);
        for (struct sweep *one = all.items; one && one < all.items + all.count; one++) {
            level->trace(level, &one->request, &one->hit);
            assert_between(one->hit.fraction, 0, 1);
            assert_true(tn_vec_finite(one->hit.normal));
            (void)level->contents(level, one->request.start, TN_MASK_ALL);
        }
    } else {
        assert_contains(error.message, "standard input:");
    }
    free(all.items);
    return status == TN_OK;
}

/* The library looks in it for the owner of a section, and loads none of it. */
static bool run_shared_object(const fuzz_target *target, const uint8_t *bytes, size_t size)
{
    const bool is_sound = validator_reads(bytes, size);
    const bool has_section = run_file(target, bytes, size);
    write_input(target, bytes, 0);
    return is_sound && has_section;
}

/* As a level, and as a body's hull. */
static bool run_obj(const fuzz_target *target, const uint8_t *bytes, size_t size)
{
    static const char prop[] = ON_A_FLOOR("script") "[body rock]\nhull = input\n";
    const bool accepted = run_file(target, bytes, size);
    return open_and_run(prop, sizeof prop - 1, false, 2) || accepted;
}

const fuzz_target fuzz_targets[] = {
    {"ini", run_ini, .ini = ""},
    {"script", run_ini,
     .ini = ON_A_FLOOR(
         "wheel, car, walk, carry, ragdoll, script") "[actor a]\n[body b]\nposition = 2 0 0.5\n"
                                                     "[joint j]\nkind = hinge\na = world\nb = "
                                                     "b\naxis = 0 0 1\nanchor = 3 0 0.5\n"
                                                     "[ragdoll r]\nposition = 0 -9 0\nat_start = "
                                                     "off\n"
                                                     "[body c]\nkind = kinematic\nposition = 0 2 "
                                                     "0\n"
                                                     "[kart k]\nposition = 9 0 1\n"
                                                     "[car v]\nposition = -9 0 1\n"},
    {"quake3-bsp", run_file, .ini = BRUSH_LEVEL("input")},
    {"source-bsp", run_file, .ini = BRUSH_LEVEL("input")},
    {"pack", run_file, .ini = BRUSH_LEVEL("input")},
    {"map", run_file, .ini = BRUSH_LEVEL("input")},
    {"vmf", run_file, .ini = BRUSH_LEVEL("input")},
    /* These three are only warned about if they cannot be read. */
    {"instance", run_file, .ini = BRUSH_LEVEL("outer.vmf"), .file = "inner.vmf"},
    {"model", run_file, .ini = BRUSH_LEVEL("prop.map"), .file = "prop.mdl"},
    {"collision-model", run_file, .ini = BRUSH_LEVEL("bench.map"), .file = "bench.phy"},
    {"obj", run_obj, .ini = LEVEL_OF("mesh", "")},
    {"kcl", run_file, .ini = LEVEL_OF("mesh", "")},
#ifdef HAS_GLTF
    {"gltf", run_packed_file, .ini = LEVEL_OF("gltf", "")},
#endif
    {"heights", run_packed_file, .ini = LEVEL_OF("terrain", "size = 20 20\nheight = 0 2\n")},
    {"vehicle", run_vehicle,
     .ini = ON_A_FLOOR(
         "wheel") "[kart kart]\nbsp = input\nthrottle = 1\nsteer = 1\n[kart bike]\n"
                  "preset = bike\nposition = 5 0 0\nbsp = input\nbike_parts = parts.bin\n"
                  "bike_index = 1\nthrottle = 1\n"},
    {"text-map", run_file,
     .ini =
         "[modules]\nsolver = body-world\nsystems = walk\n[tiles]\nfile = input\n[body walker]\n"},
    {"snapshot", run_snapshot, .ini = NULL},
    {"recording", run_recording, .ini = NULL},
    {"delta", run_delta, .ini = ON_A_FLOOR("carry") "[actor a]\n[body b]\nposition = 2 0 0.5\n"},
    {"chunk", run_chunk, .ini = "[modules]\nsystems = chunks, script\n" WITH_VISITORS},
    {"trace-lines", run_trace_lines,
     .ini = "[simulation]\nunits = inch\n[modules]\nworld = brush, mesh\n[brush]\nfile = yard.map\n"
            "[mesh]\nfile = levels/bucket.obj\n"},
    {"shared-object", run_shared_object, .ini = "[thing a]\n", .file = "decoys/input.so"},
    {0},
};

static const char *copy_to_scratch(const char *folder, const char *name)
{
    size_t size = 0;
    const char *bytes = file_contents(source_path(text_of("%s/%s", folder, name)), &size);
    return scratch_bytes(name, bytes, size);
}

void fuzz_prepare(void)
{
    kept.folder = scratch_path("");
    kept.ini = scratch_path("test.ini");
    kept.input = scratch_path("input");
    kept.parts = scratch_path("parts.bin");
    /* A section that is named after a plugin's file is ignored without a search for its owner. */
    kept.decoys = scratch_path("decoys");
    scratch_text("decoys/block.so", "%s", "");
    scratch_text("decoys/kart.so", "%s", "");
    kept.yard = copy_to_scratch("tests/rollback/fixtures/1", "yard.ini");
    copy_to_scratch("tests/rollback/fixtures/1", "yard.map");
    copy_to_scratch("tests/rollback/fixtures/1", "maze.txt");
    copy_to_scratch("config", "levels/arena.map");
    copy_to_scratch("config", "levels/beacon.txt");
    copy_to_scratch("config", "levels/bucket.obj");
    copy_to_scratch("config", "levels/circuit.obj");
    copy_to_scratch("config", "levels/yard.obj");
    copy_to_scratch("config", "bench/models/rock10.obj");
    copy_to_scratch("config", "bench/models/rock30.obj");
    static const char *const props[] = {"prop", "bench"};
    for (uint32_t i = 0; i < TN_COUNT(props); i++) {
        scratch_text(text_of("%s.map", props[i]),
                     "%s{\n\"classname\" \"prop_physics\"\n\"model\" \"%s.mdl\"\n}\n",
                     file_contents(scratch_path("yard.map"), NULL), props[i]);
    }
    copy_to_scratch("tests/fuzz/inputs", "outer.vmf");
    for (uint32_t i = 0; i < TN_COUNT(solvers); i++) {
        kept.solver_lines[i][0] = "modules.world=boxes";
        kept.solver_lines[i][1] = text_of("modules.solver=%s", solvers[i].name);
        kept.solver_lines[i][2] = text_of("modules.systems=%s", solvers[i].systems);
    }
}

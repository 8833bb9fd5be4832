#include "state.h"

#include "checkpoint.h"
#include "common/base/hash.h"
#include "events/event_list.h"
#include "materials/materials.h"
#include "objects/lifecycle.h"
#include "objects/slots.h"
#include "records.h"
#include "snapshot.h"
#include "space/origin.h"

/* Version 1 has no joints, materials or loads. */
enum {
    VERSION = 2
};

static const tn_geometry *level_at(const struct scene *scene, uint32_t index)
{
    const tn_world *world = scene->worlds.items[index];
    return world->geometry(world);
}

/* The same world at another site is another level. */
static uint64_t level_hash(const struct scene *scene, uint32_t index)
{
    const dvec site = dvec_add(scene->levels.items[index].site, (dvec){0, 0, 0}); /* without -0 */
    const uint64_t own = level_at(scene, index)->hash;
    return is_map_zero(site) ? own : hash_bytes(own, &site, sizeof site);
}

static void save(const tn_state *state, const tn_sink *sink)
{
    struct scene *scene = state->self;
    write_u32(sink, scene->worlds.count);
    for (uint32_t i = 0; i < scene->worlds.count; i++) {
        write_u64(sink, level_hash(scene, i));
    }
    if (sink->purpose == TN_STATE_CHECKPOINT) {
        checkpoint_write(scene, sink);
    } else {
        snapshot_write(scene, sink);
    }
}

static tn_status check_levels(byte_reader *reader, const struct scene *scene, tn_error *error)
{
    const uint32_t count = read_count(reader, sizeof(uint64_t));
    if (reader->failed) {
        return fail_damaged(error);
    }
    if (count != scene->worlds.count) {
        return tn_fail(error, TN_BAD_INPUT,
                       "it was saved on another level, made of %u worlds and not %u", count,
                       scene->worlds.count);
    }
    for (uint32_t i = 0; i < count; i++) {
        const tn_geometry *level = level_at(scene, i);
        if (read_u64(reader) != level_hash(scene, i)) {
            const char *summary = level->summary ? level->summary : "";
            return tn_fail(error, TN_BAD_INPUT, "it was saved on another level than this one%s%.*s",
                           *summary ? ": " : "", (int)strcspn(summary, "\n"), summary);
        }
    }
    return TN_OK;
}

void drop_prepared_state(struct scene *scene)
{
    population_release(scene->host, &scene->staged);
    release_revived(scene);
}

static tn_status check(const tn_state *state, const tn_chunk *chunk, tn_error *error)
{
    struct scene *scene = state->self;
    drop_prepared_state(scene);
    if (chunk->version == 0 || chunk->version > VERSION) {
        return tn_fail(error, TN_UNSUPPORTED,
                       "the scene's state is of version %u, and this scene reads up to %d",
                       chunk->version, VERSION);
    }
    byte_reader reader = byte_reader_over(chunk->bytes, chunk->byte_count);
    tn_status status = check_levels(&reader, scene, error);
    if (status == TN_OK) {
        status = chunk->purpose == TN_STATE_CHECKPOINT
                     ? checkpoint_check(scene, &reader, error)
                     : snapshot_read(scene, &reader, chunk->version, error);
    }
    status = status == TN_OK && reader.failed ? fail_damaged(error) : status;
    if (status != TN_OK) {
        drop_prepared_state(scene);
    }
    return status;
}

static void take_on(struct scene *scene, const tn_chunk *chunk)
{
    if (chunk->purpose == TN_STATE_CHECKPOINT) {
        byte_reader reader = byte_reader_over(chunk->bytes, chunk->byte_count);
        (void)check_levels(&reader, scene, NULL);
        checkpoint_commit(scene, &reader);
    } else {
        population_release(scene->host, &scene->now);
        scene->now = scene->staged;
        scene->staged = population_empty();
    }
    place_worlds(scene);
    scene->sensors_in_doubt = true;
    scene->rays.is_fitted = scene->in_frame = scene->is_moving_objects = false;
    note_materials(scene);
    clear_events(scene);
}

static void commit(const tn_state *state, const tn_chunk *chunk)
{
    struct scene *scene = state->self;
    const tn_solver *solver = scene->solver;
    if (!solver || tn_provider_can(scene->solver_provider, TN_CAN_EXACT_RESTORE)) {
        take_on(scene, chunk);
        if (solver && TN_HAS(tn_solver, solver, dropped_state) && solver->dropped_state &&
            solver->dropped_state(solver)) {
            (void)fill_solver(scene, NULL);
        }
        return;
    }
    if (!scene->warned_of_solver) {
        scene->warned_of_solver = true;
        tn_log(scene->host, TN_LOG_WARNING,
               "the solver \"%s\" cannot restore exactly (it lacks \"%s\"): bodies get back their "
               "poses and velocities, but will not go on bit for bit",
               scene->solver_provider->plugin, TN_CAN_EXACT_RESTORE);
    }
    empty_solver(scene);
    take_on(scene, chunk);
    /* Should memory run out here, the next tick tries again and reports it. */
    (void)fill_solver(scene, NULL);
}

tn_state state_table(struct scene *scene)
{
    return (tn_state){sizeof(tn_state), VERSION, scene, save, check, commit, hash_saved_state};
}

#include "state.h"

#include "checkpoint.h"
#include "events/event_list.h"
#include "materials/materials.h"
#include "objects/lifecycle.h"
#include "objects/slots.h"
#include "patch.h"
#include "snapshot.h"
#include "space/origin.h"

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

/* The worlds' hashes. Returns whether they are today's. */
static bool transfer_levels(transfer *way, const struct scene *scene)
{
    const uint32_t own_count = scene->worlds.count;
    const uint32_t count = transfer_count(way, own_count, sizeof(uint64_t));
    bool is_same = count == own_count;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t own = i < own_count ? level_hash(scene, i) : 0;
        uint64_t hash = own;
        TRANSFER_INTEGERS(way, hash);
        is_same &= hash == own;
    }
    return is_same;
}

static void describe(transfer *way, void *scene)
{
    (void)transfer_levels(way, scene);
    if (!way->is_hash) {
        write_outset(way, scene);
    }
    (void)transfer_population(way, scene, NULL);
}

static void describe_levels(transfer *way, void *scene)
{
    (void)transfer_levels(way, scene);
}

static void save(const tn_state *state, const tn_sink *sink)
{
    const bool is_checkpoint = sink->purpose == TN_STATE_CHECKPOINT;
    transfer_save(is_checkpoint ? describe_levels : describe, state->self, sink, VERSION);
    if (is_checkpoint) {
        checkpoint_write(state->self, sink);
    }
}

static uint64_t hash(const tn_state *state)
{
    return transfer_hash(describe, state->self);
}

static tn_status check_checkpoint(transfer *way, struct scene *scene, tn_error *error)
{
    if (!transfer_levels(way, scene) && !way->reader->failed) {
        return tn_fail(error, TN_BAD_INPUT,
                       "the checkpoint was saved on another level; add the worlds that it had");
    }
    return checkpoint_check(scene, way->reader, error);
}

static tn_status check_snapshot(transfer *way, struct scene *scene, tn_error *error)
{
    if (!begin_patch(scene)) {
        return tn_fail_memory(error);
    }
    scene->patch->has_other_worlds = !transfer_levels(way, scene);
    tn_status status = read_outset(way, scene, error);
    status = status == TN_OK ? transfer_population(way, scene, error) : status;
    return status == TN_OK ? apply_patch(scene, error) : status;
}

void drop_prepared_state(struct scene *scene)
{
    population_release(scene->host, &scene->staged);
    release_revived(scene);
    release_patch(scene);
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
    transfer way;
    transfer_from(&way, &reader, chunk->version);
    tn_status status = chunk->purpose == TN_STATE_CHECKPOINT ? check_checkpoint(&way, scene, error)
                                                             : check_snapshot(&way, scene, error);
    scene->stored_plugins = NULL;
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
        (void)read_bytes(&reader, read_u32(&reader) * sizeof(uint64_t));
        checkpoint_commit(scene, &reader);
    } else {
        population_release(scene->host, &scene->now);
        scene->now = scene->staged;
        scene->staged = population_empty();
        scene->last_edition++;
        scene->patch->is_staged = false;
        report_patch(scene);
    }
    place_worlds(scene);
    scene->sensors_in_doubt = true;
    scene->rays.is_fitted = scene->in_frame = scene->is_moving_objects = false;
    note_materials(scene);
    scene->restore_count++;
    clear_events(scene);
}

static void wake_sleepers(struct scene *scene)
{
    for (uint32_t slot = 0; slot < scene->now.objects.count; slot++) {
        object *item = find_simulated(scene, scene->now.objects.items[slot].id);
        if (item && (item->flags & TN_OBJECT_ASLEEP)) {
            item->flags = 0;
            scene->solver->wake(scene->solver, item->id);
        }
    }
}

static void commit(const tn_state *state, const tn_chunk *chunk)
{
    struct scene *scene = state->self;
    const tn_solver *solver = scene->solver;
    const bool is_exact = !solver || tn_provider_can(scene->solver_provider, TN_CAN_EXACT_RESTORE);
    if (is_exact && !(scene->patch && scene->patch->rebuilds_solver)) {
        take_on(scene, chunk);
        if (solver && TN_HAS(tn_solver, solver, dropped_state) && solver->dropped_state &&
            solver->dropped_state(solver)) {
            (void)fill_solver(scene, NULL);
        }
        if (solver && scene->patch && scene->patch->has_other_forces) {
            wake_sleepers(scene);
        }
        return;
    }
    if (!is_exact && !scene->warned_of_solver) {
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
    return (tn_state){sizeof(tn_state), VERSION, scene, save, check, commit, hash};
}

/* Saving, restoring and hashing the states of all modules: the chosen ones, and then those that the
 * game has loaded. */
#include <tenon/arranger.h>
#include <tenon/migration.h>

#include "frame/frame.h"
#include "platform/checksum.h"
#include "platform/float_mode.h"
#include "sim.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares that name. */
#define FOR_EACH_STATE(module, sim)                                                                \
    for (tn_module *module = (sim)->first_with_state; (module);                                    \
         (module) = (module)->next_with_state)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct entry_name {
    char text[128];
} entry_name;

/* A module that the game loaded has a number: in a checkpoint its own, and in a snapshot its place
 * among the loaded modules of its plugin. */
static const char *name_entry(const tn_module *module, uint32_t purpose, entry_name *name)
{
    if (!module->serial) {
        return module_name(module);
    }
    uint32_t place = 1;
    for (const tn_module *older = module->next; older; older = older->next) {
        place += strcmp(module_name(older), module_name(module)) == 0;
    }
    (void)snprintf(name->text, sizeof name->text, "%.100s#%u", module_name(module),
                   purpose == TN_STATE_CHECKPOINT ? module->serial : place);
    return name->text;
}

static frame_header header_of(const tn_sim *sim, uint32_t purpose)
{
    return (frame_header){purpose, sim->kernel.ini.context.native != 1, 0, sim->ticks,
                          sim->identity};
}

void tn_sim_save(const tn_sim *sim, const tn_sink *sink)
{
    frame_header header = header_of(sim, sink->purpose);
    if (sink->purpose == TN_STATE_CHECKPOINT && sim->options.observer) {
        header.label = sim->options.observer->label(sim->options.observer);
    }
    frame_writer to = frame_begin(sink, &header);
    const float_mode before = float_mode_enter();
    FOR_EACH_STATE(module, sim)
    {
        module->chunk.byte_count = frame_add_chunk(&to, module->state);
    }
    float_mode_leave(before);
    FOR_EACH_STATE(module, sim)
    {
        frame_add_entry(&to, name_entry(module, sink->purpose, &(entry_name){0}),
                        module->state->version, module->chunk.byte_count);
    }
    frame_end(&to, &header);
}

tn_status keep_fresh_state(tn_module *module, tn_error *error)
{
    uint8_t *bytes = arena_allocate(&module->arena, frame_lone_chunk(module->state, NULL) + 1);
    module->fresh = (tn_chunk){.size = sizeof(tn_chunk),
                               .version = module->state->version,
                               .bytes = bytes,
                               .byte_count = bytes ? frame_lone_chunk(module->state, bytes) : 0};
    return bytes ? TN_OK : tn_fail_memory(error);
}

/* The scene is in every snapshot, and it fills what was created before it. */
tn_status keep_fresh_states(tn_sim *sim, tn_error *error)
{
    const tn_migration *scene = sim->migration;
    tn_module *module = scene ? sim->chosen[0]->next_with_state : sim->first_with_state;
    for (; module; module = module->next_with_state) {
        TRY(keep_fresh_state(module, error));
    }
    return scene ? scene->attribute(scene, NULL, error) : TN_OK;
}

static tn_module *module_of_entry(const tn_sim *sim, const char *name, uint32_t purpose)
{
    FOR_EACH_STATE(module, sim)
    {
        if (strcmp(name_entry(module, purpose, &(entry_name){0}), name) == 0) {
            return module;
        }
    }
    return NULL;
}

/* Gives each module its chunk, and lists the names. A system that is new starts afresh. */
static tn_status deal_chunks(const tn_sim *sim, frame_reader from, const char **names,
                             tn_error *error)
{
    FOR_EACH_STATE(module, sim)
    {
        module->chunk = module->fresh;
    }
    tn_chunk chunk;
    uint32_t count = 0;
    for (const char *name; (name = frame_next(&from, &chunk));) {
        tn_module *module = chunk.version ? module_of_entry(sim, name, chunk.purpose) : NULL;
        if (chunk.version && count < MOST_MODULES) {
            names[count++] = name;
        }
        if (module && chunk.version > module->state->version) {
            return tn_fail(error, TN_BAD_INPUT,
                           "the snapshot was made with a newer \"%s\": its state has version %u, "
                           "not up to %u",
                           name, chunk.version, module->state->version);
        }
        if (module) {
            module->chunk = chunk;
        }
    }
    if (sim->migration && !sim->chosen[0]->chunk.bytes) {
        return tn_fail(
            error, TN_BAD_INPUT,
            "the snapshot has no state of \"%s\"; it was made with another scene or none",
            module_name(sim->chosen[0]));
    }
    return TN_OK;
}

/* The scene comes before the others, since it decides whose chunks are stale. */
static tn_status check_chunks(const tn_sim *sim, const char *const *names, tn_error *error)
{
    const tn_migration *migration = sim->migration;
    for (uint32_t round = 0; round < 2; round++) {
        FOR_EACH_STATE(module, sim)
        {
            const bool may_migrate = migration && module->chunk.purpose == TN_STATE_SNAPSHOT;
            if ((module == sim->chosen[0]) != (round == 0)) {
                continue;
            }
            if (may_migrate && round == 0) {
                migration->expect(migration, names);
            } else if (may_migrate && !module->serial &&
                       migration->rebuilds(migration, module_name(module))) {
                module->chunk.bytes = NULL;
            }
            tn_error cause;
            cause.message[0] = '\0';
            const tn_state *state = module->state;
            const tn_status status =
                module->chunk.bytes ? state->check(state, &module->chunk, &cause) : TN_OK;
            if (status != TN_OK) {
                return tn_fail(error, status, "\"%s\" refuses its part of the snapshot: %.900s",
                               module_name(module), cause.message);
            }
        }
    }
    return TN_OK;
}

static tn_status check_then_commit(const tn_sim *sim, frame_reader from, tn_error *error)
{
    const char *names[MOST_MODULES + 1] = {0};
    TRY(deal_chunks(sim, from, names, error));
    FOR_EACH_STATE(module, sim)
    {
        module->chunk.migration = module->serial ? NULL : sim->migration;
        module->chunk.fresh = module->fresh.bytes ? &module->fresh : NULL;
        const tn_arranger *arranger = module->chunk.purpose == TN_STATE_CHECKPOINT
                                          ? tn_module_table(module, TN_ARRANGER)
                                          : NULL;
        TRY(arranger ? arranger->arrange(arranger, &module->chunk, error) : TN_OK);
    }
    TRY(check_chunks(sim, names, error));
    FOR_EACH_STATE(module, sim)
    {
        if (module->chunk.bytes) {
            module->state->commit(module->state, &module->chunk);
        }
    }
    return TN_OK;
}

static void warn_of_strangers(const tn_sim *sim, frame_reader from)
{
    tn_chunk chunk;
    for (const char *name; (name = frame_next(&from, &chunk));) {
        if (chunk.version && !module_of_entry(sim, name, chunk.purpose)) {
            tn_log(&sim->kernel.host, TN_LOG_WARNING,
                   "the snapshot's state of \"%.80s\" is left out, since that is not in use", name);
        }
    }
}

tn_status tn_sim_restore(tn_sim *sim, const void *bytes, uint64_t size, tn_error *error)
{
    const frame_header own = header_of(sim, TN_STATE_SNAPSHOT);
    frame_reader from;
    TRY(frame_open(&from, bytes, size, &own, error));
    const float_mode before = float_mode_enter();
    const tn_status status = check_then_commit(sim, from, error);
    float_mode_leave(before);
    TRY(status);
    const bool is_snapshot = from.header.purpose == TN_STATE_SNAPSHOT;
    if (is_snapshot) {
        warn_of_strangers(sim, from);
    }
    sim->ticks = from.header.tick;
    NOTIFY(sim, restored, from.header.label, is_snapshot ? bytes : NULL, size);
    return TN_OK;
}

static uint64_t hash_of(const tn_module *module)
{
    const float_mode before = float_mode_enter();
    const uint64_t hash = module->state->hash(module->state);
    float_mode_leave(before);
    return hash;
}

uint32_t tn_sim_hashes(const tn_sim *sim, tn_plugin_hash hashes[TN_MOST_PLUGINS])
{
    uint32_t count = 0;
    FOR_EACH_STATE(module, sim)
    {
        if (!module->serial) {
            hashes[count++] =
                (tn_plugin_hash){module_name(module), hash_of(module), module->state->version, 0};
        }
    }
    return count;
}

uint64_t tn_sim_hash(const tn_sim *sim)
{
    uint64_t sum = checksum_add_number(CHECKSUM_START, sim->ticks);
    FOR_EACH_STATE(module, sim)
    {
        sum = checksum_add_number(sum, hash_of(module));
    }
    return sum;
}

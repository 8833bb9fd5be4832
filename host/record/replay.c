/* Opens a recording's simulation, does to it what the game did, and compares the hashes. */
#include <inttypes.h>
#include <stdlib.h>
#include <tenon/bodies.h>
#include <tenon/inspect.h>
#include <tenon/observer.h>
#include <tenon/record.h>

#include "home.h"
#include "levels.h"
#include "platform/path.h"
#include "repeat.h"

#define NOT_COMPARED UINT32_MAX

struct tn_replay {
    survey found;
    char *path;   /* of the recording */
    char *folder; /* of the ini */
    tape entries;
    uint64_t ticks_left;
    uint32_t checkpoints_passed;
    tn_sim *sim;
    target *targets;
    uint32_t places[TN_MOST_PLUGINS]; /* of each plugin's hash in the recording's lists */
    uint32_t compared_count;          /* of plugins */
    roster texts;                     /* for free(): those that have had their home put back */
    char other_version[256];          /* how the plugins differ from the recording's, or "" */
    tn_error difference;
};

/* NULL for NULL, and when memory runs out. */
static const char *with_home(tn_replay *replay, const char *text)
{
    if (!text || !strchr(text, HIDDEN_PATH)) {
        return text;
    }
    char *whole = reveal_user_in_text(text, replay->found.home);
    if (whole && !roster_add(&replay->texts, whole)) {
        free(whole);
        return NULL;
    }
    return whole; /* NOLINT(clang-analyzer-unix.Malloc): the roster has it. */
}

/* Format 1 is 1.0's, and has no versions. */
static void match_versions(tn_replay *replay)
{
    const roster *versions = &replay->found.versions;
    if (versions->count == 0) {
        (void)snprintf(replay->other_version, sizeof replay->other_version,
                       "; it was recorded with another version of Tenon, 1.0");
    }
    for (uint32_t i = 1; i < versions->count && !replay->other_version[0]; i += 2) {
        const char *name = roster_item(versions, i), *version = roster_item(versions, i + 1);
        const tn_plugin *own = NULL;
        for (uint32_t next = 0; (own = tn_sim_plugin(replay->sim, next)); next++) {
            if (strcmp(own->name, name) == 0 && own->version &&
                strcmp(own->version, version) != 0) {
                (void)snprintf(replay->other_version, sizeof replay->other_version,
                               "; it was recorded with another version of \"%.60s\", %.40s and not "
                               "%.40s",
                               name, version, own->version);
            }
        }
    }
}

static void match_plugins(tn_replay *replay)
{
    tn_plugin_hash own[TN_MOST_PLUGINS];
    const uint32_t count = tn_sim_hashes(replay->sim, own);
    for (uint32_t i = 0; i < count; i++) {
        replay->places[i] = NOT_COMPARED;
    }
    for (uint32_t place = 0; place < replay->found.plugin_count; place++) {
        const tn_plugin_hash *recorded = &replay->found.plugins[place];
        uint32_t i = 0;
        while (i < count && strcmp(own[i].plugin, recorded->plugin) != 0) {
            i++;
        }
        if (i == count) {
            tn_error_write(replay->difference.message[0] ? NULL : &replay->difference,
                           "%.700s: the replay differs from tick 0, since it lacks the plugin "
                           "\"%.80s\"",
                           replay->path, recorded->plugin);
        } else if (own[i].version == recorded->version) {
            replay->places[i] = place;
            replay->compared_count++;
        } else {
            tn_log(tn_sim_host(replay->sim), TN_LOG_WARNING,
                   "%s: the state of \"%s\" had version %u and now has %u, so its hashes are not "
                   "compared",
                   replay->path, own[i].plugin, recorded->version, own[i].version);
        }
    }
}

static void compare(tn_replay *replay, const entry *item)
{
    if (replay->difference.message[0]) {
        return;
    }
    tn_plugin_hash own[TN_MOST_PLUGINS];
    uint64_t expected[TN_MOST_PLUGINS];
    const uint32_t count = tn_sim_hashes(replay->sim, own);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = replay->places[i];
        expected[i] = place == NOT_COMPARED ? own[i].hash : item->hashes[place];
    }
    tn_error names;
    if (tn_hashes_differ(own, expected, count, &names)) {
        tn_error_write(
            &replay->difference,
            "%.500s: the replay first differs at tick %" PRIu64 ", in the state of %.200s%s",
            replay->path, tn_sim_ticks(replay->sim), names.message, replay->other_version);
    }
}

static void append(const tn_sink *sink, const void *bytes, uint64_t count)
{
    kept_checkpoint *kept = sink->self;
    if (kept->size + count > kept->capacity) {
        uint8_t *larger = realloc(kept->bytes, 2 * (kept->size + count));
        if (!larger) {
            kept->out_of_memory = true;
            return;
        }
        kept->bytes = larger;
        kept->capacity = 2 * (kept->size + count);
    }
    memcpy(kept->bytes + kept->size, bytes, count);
    kept->size += count;
}

/* Only those that the game went back to are saved, and only for as long as it did. */
static tn_status save_checkpoint(tn_replay *replay, tn_error *error)
{
    kept_checkpoint *kept = &replay->found.checkpoints[replay->checkpoints_passed++];
    if (kept->rollbacks > 0) {
        tn_sim_save(replay->sim, &(tn_sink){sizeof(tn_sink), TN_STATE_CHECKPOINT, kept, append});
    }
    return kept->out_of_memory ? tn_fail_memory(error) : TN_OK;
}

static tn_status roll_back(tn_replay *replay, uint32_t number, tn_error *error)
{
    kept_checkpoint *kept = &replay->found.checkpoints[number - 1];
    const tn_status status = tn_sim_restore(replay->sim, kept->bytes, kept->size, error);
    if (--kept->rollbacks == 0) {
        free(kept->bytes);
        *kept = (kept_checkpoint){0};
    }
    return status;
}

static tn_status load_module(tn_replay *replay, const entry *item, tn_error *error)
{
    tn_module *module = NULL;
    const tn_status status =
        tn_module_load(replay->sim, item->texts[0], item->texts[1], &module, error);
    return status != TN_OK ||
                   targets_add(&replay->targets, &replay->found.known, replay->sim, module)
               ? status
               : tn_fail_memory(error);
}

static void unload_module(tn_replay *replay, uint32_t number)
{
    tn_module *module = roster_own_item(&replay->found.known.modules, number);
    if (module) {
        /* The game had to remove its world first, but a file is not taken at its word. */
        const tn_bodies *bodies = tn_sim_table(replay->sim, TN_BODIES);
        bodies->remove_world(bodies, tn_module_table(module, TN_WORLD));
        targets_remove(&replay->targets, &replay->found.known, module);
        tn_module_unload(module);
    }
}

static tn_status perform(tn_replay *replay, const entry *item, tn_error *error)
{
    switch (item->kind) {
    case ENTRY_TICK: {
        replay->ticks_left--;
        const tn_status status = tn_sim_tick(replay->sim, error);
        if (status == TN_OK) {
            compare(replay, item);
        }
        return status;
    }
    case ENTRY_FRAME:
        return tn_sim_open_frame(replay->sim, item->span[0], item->span[1], error);
    case ENTRY_COMPARE:
        compare(replay, item);
        return TN_OK;
    case ENTRY_CHECKPOINT:
        return save_checkpoint(replay, error);
    case ENTRY_ROLLBACK:
        return roll_back(replay, item->word, error);
    case ENTRY_SNAPSHOT:
        return tn_sim_restore(replay->sim, item->bytes, item->byte_count, error);
    case ENTRY_LOAD:
        return load_module(replay, item, error);
    case ENTRY_UNLOAD:
        unload_module(replay, item->word);
        return TN_OK;
    default:
        return item->call
                   ? repeat_call(replay->targets, &replay->found.known, item, replay->folder, error)
                   : TN_OK;
    }
}

static tn_status perform_next(tn_replay *replay, tn_error *error)
{
    entry item;
    tn_error cause;
    tape_entry(&replay->entries, &replay->found.known, &item);
    if (item.kind == ENTRY_LOAD) {
        item.texts[1] = with_home(replay, item.texts[1]);
    }
    for (uint32_t i = 0; !replay->entries.failed && item.call && item.call->signature[i]; i++) {
        argument *value = &item.arguments[i];
        if (item.call->signature[i] == TN_PARAMETER_PATH && value->text) {
            value->text = with_home(replay, value->text);
            replay->entries.failed |= !value->text;
        }
    }
    const tn_status status =
        replay->entries.failed ? tn_fail_memory(&cause) : perform(replay, &item, &cause);
    if (status == TN_OK) {
        return TN_OK;
    }
    replay->entries.left = replay->ticks_left = 0;
    return tn_fail(error, status, "%.300s: at tick %" PRIu64 ": %.680s", replay->path,
                   tn_sim_ticks(replay->sim), cause.message);
}

static tn_status perform_up_to_a_tick(tn_replay *replay, tn_error *error)
{
    tn_status status = TN_OK;
    while (status == TN_OK && replay->entries.left > 0 && replay->entries.next[0] != ENTRY_TICK) {
        status = perform_next(replay, error);
    }
    return status;
}

static tn_status open_simulation(tn_replay *replay, const tn_sim_options *given, tn_error *error)
{
    survey *found = &replay->found;
    tn_sim_options options = {0};
    if (given) {
        tn_widen(&options, sizeof options, given);
    }
    bool fitted = true;
    for (uint32_t i = 0; i < found->overrides.count; i++) {
        found->overrides.items[i] = with_home(replay, found->overrides.items[i]);
        fitted &= found->overrides.items[i] != NULL;
    }
    for (uint32_t i = 0; i < options.override_count && fitted; i++) {
        fitted = roster_add(&found->overrides, options.overrides[i]);
    }
    options.size = sizeof options;
    options.flags &= ~TN_SIM_NO_SCENE;
    options.overrides = (const char *const *)found->overrides.items;
    options.override_count = found->overrides.count;

    const char *name = found->ini_path + path_folder_length(found->ini_path);
    char *ini = fitted ? path_in(replay->folder, name) : NULL;
    uint64_t size = found->ini_size;
    char *text = ini ? reveal_user(found->ini, &size, found->home) : NULL;
    const tn_status status = text
                                 ? tn_sim_open_bytes(text, size, ini, &options, &replay->sim, error)
                                 : tn_fail_memory(error);
    free(text);
    free(ini);
    return status != TN_OK || targets_add(&replay->targets, &found->known, replay->sim, NULL)
               ? status
               : tn_fail_memory(error);
}

static tn_status prepare(tn_replay *replay, const char *folder, const tn_sim_options *options,
                         tn_error *error)
{
    survey *found = &replay->found;
    tn_status status = survey_read(&replay->found, replay->path, error);
    if (status == TN_OK) {
        status = find_levels(found, folder, replay->path, &replay->folder, error);
    }
    status = status == TN_OK ? open_simulation(replay, options, error) : status;
    if (status != TN_OK) {
        tn_error_locate(error, (tn_place){.file = replay->path});
        return status;
    }
    replay->entries = found->entries;
    replay->ticks_left = found->ticks;
    match_versions(replay);
    match_plugins(replay);
    return perform_up_to_a_tick(replay, error);
}

tn_status tn_replay_open(const char *path, const char *folder, const tn_sim_options *options,
                         tn_replay **replay, tn_error *error)
{
    tn_replay *made = calloc(1, sizeof *made);
    const tn_status status = made && (made->path = strdup(path))
                                 ? prepare(made, folder, options, error)
                                 : tn_fail_memory(error);
    if (status != TN_OK) {
        tn_replay_close(made);
    }
    *replay = status == TN_OK ? made : NULL;
    return status;
}

tn_sim *tn_replay_sim(const tn_replay *replay)
{
    return replay->sim;
}

uint64_t tn_replay_ticks_left(const tn_replay *replay)
{
    return replay->ticks_left;
}

tn_status tn_replay_step(tn_replay *replay, tn_error *error)
{
    const tn_status status = perform_up_to_a_tick(replay, error);
    return status == TN_OK && replay->ticks_left > 0 ? perform_next(replay, error) : status;
}

const char *tn_replay_difference(const tn_replay *replay)
{
    return replay->difference.message[0] ? replay->difference.message : NULL;
}

uint32_t tn_replay_compares(const tn_replay *replay, uint32_t *recorded)
{
    if (recorded) {
        *recorded = replay->found.plugin_count;
    }
    return replay->compared_count;
}

uint32_t tn_replay_is_cut(const tn_replay *replay)
{
    return replay->found.entries.is_cut;
}

void tn_replay_close(tn_replay *replay)
{
    if (replay) {
        tn_sim_close(replay->sim);
        tape_drop_scraps(&replay->entries);
        targets_remove(&replay->targets, &replay->found.known, NULL);
        survey_release(&replay->found);
        for (uint32_t i = 1; i <= replay->texts.count; i++) {
            free(roster_own_item(&replay->texts, i));
        }
        roster_release(&replay->texts);
        free(replay->folder);
        free(replay->path);
        free(replay);
    }
}

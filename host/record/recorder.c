/* Writes down what the library tells its observer. */
#include "recorder.h"

#include <stdlib.h>
#include <tenon/inspect.h>
#include <tenon/solver.h>

#include "home.h"
#include "platform/checksum.h"
#include "platform/path.h"
#include "platform/text.h"

void recorder_write(tn_recorder *recorder, entry *item)
{
    char *hidden[TN_COUNT(item->texts)] = {0};
    for (uint32_t i = 0; i < TN_COUNT(hidden) && item->texts[i]; i++) {
        item->texts[i] = hidden[i] = hide_user_in_text(item->texts[i]);
        if (!hidden[i]) {
            recorder_fail_memory(recorder);
        }
    }
    if (!recorder->has_ended) {
        tape_entry(&recorder->reel, &recorder->known, item);
    }
    for (uint32_t i = 0; i < TN_COUNT(hidden); i++) {
        free(hidden[i]);
    }
}

/* All up to here can be replayed, whatever becomes of the rest. */
static void write_seal(tn_recorder *recorder)
{
    recorder_write(recorder, &(entry){.kind = ENTRY_SEAL, .numbers = {recorder->reel.checksum}});
    recorder->unsealed_ticks = 0;
    if (!recorder->has_ended) {
        recorder->sink.write(&recorder->sink, "", 0);
    }
}

void recorder_fail(tn_recorder *recorder, tn_status status, const char *message)
{
    if (!recorder->has_ended) {
        recorder->has_ended = true;
        recorder->status = tn_fail(&recorder->failure, status, "%s", message);
    }
}

void recorder_fail_memory(tn_recorder *recorder)
{
    recorder_fail(recorder, TN_NO_MEMORY, "out of memory");
}

static char *made_absolute(tn_recorder *recorder, const char *path)
{
    char *whole = path_absolute(path);
    if (!whole) {
        recorder_fail_memory(recorder);
    }
    return whole;
}

char *recorder_locate(tn_recorder *recorder, const char *path)
{
    const char *folder = recorder->folder ? recorder->folder : "";
    if (strncmp(path, folder, strlen(folder)) != 0 || path_is_absolute(path + strlen(folder))) {
        char *whole = made_absolute(recorder, path);
        char *hidden = whole ? hide_user_in_text(whole) : NULL;
        free(whole);
        if (!hidden) {
            recorder_fail_memory(recorder);
        }
        return hidden;
    }
    char *rest = hide_user_in_text(path + strlen(folder));
    if (!rest) {
        recorder_fail_memory(recorder);
    }
    return rest;
}

static void write_hashes(tn_recorder *recorder, entry_kind kind)
{
    tn_plugin_hash hashes[TN_MOST_PLUGINS];
    entry item = {.kind = kind};
    item.word = recorder->has_ended ? 0 : tn_sim_hashes(recorder->sim, hashes);
    for (uint32_t i = 0; i < item.word; i++) {
        item.hashes[i] = hashes[i].hash;
    }
    recorder_write(recorder, &item);
}

/* One in UTF-16 is decoded, so that its paths can be seen. */
static char *stored_ini(const char *path, const void *ini, uint64_t *size)
{
    const tn_sim_options plain = {.size = sizeof plain};
    char *decoded = NULL;
    if (*size == 0 || !memchr(ini, 0, *size) ||
        text_decode(&plain, path, ini, *size, STRAYS_ARE_MARKED, &decoded, NULL) != TN_OK) {
        return hide_user(ini, size);
    }
    *size = strlen(decoded);
    char *text = hide_user(decoded, size);
    memory_release(&plain, decoded);
    return text;
}

static void opening(const tn_observer *observer, const char *path, const void *ini, uint64_t size,
                    const tn_sim_options *options)
{
    tn_recorder *recorder = observer->self;
    if (recorder->folder || (options->flags & TN_SIM_NO_SCENE)) {
        recorder_fail(recorder, TN_UNSUPPORTED,
                      recorder->folder ? "a recorder serves only one simulation"
                                       : "a simulation without a scene cannot be recorded");
        return;
    }
    recorder->folder = strndup(path, path_folder_length(path));
    if (!recorder->folder) {
        recorder_fail_memory(recorder);
    }
    char *whole = made_absolute(recorder, path);
    char *text = stored_ini(path, ini, &size);
    if (!text) {
        recorder_fail_memory(recorder);
    }
    recorder_write(
        recorder, &(entry){.kind = ENTRY_INI, .texts = {whole}, .bytes = text, .byte_count = size});
    free(text);
    free(whole);
    for (uint32_t i = 0; i < options->override_count; i++) {
        recorder_write(recorder,
                       &(entry){.kind = ENTRY_OVERRIDE, .texts = {options->overrides[i]}});
    }
}

static void warn_of_unequal_bits(const tn_host *host)
{
    const tn_provider *solver = host->find(host, TN_SOLVER, 0);
    if (solver && !tn_provider_can(solver, TN_CAN_EQUAL_BITS)) {
        tn_log(host, TN_LOG_WARNING,
               "the solver \"%s\" lacks \"%s\", so the recording may replay differently with other "
               "threads, another build or another machine",
               solver->plugin, TN_CAN_EQUAL_BITS);
    }
}

static void add_targets(tn_recorder *recorder, const tn_module *module)
{
    if (!recorder->has_ended &&
        !(targets_add(&recorder->targets, &recorder->known, recorder->sim, module) &&
          proxies_make(recorder))) {
        recorder_fail_memory(recorder);
    }
}

static void opened(const tn_observer *observer, tn_sim *sim)
{
    tn_recorder *recorder = observer->self;
    if (recorder->has_ended) {
        return;
    }
    recorder->sim = sim;
    add_targets(recorder, NULL);
    warn_of_unequal_bits(tn_sim_host(sim));
    tn_plugin_hash hashes[TN_MOST_PLUGINS];
    const uint32_t count = tn_sim_hashes(sim, hashes);
    for (uint32_t i = 0; i < count; i++) {
        recorder_write(
            recorder,
            &(entry){.kind = ENTRY_PLUGIN, .texts = {hashes[i].plugin}, .word = hashes[i].version});
    }
    const tn_plugin *plugin = NULL;
    for (uint32_t i = 0; (plugin = tn_sim_plugin(sim, i)); i++) {
        const char *version = plugin->version ? plugin->version : "";
        recorder_write(recorder, &(entry){.kind = ENTRY_VERSION, .texts = {plugin->name, version}});
    }
    write_hashes(recorder, ENTRY_COMPARE);
    write_seal(recorder);
}

static void file_read(const tn_observer *observer, const char *path, const void *bytes,
                      uint64_t size)
{
    tn_recorder *recorder = observer->self;
    char *stored = recorder_locate(recorder, path);
    recorder_write(recorder,
                   &(entry){.kind = ENTRY_FILE,
                            .texts = {stored},
                            .numbers = {size, checksum_add(CHECKSUM_START, bytes, size)}});
    free(stored);
}

static bool is_described(const tn_recorder *recorder, const char *interface)
{
    const tn_module *module = roster_item(&recorder->known.modules, recorder->known.modules.count);
    bool described = tn_interface_find(
        tn_sim_host(recorder->sim),
        module ? tn_module_plugin(module) : tn_sim_plugin(recorder->sim, 0), interface);
    for (const target *callee = recorder->targets; callee; callee = callee->next) {
        described |= strcmp(callee->interface->name, interface) == 0;
    }
    return described;
}

static const tn_provider *found(const tn_observer *observer, const char *interface,
                                const tn_provider *provider)
{
    tn_recorder *recorder = observer->self;
    const tn_provider *proxy = proxy_for(recorder, provider->table);
    if (!proxy && !recorder->has_ended && !is_described(recorder, interface) &&
        !roster_number(&recorder->warned, provider) && roster_add(&recorder->warned, provider)) {
        tn_log(tn_sim_host(recorder->sim), TN_LOG_WARNING,
               "calls to the %s of \"%s\" are not recorded, since it does not describe them; a "
               "replay will differ if they change anything",
               interface, provider->plugin);
    }
    return proxy ? proxy : provider;
}

static void end_step(tn_recorder *recorder, entry_kind kind)
{
    write_hashes(recorder, kind);
    if (!recorder->has_ended &&
        ((double)++recorder->unsealed_ticks + 0.5) * tn_sim_host(recorder->sim)->dt > 1) {
        write_seal(recorder);
    }
}

static void ticked(const tn_observer *observer)
{
    tn_recorder *recorder = observer->self;
    end_step(recorder, ENTRY_TICK);
    recorder->has_taken_packet = false;
}

void recorder_expect_packet(tn_recorder *recorder)
{
    if (recorder->has_taken_packet) {
        end_step(recorder, ENTRY_COMPARE);
    }
    recorder->has_taken_packet = true;
}

static void advancing(const tn_observer *observer, float start, float end)
{
    recorder_write(observer->self, &(entry){.kind = ENTRY_FRAME, .span = {start, end}});
}

static uint32_t label(const tn_observer *observer)
{
    tn_recorder *recorder = observer->self;
    recorder_write(recorder, &(entry){.kind = ENTRY_CHECKPOINT});
    return ++recorder->checkpoints;
}

static void restored(const tn_observer *observer, uint32_t checkpoint, const void *snapshot,
                     uint64_t size)
{
    recorder_write(observer->self, &(entry){.kind = snapshot ? ENTRY_SNAPSHOT : ENTRY_ROLLBACK,
                                            .word = checkpoint,
                                            .bytes = snapshot,
                                            .byte_count = size});
}

static void loaded(const tn_observer *observer, tn_module *module, const char *plugin,
                   const char *text)
{
    tn_recorder *recorder = observer->self;
    recorder_write(recorder, &(entry){.kind = ENTRY_LOAD, .texts = {plugin, text}});
    add_targets(recorder, module);
}

static void unloading(const tn_observer *observer, tn_module *module)
{
    tn_recorder *recorder = observer->self;
    recorder_write(recorder, &(entry){.kind = ENTRY_UNLOAD,
                                      .word = roster_number(&recorder->known.modules, module)});
    proxies_drop(recorder, module);
    targets_remove(&recorder->targets, &recorder->known, module);
}

tn_status tn_recorder_create(const tn_sink *sink, tn_sim_options *options, tn_recorder **recorder,
                             tn_error *error)
{
    *recorder = NULL;
    if (!options || !TN_HAS(tn_sim_options, options, observer) || options->observer) {
        return tn_fail(error, TN_BAD_INPUT,
                       "a recorder needs tn_sim_options whose size is set and that have no "
                       "observer yet");
    }
    tn_recorder *made = *recorder = calloc(1, sizeof *made);
    if (!made) {
        return tn_fail_memory(error);
    }
    made->observer = (tn_observer){.size = sizeof(tn_observer),
                                   .self = made,
                                   .opening = opening,
                                   .opened = opened,
                                   .file_read = file_read,
                                   .found = found,
                                   .ticked = ticked,
                                   .label = label,
                                   .restored = restored,
                                   .loaded = loaded,
                                   .unloading = unloading,
                                   .advancing = advancing};
    tn_widen(&made->sink, sizeof made->sink, sink);
    made->reel = tape_begin(&made->sink);
    options->observer = &made->observer;
    return TN_OK;
}

tn_status tn_recorder_finish(tn_recorder *recorder, tn_error *error)
{
    if (!recorder->sim) {
        recorder_fail(recorder, TN_BAD_INPUT, "no simulation was opened with its options");
    }
    if (!recorder->has_ended) {
        write_hashes(recorder, ENTRY_COMPARE);
        tape_seal(&recorder->reel);
        recorder->has_ended = true;
    }
    return recorder->status == TN_OK ? TN_OK
                                     : tn_fail(error, recorder->status, "cannot record: %.900s",
                                               recorder->failure.message);
}

void tn_recorder_destroy(tn_recorder *recorder)
{
    if (recorder) {
        proxies_drop(recorder, NULL);
        targets_remove(&recorder->targets, &recorder->known, NULL);
        numbering_release(&recorder->known);
        roster_release(&recorder->warned);
        free(recorder->folder);
        free(recorder);
    }
}

#include "sim.h"

#include "choose.h"
#include "module.h"
#include "platform/clock.h"
#include "platform/file.h"
#include "platform/float_mode.h"
#include "platform/path.h"
#include "services.h"
#include "unchosen.h"

static bool is_complete(const tn_observer *observer)
{
    return TN_HAS(tn_observer, observer, unloading) && observer->opening && observer->opened &&
           observer->file_read && observer->found && observer->ticked && observer->label &&
           observer->restored && observer->loaded && observer->unloading;
}

tn_status options_adopt(tn_sim_options *options, const tn_sim_options *given, tn_error *error)
{
    *options = (tn_sim_options){0};
    if (given && given->size == 0) {
        return tn_fail(error, TN_BAD_INPUT, "set tn_sim_options.size to the struct's sizeof");
    }
    if (given) {
        tn_widen(options, sizeof *options, given);
    }
    if (!options->allocate != !options->release) {
        return tn_fail(error, TN_BAD_INPUT, "tn_sim_options needs both allocate and release");
    }
    if (options->flags & ~TN_SIM_NO_SCENE) {
        return tn_fail(error, TN_UNSUPPORTED, "this library does not know the flags 0x%x",
                       options->flags);
    }
    if (options->observer && !is_complete(options->observer)) {
        return tn_fail(error, TN_BAD_INPUT,
                       "set tn_observer.size to the struct's sizeof, and give every function");
    }
    return TN_OK;
}

static tn_status read_ini(tn_sim *sim, ini_file *ini, const void *bytes, uint64_t size,
                          const char *path, tn_error *error)
{
    if (size >= (uint64_t)MOST_INI_MEBIBYTES << 20) {
        return refuse_size(path, MOST_INI_MEBIBYTES, error);
    }
    const char *kept = arena_text(ini->arena, path, strlen(path));
    const char *folder = arena_text(ini->arena, path, path_folder_length(path));
    if (!kept || !folder) {
        return tn_fail_memory(error);
    }
    sim->kernel.ini.context = (value_context){.arena = ini->arena, .folder = folder};
    TRY(ini_read(ini, bytes, size, kept, error));
    for (uint32_t i = 0; i < sim->options.override_count; i++) {
        TRY(ini_override(ini, sim->options.overrides[i], error));
    }
    if (!ini->first) {
        tn_log(&sim->kernel.host, TN_LOG_WARNING, "%s has no sections; is it the right file?",
               path);
    }
    return TN_OK;
}

/* No plugin is created until the whole ini has been accepted. */
static tn_status assemble(tn_sim *sim, const void *bytes, uint64_t size, const char *path,
                          tn_error *error)
{
    ini_file ini = {.arena = &sim->kernel.arena};
    TRY(read_ini(sim, &ini, bytes, size, path, error));
    TRY(search_path_scan(&sim->search, ini.arena, error));
    TRY(choose_from_ini(sim, &ini, error));
    for (uint32_t i = 0; i < sim->chosen_count; i++) {
        TRY(module_bind(sim->chosen[i], &ini, error));
    }
    TRY(unchosen_check(sim, &ini, sim->chosen, sim->chosen_count, error));
    for (uint32_t i = 0; i < sim->chosen_count; i++) {
        TRY(module_check_needs(sim->chosen[i], error));
    }
    if (sim->kernel.host.thread_count > 1 && !sim->options.run_jobs) {
        TRY(pool_start(ini.arena, sim->kernel.host.thread_count - 1, &sim->pool, error));
    }
    for (uint32_t i = 0; i < sim->chosen_count; i++) {
        TRY(module_create(sim->chosen[i], error));
    }
    for (uint32_t i = 0; i < sim->chosen_count; i++) {
        const tn_system *system = sim->chosen[i]->system;
        const tn_tick loaded = {.size = sizeof loaded, .phase = TN_PHASE_LOADED};
        TRY(system && system->phases & loaded.phase ? system->tick(system, &loaded, error) : TN_OK);
        TRY(attribute_turn(sim->chosen[i], error));
    }
    schedule_systems(sim);
    return keep_fresh_states(sim, error);
}

static tn_status open_bytes(const void *bytes, uint64_t size, const char *path,
                            const tn_sim_options *options, tn_sim **opened, tn_error *error)
{
    tn_sim *sim = memory_allocate(options, sizeof *sim);
    if (!sim) {
        return tn_fail(error, TN_NO_MEMORY, "%s: out of memory", path);
    }
    sim->identity = (uintptr_t)sim << 16 ^ clock_nanoseconds();
    sim->options = *options;
    sim->kernel = (tn_module){.sim = sim, .arena.options = &sim->options};
    services_attach(&sim->kernel);
    NOTIFY(sim, opening, path, bytes, size, options);

    const float_mode before = float_mode_enter();
    const tn_status status = assemble(sim, bytes, size, path, error);
    float_mode_leave(before);
    if (status == TN_OK) {
        *opened = sim;
        sim->is_open = true;
        NOTIFY(sim, opened, sim);
    } else {
        tn_sim_close(sim);
    }
    if (status == TN_NO_MEMORY && error && !strstr(error->message, path)) {
        tn_error_locate(error, (tn_place){.file = path});
    }
    return status;
}

tn_status tn_sim_open(const char *path, const tn_sim_options *options, tn_sim **sim,
                      tn_error *error)
{
    *sim = NULL;
    tn_sim_options adopted;
    uint8_t *bytes = NULL;
    uint64_t size = 0;
    TRY(options_adopt(&adopted, options, error));
    TRY(file_read(&adopted, path, MOST_INI_MEBIBYTES, &bytes, &size, error));
    const tn_status status = open_bytes(bytes, size, path, &adopted, sim, error);
    memory_release(&adopted, bytes);
    return status;
}

tn_status tn_sim_open_bytes(const void *bytes, uint64_t size, const char *path,
                            const tn_sim_options *options, tn_sim **sim, tn_error *error)
{
    *sim = NULL;
    tn_sim_options adopted;
    TRY(options_adopt(&adopted, options, error));
    return open_bytes(bytes, size, path ? path : "the ini text", &adopted, sim, error);
}

tn_status tn_sim_open_text(const char *text, const char *path, const tn_sim_options *options,
                           tn_sim **sim, tn_error *error)
{
    return tn_sim_open_bytes(text, strlen(text), path, options, sim, error);
}

void tn_sim_close(tn_sim *sim)
{
    if (!sim) {
        return;
    }
    /* The game's modules may need the chosen ones, so those with a need that is not late go first.
     * The others go last, since the scene may still hold a world of theirs. */
    for (tn_module *module = sim->loaded_by_game; module; module = module->next) {
        for (uint32_t i = 0; i < module->library.plugin.need_count; i++) {
            if (!(module->library.plugin.needs[i].flags & TN_NEED_LATE)) {
                module_destroy(module);
            }
        }
    }
    while (sim->created_count > 0) {
        module_destroy(sim->created[--sim->created_count]);
    }
    while (sim->loaded_by_game) {
        tn_module_unload(sim->loaded_by_game);
    }
    pool_stop(sim->pool);
    while (sim->chosen_count > 0) {
        module_close(sim->chosen[--sim->chosen_count]);
    }
    arena_release(&sim->kernel.arena);
    const tn_sim_options options = sim->options;
    memory_release(&options, sim);
}

const void *tn_sim_table(const tn_sim *sim, const char *interface)
{
    return tn_host_table(&sim->kernel.host, interface);
}

const tn_host *tn_sim_host(const tn_sim *sim)
{
    return &sim->kernel.host;
}

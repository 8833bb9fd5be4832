#include "services.h"

#include <tenon/inspect.h>

#include "ini/variants.h"
#include "module.h"
#include "platform/file.h"
#include "platform/float_mode.h"
#include "platform/text.h"

static tn_sim *sim_of(const tn_host *host)
{
    return ((const tn_module *)host->self)->sim;
}

static void *allocate(const tn_host *host, uint64_t size)
{
    return memory_allocate(&sim_of(host)->options, size);
}

static void release(const tn_host *host, void *memory)
{
    memory_release(&sim_of(host)->options, memory);
}

static void log_line(const tn_host *host, uint32_t level, const char *message)
{
    const tn_sim_options *options = &sim_of(host)->options;
    if (options->log) {
        options->log(options->context, level, message);
    }
}

static bool remember_file(tn_sim *sim, const char *path)
{
    file_record *record = arena_allocate(&sim->kernel.arena, sizeof *record + strlen(path) + 1);
    if (record) {
        record->next = sim->files_read;
        memcpy(record->path, path, strlen(path));
        sim->files_read = record;
    }
    return record != NULL;
}

static tn_status read_file(const tn_host *host, const char *path, uint8_t **bytes, uint64_t *size,
                           tn_error *error)
{
    tn_sim *sim = sim_of(host);
    if (!sim->is_open && !remember_file(sim, path)) {
        *bytes = NULL;
        return tn_fail_memory(error);
    }
    TRY(file_read(&sim->options, path, MOST_FILE_MEBIBYTES, bytes, size, error));
    if (host != &sim->kernel.host) {
        NOTIFY(sim, file_read, path, *bytes, *size);
    }
    return TN_OK;
}

typedef struct batch {
    tn_job job;
    void *context;
} batch;

static void run_in_standard_mode(void *context, uint32_t index)
{
    const batch *jobs = context;
    const float_mode before = float_mode_enter();
    jobs->job(jobs->context, index);
    float_mode_leave(before);
}

static void run_jobs(const tn_host *host, tn_job job, void *context, uint32_t count)
{
    const tn_sim *sim = sim_of(host);
    batch jobs = {job, context};
    if (count <= 1 || host->thread_count == 1) {
        for (uint32_t i = 0; i < count; i++) {
            run_in_standard_mode(&jobs, i);
        }
    } else if (sim->options.run_jobs) {
        sim->options.run_jobs(sim->options.context, run_in_standard_mode, &jobs, count);
    } else {
        pool_run(sim->pool, run_in_standard_mode, &jobs, count);
    }
}

static const tn_provider *find(const tn_host *host, const char *interface, uint32_t index)
{
    const tn_sim *sim = sim_of(host);
    const tn_observer *observer = host == &sim->kernel.host ? sim->options.observer : NULL;
    const tn_provider *provider = module_find_provider(host->self, interface, index);
    return observer && provider ? observer->found(observer, interface, provider) : provider;
}

static tn_status parse(const tn_host *host, const tn_setting *setting, const char *text,
                       tn_place place, void *value, tn_error *error)
{
    const float_mode before = float_mode_enter();
    const tn_status status =
        value_parse(&((tn_module *)host->self)->ini.context, setting, text, place, value, error);
    float_mode_leave(before);
    return status;
}

static tn_status hold_settings(const tn_host *host, const char *plugin, const char *changes,
                               const void **values, tn_error *error)
{
    tn_module *module = module_named(sim_of(host), plugin);
    if (!module) {
        return tn_fail(error, TN_BAD_INPUT, "\"%s\" is not among the chosen plugins", plugin);
    }
    const float_mode before = float_mode_enter();
    const tn_status status = variant_hold(&module->ini, changes ? changes : "", values, error);
    float_mode_leave(before);
    return status;
}

static void release_settings(const tn_host *host, const char *plugin, const char *changes)
{
    tn_module *module = module_named(sim_of(host), plugin);
    if (module && changes) {
        variant_release(&module->ini, changes);
    }
}

static const tn_plugin *listed_plugin(const tn_host *host, uint32_t index)
{
    const tn_module *own = host->self;
    const tn_sim *sim = own->sim;
    const bool is_extra = index == sim->chosen_count && own != &sim->kernel &&
                          module_named(sim, module_name(own)) == NULL;
    return is_extra ? &own->library.plugin : tn_sim_plugin(sim, index);
}

static tn_status decode_text(const tn_host *host, const char *file, const uint8_t *bytes,
                             uint64_t size, char **text, tn_error *error)
{
    return text_decode(&sim_of(host)->options, file, bytes, size, STRAYS_ARE_LATIN1, text, error);
}

void services_attach(tn_module *module)
{
    tn_host *host = &module->host;
    host->size = sizeof *host;
    host->self = module;
    host->allocate = allocate;
    host->release = release;
    host->log = log_line;
    host->read_file = read_file;
    host->run_jobs = run_jobs;
    host->find = find;
    host->parse = parse;
    host->settings = host->hold_settings = hold_settings; /* The first is never released. */
    host->release_settings = release_settings;
    host->plugin = listed_plugin;
    host->decode_text = decode_text;
}

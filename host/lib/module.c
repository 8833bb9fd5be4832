#include "module.h"

#include <tenon/nearest.h>

#include "ini/variants.h"
#include "platform/float_mode.h"
#include "services.h"
#include "unchosen.h"

#define NOT_LISTED UINT32_MAX

static uint32_t index_in(const char *const *list, const char *name)
{
    for (uint32_t i = 0; list && list[i]; i++) {
        if (strcmp(list[i], name) == 0) {
            return i;
        }
    }
    return NOT_LISTED;
}

bool module_offers(const tn_module *module, const char *interface)
{
    return index_in(module->library.plugin.offers, interface) != NOT_LISTED;
}

static const tn_provider *own_provider(const tn_module *module, const char *interface)
{
    const uint32_t index = index_in(module->library.plugin.offers, interface);
    return module->stage == MODULE_CREATED && index != NOT_LISTED ? &module->providers[index]
                                                                  : NULL;
}

static const void *own_table(const tn_module *module, const char *interface)
{
    const tn_provider *provider = own_provider(module, interface);
    return provider ? provider->table : NULL;
}

const void *tn_module_table(const tn_module *module, const char *interface)
{
    const tn_observer *observer = module->sim->options.observer;
    const tn_provider *provider = own_provider(module, interface);
    provider = observer && provider ? observer->found(observer, interface, provider) : provider;
    return provider ? provider->table : NULL;
}

const tn_host *tn_module_host(const tn_module *module)
{
    return &module->host;
}

static bool is_for_any(const tn_need *need)
{
    return strcmp(need->interface, TN_ANY_INTERFACE) == 0;
}

const tn_provider *module_find_provider(const tn_module *module, const char *interface,
                                        uint32_t index)
{
    const tn_sim *sim = module->sim;
    const tn_plugin *plugin = &module->library.plugin;
    bool declared = module == &sim->kernel;
    for (uint32_t i = 0; i < plugin->need_count; i++) {
        declared |=
            is_for_any(&plugin->needs[i]) || strcmp(plugin->needs[i].interface, interface) == 0;
    }
    for (uint32_t i = 0; declared && i < sim->chosen_count; i++) {
        const tn_provider *provider = own_provider(sim->chosen[i], interface);
        if (provider && sim->chosen[i] != module && index-- == 0) {
            return provider;
        }
    }
    return NULL;
}

tn_module *module_named(const tn_sim *sim, const char *name)
{
    for (uint32_t i = 0; i < sim->chosen_count; i++) {
        if (tn_same_name(module_name(sim->chosen[i]), name)) {
            return sim->chosen[i];
        }
    }
    return NULL;
}

tn_status module_open(tn_sim *sim, const char *name, const char *interface, tn_place place,
                      tn_module **opened, tn_error *error)
{
    *opened = NULL;
    const plugin_file *file = NULL;
    plugin_library library;
    if (search_path_require(&sim->search, name, interface, &file, error) != TN_OK ||
        library_open(&library, file, error) != TN_OK) {
        tn_error_locate(error, place);
        return TN_BAD_INPUT;
    }
    *opened = memory_allocate(&sim->options, sizeof **opened);
    if (!*opened) {
        library_close(&library);
        return tn_fail_memory(error);
    }
    **opened = (tn_module){.host = sim->kernel.host,
                           .sim = sim,
                           .arena.options = &sim->options,
                           .library = library,
                           .place = place};
    (*opened)->ini =
        (section_reader){.plugin = &(*opened)->library.plugin, .context = sim->kernel.ini.context};
    (*opened)->ini.context.arena = &(*opened)->arena;
    services_attach(*opened);
    return TN_OK;
}

static tn_status find_reader(void *context, const char *name, section_reader **found,
                             tn_error *error)
{
    const tn_sim *sim = context;
    tn_module *chosen = module_named(sim, name);
    const plugin_file *file = NULL;
    *found = chosen ? &chosen->ini : NULL;
    const bool is_known = chosen || search_path_find(&sim->search, name);
    return is_known ? TN_OK : search_path_require(&sim->search, name, NULL, &file, error);
}

tn_status module_bind(tn_module *module, ini_file *ini, tn_error *error)
{
    return sections_bind(&module->ini, ini, (reader_finder){find_reader, module->sim}, error);
}

static tn_status check_need(const tn_module *module, const tn_need *need, tn_error *error)
{
    const tn_sim *sim = module->sim;
    bool met = need->flags & TN_NEED_OPTIONAL;
    for (uint32_t i = 0; i < sim->chosen_count; i++) {
        const tn_module *other = sim->chosen[i];
        if (other == module || !module_offers(other, need->interface)) {
            continue;
        }
        if (need->capability &&
            index_in(other->library.plugin.capabilities, need->capability) == NOT_LISTED) {
            return tn_fail(error, TN_UNSUPPORTED,
                           "\"%s\" cannot work with \"%s\", whose %s lacks the capability \"%s\"",
                           module_name(module), module_name(other), need->interface,
                           need->capability);
        }
        met = true;
    }
    return met ? TN_OK
               : tn_fail(error, TN_UNSUPPORTED,
                         "\"%s\" needs %s, which no chosen plugin offers; add one to [modules]",
                         module_name(module), need->interface);
}

tn_status module_check_needs(const tn_module *module, tn_error *error)
{
    const tn_plugin *plugin = &module->library.plugin;
    for (uint32_t i = 0; i < plugin->need_count; i++) {
        if (check_need(module, &plugin->needs[i], error) != TN_OK) {
            tn_error_locate(error, module->place);
            return TN_UNSUPPORTED;
        }
    }
    return TN_OK;
}

static tn_status collect_tables(tn_module *module, tn_error *error)
{
    static const char *const nothing[] = {NULL};
    const tn_plugin *plugin = &module->library.plugin;
    for (uint32_t i = 0; plugin->offers[i]; i++) {
        const tn_provider provider = {plugin->name,
                                      plugin->table(module->instance, plugin->offers[i]),
                                      plugin->capabilities ? plugin->capabilities : nothing};
        if (!provider.table) {
            return tn_fail_at(error, module->place, "\"%s\" is faulty: it has no table for its %s",
                              plugin->name, plugin->offers[i]);
        }
        module->providers = arena_extend(&module->arena, module->providers, i, sizeof provider);
        if (!module->providers) {
            return tn_fail_memory(error);
        }
        module->providers[i] = provider;
    }
    const tn_system *system = module->system = own_table(module, TN_SYSTEM);
    const tn_state *state = module->state = own_table(module, TN_STATE);
    if ((system && !(TN_HAS(tn_system, system, tick) && system->tick)) ||
        (state && !(TN_HAS(tn_state, state, hash) && state->save && state->check && state->commit &&
                    state->hash))) {
        return tn_fail_at(error, module->place,
                          "\"%s\" is faulty: its system or state table is incomplete",
                          plugin->name);
    }
    return TN_OK;
}

static tn_status create_instance(tn_module *module, tn_error *error)
{
    /* Never NULL, so that a plugin can add the count to it. */
    static const tn_section none;
    const tn_create_request request = {sizeof request, module->ini.section_count,
                                       module->ini.sections ? module->ini.sections : &none,
                                       &module->host};
    tn_error cause;
    tn_error_write(&cause, "\"%s\" failed to start and gave no reason", module_name(module));
    const float_mode before = float_mode_enter();
    const tn_status status = module->library.plugin.create(&request, &module->instance, &cause);
    float_mode_leave(before);
    if (status != TN_OK) {
        return tn_fail(error, status, "%s", cause.message);
    }
    module->stage = MODULE_CREATED;
    return collect_tables(module, error);
}

/* In the list of modules with a state, puts one in the place of another or of the end. */
static void relink_state(const tn_module *module, const tn_module *old, tn_module *replacement)
{
    tn_module **link = &module->sim->first_with_state;
    while (*link != old) {
        link = &(*link)->next_with_state;
    }
    *link = replacement;
}

/* One that needs anything at all waits for all but those that have to wait for it. */
static bool must_start_first(const tn_module *other, const tn_module *module, const tn_need *need)
{
    bool waits = other->stage == MODULE_AWAITING_PROVIDERS;
    for (uint32_t i = 0; i < other->library.plugin.need_count; i++) {
        waits |= module_offers(module, other->library.plugin.needs[i].interface);
    }
    return other != module && !(need->flags & TN_NEED_LATE) &&
           (is_for_any(need) ? !waits : module_offers(other, need->interface));
}

tn_status module_create(tn_module *module, tn_error *error)
{
    if (module->stage == MODULE_CREATED) {
        return TN_OK;
    }
    tn_sim *sim = module->sim;
    const tn_plugin *plugin = &module->library.plugin;
    module->stage = MODULE_AWAITING_PROVIDERS;
    for (uint32_t n = 0; n < plugin->need_count; n++) {
        for (uint32_t i = 0; i < sim->chosen_count; i++) {
            tn_module *other = sim->chosen[i];
            if (!must_start_first(other, module, &plugin->needs[n])) {
                continue;
            }
            if (other->stage == MODULE_AWAITING_PROVIDERS) {
                return tn_fail_at(error, module->place,
                                  "\"%s\" and \"%s\" need each other, so neither can start first; "
                                  "one of them can give its need TN_NEED_LATE",
                                  module_name(other), plugin->name);
            }
            TRY(module_create(other, error));
        }
    }
    sim->created[sim->created_count++] = module;
    TRY(create_instance(module, error));
    if (module == sim->chosen[0]) {
        sim->migration = own_table(module, TN_MIGRATION);
    }
    relink_state(module, NULL, module->state ? module : NULL);
    return attribute_turn(module, error);
}

void module_destroy(tn_module *module)
{
    if (module->stage == MODULE_CREATED) {
        const float_mode before = float_mode_enter();
        module->library.plugin.destroy(module->instance);
        float_mode_leave(before);
        module->stage = MODULE_LOADED;
    }
}

void module_close(tn_module *module)
{
    module_destroy(module);
    variants_clear(&module->ini);
    library_close(&module->library);
    arena_release(&module->arena);
    memory_release(&module->sim->options, module);
}

static tn_status create_from_text(tn_module *module, const char *text, tn_error *error)
{
    ini_file ini = {.arena = &module->arena};
    const char *path = arena_format(ini.arena, "the text for %s", module_name(module));
    if (!path) {
        return tn_fail_memory(error);
    }
    TRY(ini_read(&ini, text, strlen(text), path, error));
    TRY(module_check_needs(module, error));
    TRY(module_bind(module, &ini, error));
    TRY(unchosen_check(module->sim, &ini, &module, 1, error));
    TRY(create_instance(module, error));
    return module->state ? keep_fresh_state(module, error) : TN_OK;
}

tn_status tn_module_load(tn_sim *sim, const char *plugin, const char *text, tn_module **module,
                         tn_error *error)
{
    TRY(module_open(sim, plugin, NULL, (tn_place){0}, module, error));
    const float_mode before = float_mode_enter();
    const tn_status status = create_from_text(*module, text ? text : "", error);
    float_mode_leave(before);
    if (status != TN_OK) {
        module_close(*module);
        *module = NULL;
        return status;
    }
    (*module)->next = sim->loaded_by_game;
    sim->loaded_by_game = *module;
    (*module)->serial = ++sim->load_count;
    relink_state(*module, NULL, (*module)->state ? *module : NULL);
    NOTIFY(sim, loaded, *module, plugin, text);
    return TN_OK;
}

void tn_module_unload(tn_module *module)
{
    if (module) {
        NOTIFY(module->sim, unloading, module);
        tn_module **link = &module->sim->loaded_by_game;
        while (*link != module) {
            link = &(*link)->next;
        }
        *link = module->next;
        if (module->state) {
            relink_state(module, module, module->next_with_state);
        }
        module_close(module);
    }
}

#include "choose.h"

#include "ini/own_sections.h"
#include "ini/units.h"
#include "module.h"
#include "platform/processor.h"

static const tn_section_kind *role_keys(void)
{
    return &own_sections.section_kinds[KIND_MODULES];
}

static void adopt_simulation(tn_sim *sim, const simulation_values *values)
{
    const double native = values->units == UNITS_INCH ? INCH_IN_METRES : 1;
    sim->kernel.ini.context.native = native;
    sim->rate = values->rate;
    sim->planned_ticks = (uint64_t)values->ticks;
    tn_host *host = &sim->kernel.host;
    host->metre = (float)(1 / native);
    host->inch = (float)(INCH_IN_METRES / native);
    host->dt = 1 / values->rate;
    host->thread_count = (uint32_t)values->threads;
    host->cpu = values->simd == SIMD_AUTO ? processor_extensions() : 0;
}

/* A plugin that fills two roles is loaded once. */
static tn_status choose(tn_sim *sim, const char *name, const char *interface, tn_place place,
                        tn_module **module, tn_error *error)
{
    *module = module_named(sim, name);
    if (*module) {
        return TN_OK;
    }
    if (sim->chosen_count == MOST_MODULES) {
        return tn_fail_at(error, place, "too many plugins; the limit is %u", MOST_MODULES);
    }
    TRY(module_open(sim, name, interface, place, module, error));
    sim->chosen[sim->chosen_count++] = *module;
    return TN_OK;
}

static tn_status refuse_role(const tn_module *module, const tn_entry *entry, const char *interface,
                             tn_error *error)
{
    const char *fitting = NULL;
    for (uint32_t i = 0; i < ROLE_COUNT && !fitting; i++) {
        fitting =
            module_offers(module, role_rules[i].interface) ? role_keys()->settings[i].name : NULL;
    }
    return tn_fail_at(error, entry->place,
                      "\"%s\" cannot go under \"%s\": it does not offer %s%s%s",
                      module_name(module), entry->key, interface, fitting ? "; list it under " : "",
                      fitting ? fitting : "");
}

static tn_status choose_role(tn_sim *sim, const tn_entry *entry, tn_error *error)
{
    const role_rule *rule =
        &role_rules[kind_setting(role_keys(), entry->key) - role_keys()->settings];
    char *rest = arena_format(&sim->kernel.arena, "%s", entry->value);
    if (!rest) {
        return tn_fail_memory(error);
    }
    const tn_module *listed[MOST_MODULES];
    for (uint32_t count = 0; rest;) {
        const char *name = ini_unquote(strsep(&rest, ", "));
        if (!*name) {
            continue;
        }
        if (rule->single && count > 0) {
            return tn_fail_at(error, entry->place, "\"%s\" takes one plugin, not \"%.200s\"",
                              entry->key, entry->value);
        }
        tn_module *module = NULL;
        TRY(choose(sim, name, rule->interface, entry->place, &module, error));
        if (!module_offers(module, rule->interface)) {
            return refuse_role(module, entry, rule->interface, error);
        }
        for (uint32_t i = 0; i < count; i++) {
            if (listed[i] == module) {
                return tn_fail_at(error, entry->place, "\"%s\" is listed twice", name);
            }
        }
        listed[count++] = module;
    }
    return TN_OK;
}

tn_status choose_from_ini(tn_sim *sim, ini_file *ini, tn_error *error)
{
    section_reader *own = &sim->kernel.ini;
    sim->kernel.library.plugin = own_sections;
    own->plugin = &own_sections;
    TRY(module_bind(&sim->kernel, ini, error));
    adopt_simulation(sim, own->sections[KIND_SIMULATION].values);
    const tn_section *modules = &own->sections[KIND_MODULES];
    const tn_setting *first = &role_keys()->settings[ROLE_SCENE];
    const tn_entry *given = tn_section_entry(modules, first->name);
    tn_module *module = NULL;
    if (!(sim->options.flags & TN_SIM_NO_SCENE)) {
        TRY(given ? choose_role(sim, given, error)
                  : choose(sim, first->fallback, NULL, (tn_place){.file = ini->path}, &module,
                           error));
    }
    for (uint32_t i = 0; i < modules->entry_count; i++) {
        TRY(&modules->entries[i] == given ? TN_OK : choose_role(sim, &modules->entries[i], error));
    }
    return TN_OK;
}

#include "targets.h"

#include <stdlib.h>
#include <tenon/inspect.h>
#include <tenon/world.h>

static bool add_target(target **list, const tn_interface *interface, const tn_module *module,
                       uint32_t index, tn_provider provider)
{
    target *made = malloc(sizeof *made);
    if (!made) {
        return false;
    }
    *made = (target){*list, interface, module, index, provider, {0}, NULL};
    *list = made;
    return roster_add(&made->handles,
                      interface->first_handle ? interface->first_handle(provider.table) : NULL);
}

static bool add_plugin(target **list, const tn_host *host, const tn_plugin *plugin,
                       const tn_module *module)
{
    static const char *const nothing[] = {NULL};
    for (const char *const *name = plugin->offers; *name; name++) {
        const tn_interface *interface = tn_interface_find(host, plugin, *name);
        if (!interface) {
            continue;
        }
        tn_provider provider = {plugin->name, NULL,
                                plugin->capabilities ? plugin->capabilities : nothing};
        uint32_t index = 0;
        while (!module && strcmp(host->find(host, *name, index)->plugin, plugin->name) != 0) {
            index++;
        }
        provider.table =
            module ? tn_module_table(module, *name) : host->find(host, *name, index)->table;
        if (!add_target(list, interface, module, index, provider)) {
            return false;
        }
    }
    return true;
}

bool targets_add(target **list, numbering *known, const tn_sim *sim, const tn_module *module)
{
    const tn_host *host = tn_sim_host(sim);
    if (module) {
        return roster_add(&known->modules, module) &&
               roster_add(&known->worlds, tn_module_table(module, TN_WORLD)) &&
               add_plugin(list, host, tn_module_plugin(module), module);
    }
    bool fitted = true;
    const tn_provider *world = NULL;
    for (uint32_t i = 0; fitted && (world = host->find(host, TN_WORLD, i)); i++) {
        fitted = roster_add(&known->worlds, world->table);
    }
    for (uint32_t i = 0; fitted && tn_sim_plugin(sim, i); i++) {
        fitted = add_plugin(list, host, tn_sim_plugin(sim, i), NULL);
    }
    return fitted;
}

void targets_remove(target **list, numbering *known, const tn_module *module)
{
    if (module) {
        roster_strike(&known->modules, module);
        roster_strike(&known->worlds, tn_module_table(module, TN_WORLD));
    }
    while (*list) {
        target *old = *list;
        if (module && old->module != module) {
            list = &old->next;
            continue;
        }
        *list = old->next;
        roster_release(&old->handles);
        free(old);
    }
}

void call_signature(const tn_call *call, char signature[TN_MOST_PARAMETERS + 1])
{
    for (uint32_t i = 0; (signature[i] = (char)call->parameters[i].kind); i++) {
    }
}

tn_status target_call(target *callee, const tn_call *call, void *arguments, bool *out_of_memory)
{
    call->invoke(callee->provider.table, arguments);
    for (const tn_parameter *parameter = call->parameters; parameter->kind; parameter++) {
        const void *pointer = NULL;
        if (parameter->kind == TN_PARAMETER_LAST_HANDLE) {
            memcpy(&pointer, (char *)arguments + parameter->value.offset, sizeof pointer);
            roster_strike(&callee->handles, pointer);
        } else if (parameter->kind == TN_PARAMETER_NEW_HANDLE) {
            memcpy(&pointer, (char *)arguments + parameter->value.offset, sizeof pointer);
            *out_of_memory |=
                !roster_add(&callee->handles, pointer ? *(const void *const *)pointer : NULL);
        }
    }
    return tn_call_status(call, arguments);
}

#include "library.h"

#include <tenon/calls.h>

#include "ini/value.h"
#include "platform/float_mode.h"
#include "platform/shared_object.h"

#define refuse(...) tn_fail(error, TN_BAD_INPUT, __VA_ARGS__)

static tn_status check_section_kind(const tn_section_kind *kind, tn_error *error)
{
    bool complete = kind->name && (kind->settings || !kind->setting_count) &&
                    (kind->presets || !kind->preset_count);
    for (uint32_t i = 0; complete && i < kind->preset_count; i++) {
        complete = kind->presets[i].name && kind->presets[i].values;
    }
    if (!complete) {
        return refuse("a faulty plugin: a section kind lacks its name, settings or presets");
    }
    for (uint32_t i = 0; i < kind->setting_count; i++) {
        const uint64_t size = value_size(&kind->settings[i]);
        if (!size || kind->settings[i].offset + size > kind->values_size) {
            return refuse("a faulty plugin: setting %u of [%s] is not well formed or lies outside "
                          "values_size",
                          i, kind->name);
        }
    }
    return TN_OK;
}

static tn_status check_call(const tn_call *call, tn_error *error)
{
    if (!call->name || !call->result || !call->invoke || !call->parameters ||
        !call->proxy != !call->interceptor || call->arguments_size > TN_MOST_ARGUMENT_BYTES) {
        return refuse("a faulty plugin: a call is incomplete; write it with describe.h");
    }
    for (const tn_parameter *one = call->parameters; one->kind; one++) {
        if (one == call->parameters + TN_MOST_PARAMETERS ||
            (one->kind == TN_PARAMETER_ARRAY && one[1].kind != TN_PARAMETER_WORD)) {
            return refuse("a faulty plugin: the call \"%s\" has an array with no count after it, "
                          "or over %u parameters",
                          call->name, TN_MOST_PARAMETERS);
        }
        if (one->kind == TN_PARAMETER_HOST && call->proxy) {
            return refuse("a faulty plugin: \"%s\" takes the host, which only a helper can",
                          call->name);
        }
    }
    return TN_OK;
}

static tn_status check_inputs(const tn_plugin *plugin, tn_error *error)
{
    for (uint32_t i = 0; i < plugin->input_count; i++) {
        const char *name = plugin->inputs[i].name ? plugin->inputs[i].name : "";
        const uint32_t width = plugin->inputs[i].width;
        /* An empty name begins with the zero that ends the list. */
        if (strchr("0123456789+-.", *name) || strpbrk(name, " \t,;\"") || width < 1 ||
            width > TN_WIDEST_INPUT) {
            return refuse("a faulty plugin: input %u (\"%s\") needs a name of one word, and a "
                          "width from 1 to %u",
                          i, name, TN_WIDEST_INPUT);
        }
    }
    return TN_OK;
}

static tn_status check_descriptor(const tn_plugin *plugin, const char *name, tn_error *error)
{
    if (plugin->abi_major != TN_ABI_MAJOR || plugin->abi_minor > TN_ABI_MINOR) {
        return refuse("built for ABI %u.%u, but this Tenon has ABI %u.%u; rebuild it against this "
                      "Tenon's headers",
                      plugin->abi_major, plugin->abi_minor, TN_ABI_MAJOR, TN_ABI_MINOR);
    }
    bool complete = plugin->name && plugin->offers && plugin->create && plugin->destroy &&
                    plugin->table && (plugin->needs || !plugin->need_count) &&
                    (plugin->section_kinds || !plugin->section_kind_count) &&
                    (plugin->inputs || !plugin->input_count) &&
                    (plugin->interfaces || !plugin->interface_count) &&
                    (plugin->formats || !plugin->format_count);
    for (uint32_t i = 0; complete && i < plugin->need_count; i++) {
        complete = plugin->needs[i].interface != NULL;
    }
    if (!complete) {
        return refuse("a faulty plugin: its descriptor is incomplete");
    }
    if (strcmp(plugin->name, name) != 0) {
        return refuse("it holds the plugin \"%s\", so the file must be named %s%s", plugin->name,
                      plugin->name, SHARED_OBJECT_SUFFIX);
    }
    for (uint32_t i = 0; i < plugin->section_kind_count; i++) {
        TRY(check_section_kind(&plugin->section_kinds[i], error));
    }
    for (uint32_t i = 0; i < plugin->interface_count; i++) {
        const tn_interface *interface = &plugin->interfaces[i];
        if (!interface->name || (!interface->calls && interface->call_count)) {
            return refuse("a faulty plugin: interface %u lacks its name or its calls", i);
        }
        for (uint32_t j = 0; j < interface->call_count; j++) {
            TRY(check_call(&interface->calls[j], error));
        }
    }
    return check_inputs(plugin, error);
}

static tn_status load(plugin_library *library, const plugin_file *file, tn_error *error)
{
    const tn_plugin *given = file->linked;
    if (!given) {
        TRY(shared_object_open(file->path, &library->handle, error));
        const tn_plugin *(*entry)(void) =
            (const tn_plugin *(*)(void))shared_object_function(library->handle, TN_PLUGIN_ENTRY);
        if (!entry) {
            return refuse("not a Tenon plugin: it does not export %s", TN_PLUGIN_ENTRY);
        }
        given = entry();
    }
    if (!given) {
        return refuse("a faulty plugin: %s returned no descriptor", TN_PLUGIN_ENTRY);
    }
    tn_widen(&library->plugin, sizeof library->plugin, given);
    return check_descriptor(&library->plugin, file->name, error);
}

tn_status library_open(plugin_library *library, const plugin_file *file, tn_error *error)
{
    *library = (plugin_library){0};
    const float_mode before = float_mode_enter();
    const tn_status status = load(library, file, error);
    float_mode_leave(before);
    if (status != TN_OK) {
        library_close(library);
        tn_error_locate(error, (tn_place){.file = file->path});
    }
    return status;
}

void library_close(plugin_library *library)
{
    shared_object_close(library->handle);
    *library = (plugin_library){0};
}

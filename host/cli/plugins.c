/* tenon plugins: lists the search path, or prints one plugin's reference from its descriptor. */
#include <tenon/calls.h>
#include <tenon/inputs.h>
#include <tenon/inspect.h>
#include <tenon/mover.h>
#include <tenon/solver.h>
#include <tenon/system.h>

#include "survey.h"

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static const char *role_of(const tn_plugin *plugin)
{
    static const char *const roles[][2] = {
        {TN_WORLD, "world"}, {TN_MOVER, "mover"}, {TN_SOLVER, "solver"}, {TN_SYSTEM, "system"}};
    for (uint32_t i = 0; i < TN_COUNT(roles); i++) {
        for (const char *const *offer = plugin->offers; *offer; offer++) {
            if (strcmp(*offer, roles[i][0]) == 0) {
                return roles[i][1];
            }
        }
    }
    return "";
}

static void print_line(void *context, const tn_plugin_report *report)
{
    (void)context;
    const tn_plugin *plugin = report->plugin;
    if (plugin) {
        printf("%-14s %-7s %-8s %s\n", plugin->name, role_of(plugin), or_empty(plugin->version),
               or_empty(plugin->help));
    } else {
        (void)fprintf(stderr, "warning: %s\n", report->problem);
    }
}

static void print_list(const char *before, const char *const *names, const char *after)
{
    for (uint32_t i = 0; names && names[i]; i++) {
        printf("%s%s%s", i ? ", " : before, names[i], names[i + 1] ? "" : after);
    }
}

static void print_type(const tn_setting *setting)
{
    static const char *const types[] = {[TN_SETTING_INTEGER] = "whole number",
                                        [TN_SETTING_SWITCH] = "on or off",
                                        [TN_SETTING_CHOICE] = "one of",
                                        [TN_SETTING_BITS] = "64 bits",
                                        [TN_SETTING_TEXT] = "text",
                                        [TN_SETTING_PATH] = "path"};
    static const char *const dimensions[] = {
        [TN_DIMENSION_NONE] = "number",   [TN_DIMENSION_LENGTH] = "length",
        [TN_DIMENSION_SPEED] = "speed",   [TN_DIMENSION_ACCELERATION] = "acceleration",
        [TN_DIMENSION_TIME] = "seconds",  [TN_DIMENSION_RATE] = "per second",
        [TN_DIMENSION_MASS] = "kg",       [TN_DIMENSION_DENSITY] = "kg/m3",
        [TN_DIMENSION_FORCE] = "newtons", [TN_DIMENSION_ANGLE] = "degrees",
        [TN_DIMENSION_SPIN] = "deg/s",    [TN_DIMENSION_SPIN_RATE] = "deg/s2"};
    if (setting->components > 1) {
        printf("%u x ", setting->components);
    }
    printf("%s", setting->type == TN_SETTING_NUMBER ? dimensions[setting->dimension]
                                                    : types[setting->type]);
    print_list(" ", setting->choices, "");
}

static void print_form(const tn_setting *setting)
{
    print_type(setting);
    const char *const facts[][2] = {
        {"at least", setting->least}, {"at most", setting->most}, {"default", setting->fallback}};
    for (uint32_t i = 0; i < TN_COUNT(facts); i++) {
        if (facts[i][1]) {
            printf("; %s %s", facts[i][0], facts[i][1]);
        }
    }
    putchar('\n');
}

static void print_setting(const tn_setting *setting)
{
    printf("  %-22s %s\n  %-22s ", setting->name, or_empty(setting->help), "");
    print_form(setting);
}

static void print_preset(const tn_preset *preset, bool is_default)
{
    printf("  preset = %s%s\n", preset->name, is_default ? " (the default)" : "");
    for (const char *line = preset->values; *(line += strspn(line, "\n"));) {
        const int length = (int)strcspn(line, "\n");
        printf("  %-22s %.*s\n", "", length, line);
        line += length;
    }
}

static void print_section_kind(const tn_section_kind *kind)
{
    printf("\n[%s%s]  %s\n", kind->name, kind->flags & TN_SECTION_NAMED ? " NAME" : "",
           or_empty(kind->help));
    for (uint32_t i = 0; i < kind->setting_count; i++) {
        print_setting(&kind->settings[i]);
    }
    if (kind->flags & TN_SECTION_VARIES) {
        printf("  %-22s Another plugin's setting, for this one alone\n", "PLUGIN.SETTING");
    }
    for (uint32_t i = 0; i < kind->preset_count; i++) {
        print_preset(&kind->presets[i], i == 0);
    }
}

static void print_call(const tn_call *call)
{
    printf("  %-22s %s\n", call->name, or_empty(call->help));
    for (const tn_parameter *parameter = call->parameters; parameter->kind; parameter++) {
        if (parameter->kind == TN_PARAMETER_ID) {
            printf("  %-22s %s: an object%s\n", "", parameter->value.name,
                   parameter == call->parameters ? " (in its own script, left out)" : "");
        } else if (parameter->kind != TN_PARAMETER_OUTPUT && parameter->kind != TN_PARAMETER_HOST &&
                   parameter->kind != TN_PARAMETER_ERROR) {
            printf("  %-22s %s: ", "", parameter->value.name);
            print_form(&parameter->value);
        }
    }
}

/* Of two calls of one name, a script takes the first. */
static bool is_a_scripts_word(const tn_interface *interface, const tn_call *call)
{
    const tn_call *first = interface->calls;
    while (strcmp(first->name, call->name) != 0) {
        first++;
    }
    return first == call && tn_call_is_scriptable(call);
}

static void print_controls(const tn_plugin *plugin)
{
    for (uint32_t i = 0; i < plugin->input_count; i++) {
        const tn_input *input = &plugin->inputs[i];
        printf("%s  %-22s %s; %s\n", i ? "" : "\ninputs of an actor\n", input->name,
               or_empty(input->help),
               input->width == TN_INPUT_BUTTON ? "a button" : "an axis from -1 to 1");
    }
    for (uint32_t i = 0; i < plugin->interface_count; i++) {
        const tn_interface *interface = &plugin->interfaces[i];
        bool any = false;
        for (const tn_call *call = interface->calls;
             call < interface->calls + interface->call_count; call++) {
            if (is_a_scripts_word(interface, call)) {
                if (!any) {
                    printf("\ncalls of %s, for scripts\n", interface->name);
                }
                any = true;
                print_call(call);
            }
        }
    }
}

static void print_reference(void *context, const tn_plugin_report *report)
{
    const tn_plugin *plugin = report->plugin;
    if (!plugin) {
        tn_error_write(context, "%s", report->problem);
        return;
    }
    printf("%s %s: %s\n  file    %s\n", plugin->name, or_empty(plugin->version),
           or_empty(plugin->help), report->path);
    print_list("  offers  ", plugin->offers, "\n");
    print_list("  can     ", plugin->capabilities, "\n");
    for (uint32_t i = 0; i < plugin->need_count; i++) {
        const tn_need *need = &plugin->needs[i];
        printf("  %s   %s%s%s\n", need->flags & TN_NEED_OPTIONAL ? "uses " : "needs",
               need->interface, need->capability ? " with " : "", or_empty(need->capability));
    }
    for (uint32_t i = 0; i < plugin->section_kind_count; i++) {
        print_section_kind(&plugin->section_kinds[i]);
    }
    print_controls(plugin);
}

static exit_status plugins(const arguments *given, tn_error *error)
{
    error->message[0] = '\0';
    const tn_status status = survey_plugins(
        given, given->operand, given->operand ? print_reference : print_line, error, error);
    return status == TN_OK && !error->message[0] ? EXIT_OK : EXIT_BAD_INPUT;
}

const command plugins_command = {.name = "plugins",
                                 .help = "Lists the plugins found, or one plugin's settings",
                                 .operands = {"[NAME]", "a name", 0, 1},
                                 .run = plugins};

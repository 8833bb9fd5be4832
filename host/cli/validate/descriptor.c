/* What the descriptor says. The host refuses one that it cannot use; these checks hold it to what
 * users and other plugins rely on as well. */
#include <stdlib.h>
#include <tenon/inspect.h>
#include <tenon/nearest.h>
#include <tenon/solver.h>

#include "check.h"
#include "platform/shared_object.h"

const tn_plugin *subject_load(const subject *tested)
{
    void *library = NULL;
    tn_error error;
    require(shared_object_open(tested->path, &library, &error) == TN_OK, "%s", error.message);
    const tn_plugin *(*entry)(void) =
        (const tn_plugin *(*)(void))shared_object_function(library, TN_PLUGIN_ENTRY);
    require(entry, "it does not export %s", TN_PLUGIN_ENTRY);
    const tn_plugin *plugin = entry();
    require(plugin == entry(), "%s returns another descriptor each time", TN_PLUGIN_ENTRY);
    return plugin;
}

static void list_name(name_list *list, const char *name)
{
    require(list->count < MOST_NAMES && strlen(name) < NAME_SIZE,
            "one of its lists is too long; does each end with NULL?");
    require(!is_listed(list, name), "it lists \"%s\" twice", name);
    (void)snprintf(list->names[list->count++], NAME_SIZE, "%s", name);
}

static void copy_report(void *context, const tn_plugin_report *report)
{
    subject *tested = context;
    const tn_plugin *plugin = report->plugin;
    require(plugin, "%s", report->problem);
    (void)snprintf(tested->name, sizeof tested->name, "%s", report->name);
    (void)snprintf(tested->path, sizeof tested->path, "%s", report->path);
    for (const char *const *offer = plugin->offers; *offer; offer++) {
        list_name(&tested->offers, *offer);
    }
    for (const char *const *claim = plugin->capabilities; claim && *claim; claim++) {
        list_name(&tested->capabilities, *claim);
    }
    for (uint32_t i = 0; i < plugin->section_kind_count; i++) {
        if (plugin->section_kinds[i].flags & TN_SECTION_NAMED) {
            list_name(&tested->named_sections, plugin->section_kinds[i].name);
        }
    }
}

void subject_survey(subject *tested)
{
    const tn_sim_options options = {.size = sizeof options, .plugin_path = tested->plugin_path};
    tn_error error;
    now_trying("loading it");
    tested->refused_input =
        tn_plugins_visit(&options, tested->name, copy_report, tested, &error) != TN_OK;
    require(!tested->refused_input, "%s", error.message);
}

static bool is_one_line(const char *text)
{
    return text && *text && !strchr(text, '\n');
}

static void describes_itself(const subject *tested)
{
    const tn_plugin *plugin = subject_load(tested);
    require(is_one_line(plugin->version), "it has no version");
    require(is_one_line(plugin->help), "its help is not one line of text");
}

static void require_numbered(const char *interface)
{
    const char *slash = strrchr(interface, '/');
    require(slash && slash > interface && slash[1] && !slash[1 + strspn(slash + 1, "0123456789")],
            "\"%s\" is not a name and a number, like \"%s\"", interface, TN_SOLVER);
}

static void interfaces_are_numbered(const subject *tested)
{
    const tn_plugin *plugin = subject_load(tested);
    require(tested->offers.count > 0, "it offers no interface");
    for (uint32_t i = 0; i < tested->offers.count; i++) {
        require_numbered(tested->offers.names[i]);
    }
    for (uint32_t i = 0; i < plugin->need_count; i++) {
        if (strcmp(plugin->needs[i].interface, TN_ANY_INTERFACE) != 0) {
            require_numbered(plugin->needs[i].interface);
        }
    }
    if (is_listed(&tested->offers, TN_SOLVER)) {
        require(is_listed(&tested->offers, TN_STATE) ==
                    is_listed(&tested->capabilities, TN_CAN_EXACT_RESTORE),
                "a solver offers %s and claims %s together or not at all", TN_STATE,
                TN_CAN_EXACT_RESTORE);
    }
}

/* A bare length would mean inches in one simulation and metres in the next. Zero is safe, and a
 * default of 1 is how a scale says "in the simulation's units". */
static bool depends_on_the_unit(const tn_setting *setting, const char *text)
{
    const bool has_length = setting->type == TN_SETTING_NUMBER &&
                            setting->dimension >= TN_DIMENSION_LENGTH &&
                            setting->dimension <= TN_DIMENSION_ACCELERATION;
    const bool is_scale = setting->fallback && strcmp(setting->fallback, "1") == 0;
    return has_length && !is_scale && text && !text[strspn(text, "0123456789.eE+- ")] &&
           strpbrk(text, "123456789");
}

static void require_sound_setting(const tn_section_kind *kind, uint32_t index)
{
    const tn_setting *setting = &kind->settings[index];
    now_trying("[%s] %s", kind->name, setting->name);
    require(is_one_line(setting->help), "its help is not one line of text");
    const char *const values[] = {setting->fallback, setting->least, setting->most};
    for (uint32_t i = 0; i < TN_COUNT(values); i++) {
        require(!depends_on_the_unit(setting, values[i]),
                "\"%s\" has no unit, so it differs between inches and metres", values[i]);
    }
    for (uint32_t i = 0; i < index; i++) {
        require(!tn_same_name(kind->settings[i].name, setting->name), "it is declared twice");
        require(kind->settings[i].offset != setting->offset, "it has the offset of \"%s\"",
                kind->settings[i].name);
    }
}

static void settings_are_sound(const subject *tested)
{
    const tn_plugin *plugin = subject_load(tested);
    for (uint32_t k = 0; k < plugin->section_kind_count; k++) {
        for (uint32_t i = 0; i < plugin->section_kinds[k].setting_count; i++) {
            require_sound_setting(&plugin->section_kinds[k], i);
        }
    }
}

static const check checks[] = {
    {"it has a version and a line of help", .inspect = describes_itself},
    {"its interfaces are named and numbered", .inspect = interfaces_are_numbered},
    {"its settings have help, units and fields of their own", .inspect = settings_are_sound},
};

const suite descriptor_suite = SUITE("descriptor", checks);

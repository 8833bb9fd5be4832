#include "level_ini.h"

#include <stdlib.h>
#include <strings.h>
#include <tenon/nearest.h>

#include "footing.h"
#include "platform/disk.h"
#include "platform/memory_stream.h"
#include "platform/path.h"
#include "survey.h"

/* The line of a format's settings by which its files may have either axis upward. */
#define Y_IS_UP "up = y\n"
#define Z_IS_UP "up = z\n"

typedef struct level_search {
    const arguments *given;
    const tn_sim_options *options;
    char *path; /* absolute, so that the ini works from any folder */
    char *text;
    tn_error *extensions;
    tn_error *error;
    tn_status status;
} level_search;

/* What loading the level has told. */
typedef struct findings {
    uint32_t game;
    float gravity; /* the level's own, in native length; 0 for none */
    bool has_spawn, is_on_its_side;
    tn_vec3 feet;
} findings;

/* An extension ends the path, or comes before the colon that picks from an archive. */
static bool has_extension(const char *path, const char *extensions)
{
    for (const char *at = extensions; at && *at; at += strspn(at, " ")) {
        const size_t length = strcspn(at, " ");
        for (const char *dot = path; (dot = strchr(dot, '.')); dot++) {
            if (strncasecmp(dot, at, length) == 0 && (dot[length] == '\0' || dot[length] == ':')) {
                return true;
            }
        }
        at += length;
    }
    return false;
}

static const tn_level_format *format_for(const tn_plugin *plugin, const char *path, uint32_t game)
{
    const tn_level_format *found = NULL;
    for (uint32_t i = 0; i < plugin->format_count; i++) {
        const tn_level_format *format = &plugin->formats[i];
        if (has_extension(path, format->extensions) && (!found || (game && format->game == game))) {
            found = format;
        }
    }
    return found;
}

static const char *path_key(const tn_plugin *plugin)
{
    for (uint32_t i = 0; i < plugin->section_kind_count; i++) {
        const tn_section_kind *kind = &plugin->section_kinds[i];
        for (uint32_t k = 0; tn_same_name(kind->name, plugin->name) && k < kind->setting_count;
             k++) {
            if (kind->settings[k].type == TN_SETTING_PATH) {
                return kind->settings[k].name;
            }
        }
    }
    return NULL;
}

static const char *or_nothing(const char *text)
{
    return text ? text : "";
}

/* Without findings, it has no player. NULL when memory runs out. */
static char *write_ini(const tn_plugin *plugin, const char *path, bool is_z_up,
                       const findings *found)
{
    const tn_level_format *format = format_for(plugin, path, found ? found->game : 0);
    memory_stream text;
    FILE *to = memory_stream_open(&text);
    if (!to) {
        return NULL;
    }
    const char *quote = strpbrk(path, ";#") ? "\"" : "";
    (void)fprintf(to, "[modules]\nworld = %s\n%s\n[%s]\n%s = %s%s%s\n", plugin->name,
                  or_nothing(format->modules), plugin->name, path_key(plugin), quote, path, quote);
    const char *settings = or_nothing(format->settings);
    const char *axis = is_z_up ? strstr(settings, Y_IS_UP) : NULL;
    if (axis) {
        (void)fprintf(to, "%.*s" Z_IS_UP, (int)(axis - settings), settings);
        settings = axis + strlen(Y_IS_UP);
    }
    (void)fprintf(to, "%s\n", settings);
    if (format->sections) {
        (void)fprintf(to, "%s\n", format->sections);
    }
    if (found && found->gravity > 0) {
        (void)fprintf(to, "[scene]\ngravity = 0 0 -%g\n\n", found->gravity);
    } else if (format->gravity) {
        (void)fprintf(to, "[scene]\ngravity = 0 0 -%s\n\n", format->gravity);
    }
    if (found && found->has_spawn) {
        (void)fputs("[actor player]\nspawn = 0\n", to);
    } else if (found) {
        (void)fprintf(to, "[actor player]\nposition = %.7g %.7g %.7g\n", found->feet.x,
                      found->feet.y, found->feet.z);
    }
    return memory_stream_close(&text);
}

static findings look_around(const session *state)
{
    const tn_world *world = tn_sim_table(state->sim, TN_WORLD);
    const tn_geometry *level = world->geometry(world);
    const char *gravity = level->entity_count ? tn_entity_value(level->entities, "gravity") : NULL;
    findings found = {.game = TN_HAS(tn_geometry, level, game) ? level->game : TN_GAME_UNKNOWN,
                      .gravity = gravity ? strtof(gravity, NULL) * level->scale : 0,
                      .has_spawn = level->spawn_count > 0,
                      .is_on_its_side = lies_on_its_side(&level->groups[0])};
    tn_bounds bounds = level->groups[0].bounds;
    for (tn_id id = TN_ID_NONE; (id = state->bodies->next(state->bodies, id));) {
        bounds = tn_bounds_merge(bounds, tn_body_read(state->bodies, id).bounds);
    }
    if (!found.has_spawn) {
        found.feet = find_footing(state->queries->view(state->queries), bounds, state->host->metre);
        found.feet.z += state->host->inch;
    }
    return found;
}

/* Loads the level once, quietly, to see what it needs. */
static tn_status try_level(const level_search *search, const tn_plugin *plugin, bool is_z_up,
                           findings *found)
{
    tn_error *error = search->error;
    char *trial = write_ini(plugin, search->path, is_z_up, NULL);
    if (!trial) {
        return tn_fail_memory(error);
    }
    tn_sim_options options = session_options(search->given, false);
    options.log = NULL;
    /* The others may be for the player, who is not there yet. */
    const char **overrides = calloc(options.override_count + 1, sizeof *overrides);
    options.overrides = overrides;
    options.override_count = 0;
    for (uint32_t i = 0; overrides && i < search->given->override_count; i++) {
        const char *line = search->given->overrides[i];
        if (line[strcspn(line, ". ")] == '.') {
            overrides[options.override_count++] = line;
        }
    }
    session state = {0};
    tn_status status = overrides
                           ? tn_sim_open_text(trial, LEVEL_INI_NAME, &options, &state.sim, error)
                           : tn_fail_memory(error);
    status = status == TN_OK ? session_around(&state, state.sim, search->path, error) : status;
    if (status == TN_OK && !tn_sim_table(state.sim, TN_WORLD)) {
        status = tn_fail(error, TN_BAD_INPUT, "%s: a level needs its world, \"%s\"", search->path,
                         plugin->name);
    }
    if (status == TN_OK) {
        *found = look_around(&state);
    }
    tn_sim_close(state.sim);
    free(overrides);
    free(trial);
    return status;
}

static tn_status suit_level(level_search *search, const tn_plugin *plugin)
{
    findings found = {0};
    tn_status status = try_level(search, plugin, false, &found);
    bool is_z_up = false;
    if (status == TN_OK && found.is_on_its_side &&
        strstr(or_nothing(format_for(plugin, search->path, 0)->settings), Y_IS_UP)) {
        status = try_level(search, plugin, true, &found);
        is_z_up = !found.is_on_its_side; /* It still is if --set has chosen the axis. */
    }
    if (status != TN_OK) {
        return status;
    }
    if (is_z_up && search->options->log) {
        tn_error warning;
        tn_error_write(
            &warning,
            "%s: its floors face z, so it is read with \"up = z\" in [%s], and not the usual y",
            search->given->operand, plugin->name);
        search->options->log(search->options->context, TN_LOG_WARNING, warning.message);
    }
    search->text = write_ini(plugin, search->path, is_z_up, &found);
    return search->text ? TN_OK : tn_fail_memory(search->error);
}

static void consider_plugin(void *context, const tn_plugin_report *report)
{
    level_search *search = context;
    const tn_plugin *plugin = report->plugin;
    if (!plugin || !plugin->format_count || !path_key(plugin)) {
        return;
    }
    for (uint32_t i = 0; search->extensions && i < plugin->format_count; i++) {
        const tn_error known = *search->extensions;
        if (plugin->formats[i].game == TN_GAME_UNKNOWN) {
            tn_error_write(search->extensions, "%s %s", known.message,
                           or_nothing(plugin->formats[i].extensions));
        }
    }
    if (!search->text && search->status == TN_OK && format_for(plugin, search->path, 0)) {
        search->status =
            strpbrk(search->path, "\r\n\t\"\\")
                ? tn_fail(search->error, TN_BAD_INPUT,
                          "%s: an ini cannot hold this path; rename the file", search->path)
                : suit_level(search, plugin);
    }
}

/* Its rows would pass for an ini's comments. An ini may have this extension too, but has a section.
 */
static bool is_text_map(const char *path)
{
    FILE *file = has_extension(path, ".txt") ? file_open(path, "r") : NULL;
    if (!file) {
        return false;
    }
    bool has_wall = false;
    int byte = 0;
    while ((byte = getc(file)) != EOF && byte != '[') {
        has_wall |= byte == '#';
    }
    (void)fclose(file);
    return has_wall && byte == EOF;
}

tn_status level_ini(const arguments *given, const tn_sim_options *options, char **text,
                    tn_error *extensions, tn_error *error)
{
    level_search search = {
        .given = given, .options = options, .extensions = extensions, .error = error};
    *text = NULL;
    if (!extensions && has_extension(given->operand, ".ini")) {
        return TN_OK;
    }
    search.path = path_absolute(given->operand);
    if (!search.path) {
        return tn_fail_memory(error);
    }
    const tn_status status = survey_plugins(given, NULL, consider_plugin, &search, error);
    free(search.path);
    *text = search.text;
    if (status == TN_OK && search.status == TN_OK && !search.text && is_text_map(given->operand)) {
        return tn_fail(error, TN_BAD_INPUT,
                       "%s: a text map needs an ini, with \"systems = walk\" in [modules] and the "
                       "map as \"file\" in [tiles]; beacon.ini is an example",
                       given->operand);
    }
    return status == TN_OK ? search.status : status;
}

#include "level_ini.h"

#include <stdlib.h>
#include <strings.h>
#include <tenon/nearest.h>

#include "footing.h"
#include "platform/memory_stream.h"
#include "platform/path.h"
#include "survey.h"

typedef struct level_search {
    const arguments *given;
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
    bool has_spawn;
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
static char *write_ini(const tn_plugin *plugin, const char *path, const findings *found)
{
    const tn_level_format *format = format_for(plugin, path, found ? found->game : 0);
    memory_stream text;
    FILE *to = memory_stream_open(&text);
    if (!to) {
        return NULL;
    }
    const char *quote = strpbrk(path, ";#") ? "\"" : "";
    (void)fprintf(to, "[modules]\nworld = %s\n%s\n[%s]\n%s = %s%s%s\n%s\n", plugin->name,
                  or_nothing(format->modules), plugin->name, path_key(plugin), quote, path, quote,
                  or_nothing(format->settings));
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
                      .has_spawn = level->spawn_count > 0};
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
static tn_status try_level(level_search *search, const tn_plugin *plugin)
{
    tn_error *error = search->error;
    char *trial = write_ini(plugin, search->path, NULL);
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
        const findings found = look_around(&state);
        search->text = write_ini(plugin, search->path, &found);
        status = search->text ? TN_OK : tn_fail_memory(error);
    }
    tn_sim_close(state.sim);
    free(overrides);
    free(trial);
    return status;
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
                : try_level(search, plugin);
    }
}

tn_status level_ini(const arguments *given, char **text, tn_error *extensions, tn_error *error)
{
    level_search search = {.given = given, .extensions = extensions, .error = error};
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
    return status == TN_OK ? search.status : status;
}

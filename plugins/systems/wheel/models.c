/* The kinds of vehicle: those of the ini's sections, and those that a game has described since. */
#include <tenon/nearest.h>

#include "wheel.h"

static tn_status find_route(const wheel_system *system, const tn_section *section,
                            const route **found, tn_error *error)
{
    const char *name = ((const kart_settings *)section->values)->route;
    *found = NULL;
    if (!name || !*name) {
        return TN_OK;
    }
    for (uint32_t i = 0; i < system->routes.count; i++) {
        if (tn_same_name(system->routes.items[i].name, name)) {
            *found = &system->routes.items[i];
            return TN_OK;
        }
    }
    return tn_fail_at(error, tn_section_place(section, "route"), "there is no [route %s]", name);
}

static void release_model(const tn_host *host, model *old)
{
    if (old->holds_settings) {
        host->release_settings(host, PLUGIN_NAME, old->lines);
    }
    host->release(host, old);
}

/* The key and then room for its lines follow the model in one block. */
static model *new_model(wheel_system *system, const char *key)
{
    const size_t size = strlen(key) + 1;
    model *made = ARRAY_RESERVE(system->host, &system->models, system->models.count + 1)
                      ? system->host->allocate(system->host, sizeof *made + 2 * size + 1)
                      : NULL;
    if (made) {
        made->key = memcpy(made + 1, key, size);
        made->lines = made->key + size;
    }
    return made;
}

static tn_status finish_model(wheel_system *system, model *made, const tn_section *section,
                              tn_status status, model **result, tn_error *error)
{
    made->settings = section->values;
    status = status == TN_OK ? design_vehicle(system->host, section, &made->built, error) : status;
    status = status == TN_OK ? find_route(system, section, &made->line, error) : status;
    if (status != TN_OK) {
        release_model(system->host, made);
        return status;
    }
    *result = system->models.items[system->models.count++] = made;
    return TN_OK;
}

tn_status model_of_section(wheel_system *system, const tn_section *section, model **result,
                           tn_error *error)
{
    model *made = new_model(system, section->name);
    if (!made) {
        return tn_fail_memory(error);
    }
    made->is_from_ini = true;
    return finish_model(system, made, section, TN_OK, result, error);
}

/* A script has no line breaks, so a comma before a key will do for one. The text begins with one,
 * since the host takes an empty text for a plugin's own section. */
static void break_into_lines(const char *text, char *lines)
{
    *lines++ = '\n';
    for (; *text; text++) {
        const char *key = text + 1 + strspn(text + 1, " ");
        const size_t length = strspn(key, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_");
        const bool breaks =
            *text == ',' && length && key[length + strspn(key + length, " ")] == '=';
        *lines++ = *text;
        if (breaks) {
            lines[-1] = '\n';
            text = key - 1;
        }
    }
}

tn_status model_of_text(wheel_system *system, const char *name, const char *text, model **result,
                        tn_error *error)
{
    model *made = new_model(system, text);
    if (!made) {
        return tn_fail_memory(error);
    }
    break_into_lines(text, made->lines);
    tn_section section = {.name = name};
    const tn_status status =
        system->host->hold_settings(system->host, PLUGIN_NAME, made->lines, &section.values, error);
    made->holds_settings = status == TN_OK;
    return finish_model(system, made, &section, status, result, error);
}

/* Vehicles of one model mostly come together, so the search goes on from where the last ended. */
model *find_model(wheel_system *system, bool is_from_ini, const char *key)
{
    for (uint32_t i = 0; i < system->models.count; i++) {
        const uint32_t index = (system->last_model + i) % system->models.count;
        model *known = system->models.items[index];
        if (known->is_from_ini == is_from_ini && strcmp(known->key, key) == 0) {
            system->last_model = index;
            return known;
        }
    }
    return NULL;
}

void release_unused_models(wheel_system *system)
{
    for (uint32_t i = 0; i < system->fleet.count; i++) {
        system->fleet.items[i].kind->is_used = true;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < system->models.count; i++) {
        model *known = system->models.items[i];
        if (known->is_used || known->is_from_ini) {
            known->is_used = false;
            system->models.items[kept++] = known;
        } else {
            release_model(system->host, known);
        }
    }
    system->models.count = kept;
}

void release_models(wheel_system *system)
{
    for (uint32_t i = 0; i < system->models.count; i++) {
        release_model(system->host, system->models.items[i]);
    }
    ARRAY_RELEASE(system->host, &system->models);
}

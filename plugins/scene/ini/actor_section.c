#include "actor_section.h"

#include "actors/actors.h"
#include "section_rules.h"

#define KEY(field, kind, measure) TN_FIELD(actor_values, field, kind, measure)

/* clang-format off */
const tn_setting actor_settings[ACTOR_SETTING_COUNT] = {
    {KEY(position, NUMBER, LENGTH), .components = 3,
     .help = "of its feet; by default the level's first spawn point, or else the origin"},
    {KEY(spawn, INTEGER, NONE), .least = "0",
     .help = "in place of a position: one of the level's spawn points, counted from 0"},
    {KEY(velocity, NUMBER, SPEED), .components = 3, .fallback = "0 0 0", .help = "at the start"},
    {KEY(yaw, NUMBER, ANGLE), .help = "0 is +x and 90 is +y; by default its spawn point's, or 0"},
    {KEY(pitch, NUMBER, ANGLE), .fallback = "0", .least = "-90", .most = "90",
     .help = "upward is positive"},
    {KEY(mover, TEXT, NONE), .help = "one of those in [modules]; by default the first"},
    {KEY(solid, SWITCH, NONE), .fallback = "on", .help = "it collides with props and other actors"},
    {KEY(mass, NUMBER, MASS), .fallback = "80", .least = "0.000001", .most = "1e12",
     .help = "against props and blasts, and under `carry` its weight"},
    {KEY(knockback, SWITCH, NONE), .fallback = "off", .help = "a prop that strikes it moves it"},
    {KEY(count, INTEGER, NONE), .least = "1", .most = "10000",
     .help = "makes NAME.0, NAME.1... on successive spawn points, moved aside where one is taken"},
    {KEY(tag, TEXT, NONE), .help = "text for the game"},
    {KEY(user_data, BITS, NONE), .fallback = "0", .help = "a number for the game"},
};
/* clang-format on */

/* Spawn points are counted through all the worlds. NULL past the last, with `index` less their
 * number. */
static const tn_spawn *spawn_at(const struct scene *scene, uint32_t *index)
{
    for (uint32_t i = 0; i < scene->worlds.count; i++) {
        const tn_geometry *level = scene->worlds.items[i]->geometry(scene->worlds.items[i]);
        if (*index < level->spawn_count) {
            return &level->spawns[*index];
        }
        *index -= level->spawn_count;
    }
    return NULL;
}

static uint32_t spawn_count(const struct scene *scene)
{
    uint32_t beyond = UINT32_MAX;
    (void)spawn_at(scene, &beyond);
    return UINT32_MAX - beyond;
}

/* The section's MOVER.SETTING keys, as tn_actor.settings wants them. NULL when memory runs out. */
static char *changes_for(const tn_host *host, const tn_section *section, const char *mover)
{
    size_t size = 1;
    for (uint32_t i = 0; i < section->entry_count; i++) {
        size +=
            strlen(section->entries[i].key) + strlen(section->entries[i].value) + sizeof " = \n";
    }
    char *text = host->allocate(host, size);
    const size_t prefix = strlen(mover);
    size_t used = 0;
    for (uint32_t i = 0; text && i < section->entry_count; i++) {
        const tn_entry *entry = &section->entries[i];
        if (strncmp(entry->key, mover, prefix) == 0 && entry->key[prefix] == '.') {
            used += (size_t)snprintf(text + used, size - used, "%s = %s\n", entry->key + prefix + 1,
                                     entry->value);
        }
    }
    return text;
}

static tn_status add_copies(struct scene *scene, const tn_section *section, const char *changes,
                            const copy_names *names, tn_error *error)
{
    const actor_values *values = section->values;
    const bool positioned = tn_is_set(values->position.x);
    const uint32_t spawns = positioned ? 0 : spawn_count(scene);
    const uint32_t first = values->spawn == TN_UNSET_INTEGER ? 0 : (uint32_t)values->spawn;
    const uint32_t count = names->numbered ? (uint32_t)values->count : 1;
    const tn_spawn chosen = {positioned ? values->position : tn_vec(0, 0, 0), 0};
    const uint32_t places = spawns == 0 ? 1 : spawns < count ? spawns : count;
    aside_search *searches = scene->host->allocate(scene->host, places * sizeof *searches);
    if (!searches) {
        return tn_fail_memory(error);
    }

    tn_status status = TN_OK;
    for (uint32_t i = 0; i < count && status == TN_OK; i++) {
        uint32_t index = spawns ? (first + i) % spawns : 0;
        const tn_spawn *start = spawns ? spawn_at(scene, &index) : &chosen;
        const bool aside = values->solid && (spawns || names->numbered);
        const tn_actor wanted = {.size = sizeof wanted,
                                 .flags = (values->solid ? 0 : TN_ACTOR_NOT_SOLID) |
                                          (aside ? TN_ACTOR_MOVE_ASIDE : 0) |
                                          (values->knockback ? TN_ACTOR_KNOCKBACK : 0),
                                 .name = name_of_copy(names, i),
                                 .tag = values->tag,
                                 .mover = values->mover,
                                 .settings = changes,
                                 .user_data = values->user_data,
                                 .position = start->position,
                                 .velocity = values->velocity,
                                 .yaw = tn_set_or(values->yaw, start->yaw),
                                 .pitch = values->pitch,
                                 .mass = values->mass};
        searches[i % places].crowd = count / places;
        status = add_actor(scene, &wanted, &searches[i % places], NULL, error);
    }
    for (uint32_t i = 0; i < places; i++) {
        scene->host->release(scene->host, searches[i].queue);
    }
    scene->host->release(scene->host, searches);
    return status;
}

static tn_status refuse_missing_spawn(const struct scene *scene, int32_t spawn, tn_error *error)
{
    const uint32_t count = spawn_count(scene);
    if (spawn == TN_UNSET_INTEGER || (uint32_t)spawn < count) {
        return TN_OK;
    }
    return count ? tn_fail(error, TN_BAD_INPUT, "there is no spawn point %d; the level has 0 to %u",
                           spawn, count - 1)
                 : tn_fail(error, TN_BAD_INPUT, "the level has no spawn points; give a position");
}

tn_status count_actor_section(const tn_section *section, double *total, tn_error *error)
{
    const actor_values *values = section->values;
    return count_copies(section, values->count == TN_UNSET_INTEGER ? 1 : values->count, values->tag,
                        total, error);
}

tn_status add_actor_section(struct scene *scene, const tn_section *section, tn_error *error)
{
    static const char *const places[] = {"position", "spawn", NULL};
    const tn_host *host = scene->host;
    const actor_values *values = section->values;
    const tn_provider *mover = NULL;
    tn_status status = refuse_rival_keys(section, places, error);
    if (status == TN_OK) {
        status = blame_section(section, "spawn", refuse_missing_spawn(scene, values->spawn, error),
                               error);
    }
    if (status == TN_OK) {
        status =
            blame_section(section, "mover", find_mover(scene, values->mover, &mover, error), error);
    }
    if (status != TN_OK) {
        return status;
    }
    char *changes = changes_for(host, section, mover->plugin);
    const copy_names names = names_for(host, section, values->count != TN_UNSET_INTEGER);
    status = changes && names.text ? add_copies(scene, section, changes, &names, error)
                                   : tn_fail_memory(error);
    host->release(host, changes);
    host->release(host, names.text);
    return blame_section(section, "", status, error);
}

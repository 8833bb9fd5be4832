#include "tuning.h"

#include <tenon/nearest.h>

#include "actors.h"
#include "objects/lifecycle.h"
#include "objects/slots.h"

uint32_t read_actor_definition(const tn_actors *actors, tn_id id, tn_actor *out)
{
    const object *item = find_actor(actors, id);
    tn_actor wanted = {0};
    if (item) {
        const actor *character = item->actor;
        wanted = (tn_actor){.flags = character->flags,
                            .name = item->name,
                            .tag = item->definition->body.tag,
                            .mover = character->mover->plugin,
                            .settings = character->changes,
                            .user_data = item->user_data,
                            .position = item->pose.position,
                            .velocity = item->velocity,
                            .yaw = character->command.yaw,
                            .pitch = character->command.pitch,
                            .mass = item->definition->body.mass};
    }
    wanted.size = out->size < sizeof wanted ? out->size : sizeof wanted;
    memcpy(out, &wanted, wanted.size);
    return item != NULL;
}

tn_status set_mover(const tn_actors *actors, tn_id id, const char *mover, const char *settings,
                    tn_error *error)
{
    struct scene *scene = actors->self;
    object *item = find_actor(actors, id);
    if (!item) {
        return TN_OK;
    }
    actor *old = item->actor, *made = NULL;
    const tn_status status = actor_make(scene, mover ? mover : old->mover->plugin,
                                        settings ? settings : "", &made, error);
    if (status != TN_OK) {
        return status;
    }
    const tn_mover_state fresh = made->state.mover;
    const bool is_same = made->mover == old->mover;
    memcpy(made, old, offsetof(actor, mover));
    item->actor = made;
    item->edition = ++scene->last_edition;
    actor_release(scene->host, old);
    if (is_same) {
        return TN_OK;
    }
    made->state.mover = fresh;
    made->state.mover.position = item->pose.position;
    made->state.mover.velocity = item->velocity;
    made->state.ground_velocity = tn_vec(0, 0, 0);
    made->state.flags |= TN_ACTOR_PLACED;
    refill_solver_unless_ok(scene, follow_state(scene, item, true, NULL));
    return TN_OK;
}

static bool line_sets(const char *line, const char *setting)
{
    line += strspn(line, " \t");
    for (; *setting && tn_lower(*line) == tn_lower(*setting); setting++) {
        line++;
    }
    return !*setting && line[strspn(line, " \t")] == '=';
}

tn_status tune(const tn_actors *actors, tn_id id, const char *setting, const char *value,
               tn_error *error)
{
    const tn_host *host = ((const struct scene *)actors->self)->host;
    const object *item = find_actor(actors, id);
    if (!item) {
        return TN_OK;
    }
    if (!setting || strpbrk(setting, "\r\n=") || (value && strpbrk(value, "\r\n"))) {
        return tn_fail(error, TN_BAD_INPUT, "a setting is one word, and its value one line");
    }
    const char *line = item->actor->changes;
    const size_t size =
        strlen(line) + strlen(setting) + (value ? strlen(value) : 0) + sizeof "\n = \n";
    char *text = host->allocate(host, size);
    if (!text) {
        return tn_fail_memory(error);
    }
    size_t used = 0;
    while (*line) {
        const size_t length = strcspn(line, "\n");
        if (length > 0 && !line_sets(line, setting)) {
            used += (size_t)snprintf(text + used, size - used, "%.*s\n", (int)length, line);
        }
        line += length + (line[length] != 0);
    }
    if (value) {
        (void)snprintf(text + used, size - used, "%s = %s\n", setting, value);
    }
    const tn_status status = set_mover(actors, id, NULL, text, error);
    host->release(host, text);
    return status;
}

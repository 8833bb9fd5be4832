/* Plays the ini's [script NAME] sections. Nothing in it changes as it runs, so it has no state to
 * save. */
#include <tenon/plugin.h>
#include <tenon/system.h>
#include <tenon/vehicles.h>
#include <tenon/walk.h>

#include "timeline.h"
#include "wander.h"

typedef struct player {
    tn_system system;
    stage on;
    timeline all;
} player;

static tn_id find_object(const player *self, uint32_t name)
{
    return name == NO_OBJECT ? TN_ID_NONE
                             : self->on.bodies->find(self->on.bodies, self->all.names.items + name);
}

static tn_status play(const tn_system *system, const tn_tick *tick, tn_error *error)
{
    const player *self = system->self;
    const timeline *all = &self->all;
    const uint64_t now = tick->number;
    /* Wandering first, so that a line has the last word in its own tick. */
    for (uint32_t i = 0; i < all->strolls.count; i++) {
        const stroll *walk = &all->strolls.items[i];
        if (now >= walk->from && now < walk->until) {
            wander_steer(&self->on, find_object(self, walk->name), walk->seed, now);
        } else if (now == walk->until) {
            wander_stop(&self->on, find_object(self, walk->name));
        }
    }
    for (uint32_t i = timeline_seek(all, now);
         i < all->cues.count && all->cues.items[i].tick == now; i++) {
        const cue *due = &all->cues.items[i];
        const tn_status status = control_apply(&self->on, &all->calls, &due->control,
                                               find_object(self, due->name), error);
        if (status != TN_OK) {
            return status;
        }
    }
    return TN_OK;
}

static void destroy(void *instance)
{
    player *self = instance;
    const tn_host *host = self->on.host;
    timeline_release(&self->all, host);
    host->release(host, self);
}

static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    const tn_host *host = request->host;
    player *self = host->allocate(host, sizeof *self);
    if (!self) {
        return tn_fail_memory(error);
    }
    self->system = (tn_system){sizeof(tn_system), TN_PHASE_INPUT, self, play};
    self->on = (stage){host, tn_host_table(host, TN_BODIES), tn_host_table(host, TN_ACTORS),
                       tn_host_table(host, TN_QUERIES)};
    const tn_status status =
        timeline_read(&self->all, &self->on, request->sections, request->section_count, error);
    if (status != TN_OK) {
        destroy(self);
        return status;
    }
    *instance = self;
    return TN_OK;
}

static const void *table(void *instance, const char *interface)
{
    return strcmp(interface, TN_SYSTEM) == 0 ? &((player *)instance)->system : NULL;
}

/* Walking and vehicles are named only for the order in which their plugins make their bodies, on
 * which the ids in saved games depend. */
static const tn_need needs[] = {{.interface = TN_BODIES},
                                {.interface = TN_ACTORS},
                                {.interface = TN_QUERIES},
                                {.interface = TN_WALKING, .flags = TN_NEED_OPTIONAL},
                                {.interface = TN_VEHICLES, .flags = TN_NEED_OPTIONAL},
                                {.interface = TN_ANY_INTERFACE, .flags = TN_NEED_OPTIONAL}};

static const tn_section_kind script_kind = {
    .name = "script",
    .help =
        "Lines of \"TICK = control values, ...\" for the object NAME and for NAME.0, NAME.1...\n"
        "  or else for the plugin NAME. Actors have forward, side, up (-1..1), yaw, pitch and\n"
        "  wander SEED. The other controls are the inputs and calls that each plugin lists.",
    .flags = TN_SECTION_NAMED | TN_SECTION_OPEN,
};

static const tn_plugin descriptor = {
    .size = sizeof descriptor,
    .abi_major = TN_ABI_MAJOR,
    .abi_minor = TN_ABI_MINOR,
    .name = "script",
    .version = TENON_VERSION,
    .help = "drives actors and bodies from timed lines in the ini",
    .offers = (const char *const[]){TN_SYSTEM, NULL},
    .capabilities =
        (const char *const[]){TN_CAN_EQUAL_BITS, TN_CAN_HOST_MEMORY, TN_CAN_NO_GLOBALS, NULL},
    .needs = needs,
    .section_kinds = &script_kind,
    .need_count = TN_COUNT(needs),
    .section_kind_count = 1,
    .create = create,
    .destroy = destroy,
    .table = table,
};

const tn_plugin *tn_plugin_entry(void)
{
    return &descriptor;
}

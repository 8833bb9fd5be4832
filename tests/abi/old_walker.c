/* A stand-in for `walk`, written for ABI 1.0, which had no descriptions of calls. Its jump is a
 * kick of that speed. */
#include <tenon/plugin.h>
#include <tenon/system.h>
#include <tenon/walk.h>

typedef struct walker {
    tn_walking walking;
    tn_system system;
    const tn_host *host;
} walker;

static uint32_t jump(const tn_walking *walking, tn_id id, float height)
{
    const walker *self = walking->self;
    tn_body_kick(tn_host_table(self->host, TN_BODIES), id, tn_vec(0, 0, height));
    return 1;
}

static void describe(const tn_walking *walking, tn_id observer, tn_id target, tn_words *words)
{
    (void)walking, (void)observer, (void)target;
    *words = (tn_words){"yonder"};
}

static const tn_map *ini_map(const tn_walking *walking)
{
    (void)walking;
    return NULL;
}

static tn_status idle(const tn_system *system, const tn_tick *tick, tn_error *error)
{
    (void)system, (void)tick, (void)error;
    return TN_OK;
}

static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    walker *self = *instance = request->host->allocate(request->host, sizeof *self);
    if (!self) {
        return tn_fail_memory(error);
    }
    *self = (walker){{.size = sizeof(tn_walking),
                      .self = self,
                      .jump = jump,
                      .describe = describe,
                      .ini_map = ini_map},
                     {sizeof(tn_system), 0, self, idle},
                     request->host};
    return TN_OK;
}

static void destroy(void *instance)
{
    const walker *self = instance;
    self->host->release(self->host, instance);
}

static const void *table(void *instance, const char *name)
{
    const walker *self = instance;
    return strcmp(name, TN_WALKING) == 0  ? (const void *)&self->walking
           : strcmp(name, TN_SYSTEM) == 0 ? &self->system
                                          : NULL;
}

const tn_plugin *tn_plugin_entry(void)
{
    static const char *const offers[] = {TN_WALKING, TN_SYSTEM, NULL};
    static const tn_need need = {.interface = TN_BODIES};
    static const tn_plugin plugin = {.size = sizeof plugin,
                                     .abi_major = TN_ABI_MAJOR,
                                     .abi_minor = TN_ABI_MINOR,
                                     .name = "old-walker",
                                     .offers = offers,
                                     .needs = &need,
                                     .need_count = 1,
                                     .create = create,
                                     .destroy = destroy,
                                     .table = table};
    return &plugin;
}

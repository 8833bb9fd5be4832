#include <tenon/describe.h>
#include <tenon/system.h>

#include "shelf.h"

typedef struct chunk_system {
    shelf chunks;
    tn_chunks table;
    tn_state state;
    tn_arranger arranger;
    tn_system system; /* in no phase: it only lets [modules] list the plugin */
} chunk_system;

/* Preparing and releasing change nothing in the simulation. */
/* clang-format off */
#define CHUNK_CALLS(CALL, HELPER) \
    CALL(tn_chunks, tn_status, add, "adds a chunk to the level", TN_ARG_ARRAY(bytes, uint8_t), \
         TN_ARG_UNSIGNED(byte_count), TN_ARG_ERROR) \
    CALL(tn_chunks, void, remove, "takes a chunk from the level", TN_ARG_BITS(key))
/* clang-format on */
TN_DESCRIBE(chunk_calls, CHUNK_CALLS);

static tn_status tick(const tn_system *system, const tn_tick *now, tn_error *error)
{
    (void)system, (void)now, (void)error;
    return TN_OK;
}

static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    const tn_host *host = request->host;
    chunk_system *self = *instance = host->allocate(host, sizeof *self);
    if (!self) {
        return tn_fail_memory(error);
    }
    self->chunks.host = host;
    self->chunks.bodies = tn_host_table(host, TN_BODIES);
    self->chunks.origin = tn_host_table(host, TN_ORIGIN);
    self->chunks.queries = tn_host_table(host, TN_QUERIES);
    self->table = chunks_table(&self->chunks);
    self->state = state_table(&self->chunks);
    self->arranger = arranger_table(&self->chunks);
    self->system = (tn_system){sizeof self->system, 0, self, tick};
    return TN_OK;
}

static void destroy(void *instance)
{
    chunk_system *self = instance;
    shelf_release(&self->chunks);
    self->chunks.host->release(self->chunks.host, self);
}

static const char *const offers[] = {TN_CHUNKS, TN_STATE, TN_ARRANGER, TN_SYSTEM, NULL};

static const void *table(void *instance, const char *interface)
{
    const chunk_system *self = instance;
    const void *const tables[] = {&self->table, &self->state, &self->arranger, &self->system, NULL};
    uint32_t index = 0;
    while (offers[index] && strcmp(offers[index], interface) != 0) {
        index++;
    }
    return tables[index];
}

const tn_plugin *tn_plugin_entry(void)
{
    static const char *const capabilities[] = {TN_CAN_EQUAL_BITS, TN_CAN_HOST_MEMORY,
                                               TN_CAN_NO_GLOBALS, NULL};
    static const tn_need needs[] = {
        {.interface = TN_BODIES}, {.interface = TN_ORIGIN}, {.interface = TN_QUERIES}};
    static const tn_interface interfaces[] = {
        {.name = TN_CHUNKS, .calls = chunk_calls, .call_count = TN_COUNT(chunk_calls)},
        {.name = TN_ARRANGER}};
    static const tn_plugin plugin = {.size = sizeof plugin,
                                     .abi_major = TN_ABI_MAJOR,
                                     .abi_minor = TN_ABI_MINOR,
                                     .name = "chunks",
                                     .version = TENON_VERSION,
                                     .help = "pieces of the level from the game's own memory",
                                     .offers = offers,
                                     .capabilities = capabilities,
                                     .needs = needs,
                                     .need_count = TN_COUNT(needs),
                                     .create = create,
                                     .destroy = destroy,
                                     .table = table,
                                     .interfaces = interfaces,
                                     .interface_count = TN_COUNT(interfaces)};
    return &plugin;
}

/* A system: a pad that throws whatever is on it into the air, and then has to recharge. */
#include <tenon/bodies.h>
#include <tenon/events.h>
#include <tenon/plugin.h>
#include <tenon/queries.h>
#include <tenon/state.h>
#include <tenon/system.h>

#define MOST_THROWN_AT_ONCE 64u

typedef struct settings {
    tn_vec3 position;
    float reach;
    tn_vec3 kick;
    float recharge;
} settings;

/* The host parses, converts and checks these, and `tenon plugins` prints them. */
/* clang-format off */
static const tn_setting setting_table[] = {
    {TN_FIELD(settings, position, NUMBER, LENGTH), .components = 3, .fallback = "0 0 0",
     .help = "of the pad's middle"},
    {TN_FIELD(settings, reach, NUMBER, LENGTH), .fallback = "0.5 m", .least = "0",
     .help = "from there, along each axis"},
    {TN_FIELD(settings, kick, NUMBER, SPEED), .components = 3, .fallback = "0 0 8 m/s",
     .help = "what it adds to a velocity"},
    {TN_FIELD(settings, recharge, NUMBER, TIME), .fallback = "1", .least = "0", .most = "60 min",
     .help = "between two throws"},
};
/* clang-format on */

/* The host creates these providers first, and refuses an ini that lacks one. */
static const tn_need needs[] = {
    {.interface = TN_BODIES}, {.interface = TN_QUERIES}, {.interface = TN_EVENTS}};

typedef struct pad {
    tn_system system;
    tn_state state;
    const tn_host *host;
    const settings *tuning;
    const tn_bodies *bodies;
    const tn_queries *queries;
    const tn_events *events;
    uint32_t ticks_to_wait; /* all that changes, and so all that is saved */
} pad;

static tn_status tick(const tn_system *system, const tn_tick *now, tn_error *error)
{
    pad *self = system->self;
    const settings *tuning = self->tuning;
    (void)now;
    if (self->ticks_to_wait > 0) {
        self->ticks_to_wait--;
        return TN_OK;
    }
    const tn_bounds zone =
        tn_bounds_grow((tn_bounds){tuning->position, tuning->position}, tuning->reach);
    tn_id found[MOST_THROWN_AT_ONCE];
    const uint32_t count = self->queries->in_bounds(self->queries, zone, found, TN_COUNT(found));
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < count && i < TN_COUNT(found) && status == TN_OK; i++) {
        const uint32_t kind = tn_body_read(self->bodies, found[i]).kind;
        if (kind == TN_BODY_DYNAMIC || kind == TN_BODY_ACTOR) {
            tn_body_kick(self->bodies, found[i], tuning->kick);
            self->ticks_to_wait = (uint32_t)(tuning->recharge / self->host->dt);
            const tn_event launched = tn_event_between("launched", found[i], TN_ID_NONE);
            status = self->events->raise(self->events, &launched, error);
        }
    }
    return status;
}

/* Byte by byte, so that a snapshot reads the same on any machine. */
static void save(const tn_state *state, const tn_sink *sink)
{
    const uint32_t wait = ((const pad *)state->self)->ticks_to_wait;
    const uint8_t bytes[] = {(uint8_t)wait, (uint8_t)(wait >> 8), (uint8_t)(wait >> 16),
                             (uint8_t)(wait >> 24)};
    sink->write(sink, bytes, sizeof bytes);
}

/* All that can fail happens here, so that one plugin's refusal leaves the others untouched. */
static tn_status check(const tn_state *state, const tn_chunk *chunk, tn_error *error)
{
    (void)state;
    return chunk->byte_count == sizeof(uint32_t)
               ? TN_OK
               : tn_fail(error, TN_BAD_INPUT, "it is not four bytes long");
}

static void commit(const tn_state *state, const tn_chunk *chunk)
{
    pad *self = state->self;
    self->ticks_to_wait = 0;
    for (uint32_t i = 0; i < sizeof(uint32_t); i++) {
        self->ticks_to_wait |= (uint32_t)chunk->bytes[i] << 8 * i;
    }
}

static uint64_t hash(const tn_state *state)
{
    return ((const pad *)state->self)->ticks_to_wait;
}

static tn_status create(const tn_create_request *request, void **made, tn_error *error)
{
    const tn_host *host = request->host;
    pad *self = *made = host->allocate(host, sizeof *self);
    if (!self) {
        return tn_fail_memory(error);
    }
    *self = (pad){.system = {sizeof(tn_system), TN_PHASE_FORCES, self, tick},
                  .state = {sizeof(tn_state), 1, self, save, check, commit, hash},
                  .host = host,
                  .tuning = request->sections[0].values,
                  .bodies = tn_host_table(host, TN_BODIES),
                  .queries = tn_host_table(host, TN_QUERIES),
                  .events = tn_host_table(host, TN_EVENTS)};
    return TN_OK;
}

static void destroy(void *made)
{
    const pad *self = made;
    self->host->release(self->host, made);
}

static const void *table(void *made, const char *interface)
{
    const pad *self = made;
    if (strcmp(interface, TN_SYSTEM) == 0) {
        return &self->system;
    }
    return strcmp(interface, TN_STATE) == 0 ? &self->state : NULL;
}

const tn_plugin *tn_plugin_entry(void)
{
    static const char *const offers[] = {TN_SYSTEM, TN_STATE, NULL};
    static const char *const capabilities[] = {TN_CAN_EQUAL_BITS, TN_CAN_HOST_MEMORY,
                                               TN_CAN_NO_GLOBALS, NULL};
    static const tn_section_kind section = {.name = PLUGIN_NAME,
                                            .help = "where the pad is and how it throws",
                                            .settings = setting_table,
                                            .setting_count = TN_COUNT(setting_table),
                                            .values_size = sizeof(settings)};
    static const tn_plugin plugin = {
        .size = sizeof plugin,
        .abi_major = TN_ABI_MAJOR,
        .abi_minor = TN_ABI_MINOR,
        .name = PLUGIN_NAME,
        .version = PLUGIN_VERSION,
        .help = "a pad that throws props and actors into the air",
        .offers = offers,
        .capabilities = capabilities,
        .needs = needs,
        .need_count = TN_COUNT(needs),
        .section_kinds = &section,
        .section_kind_count = 1,
        .create = create,
        .destroy = destroy,
        .table = table,
    };
    return &plugin;
}

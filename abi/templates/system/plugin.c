/* A system: a pad that throws whatever is on it into the air, and then has to recharge. */
#include <tenon/bodies.h>
#include <tenon/describe.h>
#include <tenon/drawing.h>
#include <tenon/events.h>
#include <tenon/plugin.h>
#include <tenon/queries.h>
#include <tenon/state.h>
#include <tenon/system.h>

#include "pad.h"

#define MOST_THROWN_AT_ONCE 64u
#define LONGEST_WAIT 3600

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

/* All that changes, and so all that is saved. */
typedef struct pad_memory {
    uint32_t ticks_to_wait;
} pad_memory;

typedef struct pad {
    tn_system system;
    tn_state state;
    tn_drawing drawing;
    pad_control control;
    const tn_host *host;
    const settings *tuning;
    const tn_bodies *bodies;
    const tn_queries *queries;
    const tn_events *events;
    pad_memory now;
    pad_memory checked; /* from `check` until `commit` */
} pad;

static void hold(const pad_control *control, float seconds)
{
    pad *self = control->self;
    self->now.ticks_to_wait =
        (uint32_t)(tn_clamp(tn_set_or(seconds, 0), 0, LONGEST_WAIT) / self->host->dt);
}

static float time_to_wait(const pad_control *control)
{
    const pad *self = control->self;
    return (float)self->now.ticks_to_wait * self->host->dt;
}

/* A row for each call that changes something. From these, scripts make the calls and recordings
 * hold them. */
/* clang-format off */
#define PAD_CALLS(CALL, HELPER)                              \
    CALL(pad_control, void, hold, "keeps it from throwing",  \
         TN_ARG_NUMBER_IN(seconds, TIME, "0", "60 min"))
/* clang-format on */
TN_DESCRIBE(pad_calls, PAD_CALLS);

static const tn_interface interfaces[] = {
    {.name = PAD_CONTROL, .calls = pad_calls, .call_count = TN_COUNT(pad_calls)}};

static tn_status tick(const tn_system *system, const tn_tick *now, tn_error *error)
{
    pad *self = system->self;
    const settings *tuning = self->tuning;
    (void)now;
    if (self->now.ticks_to_wait > 0) {
        self->now.ticks_to_wait--;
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
            hold(&self->control, tuning->recharge);
            const tn_event launched = tn_event_between("launched", found[i], TN_ID_NONE);
            status = self->events->raise(self->events, &launched, error);
        }
    }
    return status;
}

/* While it is ready, a line the way it throws. */
static void draw(const tn_drawing *drawing, const tn_pen *pen)
{
    const pad *self = drawing->self;
    if (self->now.ticks_to_wait == 0) {
        const tn_vec3 from = self->tuning->position;
        pen->line(pen, from, tn_add_scaled(from, self->tuning->kick, 0.25f));
    }
}

/* Writes fields to a sink, reads them from a chunk, or with neither only hashes them. */
typedef struct transfer {
    const tn_sink *sink;
    const tn_chunk *chunk;
    uint64_t byte_count;
    uint64_t hash;
} transfer;

/* For any number. Snapshots are little-endian, as every machine that Tenon runs on is. */
static void transfer_field(transfer *way, void *field, size_t size)
{
    if (way->sink) {
        way->sink->write(way->sink, field, size);
    } else if (way->chunk && way->byte_count + size <= way->chunk->byte_count) {
        memcpy(field, way->chunk->bytes + way->byte_count, size);
    }
    way->byte_count += size;
    for (size_t i = 0; i < size; i++) {
        way->hash =
            (way->hash ^ ((const uint8_t *)field)[i]) * UINT64_C(0x100000001b3); /* FNV-1a */
    }
}

/* The one list of the fields, so that saving, restoring and hashing cannot disagree. To add one,
 * raise the state's version, and pass over the field for a chunk of an older version. */
static void describe(transfer *way, pad_memory *memory)
{
    transfer_field(way, &memory->ticks_to_wait, sizeof memory->ticks_to_wait);
}

static void save(const tn_state *state, const tn_sink *sink)
{
    describe(&(transfer){.sink = sink}, &((pad *)state->self)->now);
}

/* All that can fail happens here, so that one plugin's refusal leaves the others untouched. */
static tn_status check(const tn_state *state, const tn_chunk *chunk, tn_error *error)
{
    pad *self = state->self;
    transfer way = {.chunk = chunk};
    self->checked = (pad_memory){0};
    describe(&way, &self->checked);
    return way.byte_count == chunk->byte_count
               ? TN_OK
               : tn_fail(error, TN_BAD_INPUT, "it is not %u bytes long", (unsigned)way.byte_count);
}

static void commit(const tn_state *state, const tn_chunk *chunk)
{
    pad *self = state->self;
    (void)chunk;
    self->now = self->checked;
}

static uint64_t hash(const tn_state *state)
{
    transfer way = {0};
    describe(&way, &((pad *)state->self)->now);
    return way.hash;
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
                  .drawing = {sizeof(tn_drawing), 0, self, draw},
                  .control = {sizeof(pad_control), 0, self, hold, time_to_wait},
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

static const char *const offers[] = {TN_SYSTEM, TN_STATE, TN_DRAWING, PAD_CONTROL, NULL};

static const void *table(void *made, const char *interface)
{
    const pad *self = made;
    const void *const tables[] = {&self->system, &self->state, &self->drawing, &self->control};
    for (uint32_t i = 0; i < TN_COUNT(tables); i++) {
        if (strcmp(interface, offers[i]) == 0) {
            return tables[i];
        }
    }
    return NULL;
}

const tn_plugin *tn_plugin_entry(void)
{
    static const char *const capabilities[] = {TN_CAN_EQUAL_BITS, TN_CAN_HOST_MEMORY,
                                               TN_CAN_NO_GLOBALS, NULL};
    static const tn_section_kind section = {.name = "@NAME@",
                                            .help = "where the pad is and how it throws",
                                            .settings = setting_table,
                                            .setting_count = TN_COUNT(setting_table),
                                            .values_size = sizeof(settings)};
    static const tn_plugin plugin = {
        .size = sizeof plugin,
        .abi_major = TN_ABI_MAJOR,
        .abi_minor = TN_ABI_MINOR,
        .name = "@NAME@",
        .version = "0.1.0",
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
        .interfaces = interfaces,
        .interface_count = TN_COUNT(interfaces),
    };
    return &plugin;
}

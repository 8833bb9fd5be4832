/* A system with an interface of its own, which scripts call and recordings hold: wind that drags
 * props and actors along. See README.md. */
#include "wind.h"

#include <tenon/bodies.h>
#include <tenon/describe.h>
#include <tenon/drawing.h>
#include <tenon/state.h>
#include <tenon/system.h>

#define FASTEST_METRES_A_SECOND 200

typedef struct settings {
    float drag;
    tn_vec3 vane;
} settings;

/* clang-format off */
static const tn_setting setting_table[] = {
    {TN_FIELD(settings, drag, NUMBER, RATE), .fallback = "0.2", .least = "0", .most = "100",
     .help = "how fast an object takes on the air's velocity"},
    {TN_FIELD(settings, vane, NUMBER, LENGTH), .components = 3, .fallback = "0 0 3 m",
     .help = "where the wind is drawn"},
};
/* clang-format on */

/* All that changes, and so all that is saved. */
typedef struct weather {
    tn_vec3 velocity, goal;
    float seconds_to_goal;
} weather;

typedef struct instance {
    wind air;
    tn_system system;
    tn_state state;
    tn_drawing drawing;
    const tn_host *host;
    const tn_bodies *bodies;
    const settings *tuning;
    weather now;
} instance;

static void blow(const wind *air, tn_vec3 velocity, float seconds)
{
    instance *self = air->self;
    if (tn_vec_finite(velocity) && isfinite(seconds)) {
        self->now.goal = tn_limit(velocity, FASTEST_METRES_A_SECOND * self->host->metre);
        self->now.seconds_to_goal = tn_max(seconds, 0);
        self->now.velocity = seconds > 0 ? self->now.velocity : self->now.goal;
    }
}

static void gust(const wind *air, tn_id id, float seconds)
{
    const instance *self = air->self;
    const tn_object object = tn_body_read(self->bodies, id);
    if ((object.kind == TN_BODY_DYNAMIC || object.kind == TN_BODY_ACTOR) && seconds > 0) {
        const tn_vec3 lag = tn_sub(self->now.velocity, object.velocity);
        tn_body_kick(self->bodies, id, tn_scale(lag, tn_min(self->tuning->drag * seconds, 1)));
    }
}

static tn_vec3 velocity_now(const wind *air)
{
    return ((const instance *)air->self)->now.velocity;
}

/* clang-format off */
#define WIND_CALLS(CALL, HELPER)                                                     \
    CALL(wind, void, blow, "changes the wind over a time",                           \
         TN_ARG_VECTOR(velocity, SPEED), TN_ARG_NUMBER_IN(seconds, TIME, "0", NULL)) \
    CALL(wind, void, gust, "strikes one object with that long a wind",               \
         TN_ARG_ID_OF(id, 1u << TN_BODY_DYNAMIC | 1u << TN_BODY_ACTOR),              \
         TN_ARG_NUMBER_IN(seconds, TIME, "0", NULL))
/* clang-format on */
TN_DESCRIBE(wind_calls, WIND_CALLS);

static tn_status tick(const tn_system *system, const tn_tick *when, tn_error *error)
{
    instance *self = system->self;
    weather *now = &self->now;
    const float dt = self->host->dt;
    (void)when, (void)error;
    now->velocity = now->seconds_to_goal > dt
                        ? tn_add_scaled(now->velocity, tn_sub(now->goal, now->velocity),
                                        dt / now->seconds_to_goal)
                        : now->goal;
    now->seconds_to_goal = tn_max(now->seconds_to_goal - dt, 0);
    /* In a calm, props may sleep. */
    if (!tn_vec_equal(now->velocity, tn_vec(0, 0, 0))) {
        for (tn_id id = TN_ID_NONE; (id = self->bodies->next(self->bodies, id));) {
            gust(&self->air, id, dt);
        }
    }
    return TN_OK;
}

static void draw(const tn_drawing *drawing, const tn_pen *pen)
{
    const instance *self = drawing->self;
    pen->line(pen, self->tuning->vane, tn_add(self->tuning->vane, self->now.velocity));
}

/* Floats are alike on every machine that Tenon runs on, and the struct has no padding. */
static void save(const tn_state *state, const tn_sink *sink)
{
    sink->write(sink, &((const instance *)state->self)->now, sizeof(weather));
}

static tn_status check(const tn_state *state, const tn_chunk *chunk, tn_error *error)
{
    weather saved;
    (void)state;
    if (chunk->byte_count != sizeof saved) {
        return tn_fail(error, TN_BAD_INPUT, "it is not %zu bytes long", sizeof saved);
    }
    memcpy(&saved, chunk->bytes, sizeof saved);
    return tn_vec_finite(saved.velocity) && tn_vec_finite(saved.goal) &&
                   isfinite(saved.seconds_to_goal)
               ? TN_OK
               : tn_fail(error, TN_BAD_INPUT, "its wind is no number");
}

static void commit(const tn_state *state, const tn_chunk *chunk)
{
    memcpy(&((instance *)state->self)->now, chunk->bytes, sizeof(weather));
}

/* FNV-1a, by Fowler, Noll and Vo. */
static uint64_t hash(const tn_state *state)
{
    const uint8_t *bytes = (const uint8_t *)&((const instance *)state->self)->now;
    uint64_t sum = 0xcbf29ce484222325;
    for (size_t i = 0; i < sizeof(weather); i++) {
        sum = (sum ^ bytes[i]) * 0x100000001b3;
    }
    return sum;
}

static tn_status create(const tn_create_request *request, void **made, tn_error *error)
{
    const tn_host *host = request->host;
    instance *self = *made = host->allocate(host, sizeof *self);
    if (!self) {
        return tn_fail_memory(error);
    }
    *self = (instance){.air = {sizeof(wind), 0, self, blow, gust, velocity_now},
                       .system = {sizeof(tn_system), TN_PHASE_FORCES, self, tick},
                       .state = {sizeof(tn_state), 1, self, save, check, commit, hash},
                       .drawing = {sizeof(tn_drawing), 0, self, draw},
                       .host = host,
                       .bodies = tn_host_table(host, TN_BODIES),
                       .tuning = request->sections[0].values};
    return TN_OK;
}

static void destroy(void *made)
{
    const instance *self = made;
    self->host->release(self->host, made);
}

static const char *const offers[] = {WIND, TN_SYSTEM, TN_STATE, TN_DRAWING, NULL};

static const void *table(void *made, const char *interface)
{
    const instance *self = made;
    const void *const tables[] = {&self->air, &self->system, &self->state, &self->drawing};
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
    static const tn_need need = {.interface = TN_BODIES};
    static const tn_interface described = {
        .name = WIND, .calls = wind_calls, .call_count = TN_COUNT(wind_calls)};
    static const tn_section_kind section = {.name = "wind",
                                            .help = "how hard the air drags",
                                            .settings = setting_table,
                                            .setting_count = TN_COUNT(setting_table),
                                            .values_size = sizeof(settings)};
    static const tn_plugin plugin = {
        .size = sizeof plugin,
        .abi_major = TN_ABI_MAJOR,
        .abi_minor = TN_ABI_MINOR,
        .name = "wind",
        .version = "1.0.0",
        .help = "wind that drags props and actors along",
        .offers = offers,
        .capabilities = capabilities,
        .needs = &need,
        .need_count = 1,
        .section_kinds = &section,
        .section_kind_count = 1,
        .create = create,
        .destroy = destroy,
        .table = table,
        .interfaces = &described,
        .interface_count = 1,
    };
    return &plugin;
}

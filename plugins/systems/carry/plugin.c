#include <tenon/calls.h>
#include <tenon/inputs.h>
#include <tenon/plugin.h>

#include "carry.h"

#define KEY(field, kind, measure) TN_FIELD(carry_settings, field, kind, measure)

/* clang-format off */
static const tn_setting settings[] = {
    {KEY(push_force, NUMBER, FORCE), .fallback = "1000", .least = "0",
     .help = "on each prop that an actor walks into"},
    {KEY(push_speed, NUMBER, SPEED), .fallback = "320 in/s", .least = "0",
     .help = "pushing makes no prop faster than this"},
    {KEY(push_reach, NUMBER, LENGTH), .fallback = "2 in", .least = "0", .most = "2 m",
     .help = "how near the actor a prop must be to be pushed"},
    {KEY(use_range, NUMBER, LENGTH), .fallback = "80 in", .least = "0", .most = "100 m",
     .help = "how far from the eye a prop can be grabbed"},
    {KEY(hold_distance, NUMBER, LENGTH), .fallback = "72 in", .least = "32 in", .most = "256 in",
     .help = "how far ahead of the eye a prop is held"},
    {KEY(hold_drop, NUMBER, LENGTH), .fallback = "8 in", .least = "-2 m", .most = "2 m",
     .help = "how far below the line of sight"},
    {KEY(hold_speed, NUMBER, SPEED), .fallback = "700 in/s", .least = "0",
     .help = "the fastest that a held prop follows"},
    {KEY(hold_acceleration, NUMBER, ACCELERATION), .fallback = "6000 in/s2", .least = "0",
     .most = "100000 m/s2", .help = "the fastest that it changes speed"},
    {KEY(hold_spin, NUMBER, SPIN), .fallback = "20 rad/s", .least = "0",
     .help = "the fastest that a held prop turns"},
    {KEY(hold_spin_acceleration, NUMBER, SPIN_RATE), .fallback = "120 rad/s2", .least = "0",
     .most = "100000 rad/s2", .help = "the fastest that it changes spin"},
    {KEY(drop_distance, NUMBER, LENGTH), .fallback = "128 in", .least = "0",
     .help = "a held prop that falls this far behind the eye is dropped"},
    {KEY(throw_speed, NUMBER, SPEED), .fallback = "650 in/s", .least = "0", .most = "1000 m/s",
     .help = "along the view, on top of the actor's own velocity"},
    {KEY(prop_flying, SWITCH, NONE), .fallback = "off",
     .help = "an actor can stand on the prop that it holds, and so fly"},
};
/* clang-format on */

static tn_id held(const tn_carry *table, tn_id actor)
{
    return held_by(table->self, actor);
}

static tn_status tick(const tn_system *system, const tn_tick *tick, tn_error *error)
{
    struct carry *carry = system->self;
    carry->tick = tick->number + 1;
    return carry_tick(carry, error);
}

static tn_status caught_up(const tn_predictor *predictor, tn_id actor, tn_error *error)
{
    return answer_late_command(predictor->self, actor, error);
}

static void follow_origin(const tn_origin_follower *follower, tn_vec3 to)
{
    const struct carry *carry = follower->self;
    for (uint32_t i = 0; i < carry->stands.count; i++) {
        carry->stands.items[i].point = tn_sub(carry->stands.items[i].point, to);
    }
}

static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    const tn_host *host = request->host;
    struct carry *carry = *instance = host->allocate(host, sizeof *carry);
    if (!carry) {
        return tn_fail_memory(error);
    }
    carry->host = host;
    carry->settings = request->sections[0].values;
    carry->bodies = tn_host_table(host, TN_BODIES);
    carry->actors = tn_host_table(host, TN_ACTORS);
    carry->queries = tn_host_table(host, TN_QUERIES);
    carry->events = tn_host_table(host, TN_EVENTS);
    carry->joints = tn_host_table(host, TN_JOINTS);
    carry->table = (tn_carry){.size = sizeof(tn_carry), .self = carry, .held = held};
    carry->system = (tn_system){sizeof(tn_system), TN_PHASE_FORCES, carry, tick};
    carry->follower = (tn_origin_follower){sizeof carry->follower, 0, carry, follow_origin};
    carry->predictor =
        (tn_predictor){.size = sizeof(tn_predictor), .self = carry, .caught_up = caught_up};
    carry->state = state_table(carry);
    return TN_OK;
}

static void destroy(void *instance)
{
    struct carry *carry = instance;
    ARRAY_RELEASE(carry->host, &carry->hands);
    ARRAY_RELEASE(carry->host, &carry->passes);
    ARRAY_RELEASE(carry->host, &carry->stands);
    ARRAY_RELEASE(carry->host, &carry->old_stands);
    carry->host->release(carry->host, carry);
}

static const void *table(void *instance, const char *interface)
{
    const struct carry *carry = instance;
    return strcmp(interface, TN_CARRY) == 0             ? &carry->table
           : strcmp(interface, TN_SYSTEM) == 0          ? (const void *)&carry->system
           : strcmp(interface, TN_ORIGIN_FOLLOWER) == 0 ? (const void *)&carry->follower
           : strcmp(interface, TN_PREDICTOR) == 0       ? (const void *)&carry->predictor
           : strcmp(interface, TN_STATE) == 0           ? (const void *)&carry->state
                                                        : NULL;
}

static const tn_interface described = {.name = TN_CARRY};

static const tn_input inputs[] = {{"use", "grab", TN_INPUT_BUTTON, 0},
                                  {"attack", "throw", TN_INPUT_BUTTON, 0}};

const tn_plugin *tn_plugin_entry(void)
{
    static const char *const offers[] = {TN_SYSTEM,    TN_CARRY, TN_ORIGIN_FOLLOWER,
                                         TN_PREDICTOR, TN_STATE, NULL};
    static const char *const capabilities[] = {TN_CAN_EQUAL_BITS, TN_CAN_HOST_MEMORY,
                                               TN_CAN_NO_GLOBALS, NULL};
    static const tn_need needs[] = {{.interface = TN_BODIES},
                                    {.interface = TN_ACTORS},
                                    {.interface = TN_QUERIES},
                                    {.interface = TN_EVENTS},
                                    {.interface = TN_JOINTS}};
    static const tn_section_kind section = {.name = "carry",
                                            .help = "how actors push, hold and throw props",
                                            .settings = settings,
                                            .setting_count = TN_COUNT(settings),
                                            .values_size = sizeof(carry_settings)};
    static const tn_plugin plugin = {
        .size = sizeof plugin,
        .abi_major = TN_ABI_MAJOR,
        .abi_minor = TN_ABI_MINOR,
        .name = "carry",
        .version = TENON_VERSION,
        .help = "actors weigh on props, and push, grab, carry and throw them",
        .offers = offers,
        .capabilities = capabilities,
        .needs = needs,
        .section_kinds = &section,
        .need_count = TN_COUNT(needs),
        .section_kind_count = 1,
        .create = create,
        .destroy = destroy,
        .table = table,
        .interfaces = &described,
        .interface_count = 1,
        .inputs = inputs,
        .input_count = TN_COUNT(inputs)};
    return &plugin;
}

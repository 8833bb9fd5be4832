/* The wiring that our movers share: an instance that offers the mover interface, picks the
 * settings and keeps bad numbers away from the physics. */
#ifndef COMMON_BASE_MOVER_INSTANCE_H
#define COMMON_BASE_MOVER_INSTANCE_H

#include <tenon/angle.h>
#include <tenon/mover.h>
#include <tenon/plugin.h>

typedef struct mover_definition {
    /* Gives a zeroed state its hull, eye height and mode. */
    void (*reset)(const void *settings, tn_mover_state *state);

    /* The request has settings, a dt above 0 and a command within its ranges. The state's velocity
     * is finite and the result is zeroed. */
    void (*move)(const tn_move_request *request, float inch, tn_mover_state *state,
                 tn_move_result *result);

    const char *const *mode_names;
    uint32_t mode_count;

    void (*shift)(tn_mover_state *state, tn_vec3 to); /* as in tn_mover; may be NULL */
} mover_definition;

/* The plugin's settings must be its first kind of section. */
tn_status mover_instance_create(const mover_definition *definition,
                                const tn_create_request *request, void **instance, tn_error *error);
void mover_instance_destroy(void *instance);
const void *mover_instance_table(void *instance, const char *interface);

/* The gravity of a mover whose own downward `setting` may be unset: before the actor's scale, which
 * is what the strength of its legs is reckoned by, and after it. */
static inline tn_vec3 mover_usual_gravity(const tn_move_request *request, float setting)
{
    return tn_is_set(setting) ? tn_vec(0, 0, -setting) : request->gravity;
}

static inline tn_vec3 mover_gravity(const tn_move_request *request, float setting)
{
    return tn_scale(mover_usual_gravity(request, setting),
                    request->gravity_scale != 0 ? request->gravity_scale : 1);
}

/* The input of one who swims, climbs or flies: forward follows the view's pitch. */
static inline tn_vec3 mover_free_input(const tn_command *command, float up)
{
    const tn_vec3 ahead = tn_scale(tn_view_forward(command->yaw, command->pitch), command->forward);
    return tn_add(tn_add_scaled(ahead, tn_view_right(command->yaw), command->side),
                  tn_vec(0, 0, up));
}

/* Short rows for a long table of settings. */
#define MOVER_NUMBER(values, field, measure, usual, low, high, text)                               \
    {                                                                                              \
        TN_FIELD(values, field, NUMBER, measure), .fallback = (usual), .least = (low),             \
                                                  .most = (high), .help = (text)                   \
    }
#define MOVER_SWITCH(values, field, usual, text)                                                   \
    {                                                                                              \
        TN_FIELD(values, field, SWITCH, NONE), .fallback = (usual), .help = (text)                 \
    }

/* A descriptor, but for the name, the help, the section kinds and `create`. */
#define MOVER_PLUGIN_FIELDS                                                                        \
    .size = sizeof(tn_plugin), .abi_major = TN_ABI_MAJOR, .abi_minor = TN_ABI_MINOR,               \
    .version = TENON_VERSION, .offers = (const char *const[]){TN_MOVER, NULL},                     \
    .capabilities =                                                                                \
        (const char *const[]){TN_CAN_EQUAL_BITS, TN_CAN_HOST_MEMORY, TN_CAN_NO_GLOBALS, NULL},     \
    .destroy = mover_instance_destroy, .table = mover_instance_table

#endif

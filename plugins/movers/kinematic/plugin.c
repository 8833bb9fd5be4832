#include <tenon/inputs.h>

#include "common/base/mover_instance.h"
#include "controller.h"

#define NUMBER(...) MOVER_NUMBER(kinematic_settings, __VA_ARGS__)

static const tn_setting settings[] = {
    NUMBER(gravity, ACCELERATION, NULL, "0", NULL, "downward; the scene's when left out"),
    NUMBER(max_speed, SPEED, "6 m/s", "0", NULL, "running speed"),
    NUMBER(acceleration, ACCELERATION, "50 m/s2", "0", NULL, "toward the input, in the air too"),
    NUMBER(friction, RATE, "10", "0", NULL, "share of the speed lost a second when standing idle"),
    NUMBER(jump_force, SPEED, "5 m/s", "0", NULL, "upward speed of a jump"),
    NUMBER(radius, LENGTH, "0.4 m", "0.02 m", NULL, "of the capsule"),
    NUMBER(height, LENGTH, "1.8 m", "0.04 m", NULL, "of the capsule, with both caps"),
    NUMBER(eye_height, LENGTH, "1.6 m", "0", NULL, "above the feet"),
    NUMBER(step_size, LENGTH, "0.46 m", "0", NULL, "tallest stair"),
    NUMBER(max_slope, ANGLE, "46", "1", "85", "steepest floor"),
};

static const tn_section_kind section = {
    .name = "kinematic",
    .help = "how characters with this mover move",
    .settings = settings,
    .setting_count = TN_COUNT(settings),
    .values_size = sizeof(kinematic_settings),
};

static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    static const char *const modes[] = {[GROUNDED] = "grounded", [AIRBORNE] = "airborne"};
    static const mover_definition kinematic = {controller_reset, controller_move, modes, MODE_COUNT,
                                               NULL};
    return mover_instance_create(&kinematic, request, instance, error);
}

static const tn_input inputs[] = {{"jump", "jump", TN_INPUT_BUTTON, 0}};

static const tn_plugin plugin = {
    MOVER_PLUGIN_FIELDS,
    .name = "kinematic",
    .help = "a plain capsule that runs, falls and jumps",
    .section_kinds = &section,
    .section_kind_count = 1,
    .create = create,
    .inputs = inputs,
    .input_count = TN_COUNT(inputs),
};

const tn_plugin *tn_plugin_entry(void)
{
    return &plugin;
}

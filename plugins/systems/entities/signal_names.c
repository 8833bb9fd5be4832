#include "signal_names.h"

#include "common/io/number.h"

/* Snapshots of format 1 hold the wires of only so many of the first rows of each table. */
enum {
    FORMAT_1_OUTPUTS = 22,
    FORMAT_1_INPUTS = 26,
};

static const struct {
    const char *name;
    output cause;
} outputs[] = {
    {"OnOpen", OUTPUT_OPENING},
    {"OnPressed", OUTPUT_OPENING},
    {"OnFullyOpen", OUTPUT_OPENED},
    {"OnIn", OUTPUT_OPENED},
    {"OnClose", OUTPUT_CLOSING},
    {"OnFullyClosed", OUTPUT_CLOSED},
    {"OnOut", OUTPUT_CLOSED},
    {"OnBlockedOpening", OUTPUT_BLOCKED_OPENING},
    {"OnBlockedClosing", OUTPUT_BLOCKED_CLOSING},
    {"OnLockedUse", OUTPUT_REFUSED},
    {"OnUseLocked", OUTPUT_REFUSED},
    {"OnTrigger", OUTPUT_FIRED},
    {"OnTimer", OUTPUT_FIRED},
    {"OnMapSpawn", OUTPUT_FIRED},
    {"OnNewGame", OUTPUT_FIRED},
    {"OnPass", OUTPUT_FIRED},
    {"OnBreak", OUTPUT_FIRED},
    {"OnHurtPlayer", OUTPUT_FIRED},
    {"OnStartTouch", OUTPUT_ENTERED},
    {"OnStartTouchAll", OUTPUT_FIRST_ENTERED},
    {"OnEndTouch", OUTPUT_LEFT},
    {"OnEndTouchAll", OUTPUT_ALL_LEFT},
    [FORMAT_1_OUTPUTS] = {"OnFail", OUTPUT_REFUSED},
    {"OnDamaged", OUTPUT_SHOT},
    {"OnSpawn", OUTPUT_SPAWNED},
    {"OnMultiNewMap", OUTPUT_FIRED},
    {"OnCatapulted", OUTPUT_FIRED},
    {"OnTouching", OUTPUT_OCCUPIED},
    {"OnNotTouching", OUTPUT_EMPTY},
    {"OnTimerLow", OUTPUT_LOW},
    {"OnTimerHigh", OUTPUT_HIGH},
    {"OnUser1", OUTPUT_USER_1},
    {"OnUser2", OUTPUT_USER_2},
    {"OnUser3", OUTPUT_USER_3},
    {"OnUser4", OUTPUT_USER_4},
    {"OnAwakened", OUTPUT_AWAKENED},
    {"OnMotionEnabled", OUTPUT_RELEASED},
    {"OnResetOnehops", OUTPUT_HOPS_FREED},
    {"OnKeyPressed", OUTPUT_KEY_PRESSED},
    {"OnKeyHeld", OUTPUT_KEY_HELD},
    {"OnKeyReleased", OUTPUT_KEY_RELEASED},
    {"OnEntitySpawned", OUTPUT_FIRED},
    {"OnPushedPlayer", OUTPUT_FIRED},
    {"OutValue", OUTPUT_VALUE},
    {"OnGetValue", OUTPUT_ASKED_VALUE},
    {"OnHitMin", OUTPUT_AT_LEAST},
    {"OnHitMax", OUTPUT_AT_MOST},
    {"OnChangedFromMin", OUTPUT_OFF_LEAST},
    {"OnChangedFromMax", OUTPUT_OFF_MOST},
    {"OnTrue", OUTPUT_TRUE},
    {"OnFalse", OUTPUT_FALSE},
    {"OnAllTrue", OUTPUT_TRUE},
    {"OnAllFalse", OUTPUT_FALSE},
    {"OnMixed", OUTPUT_MIXED},
    {"OnLessThan", OUTPUT_LESS},
    {"OnEqualTo", OUTPUT_EQUAL},
    {"OnNotEqualTo", OUTPUT_UNEQUAL},
    {"OnGreaterThan", OUTPUT_GREATER},
    {"OnDefault", OUTPUT_NO_CASE},
};

static const struct {
    const char *name;
    input effect;
} inputs[] = {
    {"Use", INPUT_USE},
    {"Trigger", INPUT_USE},
    {"Press", INPUT_PRESS},
    {"Teleport", INPUT_USE},
    {"Break", INPUT_BREAK},
    {"FireTimer", INPUT_OPEN},
    {"Toggle", INPUT_TOGGLE},
    {"Open", INPUT_OPEN},
    {"PressIn", INPUT_OPEN},
    {"GoUp", INPUT_OPEN},
    {"Close", INPUT_CLOSE},
    {"PressOut", INPUT_CLOSE},
    {"GoDown", INPUT_CLOSE},
    {"Lock", INPUT_LOCK},
    {"Unlock", INPUT_UNLOCK},
    {"Enable", INPUT_ENABLE},
    {"Start", INPUT_ENABLE},
    {"StartForward", INPUT_OPEN},
    {"StartBackward", INPUT_CLOSE},
    {"Resume", INPUT_ENABLE},
    {"Disable", INPUT_DISABLE},
    {"Stop", INPUT_DISABLE},
    {"Reverse", INPUT_REVERSE},
    {"CancelPending", INPUT_CANCEL},
    {"EnableMotion", INPUT_RELEASE},
    {"Kill", INPUT_KILL},
    [FORMAT_1_INPUTS] = {"KillHierarchy", INPUT_KILL},
    {"DisableMotion", INPUT_HOLD},
    {"EnableCollision", INPUT_SOLIDIFY},
    {"DisableCollision", INPUT_UNSOLIDIFY},
    {"TurnOn", INPUT_ENABLE},
    {"TurnOff", INPUT_DISABLE},
    {"ToggleDirection", INPUT_REVERSE},
    {"TestActivator", INPUT_USE},
    {"TouchTest", INPUT_TEST_TOUCH},
    {"OpenAwayFrom", INPUT_OPEN},
    {"ResetTimer", INPUT_RESET},
    {"EnablePath", INPUT_ENABLE},
    {"DisablePath", INPUT_DISABLE},
    {"TogglePath", INPUT_TOGGLE},
    {"EnableAlternatePath", INPUT_OPEN},
    {"DisableAlternatePath", INPUT_CLOSE},
    {"ToggleAlternatePath", INPUT_REVERSE},
    {"FireUser1", INPUT_USER_1},
    {"FireUser2", INPUT_USER_2},
    {"FireUser3", INPUT_USER_3},
    {"FireUser4", INPUT_USER_4},
    {"AddOutput", INPUT_SET_KEY},
    {"SetHealth", INPUT_SET_HEALTH},
    {"SetSpeed", INPUT_SET_SPEED},
    {"SetSpeedReal", INPUT_SET_REAL_SPEED},
    {"SetSpeedDir", INPUT_SET_SIGNED_SPEED},
    {"SetPosition", INPUT_SET_POSITION},
    {"RefireTime", INPUT_SET_WAIT},
    {"AddToTimer", INPUT_ADD},
    {"SubtractFromTimer", INPUT_SUBTRACT},
    {"AddHealth", INPUT_ADD},
    {"RemoveHealth", INPUT_SUBTRACT},
    {"SetDamage", INPUT_SET_DAMAGE},
    {"Wake", INPUT_WAKE},
    {"Sleep", INPUT_SLEEP},
    {"Activate", INPUT_ENABLE},
    {"Deactivate", INPUT_DISABLE},
    {"Scale", INPUT_SCALE},
    {"SetAngularLimit", INPUT_SET_SPEED},
    {"ModifySpeed", INPUT_SCALE},
    {"ForceSpawn", INPUT_USE},
    {"Explode", INPUT_USE},
    {"SetParent", INPUT_ATTACH},
    {"ClearParent", INPUT_DETACH},
    {"EnableCollisions", INPUT_SOLIDIFY},
    {"DisableCollisions", INPUT_UNSOLIDIFY},
    {"Add", INPUT_ADD},
    {"Subtract", INPUT_SUBTRACT},
    {"Multiply", INPUT_MULTIPLY},
    {"Divide", INPUT_DIVIDE},
    {"SetValue", INPUT_SET_VALUE},
    {"SetValueNoFire", INPUT_SET_QUIETLY},
    {"SetValueTest", INPUT_SET_AND_TEST},
    {"SetValueCompare", INPUT_SET_AND_TEST},
    {"InValue", INPUT_SET_AND_TEST},
    {"SetHitMin", INPUT_SET_LEAST},
    {"SetHitMax", INPUT_SET_MOST},
    {"SetCompareValue", INPUT_SET_STANDARD},
    {"GetValue", INPUT_GET_VALUE},
    {"Test", INPUT_TEST},
    {"Compare", INPUT_TEST},
    {"ToggleTest", INPUT_TOGGLE_AND_TEST},
    {"PickRandom", INPUT_PICK},
    {"PickRandomShuffle", INPUT_PICK},
};

static uint32_t row_of_output(span name)
{
    uint32_t row = 0;
    while (row < TN_COUNT(outputs) && !span_is(name, outputs[row].name)) {
        row++;
    }
    return row;
}

static uint32_t row_of_input(span name)
{
    uint32_t row = 0;
    while (row < TN_COUNT(inputs) && !span_is(name, inputs[row].name)) {
        row++;
    }
    return row;
}

/* The first form is a compiled map's, and the second a VMF's. */
static bool crosses_an_instance(span name)
{
    return span_begins(name, "OnProxyRelay") || span_begins(name, "instance:");
}

output output_named(span name)
{
    const uint32_t row = row_of_output(name), stem = sizeof "OnCase" - 1;
    int64_t number = 0;
    if (span_begins(name, "OnCase") &&
        number_parse_integer((span){name.start + stem, name.length - stem}, &number) &&
        number >= 1 && number <= MOST_CASES) {
        return (output)(OUTPUT_FIRST_CASE + number - 1);
    }
    return row < TN_COUNT(outputs)     ? outputs[row].cause
           : crosses_an_instance(name) ? OUTPUT_RELAYED
                                       : OUTPUT_COUNT;
}

input input_named(span name)
{
    const uint32_t row = row_of_input(name);
    return row < TN_COUNT(inputs)      ? inputs[row].effect
           : crosses_an_instance(name) ? INPUT_RELAY
                                       : INPUT_COUNT;
}

bool is_in_format_1(span output_name, span input_name)
{
    return row_of_output(output_name) < FORMAT_1_OUTPUTS &&
           row_of_input(input_name) < FORMAT_1_INPUTS;
}

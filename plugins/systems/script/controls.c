#include "controls.h"

#include <tenon/inputs.h>

static const tn_setting axes[] = {
    {TN_FIELD(tn_command, forward, NUMBER, NONE), .least = "-1", .most = "1"},
    {TN_FIELD(tn_command, side, NUMBER, NONE), .least = "-1", .most = "1"},
    {TN_FIELD(tn_command, up, NUMBER, NONE), .least = "-1", .most = "1"},
    {TN_FIELD(tn_command, yaw, NUMBER, ANGLE)},
    {TN_FIELD(tn_command, pitch, NUMBER, ANGLE), .least = "-90", .most = "90"},
};

static const tn_setting wander = {.name = "wander", .type = TN_SETTING_BITS};

static tn_status parse(const stage *on, const tn_setting *form, const wording *given, void *value,
                       tn_error *error)
{
    return on->host->parse(on->host, form, given->values, (tn_place){0}, value, error);
}

static tn_status read_input(const stage *on, const wording *given, uint32_t mask, control *read,
                            tn_error *error)
{
    *read = (control){.kind = CONTROL_INPUT, .operand = mask};
    if (mask & (mask - 1)) {
        const tn_setting axis = {.name = given->word, .least = "-1", .most = "1"};
        return parse(on, &axis, given, &read->number, error);
    }
    const tn_setting button = {.name = given->word, .type = TN_SETTING_SWITCH};
    uint32_t down = 0;
    const tn_status status = parse(on, &button, given, &down, error);
    read->number = (float)down;
    return status;
}

static tn_status refuse(const stage *on, const wording *given, tn_error *error)
{
    static const char *const kind_names[] = {[TN_BODY_DYNAMIC] = "body",
                                             [TN_BODY_FIXED] = "fixed body",
                                             [TN_BODY_KINEMATIC] = "kinematic body",
                                             [TN_BODY_SENSOR] = "sensor",
                                             [TN_BODY_ACTOR] = "actor"};
    const tn_object *object = given->object;
    tn_nearest nearest = tn_nearest_to(given->word);
    if (object && object->kind == TN_BODY_ACTOR) {
        for (uint32_t i = 0; i < TN_COUNT(axes); i++) {
            tn_nearest_consider(&nearest, axes[i].name);
        }
        for (uint32_t i = 0; tn_input_at(on->host, i); i++) {
            tn_nearest_consider(&nearest, tn_input_at(on->host, i)->name);
        }
        tn_nearest_consider(&nearest, wander.name);
    }
    calls_suggest(on, given, &nearest);
    const char *kind = !object                               ? "plugin"
                       : object->kind < TN_COUNT(kind_names) ? kind_names[object->kind]
                                                             : "object";
    const bool is_misspelt = strchr(nearest.hint, '?');
    return tn_fail(error, TN_BAD_INPUT, "the %s \"%.200s\" has no control \"%.80s\"%s%s", kind,
                   object ? object->name : given->plugin, given->word, nearest.hint,
                   is_misspelt ? "" : "; if another plugin has it, add that to [modules]");
}

tn_status control_read(const stage *on, const wording *given, call_list *calls, control *read,
                       tn_error *error)
{
    if (given->object && given->object->kind == TN_BODY_ACTOR) {
        for (const tn_setting *axis = axes; axis < axes + TN_COUNT(axes); axis++) {
            if (tn_same_name(axis->name, given->word)) {
                *read = (control){.kind = CONTROL_AXIS, .operand = axis->offset};
                return parse(on, axis, given, &read->number, error);
            }
        }
        const uint32_t mask = tn_input_mask(on->host, given->word);
        if (mask) {
            return read_input(on, given, mask, read, error);
        }
        if (tn_same_name(wander.name, given->word)) {
            *read = (control){.kind = CONTROL_WANDER};
            return parse(on, &wander, given, &read->seed, error);
        }
    }
    *read = (control){.kind = CONTROL_CALL, .operand = calls->calls.count};
    const tn_status status = call_read(on, given, calls, error);
    return status == TN_OK && calls->calls.count == read->operand ? refuse(on, given, error)
                                                                  : status;
}

/* It changes one part of the stored command and leaves the rest: turning ground adds to its yaw,
 * and a game may steer the same actor. */
static void steer(const stage *on, const control *due, tn_id id)
{
    tn_command command = tn_actor_command(on->actors, id);
    if (due->kind == CONTROL_AXIS) {
        memcpy((char *)&command + due->operand, &due->number, sizeof due->number);
    } else {
        tn_input_write(&command, due->operand, due->number);
    }
    on->actors->set_command(on->actors, id, &command);
}

tn_status control_apply(const stage *on, const call_list *calls, const control *due, tn_id id,
                        tn_error *error)
{
    if (due->kind == CONTROL_CALL) {
        return call_make(on, calls, due->operand, id, error);
    }
    if (due->kind != CONTROL_WANDER) {
        steer(on, due, id);
    }
    return TN_OK;
}

bool control_ends_wander(const control *due)
{
    return due->kind == CONTROL_WANDER ||
           (due->kind == CONTROL_AXIS && due->operand == offsetof(tn_command, forward));
}

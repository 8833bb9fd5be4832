/* Source's counters, comparisons, branches and cases. logic_kind says what their numbers are. */
#include "common/io/number.h"
#include "run.h"

#define LARGEST_VALUE 1e9f

/* A range of 0 to 0 is none. */
static bool has_range(const thing *counter)
{
    return counter->now.numbers[1] != 0 || counter->now.numbers[2] != 0;
}

float within_range(const thing *counter, float value)
{
    return has_range(counter) ? tn_clamp(value, counter->now.numbers[1], counter->now.numbers[2])
                              : tn_clamp(value, -LARGEST_VALUE, LARGEST_VALUE);
}

/* It tells of reaching an end once, until it has left that end. */
static void watch_end(entities *all, thing *item, bool upper, float value, tn_id activator)
{
    const uint32_t flag = upper ? IS_AT_MOST : IS_AT_LEAST;
    const float end = item->now.numbers[upper ? 2 : 1];
    const bool is_there = upper ? value >= end : value <= end;
    if (is_there && !(item->now.flags & flag)) {
        fire(all, item, upper ? OUTPUT_AT_MOST : OUTPUT_AT_LEAST, activator);
    } else if (!is_there && item->now.numbers[0] == end) {
        fire(all, item, upper ? OUTPUT_OFF_MOST : OUTPUT_OFF_LEAST, activator);
    }
    item->now.flags = (item->now.flags & ~flag) | (is_there ? flag : 0);
}

static void count_to(entities *all, thing *item, float value, tn_id activator)
{
    if (has_range(item)) {
        watch_end(all, item, true, value, activator);
        watch_end(all, item, false, value, activator);
    }
    item->now.numbers[0] = within_range(item, value);
    fire_value(all, item, OUTPUT_VALUE, activator, item->now.numbers[0]);
}

/* Unset for an input that is no arithmetic. */
static float result_of(input effect, float value, float amount)
{
    switch (effect) {
    case INPUT_ADD:
        return value + amount;
    case INPUT_SUBTRACT:
        return value - amount;
    case INPUT_MULTIPLY:
        return value * amount;
    case INPUT_DIVIDE:
        return amount != 0 ? value / amount : value;
    case INPUT_SET_VALUE:
        return amount;
    default:
        return tn_unset();
    }
}

static void tell_counter(entities *all, thing *item, const message *sent)
{
    float *numbers = item->now.numbers;
    const float amount = sent->amount, result = result_of((input)sent->effect, numbers[0], amount);
    if (sent->effect == INPUT_GET_VALUE) {
        fire_value(all, item, OUTPUT_ASKED_VALUE, sent->activator, numbers[0]);
    } else if (sent->effect == INPUT_SET_LEAST || sent->effect == INPUT_SET_MOST) {
        numbers[1] = sent->effect == INPUT_SET_LEAST ? amount : tn_min(numbers[1], amount);
        numbers[2] = sent->effect == INPUT_SET_MOST ? amount : tn_max(numbers[2], amount);
        count_to(all, item, numbers[0], sent->activator);
    } else if (item->now.flags & IS_OFF) {
        return;
    } else if (sent->effect == INPUT_SET_QUIETLY) {
        numbers[0] = within_range(item, amount);
    } else if (tn_is_set(result)) {
        count_to(all, item, result, sent->activator);
    }
}

static void remap(entities *all, thing *item, const message *sent)
{
    const float *ends = item->figures;
    const float held = tn_clamp(sent->amount, ends[0], ends[1]);
    if (sent->effect != INPUT_SET_AND_TEST || (item->now.flags & IS_OFF) ||
        (held != sent->amount && (item->manners & IGNORES_OUT_OF_RANGE))) {
        return;
    }
    const float value = item->manners & CLAMPS ? held : sent->amount;
    const float result = ends[2] + (value - ends[0]) * (ends[3] - ends[2]) / (ends[1] - ends[0]);
    fire_value(all, item, OUTPUT_VALUE, sent->activator,
               tn_clamp(result, -LARGEST_VALUE, LARGEST_VALUE));
}

static void tell_comparison(entities *all, thing *item, const message *sent)
{
    float *numbers = item->now.numbers;
    if (sent->effect == INPUT_SET_STANDARD) {
        numbers[1] = sent->amount;
    } else if (sent->effect == INPUT_SET_VALUE || sent->effect == INPUT_SET_AND_TEST) {
        numbers[0] = sent->amount;
    }
    if (sent->effect != INPUT_TEST && sent->effect != INPUT_SET_AND_TEST) {
        return;
    }
    const bool is_equal = numbers[0] == numbers[1];
    fire_value(all, item, is_equal ? OUTPUT_EQUAL : OUTPUT_UNEQUAL, sent->activator, numbers[0]);
    if (!is_equal) {
        fire_value(all, item, numbers[0] > numbers[1] ? OUTPUT_GREATER : OUTPUT_LESS,
                   sent->activator, numbers[0]);
    }
}

static void tell_listeners(entities *all, const thing *branch, tn_id activator)
{
    for (uint32_t i = 0; i < all->active.count; i++) {
        const thing *other = &all->things.items[all->active.items[i]];
        for (uint32_t j = 0; other->logic == LOGIC_LISTENER && j < other->wire_count; j++) {
            const wire *link = &all->wires.items[other->first_wire + j];
            if (link->cause == OUTPUT_MEMBER && link->to == number_of(all, branch)) {
                (void)post(all, message_to(all, other, INPUT_NOTICE, activator));
            }
        }
    }
}

static void tell_branch(entities *all, thing *item, const message *sent)
{
    const uint32_t effect = sent->effect;
    const bool was_true = item->now.numbers[0] != 0;
    const bool toggles = effect == INPUT_TOGGLE || effect == INPUT_TOGGLE_AND_TEST;
    const bool sets = effect == INPUT_SET_VALUE || effect == INPUT_SET_AND_TEST;
    const bool is_true = sets ? sent->amount != 0 : was_true != toggles;
    item->now.numbers[0] = is_true;
    if (is_true != was_true) {
        tell_listeners(all, item, sent->activator);
    }
    if (effect == INPUT_TEST || effect == INPUT_SET_AND_TEST || effect == INPUT_TOGGLE_AND_TEST) {
        fire(all, item, is_true ? OUTPUT_TRUE : OUTPUT_FALSE, sent->activator);
    }
}

static void tell_listener(entities *all, thing *item, const message *sent)
{
    bool any_true = false, any_false = false;
    for (uint32_t i = 0; i < item->wire_count; i++) {
        const wire *link = &all->wires.items[item->first_wire + i];
        const thing *branch = link->cause == OUTPUT_MEMBER ? &all->things.items[link->to] : NULL;
        if (branch && branch->logic == LOGIC_BRANCH && !(branch->now.flags & IS_KILLED)) {
            any_true |= branch->now.numbers[0] != 0;
            any_false |= branch->now.numbers[0] == 0;
        }
    }
    const output verdict = any_true == any_false ? OUTPUT_MIXED
                           : any_true            ? OUTPUT_TRUE
                                                 : OUTPUT_FALSE;
    if (sent->effect == INPUT_TEST ||
        (sent->effect == INPUT_NOTICE && verdict != item->now.count)) {
        item->now.count = verdict;
        fire(all, item, verdict, sent->activator);
    }
}

/* A connection's own parameter is compared as text, and an output's value as a number. */
static bool is_the_case(const char *wanted, span text, float value)
{
    float number = 0;
    return wanted &&
           (text.length ? span_is(text, wanted)
                        : number_parse_float(span_of(wanted), &number) && number == value);
}

/* The cases that lead anywhere take turns. */
static void pick_case(entities *all, thing *item, tn_id activator)
{
    uint32_t wired = 0;
    for (uint32_t i = 0; i < item->wire_count; i++) {
        const wire *link = &all->wires.items[item->first_wire + i];
        if (link->cause >= OUTPUT_FIRST_CASE && link->uses_left) {
            wired |= 1u << (link->cause - OUTPUT_FIRST_CASE);
        }
    }
    for (uint32_t i = 0; i < MOST_CASES; i++) {
        const uint32_t tried = (item->now.count + i) % MOST_CASES;
        if (wired >> tried & 1) {
            item->now.count = tried + 1;
            fire(all, item, (output)(OUTPUT_FIRST_CASE + tried), activator);
            return;
        }
    }
}

static void tell_case(entities *all, thing *item, const message *sent)
{
    if (sent->effect == INPUT_PICK) {
        pick_case(all, item, sent->activator);
    } else if (sent->effect == INPUT_SET_AND_TEST) {
        const span text = parameter_of(all, sent->from);
        uint32_t i = 0;
        while (i < MOST_CASES && !is_the_case(item->cases[i], text, sent->amount)) {
            i++;
        }
        fire_value(all, item, i < MOST_CASES ? (output)(OUTPUT_FIRST_CASE + i) : OUTPUT_NO_CASE,
                   sent->activator, i < MOST_CASES ? 0 : sent->amount);
    }
}

void tell_value(entities *all, thing *item, const message *sent)
{
    static void (*const listeners[])(entities *, thing *, const message *) = {
        [LOGIC_COUNTER] = tell_counter,    [LOGIC_REMAP] = remap,
        [LOGIC_COMPARE] = tell_comparison, [LOGIC_BRANCH] = tell_branch,
        [LOGIC_LISTENER] = tell_listener,  [LOGIC_CASE] = tell_case};
    if (sent->effect == INPUT_ENABLE) {
        item->now.flags &= ~(uint32_t)IS_OFF;
    } else if (sent->effect == INPUT_DISABLE) {
        item->now.flags |= IS_OFF;
    } else {
        listeners[item->logic](all, item, sent);
    }
}

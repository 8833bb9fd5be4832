/* What AddOutput does to a thing: it sets one of its keys, or gives it another connection. */
#include "../addressing.h"
#include "common/io/number.h"
#include "run.h"

#define MOST_PACE 1e6f

enum {
    MOST_ADDITIONS = 4096
};

static void add_connection(entities *all, const thing *item, citation source, span key)
{
    connection parts;
    int64_t times = 0;
    if (all->additions.count >= MOST_ADDITIONS && !all->warned_of_additions) {
        all->warned_of_additions = true;
        tn_log(all->host, TN_LOG_WARNING,
               "entities: AddOutput has made %d connections, and one more from %s is dropped",
               MOST_ADDITIONS, item->label);
    }
    if ((source.field & ADDED_FIELD) || all->additions.count >= MOST_ADDITIONS) {
        return;
    }
    source.field |= ADDED_FIELD;
    (void)connection_at(all, source, &parts);
    const uint32_t uses = number_parse_integer(parts.times, &times) ? uses_of(times) : UNLIMITED;
    have_memory(all, ARRAY_PUSH(all->host, &all->additions,
                                (addition){source, number_of(all, item), output_named(key), uses}));
}

/* Returns whether any had that name or class. */
static bool post_to_all(entities *all, message sent, span target, bool by_class)
{
    bool found = false;
    for (uint32_t i = 0; i < all->active.count; i++) {
        const thing *item = &all->things.items[all->active.items[i]];
        if ((by_class ? name_matches(item->class_name, target)
                      : name_reaches(all, NULL, target, item)) &&
            !(item->copy && (item->now.flags & IS_KILLED))) {
            sent.to = all->active.items[i];
            found |= post(all, sent);
        }
    }
    return found;
}

static void send_added(entities *all, const thing *item, citation source, tn_id activator,
                       float value)
{
    connection parts;
    (void)connection_at(all, source, &parts);
    message sent = {activator,
                    source,
                    special_target(all, item, parts.target),
                    input_named(parts.input),
                    ticks_until(all, numbers_in(parts.delay).x),
                    tn_set_or(amount_of(parts), value)};
    if (sent.effect == INPUT_COUNT ||
        (sent.to == NO_THING && (post_to_all(all, sent, parts.target, false) ||
                                 post_to_all(all, sent, parts.target, true)))) {
        return;
    }
    sent.to = sent.to == NO_THING ? TO_NAMED_PLAYERS : sent.to;
    (void)post(all, sent);
}

static void drop_spent(entities *all)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all->additions.count; i++) {
        if (all->additions.items[i].uses_left) {
            all->additions.items[kept++] = all->additions.items[i];
        }
    }
    all->additions.count = kept;
}

/* The newest first, as in the game. */
void fire_additions(entities *all, const thing *item, output cause, tn_id activator, float value)
{
    for (uint32_t i = all->additions.count; i-- > 0;) {
        addition *added = &all->additions.items[i];
        if (added->owner == number_of(all, item) && added->cause == cause && added->uses_left) {
            added->uses_left -= added->uses_left != UNLIMITED;
            send_added(all, item, added->source, activator, value);
        }
    }
    drop_spent(all);
}

void forget_additions(entities *all, const thing *item)
{
    for (uint32_t i = 0; i < all->additions.count; i++) {
        if (all->additions.items[i].owner == number_of(all, item)) {
            all->additions.items[i].uses_left = 0;
        }
    }
    drop_spent(all);
}

static void move_origin(entities *all, thing *item, tn_vec3 origin)
{
    if (is_loose(item)) {
        tn_body_set_position(all->bodies, item->now.body, origin);
        return;
    }
    shift_to(all, item, (tn_pose){origin, pose_of(all, item).rotation});
    all->bodies->place(all->bodies, item->now.body, pose_of(all, item));
    const thing_list *movable = movable_things(all);
    for (uint32_t i = 0; i < movable->count; i++) {
        const thing *other = &all->things.items[movable->items[i]];
        if (descends_from(all, other, number_of(all, item))) {
            all->bodies->place(all->bodies, other->now.body, pose_of(all, other));
        }
    }
}

/* A name that nothing has leaves it as it was. */
static void set_target(const entities *all, thing *item, span name)
{
    for (uint32_t i = 0; i < all->things.count; i++) {
        if (name_matches(all->things.items[i].name, name)) {
            item->now.corner = i;
            return;
        }
    }
}

static void set_speed(entities *all, thing *item, float speed)
{
    if (item->kind == KIND_CURRENT) {
        item->now.pace = tn_clamp(speed * item->speed_unit / item->speed, -MOST_PACE, MOST_PACE);
    } else if (item->kind == KIND_CONVEYOR) {
        item->now.speed = speed * item->speed_unit;
        run_belt(all, item);
    } else {
        tell_door(all, item, INPUT_SET_SPEED, TN_ID_NONE, speed);
    }
}

void set_key_of_thing(entities *all, thing *item, const message *sent)
{
    span value = parameter_of(all, sent->from);
    const span name = span_take_word(&value);
    const settable_key key = key_named(name);
    const tn_vec3 numbers = numbers_in(value);
    if (!has_settable_key(item, key)) {
        return;
    }
    if (key == KEY_OUTPUT) {
        add_connection(all, item, sent->from, name);
    } else if (key == KEY_ORIGIN) {
        move_origin(all, item, in_scene(all, tn_scale(numbers, all->host->inch)));
    } else if (key == KEY_TARGET) {
        set_target(all, item, span_take_word(&value));
    } else if (key == KEY_SPEED) {
        set_speed(all, item, numbers.x);
    } else {
        item->now.pace = tn_min(fabsf(numbers.x) * item->duration / 360, MOST_PACE);
    }
}

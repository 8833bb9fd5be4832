/* Doors, lifts and buttons: closed, opening, open and closing, and round again. */
#include "run.h"

#define LINGER_SECONDS 1.0f /* a lift stays up this long after its rider has left */
#define TOGGLE_SECONDS 1.0f /* between two turns of a toggling door that somebody stays near */
/* A prop is taken to be caught once the door is this share of the way to its centre. */
#define CAUGHT_SHARE 0.25f

enum {
    MOST_IN_DOORWAY = 32
};

static bool is_on_the_way_out(const thing *item)
{
    return item->now.phase == PHASE_OPENING || item->now.phase == PHASE_OPEN;
}

static void enter_phase(entities *all, thing *item, door_phase phase)
{
    static const char *const events[][4] = {
        {TN_EVENT_CLOSED, TN_EVENT_OPENING, TN_EVENT_OPENED, TN_EVENT_CLOSING},
        {TN_EVENT_LOWERED, TN_EVENT_RISING, TN_EVENT_RAISED, TN_EVENT_LOWERING},
        {TN_EVENT_RELEASED, TN_EVENT_PRESSED, NULL, NULL},
    };
    const char *event = events[item->kind - KIND_DOOR][phase];
    item->now.phase = phase;
    if (event) {
        announce(all, tn_event_between(event, item->now.body, item->now.activator));
    }
    fire(all, item, (output)phase, item->now.activator);
}

static void start_waiting(const entities *all, thing *item)
{
    const bool returns = item->wait >= 0 && !(item->traits & TOGGLES);
    item->now.timer = returns ? ticks_in(all, item->wait) + 1 : 0;
}

/* Turning by its own angle, would the leaf come at the actor? */
static bool swings_at(const entities *all, const thing *door, tn_id actor)
{
    const tn_object leaf = tn_body_read(all->bodies, door->now.body);
    const tn_object opener = tn_body_read(all->bodies, actor);
    const tn_vec3 arm = tn_sub(tn_bounds_centre(leaf.bounds), leaf.pose.position);
    const tn_vec3 sweep = tn_cross(tn_scale(door->axis, door->angle), arm);
    return opener.id && tn_dot(sweep, tn_sub(opener.pose.position, leaf.pose.position)) > 0;
}

static void send_one(entities *all, thing *item, bool out, tn_id activator)
{
    item->now.goal = out ? 1 : 0;
    const bool at_the_end = item->now.progress == item->now.goal;
    if ((item->now.flags & IS_KILLED) || item->now.phase == (out ? PHASE_OPENING : PHASE_CLOSING) ||
        (at_the_end && is_on_the_way_out(item) == out)) {
        return;
    }
    if ((item->traits & SWINGS_AWAY) && item->now.phase == PHASE_CLOSED) {
        item->now.flags &= ~(uint32_t)IS_REVERSED;
        item->now.flags |= swings_at(all, item, activator) ? IS_REVERSED : 0;
    }
    item->now.activator = activator;
    item->now.timer = 0;
    item->now.numbers[0] = 0;
    enter_phase(all, item, out ? PHASE_OPENING : PHASE_CLOSING);
}

static void send_team(entities *all, thing *item, bool out, tn_id activator)
{
    thing *member = item;
    do {
        send_one(all, member, out, activator);
        member = &all->things.items[member->teammate];
    } while (member != item);
}

static void hold_team_open(entities *all, thing *item, tn_id activator)
{
    send_team(all, item, true, activator);
    thing *member = item;
    do {
        if (member->now.phase == PHASE_OPEN && member->now.timer) {
            start_waiting(all, member);
        }
        member = &all->things.items[member->teammate];
    } while (member != item);
}

/* Any press of a button gives the output of one, even a press that lets it out. */
static void press(entities *all, thing *item, bool out, tn_id activator)
{
    if (!out && item->kind == KIND_BUTTON && is_on_the_way_out(item)) {
        fire(all, item, OUTPUT_OPENING, activator);
    }
    send_team(all, item, out, activator);
}

static void use(entities *all, thing *item, tn_id activator)
{
    /* The members of a team often share a name, and one use must not count for each of them. */
    const bool just_sent = item->teammate != number_of(all, item) && moves_itself(item) &&
                           item->now.phase != item->before.phase;
    if (just_sent || ((item->traits & FINISHES_MOVES) && moves_itself(item))) {
        return;
    }
    if (((item->traits & TOGGLES) && is_on_the_way_out(item)) ||
        ((item->traits & TURNS_BACK) && item->now.phase == PHASE_OPENING)) {
        press(all, item, false, activator);
    } else if (item->kind == KIND_DOOR && !(item->traits & FINISHES_MOVES)) {
        hold_team_open(all, item, activator);
    } else {
        send_team(all, item, true, activator);
    }
}

static void send_part_way(entities *all, thing *item, float goal, tn_id activator)
{
    if (goal != item->now.progress) {
        send_one(all, item, goal > item->now.progress, activator);
    }
    item->now.goal = goal;
}

void tell_door(entities *all, thing *item, input effect, tn_id activator, float amount)
{
    const bool locked = item->now.flags & IS_LOCKED;
    const bool busy = (item->traits & FINISHES_MOVES) && moves_itself(item);
    if (effect == INPUT_LOCK) {
        item->now.flags |= IS_LOCKED;
    } else if (effect == INPUT_UNLOCK) {
        item->now.flags &= ~(uint32_t)IS_LOCKED;
    } else if (effect == INPUT_SET_SPEED && amount > 0) {
        item->now.speed = amount * item->speed_unit;
    } else if (effect == INPUT_SET_POSITION) {
        send_part_way(all, item, tn_clamp(amount, 0, 1), activator);
    } else if (locked && item->kind == KIND_LIFT &&
               (effect == INPUT_USE || effect == INPUT_CLOSE)) {
        item->now.flags &= ~(uint32_t)IS_LOCKED;
        send_team(all, item, false, activator);
    } else if (effect == INPUT_USE && locked) {
        fire(all, item, OUTPUT_REFUSED, activator);
    } else if (effect == INPUT_USE) {
        use(all, item, activator);
    } else if (locked && (effect != INPUT_CLOSE || item->kind == KIND_BUTTON)) {
        return;
    } else if (effect == INPUT_OPEN || effect == INPUT_CLOSE) {
        press(all, item, effect == INPUT_OPEN, activator);
    } else if ((effect == INPUT_TOGGLE || effect == INPUT_PRESS) && !busy) {
        press(all, item, !is_on_the_way_out(item), activator);
    }
}

void approach_door(entities *all, thing *item, tn_id actor)
{
    if (item->now.flags & IS_LOCKED) {
        if (item->kind == KIND_DOOR) {
            fire(all, item, OUTPUT_REFUSED, actor);
        }
    } else if (item->kind == KIND_LIFT && item->now.phase == PHASE_OPEN) {
        item->now.timer = ticks_in(all, LINGER_SECONDS) + 1;
    } else if (item->traits & TOGGLES) {
        if (!moves_itself(item) && item->now.timer == 0) {
            use(all, item, actor);
        }
    } else if (item->kind == KIND_DOOR && !(item->traits & FINISHES_MOVES)) {
        hold_team_open(all, item, actor);
    } else if (item->now.phase == PHASE_CLOSED) {
        use(all, item, actor);
    }
}

static void turn_team_back(entities *all, thing *item, bool out, tn_id obstacle)
{
    send_team(all, item, out, obstacle);
    thing *member = item;
    do {
        member->now.flags |= IS_BLOCKED;
        member = &all->things.items[member->teammate];
    } while (member != item);
}

void block_door(entities *all, thing *item, tn_id obstacle)
{
    if (item->now.flags & IS_BLOCKED) {
        return;
    }
    const bool was_opening = is_on_the_way_out(item);
    announce(all, tn_event_between(TN_EVENT_BLOCKED, item->now.body, obstacle));
    fire(all, item, was_opening ? OUTPUT_BLOCKED_OPENING : OUTPUT_BLOCKED_CLOSING, obstacle);
    turn_team_back(all, item, !was_opening, obstacle);
    /* In Source, so do the doors that share its name. */
    for (uint32_t i = 0; item->name && (item->traits & FINISHES_MOVES) && i < all->restless.count;
         i++) {
        thing *other = &all->things.items[all->restless.items[i]];
        if (other->kind == KIND_DOOR && other->name && other->wait >= 0 &&
            span_is(span_of(other->name), item->name)) {
            turn_team_back(all, other, !was_opening, obstacle);
        }
    }
}

void advance_door(entities *all, thing *item)
{
    condition *now = &item->now;
    now->flags &= ~(uint32_t)IS_BLOCKED;
    if (now->timer && --now->timer == 0 && now->phase == PHASE_OPEN && !(item->traits & TOGGLES)) {
        send_one(all, item, false, now->activator);
    }
    if (now->phase == PHASE_OPENING || now->phase == PHASE_CLOSING) {
        const float duration =
            now->speed > 0 ? item->duration * item->speed / now->speed : item->duration;
        const float step = all->host->dt / tn_max(duration, all->host->dt);
        if (item->gain_time > 0) {
            ease_along(item, step / all->host->dt, all->host->dt);
            return;
        }
        now->progress = is_on_the_way_out(item) ? tn_min(now->progress + step, now->goal)
                                                : tn_max(now->progress - step, now->goal);
    }
}

/* The nearest of one object's surfaces within a margin of a point. */
static bool find_contact(const entities *all, tn_id object, uint32_t contents, tn_vec3 point,
                         float margin, tn_contact *nearest)
{
    const tn_world *view = all->queries->view(all->queries);
    tn_contact_request request =
        tn_contacts_at(tn_hull_sphere(TN_SKIN_INCHES * all->host->inch), point, contents);
    request.margin = margin;
    tn_contact contacts[MOST_IN_DOORWAY];
    const uint32_t count = view->contacts(view, &request, contacts, MOST_IN_DOORWAY);
    for (uint32_t i = 0; i < count; i++) {
        if (contacts[i].object == object) {
            *nearest = contacts[i];
            return true;
        }
    }
    return false;
}

/* A solver keeps a free prop outside the door, so one that the door has got into is caught. */
static bool is_caught(const entities *all, const thing *door, tn_id id)
{
    const tn_body prop = tn_body_definition(all->bodies, id);
    if (prop.kind != TN_BODY_DYNAMIC || prop.shape_count == 0 ||
        !all->bodies->collide(all->bodies, door->now.body, id)) {
        return false;
    }
    const tn_vec3 centre = tn_pose_apply(prop.pose, prop.centre);
    const float reach = tn_length(tn_bounds_half(tn_body_read(all->bodies, id).bounds));
    tn_contact near;
    if (!find_contact(all, door->now.body, TN_CONTENTS_SOLID, centre, reach, &near) ||
        tn_dot(near.velocity, near.normal) <= 0) {
        return false;
    }
    const tn_vec3 beyond = tn_add_scaled(centre, near.normal, near.depth / (1 - CAUGHT_SHARE));
    return near.depth >= 0 || find_contact(all, id, TN_CONTENTS_PROP, beyond, 0, &near);
}

static void look_for_caught_props(entities *all, thing *door)
{
    tn_id near[MOST_IN_DOORWAY];
    const uint32_t count = all->queries->in_bounds(
        all->queries, tn_body_read(all->bodies, door->now.body).bounds, near, MOST_IN_DOORWAY);
    for (uint32_t i = 0; i < count && i < MOST_IN_DOORWAY; i++) {
        if (is_caught(all, door, near[i])) {
            block_door(all, door, near[i]);
            return;
        }
    }
}

/* After the scene has moved it, so that it has not arrived until nothing was in its way. */
void finish_door_move(entities *all, thing *item)
{
    if (item->now.phase == PHASE_CLOSING && item->now.body && !(item->traits & CRUSHES)) {
        look_for_caught_props(all, item);
    }
    if (item->now.phase == PHASE_OPENING && item->now.progress == 1) {
        start_waiting(all, item);
        enter_phase(all, item, PHASE_OPEN);
    } else if (item->now.phase == PHASE_CLOSING && item->now.progress == 0) {
        enter_phase(all, item, PHASE_CLOSED);
    } else {
        /* One that has stopped part of the way counts as closed, and tells nobody. */
        item->now.phase = moves_itself(item) && item->now.progress == item->now.goal
                              ? PHASE_CLOSED
                              : item->now.phase;
        return;
    }
    if (item->traits & TOGGLES) {
        item->now.timer = ticks_in(all, TOGGLE_SECONDS);
    }
}

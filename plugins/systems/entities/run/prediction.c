/* Client prediction through jump pads, teleporters, currents, gravity and the triggers that throw
 * or move their visitor. It runs the tick's own code, in a copy of the system that has one player,
 * no events and no queue of messages. */
#include "run.h"

static tn_status drop_event(const tn_events *events, const tn_event *event, tn_error *error)
{
    (void)events, (void)event, (void)error;
    return TN_OK;
}

typedef struct rehearsal {
    entities all;
    tn_events events;
    player who;
} rehearsal;

static void begin_rehearsal(rehearsal *trial, const entities *all, tn_id actor)
{
    const player *known = player_of(all, actor);
    const citation none = {NO_THING, NO_FIELD};
    trial->who = known ? *known : (player){.id = actor, .name = none, .class_name = none};
    trial->who.drift = trial->who.next_drift = tn_vec(0, 0, 0);
    trial->events = *all->events;
    trial->events.raise = drop_event;
    trial->all = *all;
    trial->all.events = &trial->events;
    trial->all.players.items = &trial->who;
    trial->all.players.count = 1;
    trial->all.additions.count = trial->all.messages.count = trial->all.messages.capacity = 0;
    trial->all.warned_of_flood = true;
}

/* By its number, since a client's sensor may be one that a delta has made. */
static thing *mover_behind(const entities *all, tn_id sensor)
{
    const tn_object body = tn_body_read(all->bodies, sensor);
    thing *item = body.user_data < all->things.count ? &all->things.items[body.user_data] : NULL;
    return item && item->kind >= KIND_TRIGGER && item->kind <= KIND_GRAVITY && is_volume(item) &&
                   (item->traits & TAKES_ACTORS) && !item->checkpoint &&
                   strcmp(body.name, item->label) == 0
               ? item
               : NULL;
}

/* The thing is left as it was, and fires nothing. */
static void rehearse(rehearsal *trial, thing *item, tn_id sensor, bool is_new, bool is_over)
{
    entities *all = &trial->all;
    if (item->kind == KIND_TRIGGER || ((item->traits & ONCE) && !is_new)) {
        return;
    }
    const condition before = item->now;
    const uint32_t wire_count = item->wire_count;
    const uint32_t flags = (passes_filter(all, item->filter, trial->who.id) ? VISIT_ADMITTED : 0u) |
                           (is_over ? VISIT_OVER : 0u);
    item->wire_count = 0;
    act_on(all, &(visit){trial->who.id, sensor, number_of(all, item), flags, !is_new});
    item->wire_count = wire_count;
    item->now = before;
}

/* A client cannot know what the server has used up, so nothing that is counted is rehearsed. */
static void rehearse_output(rehearsal *trial, const thing *item, output cause)
{
    entities *all = &trial->all;
    for (uint32_t i = 0; i < item->wire_count && !(item->traits & ONCE); i++) {
        const wire *link = &all->wires.items[item->first_wire + i];
        const message sent = {trial->who.id, {number_of(all, item), link->field},
                              link->to,      link->effect,
                              link->delay,   0};
        if (link->cause != cause || link->uses != UNLIMITED || !only_moves_activator(all, &sent)) {
            continue;
        }
        if (link->to == TO_ACTIVATOR) {
            tell_player(all, &trial->who, &sent);
            continue;
        }
        thing *target = &all->things.items[link->to];
        const condition before = target->now;
        const uint32_t wire_count = target->wire_count;
        target->wire_count = 0;
        tell(all, target, &sent);
        target->wire_count = wire_count;
        target->now = before;
    }
}

/* In a tick's order. A trigger is taken to be ready for whoever enters it. */
static void rehearse_outputs(rehearsal *trial, const tn_predicted_visit *visits, uint32_t count)
{
    const entities *all = &trial->all;
    const tn_id actor = trial->who.id;
    const tn_actor_state state = tn_actor_read(all->actors, actor);
    for (uint32_t round = 0; round < 2 && !(state.mover.flags & TN_MOVER_GHOST); round++) {
        for (const tn_predicted_visit *stay = visits; stay != visits + count; stay++) {
            const thing *item = mover_behind(all, stay->sensor);
            if (!item || !item->wire_count || !passes_filter(all, item->filter, actor)) {
                continue;
            }
            if (round == 0 && !stay->was_inside) {
                rehearse_output(trial, item, OUTPUT_ENTERED);
            }
            if (round == 0 && !stay->is_inside) {
                rehearse_output(trial, item, OUTPUT_LEFT);
            }
            const bool repeats = stay->is_inside && ticks_in(all, item->wait) <= 1;
            if (round == 1 && item->kind == KIND_TRIGGER && (!stay->was_inside || repeats) &&
                !(state.flags & TN_ACTOR_PLACED) && !(item->now.flags & IS_SPENT) &&
                faces_trigger(all, item, actor)) {
                rehearse_output(trial, item, OUTPUT_FIRED);
            }
        }
    }
}

/* The currents that it was in as the step began are those that carry it through the step. */
static void recall_drift(rehearsal *trial, const tn_predicted_visit *visits, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        thing *item = mover_behind(&trial->all, visits[i].sensor);
        if (item && item->kind == KIND_CURRENT && visits[i].was_inside) {
            rehearse(trial, item, visits[i].sensor, false, false);
        }
    }
    trial->who.drift = trial->who.next_drift;
    trial->who.next_drift = tn_vec(0, 0, 0);
}

static void before_step(const tn_predictor *predictor, tn_id actor,
                        const tn_predicted_visit *visits, uint32_t count)
{
    rehearsal trial;
    begin_rehearsal(&trial, predictor->self, actor);
    recall_drift(&trial, visits, count);
    prepare_player(&trial.all, &trial.who);
}

static void after_step(const tn_predictor *predictor, tn_id actor, const tn_predicted_visit *visits,
                       uint32_t count)
{
    rehearsal trial;
    begin_rehearsal(&trial, predictor->self, actor);
    recall_drift(&trial, visits, count);
    for (uint32_t round = 0; round < 2; round++) {
        for (const tn_predicted_visit *stay = visits; stay != visits + count; stay++) {
            thing *item = mover_behind(&trial.all, stay->sensor);
            if (item && (item->kind == KIND_TELEPORTER) == (round == 0)) {
                rehearse(&trial, item, stay->sensor, !stay->was_inside, !stay->is_inside);
            }
        }
    }
    rehearse_outputs(&trial, visits, count);
    settle_pushes(&trial.all, &trial.who);
}

tn_predictor predictor_table(entities *all)
{
    return (tn_predictor){sizeof(tn_predictor), 0, all, before_step, after_step, NULL};
}

/* Physics props. One that starts asleep is a body without gravity, so that it can hang in the air
 * under any solver, and still gives way to the first thing that strikes it. */
#include "run.h"

#define STIRRING_INCHES_A_SECOND 0.5f

enum {
    MOST_NEIGHBOURS = 256
};

static void set_dozing(entities *all, thing *item, bool dozes)
{
    tn_body body = tn_body_definition(all->bodies, item->now.body);
    item->now.flags &= ~(uint32_t)(IS_DOZING | HAS_SETTLED | IS_DISTURBED);
    item->now.flags |= dozes ? IS_DOZING : 0;
    body.gravity_scale = dozes ? 0 : 1;
    if (dozes) {
        body.velocity = body.spin = tn_vec(0, 0, 0);
    }
    redefine_body(all, item, &body);
}

/* They wake in the next tick, and so disturb their own neighbours. */
void disturb_neighbours(const entities *all, const thing *item)
{
    if (!item->now.body || is_volume(item)) {
        return;
    }
    tn_id ids[MOST_NEIGHBOURS];
    const tn_bounds around =
        tn_bounds_grow(tn_body_read(all->bodies, item->now.body).bounds, all->host->inch);
    const uint32_t count = all->queries->in_bounds(all->queries, around, ids, MOST_NEIGHBOURS);
    for (uint32_t i = 0; i < count && i < MOST_NEIGHBOURS; i++) {
        thing *other = thing_behind(all, ids[i]);
        if (other && (other->now.flags & IS_DOZING)) {
            other->now.flags |= IS_DISTURBED;
        }
    }
}

void wake_prop(entities *all, thing *item)
{
    if (item->now.flags & IS_DOZING) {
        set_dozing(all, item, false);
        tn_body_wake(all->bodies, item->now.body);
        disturb_neighbours(all, item);
        fire(all, item, OUTPUT_AWAKENED, item->now.body);
    }
}

/* Once the solver has put it to sleep, that also tells when what it rests on has moved. */
void watch_dozing_prop(entities *all, thing *item)
{
    const tn_object prop = tn_body_read(all->bodies, item->now.body);
    const float reach = tn_length(tn_bounds_half(prop.bounds));
    const float speed = tn_length(prop.velocity) + tn_length(prop.spin) * reach;
    if ((prop.flags & TN_OBJECT_ASLEEP) && !(item->now.flags & IS_DISTURBED)) {
        item->now.flags |= HAS_SETTLED;
    } else if ((item->now.flags & (HAS_SETTLED | IS_DISTURBED)) ||
               speed > STIRRING_INCHES_A_SECOND * all->host->inch) {
        wake_prop(all, item);
    }
}

static bool set_free(entities *all, thing *item, bool free)
{
    tn_body body = tn_body_definition(all->bodies, item->now.body);
    const bool changes = body.kind == (free ? TN_BODY_FIXED : TN_BODY_DYNAMIC);
    if (changes) {
        body.kind = free ? TN_BODY_DYNAMIC : TN_BODY_FIXED;
        body.velocity = body.spin = tn_vec(0, 0, 0);
        redefine_body(all, item, &body);
    }
    return changes;
}

static void release(entities *all, thing *item, tn_id activator)
{
    if (set_free(all, item, true)) {
        fire(all, item, OUTPUT_RELEASED, activator);
    }
    wake_prop(all, item);
}

void shoot_prop(entities *all, thing *item, tn_id actor)
{
    if (item->manners & FREED_BY_SHOT) {
        release(all, item, actor);
    }
    wake_prop(all, item);
}

static void strike(entities *all, thing *item, tn_id by, float speed)
{
    if (item->release > 0 && tn_body_definition(all->bodies, by).mass * speed >= item->release) {
        release(all, item, by);
    }
}

void bump_prop(entities *all, thing *item, tn_id actor, float speed)
{
    if (item->manners & FREED_BY_BUMP) {
        strike(all, item, actor, speed);
    }
    wake_prop(all, item);
}

void answer_blows(entities *all, uint64_t tick)
{
    tn_event event;
    for (uint32_t at = first_event_of(all, tick); event_at(all, at, &event); at++) {
        const tn_id ends[] = {event.a, event.b};
        for (uint32_t i = 0; i < 2 && tn_event_is(&event, TN_EVENT_COLLISION_STARTED); i++) {
            thing *item = thing_behind(all, ends[i]);
            if (item && !player_of(all, ends[1 - i])) {
                strike(all, item, ends[1 - i], event.speed);
            }
        }
    }
}

void tell_prop(entities *all, thing *item, input effect, tn_id activator)
{
    if (effect == INPUT_SLEEP) {
        /* Nothing would watch over one without a name. */
        set_dozing(all, item, item->name != NULL);
    } else if (effect == INPUT_HOLD) {
        (void)set_free(all, item, false);
    } else if (effect == INPUT_RELEASE) {
        release(all, item, activator);
    } else {
        wake_prop(all, item);
        tn_body_wake(all->bodies, item->now.body);
    }
}

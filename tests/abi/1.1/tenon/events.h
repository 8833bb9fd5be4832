/* What happened during the current frame's ticks, in order. One thread at a time. */
#ifndef TENON_EVENTS_H
#define TENON_EVENTS_H

#include "bodies.h"

#define TN_EVENTS "tenon.events/1"

/* The scene's events; systems raise more. Contact with the level goes by the surface's direction:
 * a seam raises nothing, and a wall that is met from the floor does. */
#define TN_EVENT_COLLISION_STARTED "collision_started" /* a met b, closing at `speed` */
#define TN_EVENT_COLLISION_ENDED "collision_ended"
/* Since ABI 1.1: a new hit within a contact that already stands, as when a plank topples. */
#define TN_EVENT_IMPACT "impact"
#define TN_EVENT_LANDED "landed"               /* a on b, falling at `speed` */
#define TN_EVENT_JUMPED "jumped"               /* the actor a, off b */
#define TN_EVENT_STATE_CHANGED "state_changed" /* the actor a; the text is its new mode */
#define TN_EVENT_ENTERED "entered"             /* b came into the sensor a */
#define TN_EVENT_LEFT "left"
#define TN_EVENT_CRUSHED "crushed" /* the actor a, by b */
#define TN_EVENT_STUCK "stuck"     /* the actor a, in b */
/* a was stopped at the edge of the supported range. */
#define TN_EVENT_OUT_OF_RANGE "out_of_range"

typedef struct tn_event {
    const char *name;   /* a constant that outlives the frame */
    const char *detail; /* likewise: what `text` or else `number` is, such as "gear"; or NULL */
    const char *text;   /* or NULL */
    uint64_t tick;      /* the first that shows the result */
    tn_id a, b;
    tn_vec3 point;  /* of a contact; for one that ends, where it began or last turned */
    tn_vec3 normal; /* out of b */
    float speed;    /* unset where none applies */
    float number;
} tn_event;

/* What hit what, and how hard. Since ABI 1.1. */
typedef struct tn_impact {
    float impulse; /* of the whole impact, its bounce included; unset if the solver does not tell */
    uint32_t reserved;
    uint32_t shapes[2];       /* of a and of b; 0 for the level and for an actor */
    const char *materials[2]; /* "" for none; valid as long as the list is */
} tn_impact;

typedef struct tn_events tn_events;
struct tn_events {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* The array is valid until an event is raised, a frame begins or a state is restored. */
    const tn_event *(*list)(const tn_events *events, uint32_t *count);

    /* Copies the event and its text, and sets its tick. Fails only for want of memory. */
    tn_status (*raise)(const tn_events *events, const tn_event *event, tn_error *error);

    /* Since ABI 1.1. For a listed `collision_started` or `impact` of the scene's own, and for what
     * `raise_impact` raised; for any other event it returns 0. */
    uint32_t (*impact)(const tn_events *events, const tn_event *event, tn_impact *impact);

    /* For a hit that a system has solved itself: raises an event of that one's name, objects,
     * point, normal and speed, with the impulse and the first shape of each object. Refuses a stale
     * id; only b may be TN_ID_WORLD. */
    tn_status (*raise_impact)(const tn_events *events, const tn_event *event, float impulse,
                              tn_error *error);
};

static inline tn_event tn_event_between(const char *name, tn_id a, tn_id b)
{
    const tn_event event = {name, NULL, NULL, 0, a, b, {0, 0, 0}, {0, 0, 0}, tn_unset(), 0};
    return event;
}

static inline int tn_event_is(const tn_event *event, const char *name)
{
    return strcmp(event->name, name) == 0;
}

static inline int tn_event_involves(const tn_event *event, tn_id id)
{
    return id != TN_ID_NONE && (event->a == id || event->b == id);
}

/* The party to the event that is not `id`. */
static inline tn_id tn_event_other(const tn_event *event, tn_id id)
{
    return event->a == id ? event->b : event->a;
}

/* This frame's first event of that name in which the object takes part, or NULL. */
static inline const tn_event *tn_event_find(const tn_events *events, const char *name, tn_id id)
{
    uint32_t count = 0;
    const tn_event *list = events->list(events, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (tn_event_involves(&list[i], id) && tn_event_is(&list[i], name)) {
            return &list[i];
        }
    }
    return NULL;
}

/* This frame's next event of that name after `event`: from NULL the first, after the last NULL. */
static inline const tn_event *tn_event_next(const tn_events *events, const char *name,
                                            const tn_event *event)
{
    uint32_t count = 0;
    const tn_event *list = events->list(events, &count);
    for (uint32_t i = event ? (uint32_t)(event - list) + 1 : 0; i < count; i++) {
        if (tn_event_is(&list[i], name)) {
            return &list[i];
        }
    }
    return NULL;
}

/* This frame's first event of that name whose `a` is the object, or NULL. */
static inline const tn_event *tn_event_of(const tn_events *events, const char *name, tn_id a)
{
    const tn_event *event = NULL;
    while ((event = tn_event_next(events, name, event)) && event->a != a) {
    }
    return event;
}

/* Shortcuts to this frame's first event of a kind. These two give it, or NULL. */
static inline const tn_event *tn_event_landed(const tn_events *events, tn_id body)
{
    return tn_event_of(events, TN_EVENT_LANDED, body);
}

static inline const tn_event *tn_event_collided(const tn_events *events, tn_id body)
{
    return tn_event_find(events, TN_EVENT_COLLISION_STARTED, body);
}

/* These give the sensor that the body entered or left, or TN_ID_NONE. */
static inline tn_id tn_event_entered(const tn_events *events, tn_id body)
{
    const tn_event *event = tn_event_find(events, TN_EVENT_ENTERED, body);
    return event && event->b == body ? event->a : TN_ID_NONE;
}

static inline tn_id tn_event_left(const tn_events *events, tn_id body)
{
    const tn_event *event = tn_event_find(events, TN_EVENT_LEFT, body);
    return event && event->b == body ? event->a : TN_ID_NONE;
}

static inline tn_id tn_event_entered_tag(const tn_events *events, const tn_bodies *bodies,
                                         tn_id body, const char *tag)
{
    const tn_event *event = NULL;
    while (tag && (event = tn_event_next(events, TN_EVENT_ENTERED, event))) {
        if (event->b == body && strcmp(tn_body_tag(bodies, event->a), tag) == 0) {
            return event->a;
        }
    }
    return TN_ID_NONE;
}

/* Who entered the sensor, or TN_ID_NONE. */
static inline tn_id tn_event_triggered(const tn_events *events, tn_id sensor)
{
    const tn_event *event = tn_event_of(events, TN_EVENT_ENTERED, sensor);
    return event ? event->b : TN_ID_NONE;
}

#endif

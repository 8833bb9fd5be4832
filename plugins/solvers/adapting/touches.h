/* Turns an engine's contacts into the touches that a solver reports.
 *
 * Engines number their contacts by triangle or by child shape, drop them when bodies sleep or are
 * rebuilt, and count bodies that are merely near. So a touch is known here by its pair and its
 * normal alone. And since bodies at rest cannot change what they touch, only stirred bodies are
 * looked at, which keeps the cost of a standing pile close to nothing. */
#ifndef ADAPTING_TOUCHES_H
#define ADAPTING_TOUCHES_H

#include "engine.h"

#include <stdatomic.h>
#include <tenon/solver_contacts.h>

#define NO_TOUCH 0u

/* A link in the lists of both its bodies. The first body is dynamic. */
typedef struct touch {
    uint32_t bodies[2];
    uint32_t next[2], previous[2];
    tn_vec3 normal; /* as last reported */
    uint32_t seen;  /* the last step in which the engine had it */
    uint64_t part;
} touch;

/* What is seldom needed of a touch, in its order. */
typedef struct bearing {
    uint32_t sources[2];
    tn_vec3 point, force;
    float push;              /* the sum of its points' normal impulses */
    uint32_t struck, impact; /* the last step in which it had an impact, and which of them */
    tn_vec3 rolling_torque, rolling_spin; /* of the last step */
} bearing;

/* A contact that no touch accounts for, or that is hit. */
typedef struct sighting {
    contact_sides sides;
    tn_vec3 point; /* amid those that close fastest, */
    float speed;   /* and how fast */

    /* The points that meet, from the first body's centre of mass, with their closing speeds. */
    uint32_t point_count;
    tn_vec3 arms[MOST_CONTACT_POINTS];
    float speeds[MOST_CONTACT_POINTS];
    tn_vec3 between;     /* from the second body's centre to the first's */
    float approaches[2]; /* each centre's speed toward the other, along the normal */

    /* What came of it. */
    uint32_t link;
    uint32_t is_change;
    float impulse;
} sighting;

/* Zeroed, it is empty. */
typedef struct touch_book {
    ARRAY(touch) links;      /* the first is not used */
    ARRAY(bearing) bearings; /* beside them */
    uint32_t first_free;
    uint32_t step;
    uint64_t parts_issued;
    bool kinds_changed; /* a body has stopped being dynamic since the last step */
    ARRAY(tn_touch) changes;
    ARRAY(tn_touch_detail) impacts;

    atomic_bool lock; /* over the rest, during a step */
    ARRAY(sighting) sightings;
    bool short_of_memory;
} touch_book;

#define FOR_TOUCHES(link, adapter, index)                                                          \
    for (uint32_t link = (adapter)->proxies.items[index].first_touch; (link) != NO_TOUCH;          \
         (link) = touch_after(&(adapter)->touches, (link), (index)))

static inline uint32_t touch_after(const touch_book *book, uint32_t link, uint32_t index)
{
    const touch *known = &book->links.items[link];
    return known->next[known->bodies[1] == index];
}

static inline uint32_t touch_other(const touch_book *book, uint32_t link, uint32_t index)
{
    const touch *known = &book->links.items[link];
    return known->bodies[known->bodies[0] == index];
}

static inline contact_sides sides_of_touch(const touch_book *book, uint32_t link)
{
    const touch *known = &book->links.items[link];
    const uint32_t *sources = book->bearings.items[link].sources;
    return (contact_sides){
        {known->bodies[0], known->bodies[1]}, {sources[0], sources[1]}, known->normal};
}

static inline contact_sides sides_swapped(contact_sides sides)
{
    return (contact_sides){{sides.bodies[1], sides.bodies[0]},
                           {sides.sources[1], sides.sources[0]},
                           tn_negate(sides.normal)};
}

/* The touch that a contact is part of, or NO_TOUCH. */
uint32_t nearest_touch(const struct adapter *adapter, const contact_sides *sides);

bool bodies_touch(const struct adapter *adapter, uint32_t a, uint32_t b);

/* Around the engine's step, before its motions are taken. The second lists the changes, and
 * returns false when memory ran out. */
void touches_begin_step(struct adapter *adapter);
bool touches_end_step(struct adapter *adapter);

/* Ends a body's touches without a report. */
void touches_forget(struct adapter *adapter, uint32_t index);

/* For a body whose sources no longer stand for what they did. */
void touches_forget_sources(struct adapter *adapter, uint32_t index);

void touches_release(const tn_host *host, touch_book *book);

#endif

/* What touches what. A touch begins with an impact and lasts until a clear gap opens, whether or
 * not the two go on pressing, so that nothing at rest begins and ends over and over. */
#ifndef BODY_WORLD_TOUCHES_H
#define BODY_WORLD_TOUCHES_H

#include "body_world.h"

#define GROUND_COSINE 0.7f /* the steepest that a body stands on */

#define FOR_TOUCHES(contact, world, item)                                                          \
    FOR_TOUCHES_FROM(contact, world, item, (item)->first_touch)
#define FOR_TOUCHES_FROM(contact, world, item, first)                                              \
    for (touch * (contact) = touch_at((world), (first)); (contact);                                \
         (contact) = touch_at((world), (contact)->next[side_of((contact), (item))]))

/* How fast two were closing, and what it took to stop and bounce that. */
typedef struct blow {
    float speed, impulse;
} blow;

static inline touch *touch_at(const body_world *world, uint32_t index)
{
    return index == NO_INDEX ? NULL : &world->touches.items[index];
}

static inline int side_of(const touch *contact, const body *item)
{
    return contact->ids[1] == item->id;
}

/* The normal as it points at one side. */
static inline tn_vec3 normal_at(const touch *contact, int side)
{
    return side ? tn_negate(contact->normal) : contact->normal;
}

/* The other side, or NULL for the level. */
static inline body *partner_in(const body_world *world, const touch *contact, const body *item)
{
    return find_body(world, contact->ids[!side_of(contact, item)]);
}

/* Puts a touch at the head of its dynamic bodies' lists. */
void link_touch(body_world *world, uint32_t index);

/* Forgets the touches that have ended or lost a body, and links the rest into their bodies' lists.
 */
void link_touches(body_world *world);

/* The mover's touch with the obstacle on the surface of that normal, or NULL. */
touch *find_touch(const body_world *world, const body *mover, const body *other, tn_vec3 normal);

/* The touch that a dynamic body stands on, or NULL. */
static inline touch *ground_touch(const body_world *world, const body *item)
{
    touch *ground = NULL;
    float best = 0;
    FOR_TOUCHES(contact, world, item)
    {
        const float level = tn_dot(normal_at(contact, side_of(contact, item)), world->up);
        /* What bears its weight counts before what is only near. */
        const float merit = level + (contact->struck ? 1.0f : 0.0f);
        if (!contact->ended && level > GROUND_COSINE && merit > best) {
            best = merit;
            ground = contact;
        }
    }
    return ground;
}

/* Where a touch is and which shapes make it, with no speed, impulse or force. */
tn_touch_detail describe_touch(const body_world *world, const touch *contact);

/* Begins or confirms a touch. NULL when memory runs out, which the world then remembers. */
touch *strike(body_world *world, body *mover, body *other, tn_vec3 normal, blow hit);

/* After all have moved: ends the touches that were not struck and whose sides have parted, and
 * completes the list of impacts. */
void review_touches(body_world *world);

#endif

/* What a game can ask of a system that runs a level's doors, lifts and triggers. One thread at a
 * time. */
#ifndef TENON_ENTITIES_H
#define TENON_ENTITIES_H

#include "geometry.h"

#define TN_ENTITIES "tenon.entities/1"

/* In these, a is the entity's body and b whoever set it off, if anybody did. */
#define TN_EVENT_OPENING "opening" /* a door */
#define TN_EVENT_OPENED "opened"
#define TN_EVENT_CLOSING "closing"
#define TN_EVENT_CLOSED "closed"
#define TN_EVENT_RISING "rising" /* a lift */
#define TN_EVENT_RAISED "raised"
#define TN_EVENT_LOWERING "lowering"
#define TN_EVENT_LOWERED "lowered"
#define TN_EVENT_PRESSED "pressed" /* a button */
#define TN_EVENT_RELEASED "released"
#define TN_EVENT_BLOCKED "blocked"     /* by b, and so it turns back */
#define TN_EVENT_ARRIVED "arrived"     /* a train; the text is the corner's name */
#define TN_EVENT_TRIGGERED "triggered" /* the text is its name, since a relay has no body */
#define TN_EVENT_REMOVED "removed"     /* likewise */

/* In these, a is the actor or prop and b the entity's body, if it has one. */
#define TN_EVENT_TELEPORTED "teleported" /* to `point` */
#define TN_EVENT_LAUNCHED "launched"     /* at `speed` */
#define TN_EVENT_HURT "hurt"             /* the number is the damage */
#define TN_EVENT_DIED "died"             /* the text is the cause */
#define TN_EVENT_RESPAWNED "respawned"   /* at `point` */

/* A world lists a collision model that comes with its level as an entity of this class. Its "model"
 * is the file's name, its "mass" is in kilograms if it has one, and its group holds the convex
 * pieces in the model's own frame. Since ABI 1.1. */
#define TN_COLLISION_MODEL_CLASS "info_collision_model"

typedef struct tn_entities tn_entities;
struct tn_entities {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* The level's record behind one of the system's bodies, or NULL. */
    const tn_entity *(*record)(const tn_entities *entities, tn_id body);

    /* Sends an input such as "Use", "Open" or "Kill" to every entity that has the name as its
     * targetname or as its body's. A number follows the input that takes one, as in "Add 2". It
     * acts at the end of the next tick. Returns how many will get it: none when the input is
     * unknown, lacks its number or takes text. `activator` may be TN_ID_NONE. */
    uint32_t (*send)(const tn_entities *entities, const char *name, const char *input,
                     tn_id activator);
};

#endif

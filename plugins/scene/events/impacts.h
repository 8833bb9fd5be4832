/* The details of `collision_started` and `impact`. All the touches that one collision begins in a
 * tick add up to one impact. */
#ifndef SCENE_IMPACTS_H
#define SCENE_IMPACTS_H

#include "scene.h"

/* What is known of a hit besides its touch. */
typedef struct hit_details {
    float speed;
    float impulse; /* may be unset */
    uint32_t shapes[2];
    const char *face; /* as in tn_touch_detail */
} hit_details;

/* Raises an event of that name, with its details. */
tn_status raise_impact(struct scene *scene, const char *name, const touch *contact,
                       const hit_details *hit, tn_error *error);

/* Adds the hit to an impact of this tick that is the same collision, if there is one. */
bool join_impact(struct scene *scene, const touch *contact, const hit_details *hit);

/* As in tn_events. */
tn_status raise_given_impact(const tn_events *events, const tn_event *event, float impulse,
                             tn_error *error);
uint32_t read_impact(const tn_events *events, const tn_event *event, tn_impact *impact);

#endif

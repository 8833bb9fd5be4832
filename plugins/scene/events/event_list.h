/* The frame's events, and the events interface. */
#ifndef SCENE_EVENT_LIST_H
#define SCENE_EVENT_LIST_H

#include "scene.h"

tn_events events_table(struct scene *scene);
tn_status raise_event(struct scene *scene, const tn_event *event, tn_error *error);
/* Takes back all but the first `kept`. */
void retract_events(struct scene *scene, uint32_t kept);
void clear_events(struct scene *scene);

#endif

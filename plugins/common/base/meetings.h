/* What a vehicle has lately hit or is still pushing, so that one accident raises one event. */
#ifndef COMMON_BASE_MEETINGS_H
#define COMMON_BASE_MEETINGS_H

#include <stdbool.h>
#include <tenon/base.h>

#define MOST_MEETINGS 8

typedef struct meeting {
    tn_id other;
    float time_left;
} meeting;

/* The entry of the other among MOST_MEETINGS, or else the one that is nearest its end. */
static inline meeting *meeting_for(meeting *meetings, tn_id other)
{
    meeting *entry = meetings;
    for (meeting *at = meetings; at != meetings + MOST_MEETINGS && entry->other != other; at++) {
        entry = at->other == other || at->time_left < entry->time_left ? at : entry;
    }
    return entry;
}

static inline bool meeting_is_with(const meeting *entry, tn_id other)
{
    return entry->other == other && entry->time_left > 0;
}

#endif

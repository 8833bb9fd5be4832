/* All scripts as one list of cues in the order of time. It never changes once read, and it names
 * its objects, so what a tick does depends on nothing but the tick's number and the scene. */
#ifndef SCRIPT_TIMELINE_H
#define SCRIPT_TIMELINE_H

#include "common/base/array.h"
#include "controls.h"

#define NO_OBJECT UINT32_MAX

/* One control for one object, or for a plugin. */
typedef struct cue {
    uint64_t tick;
    uint32_t order; /* in the ini */
    uint32_t name;  /* the object's, as an offset into timeline.names, or NO_OBJECT */
    uint32_t slot;  /* the object's while the scripts are read */
    control control;
} cue;

/* The ticks during which an actor wanders. */
typedef struct stroll {
    uint64_t from, until;
    uint64_t seed;
    uint32_t name;
} stroll;

typedef struct timeline {
    ARRAY(char) names;
    ARRAY(cue) cues;
    ARRAY(stroll) strolls;
    call_list calls;
} timeline;

/* Fills a zeroed timeline, which is to be released even after a failure. */
tn_status timeline_read(timeline *all, const stage *on, const tn_section *scripts, uint32_t count,
                        tn_error *error);
void timeline_release(timeline *all, const tn_host *host);

/* The index of the first cue at or after the tick. */
uint32_t timeline_seek(const timeline *all, uint64_t tick);

#endif

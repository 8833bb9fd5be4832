/* Where things went during a run, sampled for a plot. Its size is bounded however long the run and
 * however full the scene. */
#ifndef PLOT_TRACKS_H
#define PLOT_TRACKS_H

#include "../session.h"

#define MOST_TRACKS 256u

typedef struct sample {
    float time;
    tn_vec3 position; /* in the level, however the origin has been shifted */
    float speed;
} sample;

typedef struct track {
    tn_id id;
    char name[48];
    bool is_driven; /* an actor or a vehicle */
    float distance; /* along the path */
    sample *samples;
    uint32_t count;
} track;

/* Starts from zero. */
typedef struct tracks {
    track items[MOST_TRACKS];
    uint32_t count;
    uint64_t left_out; /* objects that found no room */
    uint64_t first_tick, last_tick, stride;
    uint32_t bodies_met, thinning; /* of a crowd, one body in so many is followed */
    tn_id *seen;                   /* by slot */
    uint32_t seen_count;
} tracks;

/* Call the first before a run of so many ticks, and the second after each tick. */
tn_status tracks_begin(tracks *all, const session *state, uint64_t ticks, tn_error *error);
tn_status tracks_sample(tracks *all, const session *state, tn_error *error);

/* Puts actors and vehicles first, and then those that went furthest. */
void tracks_rank(tracks *all);

void tracks_release(tracks *all);

#endif

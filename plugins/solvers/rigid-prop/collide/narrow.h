/* The narrow phase: keeping each active pair's manifolds up to date. */
#ifndef RIGID_NARROW_H
#define RIGID_NARROW_H

#include "../broad/broad.h"

/* The share of a body's thickness that it may stray, or be inside something, before it needs
 * continuous collision. */
#define SAFE_SHARE 0.25f

/* Each of two props may stray by half its own. What is not dynamic gets the whole. */
static inline float margin_between(const rigid_solver *rigid, const rigid_body *a,
                                   const rigid_body *b)
{
    return b->kind == TN_BODY_DYNAMIC ? (margin_of(rigid, a) + margin_of(rigid, b)) / 2
                                      : rigid->margin;
}

/* narrow.c: collides a pair and gives it new slack, unless the job ends up failed or starved. The
 * plane, if any, is in the world's axes and from the first body's centre. */
void collide_pair(rigid_solver *rigid, uint32_t index, const contact_plane *plane, job_memory *job);

/* manifolds.c: makes patches, given likewise, a pair's manifolds, and hands on the old ones'
 * forces. False, with nothing changed, if the pool has too few contacts. */
bool adopt_patches(rigid_solver *rigid, body_pair *pair, const patch_merger *found);

/* arcs.c: corrects the separations of a patch's new manifold for the turning of its bodies. */
void follow_arcs(const rigid_solver *rigid, const body_pair *pair, const patch_merger *found,
                 const contact_patch *patch, contact_manifold *manifold);

/* An actor or a door would push without limit. With one, the level wins. */
static inline bool is_relentless(const rigid_body *body)
{
    return body->kind == TN_BODY_KINEMATIC || body->kind == TN_BODY_ACTOR;
}

/* The next three return false when memory runs out.
 *
 * recycle.c: runs a job that collides pairs over a list, again and again until the pool of contacts
 * has been large enough. */
bool run_colliding(rigid_solver *rigid, uint32_t count, span_job *work, uint32_t *jobs);

/* Collides the active pairs that have moved enough to need it, and lists those that are fresh and
 * those that are close. */
bool update_contacts(rigid_solver *rigid);

/* seams.c: collides again the fresh pairs that have met a seam between bodies. */
bool smooth_seams(rigid_solver *rigid);

typedef struct body_move {
    tn_vec3 shift, turn;
    float allowed; /* the share that continuous collision has left, */
    bool slides;   /* though all of it is left that runs along the body's contacts */
} body_move;

/* continuous.c: cuts short a body's move where it would take the body through something that is
 * not dynamic. Any thread. */
body_move stop_at_obstacles(const rigid_solver *rigid, uint32_t index, tn_vec3 shift, tn_vec3 turn);

/* The same for a shift alone, and only at what stands still. */
tn_vec3 stop_at_fixed(const rigid_solver *rigid, uint32_t index, tn_vec3 shift);

/* The same among props, once all have moved, for those that were deflected. */
void stop_struck_props(rigid_solver *rigid);

/* Shifts an awake body that has moved already. */
void displace_prop(rigid_solver *rigid, uint32_t index, tn_vec3 shift);

/* riders.c: whether it sees to these two, if they have a pair. */
bool is_ridden_by(const rigid_solver *rigid, uint32_t ground, uint32_t rider);

/* Has the next call look at an awake body, as it does at all in a vessel. Any thread. */
void note_rider(const rigid_solver *rigid, uint32_t rider);
void stop_riders(rigid_solver *rigid);

#endif

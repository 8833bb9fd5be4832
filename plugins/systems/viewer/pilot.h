/* The object that the window follows, and the user's hold on it. A script or the game steers it
 * until the user's first key or move. */
#ifndef VIEWER_PILOT_H
#define VIEWER_PILOT_H

#include "input.h"
#include "viewer.h"

#define MOST_PITCH 89.0f

static inline float limit_pitch(float pitch)
{
    return tn_clamp(pitch, -MOST_PITCH, MOST_PITCH);
}

typedef enum subject_kind {
    SUBJECT_ACTOR,
    SUBJECT_VEHICLE,
    SUBJECT_BODY, /* which can only be watched */
    SUBJECT_NONE
} subject_kind;

typedef struct pilot {
    tn_id subject;
    subject_kind kind;
    bool is_in_control;
    intent wanted;
    float yaw, pitch; /* of an actor in the user's control */
    bool noclip;
    float steer;
    /* An actor's eye above its feet, before the last tick and now. It lags behind on stairs. */
    float eye_before, eye_now, stair_lag;
} pilot;

/* An actor, else a vehicle, else one of a few bodies, else nothing. */
tn_id pilot_first_subject(const stage *on);

/* The next of the same sort; actors and vehicles are one sort. */
tn_id pilot_next_subject(const pilot *user, const stage *on);

/* Lets go of the old subject's controls. */
void pilot_follow(pilot *user, const stage *on, tn_id subject);

/* After a restore, takes up the view that the subject had then. */
void pilot_recall(pilot *user, const stage *on);

/* Once a frame. */
void pilot_listen(pilot *user, const stage *on, const intent *wanted);

/* In each tick: before anything moves, and after everything has. */
void pilot_steer(pilot *user, const stage *on);
void pilot_observe(pilot *user, const stage *on);

/* An actor's view, which shows the mouse's last move before any tick has. */
tn_command pilot_view(const pilot *user, const stage *on);

#endif

/* Where the picture is taken from: an actor's eyes, behind the subject, or anywhere. */
#ifndef VIEWER_CAMERA_H
#define VIEWER_CAMERA_H

#include "draw/projection.h"
#include "pilot.h"

/* In the order of the `camera` setting's choices. */
typedef enum camera_mode {
    CAMERA_EYES,
    CAMERA_CHASE,
    CAMERA_FREE
} camera_mode;

typedef struct camera {
    camera_mode mode;
    viewpoint view;
    bool is_placed;
    tn_site origin;               /* from which the view is measured */
    float heading;                /* a vehicle's, followed softly */
    float orbit_yaw, orbit_pitch; /* what the user adds to the chase's own angles */
} camera;

/* Takes the first mode from `wanted` on that suits the subject. */
void camera_choose(camera *lens, const pilot *user, camera_mode wanted);

/* Places a free camera as the settings say, or else where it sees all that moves. */
void camera_start(camera *lens, const stage *on, const pilot *user);

/* Flies a free camera, or swings a chasing one. */
void camera_listen(camera *lens, const stage *on, const pilot *user, const intent *wanted,
                   float seconds);

/* Before each picture. */
void camera_place(camera *lens, const stage *on, const pilot *user, float fraction);

#endif

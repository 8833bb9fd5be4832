/* The mouse's hold on a prop. Its joint lasts for one solver step at a time, so that no checkpoint
 * or snapshot has it. */
#ifndef VIEWER_DRAG_H
#define VIEWER_DRAG_H

#include "draw/sketch.h"
#include "viewer.h"

/* Starts from zero. */
typedef struct drag {
    tn_id body;     /* or TN_ID_NONE */
    tn_vec3 anchor; /* the point that was clicked, within the body */
    float reach;    /* from the eye */
    tn_vec3 target;
    tn_id joint;
} drag;

/* Takes hold of the dynamic body that a ray of unit direction meets first. False if there is none.
 */
bool drag_start(drag *hand, const stage *on, tn_vec3 eye, tn_vec3 direction, tn_id ignored);
void drag_aim(drag *hand, tn_vec3 eye, tn_vec3 direction);
void drag_stop(drag *hand);

/* Before the solver's step, and after it. */
void drag_pull(drag *hand, const stage *on);
void drag_slacken(drag *hand, const stage *on);

void drag_picture(const drag *hand, const stage *on, sketch *page, float fraction);

#endif

/* A simulation with the viewer added to its systems, and its window open. */
#ifndef PLAY_SHOWING_H
#define PLAY_SHOWING_H

#include <tenon/viewer.h>

#include "../session.h"

typedef struct showing {
    session state;
    const tn_viewer *viewer;
    char *systems;     /* the override that adds the viewer */
    char modules[256]; /* their names, for people */
} showing;

/* Takes the window of `previous`, which may be NULL, as may `recorder`. A failure leaves that as it
 * was, and nothing to close. */
tn_status showing_open(showing *opened, const arguments *given, bool hidden,
                       const showing *previous, const struct tn_observer *recorder,
                       tn_error *error);
void showing_close(showing *shown);

#endif

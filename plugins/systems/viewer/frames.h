/* What the viewer does in each frame and each tick: the calls of its two tables. */
#ifndef VIEWER_FRAMES_H
#define VIEWER_FRAMES_H

#include <tenon/system.h>

#include "camera.h"
#include "drag.h"
#include "window.h"

typedef struct viewer {
    tn_viewer table;
    tn_system system;
    bool is_steered_by_game;
    stage on;
    tn_place follow_place;
    window screen;
    input devices;
    pilot user;
    camera lens;
    drag hand;
    uint32_t drag_button; /* SDL's mask */
    sketch page;
    overlay sheet;
    uint64_t stored_level; /* its identity; 0 for none */
    uint64_t last_tick;    /* that has run; a frame of any other follows a restore */
    bool shows_wireframe, shows_clips, shows_keys;
} viewer;

tn_viewer viewer_table(viewer *self);
tn_system viewer_system(viewer *self);

#endif

/* The solver's tolerances and limits, in native length. */
#ifndef RIGID_TUNING_H
#define RIGID_TUNING_H

#include <tenon/host.h>

#define SLEEP_TIME 0.5f /* seconds for which a whole island must be slow */
#define MOST_TURN 3.0f  /* radians a tick */
/* A body that reaches so many times as far as another is ground to it, and its turning a motion. */
#define GROUND_REACHES 3.0f

typedef struct rigid_tuning {
    float slop;         /* a gap, an overlap or a step that is too small to matter */
    float margin;       /* points nearer than this become contacts, however slow the bodies */
    float most_slack;   /* how far bodies may drift before their manifolds are made anew */
    float room;         /* the least by which fat bounds exceed what a body needs */
    float deepest_push; /* the overlap beyond which an actor or a door pushes no harder */
    float push_speed;   /* the fastest that overlapping bodies come apart */
    float pull_speed;   /* the same for a joint's anchors, together */
    float impact_speed; /* a contact that closes faster is struck */
    float least_bounce; /* the speed of the slowest rebound */
    float unseen_sag;   /* of a contact under its load */
    float sleep_speed;  /* of a body that friction holds */
    float creep_speed;  /* the same for one that could roll, tip or slide */
    float most_speed;
} rigid_tuning;

static inline rigid_tuning tuning_for(const tn_host *host)
{
    const float metre = host->metre;
    return (rigid_tuning){.slop = 0.0025f * metre,
                          .margin = 0.02f * metre,
                          .most_slack = 0.05f * metre,
                          .room = 0.03f * metre,
                          .deepest_push = 0.04f * metre,
                          .push_speed = 3 * metre,
                          .pull_speed = 20 * metre,
                          .impact_speed = 1 * metre,
                          .least_bounce = 0.01f * metre,
                          .unseen_sag = 0.004f * metre,
                          .sleep_speed = 0.05f * metre,
                          .creep_speed = 0.002f * metre,
                          .most_speed = 1000 * metre};
}

#endif

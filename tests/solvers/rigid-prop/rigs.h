/* Jointed things as ini text, and what is measured of them. Lengths are in metres. */
#ifndef SOLVERS_RIGS_H
#define SOLVERS_RIGS_H

#include <tenon/joints.h>

#include "support/stage.h"

#define LINK_LENGTH 0.25
#define DEGREES (180 / TN_PI) /* in a radian */

/* With no floor, at 60 Hz. */
static inline stage open_air(const char *text)
{
    return stage_open(IN_METRES "solver = rigid-prop\n%s", 60, text);
}

/* Links of 1 kg from the origin, along x or else hanging, and a ball of `load` kg at their end. The
 * joints are top, link.N and end. */
const char *chain_text(int links, double load, bool hangs, const char *kind);

const tn_joints *joints_of(const stage *on);
tn_joint_state joint_named(const stage *on, const char *name);

/* By how much joints are apart where they are locked, or beyond their distance. */
typedef struct joint_gaps {
    double sum, most;
    uint32_t count;
} joint_gaps;

joint_gaps gaps_of(const stage *on);

/* Runs the ticks that the ini asks for, and gathers those of each. */
joint_gaps gaps_over_run(stage *on);

/* Of all the dynamic bodies, in joules for each kilogram of them. */
double energy_in(const stage *on);

#endif

/* The units that a number may be written in. */
#ifndef HOST_UNITS_H
#define HOST_UNITS_H

#include <tenon/settings.h>

#define INCH_IN_METRES 0.0254

/* What turns a number in that unit, or a bare one for "", into what a plugin receives; 0 if the
 * dimension has no such unit. `native` is the simulation's unit of length, in metres. */
double unit_factor(uint32_t dimension, const char *unit, double native);

/* The dimension's units in words, for a message. */
const char *unit_examples(uint32_t dimension);

#endif

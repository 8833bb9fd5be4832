/* Time that never goes back. */
#ifndef HOST_CLOCK_H
#define HOST_CLOCK_H

#include <stdint.h>

/* Since some moment in the past. */
uint64_t clock_nanoseconds(void);

void clock_sleep(double milliseconds);

#endif

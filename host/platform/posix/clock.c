#include "../clock.h"

#include <time.h>

uint64_t clock_nanoseconds(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

void clock_sleep(double milliseconds)
{
    const int64_t nanoseconds = (int64_t)(milliseconds * 1e6);
    (void)nanosleep(&(struct timespec){nanoseconds / 1000000000, nanoseconds % 1000000000}, NULL);
}

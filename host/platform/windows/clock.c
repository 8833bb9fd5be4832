#include "../clock.h"

#include "win32.h"

uint64_t clock_nanoseconds(void)
{
    LARGE_INTEGER now, rate;
    (void)QueryPerformanceCounter(&now);
    (void)QueryPerformanceFrequency(&rate);
    return (uint64_t)(now.QuadPart / rate.QuadPart * 1000000000 +
                      now.QuadPart % rate.QuadPart * 1000000000 / rate.QuadPart);
}

void clock_sleep(double milliseconds)
{
    Sleep((DWORD)milliseconds);
}

/* The one thing that a plugin asks of the system itself. */
#ifndef COMMON_BASE_YIELD_H
#define COMMON_BASE_YIELD_H

#ifdef _WIN32
__declspec(dllimport) int __stdcall SwitchToThread(void); /* without the macros of <windows.h> */
#else
#include <sched.h>
#endif

/* Offers this core to any thread that needs it, such as the one that is being waited for. */
static inline void yield_core(void)
{
#ifdef _WIN32
    (void)SwitchToThread();
#else
    (void)sched_yield();
#endif
}

#endif

/* The mover that `tenon new` writes, with the one fault that its build defines. */
#include <math.h>
#include <stdlib.h>
#include <tenon/plugin.h>
#include <windows.h>

const tn_plugin *sound_entry(void);

static volatile float number = 1;

#ifdef EXPORTS
TN_EXPORT int stray;
int stray;
#endif

#ifdef CONSTRUCTS
__attribute__((constructor)) static void construct(void)
{
    number = 2;
}
#endif

#ifdef FUSES
__attribute__((target("fma"))) float fuse(void)
{
    return __builtin_fmaf(number, number, number);
}
#endif

const tn_plugin *tn_plugin_entry(void)
{
    char text[32];
#if defined(CRASHES)
    *(volatile int *)(uintptr_t)(number - 1) = 0;
#elif defined(HANGS)
    Sleep(INFINITE);
#elif defined(EXITS)
    exit(7);
#elif defined(PRINTS)
    (void)puts("hello");
#elif defined(COUNTS)
    number++;
#elif defined(USES_SINE)
    (void)snprintf(text, sizeof text, "%g", sinf(number));
#endif
    /* No fault, although it changes variables of MinGW's within the DLL. */
    (void)snprintf(text, sizeof text, "%.20g", number / 3 * 1e30 * (double)GetTickCount());
    return sound_entry();
}

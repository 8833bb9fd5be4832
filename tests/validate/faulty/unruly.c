/* The faults that show in the file itself. */
#include <math.h>
#include <stdlib.h>

__attribute__((visibility("default"))) void *stray(float angle)
{
    return malloc((size_t)(1 + sinf(angle)));
}

#ifdef __x86_64__
__attribute__((target("fma")))
#endif
__attribute__((used)) static float
fused(float a, float b, float c)
{
    return __builtin_fmaf(a, b, c);
}

__attribute__((constructor)) static void at_load(void)
{
    static volatile int loads;
    loads++;
}

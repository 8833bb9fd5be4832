/* What this processor can do beyond its family's baseline. */
#ifndef HOST_PROCESSOR_H
#define HOST_PROCESSOR_H

#include <tenon/host.h>

/* TN_CPU_ bits. */
static inline uint32_t processor_extensions(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") ? TN_CPU_AVX2 : 0;
#else
    return 0;
#endif
}

#endif

/* What fegetmode and fesetmode would be. The environment in their place is slow to read, and its
 * default differs between Windows' C libraries. The x87 unit counts because MinGW's llrint uses it.
 */
#ifndef WINDOWS_FLOAT_MODE_H
#define WINDOWS_FLOAT_MODE_H

#include <stdint.h>

#define SSE_EXCEPTION_FLAGS 0x3fu

typedef struct float_mode {
    uint32_t sse; /* MXCSR */
    uint16_t x87; /* the control word */
    uint16_t unused;
} float_mode;

/* Round to nearest, at full precision, with every exception masked. */
#define STANDARD_FLOAT_MODE (&(const float_mode){0x1f80, 0x037f, 0})

static inline int get_float_mode(float_mode *mode)
{
    __asm__ volatile("fnstcw %0" : "=m"(mode->x87));
    mode->sse = __builtin_ia32_stmxcsr() & ~SSE_EXCEPTION_FLAGS;
    return 0;
}

static inline int set_float_mode(const float_mode *mode)
{
    /* An exception that is still flagged would be raised once the game's mode unmasks it. */
    __asm__ volatile("fnclex; fldcw %0" : : "m"(mode->x87));
    __builtin_ia32_ldmxcsr(mode->sse);
    return 0;
}

#endif

/* The floating-point mode belongs to the thread, and games, drivers and plugins built with
 * -ffast-math all change it. Plugin code runs between these two calls, so it always rounds to
 * nearest and keeps tiny numbers, and the game gets its own mode back. */
#ifndef HOST_FLOAT_MODE_H
#define HOST_FLOAT_MODE_H

#include <fenv.h>
#include <string.h>

#ifdef FE_DFL_MODE
typedef femode_t float_mode;
#define STANDARD_FLOAT_MODE FE_DFL_MODE
#define get_float_mode fegetmode
#define set_float_mode fesetmode
#elif defined(_WIN32) && defined(__x86_64__)
#include "windows/float_mode.h"
#else /* The whole environment takes longer to switch, but every C library has it. */
typedef fenv_t float_mode;
#define STANDARD_FLOAT_MODE FE_DFL_ENV
#define get_float_mode fegetenv
#define set_float_mode fesetenv
#endif

static inline float_mode float_mode_now(void)
{
    float_mode now;
    memset(&now, 0, sizeof now);
    (void)get_float_mode(&now);
    return now;
}

static inline float_mode float_mode_enter(void)
{
    const float_mode before = float_mode_now();
    (void)set_float_mode(STANDARD_FLOAT_MODE);
    return before;
}

/* Between two plugins: undoes any change that the first made. `standard` is float_mode_now() from
 * after entering. Reading the mode is far quicker than setting it. */
static inline void float_mode_keep(float_mode *standard)
{
    const float_mode now = float_mode_now();
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): its fields are the C library's */
    if (memcmp(&now, standard, sizeof now) != 0) {
        (void)set_float_mode(STANDARD_FLOAT_MODE);
        *standard = float_mode_now();
    }
}

static inline void float_mode_leave(float_mode before)
{
    (void)set_float_mode(&before);
}

#endif

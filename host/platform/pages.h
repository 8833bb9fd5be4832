/* The library's own allocator, for a game that brings none. Any thread. */
#ifndef HOST_PAGES_H
#define HOST_PAGES_H

#include <stddef.h>

/* Zeroed and aligned to TN_ALIGNMENT, or NULL. */
void *pages_allocate(size_t size);
void pages_release(void *block);

#endif

/* The library's own allocator, for a game that brings none. Any thread. */
#ifndef HOST_PAGES_H
#define HOST_PAGES_H

#include <stddef.h>

/* Zeroed and aligned to TN_ALIGNMENT, or NULL. */
void *pages_allocate(size_t size);
void pages_release(void *block);

/* Zeroed pages from the system, or NULL. */
void *pages_map(size_t size);
void pages_unmap(void *start, size_t size);

/* The C library's memory, aligned to TN_ALIGNMENT and not cleared; or NULL. */
void *aligned_allocate(size_t size);
void aligned_release(void *block);

#endif

#include "../pages.h"

#include <malloc.h>
#include <tenon/host.h>

#include "win32.h"

void *pages_map(size_t size)
{
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void pages_unmap(void *start, size_t size)
{
    (void)size;
    (void)VirtualFree(start, 0, MEM_RELEASE);
}

void *aligned_allocate(size_t size)
{
    return _aligned_malloc(size, TN_ALIGNMENT);
}

void aligned_release(void *block)
{
    _aligned_free(block);
}

#include "../pages.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <tenon/host.h>

void *pages_map(size_t size)
{
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

void pages_unmap(void *start, size_t size)
{
    (void)munmap(start, size);
}

void *aligned_allocate(size_t size)
{
    void *block = NULL;
    return posix_memalign(&block, TN_ALIGNMENT, size) == 0 ? block : NULL;
}

void aligned_release(void *block)
{
    free(block);
}

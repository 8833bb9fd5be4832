/* Large blocks come straight from the system. An array's spare room then takes no memory until it
 * is written to, and the block that a grown array leaves behind is given back at once. */
#include "pages.h"

#include <stdlib.h>
#include <string.h>
#include <tenon/host.h>

#define LEAST_MAPPED ((size_t)128 << 10)

/* It lies just before a block. */
typedef struct block_header {
    void *start;
    size_t mapped; /* bytes, or 0 for a block of the C library's */
} block_header;

void *pages_allocate(size_t size)
{
    const size_t whole = size + sizeof(block_header) + TN_ALIGNMENT;
    const block_header header = size < LEAST_MAPPED ? (block_header){calloc(1, whole), 0}
                                                    : (block_header){pages_map(whole), whole};
    if (!header.start) {
        return NULL;
    }
    char *block = (char *)header.start + sizeof header;
    block += -(uintptr_t)block % TN_ALIGNMENT;
    memcpy(block - sizeof header, &header, sizeof header);
    return block;
}

void pages_release(void *block)
{
    block_header header;
    memcpy(&header, (char *)block - sizeof header, sizeof header);
    if (header.mapped) {
        pages_unmap(header.start, header.mapped);
    } else {
        free(header.start);
    }
}

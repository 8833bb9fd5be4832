/* Source's LZMA, in a map's lumps and in the files of its pack. */
#ifndef BRUSH_UNPACK_H
#define BRUSH_UNPACK_H

#include "lump.h"

#define LZMA_PROPERTIES_SIZE 5u

/* `stream` begins with its properties, and `what` is for messages. The caller releases the result,
 * which is NULL after a failure. */
uint8_t *unpack_lzma(importer *import, const char *what, blob stream, uint64_t full_size);

#endif

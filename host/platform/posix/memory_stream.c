#include "../memory_stream.h"

#include <stdbool.h>
#include <stdlib.h>

FILE *memory_stream_open(memory_stream *stream)
{
    *stream = (memory_stream){0};
    stream->file = open_memstream(&stream->bytes, &stream->size);
    return stream->file;
}

char *memory_stream_close(memory_stream *stream)
{
    const bool is_torn = ferror(stream->file);
    if (fclose(stream->file) != 0 || is_torn) {
        free(stream->bytes);
        stream->bytes = NULL;
    }
    return stream->bytes;
}

/* Windows' C libraries have no stream in memory. A temporary file stays in the system's cache. */
#include "../memory_stream.h"

#include <stdlib.h>

#include "win32.h"

FILE *memory_stream_open(memory_stream *stream)
{
    *stream = (memory_stream){.file = win32_stream(win32_scratch_file(), "w+b")};
    return stream->file;
}

char *memory_stream_close(memory_stream *stream)
{
    LARGE_INTEGER size;
    if (fflush(stream->file) == 0 && !ferror(stream->file) &&
        GetFileSizeEx(win32_handle(stream->file), &size)) {
        stream->size = (size_t)size.QuadPart;
        stream->bytes = calloc(stream->size + 1, 1);
        rewind(stream->file);
    }
    if (stream->bytes && fread(stream->bytes, 1, stream->size, stream->file) != stream->size) {
        free(stream->bytes);
        stream->bytes = NULL;
    }
    (void)fclose(stream->file);
    return stream->bytes;
}

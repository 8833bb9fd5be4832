/* A FILE that collects what is written to it. */
#ifndef HOST_MEMORY_STREAM_H
#define HOST_MEMORY_STREAM_H

#include <stdio.h>

/* It must stay in its place while it is open. */
typedef struct memory_stream {
    FILE *file;
    char *bytes;
    size_t size; /* once it is closed */
} memory_stream;

/* NULL when memory runs out, and then there is nothing to close. */
FILE *memory_stream_open(memory_stream *stream);

/* The bytes and a zero after them, for free(); or NULL if any write failed. */
char *memory_stream_close(memory_stream *stream);

#endif

/* A document's binary data. Each buffer is read, and each view decoded, when it is first needed. */
#ifndef GLTF_BUFFERS_H
#define GLTF_BUFFERS_H

#include "document.h"

/* The bytes that an object gives by "buffer", "byteOffset" and "byteLength". */
byte_run buffer_slice(document *file, entry slice);

/* views.c: a buffer view's bytes. */
byte_run view_bytes(document *file, entry view);

#endif

/* Buffer views, plain or compressed by meshoptimizer. */
#include "buffers.h"

#ifdef HAS_MESHOPTIMIZER
#include <meshoptimizer.h>

/* The codecs cannot pack more into a byte, so a larger claim is refused before it takes memory. */
#define MOST_EXPANSION 1024u

typedef struct codec {
    const char *mode;
    int (*decode)(void *into, size_t count, size_t stride, const unsigned char *from, size_t size);
    uint32_t stride_step, most_stride, count_step;
} codec;

typedef struct filter {
    const char *name;
    void (*undo)(void *values, size_t count, size_t stride);
    uint32_t stride_step, most_stride;
} filter;

static const codec codecs[] = {{"ATTRIBUTES", meshopt_decodeVertexBuffer, 4, 256, 1},
                               {"TRIANGLES", meshopt_decodeIndexBuffer, 2, 4, 3},
                               {"INDICES", meshopt_decodeIndexSequence, 2, 4, 1}};

static const filter filters[] = {{"", NULL, 1, 256},
                                 {"NONE", NULL, 1, 256},
                                 {"OCTAHEDRAL", meshopt_decodeFilterOct, 4, 8},
                                 {"QUATERNION", meshopt_decodeFilterQuat, 8, 8},
                                 {"EXPONENTIAL", meshopt_decodeFilterExp, 4, 256}};

static byte_run decode(document *file, entry packed)
{
    const char *mode = entry_text(file, packed, "mode");
    const char *filter_name = entry_text(file, packed, "filter");
    const codec *by = codecs;
    const filter *after = filters;
    while (by < codecs + TN_COUNT(codecs) && strcmp(by->mode, mode) != 0) {
        by++;
    }
    while (after < filters + TN_COUNT(filters) && strcmp(after->name, filter_name) != 0) {
        after++;
    }
    const uint32_t count = entry_whole(file, packed, "count", 0);
    const uint32_t stride = entry_whole(file, packed, "byteStride", 0);
    const uint64_t size = (uint64_t)count * stride;
    const byte_run source = buffer_slice(file, packed);
    /* The library aborts on sizes that it does not take. */
    if (by == codecs + TN_COUNT(codecs) || after == filters + TN_COUNT(filters) || size == 0 ||
        size > MOST_EXPANSION * source.size || count % by->count_step || stride % by->stride_step ||
        stride % after->stride_step || stride > by->most_stride || stride > after->most_stride) {
        document_refuse(file, packed,
                        "meshopt cannot make %u values of %u bytes from %llu, in the mode "
                        "\"%.20s\" and with the filter \"%.20s\"",
                        count, stride, (unsigned long long)source.size, mode, filter_name);
        return (byte_run){0};
    }
    uint8_t *bytes = document_spend(file, packed, size / 64) ? document_allocate(file, size) : NULL;
    if (bytes && by->decode(bytes, count, stride, source.start, source.size) != 0) {
        document_refuse(file, packed,
                        "its meshopt data is damaged, or newer than this meshoptimizer library");
    } else if (bytes && after->undo) {
        after->undo(bytes, count, stride);
    }
    return (byte_run){bytes, size};
}
#else
static byte_run decode(document *file, entry packed)
{
    document_refuse(file, packed,
                    "it is compressed by meshopt, which is read only where meshoptimizer (Debian's "
                    "libmeshoptimizer-dev) is installed; install that and build Tenon again");
    return (byte_run){0};
}
#endif

byte_run view_bytes(document *file, entry view)
{
    entry packed = entry_extension(file, view, "EXT_meshopt_compression");
    packed = packed.json ? packed : entry_extension(file, view, "KHR_meshopt_compression");
    if (!packed.json) {
        return buffer_slice(file, view);
    }
    byte_run *decoded = &file->view_bytes[view.index];
    if (!decoded->start) {
        *decoded = decode(file, packed);
    }
    return document_ok(file) ? *decoded : (byte_run){0};
}

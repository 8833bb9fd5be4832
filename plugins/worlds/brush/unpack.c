#include "unpack.h"

#define MOST_EXPANSION 8192u /* more than LZMA can reach, even on zeros */

#ifdef HAS_LZMA
#include <lzma.h>

static void *allocate_for_lzma(void *context, size_t count, size_t size)
{
    const tn_host *host = ((importer *)context)->host;
    return host->allocate(host, (uint64_t)count * size);
}

static void release_for_lzma(void *context, void *memory)
{
    const tn_host *host = ((importer *)context)->host;
    host->release(host, memory);
}

/* The stream has no end marker: it is over when the output is full. */
static void decompress(importer *import, const char *what, blob packed, uint8_t *output,
                       uint32_t full_size)
{
    const uint32_t properties = packed.bytes[0];
    /* A dictionary as large as the output serves any stream, whatever size the file claims. */
    lzma_options_lzma options = {.dict_size = full_size + LZMA_DICT_SIZE_MIN,
                                 .lc = properties % 9,
                                 .lp = properties / 9 % 5,
                                 .pb = properties / 45};
    const lzma_filter filters[] = {{LZMA_FILTER_LZMA1, &options}, {LZMA_VLI_UNKNOWN, NULL}};
    const lzma_allocator allocator = {allocate_for_lzma, release_for_lzma, import};
    lzma_stream stream = {.allocator = &allocator};
    lzma_ret result = lzma_raw_decoder(&stream, filters);
    stream.next_in = packed.bytes + LZMA_PROPERTIES_SIZE;
    stream.avail_in = packed.size - LZMA_PROPERTIES_SIZE;
    stream.next_out = output;
    stream.avail_out = full_size;
    while (result == LZMA_OK && stream.avail_out > 0) {
        result = lzma_code(&stream, LZMA_RUN);
    }
    if (result == LZMA_MEM_ERROR) {
        import_fail_memory(import);
    } else if (stream.avail_out > 0) {
        import_fail(import, "%s's LZMA data is damaged", what);
    }
    lzma_end(&stream);
}
#else
static void decompress(importer *import, const char *what, blob packed, uint8_t *output,
                       uint32_t full_size)
{
    (void)packed;
    (void)output;
    (void)full_size;
    import_check(import, tn_fail(import->error, TN_UNSUPPORTED,
                                 "%s: %s is compressed, and this build of the brush "
                                 "plugin has no liblzma; install liblzma-dev and build again",
                                 import->file, what));
}
#endif

uint8_t *unpack_lzma(importer *import, const char *what, blob stream, uint64_t full_size)
{
    if (stream.size < LZMA_PROPERTIES_SIZE || full_size > stream.size * MOST_EXPANSION) {
        import_fail(import, "%s claims %llu bytes of LZMA that give %llu", what,
                    (unsigned long long)stream.size, (unsigned long long)full_size);
    } else if (import->lump_bytes + full_size > (uint64_t)MOST_UNPACKED_MEBIBYTES << 20) {
        import_fail(import, "with %s it unpacks to over %u MiB, which is the limit", what,
                    MOST_UNPACKED_MEBIBYTES);
    }
    uint8_t *output = import_ok(import) ? import_allocate(import, full_size) : NULL;
    if (output) {
        decompress(import, what, stream, output, (uint32_t)full_size);
    }
    if (!import_ok(import)) {
        import->host->release(import->host, output);
        return NULL;
    }
    return output;
}

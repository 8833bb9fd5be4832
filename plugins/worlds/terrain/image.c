#include "image.h"

#include <math.h>

#include "common/io/text.h"

/* In place, so that the samples are never in memory twice. */
static void unpack_raw(uint8_t *bytes, image *read)
{
    uint16_t *samples = read->pixels = bytes;
    for (size_t top = 0, bottom = read->rows - 1; top < (read->rows + 1) / 2; top++, bottom--) {
        for (size_t column = 0; column < read->columns; column++) {
            const size_t north = top * read->columns + column,
                         south = bottom * read->columns + column;
            const uint16_t first = (uint16_t)(bytes[2 * north] | bytes[2 * north + 1] << 8);
            samples[north] = (uint16_t)(bytes[2 * south] | bytes[2 * south + 1] << 8);
            samples[south] = first;
        }
    }
}

static tn_status measure_raw(uint64_t size, uint32_t columns, image *read, tn_error *error)
{
    const uint64_t count = size / 2;
    const uint64_t width = columns ? columns : (uint64_t)sqrt((double)count);
    if (count == 0 || size % (2 * width) != 0 || (!columns && width * width != count)) {
        return columns
                   ? tn_fail(error, TN_BAD_INPUT,
                             "its %llu bytes are not rows of %u samples of 16 bits",
                             (unsigned long long)size, columns)
                   : tn_fail(error, TN_BAD_INPUT,
                             "it is no PNG, and its %llu bytes are no square of 16-bit samples; "
                             "give a raw file's width as \"columns\"",
                             (unsigned long long)size);
    }
    *read = (image){NULL, (uint32_t)width, (uint32_t)(count / width), UINT16_MAX};
    return TN_OK;
}

static tn_status read_image(const tn_host *host, const char *path, uint32_t pixel_size,
                            bool as_indices, uint32_t columns, image *read, tn_error *error)
{
    uint8_t *bytes = NULL;
    uint64_t size = 0;
    *read = (image){0};
    tn_status status = host->read_file(host, path, &bytes, &size, error);
    if (status != TN_OK) {
        return status;
    }
    if (pixel_size == 1 || span_ends(span_of(path), ".png") ||
        (size >= 4 && memcmp(bytes, "\x89PNG", 4) == 0)) {
        status = png_decode(host, bytes, size, pixel_size, as_indices, read, error);
    } else if ((status = measure_raw(size, columns, read, error)) == TN_OK) {
        unpack_raw(bytes, read);
        return TN_OK;
    }
    host->release(host, bytes);
    if (status != TN_OK) {
        tn_error_locate(error, (tn_place){.file = path});
    }
    return status;
}

tn_status image_read_heights(const tn_host *host, const char *path, uint32_t columns, image *read,
                             tn_error *error)
{
    return read_image(host, path, sizeof(uint16_t), false, columns, read, error);
}

tn_status image_read_map(const tn_host *host, const char *path, bool as_indices, image *read,
                         tn_error *error)
{
    return read_image(host, path, 1, as_indices, 0, read, error);
}

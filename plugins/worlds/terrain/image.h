/* A grid of numbers from a PNG or a raw file. Its first row is the file's last, the southernmost.
 */
#ifndef TERRAIN_IMAGE_H
#define TERRAIN_IMAGE_H

#include <stdbool.h>
#include <tenon/host.h>

typedef struct image {
    void *pixels; /* for tn_host.release */
    uint32_t columns, rows;
    uint32_t most; /* that the format can hold */
} image;

/* A uint16_t a pixel, from the first channel. A raw file is square if `columns` is 0. */
tn_status image_read_heights(const tn_host *host, const char *path, uint32_t columns, image *read,
                             tn_error *error);

/* A byte a pixel, from a PNG's first channel, or with `as_indices` from its palette if it has one.
 */
tn_status image_read_map(const tn_host *host, const char *path, bool as_indices, image *read,
                         tn_error *error);

/* png.c: for both. `pixel_size` is 1 or 2. A failure leaves nothing to release. */
tn_status png_decode(const tn_host *host, const uint8_t *bytes, uint64_t size, uint32_t pixel_size,
                     bool as_indices, image *read, tn_error *error);

#endif

#include "image.h"

#include <errno.h>

#define refuse(...) tn_fail(error, TN_BAD_INPUT, __VA_ARGS__)

tn_status image_open(object_image *image, const char *path, tn_error *error)
{
    *image = (object_image){0};
    if (!file_map(&image->file, path)) {
        return refuse("cannot read it: %s", strerror(errno));
    }
    switch (image_read_headers(image)) {
    case IMAGE_IS_NO_OBJECT:
        return refuse("not a plugin: it is not a shared object");
    case IMAGE_IS_FOREIGN:
        return refuse("built for another kind of processor; rebuild it on this one");
    case IMAGE_IS_TRUNCATED:
        return refuse("the file is truncated; build or copy it again");
    default:
        return TN_OK;
    }
}

void image_close(object_image *image)
{
    file_unmap(&image->file);
}

/* Where an address is in the file, and how much of its segment is left. */
static const uint8_t *locate(const object_image *image, uint64_t address, uint64_t *left)
{
    image_segment segment;
    for (uint32_t i = 0; address && image_segment_at(image, i, &segment); i++) {
        if (address - segment.address < segment.size) {
            *left = segment.size - (address - segment.address);
            return image->file.bytes + segment.offset + (address - segment.address);
        }
    }
    return NULL;
}

bool image_read(const object_image *image, uint64_t address, void *to, uint64_t size)
{
    uint64_t left = 0;
    const uint8_t *from = locate(image, address, &left);
    return from && size <= left && memcpy(to, from, size);
}

const char *image_text(const object_image *image, uint64_t address)
{
    uint64_t left = 0;
    const uint8_t *from = locate(image, address, &left);
    return from && memchr(from, 0, left) ? (const char *)from : NULL;
}

uint64_t image_search(const object_image *image,
                      bool (*test)(const object_image *image, uint64_t address,
                                   const void *context),
                      const void *context)
{
    image_segment segment;
    for (uint32_t i = 0; image_segment_at(image, i, &segment); i++) {
        for (uint64_t at = -segment.address % sizeof(void *);
             segment.may_hold_pointers && at < segment.size; at += sizeof(void *)) {
            if (test(image, segment.address + at, context)) {
                return segment.address + at;
            }
        }
    }
    return 0;
}

bool image_has_word(const object_image *image, const char *word)
{
    const uint8_t *at = image->file.bytes, *end = at + image->file.size;
    while ((at = memmem(at + 1, (size_t)(end - at - 1), word, strlen(word) + 1)) && at[-1] >= ' ') {
    }
    return at != NULL;
}

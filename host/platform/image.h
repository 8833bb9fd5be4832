/* A shared object's data as the dynamic linker would lay it out, read without running any of it. */
#ifndef HOST_IMAGE_H
#define HOST_IMAGE_H

#include <tenon/error.h>

#include "disk.h"

typedef struct object_image {
    file_view file;
    /* Addresses, and how many. Only ELF needs them. */
    uint64_t relocations, symbols, relocation_count;
} object_image;

/* Refuses what the dynamic linker would crash on or call missing: a truncated file, and one for
 * another processor. The message does not name the file. Close it after a failure too. */
tn_status image_open(object_image *image, const char *path, tn_error *error);
void image_close(object_image *image);

/* These give false, 0 or NULL for an address that is not in the file. */
bool image_read(const object_image *image, uint64_t address, void *to, uint64_t size);
uint64_t image_pointer(const object_image *image, uint64_t address);
const char *image_text(const object_image *image, uint64_t address);

/* The first address in its data, aligned for a pointer, that passes the test; or 0. */
uint64_t image_search(const object_image *image,
                      bool (*test)(const object_image *image, uint64_t address,
                                   const void *context),
                      const void *context);

/* Whether a string of the file is that word. */
bool image_has_word(const object_image *image, const char *word);

/* The rest is what each file format supplies, together with image_pointer. */

typedef struct image_segment {
    uint64_t address;
    uint64_t offset, size; /* in the file; the size is 0 for what is not loaded */
    bool may_hold_pointers;
} image_segment;

static inline bool image_holds(const object_image *image, uint64_t offset, uint64_t size)
{
    return offset <= image->file.size && size <= image->file.size - offset;
}

typedef enum image_fault {
    IMAGE_IS_SOUND,
    IMAGE_IS_NO_OBJECT,
    IMAGE_IS_FOREIGN,
    IMAGE_IS_TRUNCATED,
} image_fault;

image_fault image_read_headers(object_image *image);

/* False past the last. */
bool image_segment_at(const object_image *image, uint32_t index, image_segment *segment);

#endif

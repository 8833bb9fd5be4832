/* A shared object's data as the dynamic linker would lay it out, read without running any of it. */
#ifndef HOST_ELF_IMAGE_H
#define HOST_ELF_IMAGE_H

#include <stdbool.h>
#include <tenon/error.h>

typedef struct elf_image {
    const uint8_t *bytes; /* of the file */
    uint64_t size;
    uint64_t relocations, relocation_count; /* the first is an address, like those below */
    uint64_t symbols;
} elf_image;

/* Refuses what the dynamic linker would crash on or call missing: a truncated file, and one for
 * another processor. The message does not name the file. Close it after a failure too. */
tn_status elf_open(elf_image *image, const char *path, tn_error *error);
void elf_close(elf_image *image);

/* These give false, 0 or NULL for an address that is not in the file. */
bool elf_read(const elf_image *image, uint64_t address, void *to, uint64_t size);
uint64_t elf_pointer(const elf_image *image, uint64_t address);
const char *elf_text(const elf_image *image, uint64_t address);

/* The first address in its writable data, aligned for a pointer, that passes the test; or 0. */
uint64_t elf_search(const elf_image *image,
                    bool (*test)(const elf_image *image, uint64_t address, const void *context),
                    const void *context);

#endif

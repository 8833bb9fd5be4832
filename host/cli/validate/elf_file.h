/* The symbols and sections of a shared object on disk. */
#ifndef VALIDATE_ELF_FILE_H
#define VALIDATE_ELF_FILE_H

#include <link.h>

#include "verdict.h"

typedef struct elf_file {
    const uint8_t *bytes;
    size_t size;
    const ElfW(Shdr) * sections;
    uint32_t section_count;
    const ElfW(Sym) * symbols; /* the dynamic ones */
    size_t symbol_count;
    const char *names;
} elf_file;

/* For a file that the dynamic linker has accepted. It stays mapped for the child's life. */
elf_file elf_map(const char *path);

/* The index-th symbol's name if the file exports it, and otherwise NULL. */
const char *elf_export(const elf_file *file, size_t index);

/* The first of the names, which end with NULL, that the file imports; or NULL. */
const char *elf_imports_any(const elf_file *file, const char *const *names);

/* The first section of a type, or NULL. */
const ElfW(Shdr) * elf_section(const elf_file *file, uint32_t type);

uint64_t elf_count_fused(const elf_file *file);

bool elf_mentions(const elf_file *file, const char *text);

#endif

#include "elf_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fused.h"

static const void *part_of(const elf_file *file, uint64_t offset, uint64_t size)
{
    require(offset <= file->size && size <= file->size - offset, "the file is damaged");
    return file->bytes + offset;
}

const ElfW(Shdr) * elf_section(const elf_file *file, uint32_t type)
{
    for (uint32_t i = 0; i < file->section_count; i++) {
        if (file->sections[i].sh_type == type) {
            return &file->sections[i];
        }
    }
    return NULL;
}

elf_file elf_map(const char *path)
{
    struct stat status;
    const int descriptor = open(path, O_RDONLY);
    require(descriptor >= 0 && fstat(descriptor, &status) == 0, "%s: %s", path, strerror(errno));
    elf_file file = {.size = (size_t)status.st_size};
    file.bytes = mmap(NULL, file.size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    require(file.bytes != MAP_FAILED, "%s: %s", path, strerror(errno));
    (void)close(descriptor);

    const ElfW(Ehdr) *header = part_of(&file, 0, sizeof *header);
    file.section_count = header->e_shnum;
    file.sections = part_of(&file, header->e_shoff, file.section_count * sizeof *file.sections);
    const ElfW(Shdr) *symbols = elf_section(&file, SHT_DYNSYM);
    skip_unless(symbols && symbols->sh_link < file.section_count,
                "its section headers have been stripped");
    const ElfW(Shdr) *names = &file.sections[symbols->sh_link];
    file.symbols = part_of(&file, symbols->sh_offset, symbols->sh_size);
    file.symbol_count = symbols->sh_size / sizeof *file.symbols;
    file.names = part_of(&file, names->sh_offset, names->sh_size);
    return file;
}

const char *elf_export(const elf_file *file, size_t index)
{
    const ElfW(Sym) *symbol = &file->symbols[index];
    /* An absolute symbol is the name of a version. The macro is the same for 32 bits. */
    const bool exported = symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_ABS &&
                          ELF64_ST_BIND(symbol->st_info) != STB_LOCAL;
    return exported ? file->names + symbol->st_name : NULL;
}

const char *elf_imports_any(const elf_file *file, const char *const *names)
{
    for (; *names; names++) {
        for (size_t i = 0; i < file->symbol_count; i++) {
            if (file->symbols[i].st_shndx == SHN_UNDEF &&
                strcmp(file->names + file->symbols[i].st_name, *names) == 0) {
                return *names;
            }
        }
    }
    return NULL;
}

uint64_t elf_count_fused(const elf_file *file)
{
    const ElfW(Ehdr) *header = part_of(file, 0, sizeof *header);
    uint64_t count = 0;
    for (uint32_t i = 0; i < file->section_count; i++) {
        const ElfW(Shdr) *section = &file->sections[i];
        if (section->sh_type == SHT_PROGBITS && (section->sh_flags & SHF_EXECINSTR)) {
            count +=
                count_fused(header->e_machine, part_of(file, section->sh_offset, section->sh_size),
                            section->sh_size);
        }
    }
    return count;
}

bool elf_mentions(const elf_file *file, const char *text)
{
    return memmem(file->bytes, file->size, text, strlen(text)) != NULL;
}

#include "elf_image.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define refuse(...) tn_fail(error, TN_BAD_INPUT, __VA_ARGS__)

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*): the linker's name for our own header. */
extern const Elf64_Ehdr __ehdr_start __attribute__((visibility("hidden")));

static bool holds(const elf_image *image, uint64_t offset, uint64_t size)
{
    return offset <= image->size && size <= image->size - offset;
}

/* False past the last. */
static bool read_segment(const elf_image *image, uint32_t index, Elf64_Phdr *segment)
{
    const Elf64_Ehdr *header = (const void *)image->bytes;
    return index < header->e_phnum &&
           memcpy(segment, image->bytes + header->e_phoff + index * sizeof *segment,
                  sizeof *segment);
}

/* Where an address is in the file, and how much of its segment is left. */
static const uint8_t *locate(const elf_image *image, uint64_t address, uint64_t *left)
{
    Elf64_Phdr segment;
    for (uint32_t i = 0; address && read_segment(image, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz) {
            *left = segment.p_filesz - (address - segment.p_vaddr);
            return image->bytes + segment.p_offset + (address - segment.p_vaddr);
        }
    }
    return NULL;
}

bool elf_read(const elf_image *image, uint64_t address, void *to, uint64_t size)
{
    uint64_t left = 0;
    const uint8_t *from = locate(image, address, &left);
    return from && size <= left && memcpy(to, from, size);
}

const char *elf_text(const elf_image *image, uint64_t address)
{
    uint64_t left = 0;
    const uint8_t *from = locate(image, address, &left);
    return from && memchr(from, 0, left) ? (const char *)from : NULL;
}

/* A pointer's value is in its relocation or, where those are packed, in its own place. */
uint64_t elf_pointer(const elf_image *image, uint64_t address)
{
    Elf64_Rela change;
    for (uint64_t i = 0;
         i < image->relocation_count &&
         elf_read(image, image->relocations + i * sizeof change, &change, sizeof change);
         i++) {
        if (change.r_offset == address) {
            Elf64_Sym symbol = {0};
            (void)elf_read(image, image->symbols + ELF64_R_SYM(change.r_info) * sizeof symbol,
                           &symbol, sizeof symbol);
            return symbol.st_value + (uint64_t)change.r_addend;
        }
    }
    uint64_t value = 0;
    (void)elf_read(image, address, &value, sizeof value);
    return value;
}

uint64_t elf_search(const elf_image *image,
                    bool (*test)(const elf_image *image, uint64_t address, const void *context),
                    const void *context)
{
    Elf64_Phdr segment;
    for (uint32_t i = 0; read_segment(image, i, &segment); i++) {
        const bool is_data = segment.p_type == PT_LOAD && (segment.p_flags & PF_W);
        for (uint64_t at = -segment.p_vaddr % sizeof(void *); is_data && at < segment.p_filesz;
             at += sizeof(void *)) {
            if (test(image, segment.p_vaddr + at, context)) {
                return segment.p_vaddr + at;
            }
        }
    }
    return 0;
}

static void find_relocations(elf_image *image)
{
    Elf64_Phdr segment;
    for (uint32_t i = 0; read_segment(image, i, &segment); i++) {
        Elf64_Dyn entry;
        for (uint64_t at = segment.p_vaddr;
             segment.p_type == PT_DYNAMIC && elf_read(image, at, &entry, sizeof entry) &&
             entry.d_tag != DT_NULL;
             at += sizeof entry) {
            const uint64_t value = entry.d_un.d_val;
            image->relocations = entry.d_tag == DT_RELA ? value : image->relocations;
            image->relocation_count =
                entry.d_tag == DT_RELASZ ? value / sizeof(Elf64_Rela) : image->relocation_count;
            image->symbols = entry.d_tag == DT_SYMTAB ? value : image->symbols;
        }
    }
}

static tn_status check_image(elf_image *image, tn_error *error)
{
    if (image->size < SELFMAG || memcmp(image->bytes, ELFMAG, SELFMAG) != 0) {
        return refuse("not a plugin: it is not a shared object");
    }
    const Elf64_Ehdr *header = (const void *)image->bytes;
    bool whole = holds(image, 0, sizeof *header);
    if (whole &&
        (header->e_machine != __ehdr_start.e_machine || header->e_ident[EI_CLASS] != ELFCLASS64)) {
        return refuse("built for another kind of processor; rebuild it on this one");
    }
    Elf64_Phdr segment;
    whole = whole &&
            holds(image, header->e_shoff, (uint64_t)header->e_shnum * header->e_shentsize) &&
            holds(image, header->e_phoff, header->e_phnum * sizeof segment);
    for (uint32_t i = 0; whole && read_segment(image, i, &segment); i++) {
        whole = holds(image, segment.p_offset, segment.p_filesz);
    }
    if (!whole) {
        return refuse("the file is truncated; build or copy it again");
    }
    find_relocations(image);
    return TN_OK;
}

tn_status elf_open(elf_image *image, const char *path, tn_error *error)
{
    *image = (elf_image){0};
    struct stat status;
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const void *bytes = file < 0 || fstat(file, &status) != 0 ? MAP_FAILED
                        : S_ISREG(status.st_mode) && status.st_size > 0
                            ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                            : NULL;
    const tn_status opened =
        bytes == MAP_FAILED ? refuse("cannot read it: %s", strerror(errno)) : TN_OK;
    if (file >= 0) {
        (void)close(file);
    }
    if (opened == TN_OK && bytes) {
        *image = (elf_image){.bytes = bytes, .size = (uint64_t)status.st_size};
    }
    return opened == TN_OK ? check_image(image, error) : opened;
}

void elf_close(elf_image *image)
{
    const union {
        const void *read;
        void *mapped;
    } file = {image->bytes};
    if (file.mapped) {
        (void)munmap(file.mapped, image->size);
    }
}

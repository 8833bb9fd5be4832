#include <link.h>

#include "../image.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*): the linker's name for our own header. */
extern const Elf64_Ehdr __ehdr_start __attribute__((visibility("hidden")));

/* False past the last. */
static bool read_segment(const object_image *image, uint32_t index, Elf64_Phdr *segment)
{
    const Elf64_Ehdr *header = (const void *)image->file.bytes;
    return index < header->e_phnum &&
           memcpy(segment, image->file.bytes + header->e_phoff + index * sizeof *segment,
                  sizeof *segment);
}

bool image_segment_at(const object_image *image, uint32_t index, image_segment *segment)
{
    Elf64_Phdr own;
    if (!read_segment(image, index, &own)) {
        return false;
    }
    /* What has to be relocated is writable while it loads. */
    *segment = (image_segment){own.p_vaddr, own.p_offset, own.p_type == PT_LOAD ? own.p_filesz : 0,
                               own.p_flags & PF_W};
    return true;
}

/* A pointer's value is in its relocation or, where those are packed, in its own place. */
uint64_t image_pointer(const object_image *image, uint64_t address)
{
    Elf64_Rela change;
    for (uint64_t i = 0;
         i < image->relocation_count &&
         image_read(image, image->relocations + i * sizeof change, &change, sizeof change);
         i++) {
        if (change.r_offset == address) {
            Elf64_Sym symbol = {0};
            (void)image_read(image, image->symbols + ELF64_R_SYM(change.r_info) * sizeof symbol,
                             &symbol, sizeof symbol);
            return symbol.st_value + (uint64_t)change.r_addend;
        }
    }
    uint64_t value = 0;
    (void)image_read(image, address, &value, sizeof value);
    return value;
}

static void find_relocations(object_image *image)
{
    Elf64_Phdr segment;
    for (uint32_t i = 0; read_segment(image, i, &segment); i++) {
        Elf64_Dyn entry;
        for (uint64_t at = segment.p_vaddr;
             segment.p_type == PT_DYNAMIC && image_read(image, at, &entry, sizeof entry) &&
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

image_fault image_read_headers(object_image *image)
{
    if (image->file.size < SELFMAG || memcmp(image->file.bytes, ELFMAG, SELFMAG) != 0) {
        return IMAGE_IS_NO_OBJECT;
    }
    const Elf64_Ehdr *header = (const void *)image->file.bytes;
    bool whole = image_holds(image, 0, sizeof *header);
    if (whole &&
        (header->e_machine != __ehdr_start.e_machine || header->e_ident[EI_CLASS] != ELFCLASS64)) {
        return IMAGE_IS_FOREIGN;
    }
    Elf64_Phdr segment;
    whole = whole &&
            image_holds(image, header->e_shoff, (uint64_t)header->e_shnum * header->e_shentsize) &&
            image_holds(image, header->e_phoff, header->e_phnum * sizeof segment);
    for (uint32_t i = 0; whole && read_segment(image, i, &segment); i++) {
        whole = image_holds(image, segment.p_offset, segment.p_filesz);
    }
    if (!whole) {
        return IMAGE_IS_TRUNCATED;
    }
    find_relocations(image);
    return IMAGE_IS_SOUND;
}

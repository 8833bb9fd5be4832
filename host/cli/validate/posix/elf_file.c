#include <errno.h>
#include <link.h>

#include "../binary_file.h"
#include "../fused.h"
#include "platform/disk.h"

struct binary_file {
    const char *path;
    file_view view;
    const ElfW(Shdr) * sections;
    uint32_t section_count;
    const ElfW(Sym) * symbols; /* the dynamic ones */
    size_t symbol_count;
    const char *names;
};

static const void *part_of(const binary_file *file, uint64_t offset, uint64_t size)
{
    require(offset <= file->view.size && size <= file->view.size - offset, "the file is damaged");
    return file->view.bytes + offset;
}

/* Of sections or symbols, which are aligned as addresses are. */
static const void *table_at(const binary_file *file, uint64_t offset, uint64_t size)
{
    require(offset % sizeof(ElfW(Addr)) == 0, "the file is damaged");
    return part_of(file, offset, size);
}

/* The first of a type, or NULL. */
static const ElfW(Shdr) * find_section(const binary_file *file, uint32_t type)
{
    for (uint32_t i = 0; i < file->section_count; i++) {
        if (file->sections[i].sh_type == type) {
            return &file->sections[i];
        }
    }
    return NULL;
}

const binary_file *binary_open(const char *path)
{
    binary_file *file = require_memory(1, sizeof *file);
    file->path = path;
    require(file_map(&file->view, path), "%s: %s", path, strerror(errno));
    const ElfW(Ehdr) *header = part_of(file, 0, sizeof *header);
    file->section_count = header->e_shnum;
    file->sections = table_at(file, header->e_shoff, file->section_count * sizeof *file->sections);
    const ElfW(Shdr) *symbols = find_section(file, SHT_DYNSYM);
    skip_unless(symbols && symbols->sh_link < file->section_count,
                "its section headers have been stripped");
    const ElfW(Shdr) *names = &file->sections[symbols->sh_link];
    file->symbols = table_at(file, symbols->sh_offset, symbols->sh_size);
    file->symbol_count = symbols->sh_size / sizeof *file->symbols;
    file->names = part_of(file, names->sh_offset, names->sh_size);
    require(names->sh_size > 0 && file->names[names->sh_size - 1] == '\0', "the file is damaged");
    for (size_t i = 0; i < file->symbol_count; i++) {
        require(file->symbols[i].st_name < names->sh_size, "the file is damaged");
    }
    return file;
}

void binary_require_one_export(const binary_file *file)
{
    /* Some linkers add the others to everything. */
    static const name_list allowed = {
        6, {TN_PLUGIN_ENTRY, "_init", "_fini", "_edata", "_end", "__bss_start"}};
    for (const ElfW(Sym) *symbol = file->symbols; symbol < file->symbols + file->symbol_count;
         symbol++) {
        /* An absolute symbol is the name of a version. The macro is the same for 32 bits. */
        const bool exported = symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_ABS &&
                              ELF64_ST_BIND(symbol->st_info) != STB_LOCAL;
        const char *name = file->names + symbol->st_name;
        require(!exported || is_listed(&allowed, name),
                "it also exports \"%.200s\"; link with a version script that hides all but %s",
                name, TN_PLUGIN_ENTRY);
    }
}

bool binary_calls(const binary_file *file, const char *name)
{
    for (size_t i = 0; i < file->symbol_count; i++) {
        if (file->symbols[i].st_shndx == SHN_UNDEF &&
            strcmp(file->names + file->symbols[i].st_name, name) == 0) {
            return true;
        }
    }
    return false;
}

bool binary_holds_runtime(const binary_file *file)
{
    (void)file;
    return false;
}

bool binary_has_constructor(const binary_file *file)
{
    /* The C runtime brings one of its own. */
    const ElfW(Shdr) *constructors = find_section(file, SHT_INIT_ARRAY);
    return constructors && constructors->sh_size > sizeof(void (*)(void));
}

bool binary_mentions(const binary_file *file, const char *text)
{
    return memmem(file->view.bytes, file->view.size, text, strlen(text)) != NULL;
}

uint64_t binary_count_fused(const binary_file *file)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < file->section_count; i++) {
        const ElfW(Shdr) *section = &file->sections[i];
        if (section->sh_type == SHT_PROGBITS && (section->sh_flags & SHF_EXECINSTR)) {
            count += count_fused(part_of(file, section->sh_offset, section->sh_size),
                                 section->sh_size, true);
        }
    }
    return count;
}

typedef struct writable_data {
    const char *path;
    trail *contents;
} writable_data;

/* It reads the sanitizer's gaps between the variables too. */
__attribute__((no_sanitize("address"))) static int read_writable(struct dl_phdr_info *object,
                                                                 size_t size, void *context)
{
    (void)size;
    writable_data *data = context;
    if (strcmp(object->dlpi_name, data->path) != 0) {
        return 0;
    }
    for (uint32_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        require(segment->p_type != PT_TLS, "it has thread-local variables");
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers. */
        const volatile uint8_t *bytes = (const uint8_t *)(object->dlpi_addr + segment->p_vaddr);
        const bool writable = segment->p_type == PT_LOAD && (segment->p_flags & PF_W);
        for (size_t at = 0; writable && at < segment->p_memsz; at++) {
            const uint8_t byte = bytes[at];
            trail_mix(data->contents, &byte, 1);
        }
    }
    return 1;
}

void binary_mix_globals(const binary_file *file, trail *contents)
{
    require(dl_iterate_phdr(read_writable, &(writable_data){file->path, contents}),
            "it is not among the loaded objects");
}

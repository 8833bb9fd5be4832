/* A DLL holds parts of its C runtime: MinGW's printf, strtod and maths, and the code that starts
 * it. Only the COFF symbols, which MinGW leaves in unless it is told to strip them, tell those from
 * the plugin's own. */
#include <stdlib.h>

#include "../binary_file.h"
#include "../fused.h"
#include "platform/windows/pe_image.h"

struct binary_file {
    const char *path;
    object_image image;
    IMAGE_OPTIONAL_HEADER64 header;
    const IMAGE_SYMBOL *symbols;
    uint32_t symbol_count;
};

const binary_file *binary_open(const char *path)
{
    binary_file *file = require_memory(1, sizeof *file);
    tn_error error;
    require(image_open(&file->image, path, &error) == TN_OK, "%s", error.message);
    const IMAGE_NT_HEADERS64 headers = pe_headers(&file->image);
    file->path = path;
    file->header = headers.OptionalHeader;
    file->symbol_count = headers.FileHeader.NumberOfSymbols;
    require(image_holds(&file->image, headers.FileHeader.PointerToSymbolTable,
                        file->symbol_count * sizeof(IMAGE_SYMBOL)),
            "the file is damaged");
    file->symbols =
        (const void *)(file->image.file.bytes + headers.FileHeader.PointerToSymbolTable);
    return file;
}

/* These two take an address relative to the DLL's. */
static void read_at(const binary_file *file, uint64_t address, void *to, size_t size)
{
    require(image_read(&file->image, file->header.ImageBase + address, to, size),
            "the file is damaged");
}

static const char *text_at(const binary_file *file, uint64_t address)
{
    const char *text = image_text(&file->image, file->header.ImageBase + address);
    require(text, "the file is damaged");
    return text;
}

/* A long name is in the table of strings after the symbols. */
static bool is_named(const binary_file *file, const IMAGE_SYMBOL *symbol, const char *name)
{
    const size_t size = strlen(name) + 1;
    if (symbol->N.Name.Short) {
        return size <= IMAGE_SIZEOF_SHORT_NAME + 1 &&
               strncmp((const char *)symbol->N.ShortName, name, IMAGE_SIZEOF_SHORT_NAME) == 0;
    }
    const uint8_t *start = file->image.file.bytes;
    const uint64_t offset =
        (uint64_t)((const uint8_t *)(file->symbols + file->symbol_count) - start) +
        symbol->N.Name.Long;
    return image_holds(&file->image, offset, size) && memcmp(start + offset, name, size) == 0;
}

/* NULL past the last. */
static const IMAGE_SYMBOL *next_symbol(const binary_file *file, const IMAGE_SYMBOL *last)
{
    const size_t index = last ? (size_t)(last - file->symbols) + 1 + last->NumberOfAuxSymbols : 0;
    return index < file->symbol_count ? &file->symbols[index] : NULL;
}

/* A global one, or NULL. */
static const IMAGE_SYMBOL *find_symbol(const binary_file *file, const char *name)
{
    const IMAGE_SYMBOL *symbol = NULL;
    while ((symbol = next_symbol(file, symbol)) &&
           !(symbol->StorageClass == IMAGE_SYM_CLASS_EXTERNAL && symbol->SectionNumber > 0 &&
             is_named(file, symbol, name))) {
    }
    return symbol;
}

void binary_require_one_export(const binary_file *file)
{
    IMAGE_EXPORT_DIRECTORY exports;
    read_at(file, file->header.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress, &exports,
            sizeof exports);
    for (uint32_t i = 0; i < exports.NumberOfNames; i++) {
        uint32_t address = 0;
        read_at(file, exports.AddressOfNames + i * sizeof address, &address, sizeof address);
        const char *name = text_at(file, address);
        require(strcmp(name, TN_PLUGIN_ENTRY) == 0,
                "it also exports \"%.200s\"; mark nothing but %s with TN_EXPORT or dllexport", name,
                TN_PLUGIN_ENTRY);
    }
}

static bool list_has(const binary_file *file, uint64_t address, const char *name)
{
    for (uint64_t entry = 0;; address += sizeof entry) {
        read_at(file, address, &entry, sizeof entry);
        if (!entry ||
            (!IMAGE_SNAP_BY_ORDINAL64(entry) &&
             strcmp(text_at(file, entry + offsetof(IMAGE_IMPORT_BY_NAME, Name)), name) == 0)) {
            return entry != 0;
        }
    }
}

bool binary_calls(const binary_file *file, const char *name)
{
    IMAGE_IMPORT_DESCRIPTOR library;
    for (uint64_t address = file->header.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
         address; address += sizeof library) {
        read_at(file, address, &library, sizeof library);
        if (!library.FirstThunk) {
            break;
        }
        if (list_has(file, library.FirstThunk, name)) {
            return true;
        }
    }
    skip_unless(file->symbol_count > 0 || !binary_holds_runtime(file), "it has been stripped");
    return find_symbol(file, name) != NULL;
}

bool binary_holds_runtime(const binary_file *file)
{
    return binary_mentions(file, "w64 runtime failure");
}

bool binary_has_constructor(const binary_file *file)
{
    const IMAGE_SYMBOL *list = find_symbol(file, "__CTOR_LIST__");
    IMAGE_SECTION_HEADER section;
    skip_unless(list && pe_section(&file->image, (uint32_t)list->SectionNumber - 1, &section),
                "it has no symbols of MinGW's to tell by");
    /* After -1 and the runtime's own comes the zero that ends the list. */
    uint64_t entries[3];
    read_at(file, (uint64_t)section.VirtualAddress + list->Value, entries, sizeof entries);
    return entries[1] && entries[2];
}

bool binary_mentions(const binary_file *file, const char *text)
{
    return memmem(file->image.file.bytes, file->image.file.size, text, strlen(text)) != NULL;
}

/* MinGW's own fmod and printf are written for the x87 unit, so its instructions prove nothing. */
uint64_t binary_count_fused(const binary_file *file)
{
    uint64_t count = 0;
    IMAGE_SECTION_HEADER section;
    for (uint32_t i = 0; pe_section(&file->image, i, &section); i++) {
        if (section.Characteristics & IMAGE_SCN_MEM_EXECUTE) {
            count += count_fused(file->image.file.bytes + section.PointerToRawData,
                                 section.SizeOfRawData, false);
        }
    }
    return count;
}

/* MinGW's printf and strtod keep a pool of big numbers, whose lock is freed through atexit. */
static bool is_the_runtimes(const binary_file *file, const IMAGE_SYMBOL *symbol)
{
    static const char *const names[] = {"freelist",     "private_mem",  "pmem_next",   "p5s",
                                        "dtoa_CS_init", "dtoa_CritSec", "atexit_table"};
    for (uint32_t i = 0; i < TN_COUNT(names); i++) {
        if (is_named(file, symbol, names[i])) {
            return true;
        }
    }
    return false;
}

/* A variable reaches to the next symbol of its section, which counts from 1. */
static void blank_runtime(const binary_file *file, int section, uint8_t *bytes, uint32_t size)
{
    for (const IMAGE_SYMBOL *own = NULL; (own = next_symbol(file, own));) {
        if (own->SectionNumber != section || own->Value >= size || !is_the_runtimes(file, own)) {
            continue;
        }
        DWORD end = size;
        for (const IMAGE_SYMBOL *other = NULL; (other = next_symbol(file, other));) {
            if (other->SectionNumber == section && other->Value > own->Value &&
                other->Value < end) {
                end = other->Value;
            }
        }
        memset(bytes + own->Value, 0, end - own->Value);
    }
}

void binary_mix_globals(const binary_file *file, trail *contents)
{
    skip_unless(file->symbol_count > 0 || !binary_holds_runtime(file), "it has been stripped");
    require(!find_symbol(file, "__emutls_get_address"), "it has thread-local variables");
    wchar_t *path = win32_wide_path(file->path);
    const uint8_t *loaded = path ? (const uint8_t *)GetModuleHandleW(path) : NULL;
    free(path);
    require(loaded, "it is not among the loaded objects");
    IMAGE_SECTION_HEADER section;
    for (uint32_t i = 0; pe_section(&file->image, i, &section); i++) {
        if (section.Characteristics & IMAGE_SCN_MEM_WRITE) {
            const uint32_t size = section.Misc.VirtualSize;
            uint8_t *copy = memcpy(require_memory(size, 1), loaded + section.VirtualAddress, size);
            blank_runtime(file, (int)i + 1, copy, size);
            trail_mix(contents, copy, size);
            free(copy);
        }
    }
}

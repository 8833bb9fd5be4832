#include "outline.h"

#include "platform/elf_image.h"

/* It is known by its size, its ABI and its name. */
static bool is_descriptor(const elf_image *image, uint64_t address, const void *name)
{
    tn_plugin start;
    if (!elf_read(image, address, &start, offsetof(tn_plugin, name)) ||
        !TN_HAS(tn_plugin, &start, table) || start.abi_major != TN_ABI_MAJOR) {
        return false;
    }
    const char *own = elf_text(image, elf_pointer(image, address + offsetof(tn_plugin, name)));
    return own && strcmp(own, name) == 0;
}

/* A descriptor or list that is filled in at run time, as C++ may do, shows only its words. */
static bool has_word(const elf_image *image, const char *word)
{
    const uint8_t *at = image->bytes, *end = at + image->size;
    while ((at = memmem(at + 1, (size_t)(end - at - 1), word, strlen(word) + 1)) && at[-1] >= ' ') {
    }
    return at != NULL;
}

/* Goes through the names that begin the items of one of the descriptor's lists. */
static bool lists(const plugin_file *file, size_t list, size_t stride, tn_nearest *wanted)
{
    elf_image image = {0};
    const bool is_open = !file->is_absent && elf_open(&image, file->path, NULL) == TN_OK;
    const uint64_t plugin = is_open ? elf_search(&image, is_descriptor, file->name) : 0;
    const bool is_counted = list == offsetof(tn_plugin, section_kinds);
    uint32_t left = UINT32_MAX;
    if (plugin && is_counted) {
        (void)elf_read(&image, plugin + offsetof(tn_plugin, section_kind_count), &left,
                       sizeof left);
    }
    const uint64_t first = plugin ? elf_pointer(&image, plugin + list) : 0;
    bool found = false;
    uint32_t seen = 0;
    for (const char *name = NULL;
         first && seen < left &&
         (name = elf_text(&image, elf_pointer(&image, first + seen * stride)));
         seen++) {
        tn_nearest_consider(wanted, name);
        found |= tn_same_name(name, wanted->typed);
    }
    if (is_open && !found && (is_counted && plugin ? seen < left : seen == 0)) {
        found = has_word(&image, TN_PLUGIN_ENTRY) && has_word(&image, wanted->typed);
    }
    elf_close(&image);
    return found;
}

bool outline_has_section(const plugin_file *file, tn_nearest *kind)
{
    return lists(file, offsetof(tn_plugin, section_kinds), sizeof(tn_section_kind), kind);
}

bool outline_offers(const plugin_file *file, const char *interface)
{
    tn_nearest wanted = tn_nearest_to(interface);
    return lists(file, offsetof(tn_plugin, offers), sizeof(const char *), &wanted);
}

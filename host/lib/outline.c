#include "outline.h"

#include "platform/image.h"

/* It is known by its size, its ABI and its name. */
static bool is_descriptor(const object_image *image, uint64_t address, const void *name)
{
    tn_plugin start;
    if (!image_read(image, address, &start, offsetof(tn_plugin, name)) ||
        !TN_HAS(tn_plugin, &start, table) || start.abi_major != TN_ABI_MAJOR) {
        return false;
    }
    const char *own = image_text(image, image_pointer(image, address + offsetof(tn_plugin, name)));
    return own && strcmp(own, name) == 0;
}

/* Goes through the names that begin the items of one of the descriptor's lists. */
static bool lists(const plugin_file *file, size_t list, size_t stride, tn_nearest *wanted)
{
    object_image image = {0};
    const bool is_open = !file->is_absent && image_open(&image, file->path, NULL) == TN_OK;
    const uint64_t plugin = is_open ? image_search(&image, is_descriptor, file->name) : 0;
    const bool is_counted = list == offsetof(tn_plugin, section_kinds);
    uint32_t left = UINT32_MAX;
    if (plugin && is_counted) {
        (void)image_read(&image, plugin + offsetof(tn_plugin, section_kind_count), &left,
                         sizeof left);
    }
    const uint64_t first = plugin ? image_pointer(&image, plugin + list) : 0;
    bool found = false;
    uint32_t seen = 0;
    for (const char *name = NULL;
         first && seen < left &&
         (name = image_text(&image, image_pointer(&image, first + seen * stride)));
         seen++) {
        tn_nearest_consider(wanted, name);
        found |= tn_same_name(name, wanted->typed);
    }
    /* A descriptor or list that is filled in at run time, as C++ may do, shows only its words. */
    if (is_open && !found && (is_counted && plugin ? seen < left : seen == 0)) {
        found = image_has_word(&image, TN_PLUGIN_ENTRY) && image_has_word(&image, wanted->typed);
    }
    image_close(&image);
    return found;
}

bool outline_has_section(const plugin_file *file, tn_nearest *kind)
{
    const tn_plugin *own = file->linked;
    bool found = false;
    for (uint32_t i = 0; own && i < own->section_kind_count; i++) {
        tn_nearest_consider(kind, own->section_kinds[i].name);
        found |= tn_same_name(own->section_kinds[i].name, kind->typed);
    }
    return own ? found
               : lists(file, offsetof(tn_plugin, section_kinds), sizeof(tn_section_kind), kind);
}

bool outline_offers(const plugin_file *file, const char *interface)
{
    tn_nearest wanted = tn_nearest_to(interface);
    const char *const *offer = file->linked ? file->linked->offers : NULL;
    while (offer && *offer && strcmp(*offer, interface) != 0) {
        offer++;
    }
    return offer ? *offer != NULL
                 : lists(file, offsetof(tn_plugin, offers), sizeof(const char *), &wanted);
}

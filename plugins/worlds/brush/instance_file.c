#include "instance_file.h"

#include <tenon/nearest.h>

/* The length of a path up to and with its last slash. */
static uint32_t folder_length(span path)
{
    while (path.length > 0 && path.start[path.length - 1] != '/') {
        path.length--;
    }
    return path.length;
}

/* Hammer counts paths from "maps"; its sources are as often kept in "mapsrc". */
static uint32_t root_length(const char *map_path)
{
    const uint32_t own = folder_length(span_of(map_path));
    for (uint32_t end = own; end > 0;) {
        const uint32_t start = folder_length((span){map_path, end - 1});
        const span folder = {map_path + start, end - start};
        if (span_is(folder, "maps/") || span_is(folder, "mapsrc/")) {
            return end;
        }
        end = start;
    }
    return own;
}

/* False if the name leads above the root, or the path grows too long. */
static bool compose(char *path, span folder, uint32_t root, const char *name, bool lowered)
{
    uint32_t length = folder.length;
    if (length + strlen(name) + sizeof ".vmf" > LONGEST_INSTANCE_PATH || name[0] == '/' ||
        name[0] == '\\' || strchr(name, ':')) {
        return false;
    }
    memcpy(path, folder.start, length);
    while (*name) {
        const span part = {name, (uint32_t)strcspn(name, "/\\")};
        name += part.length + (name[part.length] != 0);
        if (span_is(part, "..")) {
            if (length <= root) {
                return false;
            }
            length = folder_length((span){path, length - 1});
        } else if (part.length && !span_is(part, ".")) {
            for (uint32_t i = 0; i < part.length; i++) {
                path[length++] = (char)(lowered ? tn_lower(part.start[i]) : part.start[i]);
            }
            path[length] = '/';
            length += *name != 0;
        }
    }
    const char *ending = span_ends((span){path, length}, ".vmf") ? "" : ".vmf";
    memcpy(path + length, ending, strlen(ending) + 1);
    return length >= root;
}

/* Beside the file that names it, and then from the root; Source ignores letter case. */
tn_status instance_read_file(const tn_host *host, const char *map_path, const char *name,
                             instance *opened, tn_error *error)
{
    const uint32_t root = root_length(map_path);
    const char *holder = opened->outer ? opened->outer->path : map_path;
    const span folders[] = {{holder, folder_length(span_of(holder))},
                            {map_path, folder_length(span_of(map_path))},
                            {map_path, root}};
    tn_status status = tn_fail(error, TN_BAD_INPUT, "its path leads out of the map's folder");
    for (uint32_t i = 0; i < 2 * TN_COUNT(folders) && status != TN_OK && status != TN_NO_MEMORY;
         i++) {
        if (compose(opened->path, folders[i / 2], root, name, i % 2)) {
            status = text_read(host, opened->path, &opened->text, i == 0 ? error : NULL);
        }
    }
    return status;
}

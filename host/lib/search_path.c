#include "search_path.h"

#include <stdlib.h>

#include "outline.h"
#include "platform/file.h"
#include "platform/shared_object.h"

typedef struct folder_scan {
    search_path *search;
    const char *folder;
} folder_scan;

static int by_name(const void *a, const void *b)
{
    return strcmp(((const plugin_file *)a)->name, ((const plugin_file *)b)->name);
}

/* These return false when memory runs out. */
static bool add_file(void *context, const char *file_name)
{
    const folder_scan *scan = context;
    search_path *search = scan->search;
    const char *dot = strchr(file_name, '.');
    const bool is_absent = dot && strcmp(dot, ".absent") == 0;
    if (!dot || dot == file_name || (!is_absent && strcmp(dot, SHARED_OBJECT_SUFFIX) != 0)) {
        return true;
    }
    const plugin_file file = {arena_text(search->arena, file_name, (size_t)(dot - file_name)),
                              arena_format(search->arena, "%s/%s", scan->folder, file_name),
                              is_absent};
    if (!file.name || !file.path) {
        return false;
    }
    for (uint32_t i = 0; i < search->count; i++) {
        if (by_name(&search->files[i], &file) == 0) {
            search->files[i] = search->files[i].is_absent ? file : search->files[i];
            return true;
        }
    }
    search->files = arena_extend(search->arena, search->files, search->count, sizeof file);
    if (search->files) {
        search->files[search->count++] = file;
    }
    return search->files != NULL;
}

static bool add_folder(search_path *search, const char *folder)
{
    if (!folder || !*folder) {
        return folder != NULL;
    }
    search->folders = arena_format(search->arena, "%s%s%s", search->folders,
                                   *search->folders ? ", " : "", folder);
    return search->folders && folder_visit(folder, add_file, &(folder_scan){search, folder});
}

static bool add_folders(search_path *search, const char *list)
{
    char *rest = arena_format(search->arena, "%s", list ? list : "");
    bool enough_memory = rest != NULL;
    while (enough_memory && rest) {
        enough_memory = add_folder(search, strsep(&rest, ":"));
    }
    return enough_memory;
}

tn_status search_path_scan(search_path *search, memory_arena *arena, tn_error *error)
{
    *search = (search_path){.arena = arena, .folders = ""};
    if (!add_folders(search, arena->options->plugin_path) ||
        !add_folders(search, secure_getenv("TENON_PLUGIN_PATH")) ||
        !add_folder(search, shared_object_neighbour(arena, "tenon"))) {
        return tn_fail_memory(error);
    }
    if (search->count) {
        qsort(search->files, search->count, sizeof(plugin_file), by_name);
    }
    return TN_OK;
}

const plugin_file *search_path_find(const search_path *search, const char *name)
{
    const plugin_file *found = NULL;
    for (uint32_t i = 0; i < search->count; i++) {
        const plugin_file *file = &search->files[i];
        if (found ? strcmp(file->name, name) == 0 : tn_same_name(file->name, name)) {
            found = file;
        }
    }
    return found;
}

static tn_status refuse_absent(const search_path *search, const plugin_file *file, tn_error *error)
{
    uint8_t *note = NULL;
    uint64_t size = 0;
    TRY(file_read(search->arena->options, file->path, 1, &note, &size, error));
    tn_error_write(error, "no plugin \"%.80s\" in %.600s: %.*s", file->name, search->folders,
                   (int)strcspn((const char *)note, "\n"), note);
    memory_release(search->arena->options, note);
    return TN_BAD_INPUT;
}

tn_status search_path_require(const search_path *search, const char *name, const char *interface,
                              const plugin_file **file, tn_error *error)
{
    *file = search_path_find(search, name);
    if (*file) {
        return (*file)->is_absent ? refuse_absent(search, *file, error) : TN_OK;
    }
    if (strpbrk(name, "/\\.")) {
        return tn_fail(
            error, TN_BAD_INPUT,
            "\"%.200s\" is not a bare plugin name; leave out the folder and \".so\", and "
            "give the folder in --plugin-path or TENON_PLUGIN_PATH",
            name);
    }
    tn_nearest nearest = tn_nearest_to(name);
    for (uint32_t i = 0; i < search->count; i++) {
        if (!interface || outline_offers(&search->files[i], interface)) {
            tn_nearest_consider(&nearest, search->files[i].name);
        }
    }
    return tn_fail(error, TN_BAD_INPUT, "no plugin \"%.80s\": there is no %.80s.so in %.600s%s",
                   name, name, search->folders, nearest.hint);
}

#include "search_path.h"

#include <stdlib.h>

#include "outline.h"
#include "platform/disk.h"
#include "platform/file.h"
#include "platform/path.h"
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
static bool add_plugin(search_path *search, plugin_file file)
{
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

static bool add_file(void *context, const char *name)
{
    const folder_scan *scan = context;
    memory_arena *arena = scan->search->arena;
    const char *dot = strchr(name, '.');
    const bool is_absent = dot && strcmp(dot, ".absent") == 0;
    if (!dot || dot == name || (!is_absent && strcmp(dot, SHARED_OBJECT_SUFFIX) != 0)) {
        return true;
    }
    return add_plugin(scan->search, (plugin_file){arena_text(arena, name, (size_t)(dot - name)),
                                                  arena_format(arena, "%s/%s", scan->folder, name),
                                                  is_absent, NULL});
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
        enough_memory = add_folder(search, strsep(&rest, PATH_LIST_SEPARATOR));
    }
    return enough_memory;
}

tn_status search_path_scan(search_path *search, memory_arena *arena, tn_error *error)
{
    *search = (search_path){.arena = arena, .folders = ""};
    const tn_plugin *const *linked = arena->options->plugins;
    const char *variable = shared_object_variable(arena, "TENON_PLUGIN_PATH");
    bool enough_memory = variable != NULL;
    for (uint32_t i = 0; enough_memory && linked && linked[i]; i++) {
        const char *place = arena_format(arena, "tn_sim_options.plugins[%u]", i);
        const char *name = linked[i]->name ? linked[i]->name : "";
        enough_memory = add_plugin(search, (plugin_file){name, place, false, linked[i]});
    }
    const char *const *left_out = shared_objects_left_out();
    for (uint32_t i = 0; enough_memory && left_out && left_out[i]; i++) {
        enough_memory = add_plugin(search, (plugin_file){left_out[i], "", true, NULL});
    }
    if (!enough_memory ||
        (!left_out &&
         !(add_folders(search, arena->options->plugin_path) && add_folders(search, variable) &&
           add_folder(search, shared_object_neighbour(arena, INSTALLED_PLUGINS))))) {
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
    if (*file && *(*file)->path) {
        return (*file)->is_absent ? refuse_absent(search, *file, error) : TN_OK;
    }
    if (strpbrk(name, "/\\.")) {
        return tn_fail(error, TN_BAD_INPUT,
                       "\"%.200s\" is not a bare plugin name; leave out the folder and \"%s\", and "
                       "give the folder in --plugin-path or TENON_PLUGIN_PATH",
                       name, SHARED_OBJECT_SUFFIX);
    }
    tn_nearest nearest = tn_nearest_to(name);
    for (uint32_t i = 0; i < search->count; i++) {
        const plugin_file *other = &search->files[i];
        if (*other->path && (!interface || outline_offers(other, interface))) {
            tn_nearest_consider(&nearest, other->name);
        }
    }
    if (shared_objects_left_out()) {
        return tn_fail(error, TN_BAD_INPUT, "no plugin \"%.80s\" in tn_sim_options.plugins%s", name,
                       nearest.hint);
    }
    return tn_fail(error, TN_BAD_INPUT, "no plugin \"%.80s\": there is no %.80s%s in %.600s%s",
                   name, name, SHARED_OBJECT_SUFFIX, search->folders, nearest.hint);
}

#include "levels.h"

#include <errno.h>
#include <stdlib.h>

#include "home.h"
#include "platform/checksum.h"
#include "platform/disk.h"
#include "platform/path.h"

#define FILE_IS_MISSING TN_UNSUPPORTED /* as a status within this file */

char *path_in(const char *folder, const char *path)
{
    char *whole = NULL;
    return asprintf(&whole, "%s%s", path_is_absolute(path) ? "" : folder, path) < 0 ? NULL : whole;
}

static tn_status check_file(const char *path, uint64_t size, uint64_t hash, tn_error *error)
{
    const file_facts facts = file_examine(path);
    const bool exists = facts.kind != FILE_IS_ABSENT;
    const bool may_match = facts.kind == FILE_IS_REGULAR && facts.size == size;
    FILE *file = may_match ? file_open(path, "r") : NULL;
    if (!exists || (may_match && !file)) {
        return tn_fail(error, FILE_IS_MISSING,
                       "it was recorded with %.700s, which cannot be read: %s; name the folder "
                       "that the ini's paths start from",
                       path, strerror(errno));
    }
    uint64_t sum = CHECKSUM_START;
    if (file) {
        uint8_t block[16384];
        for (size_t count = 0; (count = fread(block, 1, sizeof block, file)) > 0;) {
            sum = checksum_add(sum, block, count);
        }
        (void)fclose(file);
    }
    return may_match && sum == hash
               ? TN_OK
               : tn_fail(error, TN_BAD_INPUT, "%.900s has changed since it was recorded", path);
}

static tn_status check_files(const survey *found, const char *folder, tn_error *error)
{
    tape entries = found->entries;
    tn_status status = TN_OK;
    while (entries.left > 0 && status == TN_OK) {
        entry item;
        tape_entry(&entries, &found->known, &item);
        if (entries.failed) {
            status = tn_fail_memory(error); /* They have all been read once already. */
        } else if (item.kind == ENTRY_FILE) {
            char *named = reveal_user_in_text(item.texts[0], found->home);
            char *path = named ? path_in(folder, named) : NULL;
            free(named);
            status = path ? check_file(path, item.numbers[0], item.numbers[1], error)
                          : tn_fail_memory(error);
            free(path);
        }
    }
    tape_drop_scraps(&entries);
    return status;
}

/* The folder is the part of `path` before its last slash, or all of it. */
static tn_status try_folder(const survey *found, const char *path, bool is_folder, char **folder,
                            tn_error *error)
{
    const int length = (int)(is_folder ? strlen(path) : path_folder_length(path));
    const bool needs_slash = (size_t)length > path_folder_length(path);
    if (asprintf(folder, "%.*s%s", length, path, needs_slash ? "/" : "") < 0) {
        *folder = NULL;
        return tn_fail_memory(error);
    }
    const tn_status status = check_files(found, *folder, error);
    if (status != TN_OK) {
        free(*folder);
        *folder = NULL;
    }
    return status;
}

typedef struct home_search {
    survey *found;
    const char *chosen;
    char **folder;
    tn_status status;
    tn_error *error;
} home_search;

/* The first failure stands, unless a later one found the files. Returns whether to go on. */
static bool try_home(void *context, const char *home)
{
    home_search *search = context;
    survey *found = search->found;
    const bool is_first = !found->home;
    free(found->home);
    found->home = strdup(home);
    char *ini = found->home ? reveal_user_in_text(found->ini_path, home) : NULL;
    tn_error cause;
    const tn_status status = ini ? try_folder(found, search->chosen ? search->chosen : ini,
                                              search->chosen, search->folder, &cause)
                                 : tn_fail_memory(&cause);
    free(ini);
    if (status == TN_OK || status == TN_NO_MEMORY || is_first ||
        (status != FILE_IS_MISSING && search->status == FILE_IS_MISSING)) {
        search->status =
            status == TN_OK ? TN_OK : tn_fail(search->error, status, "%s", cause.message);
    }
    return status != TN_OK && status != TN_NO_MEMORY;
}

/* The first path that has a hidden name, for free(); or NULL. */
static char *first_hidden_path(const survey *found, const char *chosen)
{
    char *path = found->ini_path[0] == HIDDEN_PATH && !chosen ? strdup(found->ini_path + 1) : NULL;
    char *start = NULL;
    if (asprintf(&start, "%.*s/",
                 (int)(chosen ? strlen(chosen) : path_folder_length(found->ini_path)),
                 chosen ? chosen : found->ini_path) < 0) {
        return path;
    }
    tape entries = found->entries;
    while (entries.left > 0 && !entries.failed && !path) {
        entry item;
        tape_entry(&entries, &found->known, &item);
        if (!entries.failed && item.kind == ENTRY_FILE && item.texts[0][0] == HIDDEN_PATH) {
            path = path_in(start, item.texts[0] + 1);
        }
    }
    tape_drop_scraps(&entries);
    free(start);
    return path;
}

static bool try_folders_above(home_search *search, const char *path)
{
    char *folder = path_absolute(path);
    bool goes_on = true;
    for (size_t at = folder ? strlen(folder) : 0; goes_on && at-- > 1;) {
        if (folder[at] == '/') {
            folder[at] = '\0';
            goes_on = try_home(search, folder);
        }
    }
    free(folder);
    return goes_on;
}

/* The name that was left out is this user's, or any that there is in its place. On another machine,
 * the path up to it is this user's home, or a folder above the recording or above here. */
static tn_status try_homes(survey *found, const char *chosen, const char *recording, char **folder,
                           tn_error *error)
{
    home_search search = {.found = found, .chosen = chosen, .error = error};
    search.folder = folder;
    char *hidden = try_home(&search, users_name()) ? first_hidden_path(found, chosen) : NULL;
    char *name = hidden ? strchr(hidden, HIDDEN_NAME) : NULL;
    if (name) {
        *name = '\0';
        (void)(folder_visit(hidden, try_home, &search) && try_home(&search, users_home()) &&
               try_folders_above(&search, recording) && try_folders_above(&search, "here"));
    }
    free(hidden);
    return search.status;
}

tn_status find_levels(survey *found, const char *chosen, const char *recording, char **folder,
                      tn_error *error)
{
    tn_status status = try_homes(found, chosen, recording, folder, error);
    if (status != TN_OK && !chosen) {
        tn_error cause;
        const tn_status beside = try_folder(found, recording, false, folder, &cause);
        if (beside == TN_OK) {
            return TN_OK;
        }
        if (status == FILE_IS_MISSING && beside != FILE_IS_MISSING) {
            status = tn_fail(error, beside, "%s", cause.message);
        }
    }
    return status == FILE_IS_MISSING ? TN_BAD_INPUT : status;
}

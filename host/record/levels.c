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
            char *named = replace_folder(item.texts[0], HOME_MARK, found->home);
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

static tn_status try_home(survey *found, const char *home, size_t length, const char *chosen,
                          char **folder, tn_error *error)
{
    free(found->home);
    found->home = strndup(home, length);
    char *ini = found->home ? replace_folder(found->ini_path, HOME_MARK, found->home) : NULL;
    const tn_status status =
        ini ? try_folder(found, chosen ? chosen : ini, chosen != NULL, folder, error)
            : tn_fail_memory(error);
    free(ini);
    return status;
}

/* The home that was left out is the user's, or else a folder above the recording or above here. */
static tn_status try_homes(survey *found, const char *chosen, const char *recording, char **folder,
                           tn_error *error)
{
    const char *own = users_home();
    tn_status status = try_home(found, own, strlen(own), chosen, folder, error);
    const bool is_hidden = strncmp(found->ini_path, HOME_MARK, strlen(HOME_MARK)) == 0;
    for (uint32_t i = 0; i < 2 && is_hidden && status == FILE_IS_MISSING; i++) {
        char *start = path_absolute(i == 0 ? recording : "here");
        for (size_t at = start ? strlen(start) : 0; at-- > 1 && status == FILE_IS_MISSING;) {
            tn_error cause;
            const tn_status tried =
                start[at] == '/' ? try_home(found, start, at, chosen, folder, &cause) : status;
            status = tried == TN_OK || tried == status ? tried
                                                       : tn_fail(error, tried, "%s", cause.message);
        }
        free(start);
    }
    return status == FILE_IS_MISSING ? try_home(found, own, strlen(own), chosen, folder, error)
                                     : status;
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

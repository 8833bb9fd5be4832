#include "../draft.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <tenon/base.h>
#include <unistd.h>

#include "../disk.h"
#include "../path.h"

/* The temporary files that a signal must not leave behind. */
static const char *_Atomic unfinished[8];

static void remove_unfinished(int number)
{
    for (uint32_t i = 0; i < TN_COUNT(unfinished); i++) {
        const char *path = unfinished[i];
        if (path) {
            (void)unlink(path);
        }
    }
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void replace_unfinished(const char *old, const char *new)
{
    for (uint32_t i = 0; i < TN_COUNT(unfinished); i++) {
        if (unfinished[i] == old) {
            unfinished[i] = new;
            return;
        }
    }
}

static void watch_signals(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (uint32_t i = 0; i < TN_COUNT(endings); i++) {
        if (signal(endings[i], remove_unfinished) == SIG_IGN) {
            (void)signal(endings[i], SIG_IGN);
        }
    }
    (void)signal(SIGXFSZ, SIG_IGN); /* A limit on file size then fails the write instead. */
}

static mode_t mode_of_new_files(void)
{
    const mode_t mask = umask(0);
    (void)umask(mask);
    return 0666 & ~mask;
}

#define DRAFT_SUFFIX ".draft-" /* and the number of the process */

/* A file without a name leaves nothing behind, even after SIGKILL. It gets one at the commit, by
 * way of /proc. */
static int open_nameless(const char *folder)
{
    return access("/proc/self/fd", X_OK) == 0 ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600)
                                              : -1;
}

static bool choose_name(file_draft *draft)
{
    char *name = NULL;
    if (asprintf(&name, "%s" DRAFT_SUFFIX "%ld", draft->target, (long)getpid()) < 0 || !name) {
        return false;
    }
    draft->temporary = name;
    replace_unfinished(NULL, draft->temporary);
    (void)unlink(draft->temporary); /* an earlier process had this number */
    return true;
}

static void forget_temporary(file_draft *draft)
{
    replace_unfinished(draft->temporary, NULL);
    free(draft->temporary);
    draft->temporary = NULL;
}

static int open_named(file_draft *draft)
{
    return choose_name(draft) ? open(draft->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600)
                              : -1;
}

/* For a file system that has no nameless files. One that has lost its name cannot get another, so
 * it is copied at the end. */
static int open_unlinked(file_draft *draft)
{
    const int descriptor = open_named(draft);
    if (descriptor >= 0) {
        (void)unlink(draft->temporary);
    }
    forget_temporary(draft);
    draft->needs_copy = true;
    return descriptor;
}

static bool copy_to_named(file_draft *draft)
{
    struct stat own;
    const int from = fileno(draft->stream);
    const int to = fflush(draft->stream) == 0 && !ferror(draft->stream) && fstat(from, &own) == 0
                       ? open_named(draft)
                       : -1;
    if (to < 0) {
        return false;
    }
    (void)fchmod(to, own.st_mode & 0777);
    off_t copied = 0;
    while (copied < own.st_size &&
           sendfile(to, from, &copied, (size_t)(own.st_size - copied)) > 0) {
    }
    const bool is_whole = copied == own.st_size && fsync(to) == 0;
    const int cause = errno;
    (void)close(to);
    errno = cause;
    return is_whole;
}

/* A kill in the instant before a rename does leave a draft, which the next one clears away. */
static bool remove_if_abandoned(void *context, const char *name)
{
    const char *target = context, *own = target + path_folder_length(target);
    const size_t length = strlen(own) + strlen(DRAFT_SUFFIX);
    if (strncmp(name, own, strlen(own)) != 0 ||
        strncmp(name + strlen(own), DRAFT_SUFFIX, strlen(DRAFT_SUFFIX)) != 0) {
        return true;
    }
    char *end = NULL, *path = NULL;
    const long process = strtol(name + length, &end, 10);
    if (!*end && process > 0 && process <= INT32_MAX && kill((pid_t)process, 0) != 0 &&
        errno == ESRCH && asprintf(&path, "%s%s", target, name + strlen(own)) >= 0) {
        (void)unlink(path);
        free(path);
    }
    return true;
}

bool draft_open(file_draft *draft, const char *path)
{
    *draft = (file_draft){0};
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if ((exists && access(path, W_OK) != 0) || !(draft->target = path_resolve(path))) {
        return false;
    }
    watch_signals();
    char *folder = strndup(draft->target, path_folder_length(draft->target));
    if (!folder) {
        return false;
    }
    (void)folder_visit(folder, remove_if_abandoned, draft->target);
    int descriptor = open_nameless(folder);
    free(folder);
    if (descriptor < 0 && (descriptor = open_unlinked(draft)) < 0) {
        return false;
    }
    (void)fchmod(descriptor, exists ? old.st_mode & 0777 : mode_of_new_files());
    draft->stream = fdopen(descriptor, "wb");
    return draft->stream != NULL;
}

bool draft_finish(file_draft *draft)
{
    return draft->needs_copy ? copy_to_named(draft) : file_sync(draft->stream);
}

static bool link_as(const file_draft *draft, const char *path)
{
    char own[64];
    (void)snprintf(own, sizeof own, "/proc/self/fd/%d", fileno(draft->stream));
    return linkat(AT_FDCWD, own, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* A link cannot replace a file, so then it takes a free name first. */
bool draft_commit(file_draft *draft)
{
    if (!draft->temporary && link_as(draft, draft->target)) {
        return true;
    }
    if (!draft->temporary && !(choose_name(draft) && link_as(draft, draft->temporary))) {
        return false;
    }
    if (!file_rename(draft->temporary, draft->target)) {
        return false;
    }
    forget_temporary(draft);
    return true;
}

void draft_close(file_draft *draft)
{
    if (draft->stream) {
        (void)fclose(draft->stream);
    }
    if (draft->temporary) {
        (void)unlink(draft->temporary);
    }
    forget_temporary(draft);
    free(draft->target);
    *draft = (file_draft){0};
}

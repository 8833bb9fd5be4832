#include "../draft.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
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

/* A file without a name leaves nothing behind, even after SIGKILL. It gets one at the commit, by
 * way of /proc. */
static int open_nameless(file_draft *draft)
{
    char *folder = strndup(draft->target, path_folder_length(draft->target));
    const int descriptor = folder && access("/proc/self/fd", X_OK) == 0
                               ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600)
                               : -1;
    free(folder);
    return descriptor;
}

/* A link cannot replace a file, so it takes a free name first. */
static bool give_name(file_draft *draft)
{
    char own[64];
    (void)snprintf(own, sizeof own, "/proc/self/fd/%d", fileno(draft->stream));
    for (unsigned attempt = 0;; attempt++) {
        char *name = NULL;
        if (asprintf(&name, "%s.%u", draft->target, (unsigned)getpid() + attempt) < 0) {
            return false;
        }
        if (linkat(AT_FDCWD, own, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0) {
            draft->temporary = name;
            replace_unfinished(NULL, name);
            return true;
        }
        free(name);
        if (errno != EEXIST) {
            return false;
        }
    }
}

/* For a file system that has no nameless files. */
static int open_named(file_draft *draft)
{
    char *name = NULL;
    if (asprintf(&name, "%s.XXXXXX", draft->target) < 0) {
        return -1;
    }
    const int descriptor = mkstemp(name);
    if (descriptor < 0) {
        free(name);
        return -1;
    }
    draft->temporary = name;
    replace_unfinished(NULL, name);
    return descriptor;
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
    int descriptor = open_nameless(draft);
    if (descriptor < 0 && (descriptor = open_named(draft)) < 0) {
        return false;
    }
    (void)fchmod(descriptor, exists ? old.st_mode & 0777 : mode_of_new_files());
    draft->stream = fdopen(descriptor, "wb");
    return draft->stream != NULL;
}

bool draft_finish(file_draft *draft)
{
    return file_sync(draft->stream) && (draft->temporary || give_name(draft));
}

static void forget_temporary(file_draft *draft)
{
    replace_unfinished(draft->temporary, NULL);
    free(draft->temporary);
    draft->temporary = NULL;
}

bool draft_commit(file_draft *draft)
{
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

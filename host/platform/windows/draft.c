#include "../draft.h"

#include <errno.h>
#include <stdlib.h>

#include "../disk.h"
#include "../path.h"
#include "win32.h"

/* A file that is marked so is deleted with its last handle, even when the process is killed. */
static bool mark_for_deletion(FILE *stream, bool is_marked)
{
    FILE_DISPOSITION_INFO mark = {is_marked};
    return win32_check(
        SetFileInformationByHandle(win32_handle(stream), FileDispositionInfo, &mark, sizeof mark));
}

static bool may_replace(const char *path)
{
    HANDLE old = win32_open(path, GENERIC_WRITE, OPEN_EXISTING, 0);
    return old ? CloseHandle(old) : errno == ENOENT;
}

bool draft_open(file_draft *draft, const char *path)
{
    *draft = (file_draft){0};
    if (!may_replace(path) || !(draft->target = path_resolve(path))) {
        return false;
    }
    for (DWORD attempt = 0; !draft->stream; attempt++) {
        char *name = NULL;
        if (asprintf(&name, "%s.%lu", draft->target, GetCurrentProcessId() + attempt) < 0) {
            return false;
        }
        draft->stream = win32_stream(win32_open(name, GENERIC_WRITE | DELETE, CREATE_NEW, 0), "wb");
        if (draft->stream) {
            draft->temporary = name;
            continue;
        }
        free(name);
        if (errno != EEXIST) {
            return false;
        }
    }
    return mark_for_deletion(draft->stream, true);
}

bool draft_finish(file_draft *draft)
{
    return file_sync(draft->stream);
}

bool draft_commit(file_draft *draft)
{
    const bool is_kept = mark_for_deletion(draft->stream, false);
    const bool is_closed = fclose(draft->stream) == 0;
    draft->stream = NULL;
    if (!is_kept || !is_closed || !file_rename(draft->temporary, draft->target)) {
        return false;
    }
    free(draft->temporary);
    draft->temporary = NULL;
    return true;
}

void draft_close(file_draft *draft)
{
    if (draft->stream) {
        (void)fclose(draft->stream);
    }
    if (draft->temporary) {
        (void)file_remove(draft->temporary);
    }
    free(draft->temporary);
    free(draft->target);
    *draft = (file_draft){0};
}

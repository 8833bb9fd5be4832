/* Drafts on a file system that has no nameless files. */
#include <fcntl.h>
#include <sys/wait.h>

#include "support/files.h"
#include "support/process.h"

/* This is all that a kernel without them sees of the flag, and it refuses that. */
#undef O_TMPFILE
#define O_TMPFILE O_DIRECTORY
#include "platform/posix/draft.c" /* NOLINT(bugprone-suspicious-include) */

/* A child writes "new" over "old", and is killed before or after it has finished the draft. */
static void kill_while_saving(const char *path, bool finishes)
{
    const pid_t child = fork();
    if (child == 0) {
        file_draft draft;
        if (draft_open(&draft, path) && fputs("new", draft.stream) >= 0 &&
            fflush(draft.stream) == 0 && (!finishes || draft_finish(&draft))) {
            (void)raise(SIGKILL);
        }
        _exit(1);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
    assert_string_equal(file_contents(path, NULL), "old");
}

static void a_kill_during_the_run_leaves_nothing(void **state)
{
    kill_while_saving(scratch_text("early/save", "old"), false);
    assert_string_equal(run_shell("ls -A early").output, "save\n");
}

static void the_next_save_clears_what_a_kill_at_the_very_end_has_left(void **state)
{
    const char *path = scratch_text("late/save", "old");
    kill_while_saving(path, true);
    assert_contains(run_shell("ls -A late").output, "save.draft-");
    scratch_text("late/save.draft-mine", "kept");

    file_draft draft;
    assert_true(draft_open(&draft, path) && fputs("newer", draft.stream) >= 0 &&
                draft_finish(&draft) && draft_commit(&draft));
    draft_close(&draft);
    assert_string_equal(file_contents(path, NULL), "newer");
    assert_string_equal(run_shell("ls -A late").output, "save\nsave.draft-mine\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kill_during_the_run_leaves_nothing),
        cmocka_unit_test(the_next_save_clears_what_a_kill_at_the_very_end_has_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

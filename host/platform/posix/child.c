#include "../child.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

void child_resume(void)
{
    /* A forked child goes straight to its work. */
}

void *shared_allocate(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

uint8_t *allocate_before_fence(size_t size)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t usable = (size / page + 1) * page;
    uint8_t *memory = shared_allocate(usable + page);
    return memory && mprotect(memory + usable, page, PROT_NONE) == 0 ? memory + usable : NULL;
}

static _Noreturn void be_child(void (*work)(void *), void *context, uint32_t seconds, int printed)
{
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    (void)dup2(printed, STDOUT_FILENO);
    (void)dup2(printed, STDERR_FILENO);
    (void)alarm(2 * seconds); /* in case the parent is gone by then */
    work(context);
    (void)fflush(stdout);
    _exit(0);
}

/* `endings` is blocked, so none can be missed. */
static void wait_for(pid_t child, const sigset_t *endings, uint32_t seconds, child_ending *ending)
{
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (sigtimedwait(endings, NULL, &(struct timespec){.tv_sec = seconds}) < 0 &&
            errno == EAGAIN) {
            (void)kill(child, SIGKILL);
            (void)waitpid(child, &status, 0);
            ending->is_late = true;
            return;
        }
    }
    if (WIFSIGNALED(status)) {
        (void)snprintf(ending->crash, sizeof ending->crash, "%s", strsignal(WTERMSIG(status)));
    } else {
        ending->status = WEXITSTATUS(status);
    }
}

bool child_run(void (*work)(void *context), void *context, uint32_t seconds, child_ending *ending)
{
    *ending = (child_ending){0};
    FILE *printed = tmpfile();
    if (!printed) {
        return false;
    }
    sigset_t endings, before;
    (void)signal(SIGCHLD, SIG_DFL);
    (void)sigemptyset(&endings);
    (void)sigaddset(&endings, SIGCHLD);
    (void)sigprocmask(SIG_BLOCK, &endings, &before);
    (void)fflush(stdout);

    const pid_t child = fork();
    const int failure = errno;
    if (child == 0) {
        be_child(work, context, seconds, fileno(printed));
    } else if (child > 0) {
        wait_for(child, &endings, seconds, ending);
        rewind(printed);
        ending->printed_size = fread(ending->printed, 1, sizeof ending->printed, printed);
    }
    (void)fclose(printed);
    (void)sigprocmask(SIG_SETMASK, &before, NULL);
    errno = failure;
    return child > 0;
}

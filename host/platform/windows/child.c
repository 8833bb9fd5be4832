/* A child is this program again, whose command line is the handle of a block of shared memory that
 * says what the work is. Pointers in that block hold in the child because it maps the block at the
 * same address, and because Windows puts an executable that is already running where it is. */
#include "../child.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <tenon/base.h>

#include "win32.h"

#define CHILD_OPTION L"--child-of-tenon="
#define SHARED_BYTES ((size_t)16 << 20)
#define SHARED_ALIGNMENT ((size_t)16)
#define LONGEST_PATH 32768u

/* Far from where Windows puts heaps and stacks (low) and DLLs (high). */
#define SHARED_ADDRESS ((void *)0x300000000000) /* NOLINT(performance-no-int-to-ptr) */

#define STATUS_ABORTED 0x40000015u /* STATUS_FATAL_APP_EXIT */
#define LEAST_ERROR_STATUS 0x80000000u

typedef struct shared_block {
    HMODULE program;
    void (*work)(void *context);
    void *context;
    size_t used;
} shared_block;

static HANDLE shared_mapping;
static shared_block *shared;

static bool map_shared(void)
{
    shared = MapViewOfFileEx(shared_mapping, FILE_MAP_WRITE, 0, 0, 0, SHARED_ADDRESS);
    return win32_check(shared != NULL);
}

void *shared_allocate(size_t size)
{
    if (!shared_mapping) {
        SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
        shared_mapping = CreateFileMappingW(INVALID_HANDLE_VALUE, &inherited, PAGE_READWRITE, 0,
                                            SHARED_BYTES, NULL);
        if (shared_mapping && map_shared()) {
            *shared = (shared_block){.program = GetModuleHandleW(NULL), .used = sizeof *shared};
        }
    }
    if (!shared || size > SHARED_BYTES - shared->used) {
        return NULL;
    }
    void *memory = (char *)shared + shared->used;
    shared->used += size + -size % SHARED_ALIGNMENT;
    return memory;
}

uint8_t *allocate_before_fence(size_t size)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    const size_t usable = (size / system.dwPageSize + 1) * system.dwPageSize;
    uint8_t *memory = VirtualAlloc(NULL, usable + system.dwPageSize, MEM_RESERVE, PAGE_NOACCESS);
    return memory && VirtualAlloc(memory, usable, MEM_COMMIT, PAGE_READWRITE) ? memory + usable
                                                                              : NULL;
}

/* These two end the child at once, with no dialog and no debugger. */
static LONG WINAPI end_at_exception(EXCEPTION_POINTERS *exception)
{
    return TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
}

static void end_at_abort(int number)
{
    (void)number;
    /* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): abort() calls it like any function. */
    (void)TerminateProcess(GetCurrentProcess(), STATUS_ABORTED);
}

void child_resume(void)
{
    const wchar_t *line = GetCommandLineW();
    if (wcsncmp(line, CHILD_OPTION, wcslen(CHILD_OPTION)) != 0) {
        return;
    }
    shared_mapping = ULongToHandle(wcstoul(line + wcslen(CHILD_OPTION), NULL, 10));
    if (!map_shared() || shared->program != GetModuleHandleW(NULL)) {
        (void)fputs("tenon cannot share memory with its child process\n", stderr);
        _Exit(EXIT_FAILURE);
    }
    (void)SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    (void)SetUnhandledExceptionFilter(end_at_exception);
    (void)signal(SIGABRT, end_at_abort);
    shared->work(shared->context);
    (void)fflush(NULL);
    _Exit(0);
}

/* The job ends the child if this process ends first. */
static HANDLE start_child(HANDLE printed, HANDLE job)
{
    static wchar_t program[LONGEST_PATH];
    wchar_t line[64] = CHILD_OPTION;
    (void)_ultow(HandleToULong(shared_mapping), line + wcslen(line), 10);
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdOutput = printed,
                          .hStdError = printed};
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    PROCESS_INFORMATION child;
    if (!win32_check(
            SetHandleInformation(printed, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
            SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits,
                                    sizeof limits) &&
            GetModuleFileNameW(NULL, program, TN_COUNT(program)) &&
            CreateProcessW(program, line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child))) {
        return NULL;
    }
    (void)AssignProcessToJobObject(job, child.hProcess);
    (void)CloseHandle(child.hThread);
    return child.hProcess;
}

static void wait_for(HANDLE child, uint32_t seconds, child_ending *ending)
{
    ending->is_late = WaitForSingleObject(child, 1000 * seconds) == WAIT_TIMEOUT;
    if (ending->is_late) {
        (void)TerminateProcess(child, EXIT_FAILURE);
        (void)WaitForSingleObject(child, INFINITE);
        return;
    }
    DWORD status = 0;
    (void)GetExitCodeProcess(child, &status);
    if (status == STATUS_ABORTED || status >= LEAST_ERROR_STATUS) {
        (void)snprintf(ending->crash, sizeof ending->crash, "%s (0x%08lx)",
                       status == STATUS_ABORTED               ? "Aborted"
                       : status == EXCEPTION_ACCESS_VIOLATION ? "Access violation"
                       : status == EXCEPTION_STACK_OVERFLOW   ? "Stack overflow"
                                                              : "Exception",
                       status);
    } else {
        ending->status = (int)status;
    }
}

bool child_run(void (*work)(void *context), void *context, uint32_t seconds, child_ending *ending)
{
    *ending = (child_ending){0};
    FILE *printed = shared_allocate(0) ? win32_stream(win32_scratch_file(), "rb") : NULL;
    if (!printed) {
        return false;
    }
    shared->work = work;
    shared->context = context;
    (void)fflush(stdout);
    HANDLE job = CreateJobObjectW(NULL, NULL);
    HANDLE child = win32_check(job != NULL) ? start_child(win32_handle(printed), job) : NULL;
    const int failure = errno;
    if (child) {
        wait_for(child, seconds, ending);
        (void)CloseHandle(child);
        rewind(printed);
        ending->printed_size = fread(ending->printed, 1, sizeof ending->printed, printed);
    }
    if (job) {
        (void)CloseHandle(job);
    }
    (void)fclose(printed);
    errno = failure;
    return child != NULL;
}

#include "../thread.h"

#include <process.h>

#include "win32.h"

_Static_assert(sizeof(thread_lock) == sizeof(SRWLOCK) &&
                   sizeof(thread_condition) == sizeof(CONDITION_VARIABLE),
               "thread.h spells out these types");

static unsigned WINAPI begin(void *context)
{
    const thread *self = context;
    self->run(self->context);
    return 0;
}

bool thread_start(thread *started, void (*run)(void *context), void *context)
{
    started->run = run;
    started->context = context;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives handles as numbers. */
    started->handle = (HANDLE)_beginthreadex(NULL, 0, begin, started, 0, NULL);
    return started->handle != NULL;
}

void thread_join(thread *started)
{
    (void)WaitForSingleObject(started->handle, INFINITE);
    (void)CloseHandle(started->handle);
}

void thread_yield(void)
{
    (void)SwitchToThread();
}

void lock_acquire(thread_lock *lock)
{
    AcquireSRWLockExclusive((SRWLOCK *)lock);
}

void lock_release(thread_lock *lock)
{
    ReleaseSRWLockExclusive((SRWLOCK *)lock);
}

/* Neither a lock nor a condition variable holds anything of the system's. */
void lock_destroy(thread_lock *lock)
{
    (void)lock;
}

void condition_wait(thread_condition *condition, thread_lock *lock)
{
    (void)SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock, INFINITE, 0);
}

void condition_wake_all(thread_condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

void condition_destroy(thread_condition *condition)
{
    (void)condition;
}

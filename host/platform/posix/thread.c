#include "../thread.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <tenon/base.h>

static void *begin(void *context)
{
    const thread *self = context;
    self->run(self->context);
    return NULL;
}

bool thread_start(thread *started, void (*run)(void *context), void *context)
{
    /* The thread inherits this mask. Faults must still reach the game's crash handler. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    sigset_t blocked, before;
    (void)sigfillset(&blocked);
    for (uint32_t i = 0; i < TN_COUNT(faults); i++) {
        (void)sigdelset(&blocked, faults[i]);
    }
    (void)pthread_sigmask(SIG_SETMASK, &blocked, &before);
    started->run = run;
    started->context = context;
    const int failure = pthread_create(&started->handle, NULL, begin, started);
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = failure;
    return !failure;
}

void thread_join(thread *started)
{
    (void)pthread_join(started->handle, NULL);
}

void thread_yield(void)
{
    (void)sched_yield();
}

void lock_acquire(thread_lock *lock)
{
    (void)pthread_mutex_lock(lock);
}

void lock_release(thread_lock *lock)
{
    (void)pthread_mutex_unlock(lock);
}

void lock_destroy(thread_lock *lock)
{
    (void)pthread_mutex_destroy(lock);
}

void condition_wait(thread_condition *condition, thread_lock *lock)
{
    (void)pthread_cond_wait(condition, lock);
}

void condition_wake_all(thread_condition *condition)
{
    (void)pthread_cond_broadcast(condition);
}

void condition_destroy(thread_condition *condition)
{
    (void)pthread_cond_destroy(condition);
}

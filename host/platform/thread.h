/* Threads, locks and condition variables. */
#ifndef HOST_THREAD_H
#define HOST_THREAD_H

#include <stdbool.h>

#ifdef _WIN32
/* HANDLE, SRWLOCK and CONDITION_VARIABLE, without the macros of <windows.h>. */
typedef void *thread_handle;
typedef struct thread_lock {
    void *state;
} thread_lock, thread_condition;
/* clang-format off */
#define THREAD_LOCK_INITIALIZER {0}
#define THREAD_CONDITION_INITIALIZER {0}
/* clang-format on */
#else
#include <pthread.h>
typedef pthread_t thread_handle;
typedef pthread_mutex_t thread_lock;
typedef pthread_cond_t thread_condition;
#define THREAD_LOCK_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define THREAD_CONDITION_INITIALIZER PTHREAD_COND_INITIALIZER
#endif

/* It must stay in its place until it is joined. */
typedef struct thread {
    void (*run)(void *context);
    void *context;
    thread_handle handle;
} thread;

/* The thread leaves the program's signals to the program's own threads. False, with errno set, if
 * it cannot be started. */
bool thread_start(thread *started, void (*run)(void *context), void *context);
void thread_join(thread *started);

/* Offers this core to any thread that needs it. */
void thread_yield(void);

void lock_acquire(thread_lock *lock);
void lock_release(thread_lock *lock);
void lock_destroy(thread_lock *lock);

/* The lock is held before and after. It may return without cause. */
void condition_wait(thread_condition *condition, thread_lock *lock);
void condition_wake_all(thread_condition *condition);
void condition_destroy(thread_condition *condition);

#endif

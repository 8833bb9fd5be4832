/* A batch is a count of unclaimed jobs, which every thread takes from. The caller waits only for
 * jobs that are running and never for a worker to turn up, so a worker that is asleep or has no
 * core to run on holds nobody up. */
#include "pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

/* Batches follow each other within microseconds, and waking a thread takes tens of them. So a
 * waiting thread first spins, then offers its core to any thread that needs it, and then sleeps. */
#define SPINS 200u
#define YIELDS 400u

typedef struct waiting_room {
    pthread_cond_t wake;
    atomic_uint sleepers;
} waiting_room;

struct thread_pool {
    /* Written before `unclaimed` and read only after a claim. */
    tn_job job;
    void *context;
    uint32_t count;

    atomic_uint unclaimed;
    atomic_uint unfinished;
    atomic_bool stopping;

    pthread_mutex_t lock;
    waiting_room for_work, for_finish;
    uint32_t worker_count;
    pthread_t workers[];
};

static void pause_briefly(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static bool has_work(thread_pool *pool)
{
    return pool->unclaimed > 0 || pool->stopping;
}

static bool has_finished(thread_pool *pool)
{
    return pool->unfinished == 0;
}

static void wait_until(thread_pool *pool, bool (*ready)(thread_pool *), waiting_room *room)
{
    for (uint32_t i = 0; i < SPINS + YIELDS; i++) {
        if (ready(pool)) {
            return;
        }
        if (i < SPINS) {
            pause_briefly();
        } else {
            (void)sched_yield();
        }
    }
    (void)pthread_mutex_lock(&pool->lock);
    room->sleepers++; /* Before the check, so that a waker sees this or the check sees its news. */
    while (!ready(pool)) {
        (void)pthread_cond_wait(&room->wake, &pool->lock);
    }
    room->sleepers--;
    (void)pthread_mutex_unlock(&pool->lock);
}

static void wake(thread_pool *pool, waiting_room *room)
{
    if (room->sleepers > 0) {
        /* Once the lock is free, every sleeper that was counted is really waiting. */
        (void)pthread_mutex_lock(&pool->lock);
        (void)pthread_mutex_unlock(&pool->lock);
        (void)pthread_cond_broadcast(&room->wake);
    }
}

static void run_unclaimed(thread_pool *pool)
{
    for (unsigned left = pool->unclaimed; left > 0;) {
        if (atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1)) {
            pool->job(pool->context, pool->count - left);
            if (--pool->unfinished == 0) {
                wake(pool, &pool->for_finish);
            }
            left = pool->unclaimed;
        }
    }
}

static void *work(void *context)
{
    thread_pool *pool = context;
    while (!pool->stopping) {
        run_unclaimed(pool);
        wait_until(pool, has_work, &pool->for_work);
    }
    return NULL;
}

void pool_run(thread_pool *pool, tn_job job, void *context, uint32_t count)
{
    pool->job = job;
    pool->context = context;
    pool->count = count;
    pool->unfinished = count;
    pool->unclaimed = count;
    wake(pool, &pool->for_work);
    run_unclaimed(pool);
    wait_until(pool, has_finished, &pool->for_finish);
}

tn_status pool_start(memory_arena *arena, uint32_t worker_count, thread_pool **started,
                     tn_error *error)
{
    thread_pool *pool = *started =
        arena_allocate(arena, sizeof *pool + worker_count * sizeof(pthread_t));
    if (!pool) {
        return tn_fail_memory(error);
    }
    pool->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    pool->for_work.wake = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    pool->for_finish.wake = (pthread_cond_t)PTHREAD_COND_INITIALIZER;

    /* Workers inherit this mask, which leaves the game's signals to the game's threads. Faults
     * must still reach its crash handler. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    sigset_t blocked, before;
    (void)sigfillset(&blocked);
    for (uint32_t i = 0; i < TN_COUNT(faults); i++) {
        (void)sigdelset(&blocked, faults[i]);
    }
    (void)pthread_sigmask(SIG_SETMASK, &blocked, &before);
    int failure = 0;
    while (!failure && pool->worker_count < worker_count) {
        failure = pthread_create(&pool->workers[pool->worker_count], NULL, work, pool);
        pool->worker_count += !failure;
    }
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure ? tn_fail(error, TN_NO_MEMORY, "cannot start %u threads: %s", worker_count + 1,
                             strerror(failure))
                   : TN_OK;
}

void pool_stop(thread_pool *pool)
{
    if (pool) {
        pool->stopping = true;
        wake(pool, &pool->for_work);
        for (uint32_t i = 0; i < pool->worker_count; i++) {
            (void)pthread_join(pool->workers[i], NULL);
        }
        (void)pthread_cond_destroy(&pool->for_work.wake);
        (void)pthread_cond_destroy(&pool->for_finish.wake);
        (void)pthread_mutex_destroy(&pool->lock);
    }
}

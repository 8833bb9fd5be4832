/* A batch is a count of unclaimed jobs, which every thread takes from. The caller waits only for
 * jobs that are running and never for a worker to turn up, so a worker that is asleep or has no
 * core to run on holds nobody up. */
#include "pool.h"

#include <errno.h>
#include <stdatomic.h>

#include "thread.h"

/* Batches follow each other within microseconds, and waking a thread takes tens of them. So a
 * waiting thread first spins, then offers its core to any thread that needs it, and then sleeps. */
#define SPINS 200u
#define YIELDS 400u

typedef struct waiting_room {
    thread_condition wake;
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

    thread_lock lock;
    waiting_room for_work, for_finish;
    uint32_t worker_count;
    thread workers[];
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
            thread_yield();
        }
    }
    lock_acquire(&pool->lock);
    room->sleepers++; /* Before the check, so that a waker sees this or the check sees its news. */
    while (!ready(pool)) {
        condition_wait(&room->wake, &pool->lock);
    }
    room->sleepers--;
    lock_release(&pool->lock);
}

static void wake(thread_pool *pool, waiting_room *room)
{
    if (room->sleepers > 0) {
        /* Once the lock is free, every sleeper that was counted is really waiting. */
        lock_acquire(&pool->lock);
        lock_release(&pool->lock);
        condition_wake_all(&room->wake);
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

static void work(void *context)
{
    thread_pool *pool = context;
    while (!pool->stopping) {
        run_unclaimed(pool);
        wait_until(pool, has_work, &pool->for_work);
    }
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
        arena_allocate(arena, sizeof *pool + worker_count * sizeof(thread));
    if (!pool) {
        return tn_fail_memory(error);
    }
    pool->lock = (thread_lock)THREAD_LOCK_INITIALIZER;
    pool->for_work.wake = (thread_condition)THREAD_CONDITION_INITIALIZER;
    pool->for_finish.wake = (thread_condition)THREAD_CONDITION_INITIALIZER;
    for (; pool->worker_count < worker_count; pool->worker_count++) {
        if (!thread_start(&pool->workers[pool->worker_count], work, pool)) {
            return tn_fail(error, TN_NO_MEMORY, "cannot start %u threads: %s", worker_count + 1,
                           strerror(errno));
        }
    }
    return TN_OK;
}

void pool_stop(thread_pool *pool)
{
    if (pool) {
        pool->stopping = true;
        wake(pool, &pool->for_work);
        for (uint32_t i = 0; i < pool->worker_count; i++) {
            thread_join(&pool->workers[i]);
        }
        condition_destroy(&pool->for_work.wake);
        condition_destroy(&pool->for_finish.wake);
        lock_destroy(&pool->lock);
    }
}

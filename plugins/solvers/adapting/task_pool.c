#include "task_pool.h"

#include "spin_lock.h"

#define QUEUE_LENGTH 1024u

typedef struct errand {
    pool_task *task;
    void *context;
} errand;

struct task_pool {
    const tn_host *host;
    errand drive;
    atomic_bool has_driver, finished;
    atomic_bool lock;
    atomic_uint posted, taken;
    errand queue[QUEUE_LENGTH];
};

struct task_pool *task_pool_make(const tn_host *host)
{
    struct task_pool *pool = host->allocate(host, sizeof *pool);
    if (pool) {
        pool->host = host;
    }
    return pool;
}

bool task_pool_post(struct task_pool *pool, pool_task *task, void *context)
{
    spin_lock(&pool->lock);
    const bool fits = pool->posted - pool->taken < QUEUE_LENGTH;
    if (fits) {
        pool->queue[pool->posted % QUEUE_LENGTH] = (errand){task, context};
        pool->posted++;
    }
    spin_unlock(&pool->lock);
    return fits;
}

static bool has_tasks(const struct task_pool *pool)
{
    return pool->taken != pool->posted;
}

void task_pool_help(struct task_pool *pool)
{
    errand next = {NULL, NULL};
    if (has_tasks(pool)) {
        spin_lock(&pool->lock);
        if (has_tasks(pool)) {
            next = pool->queue[pool->taken++ % QUEUE_LENGTH];
        }
        spin_unlock(&pool->lock);
    }
    if (next.task) {
        next.task(next.context);
    } else {
        (void)sched_yield();
    }
}

/* Whichever job starts first drives, so no job waits for one that has not started. */
static void serve(void *context, uint32_t index)
{
    (void)index;
    struct task_pool *pool = context;
    if (!atomic_exchange(&pool->has_driver, true)) {
        pool->drive.task(pool->drive.context);
        pool->finished = true;
    }
    while (!pool->finished || has_tasks(pool)) {
        task_pool_help(pool);
    }
}

void task_pool_run(struct task_pool *pool, pool_task *drive, void *context, bool alone)
{
    const tn_host *host = pool->host;
    pool->drive = (errand){drive, context};
    pool->has_driver = false;
    pool->finished = false;
    if (alone || host->thread_count == 1) {
        serve(pool, 0);
    } else {
        host->run_jobs(host, serve, pool, host->thread_count);
    }
}

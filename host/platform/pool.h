/* The threads that a simulation lends its plugins. */
#ifndef HOST_POOL_H
#define HOST_POOL_H

#include "arena.h"

typedef struct thread_pool thread_pool;

/* Starts `worker_count` threads. Even after a failure, `*started` is to be stopped. */
tn_status pool_start(memory_arena *arena, uint32_t worker_count, thread_pool **started,
                     tn_error *error);

/* Takes NULL too. */
void pool_stop(thread_pool *pool);

/* As tn_host.run_jobs. The calling thread works too. */
void pool_run(thread_pool *pool, tn_job job, void *context, uint32_t count);

#endif

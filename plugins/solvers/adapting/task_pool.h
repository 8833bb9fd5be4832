/* Lends the host's threads to an engine that hands out tasks as it goes. The host runs batches of
 * jobs that cannot start others, so a whole step is one batch: its first job drives the engine, and
 * the others take tasks from a queue until that job is done. */
#ifndef ADAPTING_TASK_POOL_H
#define ADAPTING_TASK_POOL_H

#include <stdbool.h>
#include <tenon/host.h>

struct task_pool;
typedef void pool_task(void *context);

/* One block for tn_host.release, or NULL when memory runs out. */
struct task_pool *task_pool_make(const tn_host *host);

/* Returns when `drive` and all tasks that were posted have run. */
void task_pool_run(struct task_pool *pool, pool_task *drive, void *context, bool alone);

/* Any thread. Tasks start in the order posted. False when the queue is full. */
bool task_pool_post(struct task_pool *pool, pool_task *task, void *context);

/* Any thread. Runs the oldest task, or gives way to other threads when there is none. */
void task_pool_help(struct task_pool *pool);

#endif

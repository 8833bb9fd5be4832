/* Sharing a list among the host's threads. */
#include "rigid.h"

/* More jobs than threads, so that a thread with easy ones takes more. */
#define JOBS_PER_THREAD 4u

typedef struct shared_list {
    rigid_solver *rigid;
    span_job *work;
    uint32_t count, jobs;
} shared_list;

static void run_share(void *context, uint32_t job)
{
    const shared_list *sharing = context;
    const uint32_t first = (uint32_t)((uint64_t)sharing->count * job / sharing->jobs);
    const uint32_t end = (uint32_t)((uint64_t)sharing->count * (job + 1) / sharing->jobs);
    sharing->work(sharing->rigid, (index_span){first, end - first}, job);
}

uint32_t share_out(rigid_solver *rigid, uint32_t count, uint32_t grain, span_job *work)
{
    if (count == 0) {
        return 0;
    }
    const tn_host *host = rigid->host;
    uint32_t jobs = host->thread_count > 1 ? host->thread_count * JOBS_PER_THREAD : 1;
    jobs = jobs < MOST_JOBS ? jobs : MOST_JOBS;
    jobs = jobs < count / grain ? jobs : count / grain;
    if (jobs <= 1) {
        work(rigid, (index_span){0, count}, 0);
        return 1;
    }
    shared_list sharing = {rigid, work, count, jobs};
    host->run_jobs(host, run_share, &sharing, jobs);
    return jobs;
}

void join_parts(parted_list *list, uint32_t jobs)
{
    list->count = jobs ? list->parts[0].count : 0;
    for (uint32_t i = 1; i < jobs; i++) {
        const index_span part = list->parts[i];
        memmove(list->items + list->count, list->items + part.first, part.count * sizeof(uint32_t));
        list->count += part.count;
    }
}

bool jobs_failed(rigid_solver *rigid, uint32_t jobs)
{
    bool any = false;
    for (uint32_t i = 0; i < jobs; i++) {
        any |= rigid->jobs[i].failed;
        rigid->jobs[i].failed = false;
    }
    return any;
}

/* Runs Jolt's jobs on the host's threads. */
#ifndef JOLT_JOBS_HPP
#define JOLT_JOBS_HPP

#include "shapes.hpp"

#include <Jolt/Core/JobSystemWithBarrier.h>

class pool_jobs final : public JPH::JobSystemWithBarrier
{
  public:
    pool_jobs(struct task_pool *helpers, uint32_t thread_count)
        : JobSystemWithBarrier(1), pool(helpers), threads(static_cast<int>(thread_count))
    {
    }

    int GetMaxConcurrency() const override
    {
        return threads;
    }

    JobHandle CreateJob(const char *name, JPH::ColorArg colour, const JobFunction &function,
                        JPH::uint32 dependencies) override
    {
        Job *job = new Job(name, colour, this, function, dependencies);
        JobHandle handle(job);
        if (dependencies == 0) {
            QueueJob(job);
        }
        return handle;
    }

  private:
    struct task_pool *pool;
    int threads;

    static void run(void *context)
    {
        Job *job = static_cast<Job *>(context);
        job->Execute();
        job->Release();
    }

    /* The thread that waits at Jolt's barrier runs every job that nobody else has begun, so it is
     * safe to leave one out of the queue. */
    void QueueJob(Job *job) override
    {
        if (threads > 1) {
            job->AddRef();
            if (!task_pool_post(pool, run, job)) {
                job->Release();
            }
        }
    }

    void QueueJobs(Job **jobs, JPH::uint count) override
    {
        for (JPH::uint i = 0; i < count; i++) {
            QueueJob(jobs[i]);
        }
    }

    void FreeJob(Job *job) override
    {
        delete job;
    }
};

#endif

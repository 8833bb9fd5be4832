/* The C side of benchmark.py. */
#include <tenon/tenon.h>
#include <time.h>

/* The processor time of so many ticks, in seconds. */
double time_ticks(tn_sim *sim, int count)
{
    struct timespec start, end;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    while (count-- > 0 && tn_sim_tick(sim, NULL) == TN_OK) {
    }
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
    return (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec);
}

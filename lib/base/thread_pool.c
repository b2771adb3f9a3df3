#define _GNU_SOURCE      // NOLINT: shows sched_getaffinity on Linux
#define _DARWIN_C_SOURCE // NOLINT: shows _SC_NPROCESSORS_ONLN on macOS
#include "base/thread_pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/memory.h"

struct ThreadPool {
    void (*work)(void *job);
    pthread_mutex_t lock;
    pthread_cond_t has_job, has_result;
    struct {
        void *job;
        bool is_done;
    } slots[THREAD_POOL_MAX_JOBS];
    size_t taken, begun, given; // counts of jobs, which rise in that order
    bool is_ending, is_serial;
    pthread_t workers[THREAD_POOL_MAX_THREADS];
    int worker_count;
};

int thread_pool_cores(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
#endif
    return (int)MIN(MAX(cores, 1), THREAD_POOL_MAX_THREADS);
}

// Called with the lock held, which it lets go of meanwhile.
static void do_next_job(ThreadPool *pool)
{
    size_t slot = pool->begun++ % THREAD_POOL_MAX_JOBS;
    pthread_mutex_unlock(&pool->lock);
    pool->work(pool->slots[slot].job);
    pthread_mutex_lock(&pool->lock);
    pool->slots[slot].is_done = true;
    pthread_cond_signal(&pool->has_result);
}

static void *run_worker(void *context)
{
    ThreadPool *pool = context;
    pthread_mutex_lock(&pool->lock);
    while (!pool->is_ending) {
        if (pool->begun < pool->given)
            do_next_job(pool);
        else
            pthread_cond_wait(&pool->has_job, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

ThreadPool *thread_pool_make(int threads, void (*work)(void *job))
{
#ifdef __GLIBC__
    // What a worker took and freed would otherwise be of no use to the caller.
    mallopt(M_ARENA_MAX, 1);
#endif
    ThreadPool *pool = NEW(ThreadPool);
    pool->work = work;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_job, NULL);
    pthread_cond_init(&pool->has_result, NULL);
    while (pool->worker_count + 1 < threads &&
           pthread_create(&pool->workers[pool->worker_count], NULL, run_worker, pool) == 0)
        pool->worker_count++;
    return pool;
}

ThreadPool *thread_pool_make_serial(int threads, void (*work)(void *job))
{
    ThreadPool *pool = thread_pool_make(MIN(threads, 2), work);
    pool->is_serial = true;
    return pool;
}

size_t thread_pool_load(const ThreadPool *pool)
{
    return pool->given - pool->taken;
}

void thread_pool_submit(ThreadPool *pool, void *job)
{
    pthread_mutex_lock(&pool->lock);
    size_t slot = pool->given++ % THREAD_POOL_MAX_JOBS;
    pool->slots[slot].job = job;
    pool->slots[slot].is_done = false;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&pool->has_job);
}

void *thread_pool_take(ThreadPool *pool)
{
    if (thread_pool_load(pool) == 0)
        return NULL;
    size_t slot = pool->taken++ % THREAD_POOL_MAX_JOBS;
    pthread_mutex_lock(&pool->lock);
    while (!pool->slots[slot].is_done) {
        if (pool->begun < pool->given && !(pool->is_serial && pool->worker_count > 0))
            do_next_job(pool);
        else
            pthread_cond_wait(&pool->has_result, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return pool->slots[slot].job;
}

void thread_pool_free(ThreadPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->is_ending = true;
    pthread_cond_broadcast(&pool->has_job);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->has_job);
    pthread_cond_destroy(&pool->has_result);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

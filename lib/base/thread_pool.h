// Threads that do jobs ahead of their caller, who gets them back in the order that it gave them.
#ifndef BASE_THREAD_POOL_H
#define BASE_THREAD_POOL_H

#include <stddef.h>

enum { THREAD_POOL_MAX_THREADS = 16, THREAD_POOL_MAX_JOBS = 64 };

typedef struct ThreadPool ThreadPool;

// How many cores this process may use, up to THREAD_POOL_MAX_THREADS.
int thread_pool_cores(void);

// `threads` counts the caller, who does any job that no other has begun when it is due.
// `work` may run on any of them, on several jobs at once.
ThreadPool *thread_pool_make(int threads, void (*work)(void *job));

// Its jobs are done one after the other, on one other thread if `threads` allows that.
ThreadPool *thread_pool_make_serial(int threads, void (*work)(void *job));

// How many jobs were given and not yet taken.
size_t thread_pool_load(const ThreadPool *pool);

// The load must be below THREAD_POOL_MAX_JOBS.
void thread_pool_submit(ThreadPool *pool, void *job);

// The oldest job, once it is done, or NULL if there is none.
void *thread_pool_take(ThreadPool *pool);

// Every job has been taken by then.
void thread_pool_free(ThreadPool *pool);

#endif

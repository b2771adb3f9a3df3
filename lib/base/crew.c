#include "base/crew.h"

#include <pthread.h>
#include <stdbool.h>

#include "base/memory.h"

struct Crew {
    void (*work)(void *job);
    pthread_mutex_t lock;
    pthread_cond_t has_job, has_result;
    struct {
        void *job;
        bool is_done;
    } slots[CREW_MAX_JOBS];
    size_t taken, begun, given; // counts of jobs, which rise in that order
    bool is_ending;
    pthread_t helpers[CREW_MAX_THREADS];
    int helper_count;
};

// Called with the lock held, which it lets go of meanwhile.
static void do_next_job(Crew *crew)
{
    size_t slot = crew->begun++ % CREW_MAX_JOBS;
    pthread_mutex_unlock(&crew->lock);
    crew->work(crew->slots[slot].job);
    pthread_mutex_lock(&crew->lock);
    crew->slots[slot].is_done = true;
    pthread_cond_signal(&crew->has_result);
}

static void *help(void *context)
{
    Crew *crew = context;
    pthread_mutex_lock(&crew->lock);
    while (!crew->is_ending) {
        if (crew->begun < crew->given)
            do_next_job(crew);
        else
            pthread_cond_wait(&crew->has_job, &crew->lock);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

Crew *crew_make(int threads, void (*work)(void *job))
{
    Crew *crew = NEW(Crew);
    crew->work = work;
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->has_job, NULL);
    pthread_cond_init(&crew->has_result, NULL);
    while (crew->helper_count + 1 < threads &&
           pthread_create(&crew->helpers[crew->helper_count], NULL, help, crew) == 0)
        crew->helper_count++;
    return crew;
}

size_t crew_load(const Crew *crew)
{
    return crew->given - crew->taken;
}

void crew_give(Crew *crew, void *job)
{
    pthread_mutex_lock(&crew->lock);
    size_t slot = crew->given++ % CREW_MAX_JOBS;
    crew->slots[slot].job = job;
    crew->slots[slot].is_done = false;
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_signal(&crew->has_job);
}

void *crew_take(Crew *crew)
{
    if (crew_load(crew) == 0)
        return NULL;
    size_t slot = crew->taken++ % CREW_MAX_JOBS;
    pthread_mutex_lock(&crew->lock);
    while (!crew->slots[slot].is_done) {
        if (crew->begun < crew->given)
            do_next_job(crew);
        else
            pthread_cond_wait(&crew->has_result, &crew->lock);
    }
    pthread_mutex_unlock(&crew->lock);
    return crew->slots[slot].job;
}

void crew_free(Crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    crew->is_ending = true;
    pthread_cond_broadcast(&crew->has_job);
    pthread_mutex_unlock(&crew->lock);
    for (int i = 0; i < crew->helper_count; i++)
        pthread_join(crew->helpers[i], NULL);
    pthread_cond_destroy(&crew->has_job);
    pthread_cond_destroy(&crew->has_result);
    pthread_mutex_destroy(&crew->lock);
    free(crew);
}

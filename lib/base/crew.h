// Threads that do jobs ahead of their caller, who gets them back in the order that it gave them.
#ifndef BASE_CREW_H
#define BASE_CREW_H

#include <stddef.h>

enum { CREW_MAX_THREADS = 16, CREW_MAX_JOBS = 64 };

typedef struct Crew Crew;

// `threads` counts the caller, who does any job that no other has begun when it is due.
// `work` may run on any of them, on several jobs at once.
Crew *crew_make(int threads, void (*work)(void *job));

// How many jobs were given and not yet taken.
size_t crew_load(const Crew *crew);

// The load must be below CREW_MAX_JOBS.
void crew_give(Crew *crew, void *job);

// The oldest job, once it is done, or NULL if there is none.
void *crew_take(Crew *crew);

// Every job has been taken by then.
void crew_free(Crew *crew);

#endif

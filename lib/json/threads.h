// The threads of a JSON trace. Its pids and tids may be any text, and a tid is unique only within
// its process.
#ifndef JSON_THREADS_H
#define JSON_THREADS_H

#include "storage/storage.h"
#include "json/event.h"

// It starts as {.storage = storage}.
typedef struct {
    Storage *storage;
    Map by_ids;   // by the hashes of the two texts
    Map invented; // numbers for the ids that are none
} JsonThreads;

ThreadId json_thread_of(JsonThreads *threads, const JsonEvent *event);

// Takes an event of the phase M, which may name its thread or process.
void json_threads_name(JsonThreads *threads, const JsonEvent *event);

void json_threads_free(JsonThreads *threads);

#endif

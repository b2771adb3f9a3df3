// Work in child processes, so that it runs beside other work, and a failure ends only itself.
#ifndef BASE_CHILDREN_H
#define BASE_CHILDREN_H

#include <sys/types.h>

#include "base/buffer.h"

typedef struct {
    size_t number; // the caller's
    pid_t pid;
    int pipe;
    int status;      // 128 + N after signal N
    Buffer messages; // its stderr
} Child;

// Those that are running. It starts as {0}, and holds no memory while there is none.
typedef ARRAY(Child) Children;

// True in the new child, which ends with _exit or a failure.
bool children_fork(Children *children, size_t number);

// Waits until one has ended. The caller frees its messages.
Child children_wait(Children *children);

#endif

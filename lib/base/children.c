#include "base/children.h"

#include <errno.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/progress.h"

enum { READ_SIZE = 4096 };

bool children_fork(Children *children, size_t number)
{
    int ends[2];
    pid_t pid = pipe(ends) == 0 ? fork() : -1;
    if (pid < 0)
        fail("cannot run another process: %s", strerror(errno));
    if (pid == 0) {
        dup2(ends[1], STDERR_FILENO);
        close(ends[0]);
        progress_start(NULL);
    } else {
        ARRAY_PUSH(children, (Child){number, pid, .pipe = ends[0]});
    }
    close(ends[1]);
    return pid == 0;
}

// Waits for a child that has written or ended.
static Child *find_ready(const Children *children)
{
    struct pollfd *pipes = memory_zeroed(children->count, sizeof *pipes);
    for (size_t i = 0; i < children->count; i++)
        pipes[i] = (struct pollfd){.fd = children->items[i].pipe, .events = POLLIN};
    poll(pipes, (nfds_t)children->count, -1);
    size_t ready = 0;
    while (ready + 1 < children->count && !pipes[ready].revents)
        ready++;
    free(pipes);
    return &children->items[ready];
}

Child children_wait(Children *children)
{
    Child *ready;
    ssize_t count;
    do {
        ready = find_ready(children);
        count = read(ready->pipe, buffer_reserve(&ready->messages, READ_SIZE), READ_SIZE);
        ready->messages.size += (size_t)MAX(count, 0);
    } while (count > 0 || (count < 0 && errno == EINTR));
    Child child = *ready;
    *ready = children->items[--children->count];
    if (children->count == 0) {
        free(children->items);
        *children = (Children){0};
    }
    close(child.pipe);
    int status;
    if (waitpid(child.pid, &status, 0) < 0)
        fail("cannot run another process: %s", strerror(errno));
    child.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return child;
}

#include "nightly/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

void lock_and_run(NightlyJob *job, Words command)
{
    const char *path = job_path(job, ".lock");
    int file = open(path, O_WRONLY | O_CREAT, 0666);
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    bool is_held = file >= 0 && fcntl(file, F_SETLK, &whole) == 0;
    if (file >= 0 && !is_held && (errno == EAGAIN || errno == EACCES)) {
        warning("another job is at work in %s; waiting for it to end", job->options.out);
        is_held = fcntl(file, F_SETLKW, &whole) == 0;
    }
    if (!is_held)
        fail("%s: cannot lock the folder: %s", path, strerror(errno));
    const char **words = memory_zeroed(command.count + 1, sizeof *words);
    memcpy((void *)words, (const void *)command.items, command.count * sizeof *words);
    execvp(words[0], (char *const *)words);
    fail("cannot run %s: %s", words[0], strerror(errno));
}

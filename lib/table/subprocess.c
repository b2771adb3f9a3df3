#include "table/subprocess.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

extern char **environ;

int subprocess_run(const char *const *words, Text input, Buffer *output, bool is_quiet)
{
    int in = file_open_temporary();
    int out = file_open_temporary();
    file_write_temporary(in, 0, input.data, input.size);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    if (is_quiet)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    int status;
    int error = posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (!error && (waitpid(child, &status, 0) != child || status != 0))
        error = SUBPROCESS_FAILED;
    size_t size = (size_t)lseek(out, 0, SEEK_END);
    output->size = 0;
    file_read_at(out, 0, buffer_reserve(output, size), size);
    output->size = size;
    buffer_string(output);
    close(in);
    close(out);
    return error;
}

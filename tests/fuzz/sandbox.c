#include "sandbox.h"

#include <assert.h>
#include <errno.h>
#include <getopt.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zstd.h>

#include "base/fail.h"
#include "base/file.h"

enum { MAX_WORDS = 16, MAX_BLOCKS = 1 << 20, SPARE_DESCRIPTORS = 16 };

void *sandbox_calloc(size_t count, size_t size);
void *sandbox_realloc(void *block, size_t size);
void sandbox_free(void *block);
_Noreturn void sandbox_exit(int status);
pid_t sandbox_waitpid(pid_t child, int *status, int options);
size_t sandbox_keep_zstd_window(ZSTD_DCtx *context, ZSTD_dParameter parameter, int value);
int sandbox_refuse_thread(const pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*run)(void *), void *context);

static jmp_buf failure;
static int status_of_run;
static pid_t fuzzer_pid;

// The product's live blocks. Most are freed young, so a search starts at the newest.
static void *blocks[MAX_BLOCKS];
static size_t block_count;

static void *remember(void *block)
{
    assert(block_count < MAX_BLOCKS);
    return blocks[block_count++] = block;
}

static void forget(const void *block)
{
    for (size_t i = block ? block_count : 0; i-- > 0;) {
        if (blocks[i] == block) {
            blocks[i] = blocks[--block_count];
            return;
        }
    }
}

void *sandbox_calloc(size_t count, size_t size)
{
    return remember(calloc(count, size));
}

void *sandbox_realloc(void *block, size_t size)
{
    forget(block);
    return remember(realloc(block, size));
}

void sandbox_free(void *block)
{
    forget(block);
    free(block);
}

// A child of the filter must really end, or it would go on as a second fuzzer.
void sandbox_exit(int status)
{
    if (getpid() != fuzzer_pid)
        _exit(status);
    status_of_run = status;
    longjmp(failure, 1);
}

// The filter would report a child's crash as bad input.
pid_t sandbox_waitpid(pid_t child, int *status, int options)
{
    pid_t ended = waitpid(child, status, options);
    assert(ended < 0 || (WIFEXITED(*status) && WEXITSTATUS(*status) <= STATUS_CHECK_FAILED));
    return ended;
}

// The largest window is 2 GB that stay untouched, which the fuzzer would report as memory taken.
size_t sandbox_keep_zstd_window(ZSTD_DCtx *context, ZSTD_dParameter parameter, int value)
{
    (void)context, (void)parameter, (void)value;
    return 0;
}

// A thread would outlive a failure. A pool without any does its jobs itself.
int sandbox_refuse_thread(const pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*run)(void *), void *context)
{
    (void)thread, (void)attributes, (void)run, (void)context;
    return EAGAIN;
}

// Makes the descriptor a file that holds the bytes.
static void fill(int descriptor, Text bytes)
{
    static FILE *files[STDOUT_FILENO + 1];
    if (!files[descriptor])
        files[descriptor] = tmpfile();
    dup2(fileno(files[descriptor]), descriptor);
    lseek(descriptor, 0, SEEK_SET);
    bool is_filled = ftruncate(descriptor, 0) == 0 && file_write(descriptor, bytes);
    assert(is_filled);
    lseek(descriptor, 0, SEEK_SET);
}

static void call(Main *filter, char *line)
{
    char *words[MAX_WORDS + 1] = {0};
    int count = 0;
    for (char *word = strtok(line, " "); word && count < MAX_WORDS; word = strtok(NULL, " "))
        words[count++] = word;
    fuzzer_pid = getpid();
    optind = 0; // makes getopt_long start afresh
    if (setjmp(failure) == 0)
        status_of_run = filter(count, words);
}

Outcome sandbox_run(Main *filter, const char *words, Text input)
{
    fill(STDIN_FILENO, input);
    fill(STDOUT_FILENO, TEXT(""));
    int first_own = dup(STDIN_FILENO);
    char *line = strdup(words);
    call(filter, line);
    free(line);
    while (block_count > 0)
        free(blocks[--block_count]);
    for (int i = 0; i < SPARE_DESCRIPTORS; i++)
        close(first_own + i);
    size_t size = (size_t)lseek(STDOUT_FILENO, 0, SEEK_CUR);
    char *output = malloc(size + 1);
    file_read_at(STDOUT_FILENO, 0, output, size);
    return (Outcome){status_of_run, {output, size}};
}

#include "base/progress.h"

#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { QUIET_MS = 1000, REDRAW_MS = 200 };

// Only the thread that writes the rows draws, so that the line never lands among them.
static _Thread_local const char *program_on_terminal;
static int64_t next_draw_ms;
static bool visible;

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void progress_start(const char *program)
{
    program_on_terminal = isatty(STDERR_FILENO) ? program : NULL;
    next_draw_ms = now_ms() + QUIET_MS;
}

void progress_show(const char *activity, uint64_t done, uint64_t total)
{
    if (!program_on_terminal || now_ms() < next_draw_ms)
        return;
    next_draw_ms = now_ms() + REDRAW_MS;
    visible = true;
    double amount = total ? 100.0 * (double)done / (double)total : (double)done / 1e6;
    fprintf(stderr, "\r%s: %s, %.0f %s\033[K\r", program_on_terminal, activity, amount,
            total ? "%" : "MB");
}

void progress_clear(void)
{
    if (visible)
        fputs("\r\033[K", stderr);
    visible = false;
}

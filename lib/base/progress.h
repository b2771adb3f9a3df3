// A line on stderr, shown once work has lasted a second and only if stderr is a terminal.
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include <stdint.h>

void progress_start(const char *program);

// Shows a percentage, or megabytes if `total` is 0. Call it per block, not per row.
void progress_show(const char *activity, uint64_t done, uint64_t total);

void progress_clear(void);

#endif

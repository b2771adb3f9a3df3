// Runs another program to its end. No shell sees the arguments.
#ifndef TABLE_SUBPROCESS_H
#define TABLE_SUBPROCESS_H

#include "base/buffer.h"

enum { SUBPROCESS_FAILED = -1 };

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Replaces `output` with the program's stdout and a terminator; `is_quiet` drops its stderr.
// Returns 0, SUBPROCESS_FAILED, or the errno if it could not be started.
int subprocess_run(const char *const *words, Text input, Buffer *output, bool is_quiet);

#endif

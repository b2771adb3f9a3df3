// Runs a filter's own main in this process, again and again. tests/fuzz.mk renames main, _exit
// and the allocator in the product, so that a failure returns here and its memory is taken back.
#ifndef TESTS_FUZZ_SANDBOX_H
#define TESTS_FUZZ_SANDBOX_H

#include "base/text.h"

typedef int Main(int argc, char **argv);

typedef struct {
    int status;
    Text output; // the caller frees its data
} Outcome;

// `words` is the command line, with spaces between the words. The input is stdin.
Outcome sandbox_run(Main *filter, const char *words, Text input);

#endif

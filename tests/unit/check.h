// The harness of the unit tests. A test program's main is a list of RUN(test), then check_status.
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <stdint.h>

#include "base/text.h"

#define RUN(test) check_run(#test, test)
#define CHECK(condition) check_that(condition, #condition, __FILE__, __LINE__)
#define CHECK_TEXT(actual, expected) check_text(actual, expected, __FILE__, __LINE__)

void check_run(const char *name, void (*test)(void));
void check_that(bool holds, const char *condition, const char *file, int line);
void check_text(Text actual, const char *expected, const char *file, int line);
int check_status(void);

// Seeded afresh for each test, so that a failure repeats.
uint64_t check_random(void);

#endif

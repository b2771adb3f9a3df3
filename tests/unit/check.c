#include "check.h"

#include <stdio.h>

enum { FAILURES_SHOWN = 5 };

static int failures_in_test;
static bool any_failed;
static uint64_t random_state;

void check_run(const char *name, void (*test)(void))
{
    failures_in_test = 0;
    random_state = 0;
    test();
    printf("%s %s\n", failures_in_test ? "FAIL" : "ok", name);
    fflush(stdout);
    any_failed |= failures_in_test > 0;
}

void check_that(bool holds, const char *condition, const char *file, int line)
{
    if (!holds && failures_in_test++ < FAILURES_SHOWN)
        printf("%s:%d: false: %s\n", file, line, condition);
}

void check_text(Text actual, const char *expected, const char *file, int line)
{
    if (!text_is(actual, expected) && failures_in_test++ < FAILURES_SHOWN)
        printf("%s:%d: '%.*s' is not '%s'\n", file, line, TEXT_ARGS(actual), expected);
}

int check_status(void)
{
    return any_failed;
}

// SplitMix64
uint64_t check_random(void)
{
    uint64_t mixed = random_state += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
    return mixed ^ mixed >> 31;
}

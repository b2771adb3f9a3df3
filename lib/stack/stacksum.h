// Where the time of a profile went, in one of several views.
#ifndef STACK_STACKSUM_H
#define STACK_STACKSUM_H

#include "stack/samples.h"

#define STACKSUM_VIEWS "heavy|tree|callers|folded|lines|addrs|chart"
typedef enum {
    STACKSUM_HEAVY,
    STACKSUM_TREE,
    STACKSUM_CALLERS,
    STACKSUM_FOLDED,
    STACKSUM_LINES,
    STACKSUM_ADDRS,
    STACKSUM_CHART,
} StacksumView;

typedef struct {
    StacksumView view;
    const char *focus; // a symbol or glob, or NULL
    double min_pct;
    SampleOptions samples;
} StacksumOptions;

// Reads the samples, and writes the view.
void stacksum_run(Source *source, StacksumOptions options);

#endif

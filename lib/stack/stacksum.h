// Where the time of a profile went, in one of several views.
#ifndef STACK_STACKSUM_H
#define STACK_STACKSUM_H

#include "stack/profile.h"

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

#define STACKSUM_FORMATS "tsv|speedscope|pprof"
typedef enum { STACKSUM_TSV, STACKSUM_SPEEDSCOPE, STACKSUM_PPROF } StacksumFormat;

typedef struct {
    StacksumView view;
    StacksumFormat format;
    double min_pct;
    SampleOptions samples;
    ProfileOptions profile; // its granularity follows from the view
} StacksumOptions;

// Reads the samples, and writes the view.
void stacksum_run(Source *source, StacksumOptions options);

#endif

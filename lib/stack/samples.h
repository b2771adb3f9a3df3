// The rows of a profile that the options choose, each with its weight.
#ifndef STACK_SAMPLES_H
#define STACK_SAMPLES_H

#include "stack/frame.h"
#include "trace/source.h"
#include "tsv/selector.h"

enum { SAMPLES_ANY_CPU = -1 };

typedef struct {
    const char *stack_column, *weight_column; // NULL for the usual ones
    const char *process, *thread;             // NULL for all
    int64_t cpu;
    int64_t from_ns, to_ns; // from the start of the trace; INT64_MAX for no end
    bool counts_rows, takes_all_states;
    bool lists_samples; // so their times, CPUs and ids are needed
} SampleOptions;

typedef struct {
    Source *source;
    SampleOptions options;
    const SampleRow *sample; // of the source's row
    Selector processes, threads;
    int64_t start_ts; // ROW_NONE until it is known
    bool has_weights;
    uint64_t seen, not_running, weightless, taken;
    int64_t weight, total_weight; // of the current row, and of all that were taken
    Buffer unit;
} SampleReader;

SampleReader samples_open(Source *source, SampleOptions options);

// Moves the source to the next sample. At the end it fails, with the reason, if there was none.
bool samples_next(SampleReader *samples);

void samples_close(SampleReader *samples);

#endif

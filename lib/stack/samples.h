// The rows of a profile that the options choose, each with its weight.
#ifndef STACK_SAMPLES_H
#define STACK_SAMPLES_H

#include "stack/frame.h"
#include "tsv/selector.h"

enum { SAMPLES_ANY_CPU = -1 };

typedef struct {
    const char *stack_column, *weight_column; // NULL for the usual ones
    const char *process, *thread;             // NULL for all
    int64_t cpu;
    int64_t from_ns, to_ns; // from the start of the trace; INT64_MAX for no end
    bool counts_rows, takes_all_states;
} SampleOptions;

typedef struct {
    TsvReader *table;
    SampleOptions options;
    StackColumns stack;
    struct {
        int ts, cpu, pid, tid, process, thread, state, weight, weight_unit, name, text;
    } column;
    Selector processes, threads;
    int64_t start_ts;
    bool knows_start;
    uint64_t seen, not_running, weightless, taken;
    int64_t weight, total_weight; // of the current row, and of all that were taken
    Buffer unit;
} SampleReader;

SampleReader samples_open(TsvReader *table, SampleOptions options);

// Moves the table to the next sample. At the end it fails, with the reason, if there was none.
bool samples_next(SampleReader *samples);

void samples_close(SampleReader *samples);

#endif

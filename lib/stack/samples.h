// The rows of a profile that the options choose, each with its weight.
#ifndef STACK_SAMPLES_H
#define STACK_SAMPLES_H

#include "stack/frame.h"
#include "trace/range_option.h"
#include "tsv/selector.h"

enum { SAMPLES_ANY_CPU = -1 };

// What is added up. SAMPLES_OF_ANY is the first of the others that the input has.
#define SAMPLE_KINDS "sample|alloc|slice"
typedef enum { SAMPLES_OF_CPU, SAMPLES_OF_HEAP, SAMPLES_OF_SLICES, SAMPLES_OF_ANY } SampleKind;

typedef struct {
    SampleKind kind;
    const char *stack_column, *weight_column; // NULL for the usual ones
    const char *process, *thread;             // NULL for all
    int64_t cpu;
    RangeOption range;
    bool counts_rows, takes_all_states;
    bool lists_samples; // so their times, CPUs and ids are needed
} SampleOptions;

// Of the rows of one kind.
typedef struct {
    uint64_t seen, not_running, weightless, taken;
    int64_t weight; // of all that were taken, whatever its sign
} SampleTally;

typedef struct {
    Source *source;
    SampleOptions options;
    const SampleRow *sample; // of the source's row, unless that is a slice
    SampleKind kind;         // the best so far
    Selector processes, threads;
    Range range; // on the trace's clock, from the first row on
    bool has_weights;
    SampleTally tally;
    int64_t weight; // of the current row; only an allocation's may be negative
    Buffer unit;
    Intern losses[SAMPLES_OF_ANY]; // their warnings, which wait until the kind is known
} SampleReader;

SampleReader samples_open(Source *source, SampleOptions options);

// Moves the source to the next sample. At the end it fails, with the reason, if there was none.
bool samples_next(SampleReader *samples);

// Whether the rows that came before this one are void. A pipe can be read only once, so rows are
// taken until a better kind turns up, or a name that equals what was held for a glob.
static inline bool samples_start_over(const SampleReader *samples)
{
    return samples->tally.taken == 1;
}

void samples_close(SampleReader *samples);

#endif

// The options --from and --to.
#ifndef TRACE_RANGE_OPTION_H
#define TRACE_RANGE_OPTION_H

#include "trace/source.h"

// "1.5s" counts from the start of the trace, and "@1500000000" is a ts as the tables print it.
typedef struct {
    const char *typed; // NULL if the option is absent
    int64_t ns;
    bool is_ts;
} TimeOption;

// {0} is the whole trace.
typedef struct {
    TimeOption from, to;
} RangeOption;

// Either may be NULL. A time that cannot be read, or a --from after --to, is bad usage.
RangeOption range_option_parse(const char *from, const char *to);

static inline bool range_option_is_set(RangeOption option)
{
    return option.from.typed || option.to.typed;
}

// On the clock of a trace with these bounds. An end that is absent is INT64_MIN or INT64_MAX.
// Fails if it lies wholly outside the trace.
Range range_option_resolve(RangeOption option, Range trace);

#endif

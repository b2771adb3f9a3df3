// What the tables about frames share.
#ifndef JANK_PUT_H
#define JANK_PUT_H

#include "tsv/writer.h"

// A header that waits for the first row, so that an input without frames gives no table at all.
typedef struct {
    const char *columns;
    bool is_written;
} JankHeader;

static inline void jank_put_header(JankHeader *header)
{
    if (!header->is_written)
        tsv_write_header(header->columns);
    header->is_written = true;
}

static inline void jank_put_ms_if(bool is_known, int64_t ns)
{
    if (is_known)
        tsv_put_ms(ns);
    else
        tsv_put_empty();
}

// The start of the interval that holds `ts`, or 0 if there are no intervals.
static inline int64_t jank_interval_ts(int64_t ts, int64_t trace_start_ts, int64_t every_ns)
{
    if (every_ns == 0)
        return 0;
    return ts < trace_start_ts ? trace_start_ts : ts - (ts - trace_start_ts) % every_ns;
}

#endif

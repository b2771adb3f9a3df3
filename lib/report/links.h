// Links from the page to a place in a trace, in the Perfetto UI. They need TRACE_URL.
#ifndef REPORT_LINKS_H
#define REPORT_LINKS_H

#include "report/page.h"

// Nanoseconds, each NAN if it is not known.
typedef struct {
    double ts, dur;             // what the UI shows
    double slice_ts, slice_dur; // the slice that it selects
} TracePlace;

// The frame, launch or hang of a row that has ts and slice_ts, and lasts `ms`.
TracePlace links_place_of(const Sheet *sheet, size_t row, double ms);

// Adds nothing if the run has no trace that the UI could load. `place` is NULL for all of it.
void links_add(Page *page, const Run *run, const TracePlace *place);

#endif

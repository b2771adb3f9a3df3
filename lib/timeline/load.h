// Reads a source's rows into a timeline.
#ifndef TIMELINE_LOAD_H
#define TIMELINE_LOAD_H

#include "timeline/timeline.h"

typedef struct {
    // Any of state, slice, counter, frame, sample and cpu. The names of threads come with them.
    Kinds kinds;
    const char *columns; // these two as in a Request
    Kind only_kind;
    bool skips_turns; // states_of_cpu will not be called
    // The rest may be NULL.
    bool (*takes_counter)(Text name);
    bool (*is_landmark)(Text pattern);
    Text (*function_of)(Text stack); // what a sample counts for; nothing leaves it out
} TimelineRequest;

Timeline *timeline_load(Source *source, TimelineRequest request);

// The same in two steps, for a trace that others read in between. They get every kind but state.
Timeline *timeline_import_all(Source *source);
Timeline *timeline_fill(Timeline *timeline, TimelineRequest request);

#endif

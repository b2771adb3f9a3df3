// The ANRs that system_server marks: an app did not answer in time.
#ifndef ANDROID_ANRS_H
#define ANDROID_ANRS_H

#include "timeline/timeline.h"

// An app has this long to answer an input event, which is the shortest of the limits.
#define ANR_TIMEOUT (5000 * NS_PER_MS)

typedef struct {
    int64_t ts; // when it was declared
    Text process_name, subject;
    Process *process; // NULL if the trace does not have it
} Anr;

typedef ARRAY(Anr) Anrs;

// The caller frees the items.
Anrs anrs_find(Timeline *timeline);

#endif

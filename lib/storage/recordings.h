// Tells the pieces of one recording from separate recordings, when several were joined.
#ifndef STORAGE_RECORDINGS_H
#define STORAGE_RECORDINGS_H

#include "storage/loss.h"

typedef struct {
    Range span;      // of its times
    bool has_config; // so it is a recording from its start
} SessionSpan;

// It starts as {0}.
typedef ARRAY(SessionSpan) SessionSpans;

// Adds a loss unless they are one recording, and frees the list.
void recordings_finish(SessionSpans *recordings, Losses *losses);

#endif

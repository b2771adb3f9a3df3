// The tables of startblame. The timeline has ANDROID_BLAME_KINDS.
#ifndef ANDROID_STARTBLAME_H
#define ANDROID_STARTBLAME_H

#include "blame/rows.h"

#define STARTBLAME_COLUMNS "package type phase " BLAME_COLUMNS " ts pid"

typedef struct {
    const char *process; // a PROCESS, or NULL
    bool to_full_display;
    BlameGrouping grouping;
} StartblameOptions;

void startblame_write_rows(Timeline *timeline, StartblameOptions options);
void startblame_write_stacks(Timeline *timeline, StartblameOptions options);

// Perfetto's own breakdown, over its own interval.
void startblame_write_reasons(Timeline *timeline, StartblameOptions options);

#endif

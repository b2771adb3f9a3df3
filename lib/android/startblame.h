// The tables of startblame. The timeline has ANDROID_BLAME_KINDS.
#ifndef ANDROID_STARTBLAME_H
#define ANDROID_STARTBLAME_H

#include "blame/tables.h"

void startblame_write_rows(Timeline *timeline, StartblameOptions options);
void startblame_write_stacks(Timeline *timeline, StartblameOptions options);

// Perfetto's own breakdown, over its own interval.
void startblame_write_reasons(Timeline *timeline, StartblameOptions options);

#endif

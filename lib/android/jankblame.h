// The tables of jankblame. The timeline has ANDROID_BLAME_KINDS.
#ifndef ANDROID_JANKBLAME_H
#define ANDROID_JANKBLAME_H

#include "blame/tables.h"

void jankblame_write_frames(Timeline *timeline, JankblameOptions options);
void jankblame_write_causes(Timeline *timeline, JankblameOptions options);
void jankblame_write_slices(Timeline *timeline, JankblameOptions options);

// The breakdown of all frames, late or not.
void jankblame_write_breakdown(Timeline *timeline, JankblameOptions options);

#endif

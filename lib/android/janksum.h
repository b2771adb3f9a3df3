// The tables of janksum. The timeline has ANDROID_FRAME_KINDS and thread states, which show
// when a thread that draws by itself was idle.
#ifndef ANDROID_JANKSUM_H
#define ANDROID_JANKSUM_H

#include "blame/tables.h"

void janksum_write_summary(Timeline *timeline, JanksumOptions options);
void janksum_write_frames(Timeline *timeline, JanksumOptions options);

#endif

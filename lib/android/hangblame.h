// hangblame for Android: a row for each hang. The timeline has ANDROID_THREAD_KINDS.
#ifndef ANDROID_HANGBLAME_H
#define ANDROID_HANGBLAME_H

#include "blame/tables.h"

#define HANGBLAME_LEAST_NS (250 * NS_PER_MS)

// `process` is a PROCESS, or NULL.
void hangblame_write(Timeline *timeline, const char *process, int64_t least_ns);

#endif

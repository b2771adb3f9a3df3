// The frame timeline's jank types, such as "App Deadline Missed, Buffer Stuffing", as bits.
#ifndef ANDROID_JANK_TYPES_H
#define ANDROID_JANK_TYPES_H

#include "base/buffer.h"

// The types that nobody can see have no bit, so a frame is late if it has any.
enum {
    JANK_TYPE_APP = 1 << 0,
    JANK_TYPE_RESYNCED = 1 << 1,
    JANK_TYPE_COMPOSITOR = 1 << 2,
    JANK_TYPE_DISPLAY = 1 << 3,
    JANK_TYPE_BUFFER_STUFFING = 1 << 4,
    JANK_TYPE_COMPOSITOR_STUFFING = 1 << 5,
    JANK_TYPE_PREDICTION = 1 << 6,
    JANK_TYPE_DROPPED = 1 << 7,
    JANK_TYPE_OTHER = 1 << 8,
};

unsigned jank_types_parse(Text list);

// Adds to `list` the types of another layer that it lacks. "None" gives way to any other.
void jank_types_merge(Buffer *list, Text more);

#endif

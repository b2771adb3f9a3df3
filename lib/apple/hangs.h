// The rows of potential-hangs.
#ifndef APPLE_HANGS_H
#define APPLE_HANGS_H

#include "apple/recording.h"

typedef struct {
    Range range;
    AppleProcess process;
    int64_t tid;
    Text thread, type;
} AppleHang;

typedef ARRAY(AppleHang) AppleHangs;

// In the order of their starts. None if the run lacks the table.
AppleHangs apple_hangs_read(AppleRecording *recording);

#endif

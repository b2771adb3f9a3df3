// Decides who missed a frame's deadline. If it was the app, the blame engine tells why.
#ifndef ANDROID_JANK_VERDICT_H
#define ANDROID_JANK_VERDICT_H

#include "android/frame_path.h"
#include "blame/verdict.h"

typedef enum { SIDE_OF_NONE, SIDE_OF_APP, SIDE_OF_COMPOSITOR } FrameSide;

// The late frame that a run of knock-on and stuffed frames goes back to.
typedef struct {
    int64_t id;
    Thread *thread; // of its guilty slice; NULL if it has none
    Slice slice;
} JankOrigin;

typedef struct {
    Frame frame;
    FrameContext context;
    bool follows_late; // no healthy frame or pause came between it and the last late one
    int64_t late_id;   // that frame
    JankOrigin origin; // its own, unless it is a knock-on or stuffed one
    Breakdown breakdown;
    Baseline baseline;
    // jank_judge sets these, and `origin` if the frame is its own origin.
    bool is_examined;
    FrameSide side;
    Verdict verdict;
} JudgedFrame;

// Whether the verdict may rest on the breakdown, and not on the jank type alone.
bool jank_is_examined(const Frame *frame);

void jank_judge(JudgedFrame *late);

#endif

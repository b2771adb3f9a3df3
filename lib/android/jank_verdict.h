// Decides who missed a frame's deadline. If it was the app, the blame engine tells why.
#ifndef ANDROID_JANK_VERDICT_H
#define ANDROID_JANK_VERDICT_H

#include "android/frame_path.h"
#include "blame/verdict.h"

typedef enum { SIDE_OF_NONE, SIDE_OF_APP, SIDE_OF_COMPOSITOR } FrameSide;

typedef struct {
    Frame frame;
    FrameContext context;
    bool follows_late; // no healthy frame or pause came between it and the last late one
    int64_t late_id;   // that frame
    int64_t origin_id; // the frame that a knock-on or stuffed one goes back to, else its own
    Breakdown breakdown;
    Baseline baseline;
    // jank_judge sets these, and origin_id if the frame is its own origin.
    bool is_examined;
    FrameSide side;
    Verdict verdict;
} JudgedFrame;

// Whether the verdict will rest on the breakdown, and not on the jank type alone.
bool jank_is_examined(const Frame *frame);

void jank_judge(JudgedFrame *late);

#endif

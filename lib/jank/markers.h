// The names that Android itself gives to slices and threads. No app's name belongs here.
#ifndef JANK_MARKERS_H
#define JANK_MARKERS_H

#include <stdint.h>

#include "base/buffer.h"

#define JANK_NO_TOKEN INT64_C(-1)

// The slices that frames are built from.
typedef enum {
    JANK_LANDMARK_NONE,
    JANK_LANDMARK_DO_FRAME,
    JANK_LANDMARK_RESYNC, // inside a doFrame, which it gives a second token
    JANK_LANDMARK_VSYNC_REQUEST,
    JANK_LANDMARK_VIEW_DRAW,
    JANK_LANDMARK_DRAW_FRAME,
    JANK_LANDMARK_GPU_WAIT,
} JankLandmark;

// Sets *token to the frame's token, or to JANK_NO_TOKEN.
JankLandmark jank_landmark(Text slice, int64_t *token);

// A quick test that spares most slices the call above.
static inline bool jank_may_be_landmark(Text slice)
{
    int first = slice.size ? (unsigned char)slice.data[0] : 0;
    return (first == 'C') | (first == 'D') | (first == 'd') | (first == 'w');
}

// Whether it is a doFrame or a DrawFrame.
bool jank_is_frame_slice(Text slice);

// "DrawFrames 123" gives "DrawFrames". Any other slice keeps its name.
Text jank_without_token(Text slice);

// What a slice says about the time inside it.
typedef enum {
    JANK_MARKER_NONE,   // a step of the app's own
    JANK_MARKER_DETAIL, // the system's, and of no meaning by itself
    JANK_MARKER_MONITOR,
    JANK_MARKER_RUNTIME_LOCK,
    JANK_MARKER_BINDER,
    JANK_MARKER_GC,
    JANK_MARKER_GPU,
    JANK_MARKER_HANDOFF, // the UI thread waits for RenderThread
    JANK_MARKER_ALLOCATION,
    JANK_MARKER_SURFACE, // a step whose insides are all the system's
    JANK_MARKER_DEQUEUE, // the same, and one that waits for a free buffer
} JankMarker;

JankMarker jank_marker(Text slice);

// Whether such a slice can be the guilty one. The others count towards the slice around them.
static inline bool jank_marker_is_step(JankMarker marker)
{
    return marker == JANK_MARKER_NONE || marker == JANK_MARKER_SURFACE ||
           marker == JANK_MARKER_DEQUEUE;
}

// What a lock's marker tells. Whatever it lacks is empty, or 0.
typedef struct {
    Text owner, method;
    int64_t owner_tid;
} JankLock;

JankLock jank_marker_lock(Text slice);

// "IWindowSession::relayout" for a binder server's slice, or nothing for any other.
Text jank_marker_binder_method(Text slice);

bool jank_is_render_thread(Text thread);
bool jank_is_binder_thread(Text thread);
bool jank_is_collector_thread(Text thread);

// Appends the name with '*' for each number or id, and with one space for each run of them.
void jank_fold_name(Buffer *out, Text slice);

// The app in a layer's name: "TX - com.app/com.app.Main#12" gives "com.app".
Text jank_layer_owner(Text layer);

#endif

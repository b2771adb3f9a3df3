// The names that Android itself gives to slices, threads and counters. No app's name belongs here.
#ifndef ANDROID_NAMES_H
#define ANDROID_NAMES_H

#include "android/frame.h"
#include "blame/engine.h"
#include "timeline/load.h"

// What its markers mean to the blame engine.
extern const Platform android_platform;

// It ends with engine_free.
static inline Engine android_engine(Timeline *timeline)
{
    return (Engine){.timeline = timeline, .platform = &android_platform};
}

// What to load of a trace, for rows of these kinds.
TimelineRequest android_request(Kinds kinds);

// The kinds that frames and launches are found in, those that explain a thread's time, and both.
#define ANDROID_FRAME_KINDS (ONLY(SLICE) | ONLY(FRAME) | ONLY(COUNTER))
#define ANDROID_THREAD_KINDS (ONLY(SLICE) | ONLY(COUNTER) | ONLY(STATE) | ONLY(CPU) | ONLY(SAMPLE))
#define ANDROID_BLAME_KINDS (ANDROID_FRAME_KINDS | ANDROID_THREAD_KINDS)

// system_server writes "ErrorId:PROCESS PID#UUID" and "Subject(for ErrorId UUID):TEXT" at an ANR.
#define ANDROID_ANR_COUNTER "ErrorId:"
#define ANDROID_ANR_SUBJECT_COUNTER "Subject(for ErrorId "

// The slices that frames and launches are built from.
typedef enum {
    LANDMARK_NONE,
    LANDMARK_DO_FRAME,
    LANDMARK_RESYNC, // inside a doFrame, which it gives a second token
    LANDMARK_VSYNC_REQUEST,
    LANDMARK_VIEW_DRAW,
    LANDMARK_DRAW_FRAME,
    LANDMARK_GPU_WAIT,
    LANDMARK_QUEUE_BUFFER,
    LANDMARK_LAUNCH,
} LandmarkType;

// Sets *token to the frame's token, or to NO_TOKEN.
LandmarkType android_landmark(Text slice, int64_t *token);

bool android_is_compositor(const Process *process);

// Whether it is one of system_server's threads that animate windows.
bool android_is_animation_thread(Text thread);

// Whether it may be SurfaceFlinger's count of a layer's queued buffers.
bool android_is_layer_counter(Text name);

// The app in a layer's name: "TX - com.app/com.app.Main#12" gives "com.app".
Text android_layer_owner(Text layer);

#endif

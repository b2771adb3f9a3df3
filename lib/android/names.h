// The names that Android itself gives to slices, threads and counters. No app's name belongs here.
#ifndef ANDROID_NAMES_H
#define ANDROID_NAMES_H

#include "android/frame.h"
#include "blame/engine.h"
#include "timeline/load.h"

// What its markers mean to the blame engine.
extern const Platform android_platform;

// What to load of a trace, for rows of these kinds.
TimelineRequest android_request(Kinds kinds);

// The kinds that frames and launches are found in, and those that explain a window.
#define ANDROID_FRAME_KINDS (ONLY(SLICE) | ONLY(FRAME) | ONLY(COUNTER))
#define ANDROID_BLAME_KINDS (ANDROID_FRAME_KINDS | ONLY(STATE) | ONLY(CPU) | ONLY(SAMPLE))

// The slices that frames and launches are built from.
typedef enum {
    LANDMARK_NONE,
    LANDMARK_DO_FRAME,
    LANDMARK_RESYNC, // inside a doFrame, which it gives a second token
    LANDMARK_VSYNC_REQUEST,
    LANDMARK_VIEW_DRAW,
    LANDMARK_DRAW_FRAME,
    LANDMARK_GPU_WAIT,
    LANDMARK_LAUNCH,
} LandmarkType;

// Sets *token to the frame's token, or to NO_TOKEN.
LandmarkType android_landmark(Text slice, int64_t *token);

// The app in a layer's name: "TX - com.app/com.app.Main#12" gives "com.app".
Text android_layer_owner(Text layer);

#endif

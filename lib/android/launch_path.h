// The critical path of a launch, from the intent to the end of the frame that displays it.
#ifndef ANDROID_LAUNCH_PATH_H
#define ANDROID_LAUNCH_PATH_H

#include "android/launch.h"
#include "blame/window.h"

// The phases of a launch's window.
enum {
    START_SYSTEM,
    START_PROCESS,
    START_APPLICATION,
    START_ACTIVITY,
    START_FRAME,
    START_RENDER,
    START_CONTENT
};

static inline const char *launch_phase_name(uint32_t phase)
{
    return (const char *const[]){"system", "process", "application", "activity",
                                 "frame",  "render",  "content"}[phase];
}

// The launch has reached that display. It replaces the window, and keeps its memory.
void launch_path_find(Window *window, Timeline *timeline, const Launch *launch,
                      bool to_full_display);

// NULL if the launch has no process, or the trace has nothing of that thread.
Thread *launch_main_thread(Timeline *timeline, const Launch *launch);

#endif

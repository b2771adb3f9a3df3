// Finds a trace's launches, with their processes and the frames that end them.
#ifndef ANDROID_LAUNCHES_H
#define ANDROID_LAUNCHES_H

#include "android/launch.h"

// `process` is a PROCESS or NULL. Fails if there is no launch. The caller frees the items.
Launches launches_find(Timeline *timeline, const char *process);

// Warns of the launches that lack the frame that ends them.
void launches_warn(const Launches *launches);

#endif

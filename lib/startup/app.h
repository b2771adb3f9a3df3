// What one process drew and when it called reportFullyDrawn. Of its frames, only those are kept
// that are the first after a launch began or after such a call.
#ifndef STARTUP_APP_H
#define STARTUP_APP_H

#include "startup/launches.h"

#define APP_NEVER INT64_MAX

enum { APP_RECENT_FRAMES = 8, APP_NO_FRAME_ID = -1 };

typedef struct {
    int64_t start_ns, end_ns;
    int64_t id;
    int64_t drawn_ns; // the end of its DrawFrame
    bool has_ui, has_draw, has_timeline;
} AppFrame;

// It starts as {0}.
typedef struct {
    AppFrame recent[APP_RECENT_FRAMES]; // a ring of those whose parts may still come
    size_t frame_count;
    ARRAY(AppFrame) kept;
    ARRAY(int64_t) reports;
    size_t served_reports;
    bool has_drawn;
    int64_t latest_start_ns;
} App;

// The three parts of a frame: Choreographer#doFrame, DrawFrame, and its actual timeline row.
void app_read_ui(App *app, const Launches *launches, int64_t id, int64_t ts);
void app_read_draw(App *app, int64_t id, int64_t end_ns);
void app_read_timeline(App *app, const Launches *launches, int64_t id, int64_t ts, int64_t end_ns);

void app_finish(App *app, const Launches *launches);

typedef struct {
    int64_t initial_ns, report_ns, full_ns;
} Display;

// For a launch at `start_ns`, of which nothing begins after `limit_ns`. APP_NEVER is missing.
Display app_display(const App *app, int64_t start_ns, int64_t limit_ns);

void app_free(App *app);

// How many of `count` times in rising order are before `ts`. Each starts an item of `size` bytes.
size_t app_count_before(const void *times, size_t count, size_t size, int64_t ts);

#endif

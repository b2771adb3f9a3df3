#include "startup/app.h"

size_t app_count_before(const void *times, size_t count, size_t size, int64_t ts)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        int64_t time;
        memcpy(&time, (const char *)times + middle * size, sizeof time);
        if (time < ts)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static size_t starts_until(const Launches *launches, int64_t ts)
{
    return app_count_before(launches->starts.items, launches->starts.count, sizeof ts, ts + 1);
}

static void retire(App *app, const Launches *launches, const AppFrame *frame)
{
    if (!frame->has_ui || !frame->has_draw)
        return;
    size_t starts_before = app->has_drawn ? starts_until(launches, app->latest_start_ns) : 0;
    bool is_first = starts_until(launches, frame->start_ns) > starts_before;
    while (app->served_reports < app->reports.count &&
           app->reports.items[app->served_reports] < frame->end_ns) {
        app->served_reports++;
        is_first = true;
    }
    if (is_first)
        ARRAY_PUSH(&app->kept, *frame);
    app->has_drawn = true;
    app->latest_start_ns = frame->start_ns;
}

// With no id, the latest frame.
static AppFrame *find_frame(App *app, int64_t id)
{
    for (size_t age = 1; age <= MIN(app->frame_count, APP_RECENT_FRAMES); age++) {
        AppFrame *frame = &app->recent[(app->frame_count - age) % APP_RECENT_FRAMES];
        if (id == APP_NO_FRAME_ID ? frame->has_ui : frame->id == id)
            return frame;
    }
    return NULL;
}

static AppFrame *find_or_add_frame(App *app, const Launches *launches, int64_t id, int64_t ts)
{
    AppFrame *frame = id == APP_NO_FRAME_ID ? NULL : find_frame(app, id);
    if (frame)
        return frame;
    frame = &app->recent[app->frame_count++ % APP_RECENT_FRAMES];
    retire(app, launches, frame);
    *frame = (AppFrame){.start_ns = ts, .end_ns = ts, .id = id};
    return frame;
}

void app_read_ui(App *app, const Launches *launches, int64_t id, int64_t ts)
{
    find_or_add_frame(app, launches, id, ts)->has_ui = true;
}

void app_read_draw(App *app, int64_t id, int64_t end_ns)
{
    AppFrame *frame = find_frame(app, id);
    if (!frame)
        return;
    if (!frame->has_draw)
        frame->drawn_ns = end_ns;
    if (!frame->has_timeline)
        frame->end_ns = MAX(frame->end_ns, end_ns);
    frame->has_draw = true;
}

void app_read_timeline(App *app, const Launches *launches, int64_t id, int64_t ts, int64_t end_ns)
{
    AppFrame *frame = find_or_add_frame(app, launches, id, ts);
    frame->end_ns = frame->has_timeline ? MAX(frame->end_ns, end_ns) : end_ns;
    frame->has_timeline = true;
}

void app_finish(App *app, const Launches *launches)
{
    for (size_t i = 0; i < APP_RECENT_FRAMES; i++)
        retire(app, launches, &app->recent[(app->frame_count + i) % APP_RECENT_FRAMES]);
}

Display app_display(const App *app, int64_t start_ns, int64_t limit_ns)
{
    Display display = {APP_NEVER, APP_NEVER, APP_NEVER};
    size_t report =
        app_count_before(app->reports.items, app->reports.count, sizeof start_ns, start_ns);
    if (report < app->reports.count && app->reports.items[report] < limit_ns)
        display.report_ns = app->reports.items[report];
    const AppFrame *frames = app->kept.items;
    for (size_t i = app_count_before(frames, app->kept.count, sizeof *frames, start_ns);
         i < app->kept.count && frames[i].start_ns < limit_ns; i++) {
        if (display.initial_ns == APP_NEVER)
            display.initial_ns = frames[i].drawn_ns;
        if (frames[i].end_ns > display.report_ns)
            display.full_ns = frames[i].drawn_ns;
        if (display.report_ns == APP_NEVER || display.full_ns != APP_NEVER)
            break;
    }
    return display;
}

void app_free(App *app)
{
    free(app->kept.items);
    free(app->reports.items);
}

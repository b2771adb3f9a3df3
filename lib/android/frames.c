#include "android/frames.h"

#include "android/frame_handover.h"
#include "android/frame_slices.h"
#include "android/names.h"

#define SETTLE_INTERVAL (50 * NS_PER_MS)

// The kernel keeps only the last 15 bytes of an app's name, and a layer may have all of it.
static void name_by_layer(Process *process, Text layer)
{
    if (process->name.size > 0 && !process->has_thread_name)
        return;
    Text owner = android_layer_owner(layer);
    if (text_equal(text_from(owner, owner.size - MIN(process->name.size, owner.size)),
                   process->name)) {
        process->name = owner;
        process->has_thread_name = false;
    }
}

static void add_row(FrameBuilder *frames, const TimelineFrame *row)
{
    if (row->is_open && !row->is_actual)
        return;
    frames->best_sign = SIGN_TIMELINE;
    if (!row->process) {
        DisplayFrame *display = frame_builder_display(frames, row->token);
        *(row->is_actual ? &display->actual : &display->expected) = row->range;
        Ticks presents = {&frames->pages, &frames->presents};
        if (!row->is_actual &&
            (frames->presents.count == 0 ||
             vsync_tick_ts(presents, frames->presents.count - 1) < row->range.end))
            TRACK_ADD(&frames->pages, &frames->presents, Point)->ts = row->range.end;
        return;
    }
    name_by_layer(row->process, timeline_text(frames->timeline, row->layer));
    if (row->token != NO_TOKEN)
        pending_frame_add_row(frame_builder_open(frames, row->process, row->token, row->range.ts),
                              row, timeline_text(frames->timeline, row->jank_type));
}

void frames_require_some(const Timeline *timeline, FrameCounts counts)
{
    const char *file_name = timeline->source->name;
    if (timeline->thread_slices.end == 0)
        source_require(timeline->source, "timeline", "run pftrace2tsv without -k and -c");
    if (counts.counted == 0)
        fail("%s: the trace has no frames; record while the app draws, with the data source "
             "android.surfaceflinger.frametimeline (Android 12 and later) and the atrace "
             "categories gfx and view",
             file_name);
    const char *remedy = "record the atrace category gfx, which has the counter VSYNC-app";
    if (counts.unjudged == counts.counted)
        fail("%s: the trace has no frame timeline, and too few frames to show the vsync period; %s",
             file_name, remedy);
    if (counts.unjudged > 0)
        warning("the vsync period is unknown for %zu frames, so none of them counts as late; %s",
                counts.unjudged, remedy);
}

static Track *vsync_track(Timeline *timeline, Track *none)
{
    Track *best = none;
    for (size_t i = 0; i < timeline->counters.count; i++) {
        Counter *counter = &timeline->counters.items[i];
        if (text_is(timeline_text(timeline, counter->series.name), "VSYNC-app") &&
            counter->points.count > best->count)
            best = &counter->points;
    }
    return best;
}

// Learns what was recorded, and which threads draw by themselves.
static void survey(FrameBuilder *frames)
{
    Timeline *timeline = frames->timeline;
    for (size_t i = 0; i < timeline->landmarks.count; i++) {
        Landmark at = TRACK_AT(&timeline->pages, &timeline->landmarks, Landmark, i);
        Thread *thread = timeline->threads.items[at.thread];
        Slice slice = thread_slice(timeline, thread, at.slice);
        int64_t token;
        LandmarkType type = android_landmark(timeline_text(timeline, slice.pattern), &token);
        frames->has_view |= type == LANDMARK_DO_FRAME;
        frames->has_gfx |= type == LANDMARK_DRAW_FRAME || type == LANDMARK_QUEUE_BUFFER;
        if (type == LANDMARK_DRAW_FRAME)
            surfaces_add_draw_frame(&frames->surfaces, thread);
        else if (type == LANDMARK_QUEUE_BUFFER && thread->process &&
                 slice.range.end != SLICE_OPEN && range_ns(slice.range) > 0)
            surfaces_add_queue(&frames->surfaces, thread, &slice);
    }
    for (size_t i = 0; i < frames->surfaces.of_threads.count; i++)
        frame_slices_open_surface(frames, frames->surfaces.of_threads.items[i].thread, INT64_MIN);
    present_find_layers(&frames->layers, timeline);
}

FrameCounts frames_find(Timeline *timeline, FrameHandler handler, void *context)
{
    PageStore *pages = &timeline->pages;
    FrameBuilder frames = {.timeline = timeline,
                           .handler = handler,
                           .context = context,
                           .best_sign = SIGN_VIEW_DRAW,
                           .vsyncs = {pages, vsync_track(timeline, &(Track){0})}};
    frames.surfaces.timeline = timeline;
    survey(&frames);
    int64_t settle_ts = INT64_MIN;
    for (size_t row = 0, mark = 0;
         row < timeline->frames.count || mark < timeline->landmarks.count;) {
        int64_t row_ts = row < timeline->frames.count
                             ? TRACK_AT(pages, &timeline->frames, TimelineFrame, row).range.ts
                             : INT64_MAX;
        int64_t ts = mark < timeline->landmarks.count
                         ? TRACK_AT(pages, &timeline->landmarks, Landmark, mark).ts
                         : INT64_MAX;
        if (MIN(ts, row_ts) >= settle_ts) {
            frame_handover_settle(&frames, MIN(ts, row_ts));
            settle_ts = MIN(ts, row_ts) + SETTLE_INTERVAL;
        }
        if (ts < row_ts) {
            frame_slices_add(&frames, TRACK_AT(pages, &timeline->landmarks, Landmark, mark++));
        } else {
            TimelineFrame copy = TRACK_AT(pages, &timeline->frames, TimelineFrame, row++);
            add_row(&frames, &copy);
        }
    }
    frame_handover_settle(&frames, INT64_MAX);
    frame_builder_free(&frames);
    return frames.counts;
}

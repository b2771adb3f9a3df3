#include "android/frame_builder.h"

// With no timeline it takes more of the trace to find when a frame was due, and the vsync period.
#define TIMELINE_MARGIN (200 * NS_PER_MS)
#define ESTIMATE_MARGIN (1000 * NS_PER_MS)

// Tokens count up, so a table indexed by their low bits holds the latest half minute at 120 Hz.
enum { DISPLAY_FRAMES = 1 << 12 };

int64_t frame_builder_margin_ns(const FrameBuilder *frames)
{
    return frames->best_sign == SIGN_TIMELINE ? TIMELINE_MARGIN : ESTIMATE_MARGIN;
}

ProcessFrames *frame_builder_app(FrameBuilder *frames, const Process *process)
{
    return ARRAY_AT(&frames->apps, process->number);
}

PendingFrame *frame_builder_find(FrameBuilder *frames, const Process *process, int64_t token)
{
    uint32_t slot = map_get(&frame_builder_app(frames, process)->slot_of_token, (uint64_t)token);
    return slot == MAP_ABSENT ? NULL : frames->slots.items[slot];
}

PendingFrame *frame_builder_open(FrameBuilder *frames, Process *process, int64_t token, int64_t ts)
{
    PendingFrame *pending = frame_builder_find(frames, process, token);
    if (pending)
        return pending;
    if (frames->free_slots.count == 0) {
        ARRAY_PUSH(&frames->free_slots, (uint32_t)frames->slots.count);
        ARRAY_PUSH(&frames->slots, NEW(PendingFrame));
    }
    uint32_t slot = frames->free_slots.items[--frames->free_slots.count];
    pending = frames->slots.items[slot];
    *pending = (PendingFrame){
        .frame = {.process = process,
                  .token = token,
                  .id = token,
                  .range = {ts, ts},
                  .next_ts = INT64_MAX},
        .slot = slot,
        .first_ts = ts,
        .tokens = {token, NO_TOKEN},
        .lookback_ns = frame_builder_margin_ns(frames),
    };
    if (token != NO_TOKEN)
        map_put(&frame_builder_app(frames, process)->slot_of_token, (uint64_t)token, slot);
    ARRAY_PUSH(&frames->open, pending);
    return pending;
}

void frame_builder_close(FrameBuilder *frames, PendingFrame *pending)
{
    ProcessFrames *app = frame_builder_app(frames, pending->frame.process);
    pending->frame.render_thread = NULL; // its thread may still point to it
    for (size_t i = 0; i < COUNT_OF(pending->tokens); i++)
        if (frame_builder_find(frames, pending->frame.process, pending->tokens[i]) == pending)
            map_remove(&app->slot_of_token, (uint64_t)pending->tokens[i]);
    for (size_t i = 0; i < RECENT_FRAMES; i++)
        if (app->recent[i] == pending)
            app->recent[i] = NULL;
    buffer_free(&pending->frame.type_names);
    ARRAY_PUSH(&frames->free_slots, pending->slot);
}

DisplayFrame *frame_builder_display(FrameBuilder *frames, int64_t token)
{
    DisplayFrame *display = ARRAY_AT(&frames->displays, (uint64_t)token % DISPLAY_FRAMES);
    if (display->token != token)
        *display = (DisplayFrame){.token = token};
    return display;
}

void frame_builder_free(FrameBuilder *frames)
{
    for (size_t i = 0; i < frames->slots.count; i++) {
        buffer_free(&frames->slots.items[i]->frame.type_names);
        free(frames->slots.items[i]);
    }
    for (size_t i = 0; i < frames->apps.count; i++) {
        map_free(&frames->apps.items[i].slot_of_token);
        track_free(&frames->apps.items[i].rhythm.do_frames);
    }
    free(frames->apps.items);
    free(frames->slots.items);
    free(frames->open.items);
    free(frames->free_slots.items);
    free(frames->threads.items);
    free(frames->displays.items);
    track_free(&frames->presents);
    track_free_store(&frames->pages);
    surfaces_free(&frames->surfaces);
    present_free(&frames->layers);
}

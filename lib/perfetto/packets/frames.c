#include "perfetto/packets/frames.h"

#include "storage/cells.h"

// Each layer repeats its frame's expectation at the same time, so old ones can be forgotten.
enum { REMEMBERED_FRAMES = 4 << 10 };

// SurfaceFlinger ends a frame that it never presented at about INT64_MAX.
#define LATEST_TS (INT64_MAX - 10000000000)

static void add_jank_type(Buffer *cells, int32_t bits)
{
    static const struct {
        int32_t bit;
        const char *name;
    } types[] = {
        {2, "SurfaceFlinger Scheduling"},
        {4, "Prediction Error"},
        {8, "Display HAL"},
        {16, "SurfaceFlinger CPU Deadline Missed"},
        {32, "SurfaceFlinger GPU Deadline Missed"},
        {64, "App Deadline Missed"},
        {4096, "App Resynced Jitter"},
        {128, "Buffer Stuffing"},
        {256, "Unknown Jank"},
        {512, "SurfaceFlinger Stuffing"},
        {1024, "Dropped Frame"},
        {2048, "Non Animating"},
        {8192, "Display not ON"},
        {16384, "ModeChange in progress"},
        {32768, "PowerModeChange in progress"},
    };
    size_t start = cells->size;
    if (bits == 0 || bits == 1)
        buffer_append(cells, bits ? TEXT("None") : TEXT("Unspecified"));
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (bits & types[i].bit) {
            buffer_append(cells, cells->size > start ? TEXT(", ") : TEXT(""));
            buffer_append(cells, text_of(types[i].name));
        }
    }
    cells_end_cell(cells);
}

static Text cells_of(Buffer *cells, const Pb__SurfaceFrame *frame, bool is_actual)
{
    static const char *const presents[] = {"Unspecified Present", "On-time Present",
                                           "Late Present",        "Early Present",
                                           "Dropped Frame",       "Unknown Present"};
    cells_add_int(cells, is_actual);
    cells_add_int(cells, frame->token);
    cells_add_int(cells, frame->display_token);
    cells_add_text(cells, MESSAGE_TEXT(frame, layer));
    if (is_actual) {
        uint32_t present = (uint32_t)frame->present_type;
        add_jank_type(cells, frame->jank_type);
        cells_add_text(cells, text_of(presents[present < COUNT_OF(presents) ? present : 0]));
        cells_add_int(cells, frame->on_time_finish != 0);
    }
    return cells_text(cells);
}

// A frame that lacks a field is a loss.
static bool check_whole(FrameParser *frames, const Pb__SurfaceFrame *frame)
{
    bool is_whole =
        frame->has_cookie && frame->has_token && frame->has_display_token && frame->has_pid;
    loss_tally(&frames->storage->losses, TALLY_CORRUPT, ONLY(FRAME), !is_whole);
    return is_whole;
}

static void open_frame(FrameParser *frames, int64_t ts, const Pb__SurfaceFrame *frame,
                       bool is_actual)
{
    if (!check_whole(frames, frame))
        return;
    StoredRow row = {.ts = ts,
                     .dur = ROW_OPEN,
                     .owner = tasks_process(&frames->storage->tasks, frame->pid),
                     .kind = KIND_FRAME,
                     .owner_type = OWNER_IS_PROCESS};
    Text cells = cells_of(cells_start(&frames->storage->cells), frame, is_actual);
    uint32_t place = slots_claim(&frames->cookies, (uint64_t)frame->cookie);
    *ARRAY_AT(&frames->open, place) = rows_add_with_text(&frames->storage->rows, row, cells);
}

static void open_display_frame(FrameParser *frames, int64_t ts, const Pb__DisplayFrame *frame,
                               bool is_actual)
{
    Pb__SurfaceFrame as_surface = {.has_cookie = frame->has_cookie,
                                   .cookie = frame->cookie,
                                   .has_token = frame->has_token,
                                   .token = frame->token,
                                   .has_display_token = true,
                                   .display_token = frame->token,
                                   .has_pid = frame->has_pid,
                                   .pid = frame->pid,
                                   .present_type = frame->present_type,
                                   .on_time_finish = frame->on_time_finish,
                                   .jank_type = frame->jank_type};
    open_frame(frames, ts, &as_surface, is_actual);
}

static bool is_first_expectation(FrameParser *frames, const SortedPacket *packet,
                                 const Pb__SurfaceFrame *frame)
{
    if (!check_whole(frames, frame))
        return false;
    ProcessId process = tasks_process(&frames->storage->tasks, frame->pid);
    uint64_t key = map_combine(map_pair(packet->origin.session, process), (uint64_t)frame->token);
    if (map_get(&frames->expected, key) != MAP_ABSENT ||
        map_get(&frames->expected_earlier, key) != MAP_ABSENT)
        return false;
    if (frames->expected.count == REMEMBERED_FRAMES) {
        map_free(&frames->expected_earlier);
        frames->expected_earlier = frames->expected;
        frames->expected = (Map){0};
    }
    map_number(&frames->expected, key);
    return true;
}

static void close_frame(FrameParser *frames, int64_t ts, const Pb__FrameEnd *end)
{
    uint32_t place = slots_release(&frames->cookies, (uint64_t)end->cookie);
    if (place == MAP_ABSENT)
        return;
    rows_close(&frames->storage->rows, frames->open.items[place], ts);
    rows_widen_bounds(&frames->storage->rows, ts);
}

void frames_parse(FrameParser *frames, const SortedPacket *packet)
{
    const Pb__FrameEvent *event = UNPACK(packet->messages, frame_event, packet->payload);
    int64_t ts = packet->ts;
    if (!event || ts >= LATEST_TS)
        return;
    if (event->expected_display)
        open_display_frame(frames, ts, event->expected_display, false);
    else if (event->actual_display)
        open_display_frame(frames, ts, event->actual_display, true);
    else if (event->expected_surface &&
             is_first_expectation(frames, packet, event->expected_surface))
        open_frame(frames, ts, event->expected_surface, false);
    else if (event->actual_surface)
        open_frame(frames, ts, event->actual_surface, true);
    else if (event->end && event->end->has_cookie)
        close_frame(frames, ts, event->end);
}

void frames_free(FrameParser *frames)
{
    slots_free(&frames->cookies);
    free(frames->open.items);
    map_free(&frames->expected);
    map_free(&frames->expected_earlier);
}

// One frame's slices: a track for each thread, with nested slices below their parents.
#include <math.h>

#include "plot/plot.h"

enum { MAX_TRACKS = 8 };
static const double ROW_PIXELS = 20, MAX_DEPTH = 12;
enum { PLAIN = 0xc5d8ee, BLAMED = 0xf4a29b, OUTSIDE = 0xe4e7eb };

typedef struct {
    Intern names;
    double depths[MAX_TRACKS], tops[MAX_TRACKS];
    double height;
    bool is_cut;
    double start_ns, span_ms;
} ThreadTracks;

static Text track_name(const Sheet *sheet, size_t row)
{
    Text thread = sheet_text(sheet, row, "thread");
    return thread.size > 0 ? thread : sheet_text(sheet, row, "phase");
}

static ThreadTracks find_tracks(const Sheet *sheet)
{
    ThreadTracks tracks = {.start_ns = INFINITY};
    double end_ns = -INFINITY;
    for (size_t row = 0; row < sheet->row_count; row++) {
        if (!text_equal(sheet_text(sheet, row, "frame"), sheet_text(sheet, 0, "frame")))
            sheet_fail(sheet, row, "a timeline has one frame; choose it, as in -w frame=%.*s",
                       TEXT_ARGS(sheet_text(sheet, 0, "frame")));
        double ts = sheet_required_number(sheet, row, "ts");
        tracks.start_ns = fmin(tracks.start_ns, ts);
        end_ns = fmax(end_ns, ts + sheet_required_number(sheet, row, "dur"));
        uint32_t track = intern_add(&tracks.names, track_name(sheet, row));
        if (track < MAX_TRACKS)
            tracks.depths[track] =
                fmax(tracks.depths[track], sheet_required_number(sheet, row, "depth"));
    }
    tracks.span_ms = fmax((end_ns - tracks.start_ns) / 1e6, 0.001);
    for (size_t track = 0; track < MIN(intern_count(&tracks.names), MAX_TRACKS); track++) {
        tracks.tops[track] = -tracks.height - 1; // below its name
        tracks.height += fmin(tracks.depths[track], MAX_DEPTH) + 2.2;
        tracks.is_cut |= tracks.depths[track] > MAX_DEPTH;
    }
    tracks.is_cut |= intern_count(&tracks.names) > MAX_TRACKS;
    return tracks;
}

static void add_slice(Script *script, const ThreadTracks *tracks, const Sheet *sheet, size_t row)
{
    uint32_t track = intern_find(&tracks->names, track_name(sheet, row));
    double depth = sheet_required_number(sheet, row, "depth");
    double ms = sheet_required_number(sheet, row, "dur") / 1e6;
    ScriptBox box = {.label = sheet_text(sheet, row, "slice")};
    if (track >= MAX_TRACKS || depth > MAX_DEPTH || script_pixels(script, ms) < 0.5)
        return;
    box.left = (sheet_required_number(sheet, row, "ts") - tracks->start_ns) / 1e6;
    box.right = box.left + ms;
    box.top = tracks->tops[track] - depth;
    box.bottom = box.top - 1;
    box.colour = sheet_text(sheet, row, "cause").size > 0 ? BLAMED
                 : text_starts_with(box.label, "(")       ? OUTSIDE
                                                          : PLAIN;
    Buffer hover = {0};
    buffer_printf(&hover, "%s (%.2f ms)", box.label.data, ms);
    box.hover = buffer_text(&hover);
    script_box(script, &box);
    buffer_free(&hover);
}

void plot_timeline(Script *script, const Plot *plot)
{
    const Sheet *sheet = plot->sheet;
    ThreadTracks tracks = find_tracks(sheet);
    script_begin(script,
                 &(ScriptLayout){.note = tracks.is_cut
                                             ? TEXT("Deeper slices or more threads are left out.")
                                             : TEXT(""),
                                 .right = tracks.span_ms,
                                 .bottom = -tracks.height,
                                 .height = (int)(tracks.height * ROW_PIXELS),
                                 .x_unit = " ms"});
    for (uint32_t track = 0; track < MIN(intern_count(&tracks.names), MAX_TRACKS); track++)
        script_label(script, intern_text(&tracks.names, track), 0, tracks.tops[track] + 0.5,
                     script_pixels(script, tracks.span_ms));
    for (size_t row = 0; row < sheet->row_count; row++)
        add_slice(script, &tracks, sheet, row);
    double deadline_ms = (plot->deadline_ts - tracks.start_ns) / 1e6;
    if (deadline_ms > 0 && deadline_ms <= tracks.span_ms)
        buffer_printf(&script->commands,
                      "set arrow from %.6f,graph 0 to %.6f,graph 1 nohead front dashtype 2 "
                      "linecolor '#%06x'\n",
                      deadline_ms, deadline_ms, (unsigned)SCRIPT_RED);
    script_end_without_data(script);
    intern_free(&tracks.names);
}

// One frame's slices: a track for each thread, with nested slices below their parents.
#include <math.h>

#include "plot/plot.h"

enum { MAX_TRACKS = 8, TRACK_LETTERS = 16 };
static const double ROW_PIXELS = 20, PLOT_PIXELS = 750, MAX_DEPTH = 12;
enum { PLAIN = 0xc5d8ee, BLAMED = 0xf4a29b, OUTSIDE = 0xe4e7eb };

typedef struct {
    Intern names;
    double depths[MAX_TRACKS], tops[MAX_TRACKS];
    double height;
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
        tracks.tops[track] = -tracks.height;
        tracks.height += fmin(tracks.depths[track], MAX_DEPTH) + 1.4;
    }
    return tracks;
}

static void add_slice(Buffer *script, const ThreadTracks *tracks, const Sheet *sheet, size_t row)
{
    uint32_t track = intern_find(&tracks->names, track_name(sheet, row));
    double depth = sheet_required_number(sheet, row, "depth");
    double ms = sheet_required_number(sheet, row, "dur") / 1e6;
    ScriptBox box = {.label = sheet_text(sheet, row, "slice"),
                     .pixels = ms / tracks->span_ms * PLOT_PIXELS};
    if (track >= MAX_TRACKS || depth > MAX_DEPTH || box.pixels < 0.5)
        return;
    box.left = (sheet_required_number(sheet, row, "ts") - tracks->start_ns) / 1e6;
    box.right = box.left + ms;
    box.top = tracks->tops[track] - depth;
    box.bottom = box.top - 1;
    box.colour = sheet_text(sheet, row, "cause").size > 0 ? BLAMED
                 : text_starts_with(box.label, "(")       ? OUTSIDE
                                                          : PLAIN;
    script_box(script, &box);
}

void plot_timeline(Buffer *script, const Sheet *sheet, double deadline_ts)
{
    ThreadTracks tracks = find_tracks(sheet);
    script_begin(script, SCRIPT_WIDTH, 56 + (int)(tracks.height * ROW_PIXELS));
    buffer_printf(script,
                  "unset grid\nset xlabel 'ms' offset 0,0.5\nset tmargin 0.3\n"
                  "set lmargin at screen 0.145\nset rmargin at screen 0.98\n"
                  "set xrange [0:%.6f]\nset yrange [%.1f:0]\n",
                  tracks.span_ms, -tracks.height);
    for (uint32_t track = 0; track < MIN(intern_count(&tracks.names), MAX_TRACKS); track++)
        script_name_row(script, intern_text(&tracks.names, track), TRACK_LETTERS,
                        tracks.tops[track] - 0.5);
    for (size_t row = 0; row < sheet->row_count; row++)
        add_slice(script, &tracks, sheet, row);
    double deadline_ms = (deadline_ts - tracks.start_ns) / 1e6;
    if (deadline_ms >= 0 && deadline_ms <= tracks.span_ms)
        buffer_printf(script,
                      "set arrow from %.6f,graph 0 to %.6f,graph 1 nohead dashtype 2 "
                      "linecolor '#%06x'\n",
                      deadline_ms, deadline_ms, (unsigned)SCRIPT_RED);
    script_end_without_data(script);
    intern_free(&tracks.names);
}

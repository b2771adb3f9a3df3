// One frame's slices: a lane for each thread, with nested slices below their parents.
#include <math.h>

#include "plot/plot.h"

enum { MAX_LANES = 8, LANE_LETTERS = 16 };
static const double ROW_PIXELS = 20, PLOT_PIXELS = 750, MAX_DEPTH = 12;
enum { PLAIN = 0xc5d8ee, GUILTY = 0xf4a29b, OUTSIDE = 0xe4e7eb };

typedef struct {
    Intern names;
    double depths[MAX_LANES], tops[MAX_LANES];
    double height;
    double start_ns, span_ms;
} Lanes;

static Text lane_name(const Sheet *sheet, size_t row)
{
    Text thread = sheet_text(sheet, row, "thread");
    return thread.size > 0 ? thread : sheet_text(sheet, row, "phase");
}

static Lanes find_lanes(const Sheet *sheet)
{
    Lanes lanes = {.start_ns = INFINITY};
    double end_ns = -INFINITY;
    for (size_t row = 0; row < sheet->row_count; row++) {
        if (!text_equal(sheet_text(sheet, row, "frame"), sheet_text(sheet, 0, "frame")))
            sheet_fail(sheet, row, "a timeline has one frame; choose it, as in -w frame=%.*s",
                       TEXT_ARGS(sheet_text(sheet, 0, "frame")));
        double ts = sheet_figure(sheet, row, "ts");
        lanes.start_ns = fmin(lanes.start_ns, ts);
        end_ns = fmax(end_ns, ts + sheet_figure(sheet, row, "dur"));
        uint32_t lane = intern_add(&lanes.names, lane_name(sheet, row));
        if (lane < MAX_LANES)
            lanes.depths[lane] = fmax(lanes.depths[lane], sheet_figure(sheet, row, "depth"));
    }
    lanes.span_ms = fmax((end_ns - lanes.start_ns) / 1e6, 0.001);
    for (size_t lane = 0; lane < MIN(intern_count(&lanes.names), MAX_LANES); lane++) {
        lanes.tops[lane] = -lanes.height;
        lanes.height += fmin(lanes.depths[lane], MAX_DEPTH) + 1.4;
    }
    return lanes;
}

static void add_slice(Buffer *script, const Lanes *lanes, const Sheet *sheet, size_t row)
{
    uint32_t lane = intern_find(&lanes->names, lane_name(sheet, row));
    double depth = sheet_figure(sheet, row, "depth");
    double ms = sheet_figure(sheet, row, "dur") / 1e6;
    ScriptBox box = {.label = sheet_text(sheet, row, "slice"),
                     .pixels = ms / lanes->span_ms * PLOT_PIXELS};
    if (lane >= MAX_LANES || depth > MAX_DEPTH || box.pixels < 0.5)
        return;
    box.left = (sheet_figure(sheet, row, "ts") - lanes->start_ns) / 1e6;
    box.right = box.left + ms;
    box.top = lanes->tops[lane] - depth;
    box.bottom = box.top - 1;
    box.colour = sheet_text(sheet, row, "cause").size > 0 ? GUILTY
                 : text_starts_with(box.label, "(")       ? OUTSIDE
                                                          : PLAIN;
    script_box(script, &box);
}

void plot_timeline(Buffer *script, const Sheet *sheet, double deadline_ts)
{
    Lanes lanes = find_lanes(sheet);
    script_begin(script, SCRIPT_WIDTH, 56 + (int)(lanes.height * ROW_PIXELS));
    buffer_printf(script,
                  "unset grid\nset xlabel 'ms' offset 0,0.5\nset tmargin 0.3\n"
                  "set lmargin at screen 0.145\nset rmargin at screen 0.98\n"
                  "set xrange [0:%.6f]\nset yrange [%.1f:0]\n",
                  lanes.span_ms, -lanes.height);
    for (uint32_t lane = 0; lane < MIN(intern_count(&lanes.names), MAX_LANES); lane++)
        script_name_row(script, intern_text(&lanes.names, lane), LANE_LETTERS,
                        lanes.tops[lane] - 0.5);
    for (size_t row = 0; row < sheet->row_count; row++)
        add_slice(script, &lanes, sheet, row);
    double deadline_ms = (deadline_ts - lanes.start_ns) / 1e6;
    if (deadline_ms >= 0 && deadline_ms <= lanes.span_ms)
        buffer_printf(script,
                      "set arrow from %.6f,graph 0 to %.6f,graph 1 nohead dashtype 2 "
                      "linecolor '#%06x'\n",
                      deadline_ms, deadline_ms, (unsigned)SCRIPT_RED);
    script_end_without_data(script);
    intern_free(&lanes.names);
}

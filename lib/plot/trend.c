// One measure over the builds: a dot for each run, and a line through the medians.
#include "base/stats.h"
#include "plot/plot.h"

enum { HEIGHT = 112, MAX_BUILDS = 30 };

static size_t start_of_build(const TrendPoints *points, size_t end)
{
    size_t start = end - 1;
    while (start > 0 && text_equal(points->items[start - 1].build, points->items[start].build))
        start--;
    return start;
}

// An axis that spans a few percent at least keeps noise from looking like a change.
static void set_y_range(ScriptLayout *layout, const TrendPoints *points, size_t start)
{
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t i = start; i < points->count; i++) {
        least = fmin(least, points->items[i].value);
        most = fmax(most, points->items[i].value);
    }
    double margin = fmax((most - least) * 0.15, most == 0 ? 1 : fabs(most) * 0.02);
    layout->bottom = least - margin;
    layout->top = most + margin;
}

static double step_of(double span)
{
    double decade = pow(10, floor(log10(span / 2)));
    return decade * (span / decade >= 10 ? 5 : span / decade >= 5 ? 2 : 1);
}

void plot_trend(Script *script, const TrendPoints *points, Text title, bool is_worse)
{
    Buffer runs = {0};
    Buffer medians = {0};
    Samples values = {0};
    int builds = 0;
    size_t start = points->count;
    for (; start > 0 && builds < MAX_BUILDS; builds++) { // the newest is at 0, the others before
        size_t end = start;
        start = start_of_build(points, end);
        values.count = 0;
        for (size_t i = start; i < end; i++) {
            ARRAY_PUSH(&values, points->items[i].value);
            buffer_printf(&runs, "%d %.9g\n", -builds, points->items[i].value);
        }
        buffer_printf(&medians, "%d %.9g %d\n", -builds, stats_median(values.items, values.count),
                      builds == 0 && is_worse ? SCRIPT_RED : SCRIPT_BLUE);
    }
    ScriptLayout layout = {title, .left = 0.6 - builds, .right = 0.4,
                           .height = HEIGHT * (script->width > SCRIPT_NARROW ? 2 : 1),
                           .has_y_axis = true};
    set_y_range(&layout, points, start);
    script_begin(script, &layout);
    double span = layout.top - layout.bottom;
    double below = layout.bottom - span * 10 / layout.height;
    double room_px = script_pixels(script, layout.right - layout.left) / 2 - SCRIPT_LETTER;
    if (builds > 1)
        script_label(script, points->items[start].build, layout.left, below, room_px);
    script_label(script, ARRAY_LAST(points)->build, layout.right, below, -room_px);
    buffer_printf(&script->commands,
                  "set ytics %.9g\n$medians << END\n%sEND\n$runs << END\n%sEND\n"
                  "plot $runs with points pointtype 7 pointsize 0.4 linecolor '#%06x', "
                  "$medians using 1:2 with lines linewidth 1.5 linecolor '#%06x', "
                  "$medians using 1:2:3 with points pointtype 7 pointsize 0.75 linecolor rgb "
                  "variable\n",
                  step_of(span), buffer_string(&medians), buffer_string(&runs),
                  (unsigned)SCRIPT_GREY, (unsigned)SCRIPT_BLUE);
    buffer_free(&runs);
    buffer_free(&medians);
    free(values.items);
}

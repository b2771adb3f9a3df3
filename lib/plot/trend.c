// One measure over the builds: a dot for each run, and a line through the medians.
#include "base/stats.h"
#include "plot/plot.h"

enum { WIDTH = 300, HEIGHT = 150, MAX_BUILDS = 30, LABEL_LETTERS = 16 };

static size_t start_of_build(const TrendPoints *points, size_t end)
{
    size_t start = end - 1;
    while (start > 0 && text_equal(points->items[start - 1].build, points->items[start].build))
        start--;
    return start;
}

static void add_build_label(Buffer *script, Text build, const char *place)
{
    buffer_append(script, TEXT("set label "));
    script_text(script, build, LABEL_LETTERS);
    buffer_printf(script, " at graph %s offset 0,-0.8 textcolor '#52606d'\n", place);
}

// An axis that spans a few percent at least keeps noise from looking like a change.
static void set_y_axis(Buffer *script, const TrendPoints *points, size_t start)
{
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t i = start; i < points->count; i++) {
        least = fmin(least, points->items[i].value);
        most = fmax(most, points->items[i].value);
    }
    double margin = fmax((most - least) * 0.15, most == 0 ? 1 : fabs(most) * 0.02);
    double span = most - least + 2 * margin;
    double decade = pow(10, floor(log10(span / 2)));
    double step = decade * (span / decade >= 10 ? 5 : span / decade >= 5 ? 2 : 1);
    buffer_printf(script, "set ytics %.9g\nset yrange [%.9g:%.9g]\n", step, least - margin,
                  most + margin);
}

void plot_trend(Buffer *script, const TrendPoints *points, bool is_worse)
{
    script_begin(script, WIDTH, HEIGHT);
    Buffer runs = {0};
    Samples values = {0};
    int builds = 0;
    size_t start = points->count;
    buffer_append(script, TEXT("$medians << END\n"));
    for (; start > 0 && builds < MAX_BUILDS; builds++) { // the newest is at 0, the others before
        size_t end = start;
        start = start_of_build(points, end);
        values.count = 0;
        for (size_t i = start; i < end; i++) {
            ARRAY_PUSH(&values, points->items[i].value);
            buffer_printf(&runs, "%d %.9g\n", -builds, points->items[i].value);
        }
        buffer_printf(script, "%d %.9g %d\n", -builds, stats_median(values.items, values.count),
                      builds == 0 && is_worse ? SCRIPT_RED : SCRIPT_BLUE);
    }
    buffer_printf(script, "END\n$runs << END\n%sEND\n", buffer_string(&runs));
    if (builds > 1)
        add_build_label(script, points->items[start].build, "0,0 left");
    add_build_label(script, ARRAY_LAST(points)->build, builds > 1 ? "1,0 right" : "0.5,0 center");
    set_y_axis(script, points, start);
    buffer_printf(script,
                  "unset xtics\nunset key\nset bmargin 1.6\nset tmargin 0.6\nset rmargin 1\n"
                  "set xrange [%.1f:0.4]\n"
                  "plot $runs with points pointtype 7 pointsize 0.4 linecolor '#%06x', "
                  "$medians using 1:2 with lines linewidth 1.5 linecolor '#%06x', "
                  "$medians using 1:2:3 with points pointtype 7 pointsize 0.75 linecolor rgb "
                  "variable\n",
                  0.6 - builds, (unsigned)SCRIPT_GREY, (unsigned)SCRIPT_BLUE);
    buffer_free(&runs);
    free(values.items);
}

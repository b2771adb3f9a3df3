// The largest rows of a summary, as bars. A bar's name stands above it, so that both can be long.
#include <math.h>

#include "plot/labels.h"
#include "table/choice.h"

enum { MAX_BARS = 15, ROW_PIXELS = 32, VALUE_PIXELS = 96 };

static Choice largest_rows(const Plot *plot, Buffer *note)
{
    Choice rows = choice_all(plot->sheet);
    choice_sort(&rows, plot->sheet, plot->measure);
    while (rows.count > 0 && isnan(sheet_number(plot->sheet, *ARRAY_LAST(&rows), plot->measure)))
        rows.count--;
    if (rows.count == 0)
        fail("%s: the column %s is empty, so there is nothing to plot", plot->sheet->file,
             plot->measure);
    if (rows.count > MAX_BARS)
        buffer_printf(note, "The %d largest of %zu rows, by %s", MAX_BARS, rows.count,
                      plot->measure);
    rows.count = MIN(rows.count, MAX_BARS);
    return rows;
}

// The x axis spans zero and these columns. Bar i lies between -i and -i - 1.
static ScriptLayout layout_of(const Sheet *sheet, const Choice *rows, const char *least,
                              const char *most)
{
    ScriptLayout layout = {.bottom = -(double)rows->count, .height = ROW_PIXELS * (int)rows->count};
    for (size_t i = 0; i < rows->count; i++) {
        layout.left = fmin(layout.left, sheet_required_number(sheet, rows->items[i], least));
        layout.right = fmax(layout.right, sheet_required_number(sheet, rows->items[i], most));
    }
    if (layout.right - layout.left < 1e-9)
        layout.right = 1;
    return layout;
}

static void add_names(Script *script, size_t place, Text name, Text value)
{
    double y = -(double)place - 0.3;
    double value_px = fmax(VALUE_PIXELS, (double)(value.size + 2) * SCRIPT_LETTER);
    value_px = fmin(value_px, script->width / 2.0);
    script_label(script, name, script->layout.left, y, script->width - value_px);
    script_label(script, value, script->layout.right, y, -value_px);
}

static void add_bar(Script *script, size_t place, double from, double to, int colour, Text hover)
{
    double top = -(double)place - 0.58;
    script_box(script, &(ScriptBox){fmin(from, to), fmax(from, to), top - 0.3, top, colour,
                                    .hover = hover});
}

// The size of the longest bar that has the row's unit.
static double longest_like(const Plot *plot, const Choice *rows, size_t row)
{
    double longest = 1e-9;
    for (size_t i = 0; i < rows->count; i++)
        if (text_equal(labels_unit(plot, rows->items[i]).name, labels_unit(plot, row).name))
            longest = fmax(longest, fabs(sheet_number(plot->sheet, rows->items[i], plot->measure)));
    return longest;
}

void plot_bars(Script *script, const Plot *plot)
{
    Buffer note = {0};
    Buffer value = {0};
    Choice rows = largest_rows(plot, &note);
    Labels labels = labels_make(plot);
    ScriptLayout layout = layout_of(plot->sheet, &rows, plot->measure, plot->measure);
    double longest = fmax(layout.right, -layout.left);
    for (size_t i = 1; i < rows.count; i++)
        if (!text_equal(labels_unit(plot, rows.items[i]).name,
                        labels_unit(plot, rows.items[0]).name)) {
            buffer_append(&labels.title, TEXT(", each unit on its own scale"));
            break;
        }
    layout.title = buffer_text(&labels.title);
    layout.note = buffer_text(&note);
    script_begin(script, &layout);
    for (size_t i = 0; i < rows.count; i++) {
        double size = sheet_number(plot->sheet, rows.items[i], plot->measure);
        Text name = labels_of_row(&labels, rows.items[i]);
        value.size = 0;
        units_append(&value, size, labels_unit(plot, rows.items[i]));
        add_names(script, i, name, buffer_text(&value));
        double end = size * longest / longest_like(plot, &rows, rows.items[i]);
        add_bar(script, i, 0, fmax(fmin(end, layout.right), layout.left), SCRIPT_BLUE, name);
    }
    script_end_without_data(script);
    labels_free(&labels);
    buffer_free(&note);
    buffer_free(&value);
    free(rows.items);
}

static void append_figures(Buffer *out, const Sheet *sheet, size_t row, const char *columns)
{
    out->size = 0;
    for (Text name, rest = text_of(columns); text_split(&rest, ' ', &name);) {
        buffer_append_listed(out, name);
        buffer_append_char(out, ' ');
        units_append(out, sheet_number_at(sheet, row, sheet_column(sheet, name)),
                     units_readable(TEXT("")));
    }
}

void plot_spread(Script *script, const Plot *plot)
{
    const KeyEntry key[] = {{TEXT("p50"), SCRIPT_BLUE},
                            {TEXT("p90"), SCRIPT_LIGHT_BLUE},
                            {TEXT("p99"), 0xc5d8ee},
                            {TEXT("max"), 0xe4e7eb}};
    const Sheet *sheet = plot->sheet;
    Buffer note = {0};
    Buffer figures = {0};
    Choice rows = largest_rows(plot, &note);
    Labels labels = labels_make(plot);
    ScriptLayout layout = layout_of(sheet, &rows, "p50", "max");
    layout.key = key;
    layout.key_count = COUNT_OF(key);
    layout.note = buffer_text(&note);
    layout.title = buffer_text(&labels.shared);
    script_begin(script, &layout);
    for (size_t i = 0; i < rows.count; i++) {
        size_t row = rows.items[i];
        append_figures(&figures, sheet, row, "p50 max");
        add_names(script, i, labels_of_row(&labels, row), buffer_text(&figures));
        append_figures(&figures, sheet, row, "count sum mean min p50 p90 p99 max");
        double from = 0;
        for (const KeyEntry *part = key; part < key + COUNT_OF(key); part++) {
            double to = sheet_required_number(sheet, row, part->name.data);
            add_bar(script, i, from, to, part->colour, buffer_text(&figures));
            from = to;
        }
    }
    script_end_without_data(script);
    labels_free(&labels);
    buffer_free(&note);
    buffer_free(&figures);
    free(rows.items);
}

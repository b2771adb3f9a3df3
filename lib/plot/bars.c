// The largest rows of a summary, as bars.
#include <math.h>

#include "plot/plot.h"
#include "table/choice.h"

enum { MAX_BARS = 15, BAR_PIXELS = 22, LABEL_LETTERS = 44 };

// Returns how many letters it takes.
static size_t add_label(Buffer *script, const Sheet *sheet, size_t row, const char *columns,
                        double y)
{
    Buffer label = {0};
    for (Text name, rest = text_of(columns); text_split(&rest, ' ', &name);) {
        Text cell = sheet_cell(sheet, row, sheet_column(sheet, name))->text;
        if (cell.size > 0)
            buffer_append_listed(&label, cell);
    }
    script_name_row(script, buffer_text(&label), LABEL_LETTERS, y);
    size_t letters = MIN(label.size, LABEL_LETTERS);
    buffer_free(&label);
    return letters;
}

void plot_bars(Buffer *script, const Sheet *sheet, const char *label, const char *measure)
{
    Choice rows = choice_all(sheet);
    choice_sort(&rows, sheet, measure);
    size_t count = 0;
    while (count < MIN(rows.count, MAX_BARS) &&
           !isnan(sheet_number(sheet, rows.items[count], measure)))
        count++;
    if (count == 0)
        fail("%s: the column %s is empty, so there is nothing to plot", sheet->file, measure);
    script_begin(script, SCRIPT_WIDTH, 70 + BAR_PIXELS * (int)count);
    double least = 0;
    double most = 0;
    size_t letters = 0;
    for (size_t i = 0; i < count; i++) {
        double value = sheet_required_number(sheet, rows.items[i], measure);
        double y = -(double)i;
        least = fmin(least, value);
        most = fmax(most, value);
        size_t taken = add_label(script, sheet, rows.items[i], label, y);
        letters = MAX(letters, taken);
        script_box(script, &(ScriptBox){0, value, y - 0.35, y + 0.35, .colour = SCRIPT_BLUE});
        buffer_printf(script, "set label '%.*f' at %.6f,%.0f left offset 0.6,0\n",
                      fabs(value) < 10 ? 2 : 1, value, fmax(value, 0), y);
    }
    buffer_printf(script,
                  "unset grid\nset lmargin %zu\nset xlabel '%s'\nset xrange [%.6f:%.6f]\n"
                  "set yrange [%.1f:0.6]\n",
                  letters + 3, measure, least, most > 1e-6 ? most * 1.12 : 1, 0.4 - (double)count);
    script_end_without_data(script);
    free(rows.items);
}

// tsvview: any table, aligned and fitted to the terminal.
#include "tsv/writer.h"
#include "view/fit.h"
#include "view/screen.h"
#include "view/view.h"

int main(int argc, char **argv)
{
    ViewOptions view = {0};
    const char *rows = NULL;
    const char *width = NULL;
    const CliOption options[] = {
        {'c', "columns", "COLUMN,...", "only these columns, in this order", .value = &view.columns},
        {'w', "where", "COLUMN=GLOB", "only the rows that match; repeatable",
         .values = &view.conditions},
        {'s', "sort", "COLUMN", "largest first; names and timestamps in their order",
         .value = &view.sort_column},
        {'r', "reverse", NULL, "sort the other way", .flag = &view.is_reversed},
        {'n', "rows", "ROWS", "only the first rows", .value = &rows},
        {0, "width", "WIDTH", "fit to this instead of the terminal", .value = &width},
        {0},
    };
    const Cli cli = {
        .name = "tsvview",
        .synopsis = "[-c COLUMN,...] [-w COLUMN=GLOB]... [-s COLUMN [-r]] [-n ROWS]\n"
                    "               [--width WIDTH] [FILE...]",
        .summary = "Show a table to a person: aligned, fitted to the terminal, in milliseconds.",
        .example = "pftrace2tsv trace.pftrace | jankblame | tsvview -s overrun_ms -n 10",
        .options = options,
    };
    Words files = cli_parse(&cli, argc, argv);
    for (size_t i = 0; i < view.conditions.count; i++)
        if (!strchr(view.conditions.items[i], '='))
            fail_usage("--where: '%s' is not COLUMN=GLOB", view.conditions.items[i]);
    if (view.is_reversed && !view.sort_column)
        fail_usage("--reverse turns a sort around; name its column with -s");
    view.row_limit = rows ? (uint64_t)cli_int("--rows", rows, 1, INT64_MAX) : UINT64_MAX;
    view.screen_width =
        width ? (size_t)cli_int("--width", width, FIT_MIN_WIDTH, FIT_MAX_WIDTH) : screen_width();

    TsvReader *table = tsv_open(files);
    view_write(table, &view);
    tsv_close(table);
    free(view.conditions.items);
    return tsv_finish();
}

// tsvplot: a summary as an SVG plot, drawn by gnuplot.
#include "plot/plot.h"
#include "table/choice.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    Words conditions = {0};
    bool shows_script = false;
    const char *measure = NULL;
    const CliOption options[] = {
        {'m', "measure", "COLUMN", "the column to draw as bars or lines", .value = &measure},
        {'w', "where", "COLUMN=GLOB", "only the rows that match; repeatable",
         .values = &conditions},
        {'s', "script", NULL, "write gnuplot's script instead, to edit", .flag = &shows_script},
        {0},
    };
    const Cli cli = {
        .name = "tsvplot",
        .synopsis = "[-s] [-m COLUMN] [-w COLUMN=GLOB] [FILE...]",
        .summary = "Draw a summary as SVG. Its columns decide the plot.",
        .example = "xct2tsv time-profile.xml | stacksum -v folded | tsvplot > flame.svg",
        .options = options,
    };
    Words files = cli_parse(&cli, argc, argv);
    for (size_t i = 0; i < conditions.count; i++)
        if (!strchr(conditions.items[i], '='))
            fail_usage("--where: '%s' is not COLUMN=GLOB", conditions.items[i]);

    Sheet sheet = sheet_read(tsv_open(files));
    for (size_t i = 0; i < conditions.count; i++)
        choice_keep_where(&sheet, conditions.items[i]);
    Script script = {.width = SCRIPT_WIDE};
    Buffer svg = {0};
    plot_any(&script, &sheet, measure);
    if (!shows_script)
        script_draw(&svg, &script);
    tsv_write_bytes(buffer_text(shows_script ? &script.commands : &svg));
    script_free(&script);
    buffer_free(&svg);
    sheet_free(&sheet);
    free((void *)conditions.items);
    return tsv_finish();
}

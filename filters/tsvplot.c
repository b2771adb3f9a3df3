// tsvplot: a summary as an SVG plot, drawn by gnuplot.
#include "plot/plot.h"
#include "table/choice.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    Words conditions = {0};
    bool shows_script = false;
    const CliOption options[] = {
        {'w', "where", "COLUMN=GLOB", "only the rows that match; repeatable",
         .values = &conditions},
        {'s', "script", NULL, "write gnuplot's script instead, to edit", .flag = &shows_script},
        {0},
    };
    const Cli cli = {
        .name = "tsvplot",
        .synopsis = "[-s] [-w COLUMN=GLOB] [FILE...]",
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
    Buffer script = {0};
    Buffer svg = {0};
    plot_any(&script, &sheet);
    if (!shows_script)
        script_draw(&svg, buffer_text(&script));
    tsv_write_bytes(buffer_text(shows_script ? &script : &svg));
    buffer_free(&script);
    buffer_free(&svg);
    sheet_free(&sheet);
    free((void *)conditions.items);
    return tsv_finish();
}

// xct2tsv: any table that `xctrace export` wrote, as TSV.
#include "base/cli.h"
#include "base/decompress.h"
#include "tsv/writer.h"
#include "xctrace/export.h"

int main(int argc, char **argv)
{
    ExportOptions options = {0};
    const char *node = NULL;
    const CliOption known[] = {
        {'c', "columns", "COLUMN,...", "write only these columns", .value = &options.columns},
        {'n', "node", "NODE", "take only this node, counting from 1", .value = &node},
        {'f', "formatted", NULL, "write values as Instruments displays them",
         .flag = &options.prefers_fmt},
        {0, "no-scanner", NULL, "read every row with libxml2: slower, and the same table",
         .flag = &options.libxml2_only},
        {0},
    };
    const Cli cli = {
        .name = "xct2tsv",
        .synopsis = "[-f] [-c COLUMN,...] [-n NODE] [--no-scanner] [FILE...]",
        .summary = "Converts a table that Instruments exported as XML to TSV, whatever its schema.",
        .example = "xct-export app.trace time-profile | xct2tsv | stacksum",
        .options = known,
    };
    Words files = cli_parse(&cli, argc, argv);
    if (node)
        options.node = (uint64_t)cli_int("--node", node, 1, INT32_MAX);

    tsv_pass_failure_on();
    Input *first = decompress_if_packed(input_open(files.count ? files.items[0] : NULL));
    Words later = files.count ? (Words){files.items + 1, files.count - 1} : files;
    Input *table = export_open(first, later, options);
    Text lines = export_next_lines(table);
    for (tsv_begin(); lines.size > 0; lines = export_next_lines(table))
        tsv_write_bytes(lines);
    input_close(table);
    return tsv_finish();
}

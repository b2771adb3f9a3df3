// tsv2csv: any table, safe to open in a spreadsheet.
#include "table/spreadsheet.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    SpreadsheetOptions spreadsheet = {0};
    const CliOption options[] = {
        {'t', "tabs", NULL, "separate by tabs, for pasting", .flag = &spreadsheet.uses_tabs},
        {'b', "bom", NULL, "start with a byte-order mark, which tells Excel that it is UTF-8",
         .flag = &spreadsheet.starts_with_bom},
        {0},
    };
    const Cli cli = {
        .name = "tsv2csv",
        .synopsis = "[-bt] [FILE...]",
        .summary = "Write a table as CSV in which no text can run as a formula.",
        .example = "pftrace2tsv trace.pftrace | railsum | tsv2csv > rails.csv",
        .options = options,
    };
    TsvReader *table = tsv_open(cli_parse(&cli, argc, argv));
    spreadsheet_write(table, &spreadsheet);
    tsv_close(table);
    return tsv_finish();
}

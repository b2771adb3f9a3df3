// tsvstat: count, sum, mean and percentiles of a column, by group.
#include "table/stat.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    StatOptions stat = {0};
    const char *every = NULL;
    const CliOption options[] = {
        {'g', "group", "COLUMN,...", "a row for each value of these", .value = &stat.groups},
        {0, "every", "DUR", "a row for each interval of ts", .value = &every},
        {0},
    };
    const Cli cli = {
        .name = "tsvstat",
        .synopsis = "[-g COLUMN,...] [--every DUR] COLUMN [FILE...]",
        .summary = "Count, sum, mean and exact percentiles of a column of any table.",
        .example = "pftrace2tsv -k slice trace.pftrace | tsvstat -g name dur",
        .options = options,
        .own_operands = 1,
    };
    Words operands = cli_parse(&cli, argc, argv);
    if (operands.count == 0)
        fail_usage("no column is named; name the one to summarise, as in 'tsvstat dur'");
    stat.column = operands.items[0];
    stat.every_ns = every ? cli_period("--every", every) : 0;

    TsvReader *table = tsv_open((Words){operands.items + 1, operands.count - 1});
    stat_write(table, &stat);
    tsv_close(table);
    return tsv_finish();
}

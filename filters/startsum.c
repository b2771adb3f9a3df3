#include "startup/startsum.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    const char *process = NULL;
    const CliOption options[] = {
        {'p', "process", "PROCESS", "only this package or process: a name, glob or pid",
         .value = &process},
        {0},
    };
    const Cli cli = {
        .name = "startsum",
        .synopsis = "[-p PROCESS] [FILE ...]",
        .summary = "Gives each app launch's time to initial and to full display.",
        .example = "pftrace2tsv < trace.pftrace | startsum",
        .options = options,
    };
    TsvReader *table = tsv_open(cli_parse(&cli, argc, argv));
    startsum_run(table, process);
    tsv_close(table);
    return tsv_finish();
}

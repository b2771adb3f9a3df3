// xctoc: what can be exported from an Instruments trace, going by its table of contents.
#include "tsv/writer.h"
#include "xctrace/toc.h"

int main(int argc, char **argv)
{
    TocOptions options = {0};
    const CliOption known[] = {
        {'s', "schema", "SCHEMA", "list only the tables of this schema, which may be a glob",
         .value = &options.schema},
        {'i', "info", NULL, "list the runs, with their device, target and duration",
         .flag = &options.describes_runs},
        {0},
    };
    const Cli cli = {
        .name = "xctoc",
        .synopsis = "[-i | -s SCHEMA] [FILE...]",
        .summary = "Lists the tables and details of an Instruments trace, each with its xpath.",
        .example = "xctrace export --input app.trace --toc | xctoc -s 'gpu-*'",
        .options = known,
    };
    Words files = cli_parse(&cli, argc, argv);
    if (options.schema && options.describes_runs)
        fail_usage("--info lists runs and --schema chooses tables; give one of them");

    tsv_pass_failure_on();
    toc_write(files, options);
    return tsv_finish();
}

// gpuagg: the mean, maximum and percentiles of each GPU counter.
#include "gpu/gpuagg.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    GpuaggOptions options = {0};
    const char *every = NULL;
    const CliOption known[] = {
        {'n', "names", "INFO", "name the counters from this table of gpu-counter-info",
         .value = &options.info_path},
        {0, "every", "DUR", "a summary for each interval, such as 100ms", .value = &every},
        {0},
    };
    const Cli cli = {
        .name = "gpuagg",
        .synopsis = "[-n INFO] [--every DUR] [FILE...]",
        .summary = "Gives the mean, maximum and percentiles of each GPU counter.",
        .example = "xct2tsv gpu-counter-info.xml > info.tsv\n"
                   "  xct2tsv gpu-counter-value.xml | gpuagg -n info.tsv",
        .options = known,
    };
    Words files = cli_parse(&cli, argc, argv);
    if (every)
        options.every_ns = cli_period("--every", every);
    if (options.info_path && strcmp(options.info_path, "-") == 0 && files.count == 0)
        fail_usage("the names and the values cannot both come on stdin; give one as a file");

    TsvReader *table = tsv_open(files);
    gpuagg_run(table, options);
    tsv_close(table);
    return tsv_finish();
}

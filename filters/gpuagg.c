// gpuagg: the mean, maximum and percentiles of each GPU counter.
#include "gpu/gpuagg.h"
#include "import/import.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    const char *names = NULL;
    const char *every = NULL;
    const CliOption known[] = {
        {'n', "names", "INFO", "name the counters from this table of gpu-counter-info",
         .value = &names},
        {0, "every", "DUR", "a summary for each interval, such as 100ms", .value = &every},
        {0},
    };
    const Cli cli = {
        .name = "gpuagg",
        .synopsis = "[-n INFO] [--every DUR] [FILE...]",
        .summary = "Gives the mean, maximum and percentiles of each GPU counter.",
        .example = "gpuagg -n gpu-counter-info.xml gpu-counter-value.xml",
        .options = known,
    };
    Words files = cli_parse(&cli, argc, argv);
    int64_t every_ns = every ? cli_period("--every", every) : 0;
    if (names && strcmp(names, "-") == 0 && files.count == 0)
        fail_usage("the names and the values cannot both come on stdin; give one as a file");

    Source *source = import_open(files);
    Source *info = names ? import_open((Words){&names, 1}) : NULL;
    gpuagg_run(source, info, every_ns);
    if (info)
        source_close(info);
    source_close(source);
    return tsv_finish();
}

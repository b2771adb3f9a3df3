#include "power/freqsum.h"
#include "import/import.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    FreqsumOptions chosen = {0};
    const char *every = NULL;
    const CliOption options[] = {
        {'a', "all", NULL, "other clocks too, many of which are not frequencies",
         .flag = &chosen.all_clocks},
        {0, "every", "DUR", "a summary for each interval, such as 1s", .value = &every},
        {0},
    };
    const Cli cli = {
        .name = "freqsum",
        .synopsis = "[-a] [--every DUR] [FILE ...]",
        .summary = "Sums the time that each CPU and device spent at each frequency and idle state.",
        .example = "freqsum trace.pftrace",
        .options = options,
    };
    Words files = cli_parse(&cli, argc, argv);
    chosen.every_ns = every ? cli_period("--every", every) : 0;
    Source *source = import_open(files);
    freqsum_run(source, chosen);
    source_close(source);
    return tsv_finish();
}

#include "power/railsum.h"
#include "apple/answers.h"
#include "import/import.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    const char *group = NULL;
    const char *slice = NULL;
    const char *every = NULL;
    const CliOption options[] = {
        {'g', "group", "GROUP", "rail (default), subsystem, total, battery, consumer or package",
         .value = &group},
        {'s', "slice", "SLICE", "only the time within these slices, for each name",
         .value = &slice},
        {0, "every", "DUR", "a summary for each interval, such as 1s", .value = &every},
        {0},
    };
    const Cli cli = {
        .name = "railsum",
        .synopsis = "[-g GROUP] [-s SLICE] [--every DUR] [FILE ...]",
        .summary = "Sums the energy that a phone's power rails measured, largest first.",
        .example = "railsum -g subsystem trace.pftrace",
        .options = options,
    };
    Words files = cli_parse(&cli, argc, argv);
    RailsumOptions chosen = {.group = (RailsumGroup)cli_choice("--group", group, RAILSUM_GROUPS),
                             .slice = slice,
                             .every_ns = every ? cli_period("--every", every) : 0};
    InstrumentsTables tables = {0};
    Source *source = import_open_either(files, &tables);
    if (!source) {
        apple_railsum(tables, chosen);
        return tsv_finish();
    }
    railsum_run(source, chosen);
    source_close(source);
    return tsv_finish();
}

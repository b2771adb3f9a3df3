#include "power/railblame.h"
#include "import/import.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    const char *group = NULL;
    const char *slice = NULL;
    const char *every = NULL;
    Words rails = {0};
    const CliOption options[] = {
        {'g', "group", "GROUP", "process (default), thread or package", .value = &group},
        {'s', "slice", "SLICE", "only the time within these slices", .value = &slice},
        {'r', "rail", "RAIL=CPUS", "the CPUs that a rail feeds, as in cpu.little=0-3; repeatable",
         .values = &rails},
        {0, "every", "DUR", "a summary for each interval, such as 1s", .value = &every},
        {0},
    };
    const Cli cli = {
        .name = "railblame",
        .synopsis = "[-g GROUP] [-s SLICE] [-r RAIL=CPUS] [--every DUR] [FILE ...]",
        .summary = "Splits the measured energy of the CPU rails among the processes that ran.\n"
                   "The sum is measured, and the split is an estimate.",
        .example = "railblame -g package trace.pftrace",
        .options = options,
    };
    Words files = cli_parse(&cli, argc, argv);
    RailblameOptions chosen = {.group =
                                   (RailblameGroup)cli_choice("--group", group, RAILBLAME_GROUPS),
                               .slice = slice,
                               .every_ns = every ? cli_period("--every", every) : 0};
    chosen.rails = cpu_rails_make(rails);
    free((void *)rails.items);
    Source *source = import_open(files);
    railblame_run(source, chosen);
    source_close(source);
    return tsv_finish();
}

#include "timeline/cpusum.h"

#include "import/import.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    const char *process = NULL;
    const char *group = NULL;
    const char *groups = "process|thread|cluster";
    const CliOption options[] = {
        {'p', "process", "PROCESS", "only this process: a name, glob or pid", .value = &process},
        {'g', "group", groups, "what a row is for (default: process)", .value = &group},
        {0},
    };
    const Cli cli = {
        .name = "cpusum",
        .synopsis = "[-p PROCESS] [-g process|thread|cluster] [FILE ...]",
        .summary = "Gives each process's time on the CPUs, and its time waiting for one.",
        .example = "cpusum -g thread -p com.example.app trace.pftrace",
        .options = options,
    };
    Words files = cli_parse(&cli, argc, argv);
    CpusumGrouping grouping = (CpusumGrouping)cli_choice("--group", group, groups);
    Source *source = import_open(files);
    Timeline *timeline = timeline_load(source, CPUSUM_REQUEST);
    cpusum_write(timeline, process, grouping);
    timeline_free(timeline);
    source_close(source);
    return tsv_finish();
}

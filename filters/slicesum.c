#include "timeline/slicesum.h"

#include "apple/answers.h"
#include "import/import.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    SlicesumOptions chosen = {0};
    const CliOption options[] = {
        {'p', "process", "PROCESS", "only this process: a name, glob or pid",
         .value = &chosen.process},
        {'t', "thread", "THREAD", "only this thread: a name, glob or tid", .value = &chosen.thread},
        {'s', "slice", "SLICE", "only this slice: a name or glob", .value = &chosen.slice},
        {0, "exact", NULL, "keep the numbers and ids in names", .flag = &chosen.is_exact},
        {0},
    };
    const Cli cli = {
        .name = "slicesum",
        .synopsis = "[-p PROCESS] [-t THREAD] [-s SLICE] [--exact] [FILE ...]",
        .summary = "Gives each slice's count, total and own time, percentiles and thread states.",
        .example = "slicesum -p com.example.app trace.pftrace | head",
        .options = options,
    };
    InstrumentsTables tables = {0};
    Source *source = import_open_either(cli_parse(&cli, argc, argv), &tables);
    if (!source) {
        apple_slicesum(tables, chosen);
        return tsv_finish();
    }
    Timeline *timeline = timeline_load(source, SLICESUM_REQUEST);
    slicesum_write(timeline, chosen);
    timeline_free(timeline);
    source_close(source);
    return tsv_finish();
}

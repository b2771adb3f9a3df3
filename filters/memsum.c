#include "memory/memsum.h"
#include "apple/answers.h"
#include "import/import.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    MemsumOptions chosen = {0};
    const char *group = NULL;
    const char *every = NULL;
    const CliOption options[] = {
        {'p', "process", "PROCESS", "only this process: a name, glob or pid",
         .value = &chosen.process},
        {'g', "group", "measure|gc", "a row per measure (the default), or per type of collection",
         .value = &group},
        {0, "every", "DUR", "a summary for each interval, such as 1s", .value = &every},
        {0},
    };
    const Cli cli = {
        .name = "memsum",
        .synopsis = "[-p PROCESS] [-g measure|gc] [--every DUR] [FILE ...]",
        .summary = "Gives each process's peak memory and growth, or its garbage collections.",
        .example = "memsum -p com.example.app trace.pftrace",
        .options = options,
    };
    Words files = cli_parse(&cli, argc, argv);
    bool lists_collections = cli_choice("--group", group, "measure|gc") == 1;
    chosen.every_ns = every ? cli_period("--every", every) : 0;
    InstrumentsTables tables = {0};
    Source *source = import_open_either(files, &tables);
    if (!source) {
        if (lists_collections)
            fail("-g gc is for Android; an Apple app collects no garbage, so leave it out");
        apple_memsum(tables, chosen);
        return tsv_finish();
    }
    (lists_collections ? memsum_write_collections : memsum_write_sizes)(source, chosen);
    source_close(source);
    return tsv_finish();
}

// pftrace2tsv: a Perfetto trace, or another file that Android's tools save, as one table.
#include "base/cli.h"
#include "base/thread_pool.h"
#include "import/import.h"
#include "trace/print.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    const char *kinds = NULL;
    const char *columns = NULL;
    const char *from = NULL;
    const char *to = NULL;
    const char *threads = NULL;
    bool clips = false;
    const CliOption known[] = {
        {'k', "kinds", "KIND,...",
         "write only these: meta loss cpu process thread sched state slice counter rail battery "
         "energy gpu frame sample alloc",
         .value = &kinds},
        {'c', "columns", "COLUMN,...", "write only these columns", .value = &columns},
        {0, "from", "T", "leave out what ended before T, from the trace's start, or @TS",
         .value = &from},
        {0, "to", "T", "leave out what began after T", .value = &to},
        {0, "clip", NULL, "cut the rows to that range", .flag = &clips},
        {0, "threads", "N", "decode on N threads (default: one for each core)", .value = &threads},
        {0},
    };
    const Cli cli = {
        .name = "pftrace2tsv",
        .synopsis =
            "[-k KIND,...] [-c COLUMN,...] [--from T] [--to T] [--clip] [--threads N] [FILE...]",
        .summary = "Converts a Perfetto, systrace, simpleperf, ART or JSON trace to TSV.",
        .example = "pftrace2tsv < trace.pftrace | jankblame",
        .options = known,
    };
    Words files = cli_parse(&cli, argc, argv);
    StoredSourceOptions options = {.range = range_option_parse(from, to), .clips = clips};
    if (clips && !range_option_is_set(options.range))
        fail_usage("--clip needs a range; give --from or --to");
    if (threads)
        options.threads = (int)cli_int("--threads", threads, 1, THREAD_POOL_MAX_THREADS);
    Kinds chosen_kinds = kinds_choose(kinds);
    Columns chosen_columns = kinds_choose_columns(chosen_kinds, columns);
    tsv_pass_failure_on();
    Source *source = import_open_trace(files, options);
    print_table(source, chosen_kinds, &chosen_columns);
    source_close(source);
    free(chosen_columns.items);
    return tsv_finish();
}

// pftrace2tsv: a Perfetto trace or a text systrace, as one table.
#include "base/cli.h"
#include "base/crew.h"
#include "perfetto/convert.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    const char *kinds = NULL;
    const char *columns = NULL;
    const char *from = NULL;
    const char *to = NULL;
    const char *threads = NULL;
    const CliOption known[] = {
        {'k', "kinds", "KIND,...",
         "write only these: meta loss cpu process thread sched state slice counter rail battery "
         "energy gpu frame sample",
         .value = &kinds},
        {'c', "columns", "COLUMN,...", "write only these columns", .value = &columns},
        {0, "from", "T", "leave out what ended before T, from the trace's start", .value = &from},
        {0, "to", "T", "leave out what began after T", .value = &to},
        {0, "threads", "N", "decode on N threads (default 2)", .value = &threads},
        {0},
    };
    const Cli cli = {
        .name = "pftrace2tsv",
        .synopsis = "[-k KIND,...] [-c COLUMN,...] [--from T] [--to T] [--threads N] [FILE...]",
        .summary = "Converts a Perfetto trace or a text systrace, bare or compressed, to TSV.",
        .example = "pftrace2tsv < trace.pftrace | jankblame",
        .options = known,
    };
    Words files = cli_parse(&cli, argc, argv);
    TimeRange range = WHOLE_TRACE;
    if (from)
        range.from_ns = cli_duration("--from", from);
    if (to)
        range.to_ns = cli_duration("--to", to);
    if (range.from_ns > range.to_ns)
        fail_usage("--from %s is after --to %s", from, to);
    int thread_count = threads ? (int)cli_int("--threads", threads, 1, CREW_MAX_THREADS) : 2;
    Layout layout = layout_choose(kinds, columns);

    ARRAY(Input *) inputs = {0};
    for (size_t i = 0; i < MAX(files.count, 1); i++)
        ARRAY_PUSH(&inputs, input_open(files.count ? files.items[i] : NULL));
    convert_trace(inputs.items, inputs.count, &layout, range, thread_count);
    for (size_t i = 0; i < inputs.count; i++)
        input_close(inputs.items[i]);
    free(inputs.items);
    free(layout.picked.items);
    return tsv_finish();
}

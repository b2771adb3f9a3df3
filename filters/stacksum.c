// stacksum: where the time of a profile went, by function, call path, line or address.
#include "stack/stacksum.h"
#include "import/import.h"
#include "tsv/writer.h"

// The options that need converting, as they were typed.
typedef struct {
    const char *view, *min, *cpu, *from, *to;
} Typed;

static void convert(const Typed *typed, StacksumOptions *options)
{
    SampleOptions *samples = &options->samples;
    options->view = (StacksumView)cli_choice("--view", typed->view, STACKSUM_VIEWS);
    options->min_pct = typed->min ? cli_number("--min", typed->min, 0, 100) : 0;
    samples->cpu = typed->cpu ? cli_int("--cpu", typed->cpu, 0, INT32_MAX) : SAMPLES_ANY_CPU;
    samples->from_ns = typed->from ? cli_duration("--from", typed->from) : 0;
    samples->to_ns = typed->to ? cli_duration("--to", typed->to) : INT64_MAX;
    if (samples->to_ns <= samples->from_ns)
        fail_usage("--to is not later than --from; give a range with time in it");
    if (typed->min && (options->view == STACKSUM_FOLDED || options->view == STACKSUM_CHART))
        fail_usage("the view %s has no shares for --min to prune; leave it out", typed->view);
    if (samples->counts_rows && samples->weight_column)
        fail_usage("--count and --weight each say what to add up; give one of them");
}

int main(int argc, char **argv)
{
    Typed typed = {0};
    StacksumOptions options = {0};
    SampleOptions *samples = &options.samples;
    const CliOption known[] = {
        {'v', "view", "VIEW", "heavy (default), tree, callers, folded, lines, addrs or chart",
         .value = &typed.view},
        {'p', "process", "PROCESS", "only this process", .value = &samples->process},
        {'t', "thread", "THREAD", "only this thread", .value = &samples->thread},
        {'f', "focus", "SYMBOL", "only the time in and under this function",
         .value = &options.focus},
        {'m', "min", "PERCENT", "leave out rows with a smaller total", .value = &typed.min},
        {0, "cpu", "CPU", "only this CPU, by its number", .value = &typed.cpu},
        {0, "from", "T", "only from this time after the trace's start", .value = &typed.from},
        {0, "to", "T", "only up to this time", .value = &typed.to},
        {0, "all-states", NULL, "take threads that are not running too",
         .flag = &samples->takes_all_states},
        {0, "stack", "COLUMN", "read the stacks in this column", .value = &samples->stack_column},
        {0, "weight", "COLUMN", "add up this column", .value = &samples->weight_column},
        {0, "count", NULL, "count samples instead of adding weights",
         .flag = &samples->counts_rows},
        {0},
    };
    const Cli cli = {
        .name = "stacksum",
        .synopsis = "[-v VIEW] [-p PROCESS] [-t THREAD] [-f SYMBOL] [-m PERCENT] [--cpu CPU]\n"
                    "                [--from T] [--to T] [--all-states] [--stack COLUMN]\n"
                    "                [--weight COLUMN | --count] [FILE...]",
        .summary = "Shows where the samples of a profile fall: by function, call path or line.",
        .example = "stacksum -v tree -m 1 time-profile.xml | cut -f 1-4",
        .options = known,
    };
    Words files = cli_parse(&cli, argc, argv);
    convert(&typed, &options);

    Source *source = import_open(files);
    stacksum_run(source, options);
    source_close(source);
    return tsv_finish();
}

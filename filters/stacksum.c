// stacksum: where the time or memory of a profile went, by function, call path, line or address.
#include <unistd.h>

#include "import/import.h"
#include "stack/stacksum.h"
#include "tsv/writer.h"

// The options that need converting, as they were typed.
typedef struct {
    const char *view, *kind, *format, *min, *cpu, *from, *to;
} Typed;

// An option that only samples can serve, or NULL.
static const char *sample_option(const StacksumOptions *options)
{
    const SampleOptions *samples = &options->samples;
    return options->view >= STACKSUM_LINES   ? "this view"
           : samples->cpu != SAMPLES_ANY_CPU ? "--cpu"
           : samples->stack_column           ? "--stack"
           : samples->weight_column          ? "--weight"
                                             : NULL;
}

static void convert(const Typed *typed, StacksumOptions *options)
{
    SampleOptions *samples = &options->samples;
    options->view = (StacksumView)cli_choice("--view", typed->view, STACKSUM_VIEWS);
    options->format = (StacksumFormat)cli_choice("--format", typed->format, STACKSUM_FORMATS);
    options->min_pct = typed->min ? cli_number("--min", typed->min, 0, 100) : 0;
    samples->cpu = typed->cpu ? cli_int("--cpu", typed->cpu, 0, INT32_MAX) : SAMPLES_ANY_CPU;
    samples->range = range_option_parse(typed->from, typed->to);
    samples->kind = typed->kind || sample_option(options)
                        ? (SampleKind)cli_choice("--kind", typed->kind, SAMPLE_KINDS)
                        : SAMPLES_OF_ANY;
}

static void refuse_conflicts(const Typed *typed, const StacksumOptions *options)
{
    const SampleOptions *samples = &options->samples;
    StacksumView view = options->view;
    RangeOption range = samples->range;
    if (typed->to && range.from.is_ts == range.to.is_ts && range.to.ns <= range.from.ns)
        fail_usage("--to is not later than --from; give a range with time in it");
    if (typed->min && (view == STACKSUM_FOLDED || view == STACKSUM_CHART))
        fail_usage("the view %s has no shares for --min to prune; leave it out", typed->view);
    if (samples->counts_rows && samples->weight_column)
        fail_usage("--count and --weight each say what to add up; give one of them");
    if (samples->kind != SAMPLES_OF_CPU && sample_option(options))
        fail_usage("%s is for samples only; give -k sample", sample_option(options));
    if (options->profile.keeps_only_own && (view == STACKSUM_ADDRS || view == STACKSUM_CHART))
        fail_usage("the view %s lists leaves as they were recorded; leave out --own", typed->view);
    if (options->format != STACKSUM_TSV && (typed->view || typed->min))
        fail_usage("%s gets the whole profile; leave out --view and --min", typed->format);
    if (options->format == STACKSUM_PPROF && isatty(STDOUT_FILENO))
        fail_usage("pprof's format is binary; send it to a file, as in > profile.pb.gz");
}

int main(int argc, char **argv)
{
    Typed typed = {0};
    StacksumOptions options = {0};
    SampleOptions *samples = &options.samples;
    const CliOption known[] = {
        {'v', "view", "VIEW", "heavy (default), tree, callers, folded, lines, addrs or chart",
         .value = &typed.view},
        {'k', "kind", "KIND", "what to add up: sample, alloc or slice; the first that is there",
         .value = &typed.kind},
        {'p', "process", "PROCESS", "only this process", .value = &samples->process},
        {'t', "thread", "THREAD", "only this thread", .value = &samples->thread},
        {'f', "focus", "SYMBOL", "only the time in and under this function",
         .value = &options.profile.focus},
        {'m', "min", "PERCENT", "leave out rows with a smaller total", .value = &typed.min},
        {0, "own", NULL, "give the weight of system code to its callers in the app",
         .flag = &options.profile.keeps_only_own},
        {0, "demangle", NULL, "make C++ and Rust names readable",
         .flag = &options.profile.demangles},
        {0, "exact", NULL, "keep the numbers and ids in the names of slices",
         .flag = &options.profile.keeps_numbers},
        {0, "format", "FORMAT", "tsv (default), speedscope or pprof", .value = &typed.format},
        {0, "cpu", "CPU", "only this CPU, by its number", .value = &typed.cpu},
        {0, "from", "T", "only from this time after the trace's start, or @TS",
         .value = &typed.from},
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
        .synopsis = "[-v VIEW] [-k KIND] [-p PROCESS] [-t THREAD] [-f SYMBOL] [-m PERCENT]\n"
                    "                [--own] [--demangle] [--exact] [--format FORMAT] [--cpu CPU]\n"
                    "                [--from T] [--to T] [--all-states] [--stack COLUMN]\n"
                    "                [--weight COLUMN | --count] [FILE...]",
        .summary = "Shows where a profile's time or memory went: by function, call path or line.",
        .example = "stacksum -v tree -m 1 time-profile.xml | cut -f 1-4",
        .options = known,
    };
    Words files = cli_parse(&cli, argc, argv);
    convert(&typed, &options);
    refuse_conflicts(&typed, &options);

    Source *source = import_open(files);
    stacksum_run(source, options);
    source_close(source);
    return tsv_finish();
}

#include "nightly/parts.h"

#include "nightly/summaries.h"

typedef struct {
    const char *table, *measures; // what is explained
    const char *source;           // by the rows of this table
    const char *key;              // its columns that give the figure's name, or NULL for all rows
    const char *value;            // its column in the measure's unit
    const char *divisor;          // its column that counts the windows in that value, or NULL
    bool is_per_launch;           // each launch of the run has rows of its own
    bool is_per_second;           // of the run, as the hitch rate is
    const char *cause, *culprit;  // for a table without those columns: a word, and a column
} PartSource;

static const PartSource sources[] = {
    {"slices", "p50_ms p90_ms", "slice", "process thread window", "time_ms", .divisor = "count"},
    {"start", "ttid_ms", "launch", "package type", "time_ms", .is_per_launch = true},
    {"start", "ttfd_ms", "drawn", "package type", "time_ms", .is_per_launch = true},
    {"frames",
     "cpu_p50_ms cpu_p90_ms cpu_p99_ms overrun_p50_ms overrun_p90_ms overrun_p99_ms "
     "dur_p50_ms dur_p90_ms dur_p99_ms",
     "breakdown", "process", .value = "ms_per_frame"},
    {"frames", "hitch_ms", "causes", "process", .value = "overrun_ms"},
    {"frames", "hitch_ms_per_s", "causes", "process", "overrun_ms", .is_per_second = true},
    {"hangs", "dur_ms", "hangs", "process", .value = "dur_ms"},
    {"total", "avg_mw", "rails", NULL, "avg_mw", .cause = "rail", .culprit = "name"},
    {"total", "cpu_mw", "blame", NULL, "avg_mw", .cause = "process", .culprit = "process"},
    {"heavy", SUMMARIES_PROFILE_MEASURES, "heavy", NULL, "self", .cause = "function",
     .culprit = "symbol"},
    {"heap", "alloc_mib", "heap", NULL, "weight", .cause = "function", .culprit = "stack"},
};

bool parts_need(const Summary *summary)
{
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (strcmp(sources[i].source, summary->name) == 0)
            return true;
    return false;
}

// The count of the sources if there is none.
static size_t source_of(const Figure *figure)
{
    size_t i = 0;
    while (i < COUNT_OF(sources) && (strcmp(sources[i].table, figure->table) != 0 ||
                                     !text_lists(sources[i].measures, text_of(figure->measure))))
        i++;
    return i;
}

bool parts_can_explain(const Figure *figure)
{
    return source_of(figure) < COUNT_OF(sources);
}

static Text caller_of_allocator(Text stack)
{
    Text caller = stack;
    for (Text frame; text_split(&stack, ';', &frame);)
        if (!text_starts_with(frame, "operator new") &&
            !text_lists("malloc calloc realloc reallocarray memalign posix_memalign aligned_alloc",
                        frame))
            caller = frame;
    return caller;
}

static Part read_part(NightlyJob *job, const PartSource *source, const Sheet *sheet, size_t row)
{
    Part part = {
        .phase = job_keep(job, sheet_text(sheet, row, "phase")),
        .slice = job_keep(job, sheet_text(sheet, row, "slice")),
        .cause =
            job_keep(job, source->cause ? text_of(source->cause) : sheet_text(sheet, row, "cause")),
        .culprit =
            job_keep(job, sheet_text(sheet, row, source->culprit ? source->culprit : "culprit")),
        .ts = job_keep(job, sheet_text(sheet, row, "slice_ts")),
        .value = sheet_number(sheet, row, source->value),
    };
    if (source->divisor)
        part.value /= sheet_number(sheet, row, source->divisor);
    if (text_lists("heavy heap", text_of(source->table)))
        part.value *= summaries_profile_measure(source->table, sheet).scale;
    if (strcmp(source->table, "heap") == 0)
        part.culprit = job_keep(job, caller_of_allocator(text_of(part.culprit)));
    return part;
}

// The run's length is in no table, but the hitch rate and the hitch time tell it.
static double per_second(NightlyJob *job, const Run *run, const char *process)
{
    const char *table = job_keep(job, TEXT("frames"));
    const Figure *rate = job_figure(run, table, process, job_keep(job, TEXT("hitch_ms_per_s")));
    const Figure *time = job_figure(run, table, process, job_keep(job, TEXT("hitch_ms")));
    return rate && time ? rate->value / time->value : NAN;
}

// From `first` on, the parts of the run become a mean over the launches of their name.
static void divide_by_launches(Run *run, size_t first, const Sheet *sheet)
{
    Intern launches = {0};
    Intern names = {0};
    Samples counts = {0};
    for (size_t row = 0; row < sheet->row_count; row++) {
        const char *launch[] = {run->parts.items[first + row].name,
                                sheet_text(sheet, row, "ts").data};
        size_t known = intern_count(&launches);
        uint32_t name = intern_add(&names, BYTES_OF(launch[0]));
        *ARRAY_AT(&counts, name) += intern_add(&launches, BYTES_OF(launch)) == known;
    }
    for (size_t row = 0; row < sheet->row_count; row++) {
        FigurePart *part = &run->parts.items[first + row];
        uint32_t name = intern_find(&names, BYTES_OF(part->name));
        part->part.value /= *ARRAY_AT(&counts, name);
    }
    intern_free(&launches);
    intern_free(&names);
    free(counts.items);
}

void parts_read(NightlyJob *job, Run *run)
{
    const char *name =
        job->options.is_tracecmp ? run->name : job_format(job, "%s/%s", run->build, run->name);
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const PartSource *source = &sources[i];
        Sheet sheet = summaries_read_table(job, run, source->source);
        size_t first = run->parts.count;
        for (size_t row = 0; row < sheet.row_count; row++) {
            FigurePart part = {i,
                               source->key ? summaries_name(job, &sheet, row, source->key) : NULL,
                               read_part(job, source, &sheet, row)};
            part.part.run = name;
            if (source->is_per_second)
                part.part.value *= per_second(job, run, part.name);
            ARRAY_PUSH(&run->parts, part);
        }
        if (source->is_per_launch)
            divide_by_launches(run, first, &sheet);
        sheet_free(&sheet);
    }
}

// A run without a rare event has a breakdown of nothing.
static bool has_figure(const Run *run, const Figure *figure)
{
    return summary_named(text_of(figure->table))->counts_events ||
           job_figure(run, figure->table, figure->name, figure->measure);
}

static void add_runs(Breakdowns *breakdowns, Runs runs, Side side, size_t source,
                     const Figure *figure)
{
    for (const Run *run = runs.first; run < runs.end; run++) {
        if (!summaries_have(run, text_of(sources[source].source)) || !has_figure(run, figure))
            continue;
        for (size_t i = 0; i < run->parts.count; i++) {
            const FigurePart *part = &run->parts.items[i];
            if (part->source == source && (!part->name || part->name == figure->name) &&
                isfinite(part->part.value))
                ARRAY_PUSH(&breakdowns->parts,
                           (RunPart){&part->part, side, breakdowns->run_counts[side]});
        }
        breakdowns->run_counts[side]++;
    }
}

Breakdowns parts_of_figure(NightlyJob *job, const char *scenario, const Figure *figure)
{
    Breakdowns breakdowns = {0};
    for (Side side = 0; side < SIDE_COUNT && parts_can_explain(figure); side++)
        add_runs(&breakdowns, job_side(job, side, scenario), side, source_of(figure), figure);
    return breakdowns;
}

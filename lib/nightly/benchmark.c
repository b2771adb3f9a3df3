#include "nightly/benchmark.h"

#include <yajl/yajl_tree.h>

#include "base/input.h"
#include "table/rounding.h"
#include "tsv/escape.h"

// The library frees a tree by recursion, and Macrobenchmark nests 7 deep.
enum { MAX_MEBIBYTES = 256, MAX_DEPTH = 64, READ_SIZE = 1 << 16 };

// The runs that there were before any JSON was read, by their build and their name up to the date.
typedef struct {
    Intern keys;
    ARRAY(size_t) positions;
} KnownRuns;

typedef struct {
    NightlyJob *job;
    const KnownRuns *known;
    const BenchmarkFile *file;
    const char *scenario;
    ARRAY(size_t) runs; // by iteration, their positions in the job
} Benchmark;

static yajl_val member(yajl_val object, const char *name, yajl_type type)
{
    return yajl_tree_get(object, (const char *[]){name, NULL}, type);
}

static void drop_stored_figures(Run *run, const char *table)
{
    size_t kept = 0;
    for (size_t i = 0; i < run->figures.count; i++)
        if (run->figures.items[i].table != table)
            run->figures.items[kept++] = run->figures.items[i];
    run->figures.count = kept;
}

// A trace is named SCENARIO_iter003_DATE.
static KnownRuns find_known_runs(NightlyJob *job)
{
    KnownRuns known = {0};
    for (size_t i = 0; i < job->runs.count; i++) {
        const Run *run = &job->runs.items[i];
        const char *date = strrchr(run->name, '_');
        if (!date)
            continue;
        const char *key[] = {run->build,
                             job_keep(job, (Text){run->name, (size_t)(date - run->name)})};
        uint32_t id = intern_add(&known.keys, BYTES_OF(key));
        *ARRAY_AT(&known.positions, id) = i;
    }
    return known;
}

static Run *find_run(const Benchmark *benchmark, size_t iteration)
{
    NightlyJob *job = benchmark->job;
    const BenchmarkFile *file = benchmark->file;
    const char *name =
        job_format(job, "%s%s_iter%03zu", file->folder, benchmark->scenario, iteration);
    const char *key[] = {file->build, name};
    uint32_t id = intern_find(&benchmark->known->keys, BYTES_OF(key));
    if (id < benchmark->known->positions.count)
        return &job->runs.items[benchmark->known->positions.items[id]];
    return job_run(job, file->build, name,
                   job_format(job, "%s%s", file->device, benchmark->scenario));
}

static void add_figure(Benchmark *benchmark, size_t iteration, Figure figure)
{
    while (benchmark->runs.count <= iteration) {
        Run *run = find_run(benchmark, benchmark->runs.count);
        drop_stored_figures(run, figure.table);
        strings_add(&run->tables, figure.table);
        ARRAY_PUSH(&benchmark->runs, (size_t)(run - benchmark->job->runs.items));
    }
    Run *run = &benchmark->job->runs.items[benchmark->runs.items[iteration]];
    ARRAY_PUSH(&run->figures, figure);
}

static double number_of(const Benchmark *benchmark, const Figure *figure, yajl_val value)
{
    if (!YAJL_IS_DOUBLE(value) || fabs(YAJL_GET_DOUBLE(value)) > 1e100)
        fail("%s: a run of the metric '%s' is no number; copy the file again",
             benchmark->file->path, figure->name);
    return YAJL_GET_DOUBLE(value);
}

static void add_iteration(Benchmark *benchmark, size_t iteration, Figure figure, yajl_val run)
{
    static const int percentiles[] = {50, 90, 95, 99};
    if (!YAJL_IS_ARRAY(run)) {
        figure.measure = job_keep(benchmark->job, TEXT("value"));
        figure.value = number_of(benchmark, &figure, run);
        add_figure(benchmark, iteration, figure);
        return;
    }
    Samples samples = {0};
    for (size_t i = 0; i < run->u.array.len; i++)
        ARRAY_PUSH(&samples, number_of(benchmark, &figure, run->u.array.values[i]));
    stats_sort(samples.items, samples.count);
    for (size_t i = 0; i < COUNT_OF(percentiles) && samples.count > 0; i++) {
        figure.measure = job_format(benchmark->job, "p%d", percentiles[i]);
        figure.value =
            rounding_value(stats_percentile(samples.items, samples.count, percentiles[i]));
        add_figure(benchmark, iteration, figure);
    }
    free(samples.items);
}

static void add_metrics(Benchmark *benchmark, yajl_val metrics)
{
    Buffer name = {0};
    for (size_t i = 0; metrics && i < metrics->u.object.len; i++) {
        name.size = 0;
        tsv_escape(&name, text_trim(text_of(metrics->u.object.keys[i])));
        Figure figure = {.table = job_keep(benchmark->job, TEXT("benchmark")),
                         .name = job_keep(benchmark->job, buffer_text(&name))};
        yajl_val runs = member(metrics->u.object.values[i], "runs", yajl_t_array);
        if (!runs)
            fail("%s: the metric '%s' has no runs; give the file as Macrobenchmark wrote it",
                 benchmark->file->path, figure.name);
        for (size_t run = 0; run < runs->u.array.len; run++)
            add_iteration(benchmark, run, figure, runs->u.array.values[run]);
    }
    buffer_free(&name);
}

static void add_benchmark(NightlyJob *job, const KnownRuns *known, const BenchmarkFile *file,
                          yajl_val object)
{
    yajl_val name = member(object, "name", yajl_t_string);
    yajl_val class = member(object, "className", yajl_t_string);
    if (!name || !class)
        fail(
            "%s: a benchmark lacks its name or className; give the file as Macrobenchmark wrote it",
            file->path);
    const char *dot = strrchr(class->u.string, '.');
    Benchmark benchmark = {
        job, known, file,
        .scenario = job_format(job, "%s_%s", dot ? dot + 1 : class->u.string, name->u.string)};
    add_metrics(&benchmark, member(object, "metrics", yajl_t_object));
    add_metrics(&benchmark, member(object, "sampledMetrics", yajl_t_object));
    free(benchmark.runs.items);
}

static bool is_too_deep(const char *json)
{
    int depth = 0;
    for (bool is_in_string = false; *json && depth <= MAX_DEPTH; json++) {
        if (*json == '\\' && json[1])
            json++;
        else if (*json == '"')
            is_in_string = !is_in_string;
        else if (!is_in_string)
            depth += (*json == '[' || *json == '{') - (depth > 0 && (*json == ']' || *json == '}'));
    }
    return depth > MAX_DEPTH;
}

static yajl_val parse(const char *path)
{
    Buffer bytes = {0};
    Input *input = input_open(path);
    for (size_t count; (count = input_read(input, buffer_reserve(&bytes, READ_SIZE), READ_SIZE));)
        if ((bytes.size += count) >> 20 >= MAX_MEBIBYTES)
            fail("%s: the file is over %d MiB, which is the limit", path, MAX_MEBIBYTES);
    input_close(input);
    Text json = text_of(buffer_string(&bytes));
    text_skip(&json, "\xef\xbb\xbf");
    if (is_too_deep(json.data))
        fail("%s: the JSON is nested more than %d deep, which is the limit", path, MAX_DEPTH);
    char error[200] = "";
    yajl_val root = yajl_tree_parse(json.data, error, sizeof error);
    if (!root)
        fail("%s: the JSON is damaged or cut short (%.*s); copy it again", path,
             (int)strcspn(error, "\n"), error);
    buffer_free(&bytes);
    return root;
}

bool benchmark_is_in(const char *path)
{
    Input *input = input_open(path);
    Text head = text_head(input_peek(input, READ_SIZE), READ_SIZE);
    bool is_in = text_contains(head, "\"benchmarks\"") && text_contains(head, "\"className\"");
    input_close(input);
    return is_in;
}

void benchmark_read_all(NightlyJob *job)
{
    KnownRuns known = find_known_runs(job);
    for (size_t i = 0; i < job->benchmarks.count; i++) {
        const BenchmarkFile *file = &job->benchmarks.items[i];
        yajl_val root = parse(file->path);
        yajl_val benchmarks = member(root, "benchmarks", yajl_t_array);
        if (!benchmarks)
            fail("%s: there is no list of benchmarks; give the file as Macrobenchmark wrote it",
                 file->path);
        for (size_t j = 0; j < benchmarks->u.array.len; j++)
            add_benchmark(job, &known, file, benchmarks->u.array.values[j]);
        yajl_tree_free(root);
    }
    intern_free(&known.keys);
    free(known.positions.items);
}

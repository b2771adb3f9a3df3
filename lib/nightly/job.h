// The nightly job: every run of every build, from its traces or from the history.
#ifndef NIGHTLY_JOB_H
#define NIGHTLY_JOB_H

#include "compare/explanation.h"

typedef struct {
    const char *traces, *out;                                     // folders
    const char *process, *build, *baseline, *budgets, *headlines; // NULL for the default
    Words slices; // whose median durations are headlines
    Criteria criteria;
    const char *trace_url; // where the folder of traces is served, or NULL
    bool is_strict;        // what was not judged fails
    bool is_tracecmp;      // there are no such folders, and no history
} NightlyOptions;

typedef ARRAY(const char *) Strings;

// The names are cells from job_keep.
typedef struct {
    const char *table, *name, *measure;
    double value;
} Figure;

// A row of the breakdown of the figures with that name, or with any if it is NULL.
typedef struct {
    size_t source;
    const char *name;
    Part part;
} FigurePart;

typedef struct {
    const char *build, *name, *scenario; // raw text from job_keep
    Strings files;                       // none if the traces are gone
    const char *tag;                     // changes when the files or the options do
    Strings tables;                      // those that the figures are from
    ARRAY(Figure) figures;
    ARRAY(FigurePart) parts;
    const int *open_tables; // while tracecmp reads them
    size_t build_position;
    double seconds;        // of its trace, or 0
    bool is_cut, has_loss; // the file stops short; the recording lost data in another way
    Sheet log;             // tracesum's, in the two builds that are compared; else {0}
    bool is_done;          // whether its summaries are those of its files
    const char *failure;
} Run;

// Runs that follow each other.
typedef struct {
    Run *first, *end;
} Runs;

typedef struct {
    const char *build, *path;
    const char *folder, *device; // what the names of its runs and of its scenarios start with
} BenchmarkFile;

// It starts as {.options = options}.
typedef struct {
    NightlyOptions options;
    Intern texts;
    Intern run_keys;
    ARRAY(Run) runs;
    ARRAY(BenchmarkFile) benchmarks;
    Strings builds;       // oldest first
    Strings folders;      // the builds that have one
    const char *newest;   // the build under test
    const char *baseline; // NULL on the first night
} NightlyJob;

// A lasting copy. Equal texts give the same pointer.
const char *job_keep(NightlyJob *job, Text text);
const char *job_format(NightlyJob *job, const char *format, ...) PRINTF_LIKE(2);

// "1 run" or "6 runs".
const char *job_count(NightlyJob *job, size_t count, const char *noun);

// As "a, b, c".
const char *job_list(NightlyJob *job, const Strings *names);

size_t strings_position(const Strings *names, const char *kept); // their count if it is absent
bool strings_contain(const Strings *names, const char *kept);
void strings_add(Strings *names, const char *kept); // unless it is there already
void strings_sort(Strings *names);                  // "9" before "10"

// The run of that name, which is added if it is new. That moves the others.
Run *job_run(NightlyJob *job, const char *build, const char *name, const char *scenario);

// After the last job_run: sorts the runs as their builds are, then by scenario and name.
void job_sort(NightlyJob *job);

// After job_sort: the runs of a build, or those of one scenario among them.
Runs job_build(const NightlyJob *job, const char *build);
Runs job_scenario(Runs build, const char *scenario);

// The runs of a scenario in the baseline, or in the newest build.
Runs job_side(const NightlyJob *job, Side side, const char *scenario);

// NULL if the run lacks it. The names are from job_keep.
const Figure *job_figure(const Run *run, const char *table, const char *name, const char *measure);

// The scenarios of the newest build, and then those that only the baseline has.
Strings job_scenarios(const NightlyJob *job);

// Where a run's summaries are within the output folder, up to their ".TABLE.tsv".
const char *job_run_stem(NightlyJob *job, const Run *run);

// The path of a file in the output folder, and of a run's table.
const char *job_path(NightlyJob *job, const char *file);
const char *job_table_path(NightlyJob *job, const Run *run, const char *table);

void job_free_run(Run *run);
void job_free(NightlyJob *job);

#endif

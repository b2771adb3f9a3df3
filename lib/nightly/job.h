// The nightly job: every run of every build, from its traces or from the history.
#ifndef NIGHTLY_JOB_H
#define NIGHTLY_JOB_H

#include "compare/change.h"

typedef struct {
    const char *traces, *out;                             // folders
    const char *process, *baseline, *budgets, *headlines; // NULL for the default
    Criteria criteria;
    const char *trace_url; // where the folder of traces is served, or NULL
} NightlyOptions;

typedef ARRAY(const char *) Strings;

// The names are cells from job_keep.
typedef struct {
    const char *table, *name, *measure;
    double value;
} Figure;

typedef struct {
    const char *build, *name, *scenario; // raw text from job_keep
    Strings files;                       // none if the traces are gone
    const char *tag;                     // changes when the files or the options do
    Strings tables;                      // those that the figures are from
    ARRAY(Figure) figures;
    Sheet log;    // tracesum's, in the two builds that are compared; else {0}
    bool is_done; // whether its summaries are those of its files
    const char *failure;
} Run;

// Runs that follow each other.
typedef struct {
    Run *first, *end;
} Runs;

// It starts as {.options = options}.
typedef struct {
    NightlyOptions options;
    Intern texts;
    Intern run_keys;
    ARRAY(Run) runs;
    Strings builds;
    const char *newest;
    const char *baseline; // NULL on the first night
} NightlyJob;

// A lasting copy. Equal texts give the same pointer.
const char *job_keep(NightlyJob *job, Text text);
const char *job_format(NightlyJob *job, const char *format, ...) PRINTF_LIKE(2);

// "1 run" or "6 runs".
const char *job_count(NightlyJob *job, size_t count, const char *noun);

bool strings_contain(const Strings *names, const char *kept);
void strings_add(Strings *names, const char *kept); // unless it is there already
void strings_sort(Strings *names);                  // "9" before "10"

// The run of that name, which is added if it is new. That moves the others.
Run *job_run(NightlyJob *job, const char *build, const char *name, const char *scenario);

// After the last job_run: sorts the runs by build, scenario and name.
void job_sort(NightlyJob *job);

// Chooses the baseline, and the newest build if the folder of traces had none.
void job_choose_builds(NightlyJob *job);

// The runs of a build, or those of one scenario among them.
Runs job_build(const NightlyJob *job, const char *build);
Runs job_scenario(Runs build, const char *scenario);

// The scenarios of the newest build, and then those that only the baseline has.
Strings job_scenarios(const NightlyJob *job);

// Where a run's summaries are within the output folder, up to their ".TABLE.tsv".
const char *job_run_stem(NightlyJob *job, const Run *run);

// The path of a file in the output folder, and of a run's table.
const char *job_path(NightlyJob *job, const char *file);
const char *job_table_path(NightlyJob *job, const Run *run, const char *table);

void job_free(NightlyJob *job);

#endif

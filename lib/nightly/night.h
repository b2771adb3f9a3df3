// A night: every run of every build, whether its traces are still there or only its history.
#ifndef NIGHTLY_NIGHT_H
#define NIGHTLY_NIGHT_H

#include "compare/change.h"

typedef struct {
    const char *traces, *out;                             // folders
    const char *process, *baseline, *budgets, *headlines; // NULL for the default
    Criteria criteria;
} NightOptions;

typedef ARRAY(const char *) Names;

// The names are cells from night_keep.
typedef struct {
    const char *table, *name, *measure;
    double value;
} Figure;

typedef struct {
    const char *build, *name, *scenario; // raw text from night_keep
    Names files;                         // none if the traces are gone
    const char *tag;                     // changes when the files or the options do
    Names tables;                        // those that the figures are from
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
    NightOptions options;
    Intern texts;
    Intern run_keys;
    ARRAY(Run) runs;
    Names builds;
    const char *newest;
    const char *baseline; // NULL on the first night
} Night;

// A lasting copy. Equal texts give the same pointer.
const char *night_keep(Night *night, Text text);
const char *night_format(Night *night, const char *format, ...) PRINTF_LIKE(2);

// "1 run" or "6 runs".
const char *night_count(Night *night, size_t count, const char *noun);

bool night_lists(const Names *names, const char *kept);
void night_list(Names *names, const char *kept); // unless it is there

// The run of that name, which is added if it is new. That moves the others.
Run *night_run(Night *night, const char *build, const char *name, const char *scenario);

// After the last night_run: sorts the runs by build, scenario and name.
void night_sort(Night *night);

// Chooses the baseline, and the newest build if the folder of traces had none.
void night_choose_builds(Night *night);

// The runs of a build, or those of one scenario among them.
Runs night_build(const Night *night, const char *build);
Runs night_scenario(Runs build, const char *scenario);

// The scenarios of the newest build, and then those that only the baseline has.
Names night_scenarios(const Night *night);

// Where a run's summaries are within the output folder, up to their ".TABLE.tsv".
const char *night_run_stem(Night *night, const Run *run);

// The path of a file in the output folder, and of a run's table.
const char *night_path(Night *night, const char *file);
const char *night_table_path(Night *night, const Run *run, const char *table);

void night_free(Night *night);

#endif

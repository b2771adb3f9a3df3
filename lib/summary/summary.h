// The one description of each table that sums up a run. All are in list.c, and a new table needs
// only its entry there: tracesum, rules.mk, tsvcmp, tsvplot, the nightly job and the demo follow
// it.
#ifndef SUMMARY_SUMMARY_H
#define SUMMARY_SUMMARY_H

#include "table/sheet.h"
#include "timeline/timeline.h"

// What a table is made from. It is written in a process of its own, so its writer may fail.
typedef struct {
    Source *source;      // a trace, which can be started again; NULL for exports
    Timeline *timeline;  // of that trace, with ANDROID_BLAME_KINDS; it must not grow
    Words exports;       // the one of `schemas`, and then those of `joined`
    const char *process; // tracesum's -p, or NULL
    Words slices;        // its -s
    int variant;         // the summary's
    const int *tables;   // the files of the earlier tables, for summary_read
} SummaryInput;

// Lists of columns and schemas are separated by spaces. All but the first four may be left out.
typedef struct {
    const char *name;     // as in RUN.NAME.tsv
    const char *command;  // the filter that writes it; empty if it is another tool's
    const char *question; // what it answers
    const char *columns;  // its header

    // How it is made
    void (*from_trace)(const SummaryInput *input);
    void (*from_exports)(const SummaryInput *input);
    const char *schemas; // an export of any of these gives the table
    const char *joined;  // exports that go with that one, if the run has them
    const char *after;   // an earlier table, without which it is not tried
    int variant;         // for a writer that serves several tables
    bool needs_timeline;
    bool needs_slices;  // it is made only with -s
    bool takes_process; // the command has -p

    // How it is read. A table need not have each of the key and the measures.
    bool is_additive;      // rows with one key add up, and a key without a row counts as 0
    bool counts_events;    // the same, even if no run of a build has a row: a hang, say
    const char *signature; // the columns that tell it, if a part of the header will do
    const char *shown;     // the columns that the demo shows
    const char *key;       // what names a row from run to run
    const char *measures;  // what is compared

    // Its place in the nightly job
    const char *title;     // what a row is, in words; without one the job does not compare it
    const char *kept;      // the measures that the history keeps
    const char *headlines; // those that can fail the job
} Summary;

// In the order in which they are made. The last one has no name.
extern const Summary summary_list[];

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `each`
#define FOR_SUMMARIES(each) for (const Summary *each = summary_list; (each)->name; (each)++)

// NULL if it is none of ours. Tables with one signature give the first of them.
const Summary *summary_of(const Sheet *sheet);
const Summary *summary_named(Text name);

const char *summary_signature(const Summary *summary);

// The names of all tables, or of those that the nightly job compares, as "a, b, c".
const char *summary_names(Buffer *out, bool only_compared);

// One of the tables that were made, or {0}.
Sheet summary_read(const int *tables, const char *name);

// The column that names a row: the first, unless a spreadsheet has moved a figure there.
int summary_name_column(const Sheet *sheet);

// Adds the columns of a sheet that hold numbers and are no identifiers.
void summary_add_measures(Intern *measures, const Sheet *sheet);

// Whether a SLICE that a person typed names this slice of slicesum.
bool summary_names_slice(const char *typed, Text folded);

// Whether it is a column such as pid or ts, which differs from run to run and measures nothing.
bool summary_is_identifier(Text column);

// Whether more of the measure is better, in the row whose key starts with `name`.
bool summary_more_is_better(Text name, Text measure);

#endif

// How the job went: what fails the job, and what a reader should know besides.
#ifndef NIGHTLY_OUTCOME_H
#define NIGHTLY_OUTCOME_H

#include "nightly/job.h"
#include "table/choice.h"

typedef struct {
    Sheet compare, explain, check;
    Choice headlines, worse; // rows of `compare`, the worst first
    Choice vanished;         // those that most runs of the baseline have, and no new one
    Choice broken;           // rows of `check`
    size_t judged;           // headlines that had runs enough on both sides
    Strings faults;          // sentences on input that could not be used, which fails the job
    Strings notes;           // sentences on what else a reader should know
    Strings unjudged;        // those of the notes that say what was not judged
    bool is_strict;          // which then fails the job
} Outcome;

// After history_load, from compare.tsv, explain.tsv and check.tsv in the output folder.
Outcome outcome_find(NightlyJob *job);

// The same for tracecmp, which has no such files.
Outcome outcome_compute(NightlyJob *job);

// The part of that in warnings.c: adds the faults and notes, given the headlines.
void outcome_add_warnings(Outcome *outcome, NightlyJob *job);

int outcome_status(const Outcome *outcome);

// Whether nothing failed, and everything was judged.
bool outcome_has_passed(const Outcome *outcome);

// The rows of `explain` for a row of `compare`.
Choice outcome_explanations(const Outcome *outcome, size_t row);

// The verdict in a line, such as "Failed: 2 measures worse, 1 budget broken".
const char *outcome_title(NightlyJob *job, const Outcome *outcome);

// The title and its reasons, for the job's log.
void outcome_append_text(Buffer *out, NightlyJob *job, const Outcome *outcome);

void outcome_free(Outcome *outcome);

#endif

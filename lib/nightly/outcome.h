// How the job went: what fails the job, and what a reader should know besides.
#ifndef NIGHTLY_OUTCOME_H
#define NIGHTLY_OUTCOME_H

#include "nightly/job.h"
#include "table/choice.h"

typedef struct {
    Sheet compare, check;
    Choice headlines, worse; // rows of `compare`
    Choice broken;           // rows of `check`
    size_t judged;           // headlines that had runs enough on both sides
    Strings faults;          // sentences on input that could not be used, which fails the job
    Strings notes;           // sentences on what could not be judged, which does not
} Outcome;

// After history_load, from compare.tsv and check.tsv in the output folder.
Outcome outcome_find(NightlyJob *job);

// The part of that in warnings.c: adds the faults and notes, given the headlines.
void outcome_add_warnings(Outcome *outcome, NightlyJob *job);

int outcome_status(const Outcome *outcome);

// The verdict in a line, such as "Failed: 2 measures worse, 1 budget broken".
const char *outcome_title(NightlyJob *job, const Outcome *outcome);

// The title and its reasons, for the job's log.
void outcome_append_text(Buffer *out, NightlyJob *job, const Outcome *outcome);

void outcome_free(Outcome *outcome);

#endif

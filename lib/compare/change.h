// What changed between the two sides of a run set, and whether it is more than noise.
#ifndef COMPARE_CHANGE_H
#define COMPARE_CHANGE_H

#include "compare/runset.h"

#define CHANGE_VERDICT_COLUMNS "measure old new delta_pct p_value verdict"
#define CHANGE_COLUMNS CHANGE_VERDICT_COLUMNS " delta old_runs new_runs"

typedef enum {
    CHANGE_WORSE,
    CHANGE_BETTER,
    CHANGE_SAME,
    CHANGE_TOO_FEW,
    CHANGE_ADDED,
    CHANGE_REMOVED
} ChangeVerdict;

typedef struct {
    double alpha;                 // the greatest p-value that counts as a change
    double min_delta_pct;         // the least change that counts
    const Intern *more_is_better; // measures, besides those of summary_more_is_better; or NULL
} Criteria;

typedef struct {
    uint32_t key, measure;
    double medians[SIDE_COUNT];
    size_t runs[SIDE_COUNT];
    double delta, delta_pct, p_value;
    double size; // the delta as a share of the measure's largest value, which orders the rows
    ChangeVerdict verdict;
} Change;

typedef ARRAY(Change) Changes;

// From the values of --alpha and --min-delta, which may be NULL.
Criteria change_criteria(const char *alpha, const char *min_delta);

// The fewest runs a side that can show a change.
size_t change_runs_needed(const Criteria *criteria);

// The worse ones, the better ones and then the others, each largest first. After runset_finish.
Changes change_find_all(RunSet *set, const Criteria *criteria);

const char *change_verdict_name(ChangeVerdict verdict);

// These add CHANGE_VERDICT_COLUMNS, or all of CHANGE_COLUMNS, to the output's row.
void change_put_verdict(const Change *change, Text measure);
void change_put(const Change *change, Text measure);

#endif

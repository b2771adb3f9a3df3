#include "nightly/outcome.h"

#include <unistd.h>

#include "base/children.h"
#include "base/file.h"
#include "base/input.h"
#include "nightly/explain.h"
#include "nightly/findings.h"
#include "tsv/writer.h"

typedef struct {
    size_t rank, row;
} RankedHeadline;

static int by_rank(const void *left, const void *right)
{
    const RankedHeadline *a = left;
    const RankedHeadline *b = right;
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->row, b->row);
}

static void put_worst_first(Choice *rows, const Sheet *compare)
{
    ARRAY(RankedHeadline) ranked = {0};
    for (size_t i = 0; i < rows->count; i++) {
        size_t row = rows->items[i];
        ARRAY_PUSH(&ranked, (RankedHeadline){explain_rank(sheet_text(compare, row, "verdict").data,
                                                          sheet_text(compare, row, "table").data),
                                             row});
    }
    ARRAY_SORT(&ranked, by_rank);
    for (size_t i = 0; i < ranked.count; i++)
        rows->items[i] = ranked.items[i].row;
    free(ranked.items);
}

static Choice headlines_with(const Sheet *compare, const char *verdicts)
{
    Choice rows = choice_all(compare);
    choice_where_is(&rows, compare, "headline", TEXT("1"));
    if (verdicts)
        choice_where_in(&rows, compare, "verdict", verdicts);
    put_worst_first(&rows, compare);
    return rows;
}

// nightly.mk leaves the message in place of the table when the budgets are refused.
static void read_check(Outcome *outcome, NightlyJob *job)
{
    const char *error_path = job_path(job, ".check-error");
    outcome->check = sheet_read_if_there(job_path(job, "check.tsv"));
    outcome->broken = choice_all(&outcome->check);
    choice_where_in(&outcome->broken, &outcome->check, "verdict", "over under missing");
    if (outcome->check.file || access(error_path, F_OK) != 0)
        return;
    Buffer error = {0};
    input_append_file(&error, error_path);
    Text message = text_trim(buffer_text(&error));
    text_skip(&message, "nightsum: ");
    ARRAY_PUSH(&outcome->faults, job_keep(job, message));
    buffer_free(&error);
}

static Outcome judge(NightlyJob *job, Sheet compare, Sheet explain)
{
    Outcome outcome = {compare, explain, .is_strict = job->options.is_strict};
    outcome.headlines = headlines_with(&outcome.compare, NULL);
    outcome.worse = headlines_with(&outcome.compare, "worse");
    Choice judged = headlines_with(&outcome.compare, "worse better same");
    outcome.judged = judged.count;
    free(judged.items);
    if (!job->options.is_tracecmp)
        read_check(&outcome, job);
    outcome_add_warnings(&outcome, job);
    return outcome;
}

Outcome outcome_find(NightlyJob *job)
{
    return judge(job, sheet_read_file(job_path(job, "compare.tsv")),
                 sheet_read_if_there(job_path(job, "explain.tsv")));
}

// A process writes one table, so a child writes this one.
static Sheet sheet_of(NightlyJob *job, void (*write)(NightlyJob *job))
{
    int file = file_open_temporary();
    Children children = {0};
    if (children_fork(&children, 0)) {
        dup2(file, STDOUT_FILENO);
        write(job);
        _exit(tsv_finish());
    }
    Child child = children_wait(&children);
    if (child.status != STATUS_DONE)
        fail("cannot compare the runs: %.*s", TEXT_ARGS(text_trim(buffer_text(&child.messages))));
    buffer_free(&child.messages);
    Sheet sheet = sheet_read(tsv_open_temporary(file, "the comparison"));
    close(file);
    return sheet;
}

Outcome outcome_compute(NightlyJob *job)
{
    return judge(job, sheet_of(job, findings_write_comparison), sheet_of(job, explain_write));
}

static bool is_all_judged(const Outcome *outcome)
{
    return outcome->judged > 0 && outcome->unjudged.count == 0;
}

int outcome_status(const Outcome *outcome)
{
    if (outcome->faults.count > 0)
        return STATUS_BAD_INPUT;
    bool fails = outcome->worse.count + outcome->vanished.count + outcome->broken.count > 0 ||
                 (outcome->is_strict && !is_all_judged(outcome));
    return fails ? STATUS_CHECK_FAILED : STATUS_DONE;
}

bool outcome_has_passed(const Outcome *outcome)
{
    return outcome_status(outcome) == STATUS_DONE && is_all_judged(outcome);
}

Choice outcome_explanations(const Outcome *outcome, size_t row)
{
    static const char *const key[] = {"scenario", "table", "name", "measure"};
    Choice rows = {0};
    for (size_t i = 0; i < outcome->explain.row_count; i++)
        if (sheet_text(&outcome->explain, i, "explained").size > 0)
            ARRAY_PUSH(&rows, i);
    for (size_t i = 0; i < COUNT_OF(key); i++)
        choice_where_is(&rows, &outcome->explain, key[i],
                        sheet_text(&outcome->compare, row, key[i]));
    return rows;
}

static void add_reason(Buffer *reasons, NightlyJob *job, size_t count, const char *noun,
                       const char *state)
{
    if (count > 0)
        buffer_append_listed(reasons,
                             text_of(job_format(job, "%s %s", job_count(job, count, noun), state)));
}

const char *outcome_title(NightlyJob *job, const Outcome *outcome)
{
    if (outcome_has_passed(outcome))
        return "Passed: nothing got worse";
    if (outcome_status(outcome) == STATUS_DONE)
        return outcome->judged > 0
                   ? job_format(job,
                                "Not judged in full: no worse in the %s that could be compared",
                                job_count(job, outcome->judged, "measure"))
               : job->baseline ? "Not judged: no headline measure could be compared"
                               : "Not judged: there is no baseline yet";
    Buffer reasons = {0};
    add_reason(&reasons, job, outcome->worse.count, "measure", "worse");
    add_reason(&reasons, job, outcome->vanished.count, "measure", "vanished");
    add_reason(&reasons, job, outcome->broken.count, "budget", "broken");
    add_reason(&reasons, job, outcome->faults.count, "fault", "in the input");
    if (outcome->is_strict && !is_all_judged(outcome))
        buffer_append_listed(&reasons, TEXT("not judged in full"));
    const char *title = job_format(job, "Failed: %s", buffer_string(&reasons));
    buffer_free(&reasons);
    return title;
}

// A cell keeps its escapes, so a name from a trace cannot steer a terminal.
static void append_row(Buffer *out, const Sheet *sheet, size_t row, const char *const *parts)
{
    for (; parts[0]; parts += 2) {
        Text cell = sheet_text(sheet, row, parts[1]);
        if (cell.size > 0)
            buffer_printf(out, "%s%s", parts[0], cell.data);
    }
    buffer_append_char(out, '\n');
}

void outcome_append_text(Buffer *out, NightlyJob *job, const Outcome *outcome)
{
    // Pairs of a text and the column that follows it.
    static const char *const change[] = {"  ",   "verdict", ": ",      "scenario", ", ",
                                         "name", ", ",      "measure", " ",        "old",
                                         " -> ", "new",     ", p = ",  "p_value",  NULL};
    static const char *const explanation[] = {"    by ", "explained", " in ",    "slice", ", ",
                                              "cause",   ", ",        "culprit", NULL};
    static const char *const budget[] = {"  budget ", "verdict", ": ",      "scenario", ", ",
                                         "name",      ", ",      "measure", " ",        "value",
                                         ", min ",    "min",     ", max ",  "max",      NULL};
    buffer_printf(out, "%s%s%s. %s\n", job->newest, job->baseline ? " against " : "",
                  job->baseline ? job->baseline : "", outcome_title(job, outcome));
    for (size_t i = 0; i < outcome->worse.count; i++) {
        append_row(out, &outcome->compare, outcome->worse.items[i], change);
        Choice explanations = outcome_explanations(outcome, outcome->worse.items[i]);
        if (explanations.count > 0)
            append_row(out, &outcome->explain, explanations.items[0], explanation);
        free(explanations.items);
    }
    for (size_t i = 0; i < outcome->broken.count; i++)
        append_row(out, &outcome->check, outcome->broken.items[i], budget);
    for (size_t i = 0; i < outcome->faults.count; i++)
        buffer_printf(out, "  fault: %s\n", outcome->faults.items[i]);
    for (size_t i = 0; i < outcome->notes.count; i++)
        buffer_printf(out, "  note: %s\n", outcome->notes.items[i]);
    buffer_printf(out, "The report is %s\n", job_path(job, "index.html"));
}

void outcome_free(Outcome *outcome)
{
    sheet_free(&outcome->compare);
    sheet_free(&outcome->explain);
    sheet_free(&outcome->check);
    free(outcome->vanished.items);
    free(outcome->unjudged.items);
    free(outcome->headlines.items);
    free(outcome->worse.items);
    free(outcome->broken.items);
    free(outcome->faults.items);
    free(outcome->notes.items);
}

#include "nightly/outcome.h"

#include <unistd.h>

#include "base/input.h"

static Choice headlines_with(const Sheet *compare, const char *verdicts)
{
    Choice rows = choice_all(compare);
    choice_where_is(&rows, compare, "headline", TEXT("1"));
    if (verdicts)
        choice_where_in(&rows, compare, "verdict", verdicts);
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

Outcome outcome_find(NightlyJob *job)
{
    Outcome outcome = {.compare = sheet_read_file(job_path(job, "compare.tsv"))};
    outcome.headlines = headlines_with(&outcome.compare, NULL);
    outcome.worse = headlines_with(&outcome.compare, "worse");
    Choice judged = headlines_with(&outcome.compare, "worse better same");
    outcome.judged = judged.count;
    free(judged.items);
    read_check(&outcome, job);
    outcome_add_warnings(&outcome, job);
    return outcome;
}

int outcome_status(const Outcome *outcome)
{
    if (outcome->faults.count > 0)
        return STATUS_BAD_INPUT;
    return outcome->worse.count + outcome->broken.count > 0 ? STATUS_CHECK_FAILED : STATUS_DONE;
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
    if (outcome_status(outcome) == STATUS_DONE)
        return outcome->judged > 0 ? "Passed: nothing got worse"
               : job->baseline     ? "Not judged: no headline measure could be compared"
                                   : "Not judged: there is no baseline yet";
    Buffer reasons = {0};
    add_reason(&reasons, job, outcome->worse.count, "measure", "worse");
    add_reason(&reasons, job, outcome->broken.count, "budget", "broken");
    add_reason(&reasons, job, outcome->faults.count, "fault", "in the input");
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
    static const char *const budget[] = {"  budget ", "verdict", ": ",      "scenario", ", ",
                                         "name",      ", ",      "measure", " ",        "value",
                                         ", min ",    "min",     ", max ",  "max",      NULL};
    buffer_printf(out, "%s%s%s. %s\n", job->newest, job->baseline ? " against " : "",
                  job->baseline ? job->baseline : "", outcome_title(job, outcome));
    for (size_t i = 0; i < outcome->worse.count; i++)
        append_row(out, &outcome->compare, outcome->worse.items[i], change);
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
    sheet_free(&outcome->check);
    free(outcome->headlines.items);
    free(outcome->worse.items);
    free(outcome->broken.items);
    free(outcome->faults.items);
    free(outcome->notes.items);
}

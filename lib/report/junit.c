#include "report/junit.h"

#include "report/html.h"
#include "report/wording.h"

typedef enum { CASE_PASSED, CASE_FAILED, CASE_ERROR, CASE_SKIPPED, CASE_RESULT_COUNT } CaseResult;

typedef struct {
    Buffer cases;
    size_t counts[CASE_RESULT_COUNT];
} TestSuite;

// The texts are cells, but for the line ends in `details`.
static void add_case(TestSuite *suite, const char *group, const char *name, CaseResult result,
                     const char *message, const char *details)
{
    static const char *const elements[] = {"", "failure", "error", "skipped"};
    suite->counts[result]++;
    HTML(&suite->cases, "<testcase classname=\"{cell}\" name=\"{cell}\">", group, name);
    if (result != CASE_PASSED)
        HTML(&suite->cases, "<{raw} message=\"{cell}\">{cell}</{raw}>", elements[result], message,
             details, elements[result]);
    html_markup(&suite->cases, "</testcase>\n");
}

static const char *name_of(NightlyJob *job, const Sheet *sheet, size_t row)
{
    return job_format(job, "%s %s of %s", sheet_text(sheet, row, "table").data,
                      sheet_text(sheet, row, "measure").data, sheet_text(sheet, row, "name").data);
}

static bool is_chosen(const Choice *rows, size_t row)
{
    for (size_t i = 0; i < rows->count; i++)
        if (rows->items[i] == row)
            return true;
    return false;
}

static void add_headline(TestSuite *suite, NightlyJob *job, const Outcome *outcome, size_t row)
{
    const Sheet *compare = &outcome->compare;
    Text verdict = sheet_text(compare, row, "verdict");
    Buffer message = {0};
    buffer_printf(&message, "%s: from ", verdict.data);
    wording_value(&message, compare, row, "old");
    buffer_append(&message, TEXT(" to "));
    wording_value(&message, compare, row, "new");
    Buffer details = {0};
    Choice explanations = outcome_explanations(outcome, row);
    for (size_t i = 0; i < explanations.count; i++) {
        wording_explanation(&details, &outcome->explain, explanations.items[i], buffer_append);
        buffer_append_char(&details, '\n');
    }
    CaseResult result = text_is(verdict, "worse") || is_chosen(&outcome->vanished, row)
                            ? CASE_FAILED
                        : text_lists("better same", verdict) ? CASE_PASSED
                                                             : CASE_SKIPPED;
    add_case(suite, sheet_text(compare, row, "scenario").data, name_of(job, compare, row), result,
             buffer_string(&message), buffer_string(&details));
    buffer_free(&message);
    buffer_free(&details);
    free(explanations.items);
}

static void add_budget(TestSuite *suite, NightlyJob *job, const Sheet *check, size_t row)
{
    Buffer message = {0};
    wording_budget(&message, check, row);
    add_case(suite, sheet_text(check, row, "scenario").data,
             job_format(job, "budget: %s", name_of(job, check, row)),
             text_is(sheet_text(check, row, "verdict"), "ok") ? CASE_PASSED : CASE_FAILED,
             buffer_string(&message), "");
    buffer_free(&message);
}

static void add_sentences(TestSuite *suite, const Strings *sentences, CaseResult result)
{
    for (size_t i = 0; i < sentences->count; i++)
        add_case(suite, "tabtrace", sentences->items[i], result, sentences->items[i], "");
}

void junit_append(Buffer *out, NightlyJob *job, const Outcome *outcome)
{
    TestSuite suite = {0};
    CaseResult unjudged = outcome->is_strict ? CASE_FAILED : CASE_SKIPPED;
    for (size_t i = 0; i < outcome->headlines.count; i++)
        add_headline(&suite, job, outcome, outcome->headlines.items[i]);
    for (size_t row = 0; row < outcome->check.row_count; row++)
        add_budget(&suite, job, &outcome->check, row);
    add_sentences(&suite, &outcome->faults, CASE_ERROR);
    add_sentences(&suite, &outcome->unjudged, unjudged);
    if (!job->baseline)
        add_case(&suite, "tabtrace", "baseline", unjudged, "there is no baseline yet", "");
    const size_t *counts = suite.counts;
    HTML(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"{raw}\"",
         job_format(job, "tabtrace %s", job->newest));
    buffer_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
                  counts[CASE_PASSED] + counts[CASE_FAILED] + counts[CASE_ERROR] +
                      counts[CASE_SKIPPED],
                  counts[CASE_FAILED], counts[CASE_ERROR], counts[CASE_SKIPPED]);
    buffer_append(out, buffer_text(&suite.cases));
    html_markup(out, "</testsuite>\n</testsuites>\n");
    buffer_free(&suite.cases);
}

#include "report/markdown.h"

#include <ctype.h>

#include "report/wording.h"
#include "tsv/escape.h"

enum { MAX_ROWS = 12, MAX_EXPLAINED = 5, EXPLANATIONS_EACH = 3, MAX_NAME_SIZE = 160 };

static void append_entity(Buffer *out, char c)
{
    buffer_printf(out, "&#%d;", c);
}

// As code, in which no forge makes a link or a mention. A name that could end a code span or a
// table's cell, or look like a tag, goes by character references.
static void append_name(Buffer *out, Text cell)
{
    size_t size = MIN(cell.size, MAX_NAME_SIZE);
    while (size < cell.size && (cell.data[size] & 0xc0) == 0x80)
        size++;
    bool is_plain = size > 0;
    for (size_t i = 0; i < size; i++)
        is_plain &= !strchr("`|<>&\\", cell.data[i]) && !text_starts_with(text_from(cell, i), "](");
    buffer_append(out, is_plain ? TEXT("`") : TEXT("<code>"));
    for (size_t i = 0; i < size; i++)
        if (!is_plain && ispunct((unsigned char)cell.data[i]))
            append_entity(out, cell.data[i]);
        else
            buffer_append_char(out, cell.data[i]);
    buffer_printf(out, "%s%s", size < cell.size ? "…" : "", is_plain ? "`" : "</code>");
}

static void append_raw_name(Buffer *out, const char *raw)
{
    Buffer cell = {0};
    tsv_escape(&cell, text_of(raw));
    append_name(out, buffer_text(&cell));
    buffer_free(&cell);
}

// One of ours with names in it. A word that could be markup, a link or a mention becomes code.
static void append_sentence(Buffer *out, const char *sentence)
{
    Buffer cell = {0};
    tsv_escape_loose(&cell, text_of(sentence));
    buffer_append_char(out, '-');
    for (Text word, rest = buffer_text(&cell); text_split(&rest, ' ', &word);) {
        Text name =
            text_head(word, word.size - (word.size > 0 && strchr(",;:", word.data[word.size - 1])));
        bool is_plain = true;
        for (size_t i = 0; i < name.size; i++)
            is_plain &= !strchr("`|<>&[]\\*_~#@$!.:", name.data[i]) ||
                        (name.data[i] == '.' && i > 0 && isdigit((unsigned char)name.data[i - 1]));
        buffer_append_char(out, ' ');
        (is_plain ? buffer_append : append_name)(out, name);
        buffer_append(out, text_from(word, name.size));
    }
    buffer_append_char(out, '\n');
    buffer_free(&cell);
}

static void append_subject(Buffer *out, const Sheet *sheet, size_t row)
{
    if (text_is(sheet_text(sheet, row, "table"),
                "hangs")) // its measures do not say what they are of
        buffer_append(out, TEXT("hangs: "));
    append_name(out, sheet_text(sheet, row, "measure"));
    if (sheet_text(sheet, row, "name").size > 0) {
        buffer_append(out, TEXT(" of "));
        append_name(out, sheet_text(sheet, row, "name"));
    }
}

static void append_row(Buffer *out, const Sheet *compare, size_t row)
{
    Text verdict = sheet_text(compare, row, "verdict");
    buffer_printf(out, text_is(verdict, "worse") ? "| **%s** | " : "| %s | ", verdict.data);
    append_name(out, sheet_text(compare, row, "scenario"));
    buffer_append(out, TEXT(" | "));
    append_subject(out, compare, row);
    buffer_append(out, TEXT(" | "));
    wording_value(out, compare, row, "old");
    buffer_append(out, TEXT(" | "));
    wording_value(out, compare, row, "new");
    buffer_append(out, TEXT(" | "));
    if (!isnan(sheet_number(compare, row, "delta")))
        wording_change(out, compare, row);
    buffer_printf(out, " | %s |\n", sheet_text(compare, row, "p_value").data);
}

static void append_more(Buffer *out, size_t count)
{
    if (count > MAX_ROWS)
        buffer_printf(out, "\nAnd %zu more.\n", count - MAX_ROWS);
}

static void append_table(Buffer *out, const Sheet *compare, const Choice *rows)
{
    if (rows->count > 0)
        buffer_append(out, TEXT("\n| verdict | scenario | measure | old | new | change | p |\n"
                                "|---|---|---|--:|--:|--:|--:|\n"));
    for (size_t i = 0; i < MIN(rows->count, MAX_ROWS); i++)
        append_row(out, compare, rows->items[i]);
    append_more(out, rows->count);
}

// The percentiles of one app's frames share their breakdown, so it is shown once.
static void append_explanations(Buffer *out, NightlyJob *job, const Outcome *outcome,
                                const Choice *rows)
{
    const Sheet *compare = &outcome->compare;
    Strings shown = {0};
    for (size_t i = 0; i < rows->count && shown.count < MAX_EXPLAINED; i++) {
        size_t row = rows->items[i];
        bool is_of_frames = text_is(sheet_text(compare, row, "table"), "frames");
        const char *key = job_format(job, "%s\t%s\t%s", sheet_text(compare, row, "scenario").data,
                                     sheet_text(compare, row, "name").data,
                                     is_of_frames ? "" : sheet_text(compare, row, "measure").data);
        Choice explanations = outcome_explanations(outcome, row);
        if (explanations.count > 0 && !strings_contain(&shown, key)) {
            ARRAY_PUSH(&shown, key);
            buffer_append(out, TEXT("\nBehind "));
            append_subject(out, compare, row);
            buffer_append(out, TEXT(" in "));
            append_name(out, sheet_text(compare, row, "scenario"));
            buffer_append(out, TEXT(":\n\n"));
            for (size_t j = 0; j < MIN(explanations.count, EXPLANATIONS_EACH); j++) {
                buffer_printf(out, "%zu. ", j + 1);
                wording_explanation(out, &outcome->explain, explanations.items[j], append_name);
                buffer_append_char(out, '\n');
            }
        }
        free(explanations.items);
    }
    free(shown.items);
}

static void append_budgets(Buffer *out, const Outcome *outcome)
{
    if (outcome->broken.count > 0)
        buffer_append(out, TEXT("\nBroken budgets:\n\n"));
    for (size_t i = 0; i < MIN(outcome->broken.count, MAX_ROWS); i++) {
        size_t row = outcome->broken.items[i];
        buffer_append(out, TEXT("- "));
        append_subject(out, &outcome->check, row);
        buffer_append(out, TEXT(" in "));
        append_name(out, sheet_text(&outcome->check, row, "scenario"));
        buffer_append(out, TEXT(" is "));
        wording_budget(out, &outcome->check, row);
        buffer_append_char(out, '\n');
    }
    append_more(out, outcome->broken.count);
}

static void append_sentences(Buffer *out, const char *title, const Strings *sentences)
{
    if (sentences->count > 0)
        buffer_printf(out, "\n%s:\n\n", title);
    for (size_t i = 0; i < MIN(sentences->count, MAX_ROWS); i++)
        append_sentence(out, sentences->items[i]);
    append_more(out, sentences->count);
}

static void append_build(Buffer *out, NightlyJob *job, const char *build)
{
    Runs runs = job_build(job, build);
    size_t lossy = 0;
    for (const Run *run = runs.first; run < runs.end; run++)
        lossy += run->has_loss;
    append_raw_name(out, build);
    buffer_printf(out, " (%s", job_count(job, (size_t)(runs.end - runs.first), "run"));
    if (lossy > 0)
        buffer_printf(out, ", of which %zu lost data", lossy);
    buffer_append_char(out, ')');
}

// Returns how many headlines are the same. One of those is shown only if its parts shifted.
static size_t choose_rows(Choice *rows, const Outcome *outcome)
{
    size_t same = 0;
    for (size_t i = 0; i < outcome->headlines.count; i++) {
        size_t row = outcome->headlines.items[i];
        Text verdict = sheet_text(&outcome->compare, row, "verdict");
        Choice explanations = outcome_explanations(outcome, row);
        bool is_same = text_is(verdict, "same");
        same += is_same;
        if (!is_same || explanations.count > 0)
            ARRAY_PUSH(rows, row);
        free(explanations.items);
    }
    return same;
}

void markdown_append(Buffer *out, NightlyJob *job, const Outcome *outcome)
{
    Choice rows = {0};
    size_t same = choose_rows(&rows, outcome);
    buffer_printf(out, "### %s\n\n", outcome_title(job, outcome));
    append_build(out, job, job->newest);
    if (job->baseline) {
        buffer_append(out, TEXT(" against "));
        append_build(out, job, job->baseline);
    }
    buffer_append_char(out, '.');
    if (same > 0)
        buffer_printf(out, " No change in %s.", job_count(job, same, "measure"));
    buffer_append_char(out, '\n');
    append_sentences(out, "Faults", &outcome->faults);
    append_table(out, &outcome->compare, &rows);
    append_explanations(out, job, outcome, &rows);
    append_budgets(out, outcome);
    append_sentences(out, "Notes", &outcome->notes);
    free(rows.items);
}

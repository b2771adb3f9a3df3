#include "compare/layout.h"

#include "table/distribution.h"
#include "tsv/number.h"

typedef struct {
    const Sheet *runs;
    size_t count;
} RunSheets;

void layout_add_typed(Intern *columns, const Sheet *sheet, const char *typed, const char *remedy)
{
    Text name;
    for (Text rest = text_of(typed); text_split(&rest, ',', &name);)
        intern_add(columns, sheet->names.items[sheet_require(sheet, name, remedy)]);
}

static void add_those_present(Intern *columns, const Sheet *sheet, const char *names)
{
    Text name;
    for (Text rest = text_of(names); text_split(&rest, ' ', &name);)
        if (sheet_column(sheet, name) != TSV_ABSENT)
            intern_add(columns, name);
}

static bool varies_within_a_run(RunSheets runs, const char *column)
{
    for (const Sheet *run = runs.runs; run < runs.runs + runs.count; run++)
        for (size_t row = 1; row < run->row_count; row++)
            if (!text_equal(sheet_text(run, row, column), sheet_text(run, 0, column)))
                return true;
    return false;
}

// Instruments numbers a GPU anew at each boot, so the number is a key only among several.
static void add_summary_key(TableLayout *layout, RunSheets runs, const Summary *summary)
{
    add_those_present(&layout->key, runs.runs, summary->key);
    if (varies_within_a_run(runs, "gpu"))
        intern_add(&layout->key, TEXT("gpu"));
}

// A few texts among numbers are mistakes, which are reported when the numbers are read.
static bool is_text_column(RunSheets runs, Text name)
{
    size_t texts = 0;
    size_t numbers = 0;
    for (const Sheet *run = runs.runs; run < runs.runs + runs.count; run++) {
        int column = sheet_column(run, name);
        for (size_t row = 0; row < run->row_count; row++) {
            const SheetCell *cell = sheet_cell(run, row, column);
            texts += cell->fault && !tsv_is_in_doubt(cell->fault);
            numbers += !cell->fault && cell->text.size > 0;
        }
    }
    return texts > 0 && texts >= numbers;
}

static void add_key(TableLayout *layout, RunSheets runs)
{
    const Sheet *first = runs.runs;
    // The groups of tsvstat may be numbers, such as a cpu.
    int groups = sheet_has(first, DISTRIBUTION_COLUMNS) ? sheet_column(first, TEXT("count")) : 0;
    for (size_t i = 0; i < first->names.count; i++) {
        Text name = first->names.items[i];
        if (name.size > 0 && !summary_is_identifier(name) &&
            ((int)i < groups || is_text_column(runs, name)))
            intern_add(&layout->key, name);
    }
}

static void add_measures(TableLayout *layout, RunSheets runs)
{
    for (size_t i = 0; i < runs.runs->names.count; i++) {
        Text name = runs.runs->names.items[i];
        if (name.size > 0 && !summary_is_identifier(name) &&
            intern_find(&layout->key, name) == INTERN_ABSENT && !is_text_column(runs, name))
            intern_add(&layout->measures, name);
    }
}

static void require_all(const Sheet *run, const Intern *columns)
{
    for (uint32_t i = 0; i < intern_count(columns); i++)
        sheet_require(run, intern_text(columns, i), "compare tables of one kind");
}

TableLayout layout_make(const Sheet *runs, size_t run_count, const char *key, const char *measures)
{
    const Summary *summary = summary_of(runs);
    TableLayout layout = {.is_additive = summary && summary->is_additive,
                          .counts_events = summary && summary->counts_events,
                          .is_distribution = sheet_has(runs, DISTRIBUTION_COLUMNS)};
    if (key)
        layout_add_typed(&layout.key, runs, key, "give -k one of those");
    else if (summary)
        add_summary_key(&layout, (RunSheets){runs, run_count}, summary);
    else
        add_key(&layout, (RunSheets){runs, run_count});
    if (measures)
        layout_add_typed(&layout.measures, runs, measures, "give -m one of those");
    else if (summary)
        add_those_present(&layout.measures, runs, summary->measures);
    else
        add_measures(&layout, (RunSheets){runs, run_count});
    if (intern_count(&layout.measures) == 0)
        fail("%s: no column holds numbers to compare; give summaries, or name a column with -m",
             runs->file);
    for (size_t i = 1; i < run_count; i++) {
        require_all(&runs[i], &layout.key);
        require_all(&runs[i], &layout.measures);
    }
    return layout;
}

TableLayout layout_of_summary(const Sheet *sheet, const Summary *summary)
{
    TableLayout layout = {.is_additive = summary->is_additive};
    add_summary_key(&layout, (RunSheets){sheet, 1}, summary);
    add_measures(&layout, (RunSheets){sheet, 1});
    return layout;
}

bool layout_counts_events(const TableLayout *layout, Text measure)
{
    return layout->counts_events || (layout->is_distribution && text_lists("count sum", measure));
}

void layout_free(TableLayout *layout)
{
    intern_free(&layout->key);
    intern_free(&layout->measures);
}

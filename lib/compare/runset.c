#include "compare/runset.h"

#include "stack/demangle.h"
#include "table/rounding.h"

typedef struct {
    uint32_t key;
    size_t row;
} KeyedRow;

typedef ARRAY(KeyedRow) KeyedRows;

RunValues *runset_values(RunSet *set, uint32_t key, uint32_t measure)
{
    return ARRAY_AT(&set->series, key * intern_count(&set->layout->measures) + measure);
}

static int by_key(const void *left, const void *right)
{
    const KeyedRow *a = left;
    const KeyedRow *b = right;
    return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->row, b->row);
}

static KeyedRows rows_by_key(RunSet *set, const Sheet *run)
{
    const Intern *names = &set->layout->key;
    int *columns = memory_zeroed(intern_count(names) + 1, sizeof *columns);
    for (uint32_t i = 0; i < intern_count(names); i++)
        columns[i] = sheet_column(run, intern_text(names, i));
    KeyedRows rows = {0};
    Buffer key = {0};
    for (size_t row = 0; row < run->row_count; row++) {
        key.size = 0;
        for (size_t i = 0; i < intern_count(names); i++) {
            bool has_symbols = text_lists("symbol stack", intern_text(names, (uint32_t)i));
            (has_symbols ? demangle_only_hashed
                         : buffer_append)(&key, sheet_cell(run, row, columns[i])->text);
            buffer_append_char(&key, '\t');
        }
        ARRAY_PUSH(&rows, (KeyedRow){intern_add(&set->keys, buffer_text(&key)), row});
    }
    ARRAY_SORT(&rows, by_key);
    buffer_free(&key);
    free(columns);
    return rows;
}

static double combine(Samples *values, bool is_additive)
{
    if (values->count == 1)
        return values->items[0];
    return rounding_value(is_additive
                              ? stats_mean(values->items, values->count) * (double)values->count
                              : stats_median(values->items, values->count));
}

void runset_add_run(RunSet *set, Side side, const Sheet *run)
{
    const TableLayout *layout = set->layout;
    KeyedRows rows = rows_by_key(set, run);
    Samples values = {0};
    for (uint32_t measure = 0; measure < intern_count(&layout->measures); measure++) {
        int column = sheet_column(run, intern_text(&layout->measures, measure));
        for (size_t i = 0; i < rows.count; i++) {
            double value = sheet_number_at(run, rows.items[i].row, column);
            if (fabs(value) > 1e100)
                sheet_fail(run, rows.items[i].row,
                           "%g is too large for a measure; correct the cell", value);
            if (!isnan(value))
                ARRAY_PUSH(&values, value);
            uint32_t key = rows.items[i].key;
            if (values.count == 0 || (i + 1 < rows.count && rows.items[i + 1].key == key))
                continue;
            Samples *samples = &runset_values(set, key, measure)->sides[side];
            ARRAY_PUSH(samples, combine(&values, layout->is_additive));
            values.count = 0;
        }
    }
    set->run_counts[side]++;
    free(values.items);
    free(rows.items);
}

void runset_finish(RunSet *set)
{
    const TableLayout *layout = set->layout;
    for (size_t i = 0; i < set->series.count; i++) {
        Text measure =
            intern_text(&layout->measures, (uint32_t)(i % intern_count(&layout->measures)));
        Samples *sides = set->series.items[i].sides;
        bool counts_events = layout_counts_events(layout, measure);
        for (int side = 0; side < SIDE_COUNT; side++) {
            Samples *samples = &sides[side];
            while ((counts_events || (layout->is_additive && samples->count > 0)) &&
                   samples->count < set->run_counts[side])
                ARRAY_PUSH(samples, 0);
            stats_sort(samples->items, samples->count);
        }
    }
}

Text runset_name(const RunSet *set, uint32_t key)
{
    Text cells = intern_text(&set->keys, key);
    return text_head(cells, text_find(cells, "\t"));
}

double runset_median(const Samples *side)
{
    double median = stats_percentile(side->items, side->count, 50);
    return side->count % 2 ? median : rounding_value(median);
}

void runset_free(RunSet *set)
{
    for (size_t i = 0; i < set->series.count; i++)
        for (int side = 0; side < SIDE_COUNT; side++)
            free(set->series.items[i].sides[side].items);
    free(set->series.items);
    intern_free(&set->keys);
}

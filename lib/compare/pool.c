#include "compare/pool.h"

#include "table/figure.h"

typedef struct {
    uint32_t key;
    size_t row;
} KeyedRow;

typedef ARRAY(KeyedRow) KeyedRows;

Series *pool_series(Pool *pool, uint32_t key, uint32_t measure)
{
    return ARRAY_AT(&pool->series, key * intern_count(&pool->layout->measures) + measure);
}

static int by_key(const void *left, const void *right)
{
    const KeyedRow *a = left;
    const KeyedRow *b = right;
    return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->row, b->row);
}

static KeyedRows rows_by_key(Pool *pool, const Sheet *run)
{
    const Intern *names = &pool->layout->key;
    int *columns = memory_zeroed(intern_count(names) + 1, sizeof *columns);
    for (uint32_t i = 0; i < intern_count(names); i++)
        columns[i] = sheet_column(run, intern_text(names, i));
    KeyedRows rows = {0};
    Buffer key = {0};
    for (size_t row = 0; row < run->row_count; row++) {
        key.size = 0;
        for (size_t i = 0; i < intern_count(names); i++) {
            buffer_append(&key, sheet_cell(run, row, columns[i])->text);
            buffer_append_char(&key, '\t');
        }
        ARRAY_PUSH(&rows, (KeyedRow){intern_add(&pool->keys, buffer_text(&key)), row});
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
    return figure_round(is_additive
                            ? stats_mean(values->items, values->count) * (double)values->count
                            : stats_median(values->items, values->count));
}

void pool_add_run(Pool *pool, Side side, const Sheet *run)
{
    const Layout *layout = pool->layout;
    KeyedRows rows = rows_by_key(pool, run);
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
            Samples *samples = &pool_series(pool, key, measure)->sides[side];
            ARRAY_PUSH(samples, combine(&values, layout->is_additive));
            values.count = 0;
        }
    }
    pool->run_counts[side]++;
    free(values.items);
    free(rows.items);
}

void pool_finish(Pool *pool)
{
    for (size_t i = 0; i < pool->series.count; i++)
        for (int side = 0; side < SIDE_COUNT; side++) {
            Samples *samples = &pool->series.items[i].sides[side];
            while (pool->layout->is_additive && samples->count > 0 &&
                   samples->count < pool->run_counts[side])
                ARRAY_PUSH(samples, 0);
            stats_sort(samples->items, samples->count);
        }
}

Text pool_name(const Pool *pool, uint32_t key)
{
    Text cells = intern_text(&pool->keys, key);
    return text_head(cells, text_find(cells, "\t"));
}

double pool_median(const Samples *side)
{
    double median = stats_percentile(side->items, side->count, 50);
    return side->count % 2 ? median : figure_round(median);
}

void pool_free(Pool *pool)
{
    for (size_t i = 0; i < pool->series.count; i++)
        for (int side = 0; side < SIDE_COUNT; side++)
            free(pool->series.items[i].sides[side].items);
    free(pool->series.items);
    intern_free(&pool->keys);
}

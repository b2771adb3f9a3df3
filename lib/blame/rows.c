#include "blame/rows.h"

#include "blame/chain.h"
#include "tsv/writer.h"

typedef struct {
    struct {
        uint32_t phase;
        Name slice, function;
    } key;
    int64_t samples;
} FunctionSum;

typedef KEYED(FunctionSum) FunctionSums;

static bool is_samples(const Share *share)
{
    return share->key.cause == CAUSE_COMPUTE && share->key.culprit;
}

// The function with the most samples in each phase and slice. Its key has no function.
static Map hottest_functions(const Breakdown *breakdown)
{
    FunctionSums sums = {0};
    for (size_t i = 0; i < breakdown->shares.count; i++) {
        const Share *share = &breakdown->shares.items[i];
        const Step *step = &breakdown->steps.items[share->key.step];
        if (is_samples(share))
            KEYED_AT(&sums, &(FunctionSum){.key = {(uint32_t)step->phase, step->longest.pattern,
                                                   share->key.culprit}})
                ->samples += share->weight;
    }
    Map hottest = {0};
    for (size_t i = 0; i < sums.count; i++) {
        uint64_t key = map_pair(sums.items[i].key.phase, sums.items[i].key.slice);
        uint32_t best = map_get(&hottest, key);
        if (best == MAP_ABSENT || sums.items[i].samples > sums.items[best].samples)
            map_put(&hottest, key, (uint32_t)i);
    }
    for (size_t i = 0; i < hottest.capacity; i++)
        if (hottest.slots[i].value != MAP_ABSENT)
            hottest.slots[i].value = sums.items[hottest.slots[i].value].key.function;
    KEYED_FREE(&sums);
    return hottest;
}

static BlameRow row_of(const Step *step, const Share *share, const Map *hottest, BlameGrouping by)
{
    Name culprit = share->key.culprit;
    if (share->key.cause == CAUSE_COMPUTE)
        culprit = map_get(hottest, map_pair((uint32_t)step->phase, step->longest.pattern));
    return (BlameRow){
        .key = {by == BY_ALL || by == BY_PHASE ? (uint32_t)step->phase : 0,
                by == BY_ALL || by == BY_CAUSE ? share->key.cause : 0,
                by == BY_ALL || by == BY_SLICE ? step->longest.pattern : 0,
                (by == BY_ALL || by == BY_CULPRIT) && culprit != MAP_ABSENT ? culprit : 0},
        .share = *share};
}

static void add_share(BlameRow *row, const Share *share)
{
    Share longest = range_ns(share->slice) > range_ns(row->share.slice) ? *share : row->share;
    if (share->largest.weight > row->share.largest.weight)
        row->share = *share;
    row->share.slice = longest.slice;
    row->share.slice_tid = longest.slice_tid;
    row->ns += share->weight;
}

int64_t blame_rows_add(BlameRows *rows, const Breakdown *breakdown, BlameGrouping grouping,
                       uint32_t group)
{
    Map hottest = hottest_functions(breakdown);
    KEYED(BlameRow) sums = {0};
    int64_t window_ns = 0;
    int64_t unknown_ns = 0;
    for (size_t i = 0; i < breakdown->shares.count; i++) {
        const Share *share = &breakdown->shares.items[i];
        if (is_samples(share))
            continue;
        BlameRow row = row_of(&breakdown->steps.items[share->key.step], share, &hottest, grouping);
        add_share(KEYED_AT(&sums, &row), share);
        window_ns += share->weight;
        unknown_ns += share->key.cause == CAUSE_UNKNOWN ? share->weight : 0;
    }
    for (size_t i = 0; i < sums.count; i++) {
        sums.items[i].window_ns = window_ns;
        sums.items[i].group = group;
        sums.items[i].share.last_added = rows->count;
        ARRAY_PUSH(rows, sums.items[i]);
    }
    KEYED_FREE(&sums);
    map_free(&hottest);
    return unknown_ns;
}

static int largest_first(const void *left, const void *right)
{
    const BlameRow *a = left;
    const BlameRow *b = right;
    return FIRST_ORDER(COMPARE(b->ns, a->ns), COMPARE(a->share.last_added, b->share.last_added));
}

void blame_rows_sort(BlameRows *rows)
{
    ARRAY_SORT(rows, largest_first);
}

const char *blame_rows_columns(BlameGrouping grouping)
{
    return (const char *const[]){BLAME_COLUMNS, "time_ms share_pct", "cause time_ms share_pct",
                                 "slice time_ms share_pct", "culprit time_ms share_pct"}[grouping];
}

void blame_row_put(Engine *engine, const BlameRow *row, BlameGrouping grouping)
{
    if (grouping == BY_ALL || grouping == BY_SLICE)
        tsv_put_cell(timeline_text(engine->timeline, row->key.slice));
    if (grouping == BY_ALL || grouping == BY_CAUSE)
        tsv_put_string(cause_name((Cause)row->key.cause));
    if (grouping == BY_ALL || grouping == BY_CULPRIT)
        tsv_put_cell(timeline_text(engine->timeline, row->key.culprit));
    tsv_put_ms(row->ns);
    tsv_put_fixed(100 * (double)row->ns / (double)row->window_ns, 2);
    if (grouping != BY_ALL)
        return;
    const Share *share = &row->share;
    Buffer detail = {0};
    chain_append(&detail, engine, share);
    tsv_put_cell(buffer_text(&detail));
    buffer_free(&detail);
    bool has_slice = range_ns(share->slice) > 0;
    tsv_put_int_or_none(has_slice       ? share->slice_tid
                        : share->thread ? share->thread->tid
                                        : ROW_NONE);
    tsv_put_int_or_none(has_slice ? share->slice.ts : ROW_NONE);
}

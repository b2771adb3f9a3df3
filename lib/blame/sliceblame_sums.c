// sliceblame: the breakdown of all instances together, as rows or as stacks.
#include "blame/evidence.h"
#include "blame/sliceblame.h"
#include "blame/stacks.h"
#include "tsv/writer.h"

typedef struct {
    struct {
        Name process, thread, window;
    } key;
    int64_t count;
    Breakdown breakdown;
} WindowSum;

typedef struct {
    Engine *engine;
    KEYED(WindowSum) sums;
    WallStacks stacks;
} WindowSums;

static void add_to_sum(void *context, const Instance *instance)
{
    WindowSums *table = context;
    Timeline *timeline = table->engine->timeline;
    const Thread *thread = instance->window->owner;
    WindowSum first = {.key = {timeline_name(timeline, thread_process_name(thread)),
                               timeline_name(timeline, thread->name), instance->name},
                       .breakdown.keeps_shares = true};
    WindowSum *sum = KEYED_AT(&table->sums, &first);
    sum->count++;
    breakdown_add(&sum->breakdown, table->engine, instance->window);
}

void sliceblame_write_sums(Engine *engine, InstanceChoice choice, BlameGrouping grouping)
{
    WindowSums table = {.engine = engine};
    instances_find(engine, choice, true, add_to_sum, &table);
    BlameRows rows = {0};
    int64_t unknown_ns = 0;
    for (uint32_t i = 0; i < table.sums.count; i++) {
        unknown_ns += blame_rows_add(&rows, &table.sums.items[i].breakdown, grouping, i);
        breakdown_free(&table.sums.items[i].breakdown);
    }
    blame_rows_sort(&rows);
    Buffer header = {0};
    buffer_printf(&header, SLICEBLAME_WINDOW_COLUMNS "%s", blame_rows_columns(grouping));
    tsv_write_header_once(buffer_string(&header));
    for (size_t i = 0; i < rows.count; i++) {
        const WindowSum *sum = &table.sums.items[rows.items[i].group];
        tsv_put_cell(timeline_text(engine->timeline, sum->key.process));
        tsv_put_cell(timeline_text(engine->timeline, sum->key.thread));
        tsv_put_cell(timeline_text(engine->timeline, sum->key.window));
        tsv_put_int(sum->count);
        blame_row_put(engine, &rows.items[i], grouping);
        tsv_end_row();
    }
    if (rows.count == 0)
        warning("the instances of '%s' take no time, so there is nothing to explain", choice.slice);
    evidence_warn_of_gaps(engine->timeline, unknown_ns);
    buffer_free(&header);
    free(rows.items);
    KEYED_FREE(&table.sums);
}

static void add_to_stacks(void *context, const Instance *instance)
{
    WindowSums *table = context;
    stacks_add(&table->stacks, table->engine, instance->window);
}

void sliceblame_write_stacks(Engine *engine, InstanceChoice choice)
{
    WindowSums table = {.engine = engine};
    instances_find(engine, choice, true, add_to_stacks, &table);
    stacks_write(&table.stacks, engine->timeline);
    evidence_warn_of_gaps(engine->timeline, table.stacks.unknown_ns);
}

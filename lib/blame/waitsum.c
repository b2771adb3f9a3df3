#include "blame/waitsum.h"

#include "blame/chain.h"
#include "blame/waits.h"
#include "timeline/choice.h"
#include "tsv/writer.h"

#define EACH_COLUMNS "ts dur pid tid process thread cause culprit culprit_tid method detail"

typedef struct {
    struct {
        Name process, thread, culprit, method;
        uint32_t cause;
    } key;
    size_t number;
    int64_t count, total_ns, max_ns;
    Wait longest;
} WaitSum;

typedef struct {
    Name process, thread;
} ThreadNames;

typedef struct {
    Engine *engine;
    ARRAY(ThreadNames) names; // by thread
    KEYED(WaitSum) sums;
    Buffer detail;
} Waitsum;

unsigned waitsum_causes(const char *list)
{
    static const Cause known[] = {CAUSE_BINDER, CAUSE_LOCK, CAUSE_GC, CAUSE_DISK_IO};
    unsigned causes = 0;
    for (Text rest = text_of(list ? list : "binder,lock,gc,disk-io"), word;
         text_split(&rest, ',', &word);) {
        size_t at = 0;
        while (at < COUNT_OF(known) && !text_is(text_trim(word), cause_name(known[at])))
            at++;
        if (at == COUNT_OF(known))
            fail_usage(
                "--kinds: '%.*s' is no kind of wait; choose from binder, lock, gc and disk-io",
                TEXT_ARGS(word));
        causes |= 1U << known[at];
    }
    return causes;
}

static Name method_of(const Wait *wait)
{
    return wait->share.key.cause == CAUSE_GC ? 0 : wait->share.largest.task;
}

static void put_detail(Waitsum *table, const Wait *wait)
{
    table->detail.size = 0;
    chain_append(&table->detail, table->engine, &wait->share);
    if (wait->is_open)
        buffer_append(&table->detail, TEXT(" (still waiting when the trace ends)"));
    tsv_put_cell(buffer_text(&table->detail));
    tsv_end_row();
}

static void put_wait(void *context, const Wait *wait)
{
    Waitsum *table = context;
    const Share *share = &wait->share;
    tsv_put_int(share->range.ts);
    tsv_put_int(range_ns(share->range));
    tsv_put_int_or_none(share->thread->process ? share->thread->process->pid : ROW_NONE);
    tsv_put_int(share->thread->tid);
    tsv_put_cell(thread_process_name(share->thread));
    tsv_put_cell(share->thread->name);
    tsv_put_string(cause_name((Cause)share->key.cause));
    tsv_put_cell(timeline_text(table->engine->timeline, share->key.culprit));
    tsv_put_int_or_none(share->largest.tid > 0 ? share->largest.tid : ROW_NONE);
    tsv_put_cell(timeline_text(table->engine->timeline, method_of(wait)));
    put_detail(table, wait);
}

static void add_wait(void *context, const Wait *wait)
{
    Waitsum *table = context;
    Timeline *timeline = table->engine->timeline;
    const Share *share = &wait->share;
    ThreadNames *names = ARRAY_AT(&table->names, share->thread->number);
    if (!names->process && !names->thread)
        *names = (ThreadNames){timeline_name(timeline, thread_process_name(share->thread)),
                               timeline_name(timeline, share->thread->name)};
    WaitSum first = {.key = {names->process, names->thread, share->key.culprit, method_of(wait),
                             share->key.cause},
                     .number = table->sums.count,
                     .max_ns = -1};
    WaitSum *sum = KEYED_AT(&table->sums, &first);
    int64_t ns = range_ns(share->range) - wait->inner_ns;
    sum->count++;
    sum->total_ns += ns;
    if (ns > sum->max_ns) {
        sum->max_ns = ns;
        sum->longest = *wait;
    }
}

static int longest_first(const void *left, const void *right)
{
    const WaitSum *a = left;
    const WaitSum *b = right;
    return FIRST_ORDER(COMPARE(b->total_ns, a->total_ns), COMPARE(a->number, b->number));
}

static void put_sums(Waitsum *table)
{
    const Timeline *timeline = table->engine->timeline;
    ARRAY_SORT(&table->sums, longest_first);
    tsv_write_header(WAITSUM_COLUMNS);
    for (size_t i = 0; i < table->sums.count; i++) {
        const WaitSum *sum = &table->sums.items[i];
        tsv_put_cell(timeline_text(timeline, sum->key.process));
        tsv_put_cell(timeline_text(timeline, sum->key.thread));
        tsv_put_string(cause_name((Cause)sum->key.cause));
        tsv_put_cell(timeline_text(timeline, sum->key.culprit));
        tsv_put_cell(timeline_text(timeline, sum->key.method));
        tsv_put_int(sum->count);
        tsv_put_ms(sum->total_ns);
        tsv_put_ms(sum->max_ns);
        put_detail(table, &sum->longest);
    }
}

void waitsum_write(Engine *engine, WaitsumOptions options)
{
    Timeline *timeline = engine->timeline;
    waits_require_data(timeline);
    Waitsum table = {.engine = engine};
    bool *is_chosen = choice_by_thread(timeline, options.process, options.thread);
    for (size_t i = 0; options.is_main_only && i < timeline->threads.count; i++)
        is_chosen[i] &= thread_is_main(timeline->threads.items[i]);
    if (options.lists_each)
        tsv_write_header(EACH_COLUMNS);
    waits_find(engine, (WaitSearch){is_chosen, options.lists_each ? put_wait : add_wait, &table,
                                    options.causes});
    if (!options.lists_each)
        put_sums(&table);
    free(is_chosen);
    free(table.names.items);
    KEYED_FREE(&table.sums);
    buffer_free(&table.detail);
}

#include "perfetto/parser.h"

#include "base/progress.h"
#include "ftrace/handlers.h"
#include "perfetto/sort/merge.h"

static void parse_packet(PacketQueue *packets, size_t queue, PacketParsers *parsers,
                         Messages *messages)
{
    Sorter *sorter = &packets->sorters[queue];
    SortedPacket packet = {
        .ts = sorter_next_ts(sorter), .messages = messages, .interned = packets->interned};
    packet.payload = sorter_take(sorter, &packet.origin, sizeof packet.origin);
    packet.defaults = interned_defaults(packets->interned, messages, packet.origin.defaults);
    dispatch_parse(parsers, &packet);
    dispatch_end_packet(parsers, messages, packet.origin.type);
    interned_release(packets->interned, packet.origin.period);
}

static Text kernel_symbol(const void *context, uint64_t iid)
{
    const OpenBundle *bundle = context;
    return interned_string(bundle->interned, bundle->entry.period, INTERNED_KERNEL_SYMBOL, iid);
}

static void parse_full_event(FtraceParser *ftrace, const OpenBundle *bundle,
                             const FtraceEvent *event)
{
    Storage *storage = ftrace->storage;
    bool is_early = event->ts < bundle->window.whole_ts;
    bool is_switch = event->type == FTRACE_SCHED_SWITCH;
    if (is_early && is_switch)
        return;
    rows_widen_bounds(&storage->rows, event->ts);
    KernelEvent decoded; // not zeroed, since `fields` is large
    decoded.thread = is_switch ? 0 : tasks_lookup(&storage->tasks, event->tid);
    if (is_early || event->type == 0)
        return;
    if (event->type == PREFETCH_PARSED_MARK) {
        const AtraceMark *mark = &bundle->marks.items[event->mark];
        merge_fetch_ahead(mark);
        merge_fetch_ahead(mark->name.data);
        atrace_apply(ftrace, event->ts, event->tid, mark);
        return;
    }
    merge_fetch_ahead(event->payload.data);
    decoded.type = (FtraceType)event->type;
    decoded.ts = event->ts;
    decoded.cpu = bundle->entry.cpu;
    decoded.tid = event->tid;
    decoded.symbol = kernel_symbol;
    decoded.symbols = bundle;
    if (fields_decode(&decoded.fields, event->payload))
        ftrace_handle(ftrace, &decoded);
    else
        loss_tally(&storage->losses, TALLY_CORRUPT, FTRACE_GIVES, 1);
}

static inline void parse_event(FtraceParser *ftrace, EventGroup group, const OpenBundle *bundle,
                               const FtraceEvent *event)
{
    if (event->ts < bundle->window.start_ts)
        return;
    CompactEvent compact = {event->ts, bundle->entry.cpu, event->tid,
                            event->ts < bundle->window.whole_ts};
    if (group == GROUP_SWITCHES)
        sched_compact_switch(&ftrace->sched, &compact, bundle->comms.items[event->comm],
                             event->prio, event->prev_state);
    else if (group == GROUP_WAKINGS)
        sched_compact_waking(&ftrace->sched, &compact, event->in_irq);
    else
        parse_full_event(ftrace, bundle, event);
}

static void open_bundle(Merge *merge, FtraceParser *ftrace, OpenBundle *bundle)
{
    Storage *storage = ftrace->storage;
    if (!bundle->is_whole)
        loss_tally(&storage->losses, TALLY_CORRUPT, FTRACE_GIVES, 1);
    bundle->comms.count = 0;
    for (size_t i = 0; i < bundle->events.comms.count; i++)
        ARRAY_PUSH(&bundle->comms, names_add(storage->names, bundle->events.comms.items[i]));
    ftrace_enter_session(ftrace, bundle->entry.session);
    merge_add_bundle(merge, bundle);
}

void parser_run(PacketQueue *packets, BundleQueue *bundles, PacketParsers *parsers,
                FtraceParser *ftrace)
{
    Messages messages = {0};
    Prefetch prefetch = prefetch_make(bundles, packets->interned);
    Merge merge = merge_make(&prefetch);
    for (size_t queue = 0; queue < QUEUE_FIRST_FTRACE; queue++)
        tournament_set(merge.tournament, queue, sorter_next_ts(&packets->sorters[queue]));
    OpenBundle *bundle = prefetch_take(&prefetch);
    uint64_t opened = 0;
    for (size_t queue = 0;;) {
        int64_t ts = tournament_earliest_ts(merge.tournament);
        if (bundle && bundle->due_ts <= ts) {
            open_bundle(&merge, ftrace, bundle);
            bundle = prefetch_take(&prefetch);
            progress_show("merging", ++opened, bundles->count);
            continue;
        }
        if (ts == NEVER)
            break;
        // As in trace_processor, the queue that went last wins a tie.
        if (tournament_ts(merge.tournament, queue) != ts)
            queue = tournament_winner(merge.tournament);
        if (queue < QUEUE_FIRST_FTRACE) {
            parse_packet(packets, queue, parsers, &messages);
            tournament_set(merge.tournament, queue, sorter_next_ts(&packets->sorters[queue]));
        } else {
            // The CPU finds the next event while it parses this one.
            EventRun run = merge.queues[queue].runs.items[0];
            bool is_in_order = merge_advance(&merge, queue);
            parse_event(ftrace, merge.queues[queue].group, run.bundle, run.next);
            if (!is_in_order)
                merge_reorder(&merge, queue);
        }
    }
    merge_free(&merge);
    prefetch_free(&prefetch);
    messages_free(&messages);
}

#include "perfetto/parser.h"

#include "base/progress.h"
#include "ftrace/handlers.h"
#include "perfetto/sort/merge.h"

typedef struct {
    PacketParsers *parsers;
    FtraceParser *ftrace;
    Interned *interned;
    Messages messages;
    ARRAY(Name) comms;
    Text packets; // the rest of the batch's
} Replay;

static void parse_packet(Replay *replay, const FtraceEvent *event)
{
    SortedPacket packet = {
        .ts = event->ts, .messages = &replay->messages, .interned = replay->interned};
    memcpy(&packet.origin, replay->packets.data, sizeof packet.origin);
    packet.payload = (Text){replay->packets.data + sizeof packet.origin, event->size};
    replay->packets = text_from(replay->packets, sizeof packet.origin + event->size);
    packet.defaults = interned_defaults(replay->interned, packet.messages, packet.origin.defaults);
    dispatch_parse(replay->parsers, &packet);
    dispatch_end_packet(replay->parsers, packet.messages, packet.origin.type);
    interned_release(replay->interned, packet.origin.period);
}

typedef struct {
    Interned *interned;
    PeriodId period;
} KernelSymbols;

static Text kernel_symbol(const void *context, uint64_t iid)
{
    const KernelSymbols *symbols = context;
    return interned_string(symbols->interned, symbols->period, INTERNED_KERNEL_SYMBOL, iid);
}

// Every full event shows that its thread exists at its time.
static inline ThreadId note_thread(Storage *storage, const FtraceEvent *event)
{
    rows_widen_bounds(&storage->rows, event->ts);
    return event->type == FTRACE_SCHED_SWITCH ? 0 : tasks_lookup(&storage->tasks, event->tid);
}

static void parse_kernel_event(Replay *replay, const FtraceEvent *event)
{
    Storage *storage = replay->ftrace->storage;
    KernelEvent decoded; // not zeroed, since `fields` is large
    decoded.thread = note_thread(storage, event);
    if (event->type == 0)
        return;
    decoded.type = (FtraceType)event->type;
    decoded.ts = event->ts;
    decoded.cpu = event->cpu;
    decoded.tid = event->tid;
    decoded.symbol = kernel_symbol;
    KernelSymbols symbols = {replay->interned, event->period};
    decoded.symbols = &symbols;
    if (fields_decode(&decoded.fields, event_payload(event)))
        ftrace_handle(replay->ftrace, &decoded);
    else
        loss_tally(&storage->losses, TALLY_CORRUPT, FTRACE_GIVES, 1);
}

static inline void parse_event(Replay *replay, FtraceParser *ftrace, const FtraceEvent *event)
{
    CompactEvent compact = {event->ts, event->cpu, event->tid, event->type >= EVENT_EARLY_SWITCH};
    switch (event->type) {
    case EVENT_SWITCH:
    case EVENT_EARLY_SWITCH:
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a comm comes before its first use
        sched_compact_switch(&ftrace->sched, &compact, replay->comms.items[event->comm],
                             event->prio, event->prev_state);
        break;
    case EVENT_WAKING:
    case EVENT_EARLY_WAKING:
        sched_compact_waking(&ftrace->sched, &compact, event->in_irq);
        break;
    case EVENT_BEGIN:
        note_thread(ftrace->storage, event);
        atrace_begin_plain(ftrace, event->ts, event->tid, event->pid, event_payload(event));
        break;
    case EVENT_END:
        note_thread(ftrace->storage, event);
        atrace_end(ftrace, event->ts, event->tid, event->pid);
        break;
    case EVENT_MARK:
        note_thread(ftrace->storage, event);
        atrace_apply(ftrace, event->ts, event->tid, (const AtraceMark *)(const void *)event->data);
        break;
    case EVENT_PACKET:
        parse_packet(replay, event);
        break;
    case EVENT_SESSION:
        ftrace_enter_session(ftrace, event->size);
        break;
    default:
        parse_kernel_event(replay, event);
    }
}

static void parse_batch(Replay *replay, const MergedBatch *batch)
{
    FtraceParser *ftrace = replay->ftrace;
    loss_tally(&ftrace->storage->losses, TALLY_CORRUPT, FTRACE_GIVES, batch->broken);
    for (size_t i = 0; i < batch->comms.count; i++)
        ARRAY_PUSH(&replay->comms, names_add(ftrace->storage->names, batch->comms.items[i]));
    replay->packets = buffer_text(&batch->packets);
    const FtraceEvent *end = batch->events + batch->count;
    for (const FtraceEvent *event = batch->events; event < end; event++) {
        // Another core wrote both. An event with no payload gives an address that does no harm.
        __builtin_prefetch(event + MERGE_LOOK_AHEAD);
        __builtin_prefetch(event[MERGE_LOOK_AHEAD / 2].data);
        parse_event(replay, ftrace, event);
    }
}

void parser_run(PacketQueue *packets, BundleQueue *bundles, PacketParsers *parsers,
                FtraceParser *ftrace)
{
    Replay replay = {parsers, ftrace, .interned = packets->interned};
    Merge *merge = merge_make(packets, bundles);
    uint64_t opened = 0;
    for (const MergedBatch *batch; (batch = merge_next(merge));) {
        parse_batch(&replay, batch);
        progress_show("merging", opened += batch->opened, bundles->count);
    }
    merge_free(merge);
    messages_free(&replay.messages);
    free(replay.comms.items);
}

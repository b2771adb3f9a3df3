#include "perfetto/order/lanes.h"

#include "perfetto/model/ftrace.h"
#include "perfetto/order/payloads.h"
#include "perfetto/trace.h"

Lanes lanes_make(const Backlog *backlog)
{
    size_t count = LANE_FIRST_FTRACE + backlog->ftrace_lane_count;
    Lanes lanes = {memory_zeroed(count, sizeof(Lane)), count, tournament_make(count), NULL, 0};
    for (Group group = 0; group < GROUP_COUNT; group++)
        for (size_t cpu = 0; cpu < backlog->lanes[group].count; cpu++)
            lanes.lanes[backlog->lanes[group].items[cpu]].group = group;
    return lanes;
}

static bool comes_before(const Run *a, const Run *b)
{
    return a->next->ts != b->next->ts ? a->next->ts < b->next->ts
                                      : a->bundle->arrival < b->bundle->arrival;
}

static void push_run(Lane *lane, Run run)
{
    ARRAY_PUSH(&lane->runs, run);
    Run *runs = lane->runs.items;
    size_t at = lane->runs.count - 1;
    for (; at > 0 && comes_before(&run, &runs[(at - 1) / 2]); at = (at - 1) / 2)
        runs[at] = runs[(at - 1) / 2];
    runs[at] = run;
}

static void sink_first_run(Lane *lane)
{
    Run *runs = lane->runs.items;
    Run run = runs[0];
    size_t at = 0;
    for (size_t child = 1; child < lane->runs.count; at = child, child = 2 * at + 1) {
        child += child + 1 < lane->runs.count && comes_before(&runs[child + 1], &runs[child]);
        if (!comes_before(&runs[child], &run))
            break;
        runs[at] = runs[child];
    }
    runs[at] = run;
}

static void release(Lanes *lanes, Trace *trace, OpenBundle *bundle)
{
    if (--bundle->runs_left > 0)
        return;
    interned_release(&trace->interned, bundle->source.period);
    bundle->next_spare = lanes->spare;
    lanes->spare = bundle;
    lanes->open_count--;
}

void lanes_reorder(Lanes *lanes, Trace *trace, size_t lane)
{
    Lane *changed = &lanes->lanes[lane];
    Run *first = changed->runs.items;
    if (first->next == first->end) {
        release(lanes, trace, first->bundle);
        *first = changed->runs.items[--changed->runs.count];
    }
    sink_first_run(changed);
    tournament_set(lanes->tournament, lane, changed->runs.count ? first->next->ts : NEVER);
}

// Only full events can be out of order, and their payloads lie in the order of the file.
static int compare_events(const void *left, const void *right)
{
    const Event *a = left;
    const Event *b = right;
    return a->ts != b->ts ? COMPARE(a->ts, b->ts)
                          : COMPARE((uintptr_t)a->payload.data, (uintptr_t)b->payload.data);
}

// Keeps the events that the entry stands for, on the trace's clock and in order.
static void place_in_time(Events *events, const BundleEntry *entry)
{
    size_t kept = 0;
    bool is_sorted = true;
    int64_t last_ts = 0;
    for (size_t i = 0; i < events->count; i++) {
        int64_t ts = events->items[i].ts;
        if (ts < entry->from_ts || ts > entry->to_ts ||
            __builtin_add_overflow(ts, entry->offset_ns, &ts) || ts < 0 || ts == NEVER)
            continue;
        is_sorted &= ts >= last_ts;
        if (kept != i)
            events->items[kept] = events->items[i];
        events->items[kept++].ts = last_ts = ts;
    }
    events->count = kept;
    if (!is_sorted)
        ARRAY_SORT(events, compare_events);
}

static OpenBundle *load_bundle(Lanes *lanes, Trace *trace, const BundleEntry *entry)
{
    if (++lanes->open_count > LANES_MAX_OPEN_BUNDLES)
        fail("%s: more than %d packets of ftrace events overlap in time, so the trace is corrupt",
             trace->name, LANES_MAX_OPEN_BUNDLES);
    OpenBundle *bundle = lanes->spare ? lanes->spare : NEW(OpenBundle);
    lanes->spare = bundle->next_spare;
    backlog_read_bundle(&trace->backlog, entry, &bundle->bytes);
    if (!bundle_decode(buffer_text(&bundle->bytes), trace_needs(trace, SCHED_KINDS),
                       &bundle->events))
        loss_tally(&trace->losses, TALLY_CORRUPT, payload_kinds(PAYLOAD_FTRACE), 1);
    bundle->comms.count = 0;
    for (size_t i = 0; i < bundle->events.comms.count; i++)
        ARRAY_PUSH(&bundle->comms, names_add(&trace->names, bundle->events.comms.items[i]));
    bundle->source = (FtraceSource){.cpu = entry->cpu,
                                    .period = entry->period,
                                    .comms = bundle->comms.items,
                                    .window = trace->sessions.windows.items[entry->session]};
    bundle->arrival = entry->arrival;
    return bundle;
}

void lanes_open_bundle(Lanes *lanes, Trace *trace)
{
    BundleEntry entry;
    sorter_take(&trace->backlog.bundles, &entry, sizeof entry);
    OpenBundle *bundle = load_bundle(lanes, trace, &entry);
    ftrace_enter_session(trace, entry.session);
    bundle->runs_left = 1;
    for (Group group = 0; group < GROUP_COUNT; group++) {
        Events *events = &bundle->events.groups[group];
        place_in_time(events, &entry);
        if (events->count == 0 || entry.cpu >= trace->backlog.lanes[group].count)
            continue;
        size_t lane = trace->backlog.lanes[group].items[entry.cpu];
        push_run(&lanes->lanes[lane], (Run){events->items, events->items + events->count, bundle});
        tournament_set(lanes->tournament, lane, lanes->lanes[lane].runs.items->next->ts);
        bundle->runs_left++;
    }
    release(lanes, trace, bundle);
}

void lanes_free(Lanes *lanes)
{
    while (lanes->spare) {
        OpenBundle *bundle = lanes->spare;
        lanes->spare = bundle->next_spare;
        buffer_free(&bundle->bytes);
        bundle_events_free(&bundle->events);
        free(bundle->comms.items);
        free(bundle);
    }
    for (size_t lane = 0; lane < lanes->count; lane++)
        free(lanes->lanes[lane].runs.items);
    free(lanes->lanes);
    free(lanes->tournament.nodes);
}

#include "perfetto/order/lanes.h"

#include "perfetto/model/ftrace.h"
#include "perfetto/order/payloads.h"
#include "perfetto/trace.h"

Lanes lanes_make(Supply *supply)
{
    const Backlog *backlog = supply->backlog;
    size_t count = LANE_FIRST_FTRACE + backlog->ftrace_lane_count;
    Lanes lanes = {memory_zeroed(count, sizeof(Lane)), count, tournament_make(count), supply, 0};
    for (Group group = 0; group < GROUP_COUNT; group++)
        for (size_t cpu = 0; cpu < backlog->lanes[group].count; cpu++)
            lanes.lanes[backlog->lanes[group].items[cpu]].group = group;
    return lanes;
}

static bool comes_before(const Run *a, const Run *b)
{
    return a->next->ts != b->next->ts ? a->next->ts < b->next->ts
                                      : a->bundle->entry.arrival < b->bundle->entry.arrival;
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
    supply_give_back(lanes->supply, bundle);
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

static void name_source(Trace *trace, OpenBundle *bundle)
{
    const BundleEntry *entry = &bundle->entry;
    bundle->comms.count = 0;
    for (size_t i = 0; i < bundle->events.comms.count; i++)
        ARRAY_PUSH(&bundle->comms, names_add(&trace->names, bundle->events.comms.items[i]));
    bundle->source = (FtraceSource){.cpu = entry->cpu,
                                    .period = entry->period,
                                    .comms = bundle->comms.items,
                                    .window = trace->sessions.windows.items[entry->session]};
}

void lanes_open_bundle(Lanes *lanes, Trace *trace, OpenBundle *bundle)
{
    if (++lanes->open_count > LANES_MAX_OPEN_BUNDLES)
        fail("%s: more than %d packets of ftrace events overlap in time, so the trace is corrupt",
             trace->name, LANES_MAX_OPEN_BUNDLES);
    if (!bundle->is_whole)
        loss_tally(&trace->losses, TALLY_CORRUPT, payload_kinds(PAYLOAD_FTRACE), 1);
    name_source(trace, bundle);
    ftrace_enter_session(trace, bundle->entry.session);
    bundle->runs_left = 1;
    for (Group group = 0; group < GROUP_COUNT; group++) {
        const Events *events = &bundle->events.groups[group];
        if (events->count == 0 || bundle->entry.cpu >= trace->backlog.lanes[group].count)
            continue;
        size_t lane = trace->backlog.lanes[group].items[bundle->entry.cpu];
        push_run(&lanes->lanes[lane], (Run){events->items, events->items + events->count, bundle});
        tournament_set(lanes->tournament, lane, lanes->lanes[lane].runs.items->next->ts);
        bundle->runs_left++;
    }
    release(lanes, trace, bundle);
}

void lanes_free(Lanes *lanes)
{
    for (size_t lane = 0; lane < lanes->count; lane++)
        free(lanes->lanes[lane].runs.items);
    free(lanes->lanes);
    free(lanes->tournament.nodes);
}

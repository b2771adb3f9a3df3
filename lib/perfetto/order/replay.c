#include "perfetto/order/replay.h"

#include "base/progress.h"
#include "perfetto/model/ftrace.h"
#include "perfetto/order/lanes.h"
#include "perfetto/order/payloads.h"
#include "perfetto/trace.h"

static void apply_packet(Trace *trace, Lanes *lanes, size_t lane)
{
    Sorter *packets = &trace->backlog.packets[lane];
    Delivery delivery = {.ts = sorter_next_ts(packets)};
    delivery.payload = sorter_take(packets, &delivery.origin, sizeof delivery.origin);
    payload_handler(delivery.origin.type)->apply(trace, &delivery);
    payload_done(trace, delivery.origin.type);
    interned_release(&trace->interned, delivery.origin.period);
    tournament_set(lanes->tournament, lane, sorter_next_ts(packets));
}

static void apply_event(Trace *trace, Lanes *lanes, size_t lane)
{
    const Run *run = lanes->lanes[lane].runs.items;
    const FtraceSource *source = &run->bundle->source;
    if (run->next->ts >= source->window.start_ts) {
        Group group = lanes->lanes[lane].group;
        if (group == GROUP_SWITCHES)
            sched_apply_compact_switch(trace, source, run->next);
        else if (group == GROUP_WAKINGS)
            sched_apply_compact_waking(trace, source, run->next);
        else
            ftrace_apply(trace, source, run->next);
    }
    lanes_advance(lanes, trace, lane);
}

void replay(Trace *trace, int threads)
{
    Backlog *backlog = &trace->backlog;
    Supply supply = supply_make(backlog, trace->needed, threads);
    Lanes lanes = lanes_make(&supply);
    for (size_t lane = 0; lane < LANE_FIRST_FTRACE; lane++)
        tournament_set(lanes.tournament, lane, sorter_next_ts(&backlog->packets[lane]));
    OpenBundle *bundle = supply_take(&supply);
    uint64_t opened = 0;
    for (size_t lane = 0;;) {
        int64_t ts = tournament_earliest_ts(lanes.tournament);
        if (bundle && bundle->due_ts <= ts) {
            lanes_open_bundle(&lanes, trace, bundle);
            bundle = supply_take(&supply);
            progress_show("merging", ++opened, backlog->bundle_count);
            continue;
        }
        if (ts == NEVER)
            break;
        // As in trace_processor, the lane that went last wins a tie.
        if (tournament_ts(lanes.tournament, lane) != ts)
            lane = tournament_winner(lanes.tournament);
        if (lane < LANE_FIRST_FTRACE)
            apply_packet(trace, &lanes, lane);
        else
            apply_event(trace, &lanes, lane);
    }
    lanes_free(&lanes);
    supply_free(&supply);
}

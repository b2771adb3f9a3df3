#include "perfetto/order/backlog.h"

#include "base/file.h"
#include "perfetto/order/payloads.h"
#include "perfetto/trace.h"

enum { FTRACE_CLOCK_UNKNOWN = 1, FTRACE_CLOCK_MONOTONIC_RAW = 4 };

// A bundle that spans more snapshots than this has its last events on the last one's offset.
enum { MAX_BUNDLE_PARTS = 64 };

typedef struct {
    Origin origin;
    Moment moment;
} Unconverted;

#define BYTES_OF(value) ((Text){(const char *)&(value), sizeof(value)})

static void queue(Trace *trace, int64_t ts, Origin origin, Text payload)
{
    if (ts < 0 || ts == NEVER)
        return;
    size_t lane = origin.type == PAYLOAD_TRACK_EVENT ? LANE_TRACK_EVENTS : LANE_PACKETS;
    sorter_add(&trace->backlog.packets[lane], ts, BYTES_OF(origin), payload);
}

static bool convert(Trace *trace, Moment *moment, Converted *converted)
{
    if (!clocks_convert(&trace->clocks, moment, converted))
        return false;
    trace->backlog.latest_ts = MAX(trace->backlog.latest_ts, converted->ts);
    return true;
}

void backlog_add(Trace *trace, Origin origin, Text payload, Moment *moment)
{
    if (origin.period)
        interned_hold(&trace->interned, origin.period);
    Converted converted = {.ts = trace->backlog.latest_ts};
    if (!moment || convert(trace, moment, &converted)) {
        queue(trace, converted.ts, origin, payload);
        return;
    }
    Unconverted head;
    memset(&head, 0, sizeof head);
    head.origin = origin;
    head.moment = *moment;
    sorter_add(&trace->backlog.unconverted, 0, BYTES_OF(head), payload);
}

void backlog_add_time(Trace *trace, Payload type, Moment *moment)
{
    Converted converted;
    if (clocks_convert(&trace->clocks, moment, &converted))
        queue(trace, converted.ts, (Origin){.type = type}, TEXT(""));
}

void backlog_pass(Trace *trace, Moment *moment)
{
    Converted converted;
    if (moment)
        convert(trace, moment, &converted);
}

static uint32_t bundle_clock(Trace *trace, const BundleSummary *summary, uint32_t sequence)
{
    if (summary->clock == 0)
        return CLOCK_ID_BOOTTIME;
    if (summary->clock == FTRACE_CLOCK_UNKNOWN)
        fail("%s: ftrace was on a clock that the recorder did not know, so its times cannot be "
             "placed; set trace_clock in tracefs to boot, and record again",
             trace->name);
    uint32_t clock = summary->clock == FTRACE_CLOCK_MONOTONIC_RAW ? CLOCK_ID_MONOTONIC_RAW
                                                                  : CLOCK_ID_FIRST_PRIVATE;
    if (summary->clock_ts != trace->backlog.last_pair_ts && summary->boot_ts != 0) {
        trace->backlog.last_pair_ts = summary->clock_ts;
        clocks_add_pair(&trace->clocks, (Moment){clock, sequence, summary->clock_ts, true},
                        summary->boot_ts);
    }
    return clock;
}

// Returns the time of the first event that will be applied.
static uint64_t open_lanes(Trace *trace, const BundleSummary *summary)
{
    Backlog *backlog = &trace->backlog;
    uint64_t first_ts = BUNDLE_NO_TS;
    for (Group group = 0; group < GROUP_COUNT; group++) {
        if (summary->first_ts[group] == BUNDLE_NO_TS ||
            (group != GROUP_FULL && !trace_needs(trace, SCHED_KINDS)))
            continue;
        while (backlog->lanes[group].count <= summary->cpu)
            ARRAY_PUSH(&backlog->lanes[group], LANE_FIRST_FTRACE + backlog->ftrace_lane_count++);
        first_ts = MIN(first_ts, summary->first_ts[group]);
    }
    return first_ts;
}

// A bundle is one entry, unless the offset between the clocks changes on the way.
static void queue_bundle(Trace *trace, BundleEntry entry, Moment moment, int64_t last_ts)
{
    for (int part = 1; moment.value <= last_ts; part++) {
        Converted converted;
        if (!convert(trace, &moment, &converted) ||
            __builtin_sub_overflow(converted.ts, moment.value, &entry.offset_ns)) {
            loss_tally(&trace->losses, TALLY_UNTIMED, payload_kinds(PAYLOAD_FTRACE), 1);
            return;
        }
        bool is_last = part == MAX_BUNDLE_PARTS || converted.lasts_ns <= 0 ||
                       converted.lasts_ns > last_ts - moment.value;
        entry.from_ts = moment.value;
        entry.to_ts = is_last ? last_ts : moment.value + converted.lasts_ns - 1;
        interned_hold(&trace->interned, entry.period);
        if (converted.ts < NEVER)
            sorter_add(&trace->backlog.bundles, MAX(converted.ts, 0), BYTES_OF(entry), TEXT(""));
        moment.value = entry.to_ts;
        convert(trace, &moment, &converted);
        if (is_last)
            return;
        moment.value++;
    }
}

void backlog_add_bundle(Trace *trace, const Packet *packet, Origin origin, const uint64_t *offset)
{
    BundleSummary summary;
    if (!bundle_summarize(packet->payload, &summary))
        loss_tally(&trace->losses, TALLY_CORRUPT, payload_kinds(PAYLOAD_FTRACE), 1);
    if (summary.cpu >= MAX_CPUS)
        fail("%s: ftrace events of CPU %u, but the limit is %d CPUs; the trace is corrupt",
             trace->name, summary.cpu, MAX_CPUS);
    uint32_t clock = bundle_clock(trace, &summary, packet->sequence);
    Moment moment = {clock, packet->sequence, (int64_t)summary.previous_end_ts, true};
    Converted previous_end;
    if (moment.value <= 0 || !clocks_convert(&trace->clocks, &moment, &previous_end))
        previous_end.ts = 0;
    session_note_bundle(&trace->sessions, summary.cpu, previous_end.ts, summary.lost_events);
    cpus_note(&trace->cpus, summary.cpu);

    uint64_t first_ts = open_lanes(trace, &summary);
    if (first_ts == BUNDLE_NO_TS || !trace_needs(trace, FTRACE_KINDS))
        return;
    BundleEntry entry = {
        .address = offset ? *offset : spool_append(&trace->backlog.bundle_bytes, packet->payload),
        .size = (uint32_t)packet->payload.size,
        .cpu = summary.cpu,
        .session = origin.session,
        .period = origin.period,
        .arrival = trace->backlog.bundle_count++,
        .is_in_input = offset != NULL};
    moment.value = (int64_t)first_ts;
    queue_bundle(trace, entry, moment, (int64_t)summary.last_ts);
}

void backlog_finish(Trace *trace)
{
    Backlog *backlog = &trace->backlog;
    sorter_finish(&backlog->unconverted);
    while (sorter_next_ts(&backlog->unconverted) != NEVER) {
        Unconverted head;
        Text payload = sorter_take(&backlog->unconverted, &head, sizeof head);
        Converted converted;
        if (convert(trace, &head.moment, &converted) || !clocks_has_snapshot(&trace->clocks))
            queue(trace, converted.ts, head.origin, payload);
        else
            loss_tally(&trace->losses, TALLY_UNTIMED, payload_kinds(head.origin.type), 1);
    }
    sorter_free(&backlog->unconverted);
    sorter_finish(&backlog->bundles);
    for (int lane = 0; lane < LANE_FIRST_FTRACE; lane++)
        sorter_finish(&backlog->packets[lane]);
}

void backlog_read_bundle(const Backlog *backlog, const BundleEntry *entry, Buffer *bytes)
{
    bytes->size = 0;
    char *room = buffer_reserve(bytes, entry->size);
    if (entry->is_in_input)
        file_read_at(backlog->input.descriptor, backlog->input.start + entry->address, room,
                     entry->size);
    else
        spool_read(&backlog->bundle_bytes, entry->address, room, entry->size);
    bytes->size = entry->size;
}

void backlog_free(Backlog *backlog)
{
    for (int lane = 0; lane < LANE_FIRST_FTRACE; lane++)
        sorter_free(&backlog->packets[lane]);
    sorter_free(&backlog->unconverted);
    sorter_free(&backlog->bundles);
    spool_free(&backlog->bundle_bytes);
    for (int group = 0; group < GROUP_COUNT; group++)
        free(backlog->lanes[group].items);
    *backlog = (Backlog){0};
}

#include "perfetto/wire/compact_sched.h"

#include "base/wire.h"

enum {
    SWITCH_TS = 1,
    SWITCH_PREV_STATE = 2,
    SWITCH_PID = 3,
    SWITCH_PRIO = 4,
    COMPACT_COMMS = 5,
    SWITCH_COMM = 6,
    WAKING_TS = 7,
    WAKING_PID = 8,
    WAKING_TARGET_CPU = 9,
    WAKING_PRIO = 10,
    WAKING_COMM = 11,
    WAKING_FLAGS = 12,
};

enum { FLAGS_IN_IRQ = 0x18 };

// Compact times are steps from the one before. One that overflows ends its group.
ALWAYS_INLINE bool next_ts(Wire *steps, uint64_t *ts)
{
    uint64_t step;
    if (!wire_short_varint(steps, &step) || step > INT64_MAX - *ts)
        return false;
    *ts += step;
    return true;
}

static void summarize_times(BundleSummary *summary, EventGroup group, Text times)
{
    Wire steps = wire_of(times);
    uint64_t ts = 0;
    summary->first_ts[group] = next_ts(&steps, &ts) ? ts : BUNDLE_NO_TS;
    uint64_t sum;
    if (summary->first_ts[group] == BUNDLE_NO_TS)
        return;
    if (wire_sum_short_varints(steps, &sum) && sum <= INT64_MAX - ts)
        ts += sum;
    else
        while (next_ts(&steps, &ts))
            continue;
    summary->last_ts = MAX(summary->last_ts, ts);
}

// Finds the columns, and lists the comms unless that is NULL. False if the message is broken.
ALWAYS_INLINE bool split_compact(Text bytes, Fields *columns, Comms *comms)
{
    columns->numbers = columns->texts = 0;
    Wire wire = wire_of(bytes);
    for (WireField field;;) {
        // Nearly all fields are comms.
        for (size_t size;
             wire.end - wire.at > INT8_MAX + 2 && wire.at[0] == (COMPACT_COMMS << 3 | WIRE_BYTES) &&
             (size = (uint8_t)wire.at[1]) <= INT8_MAX;
             wire.at += 2 + size)
            if (comms && comms->count < BUNDLE_MAX_EVENTS)
                ARRAY_PUSH(comms, (Text){wire.at + 2, size});
        if (!wire_next(&wire, &field))
            return wire_is_done(&wire);
        if (field.number == COMPACT_COMMS && comms && comms->count < BUNDLE_MAX_EVENTS)
            ARRAY_PUSH(comms, wire_bytes(&field));
        else if (field.number < FIELDS_COUNT &&
                 (field.type == WIRE_BYTES || field.type == WIRE_VARINT))
            fields_set_text(columns, field.number, wire_bytes(&field));
    }
}

bool compact_sched_summarize(Text bytes, BundleSummary *summary)
{
    Fields compact;
    bool is_whole = split_compact(bytes, &compact, NULL);
    summarize_times(summary, GROUP_SWITCHES, fields_text(&compact, SWITCH_TS));
    summarize_times(summary, GROUP_WAKINGS, fields_text(&compact, WAKING_TS));
    return is_whole;
}

static Wire column(const Fields *compact, uint32_t number)
{
    return wire_of(fields_text(compact, number));
}

// The functions for the columns return the first event that they have no value for. Each takes only
// as many columns as its loop has registers for.
static FtraceEvent *fill_times(FtraceEvent *event, uint16_t type, Wire steps, Wire pids)
{
    for (uint64_t ts = 0, pid; next_ts(&steps, &ts) && wire_short_varint(&pids, &pid); event++) {
        event->ts = (int64_t)ts;
        event->tid = (int32_t)pid;
        event->type = type;
    }
    return event;
}

static FtraceEvent *fill_states(FtraceEvent *event, const FtraceEvent *end, Wire states, Wire prios)
{
    for (uint64_t state, prio;
         event < end && wire_tiny_varint(&states, &state) && wire_tiny_varint(&prios, &prio);
         event++) {
        event->prev_state = (uint16_t)state;
        event->prio = (int32_t)prio;
    }
    return event;
}

static FtraceEvent *fill_comms(FtraceEvent *event, const FtraceEvent *end, Wire comms, size_t count)
{
    for (uint64_t comm; event < end && wire_tiny_varint(&comms, &comm) && comm < count; event++)
        event->comm = (uint32_t)comm;
    return event;
}

// False if there are more steps than events.
static bool end_group(FtraceEvents *events, const FtraceEvent *end, Wire steps, size_t step_count)
{
    events->count = (size_t)(end - events->items);
    return events->count == step_count && (wire_is_done(&steps) || !(steps.end[-1] & 0x80));
}

static bool decode_switches(const Fields *compact, size_t comm_count, FtraceEvents *events)
{
    Wire steps = column(compact, SWITCH_TS);
    size_t count = wire_count_varints(steps);
    FtraceEvent *first = bundle_room_for_events(events, count);
    const FtraceEvent *end = fill_times(first, EVENT_SWITCH, steps, column(compact, SWITCH_PID));
    end = fill_states(first, end, column(compact, SWITCH_PREV_STATE), column(compact, SWITCH_PRIO));
    end = fill_comms(first, end, column(compact, SWITCH_COMM), comm_count);
    return end_group(events, end, steps, count);
}

static bool decode_wakings(const Fields *compact, size_t comm_count, FtraceEvents *events)
{
    Wire steps = column(compact, WAKING_TS);
    size_t count = wire_count_varints(steps);
    FtraceEvent *first = bundle_room_for_events(events, count);
    const FtraceEvent *end = fill_times(first, EVENT_WAKING, steps, column(compact, WAKING_PID));
    // These two are of no use, but an event that lacks them is broken.
    size_t most = MIN(wire_count_varints(column(compact, WAKING_TARGET_CPU)),
                      wire_count_varints(column(compact, WAKING_PRIO)));
    end = fill_comms(first, first + MIN((size_t)(end - first), most), column(compact, WAKING_COMM),
                     comm_count);
    Wire all_flags = column(compact, WAKING_FLAGS);
    for (FtraceEvent *event = first; event < end; event++) {
        uint64_t flags = 0;
        bool has_flags = wire_varint(&all_flags, &flags);
        event->in_irq = has_flags & ((flags & FLAGS_IN_IRQ) != 0);
    }
    return end_group(events, end, steps, count);
}

bool compact_sched_decode(Text bytes, BundleEvents *events)
{
    Fields compact;
    split_compact(bytes, &compact, &events->comms);
    bool is_whole = decode_switches(&compact, events->comms.count, &events->groups[GROUP_SWITCHES]);
    return decode_wakings(&compact, events->comms.count, &events->groups[GROUP_WAKINGS]) &&
           is_whole;
}

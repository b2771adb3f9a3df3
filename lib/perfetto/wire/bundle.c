#include "perfetto/wire/bundle.h"

#include "base/fail.h"
#include "base/wire.h"

enum {
    BUNDLE_CPU = 1,
    BUNDLE_EVENT = 2,
    BUNDLE_LOST_EVENTS = 3,
    BUNDLE_COMPACT = 4,
    BUNDLE_CLOCK = 5,
    BUNDLE_CLOCK_TS = 6,
    BUNDLE_BOOT_TS = 7,
    BUNDLE_LAST_READ_TS = 9,
    BUNDLE_PREVIOUS_END_TS = 10,
};

enum { EVENT_TS = 1, EVENT_PID = 2 };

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

// Nearly every field of a bundle is an event that starts with its time. This takes one such, with
// hardly a branch, and leaves `rest` on what follows the time, which is still spread out.
ALWAYS_INLINE bool take_timed_event(Wire *bundle, uint64_t *spread_ts, Wire *rest)
{
    enum { LONGEST_HEAD = 3 + 5 * 8 }; // the tags and varints before a payload
    const char *at = bundle->at;
    uint32_t size;
    if (bundle->end - at < LONGEST_HEAD || *at++ != (BUNDLE_EVENT << 3 | WIRE_BYTES) ||
        !wire_size_in_word(&at, &size) || size > (uint64_t)(bundle->end - at))
        return false;
    *rest = (Wire){at + 1, at + size};
    if (*at != EVENT_TS << 3 || !wire_spread_varint(&rest->at, spread_ts) || rest->at > rest->end)
        return false;
    bundle->at = rest->end;
    return true;
}

static bool event_ts(Text event, uint64_t *ts)
{
    Wire wire = wire_of(event);
    for (WireField field; wire_next(&wire, &field);) {
        if (field.number == EVENT_TS && field.type == WIRE_VARINT) {
            *ts = field.value;
            return *ts <= INT64_MAX;
        }
    }
    return false;
}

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

static inline void note_events(BundleSummary *summary, uint64_t first_ts, uint64_t last_ts)
{
    summary->first_ts[GROUP_FULL] = MIN(summary->first_ts[GROUP_FULL], first_ts);
    summary->last_ts = MAX(summary->last_ts, last_ts);
}

static void summarize_usual(Wire *bundle, BundleSummary *summary)
{
    Wire wire = *bundle;
    Wire rest;
    uint64_t first = UINT64_MAX;
    uint64_t last = 0;
    for (uint64_t spread; take_timed_event(&wire, &spread, &rest);) {
        first = MIN(first, spread);
        last = MAX(last, spread);
    }
    if (first <= last)
        note_events(summary, wire_gather(first), wire_gather(last));
    *bundle = wire;
}

bool bundle_summarize(Text bundle, BundleSummary *restrict summary)
{
    *summary = (BundleSummary){.first_ts = {BUNDLE_NO_TS, BUNDLE_NO_TS, BUNDLE_NO_TS}};
    Fields fields;
    fields.numbers = fields.texts = 0;
    Text compact_bytes = {0};
    Wire wire = wire_of(bundle);
    for (WireField field;;) {
        summarize_usual(&wire, summary);
        if (!wire_next(&wire, &field))
            break;
        uint64_t ts;
        if (field.number == BUNDLE_EVENT && event_ts(wire_bytes(&field), &ts)) {
            note_events(summary, ts, ts);
        } else if (field.number == BUNDLE_COMPACT) {
            compact_bytes = wire_bytes(&field);
        } else if (field.number < FIELDS_COUNT && field.type == WIRE_VARINT) {
            fields_set_number(&fields, field.number, field.value);
        }
    }
    summary->cpu = (uint32_t)fields_uint(&fields, BUNDLE_CPU);
    summary->clock = (uint32_t)fields_uint(&fields, BUNDLE_CLOCK);
    summary->lost_events = fields_uint(&fields, BUNDLE_LOST_EVENTS);
    summary->clock_ts = (int64_t)fields_uint(&fields, BUNDLE_CLOCK_TS);
    summary->boot_ts = (int64_t)fields_uint(&fields, BUNDLE_BOOT_TS);
    uint32_t end =
        fields_has(&fields, BUNDLE_PREVIOUS_END_TS) ? BUNDLE_PREVIOUS_END_TS : BUNDLE_LAST_READ_TS;
    summary->previous_end_ts = fields_has(&fields, end) ? fields_uint(&fields, end) : BUNDLE_NO_TS;

    Fields compact;
    bool is_whole = fields_decode(&compact, compact_bytes);
    summarize_times(summary, GROUP_SWITCHES, fields_text(&compact, SWITCH_TS));
    summarize_times(summary, GROUP_WAKINGS, fields_text(&compact, WAKING_TS));
    return is_whole && wire_is_done(&wire);
}

static void grow_events(FtraceEvents *events)
{
    if (events->count >= BUNDLE_MAX_EVENTS)
        fail("a packet has more than %d ftrace events, which no real one does; "
             "the trace is corrupt, so copy or record it again",
             BUNDLE_MAX_EVENTS);
    ARRAY_RESERVE(events, events->count + 1);
}

// The loops below work on a copy of the array, which can stay in registers.
ALWAYS_INLINE FtraceEvent *room_for_event(FtraceEvents *events)
{
    if (events->count == events->capacity) {
        FtraceEvents grown = *events;
        grow_events(&grown);
        *events = grown;
    }
    return &events->items[events->count];
}

// Takes events for as long as each is a time, a pid and a payload, in that order.
static void decode_usual(Wire *bundle, FtraceEvents *all)
{
    FtraceEvents events = *all;
    Wire done = *bundle;
    Wire wire = done;
    Wire rest;
    for (uint64_t ts; take_timed_event(&wire, &ts, &rest); done = wire, events.count++) {
        uint32_t pid;
        uint32_t tag;
        uint32_t size;
        if (*rest.at++ != EVENT_PID << 3 || !wire_varint_in_4(&rest.at, &pid) ||
            !wire_varint_in_2(&rest.at, &tag) || !wire_size_in_word(&rest.at, &size) ||
            (tag & 7) != WIRE_BYTES || tag < 8 || (int64_t)size != rest.end - rest.at)
            break;
        *room_for_event(&events) = (FtraceEvent){(int64_t)wire_gather(ts), (int32_t)pid,
                                                 (uint16_t)(tag >> 3), .data = rest.at, size};
    }
    *all = events;
    *bundle = done;
}

static bool decode_full(Text bytes, FtraceEvents *events)
{
    FtraceEvent *event = room_for_event(events);
    *event = (FtraceEvent){0};
    bool has_ts = false;
    bool has_pid = false;
    Wire wire = wire_of(bytes);
    for (WireField field; wire_next(&wire, &field);) {
        if (field.type == WIRE_BYTES) {
            event->type = field.number <= EVENT_MAX_FIELD ? (uint16_t)field.number : 0;
            event->data = field.data;
            event->size = (uint32_t)field.value;
        } else if (field.number == EVENT_PID && field.type == WIRE_VARINT) {
            event->tid = (int32_t)field.value;
            has_pid = true;
        } else if (field.number == EVENT_TS && field.type == WIRE_VARINT && !has_ts) {
            event->ts = (int64_t)field.value;
            has_ts = true;
        }
    }
    bool is_whole = wire_is_done(&wire) && has_ts && event->ts >= 0;
    events->count += is_whole && has_pid;
    return is_whole;
}

static Wire column(const Fields *compact, uint32_t number)
{
    return wire_of(fields_text(compact, number));
}

static bool decode_switches(const Fields *compact, size_t comm_count, FtraceEvents *all)
{
    FtraceEvents events = *all;
    Wire steps = column(compact, SWITCH_TS);
    Wire states = column(compact, SWITCH_PREV_STATE);
    Wire pids = column(compact, SWITCH_PID);
    Wire prios = column(compact, SWITCH_PRIO);
    Wire comms = column(compact, SWITCH_COMM);
    bool is_whole = true;
    for (uint64_t ts = 0, state, pid, prio, comm; !wire_is_done(&steps); events.count++) {
        is_whole = next_ts(&steps, &ts) && wire_tiny_varint(&states, &state) &&
                   wire_short_varint(&pids, &pid) && wire_tiny_varint(&prios, &prio) &&
                   wire_varint(&comms, &comm) && comm < comm_count;
        if (!is_whole)
            break;
        *room_for_event(&events) = (FtraceEvent){.ts = (int64_t)ts,
                                                 .tid = (int32_t)pid,
                                                 .type = EVENT_SWITCH,
                                                 .comm = (uint32_t)comm,
                                                 .prio = (int32_t)prio,
                                                 .prev_state = (uint16_t)state};
    }
    *all = events;
    return is_whole;
}

static bool decode_wakings(const Fields *compact, size_t comm_count, FtraceEvents *all)
{
    FtraceEvents events = *all;
    Wire steps = column(compact, WAKING_TS);
    Wire pids = column(compact, WAKING_PID);
    Wire comms = column(compact, WAKING_COMM);
    Wire all_flags = column(compact, WAKING_FLAGS);
    // These two are of no use, but an event that lacks them is broken.
    size_t most = MIN(wire_count_varints(column(compact, WAKING_TARGET_CPU)),
                      wire_count_varints(column(compact, WAKING_PRIO)));
    bool is_whole = true;
    for (uint64_t ts = 0, pid, comm; !wire_is_done(&steps); events.count++) {
        is_whole = events.count < most && next_ts(&steps, &ts) && wire_short_varint(&pids, &pid) &&
                   wire_varint(&comms, &comm) && comm < comm_count;
        if (!is_whole)
            break;
        uint64_t flags;
        bool in_irq = wire_varint(&all_flags, &flags) && flags & FLAGS_IN_IRQ;
        *room_for_event(&events) = (FtraceEvent){
            .ts = (int64_t)ts, .tid = (int32_t)pid, .type = EVENT_WAKING, .in_irq = in_irq};
    }
    *all = events;
    return is_whole;
}

static bool decode_compact(Text bytes, BundleEvents *events)
{
    Wire wire = wire_of(bytes);
    for (WireField field; wire_next(&wire, &field) && events->comms.count < BUNDLE_MAX_EVENTS;)
        if (field.number == COMPACT_COMMS)
            ARRAY_PUSH(&events->comms, wire_bytes(&field));
    Fields compact;
    fields_decode(&compact, bytes);
    bool is_whole = decode_switches(&compact, events->comms.count, &events->groups[GROUP_SWITCHES]);
    return decode_wakings(&compact, events->comms.count, &events->groups[GROUP_WAKINGS]) &&
           is_whole;
}

bool bundle_decode(Text bundle, bool with_compact, BundleEvents *events)
{
    events->comms.count = 0;
    for (int group = 0; group < GROUP_COUNT; group++)
        events->groups[group].count = 0;
    bool is_whole = true;
    Text compact = {0};
    Wire wire = wire_of(bundle);
    for (WireField field;;) {
        decode_usual(&wire, &events->groups[GROUP_FULL]);
        if (!wire_next(&wire, &field))
            break;
        if (field.number == BUNDLE_EVENT)
            is_whole &= decode_full(wire_bytes(&field), &events->groups[GROUP_FULL]);
        else if (field.number == BUNDLE_COMPACT)
            compact = wire_bytes(&field);
    }
    return (!with_compact || decode_compact(compact, events)) && is_whole;
}

void bundle_events_free(BundleEvents *events)
{
    for (int group = 0; group < GROUP_COUNT; group++)
        free(events->groups[group].items);
    free(events->comms.items);
}

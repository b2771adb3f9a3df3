#include "perfetto/wire/bundle.h"

#include "base/wire.h"
#include "perfetto/wire/compact_sched.h"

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

    return compact_sched_summarize(compact_bytes, summary) && wire_is_done(&wire);
}

// Takes an event that is a time, a pid and a payload, in that order.
ALWAYS_INLINE bool take_usual_event(Wire *bundle, FtraceEvent *event)
{
    Wire wire = *bundle;
    Wire rest;
    uint64_t spread_ts;
    if (!take_timed_event(&wire, &spread_ts, &rest))
        return false;
    event->ts = (int64_t)wire_gather(spread_ts);
    uint32_t value;
    if (*rest.at++ != EVENT_PID << 3 || !wire_varint_in_4(&rest.at, &value))
        return false;
    event->tid = (int32_t)value;
    if (!wire_varint_in_2(&rest.at, &value) || (value & 7) != WIRE_BYTES)
        return false;
    event->type = (uint16_t)(value >> 3);
    if (value < 8 || !wire_size_in_word(&rest.at, &value) || (int64_t)value != rest.end - rest.at)
        return false;
    event->data = rest.at;
    event->size = value;
    *bundle = wire;
    return true;
}

// It stops when the array is full. It is not inlined, since it needs all registers.
__attribute__((noinline)) static void decode_usual(Wire *bundle, FtraceEvents *events)
{
    if (events->capacity == 0)
        return;
    Wire wire = *bundle;
    FtraceEvent *event = events->items + events->count;
    for (const FtraceEvent *end = events->items + events->capacity;
         event < end && take_usual_event(&wire, event);)
        event++;
    events->count = (size_t)(event - events->items);
    *bundle = wire;
}

static bool decode_full(Text bytes, FtraceEvents *events)
{
    FtraceEvent *event = bundle_room_for_events(events, 1);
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
    return (!with_compact || compact_sched_decode(compact, events)) && is_whole;
}

void bundle_events_free(BundleEvents *events)
{
    for (int group = 0; group < GROUP_COUNT; group++)
        free(events->groups[group].items);
    free(events->comms.items);
}

#include "perfetto/model/track_event.h"

#include "perfetto/trace.h"
#include "perfetto/wire/wire.h"
#include "tsv/escape.h"

enum { TYPE_BEGIN = 1, TYPE_END, TYPE_INSTANT, TYPE_COUNTER };
enum { SCOPE_GLOBAL = 1, SCOPE_PROCESS = 2 };
enum { NS_PER_US = 1000 };

void track_event_read(Trace *trace, const Arrival *arrival)
{
    enum { TIMESTAMP_DELTA_US = 1, TIMESTAMP_ABSOLUTE_US = 16 };
    Sequence *sequence = arrival->sequence;
    Fields fields;
    fields_decode(&fields, arrival->packet->payload);
    bool is_delta = fields_has(&fields, TIMESTAMP_DELTA_US);
    if (is_delta && !sequence->has_legacy_time) {
        loss_tally(&trace->losses, TALLY_UNREADABLE, payload_kinds(PAYLOAD_TRACK_EVENT), 1);
        return;
    }
    sequence->legacy_us += fields_uint(&fields, TIMESTAMP_DELTA_US);
    uint64_t us = is_delta ? sequence->legacy_us : fields_uint(&fields, TIMESTAMP_ABSOLUTE_US);
    Moment legacy = {.clock = CLOCK_ID_MONOTONIC, .value = (int64_t)(us * NS_PER_US)};
    Moment *moment = is_delta || us ? &legacy : arrival->moment;
    if (moment)
        backlog_add(trace, sequence->origin, arrival->packet->payload, moment);
}

static void add_count(Trace *trace, const Delivery *delivery, uint64_t uuid, double value)
{
    const Track *track = tracks_resolve(trace, &delivery->origin, uuid);
    value *= (double)track->multiplier;
    if (track->is_incremental) {
        Map *notes = interned_notes(&trace->interned, delivery->origin.period);
        if (map_get(notes, track->key) == MAP_ABSENT)
            map_put(notes, track->key, (uint32_t)trace->tracks.sums.count);
        uint32_t place = map_get(notes, track->key);
        value = *ARRAY_AT(&trace->tracks.sums, place) += value;
    }
    Series series = {
        .kind = KIND_COUNTER, .process = track->process, .name = track->name, .unit = track->unit};
    rows_add(&trace->rows,
             series_real(KIND_COUNTER, series_add(&trace->series, series), delivery->ts, value));
}

// Values that ride on an event, such as its thread's CPU time.
static void add_extra_counts(Trace *trace, const Delivery *delivery, const Pb__TrackEvent *event,
                             const Pb__TrackEventDefaults *defaults)
{
    bool is_own = event->n_extra_track_uuids > 0;
    const uint64_t *uuids = is_own ? event->extra_track_uuids : defaults->extra_track_uuids;
    size_t count = is_own ? event->n_extra_track_uuids : defaults->n_extra_track_uuids;
    for (size_t i = 0; i < MIN(count, event->n_extra_values); i++)
        add_count(trace, delivery, uuids[i], (double)event->extra_values[i]);

    is_own = event->n_extra_double_track_uuids > 0;
    uuids = is_own ? event->extra_double_track_uuids : defaults->extra_double_track_uuids;
    count = is_own ? event->n_extra_double_track_uuids : defaults->n_extra_double_track_uuids;
    for (size_t i = 0; i < MIN(count, event->n_extra_double_values); i++)
        add_count(trace, delivery, uuids[i], event->extra_double_values[i]);
}

static Slice slice_of(Trace *trace, const Delivery *delivery, const Pb__TrackEvent *event)
{
    PeriodId period = delivery->origin.period;
    uint64_t iid = event->name_iid || !event->legacy ? event->name_iid : event->legacy->name_iid;
    Slice slice = {.ts = delivery->ts};
    slice.name = iid ? interned_string(&trace->interned, period, INTERNED_EVENT_NAME, iid)
                     : MESSAGE_TEXT(event, name);
    slice.tag.name = slice.name.data ? intern_hash(slice.name) : 0;
    for (size_t i = 0; i < event->n_category_iids + event->n_categories; i++) {
        Text category = i < event->n_category_iids
                            ? interned_string(&trace->interned, period, INTERNED_CATEGORY,
                                              event->category_iids[i])
                            : message_text(event->categories[i - event->n_category_iids]);
        slice.tag.category = slots_key(slice.tag.category, intern_hash(category));
    }
    return slice;
}

static SliceTrack described_track(Trace *trace, const Origin *origin, uint64_t uuid,
                                  const Slice *slice)
{
    Track *track = tracks_resolve(trace, origin, uuid);
    if (track->role == TRACK_OF_THREAD)
        return (SliceTrack){.thread = track->thread, .key = track->is_apart ? track->key : 0};
    if (!track->name)
        track->name = names_add(&trace->names, uuid ? slice->name : TEXT("Default Track"));
    trace->scratch.size = 0;
    tsv_unescape(&trace->scratch, names_cell(&trace->names, track->name));
    return (SliceTrack){track->thread, track->process, track->key, buffer_text(&trace->scratch),
                        false};
}

static SliceTrack track_of(Trace *trace, const Origin *origin, const Pb__TrackEvent *event,
                           uint64_t uuid, const Slice *slice)
{
    const Pb__LegacyEvent *legacy = event->legacy;
    int32_t pid = origin->pid;
    int32_t tid = origin->tid;
    if (legacy && legacy->has_pid_override)
        pid = tid = legacy->pid_override;
    if (legacy && legacy->has_tid_override)
        tid = legacy->tid_override;
    bool names_track = uuid || (event->has_track_uuid && event->has_type);
    if (names_track || !tid)
        return described_track(trace, origin, uuid, slice);
    return (SliceTrack){.thread = tasks_bind(&trace->tasks, tid, pid)};
}

// An event of Chrome's older macros may leave its thread, for a track that its id names.
static SliceTrack legacy_track(const Trace *trace, const Pb__LegacyEvent *legacy,
                               const Slice *slice, SliceTrack track)
{
    bool is_async = legacy->phase && strchr("benSTpF", legacy->phase);
    bool is_wide =
        (legacy->phase == 'i' || legacy->phase == 'I') &&
        (legacy->instant_scope == SCOPE_GLOBAL || legacy->instant_scope == SCOPE_PROCESS);
    if (!is_async && !is_wide)
        return track;
    ProcessId process =
        track.thread ? trace->tasks.threads.items[track.thread].process : track.process;
    if (is_wide && legacy->instant_scope == SCOPE_GLOBAL)
        process = 0;
    uint64_t scope =
        is_wide ? 0 : slots_key(slice->tag.category, intern_hash(MESSAGE_TEXT(legacy, id_scope)));
    uint64_t id = legacy->unscoped_id | legacy->global_id | legacy->local_id;
    uint64_t key = slots_key(slots_key(scope, legacy->has_local_id || is_wide ? process : 0), id);
    return (SliceTrack){.process = process, .key = key, .name = slice->name};
}

// The type that an old phase stands for, or 0. A complete slice gets its duration.
static int32_t type_of_phase(const Pb__LegacyEvent *legacy, Slice *slice)
{
    if (legacy->phase == 'X' && legacy->duration_us >= 0 &&
        legacy->duration_us < INT64_MAX / NS_PER_US) {
        slice->dur = legacy->duration_us * NS_PER_US;
        return TYPE_INSTANT;
    }
    if (strchr("BbS", legacy->phase))
        return TYPE_BEGIN;
    if (strchr("EeF", legacy->phase))
        return TYPE_END;
    return strchr("iIRnTp", legacy->phase) ? TYPE_INSTANT : 0;
}

static void apply_slice(Trace *trace, const Delivery *delivery, const Pb__TrackEvent *event,
                        uint64_t uuid)
{
    Slice slice = slice_of(trace, delivery, event);
    SliceTrack track = track_of(trace, &delivery->origin, event, uuid, &slice);
    int32_t type = event->type;
    if (event->legacy && event->legacy->phase > 0 && event->legacy->phase <= 'z') {
        track = legacy_track(trace, event->legacy, &slice, track);
        type = type_of_phase(event->legacy, &slice);
    }
    if (type == TYPE_BEGIN)
        slice.dur = ROW_OPEN;
    if (type == TYPE_END)
        slices_end(trace, &track, slice.ts, slice.tag);
    else if (type == TYPE_BEGIN || type == TYPE_INSTANT)
        slices_add(trace, &track, &slice);
}

void track_event_apply(Trace *trace, const Delivery *delivery)
{
    static const Pb__TrackEventDefaults none = PB__TRACK_EVENT_DEFAULTS__INIT;
    const Pb__TrackEvent *event = UNPACK(&trace->messages, track_event, delivery->payload);
    if (!event)
        return;
    const Pb__PacketDefaults *all = sequences_defaults(trace, &delivery->origin);
    const Pb__TrackEventDefaults *defaults = all && all->track_event ? all->track_event : &none;
    uint64_t uuid = event->has_track_uuid ? event->track_uuid : defaults->track_uuid;
    add_extra_counts(trace, delivery, event, defaults);
    if (event->type != TYPE_COUNTER)
        apply_slice(trace, delivery, event, uuid);
    else if (event->has_counter_value)
        add_count(trace, delivery, uuid, (double)event->counter_value);
    else if (event->has_double_counter_value)
        add_count(trace, delivery, uuid, event->double_counter_value);
}

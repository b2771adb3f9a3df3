#include "perfetto/packets/track_event.h"

#include "base/wire.h"
#include "tsv/escape.h"

enum { TYPE_BEGIN = 1, TYPE_END, TYPE_INSTANT, TYPE_COUNTER };
enum { SCOPE_GLOBAL = 1, SCOPE_PROCESS = 2 };
enum { NS_PER_US = 1000 };

void track_event_tokenize(TrackParser *tracks, const Token *token)
{
    enum { TIMESTAMP_DELTA_US = 1, TIMESTAMP_ABSOLUTE_US = 16 };
    Sequence *sequence = token->sequence;
    Fields fields;
    fields_decode(&fields, token->packet->payload);
    bool is_delta = fields_has(&fields, TIMESTAMP_DELTA_US);
    if (is_delta && !sequence->has_legacy_time) {
        loss_tally(&tracks->storage->losses, TALLY_UNREADABLE, sequence->origin.kinds, 1);
        return;
    }
    sequence->legacy_us += fields_uint(&fields, TIMESTAMP_DELTA_US);
    uint64_t us = is_delta ? sequence->legacy_us : fields_uint(&fields, TIMESTAMP_ABSOLUTE_US);
    Timestamp legacy = {.clock = CLOCK_ID_MONOTONIC, .value = (int64_t)(us * NS_PER_US)};
    Timestamp *time = is_delta || us ? &legacy : token->time;
    if (time)
        packet_queue_add(token->queue, sequence->origin, token->packet->payload, time);
}

static void add_count(TrackParser *tracks, const SortedPacket *packet, uint64_t uuid, double value)
{
    const DescribedTrack *track = tracks_resolve(tracks, &packet->origin, uuid);
    value *= (double)track->multiplier;
    if (track->is_incremental) {
        Map *notes = interned_cache(packet->interned, packet->origin.period);
        if (map_get(notes, track->key) == MAP_ABSENT)
            map_put(notes, track->key, (uint32_t)tracks->sums.count);
        uint32_t place = map_get(notes, track->key);
        value = *ARRAY_AT(&tracks->sums, place) += value;
    }
    StoredSeries series = {
        .kind = KIND_COUNTER, .process = track->process, .name = track->name, .unit = track->unit};
    rows_add(
        &tracks->storage->rows,
        series_real(KIND_COUNTER, series_add(&tracks->storage->series, series), packet->ts, value));
}

// Values that ride on an event, such as its thread's CPU time.
static void add_extra_counts(TrackParser *tracks, const SortedPacket *packet,
                             const Pb__TrackEvent *event, const Pb__TrackEventDefaults *defaults)
{
    bool is_own = event->n_extra_track_uuids > 0;
    const uint64_t *uuids = is_own ? event->extra_track_uuids : defaults->extra_track_uuids;
    size_t count = is_own ? event->n_extra_track_uuids : defaults->n_extra_track_uuids;
    for (size_t i = 0; i < MIN(count, event->n_extra_values); i++)
        add_count(tracks, packet, uuids[i], (double)event->extra_values[i]);

    is_own = event->n_extra_double_track_uuids > 0;
    uuids = is_own ? event->extra_double_track_uuids : defaults->extra_double_track_uuids;
    count = is_own ? event->n_extra_double_track_uuids : defaults->n_extra_double_track_uuids;
    for (size_t i = 0; i < MIN(count, event->n_extra_double_values); i++)
        add_count(tracks, packet, uuids[i], event->extra_double_values[i]);
}

static NewSlice slice_of(const SortedPacket *packet, const Pb__TrackEvent *event)
{
    PeriodId period = packet->origin.period;
    uint64_t iid = event->name_iid || !event->legacy ? event->name_iid : event->legacy->name_iid;
    NewSlice slice = {.ts = packet->ts};
    slice.name = iid ? interned_string(packet->interned, period, INTERNED_EVENT_NAME, iid)
                     : MESSAGE_TEXT(event, name);
    slice.tag.name = slice.name.data ? intern_hash(slice.name) : 0;
    for (size_t i = 0; i < event->n_category_iids + event->n_categories; i++) {
        Text category = i < event->n_category_iids
                            ? interned_string(packet->interned, period, INTERNED_CATEGORY,
                                              event->category_iids[i])
                            : message_text(event->categories[i - event->n_category_iids]);
        slice.tag.category = map_combine(slice.tag.category, intern_hash(category));
    }
    return slice;
}

static SliceTrack described_track(TrackParser *tracks, const Origin *origin, uint64_t uuid,
                                  const NewSlice *slice)
{
    DescribedTrack *track = tracks_resolve(tracks, origin, uuid);
    if (track->role == TRACK_OF_THREAD)
        return (SliceTrack){.thread = track->thread, .key = track->is_apart ? track->key : 0};
    if (!track->name)
        track->name = names_add(tracks->storage->names, uuid ? slice->name : TEXT("Default Track"));
    tracks->scratch.size = 0;
    tsv_unescape(&tracks->scratch, names_cell(tracks->storage->names, track->name));
    return (SliceTrack){track->thread, track->process, track->key, buffer_text(&tracks->scratch),
                        false};
}

static SliceTrack track_of(TrackParser *tracks, const Origin *origin, const Pb__TrackEvent *event,
                           uint64_t uuid, const NewSlice *slice)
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
        return described_track(tracks, origin, uuid, slice);
    return (SliceTrack){.thread = tasks_bind(&tracks->storage->tasks, tid, pid)};
}

// An event of Chrome's older macros may leave its thread, for a track that its id names.
static SliceTrack legacy_track(const TrackParser *tracks, const Pb__LegacyEvent *legacy,
                               const NewSlice *slice, SliceTrack track)
{
    bool is_async = legacy->phase && strchr("benSTpF", legacy->phase);
    bool is_wide =
        (legacy->phase == 'i' || legacy->phase == 'I') &&
        (legacy->instant_scope == SCOPE_GLOBAL || legacy->instant_scope == SCOPE_PROCESS);
    if (!is_async && !is_wide)
        return track;
    ProcessId process =
        track.thread ? tracks->storage->tasks.threads.items[track.thread].process : track.process;
    if (is_wide && legacy->instant_scope == SCOPE_GLOBAL)
        process = 0;
    uint64_t scope =
        is_wide ? 0 : map_combine(slice->tag.category, intern_hash(MESSAGE_TEXT(legacy, id_scope)));
    uint64_t id = legacy->unscoped_id | legacy->global_id | legacy->local_id;
    uint64_t key =
        map_combine(map_combine(scope, legacy->has_local_id || is_wide ? process : 0), id);
    return (SliceTrack){.process = process, .key = key, .name = slice->name};
}

// The type that an old phase stands for, or 0. A complete slice gets its duration.
static int32_t type_of_phase(const Pb__LegacyEvent *legacy, NewSlice *slice)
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

static void parse_slice(TrackParser *tracks, const SortedPacket *packet,
                        const Pb__TrackEvent *event, uint64_t uuid)
{
    NewSlice slice = slice_of(packet, event);
    SliceTrack track = track_of(tracks, &packet->origin, event, uuid, &slice);
    int32_t type = event->type;
    if (event->legacy && event->legacy->phase > 0 && event->legacy->phase <= 'z') {
        track = legacy_track(tracks, event->legacy, &slice, track);
        type = type_of_phase(event->legacy, &slice);
    }
    if (type == TYPE_BEGIN)
        slice.dur = ROW_OPEN;
    if (type == TYPE_END)
        slices_end(tracks->slices, &track, slice.ts, slice.tag);
    else if (type == TYPE_BEGIN || type == TYPE_INSTANT)
        slices_add(tracks->slices, &track, &slice);
}

void track_event_parse(TrackParser *tracks, const SortedPacket *packet)
{
    static const Pb__TrackEventDefaults none = PB__TRACK_EVENT_DEFAULTS__INIT;
    const Pb__TrackEvent *event = UNPACK(packet->messages, track_event, packet->payload);
    if (!event)
        return;
    const Pb__PacketDefaults *all = packet->defaults;
    const Pb__TrackEventDefaults *defaults = all && all->track_event ? all->track_event : &none;
    uint64_t uuid = event->has_track_uuid ? event->track_uuid : defaults->track_uuid;
    add_extra_counts(tracks, packet, event, defaults);
    if (event->type != TYPE_COUNTER)
        parse_slice(tracks, packet, event, uuid);
    else if (event->has_counter_value)
        add_count(tracks, packet, uuid, (double)event->counter_value);
    else if (event->has_double_counter_value)
        add_count(tracks, packet, uuid, event->double_counter_value);
}

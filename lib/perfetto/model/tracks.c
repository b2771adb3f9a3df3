#include "perfetto/model/tracks.h"

#include "perfetto/trace.h"

enum { COUNTER_THREAD_TIME = 1, COUNTER_INSTRUCTIONS = 2 };

// The old packets that describe only a thread or a process are read as a track's descriptor.
static const Pb__TrackDescriptor *unpack(Trace *trace, Payload type, Text bytes)
{
    if (type == PAYLOAD_TRACK_DESCRIPTOR)
        return UNPACK(&trace->messages, track_descriptor, bytes);
    Pb__TrackDescriptor *track = UNPACK(&trace->messages, track_descriptor, TEXT(""));
    if (type == PAYLOAD_THREAD_DESCRIPTOR)
        track->thread = UNPACK(&trace->messages, thread_descriptor, bytes);
    else
        track->process = UNPACK(&trace->messages, process_descriptor, bytes);
    return track;
}

static uint64_t key_of(const Origin *origin, uint64_t uuid)
{
    return slots_key(origin->session, uuid);
}

static Track *track_at(Tracks *tracks, uint64_t key)
{
    uint32_t place = map_number(&tracks->places, key);
    if (place == tracks->all.count)
        ARRAY_PUSH(&tracks->all, (Track){.key = key, .multiplier = 1});
    return &tracks->all.items[place];
}

static void describe_counter(Names *names, Track *track, const Pb__CounterDescriptor *counter)
{
    static const char *const units[] = {"", "ns", "count", "B"};
    uint32_t unit = (uint32_t)counter->unit < COUNT_OF(units) ? (uint32_t)counter->unit : 0;
    track->unit = names_add(names, unit ? text_of(units[unit]) : MESSAGE_TEXT(counter, unit_name));
    track->multiplier = counter->unit_multiplier > 0 ? counter->unit_multiplier : 1;
    track->is_incremental = counter->is_incremental;
    if (!track->name && counter->type == COUNTER_THREAD_TIME)
        track->name = names_add(names, TEXT("thread_time"));
    if (!track->name && counter->type == COUNTER_INSTRUCTIONS)
        track->name = names_add(names, TEXT("thread_instruction_count"));
}

static void describe(Trace *trace, const Origin *origin, const Pb__TrackDescriptor *message)
{
    Track *track = track_at(&trace->tracks, key_of(origin, message->uuid));
    Text name = message->has_name          ? message_text(message->name)
                : message->has_static_name ? message_text(message->static_name)
                                           : MESSAGE_TEXT(message, atrace_name);
    if (name.size > 0)
        track->name = names_add(&trace->names, name);
    if (message->parent_uuid)
        track->parent_key = key_of(origin, message->parent_uuid);
    track->is_apart |= message->disallow_merging != 0;
    if (message->thread && message->thread->has_pid && message->thread->has_tid) {
        track->role = TRACK_OF_THREAD;
        track->pid = message->thread->pid;
        track->tid = (int32_t)message->thread->tid;
    } else if (message->process && message->process->has_pid) {
        track->role = TRACK_OF_PROCESS;
        track->pid = message->process->pid;
    } else if (message->counter) {
        describe_counter(&trace->names, track, message->counter);
    }
}

void tracks_read(Trace *trace, const Arrival *arrival)
{
    const Packet *packet = arrival->packet;
    Sequence *sequence = arrival->sequence;
    const Pb__TrackDescriptor *message = unpack(trace, packet->type, packet->payload);
    if (!message)
        return;
    if (message->has_uuid)
        describe(trace, &sequence->origin, message);
    if (message->thread && sequence->is_valid) {
        sequence->origin.pid = message->thread->pid;
        sequence->origin.tid = (int32_t)message->thread->tid;
        sequence->legacy_us = (uint64_t)message->thread->reference_timestamp_us;
        sequence->has_legacy_time = true;
    }
    if (message->thread || message->process)
        backlog_add(trace, sequence->origin, packet->payload, arrival->moment);
}

void tracks_apply(Trace *trace, const Delivery *delivery)
{
    const Pb__TrackDescriptor *message = unpack(trace, delivery->origin.type, delivery->payload);
    Tasks *tasks = &trace->tasks;
    if (message->thread && message->thread->has_pid && message->thread->has_tid) {
        ThreadId thread = tasks_bind(tasks, (int32_t)message->thread->tid, message->thread->pid);
        Name name = names_add(&trace->names, MESSAGE_TEXT(message->thread, name));
        if (name)
            tasks_name_thread(tasks, thread, name, THREAD_NAME_DESCRIPTOR);
    } else if (message->process && message->process->has_pid) {
        ProcessId process = tasks_process(tasks, message->process->pid);
        Name name = names_add(&trace->names, MESSAGE_TEXT(message->process, name));
        if (name)
            tasks_name_process(tasks, process, name, PROCESS_NAME_DESCRIPTOR);
    }
}

// The nearest track, from this one up, that belongs to a thread or a process; or NULL.
static const Track *owner_of(const Tracks *tracks, const Track *track)
{
    for (int depth = 0; track->role == TRACK_PLAIN; depth++) {
        uint32_t parent =
            track->parent_key ? map_get(&tracks->places, track->parent_key) : MAP_ABSENT;
        if (parent == MAP_ABSENT || depth == TRACKS_MAX_DEPTH)
            return NULL;
        track = &tracks->all.items[parent];
    }
    return track;
}

Track *tracks_resolve(Trace *trace, const Origin *origin, uint64_t uuid)
{
    Track *track = track_at(&trace->tracks, key_of(origin, uuid));
    const Track *owner = track->is_resolved ? NULL : owner_of(&trace->tracks, track);
    if (owner && owner->role == TRACK_OF_THREAD)
        track->thread = tasks_bind(&trace->tasks, owner->tid, owner->pid);
    if (owner)
        track->process = tasks_process(&trace->tasks, owner->pid);
    track->is_resolved = true;
    return track;
}

void tracks_free(Tracks *tracks)
{
    map_free(&tracks->places);
    free(tracks->all.items);
    free(tracks->sums.items);
}

#include "perfetto/packets/tracks.h"

enum { COUNTER_THREAD_TIME = 1, COUNTER_INSTRUCTIONS = 2 };

// The old packets that describe only a thread or a process are read as a track's descriptor.
static const Pb__TrackDescriptor *unpack(Messages *messages, Payload type, Text bytes)
{
    if (type == PAYLOAD_TRACK_DESCRIPTOR)
        return UNPACK(messages, track_descriptor, bytes);
    Pb__TrackDescriptor *track = UNPACK(messages, track_descriptor, TEXT(""));
    if (type == PAYLOAD_THREAD_DESCRIPTOR)
        track->thread = UNPACK(messages, thread_descriptor, bytes);
    else
        track->process = UNPACK(messages, process_descriptor, bytes);
    return track;
}

static uint64_t key_of(const Origin *origin, uint64_t uuid)
{
    return map_combine(origin->session, uuid);
}

static DescribedTrack *track_of_key(TrackParser *tracks, uint64_t key)
{
    uint32_t place = map_number(&tracks->places, key);
    if (place == tracks->all.count)
        ARRAY_PUSH(&tracks->all, (DescribedTrack){.key = key, .multiplier = 1});
    return &tracks->all.items[place];
}

static void describe_counter(Names *names, DescribedTrack *track,
                             const Pb__CounterDescriptor *counter)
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

static void describe(TrackParser *tracks, const Origin *origin, const Pb__TrackDescriptor *message)
{
    DescribedTrack *track = track_of_key(tracks, key_of(origin, message->uuid));
    Text name = message->has_name          ? message_text(message->name)
                : message->has_static_name ? message_text(message->static_name)
                                           : MESSAGE_TEXT(message, atrace_name);
    if (name.size > 0)
        track->name = names_add(tracks->storage->names, name);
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
        describe_counter(tracks->storage->names, track, message->counter);
    }
}

void tracks_tokenize(TrackParser *tracks, const Token *token)
{
    const Packet *packet = token->packet;
    Sequence *sequence = token->sequence;
    const Pb__TrackDescriptor *message = unpack(token->messages, packet->type, packet->payload);
    if (!message)
        return;
    if (message->has_uuid)
        describe(tracks, &sequence->origin, message);
    if (message->thread && sequence->is_valid) {
        sequence->origin.pid = message->thread->pid;
        sequence->origin.tid = (int32_t)message->thread->tid;
        sequence->legacy_us = (uint64_t)message->thread->reference_timestamp_us;
        sequence->has_legacy_time = true;
    }
    if (message->thread || message->process)
        token_queue(token);
}

void tracks_parse(TrackParser *tracks, const SortedPacket *packet)
{
    const Pb__TrackDescriptor *message =
        unpack(packet->messages, packet->origin.type, packet->payload);
    Tasks *tasks = &tracks->storage->tasks;
    if (message->thread && message->thread->has_pid && message->thread->has_tid) {
        ThreadId thread = tasks_bind(tasks, (int32_t)message->thread->tid, message->thread->pid);
        Name name = names_add(tracks->storage->names, MESSAGE_TEXT(message->thread, name));
        if (name)
            tasks_name_thread(tasks, thread, name, THREAD_NAME_DESCRIPTOR);
    } else if (message->process && message->process->has_pid) {
        ProcessId process = tasks_process(tasks, message->process->pid);
        Name name = names_add(tracks->storage->names, MESSAGE_TEXT(message->process, name));
        if (name)
            tasks_name_process(tasks, process, name, PROCESS_NAME_DESCRIPTOR);
    }
}

// The nearest track, from this one up, that belongs to a thread or a process; or NULL.
static const DescribedTrack *owner_of(const TrackParser *tracks, const DescribedTrack *track)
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

DescribedTrack *tracks_resolve(TrackParser *tracks, const Origin *origin, uint64_t uuid)
{
    DescribedTrack *track = track_of_key(tracks, key_of(origin, uuid));
    const DescribedTrack *owner = track->is_resolved ? NULL : owner_of(tracks, track);
    if (owner && owner->role == TRACK_OF_THREAD)
        track->thread = tasks_bind(&tracks->storage->tasks, owner->tid, owner->pid);
    if (owner)
        track->process = tasks_process(&tracks->storage->tasks, owner->pid);
    track->is_resolved = true;
    return track;
}

void tracks_free(TrackParser *tracks)
{
    buffer_free(&tracks->scratch);
    map_free(&tracks->places);
    free(tracks->all.items);
    free(tracks->sums.items);
}

#include "perfetto/sort/bundle_queue.h"

#include "base/file.h"
#include "ftrace/parser.h"

enum { FTRACE_CLOCK_UNKNOWN = 1, FTRACE_CLOCK_MONOTONIC_RAW = 4 };

// A bundle that spans more snapshots than this has its last events on the last one's offset.
enum { MAX_BUNDLE_PARTS = 64 };

static uint32_t bundle_clock(BundleQueue *bundles, PacketQueue *packets,
                             const BundleSummary *summary, uint32_t sequence)
{
    if (summary->clock == 0)
        return CLOCK_ID_BOOTTIME;
    if (summary->clock == FTRACE_CLOCK_UNKNOWN)
        fail("%s: ftrace was on a clock that the recorder did not know, so its times cannot be "
             "placed; set trace_clock in tracefs to boot, and record again",
             bundles->storage->name);
    uint32_t clock = summary->clock == FTRACE_CLOCK_MONOTONIC_RAW ? CLOCK_ID_MONOTONIC_RAW
                                                                  : CLOCK_ID_FIRST_PRIVATE;
    if (summary->clock_ts != bundles->last_pair_ts && summary->boot_ts != 0) {
        bundles->last_pair_ts = summary->clock_ts;
        clocks_add_pair(&packets->clocks, (Timestamp){clock, sequence, summary->clock_ts, true},
                        summary->boot_ts);
    }
    return clock;
}

// Returns the time of the first event that will be applied.
static uint64_t open_queues(BundleQueue *bundles, const BundleSummary *summary)
{
    uint64_t first_ts = BUNDLE_NO_TS;
    for (EventGroup group = 0; group < GROUP_COUNT; group++) {
        if (summary->first_ts[group] == BUNDLE_NO_TS ||
            (group != GROUP_FULL && !storage_needs(bundles->storage, THREAD_KINDS)))
            continue;
        while (bundles->queues[group].count <= summary->cpu)
            ARRAY_PUSH(&bundles->queues[group], QUEUE_FIRST_FTRACE + bundles->queue_count++);
        first_ts = MIN(first_ts, summary->first_ts[group]);
    }
    return first_ts;
}

// A bundle is one entry, unless the offset between the clocks changes on the way.
static void queue_bundle(BundleQueue *bundles, PacketQueue *packets, BundleEntry entry,
                         Timestamp time, int64_t last_ts)
{
    for (int part = 1; time.value <= last_ts; part++) {
        Converted converted;
        if (!packet_queue_convert(packets, &time, &converted) ||
            __builtin_sub_overflow(converted.ts, time.value, &entry.offset_ns)) {
            loss_tally(&bundles->storage->losses, TALLY_UNTIMED, FTRACE_GIVES, 1);
            return;
        }
        loss_tally(&bundles->storage->losses, TALLY_BEFORE_BOOT, FTRACE_GIVES, converted.ts < 0);
        bool is_last = part == MAX_BUNDLE_PARTS || converted.lasts_ns <= 0 ||
                       converted.lasts_ns > last_ts - time.value;
        entry.from_ts = time.value;
        entry.to_ts = is_last ? last_ts : time.value + converted.lasts_ns - 1;
        interned_hold(packets->interned, entry.period);
        if (converted.ts < NEVER)
            sorter_add(&bundles->sorter, MAX(converted.ts, 0), BYTES_OF(entry), TEXT(""));
        time.value = entry.to_ts;
        packet_queue_convert(packets, &time, &converted);
        if (is_last)
            return;
        time.value++;
    }
}

BundleStart bundle_queue_add(BundleQueue *bundles, PacketQueue *packets, const Packet *packet,
                             Origin origin, const uint64_t *offset)
{
    BundleSummary summary;
    if (!bundle_summarize(packet->payload, &summary))
        loss_tally(&bundles->storage->losses, TALLY_CORRUPT, FTRACE_GIVES, 1);
    if (summary.cpu >= MAX_CPUS)
        fail("%s: ftrace events of CPU %u, but the limit is %d CPUs; the trace is corrupt",
             bundles->storage->name, summary.cpu, MAX_CPUS);
    uint32_t clock = bundle_clock(bundles, packets, &summary, packet->sequence);
    Timestamp time = {clock, packet->sequence, (int64_t)summary.previous_end_ts, true};
    Converted previous_end;
    if (time.value <= 0 || !clocks_convert(&packets->clocks, &time, &previous_end))
        previous_end.ts = 0;
    BundleStart start = {summary.cpu, previous_end.ts, summary.lost_events};
    cpus_note(&bundles->storage->cpus, summary.cpu);

    uint64_t first_ts = open_queues(bundles, &summary);
    if (first_ts == BUNDLE_NO_TS || !storage_needs(bundles->storage, FTRACE_KINDS))
        return start;
    BundleEntry entry = {.address =
                             offset ? *offset : spool_append(&bundles->bytes, packet->payload),
                         .size = (uint32_t)packet->payload.size,
                         .cpu = summary.cpu,
                         .session = origin.session,
                         .period = origin.period,
                         .arrival = bundles->count++,
                         .is_in_input = offset != NULL,
                         .has_switches = summary.first_ts[GROUP_SWITCHES] != BUNDLE_NO_TS,
                         .has_wakings = summary.first_ts[GROUP_WAKINGS] != BUNDLE_NO_TS};
    time.value = (int64_t)first_ts;
    queue_bundle(bundles, packets, entry, time, (int64_t)summary.last_ts);
    return start;
}

void bundle_queue_read(const BundleQueue *bundles, const BundleEntry *entry, Buffer *bytes)
{
    bytes->size = 0;
    char *room = buffer_reserve(bytes, entry->size);
    if (entry->is_in_input)
        file_read_at(bundles->input.descriptor, bundles->input.start + entry->address, room,
                     entry->size);
    else
        spool_read(&bundles->bytes, entry->address, room, entry->size);
    bytes->size = entry->size;
}

void bundle_queue_free(BundleQueue *bundles)
{
    sorter_free(&bundles->sorter);
    spool_free(&bundles->bytes);
    free(bundles->windows.items);
    for (int group = 0; group < GROUP_COUNT; group++)
        free(bundles->queues[group].items);
}

#include "perfetto/packets/dispatch.h"

#include "ftrace/parser.h"
#include "perfetto/packets/polled.h"
#include "perfetto/packets/profile.h"
#include "perfetto/packets/system.h"
#include "perfetto/packets/track_event.h"

#define NAMES (ONLY(PROCESS) | ONLY(THREAD))
#define FROM_TRACKS (ONLY(SLICE) | ONLY(COUNTER))

static const struct {
    Kinds gives, bears_on;
} payloads[PAYLOAD_COUNT] = {
    [PAYLOAD_SYSTEM_INFO] = {ONLY(META), ALL_KINDS},
    [PAYLOAD_PACKAGES] = {0, ONLY(PROCESS) | ONLY(ENERGY)},
    [PAYLOAD_CPU_INFO] = {ONLY(CPU), 0},
    [PAYLOAD_FTRACE] = {FTRACE_GIVES, FTRACE_KINDS | ONLY(LOSS)},
    [PAYLOAD_PROCESS_TREE] = {NAMES, PROCESS_KINDS},
    [PAYLOAD_PROCESS_STATS] = {ONLY(COUNTER), PROCESS_KINDS},
    [PAYLOAD_SYS_STATS] = {ONLY(COUNTER), ONLY(CPU)},
    [PAYLOAD_GPU_MEMORY] = {ONLY(COUNTER), PROCESS_KINDS},
    [PAYLOAD_LOG] = {0, ONLY(META) | THREAD_KINDS},
    [PAYLOAD_FRAME] = {ONLY(FRAME), PROCESS_KINDS},
    [PAYLOAD_GPU] = {ONLY(GPU), 0},
    [PAYLOAD_RAILS] = {ONLY(RAIL), THREAD_KINDS},
    [PAYLOAD_BATTERY] = {ONLY(BATTERY), 0},
    [PAYLOAD_ENERGY] = {ONLY(ENERGY), 0},
    [PAYLOAD_RESIDENCY] = {ONLY(COUNTER), 0},
    [PAYLOAD_TRACK_EVENT] = {FROM_TRACKS, NAMES},
    [PAYLOAD_TRACK_DESCRIPTOR] = {FROM_TRACKS, PROCESS_KINDS},
    [PAYLOAD_THREAD_DESCRIPTOR] = {NAMES, PROCESS_KINDS},
    [PAYLOAD_PROCESS_DESCRIPTOR] = {NAMES, PROCESS_KINDS},
    [PAYLOAD_SAMPLE] = {ONLY(SAMPLE), PROCESS_KINDS | ONLY(LOSS)},
    [PAYLOAD_HEAP_PROFILE] = {ONLY(ALLOC), PROCESS_KINDS | ONLY(LOSS)},
    [PAYLOAD_MODULE_SYMBOLS] = {ONLY(SAMPLE) | ONLY(ALLOC), 0},
};

PacketParsers dispatch_make(Storage *storage, SliceTracker *slices)
{
    return (PacketParsers){storage,
                           {.storage = storage},
                           {.storage = storage},
                           {.storage = storage},
                           {.storage = storage},
                           {.storage = storage},
                           {.storage = storage},
                           {.storage = storage, .slices = slices}};
}

Kinds dispatch_gives(Payload type)
{
    return payloads[type].gives;
}

Kinds dispatch_needed_by(Payload type)
{
    return payloads[type].gives | payloads[type].bears_on;
}

// clang-format off
void dispatch_tokenize(PacketParsers *parsers, const Token *token)
{
    switch (token->packet->type) {
    case PAYLOAD_SYSTEM_INFO: system_tokenize_info(parsers->storage, token); break;
    case PAYLOAD_PACKAGES: system_tokenize_packages(parsers->storage, token); break;
    case PAYLOAD_CPU_INFO: system_tokenize_cpus(parsers->storage, token); break;
    case PAYLOAD_LOG: polled_tokenize_log(token); break;
    case PAYLOAD_GPU: gpu_tokenize(&parsers->gpu, token); break;
    case PAYLOAD_RAILS: rails_tokenize(&parsers->rails, token); break;
    case PAYLOAD_ENERGY: power_tokenize_energy(&parsers->power, token); break;
    case PAYLOAD_RESIDENCY: power_tokenize_residency(&parsers->power, token); break;
    case PAYLOAD_TRACK_EVENT: track_event_tokenize(&parsers->tracks, token); break;
    case PAYLOAD_TRACK_DESCRIPTOR:
    case PAYLOAD_THREAD_DESCRIPTOR:
    case PAYLOAD_PROCESS_DESCRIPTOR: tracks_tokenize(&parsers->tracks, token); break;
    case PAYLOAD_SAMPLE: profile_tokenize_sample(&parsers->stacks, token); break;
    case PAYLOAD_HEAP_PROFILE: heaps_tokenize(token); break;
    case PAYLOAD_MODULE_SYMBOLS: stacks_tokenize_symbols(&parsers->stacks, token); break;
    default: token_queue(token);
    }
}

void dispatch_parse(PacketParsers *parsers, const SortedPacket *packet)
{
    switch (packet->origin.type) {
    case PAYLOAD_PROCESS_TREE: polled_parse_process_tree(parsers->storage, packet); break;
    case PAYLOAD_PROCESS_STATS: polled_parse_process_stats(parsers->storage, packet); break;
    case PAYLOAD_SYS_STATS: polled_parse_sys_stats(parsers->storage, packet); break;
    case PAYLOAD_GPU_MEMORY: polled_parse_gpu_memory(parsers->storage, packet); break;
    case PAYLOAD_LOG: polled_parse_log(parsers->storage, packet); break;
    case PAYLOAD_FRAME: frames_parse(&parsers->frames, packet); break;
    case PAYLOAD_GPU: gpu_parse(&parsers->gpu, packet); break;
    case PAYLOAD_RAILS: rails_parse(&parsers->rails, packet); break;
    case PAYLOAD_BATTERY: power_parse_battery(&parsers->power, packet); break;
    case PAYLOAD_ENERGY: power_parse_energy(&parsers->power, packet); break;
    case PAYLOAD_RESIDENCY: power_parse_residency(&parsers->power, packet); break;
    case PAYLOAD_TRACK_EVENT: track_event_parse(&parsers->tracks, packet); break;
    case PAYLOAD_TRACK_DESCRIPTOR:
    case PAYLOAD_THREAD_DESCRIPTOR:
    case PAYLOAD_PROCESS_DESCRIPTOR: tracks_parse(&parsers->tracks, packet); break;
    case PAYLOAD_SAMPLE: profile_parse_sample(&parsers->stacks, packet); break;
    case PAYLOAD_HEAP_PROFILE: heaps_parse(&parsers->heaps, &parsers->stacks, packet); break;
    default: break;
    }
}
// clang-format on

void dispatch_end_packet(PacketParsers *parsers, Messages *messages, Payload type)
{
    if (messages->used_size == 0)
        return;
    Kinds kinds = dispatch_gives(type);
    loss_tally(&parsers->storage->losses, TALLY_CORRUPT, kinds ? kinds : ALL_KINDS,
               messages->broken_count > 0);
    messages->broken_count = 0;
    messages_clear(messages);
}

void dispatch_free(PacketParsers *parsers)
{
    frames_free(&parsers->frames);
    gpu_free(&parsers->gpu);
    heaps_free(&parsers->heaps);
    power_free(&parsers->power);
    rails_free(&parsers->rails);
    stacks_free(&parsers->stacks);
    tracks_free(&parsers->tracks);
}

#include "perfetto/order/payloads.h"

#include "perfetto/model/polled.h"
#include "perfetto/model/profile.h"
#include "perfetto/model/track_event.h"
#include "perfetto/text/events.h"
#include "perfetto/trace.h"

static void read_bundle(Trace *trace, const Arrival *arrival)
{
    backlog_add_bundle(trace, arrival->packet, arrival->sequence->origin, arrival->offset);
}

static void read_clock_snapshot(Trace *trace, const Arrival *arrival)
{
    const Pb__ClockSnapshot *snapshot =
        UNPACK(&trace->messages, clock_snapshot, arrival->packet->payload);
    if (snapshot)
        clocks_add_snapshot(&trace->clocks, arrival->packet->sequence, snapshot);
}

static void apply_nothing(Trace *trace, const Delivery *delivery)
{
    (void)trace;
    (void)delivery;
}

#define FROM_FTRACE (ONLY(SCHED) | ONLY(STATE) | ONLY(SLICE) | ONLY(COUNTER))
#define NAMES (ONLY(PROCESS) | ONLY(THREAD))
#define FROM_TRACKS (ONLY(SLICE) | ONLY(COUNTER))

// clang-format off
static const Handler handlers[PAYLOAD_COUNT] = {
    [PAYLOAD_CLOCK_SNAPSHOT] = {0, ALL_KINDS, read_clock_snapshot, NULL},
    [PAYLOAD_TRACE_CONFIG] = {0, ALL_KINDS, session_read_config, NULL},
    [PAYLOAD_SERVICE_EVENT] = {0, ALL_KINDS, session_read_service_event, NULL},
    [PAYLOAD_TRACE_STATS] = {0, ALL_KINDS, session_read_stats, NULL},
    [PAYLOAD_FTRACE_STATS] = {0, ALL_KINDS, session_read_ftrace_stats, NULL},
    [PAYLOAD_SYSTEM_INFO] = {ONLY(META), ALL_KINDS, device_read_system_info, NULL},
    [PAYLOAD_PACKAGES] = {0, ONLY(PROCESS) | ONLY(ENERGY), device_read_packages, NULL},
    [PAYLOAD_CPU_INFO] = {ONLY(CPU), 0, cpus_read_info, NULL},

    [PAYLOAD_FTRACE] = {FROM_FTRACE, FTRACE_KINDS | ONLY(LOSS), read_bundle, NULL},
    [PAYLOAD_TEXT_LINE] = {0, 0, NULL, text_event_apply},
    [PAYLOAD_STAND_IN] = {0, 0, NULL, apply_nothing},
    [PAYLOAD_PROCESS_TREE] = {NAMES, PROCESS_KINDS, NULL, polled_apply_process_tree},
    [PAYLOAD_PROCESS_STATS] = {ONLY(COUNTER), PROCESS_KINDS, NULL, polled_apply_process_stats},
    [PAYLOAD_SYS_STATS] = {ONLY(COUNTER), ONLY(CPU), NULL, polled_apply_sys_stats},
    [PAYLOAD_LOG] = {0, ONLY(META) | SCHED_KINDS, polled_read_log, polled_apply_log},
    [PAYLOAD_FRAME] = {ONLY(FRAME), PROCESS_KINDS, NULL, frames_apply},
    [PAYLOAD_GPU] = {ONLY(GPU), 0, gpu_read, gpu_apply},

    [PAYLOAD_RAILS] = {ONLY(RAIL), SCHED_KINDS, rails_read, rails_apply},
    [PAYLOAD_BATTERY] = {ONLY(BATTERY), 0, NULL, power_apply_battery},
    [PAYLOAD_ENERGY] = {ONLY(ENERGY), 0, power_read_energy, power_apply_energy},
    [PAYLOAD_RESIDENCY] = {ONLY(COUNTER), 0, power_read_residency, power_apply_residency},

    [PAYLOAD_TRACK_EVENT] = {FROM_TRACKS, NAMES, track_event_read, track_event_apply},
    [PAYLOAD_TRACK_DESCRIPTOR] = {FROM_TRACKS, PROCESS_KINDS, tracks_read, tracks_apply},
    [PAYLOAD_THREAD_DESCRIPTOR] = {NAMES, PROCESS_KINDS, tracks_read, tracks_apply},
    [PAYLOAD_PROCESS_DESCRIPTOR] = {NAMES, PROCESS_KINDS, tracks_read, tracks_apply},

    [PAYLOAD_SAMPLE] = {ONLY(SAMPLE), PROCESS_KINDS | ONLY(LOSS), profile_read_sample, profile_apply_sample},
    [PAYLOAD_MODULE_SYMBOLS] = {ONLY(SAMPLE), 0, stacks_read_symbols, NULL},
};
// clang-format on

const Handler *payload_handler(Payload type)
{
    return &handlers[type];
}

void payload_done(Trace *trace, Payload type)
{
    if (trace->messages.used_size == 0)
        return;
    Kinds kinds = payload_kinds(type);
    loss_tally(&trace->losses, TALLY_CORRUPT, kinds ? kinds : ALL_KINDS,
               trace->messages.broken_count > 0);
    trace->messages.broken_count = 0;
    messages_clear(&trace->messages);
}

#include "perfetto/order/intake.h"

#include "perfetto/order/payloads.h"
#include "perfetto/trace.h"
#include "perfetto/wire/stream.h"

// These come before the clocks are known, and their times must not fix the trace's clock.
static bool is_timeless(Payload type)
{
    return type == PAYLOAD_CLOCK_SNAPSHOT || type == PAYLOAD_SERVICE_EVENT;
}

static Moment moment_of(const Trace *trace, const Packet *packet, const Sequence *sequence)
{
    uint32_t clock = packet->clock ? packet->clock : sequence->default_clock;
    return (Moment){.clock = clock ? clock : trace->clocks.default_clock,
                    .sequence = packet->sequence,
                    .value = (int64_t)packet->timestamp};
}

// What comes between two CPUs' events decides a tie after it, and rows must not depend on -k.
static void stand_in_for(Trace *trace, const Arrival *arrival)
{
    if (arrival->moment && trace_needs(trace, SCHED_KINDS))
        backlog_add_time(trace, PAYLOAD_STAND_IN, arrival->moment);
}

static void take_packet(Trace *trace, const Packet *packet, const uint64_t *offset)
{
    if (packet->type == PAYLOAD_TRACE_CONFIG && trace->sessions.current.has_config) {
        sequences_end(trace);
        session_end(trace, false);
    }
    const Handler *handler = payload_handler(packet->type);
    Sequence *sequence = sequences_admit(trace, packet, handler->gives);
    if (!sequence)
        return;
    Moment moment = moment_of(trace, packet, sequence);
    bool is_timed = packet->has_timestamp && !is_timeless(packet->type);
    Arrival arrival = {packet, sequence, is_timed ? &moment : NULL, offset};
    backlog_pass(trace, arrival.moment);
    if (!trace_needs(trace, handler->gives | handler->needed_by))
        stand_in_for(trace, &arrival);
    else if (handler->read)
        handler->read(trace, &arrival);
    else
        backlog_add(trace, sequence->origin, packet->payload, arrival.moment);
}

void intake_read(Trace *trace, Input *input)
{
    // Of several files, only the first is read again.
    bool is_plain_file =
        trace->backlog.input.size == 0 && input_file_range(input, &trace->backlog.input);
    PacketStream stream = {.input = input};
    for (Packet packet; stream_next(&stream, &packet);) {
        uint64_t offset = 0;
        bool is_located = is_plain_file && packet.type == PAYLOAD_FTRACE &&
                          stream_locate(&stream, &packet, packet.payload, &offset);
        if (packet.machine == 0)
            take_packet(trace, &packet, is_located ? &offset : NULL);
        else
            loss_tally(&trace->losses, TALLY_OTHER_MACHINE, payload_kinds(packet.type), 1);
        payload_done(trace, packet.type);
    }
    if (stream.count == 0)
        fail("%s: not a Perfetto trace, or one that is cut off before its first packet ends; "
             "copy or record it again",
             input->name);
    sequences_end(trace);
    session_end(trace, stream.cut_size > 0 || input_was_cut(input));
}
